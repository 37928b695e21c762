"""The engine's blocks of results, joined into NumPy columns."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

Result: TypeAlias = dict[str, Any]
Cells: TypeAlias = tuple[str, Any]

# Whole numbers that may not apply. The engine writes -1 there.
_OPTIONAL = {
    "steps",
    "optimal_steps",
    "lower_bound",
    "solutions",
    "walk",
    "excess",
    "legal_steps",
    "tiles_home",
    "remaining_steps",
    "first_mistake",
}


def array(cells: Cells) -> Any:
    dtype, values = cells
    if dtype == "category":
        # All rows share these few strings.
        names, codes = values
        return np.array(names, dtype=object)[np.frombuffer(codes, np.uint8)]
    return np.array(values, dtype=object) if dtype == "object" else np.frombuffer(values, dtype)


def join(names: Sequence[str], blocks: Sequence[Sequence[Cells]], is_single: bool = False) -> Result:
    """A column for each name, or a plain value for a single board."""
    columns = {name: _column(name, [array(block[at]) for block in blocks]) for at, name in enumerate(names)}
    return {name: column.tolist()[0] for name, column in columns.items()} if is_single else columns


def _column(name: str, pieces: list[Any]) -> Any:
    column = np.concatenate(pieces)
    if name == "nodes":
        # An invalid board has had no search.
        return np.maximum(column, 0)
    if name in _OPTIONAL:
        return np.ma.MaskedArray(column, mask=column == -1, fill_value=-1)
    return column
