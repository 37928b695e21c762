"""Someone's answers, as the text that the engine grades."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._boards import Boards, as_list, is_pandas, spell


class Claims:
    """The moves, steps and status of each case, from the arguments or else from the boards' own table."""

    def __init__(self, table: Any, cases: Boards, moves: Any, steps: Any) -> None:
        given = {"moves": moves, "steps": steps, "status": None}
        if moves is None and steps is None:
            if is_pandas(table, "DataFrame") or isinstance(table, Mapping):
                given = {name: table.get(name) for name in given}
            if not cases.is_single and all(column is None for column in given.values()):
                raise ValueError("there is nothing to verify: give moves or steps")
        self._has_moves = given["moves"] is not None
        self._columns = [_column(name, column, cases) for name, column in given.items()]

    def block(self, span: slice) -> list[tuple[str | None, str, str]]:
        rows = zip(*(map(_text, as_list(column[span])) for column in self._columns), strict=True)
        return [(moves if self._has_moves else None, steps, status) for moves, steps, status in rows]


def _column(name: str, given: Any, cases: Boards) -> Any:
    """An array stays one, as converting all of it at once would hold up Ctrl-C."""
    if cases.is_single:
        return [given]
    if given is None:
        return np.broadcast_to("", len(cases))
    items = given.array if is_pandas(given, "Series") else given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must have an item for each of the {len(cases)} boards")
    if not hasattr(items, "__array__"):
        items = list(items)
    if len(items) != len(cases):
        raise ValueError(f"there are {len(cases)} boards, but {name} has {len(items)} items")
    return items


def _text(value: Any) -> str:
    """The engine knows the words for an empty cell, such as None and nan."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return " ".join(map(spell, value)) if isinstance(value, list | tuple) else spell(value)
