"""The jobs on a Dask DataFrame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import dask.dataframe as dd
import numpy as np
import pandas as pd

from .. import _boards, _options
from .._results import free_name
from .._solver import Solver
from ._cluster import process_solver

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._options import FarthestOptions, FrameSolveOptions, SolvableOptions


def solve(
    frame: dd.DataFrame | dd.Series, *, memory: int | str | None = None, **options: Unpack[FrameSolveOptions]
) -> dd.DataFrame:
    """The frame with the results after its own columns. Nothing runs until it is computed.

    The options are those of `Solver.solve` but for `array`, and `memory` is for each worker. As no row is
    read here, the boards' column is found by its name alone, unless `board_column` gives it.

    With `each_step`, a case's own columns and its index repeat for each board of its solution. There is no
    column case, as a partition does not know the numbers of its cases.
    """
    return _add_results("solve", frame, memory, dict(options))


def farthest(
    frame: dd.DataFrame | dd.Series, *, memory: int | str | None = None, **options: Unpack[FarthestOptions]
) -> dd.DataFrame:
    """As `solve`, with the results of `Solver.farthest`."""
    return _add_results("farthest", frame, memory, dict(options))


def solvable(
    frame: dd.DataFrame | dd.Series, *, memory: int | str | None = None, **options: Unpack[SolvableOptions]
) -> dd.DataFrame:
    """As `solve`, with the results of `Solver.solvable`."""
    return _add_results("solvable", frame, memory, dict(options))


def _add_results(job: str, frame: Any, memory: int | str | None, options: dict[str, Any]) -> dd.DataFrame:
    if isinstance(frame, dd.Series):
        frame, place = frame.to_frame("board" if frame.name is None else frame.name), [0]
    elif isinstance(frame, dd.DataFrame):
        puzzles = _options.puzzles(options.get("puzzle"), options.get("goal"), options.get("blank"))
        names = options.get("board_column"), options.get("goal_column")
        place = _boards.find_columns(frame.columns, [], puzzles, *names).boards
    else:
        raise ValueError(f"{type(frame).__name__} is no Dask DataFrame: use slidemill.{job}")
    if options.get("array"):
        raise ValueError("array=True is for NumPy: a Dask DataFrame cannot hold its columns")
    lines = [str(options.get(name) or "").replace("{{", "").lower() for name in ("template", "otherwise")]
    if "case" in (_options.names(options.get("columns")) or []) or any("{case}" in line for line in lines):
        raise ValueError("a partition does not know the numbers of its cases: use the frame's index")
    # Answering no rows checks the options now, and gives the columns' types.
    meta = _answer(frame._meta, Solver(memory=memory), job, place, options)
    return cast(dd.DataFrame, frame.map_partitions(_answer_partition, memory, job, place, options, meta=meta))


def _answer_partition(
    frame: pd.DataFrame, memory: int | str | None, job: str, place: list[int], options: dict[str, Any]
) -> pd.DataFrame:
    return _answer(frame, process_solver(memory), job, place, options)


def _answer(
    frame: pd.DataFrame, solver: Solver, job: str, place: list[int], options: dict[str, Any]
) -> pd.DataFrame:
    # Only its rows can show that a column which is named like goals holds them.
    puzzles = _options.puzzles(options.get("puzzle"), options.get("goal"), options.get("blank"))
    cells = "..".join(dict.fromkeys(str(frame.columns[end(place)]) for end in (min, max)))
    found = _boards.find_columns(
        frame.columns, _boards.first_rows(frame), puzzles, cells, options.get("goal_column")
    )
    if options.get("each_step") and (names := _options.names(options.get("columns"))):
        options = options | {"columns": [*names, "case"]}
    result = getattr(solver, job)(_boards.of_frame(frame, _boards.CaseColumns(place, found.goals)), **options)
    frame = frame.take(result.pop("case") - 1) if "case" in result else frame.copy(deep=False)
    for name, column in result.items():
        frame[free_name(name, frame.columns)] = _nullable(column)
    return frame


def _nullable(column: Any) -> Any:
    """A column whose type is the same in every partition, with or without gaps, unless a count needs more."""
    if not isinstance(column, np.ma.MaskedArray):
        return (
            pd.array(np.asarray(column), dtype=pd.StringDtype("pyarrow"))
            if column.dtype == object
            else column
        )
    if column.dtype == object:
        return np.where(column.mask, np.array(pd.NA), column.data)
    return pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))
