"""The jobs on a Dask DataFrame."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import dask.dataframe as dd
import numpy as np
import pandas as pd

from .. import _boards, _options, _tables
from .._calls import in_python_terms, warn
from .._native import Puzzles, Reading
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

    The options are those of `Solver.solve` but for `array`, and `memory` is for each worker. Every
    partition is read in the same way. Unless the names of the columns settle that, the first rows of the whole
    frame do.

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


@in_python_terms
def _add_results(job: str, frame: Any, memory: int | str | None, options: dict[str, Any]) -> dd.DataFrame:
    choice = _boards.ColumnChoice(options.pop("board_column", None), options.pop("goal_column", None))
    if isinstance(frame, dd.Series):
        frame = frame.to_frame("board" if frame.name is None else frame.name)
        choice = _boards.ColumnChoice(frame.columns[0])
    elif not isinstance(frame, dd.DataFrame):
        raise ValueError(f"{type(frame).__name__} is no Dask DataFrame: use slidemill.{job}")
    if options.get("array"):
        raise ValueError("array=True is for NumPy: a Dask DataFrame cannot hold its columns")
    lines = [str(options.get(name) or "").replace("{{", "").lower() for name in ("template", "otherwise")]
    if "case" in (_options.names(options.get("columns")) or []) or any("{case}" in line for line in lines):
        raise ValueError("a partition does not know the numbers of its cases: use the frame's index")
    task = _Task(job, choice, options, memory)
    # Answering no rows checks the options now, and gives the columns' types.
    meta = task.answer(frame._meta, _boards.of_items([], task.puzzles()), Solver(memory=memory))
    if task.is_settled_by_names(frame._meta):
        return cast(dd.DataFrame, frame.map_partitions(task.answer_partition, meta=meta))
    # The first partitions may be short or empty, so each gives its first rows.
    first_rows = frame.map_partitions(_head, meta=frame._meta).repartition(npartitions=1)
    return cast(dd.DataFrame, frame.map_partitions(task.answer_partition, first_rows, meta=meta))


def _head(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.head(_tables.SAMPLE_ROWS)


@dataclass(frozen=True)
class _Task:
    """What is done to each partition."""

    job: str
    choice: _boards.ColumnChoice
    options: dict[str, Any]
    memory: int | str | None

    def puzzles(self) -> Puzzles:
        return _options.puzzles(
            self.options.get("puzzle"), self.options.get("goal"), self.options.get("blank")
        )

    def reading(self, first_rows: pd.DataFrame) -> Reading:
        return self.choice.reading(_tables.of_pandas(first_rows), self.puzzles())

    def is_settled_by_names(self, no_rows: pd.DataFrame) -> bool:
        """Whether no rows could change how a frame is read. It is an error if a column is named and is not there."""
        try:
            reading = self.reading(no_rows)
        except ValueError:
            # A name with a dot may be that of a field within a column.
            if self.choice.board is not None and "." not in f"{self.choice.board}{self.choice.goal}":
                raise
            return False
        names = [str(no_rows.columns[place]).lower() for place in reading.columns]
        return (self.choice.board is not None or "board" in names) and not reading.may_lack_goals

    @in_python_terms
    def answer_partition(self, frame: pd.DataFrame, first_rows: pd.DataFrame | None = None) -> pd.DataFrame:
        reading = self.reading(frame.head(0) if first_rows is None else first_rows)
        if reading.warning:
            warn(reading.warning)
        return self.answer(
            frame, _boards.Boards(_tables.of_pandas(frame), reading), process_solver(self.memory)
        )

    def answer(self, frame: pd.DataFrame, cases: _boards.Boards, solver: Solver) -> pd.DataFrame:
        options = self.options
        if options.get("each_step") and (names := _options.names(options.get("columns"))):
            options = options | {"columns": [*names, "case"]}
        result = getattr(solver, self.job)(cases, **options)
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
