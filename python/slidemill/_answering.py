"""`solve`, `farthest` and `solvable`, which differ only in the job that the engine is given.

A *block* is the cases that go to the engine in one call, and a *span* is their slice of all the
cases. A *piece* is a dict with the result columns of some rows.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from . import _arrays, _boards, _calls, _native, _results
from ._boards import Boards
from ._options import Progress
from ._results import Result


def answer(engine: _native.Engine, batch: _native.Batch, boards: Any, progress: Progress) -> Result:
    """The results for the caller's boards, in the form that suits them."""
    cases = _boards.gather(boards, batch.case_options)
    # Look-ups run on the thread that asks, so each core needs a block. Searches take turns.
    all_rows = answer_blocks(engine, batch, cases, threads=engine.threads, progress=progress)
    pieces = [rows["columns"] for rows in all_rows]
    has_one_row = cases.is_single and batch.has_row_for_each_case
    if batch.gives_arrays:
        arrays = _arrays.join(pieces)
        return {name: array[0] for name, array in arrays.items()} if has_one_row else arrays
    columns = _results.join(pieces)
    if has_one_row:
        return _results.only_row(columns)
    return _results.for_polars(columns) if cases.is_from_polars else columns


def answer_blocks(
    engine: _native.Engine, batch: _native.Batch, cases: Boards, *, threads: int, progress: Progress
) -> list[_native._Rows]:
    """The engine's rows for all the cases, in order. They come in pieces, of which there is at least one."""
    own_columns = batch.own_columns(cases.table.names) if len(cases) > 0 else []

    def answer_block(span: slice, watch: _native.Watch) -> list[_native._Rows]:
        return batch.answer(engine, cases.block(span, own_columns), span.start, len(cases), watch)

    tasks = [partial(answer_block, span) for span in cases.spans()]
    blocks = _calls.run(tasks, threads=threads, progress=progress, cases=len(cases))
    advice = batch.advice()
    if advice is not None:
        _calls.warn(advice)
    return [rows for block in blocks for rows in block]
