"""The jobs on a Dask DataFrame."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import dask.dataframe as dd
import numpy as np
import pandas as pd

from .. import _boards, _options, _results, _tables
from .._answering import answer_blocks
from .._boards import Boards
from .._calls import warn
from .._native import Batch, Reading
from .._options import FarthestOptions, Keywords, Progress, SolvableOptions, SolveOptions
from .._solver import Solver
from ._cluster import process_solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    frame: dd.DataFrame | dd.Series,
    *,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[SolveOptions],
) -> dd.DataFrame:
    """The frame with the results after its own columns. Nothing runs until it is computed.

    The options are those of `Solver.solve` but for `array`, and `memory` is for each worker. Every
    partition is read in the same way. Unless the names of the columns settle that, the first rows of the
    whole frame do.

    If a case has several rows of results, its own columns and its index repeat in each. There is no column
    case, as a partition does not know the numbers of its cases.
    """
    return _add_results("solve", frame, options, memory, progress)


def farthest(
    frame: dd.DataFrame | dd.Series,
    *,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[FarthestOptions],
) -> dd.DataFrame:
    """The frame with the results of `Solver.farthest` after its own columns. See `solve`."""
    return _add_results("farthest", frame, options, memory, progress)


def solvable(
    frame: dd.DataFrame | dd.Series,
    *,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[SolvableOptions],
) -> dd.DataFrame:
    """The frame with the results of `Solver.solvable` after its own columns. See `solve`."""
    return _add_results("solvable", frame, options, memory, progress)


def _add_results(
    job: str, frame: Any, options: Mapping[str, object], memory: int | str | None, progress: Progress
) -> dd.DataFrame:
    """Checks the options, and returns the lazy frame in which each partition has the results of `job`."""
    options = dict(options)
    if isinstance(frame, dd.Series):
        frame = frame.to_frame("board" if frame.name is None else frame.name)
        if options.get("scramble_column") is None:
            options.update(board_column=frame.columns[0], goal_column=None)
    elif not isinstance(frame, dd.DataFrame):
        raise ValueError(f"{type(frame).__name__} is no Dask DataFrame: use slidemill.{job}")
    if options.pop("array", False):
        raise ValueError("array=True is for NumPy: a Dask DataFrame cannot hold its columns")
    task = _Task(job, _options.of_job(job, options), memory, progress)

    no_rows = frame._meta
    meta = task.results_for_no_rows(no_rows)
    if task.is_settled_by_names(no_rows):
        return cast(dd.DataFrame, frame.map_partitions(task.answer_partition, meta=meta))
    # The first partitions may be short or empty, so each gives its first rows. Dask passes a frame
    # of one partition whole to every task.
    first_rows = frame.map_partitions(_head, meta=no_rows).repartition(npartitions=1)
    return cast(dd.DataFrame, frame.map_partitions(task.answer_partition, first_rows, meta=meta))


def _head(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.head(_tables.SAMPLE_ROWS)


@dataclass(frozen=True)
class _Task:
    """What is done to each partition. It is plain data, for Dask to send to its workers."""

    job: str
    keywords: Keywords
    memory: int | str | None
    progress: Progress

    def results_for_no_rows(self, no_rows: pd.DataFrame) -> pd.DataFrame:
        """The result's columns with their types. This checks the options before anything is computed."""
        batch = Batch(self.job, self.keywords)
        if batch.asks_for_case_numbers:
            raise ValueError("a partition does not know the numbers of its cases: use the frame's index")
        batch.own_columns(_tables.of_pandas(no_rows).names)
        # Without rows, the engine may not find the frame's boards. The results' types do not depend on them.
        bare_options = Batch(self.job, ()).case_options
        no_cases = _boards.gather([], bare_options)
        return self._with_results(no_rows, batch, no_cases, Solver(memory=self.memory))

    def is_settled_by_names(self, no_rows: pd.DataFrame) -> bool:
        """Whether the names of a frame's columns decide how it is read, whatever its rows hold.

        It is an error if a column that an option names is not there.
        """
        batch = Batch(self.job, self.keywords)
        board_column = batch.case_options.board_column or batch.case_options.scramble_column
        goal_column = batch.case_options.goal_column
        try:
            reading = _reading(batch, no_rows)
        except ValueError:
            # A name with a dot may be that of a field within a column, which only rows can show.
            may_name_field = "." in (board_column or "") or "." in (goal_column or "")
            if board_column is None or may_name_field:
                return False
            raise
        names = [str(no_rows.columns[place]).lower() for place in reading.columns]
        has_named_boards = board_column is not None or "board" in names
        return has_named_boards and not reading.may_lack_goals

    def answer_partition(self, frame: pd.DataFrame, first_rows: pd.DataFrame | None = None) -> pd.DataFrame:
        """A partition with its results. `first_rows` are those of the whole frame, if they matter."""
        batch = Batch(self.job, self.keywords)
        reading = _reading(batch, frame.head(0) if first_rows is None else first_rows)
        if reading.warning:
            warn(reading.warning)
        cases = Boards(_tables.of_pandas(frame), reading)
        return self._with_results(frame, batch, cases, process_solver(self.memory))

    def _with_results(self, frame: pd.DataFrame, batch: Batch, cases: Boards, solver: Solver) -> pd.DataFrame:
        """The frame with the results for its `cases` after its columns."""
        # Dask runs a task on each thread already.
        all_rows = answer_blocks(solver._engine, batch, cases, threads=1, progress=self.progress)
        if batch.has_row_for_each_case:
            frame = frame.copy(deep=False)
        else:
            case_of_each_row = np.concatenate([rows["cases"] for rows in all_rows])
            frame = frame.take(case_of_each_row)
        results = _results.join([rows["columns"] for rows in all_rows])
        # The job's usual columns may number the cases, but it would count only within this partition.
        results.pop("case", None)
        for name, column in results.items():
            frame[_results.free_name(name, frame.columns)] = _nullable(column)
        return frame


def _reading(batch: Batch, first_rows: pd.DataFrame) -> Reading:
    """The engine's choice of the columns that hold the cases, going by these rows."""
    table = _tables.of_pandas(first_rows)
    return Reading(batch.case_options, table.names, table.first_rows())


def _nullable(column: Any) -> Any:
    """A result column in a type of pandas that allows gaps, so that every partition has the same
    type.

    Only counts that do not fit 64 bits differ, and are Python's integers.
    """
    if isinstance(column, np.ma.MaskedArray):
        if column.dtype == object:
            return np.where(column.mask, np.array(pd.NA), column.data)
        return pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))
    if column.dtype == object:
        return pd.array(np.asarray(column), dtype=pd.StringDtype("pyarrow"))
    return column
