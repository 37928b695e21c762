"""`verify` and `apply`, both of which have the engine replay someone's moves.

A *rubric* is the checked options of `verify`, and the *claims* are the answers that are graded. The
engine grades the cases in *blocks*, and returns the rows of each block in pieces.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _boards, _calls, _claims, _native, _options, _results
from ._boards import Boards
from ._claims import Claims, rubric_for
from ._options import Keywords, Progress
from ._results import Columns, Result
from ._tables import Table


@dataclass(frozen=True)
class GivenAnswers:
    """The arguments in which the caller of `verify` may give the answers. Any of them may be None."""

    moves: Any
    steps: Any
    table: Any


def verify(
    engine: _native.Engine, boards: Any, given: GivenAnswers, keywords: Keywords, progress: Progress
) -> Result:
    """The grades of the `given` answers, in the form that suits the caller's boards."""
    rubric = rubric_for(keywords)
    options = rubric.case_options()
    cases = _boards.gather(boards, options)
    table = _table_of_answers(cases, given, rubric)
    if table is None:
        table = _claims.of_arguments(given.moves, given.steps, cases)
        # Naming the new table's columns, as in moves_column="moves", leaves the engine nothing to
        # guess.
        rubric = rubric_for(keywords + tuple((f"{name}_column", name) for name in table.names))
    claims = Claims.of(table, rubric, cases, options)
    blocks = _grade(engine, cases, claims, progress)

    has_lists = any(block["has_lists"] for block in blocks)
    grades = _concatenate(blocks, claims.reading.shown_columns(has_lists))
    if rubric.id_column is not None:
        # A join is graded as one block.
        ids = _claims.joined_ids(rubric.id_column, cases.table, table, blocks[0])
        grades = Columns({rubric.id_column: ids} | grades)
    elif cases.is_single and not has_lists:
        return _results.only_row(grades)
    return _results.for_polars(grades) if cases.is_from_polars else grades


def _table_of_answers(cases: Boards, given: GivenAnswers, rubric: _native.Rubric) -> Table | None:
    """The caller's table that has the answers, or None if they can only be `moves` and `steps`."""
    if given.moves is not None or given.steps is not None:
        if given.table is not None or rubric.names_answer_columns:
            raise ValueError("give either moves and steps themselves, or a table that has them")
        return None
    if given.table is not None:
        return _claims.of_answers(given.table, cases, is_join=rubric.id_column is not None)
    if rubric.id_column is not None:
        raise ValueError("id_column joins two tables: give the second as answers")
    if len(cases.table.names) > 1 or rubric.names_answer_columns:
        return cases.table
    return None


def apply(engine: _native.Engine, boards: Any, moves: Any, keywords: Keywords) -> Result:
    """Makes moves by grading them as any valid solution, which needs no search."""
    is_array = isinstance(boards, np.ndarray) and boards.dtype.kind in "iu"
    names = ["verdict", "detail", "legal_steps"]
    if not is_array:
        names.append("final_board")
    replay = _options.keywords(require="valid", time_limit=None, moves_column="moves", columns=names)
    rubric = rubric_for(keywords + replay)
    options = rubric.case_options()
    cases = _boards.gather(boards, options)
    table = _claims.of_moves_to_make(moves, cases, takes_indices=rubric.notation != "number")
    blocks = _grade(engine, cases, Claims.of(table, rubric, cases, options), progress=False)
    grades = _concatenate(blocks, names)
    _check_all_played(grades)

    result = Columns(
        board=_final_array(blocks, boards) if is_array else grades["final_board"],
        legal=grades["verdict"] != "illegal_move",
        solved=grades["verdict"] == "correct",
    )
    if not cases.is_single:
        return result
    return {
        "board": result["board"] if is_array else result["board"][0],
        "legal": result["legal"].item(),
        "solved": result["solved"].item(),
    }


def _check_all_played(grades: Columns) -> None:
    """Refuses the first board that is invalid, or whose moves cannot be read."""
    unplayed = np.flatnonzero(np.ma.getmaskarray(grades["legal_steps"]))
    if unplayed.size > 0:
        row = unplayed[0]
        cause = grades["detail"][row] or "it has no moves"
        raise ValueError(f"board {row + 1}: {cause}")


def _final_array(blocks: list[_native._Grades], boards: Any) -> Any:
    """The boards that the moves lead to, in the shape and the type of the array of `boards`."""
    tiles = np.concatenate([block["final_tiles"] for block in blocks])
    return tiles.astype(boards.dtype).reshape(boards.shape)


def _grade(
    engine: _native.Engine, cases: Boards, claims: Claims, progress: Progress
) -> list[_native._Grades]:
    tasks = [partial(claims.grade, engine, cases, span) for span in claims.spans(cases)]
    return _calls.run(tasks, threads=engine.threads, progress=progress, cases=len(cases))


def _concatenate(blocks: list[_native._Grades], names: list[str]) -> Columns:
    """The columns with these names, from all the pieces of all the blocks."""
    pieces = [piece for block in blocks for piece in block["batches"]]
    return _results.join(pieces, names)
