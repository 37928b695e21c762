"""Someone's answers, as a table that the engine chooses the columns of, pairs with the cases and grades.

A *rubric* is the checked options of `verify`. A *join* pairs answers with cases by an id, and not
by their order. The answer to a case may be a list of *replies*, each of which is graded. An *index*
is a move as a number: 0 to 3 for U, D, L and R, or -1 for none.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from . import _arrow, _native, _tables
from ._arrays import are_indices, as_letters
from ._boards import Boards, as_numbers
from ._calls import warn
from ._options import Keywords
from ._tables import Table, as_list


@lru_cache(maxsize=32)
def rubric_for(keywords: Keywords) -> _native.Rubric:
    """The options of `verify`. A reward function gives the same ones in every call, so they are kept."""
    return _native.Rubric(keywords)


@dataclass(frozen=True)
class Claims:
    """A table of answers, and how the engine reads it."""

    table: Table
    reading: _native.Answers
    is_join: bool

    @staticmethod
    def of(table: Table, rubric: _native.Rubric, cases: Boards, options: _native.CaseOptions) -> Claims:
        """The answers in `table`, which may be that of the cases."""
        reading = _native.Answers(
            rubric,
            options,
            cases.reading,
            table.names,
            table.first_rows(),
            is_with_cases=table is cases.table,
        )
        if reading.warning:
            warn(reading.warning)
        place = reading.moves_column
        if place is not None and not _names_tiles(rubric.notation):
            table = table.with_column(place, _WithLetters(table.columns[place]))
        return Claims(table, reading, is_join=rubric.id_column is not None)

    def spans(self, cases: Boards) -> list[slice]:
        """The slice of the cases for each call of the engine. A join needs all of them at once."""
        return [slice(0, None)] if self.is_join else cases.spans()

    def grade(
        self, engine: _native.Engine, cases: Boards, span: slice, watch: _native.Watch
    ) -> _native._Grades:
        block = cases.block(span, self.reading.case_columns)
        rows = self.table.rows(span, self.reading.columns)
        return self.reading.grade(engine, block, rows, span.start, watch)


def _names_tiles(notation: str | None) -> bool:
    """Whether a number among moves is a tile, and not the index of a direction."""
    return notation in ("number", "numbered")


def with_solutions(boards: Any, shorten: Any, notation: str | None) -> tuple[Any, str]:
    """A table of the boards and the solutions to shorten, and the name of the column of those."""
    is_table = isinstance(boards, Mapping) or hasattr(boards, "columns") or hasattr(boards, "schema")
    if is_table and not isinstance(shorten, str):
        raise ValueError("for a table of boards, shorten names the column that has their solutions")
    if is_table:
        return boards, shorten
    moves = _tables.items_of(shorten)
    if _tables.is_column(moves) or isinstance(moves, _arrow.Column):
        moves = as_list(moves)
    if not _names_tiles(notation):
        moves = _with_letters(moves)
    return {"board": boards, "moves": moves}, "moves"


def of_arguments(moves: Any, steps: Any, cases: Boards) -> Table:
    """A table with whichever of the moves and the steps are given. With neither, one board has no answer."""
    given = {}
    if moves is not None:
        given["moves"] = moves
    if steps is not None:
        given["steps"] = steps
    if cases.is_single:
        return _tables.of_record(given or {"moves": None})
    if not given:
        raise ValueError("there is nothing to verify: give moves or steps")
    columns = [(name, _column(name, value, len(cases))) for name, value in given.items()]
    return Table.of_columns(columns, len(cases))


def of_answers(answers: Any, cases: Boards, *, is_join: bool) -> Table:
    """The caller's table of answers, which has a row for each case unless it is for a join."""
    answers = _tables.from_arrow(answers)
    if isinstance(answers, Mapping) and cases.is_single and not is_join:
        return _tables.of_record(answers)
    table = _of_mapping(answers) if isinstance(answers, Mapping) else _tables.of_frame(answers)
    if table is None:
        raise ValueError(f"answers must be a table, such as a DataFrame, and not {type(answers).__name__}")
    if not is_join and len(table) != len(cases):
        raise ValueError(f"there are {len(cases)} boards, but {len(table)} answers: join them with id_column")
    return table


def _of_mapping(answers: Mapping[Any, Any]) -> Table:
    """A dict of answers has as many rows as its longest column, or one if it has no column."""
    columns = {name: _tables.items_of(value) for name, value in answers.items()}
    lengths = [len(column) for column in columns.values() if _tables.is_column(column)]
    return _tables.of_mapping(columns, max(lengths, default=1))


def of_moves_to_make(moves: Any, cases: Boards, *, takes_indices: bool) -> Table:
    """The moves of `apply` as text, so that a list of them is never taken for several answers."""
    moves = _tables.items_of(moves)
    if isinstance(moves, _arrow.Column):
        moves = as_list(moves)
    items = [moves] if cases.is_single else _column("moves", moves, len(cases))
    indices = _as_integers(items) if takes_indices else None
    if indices is not None:
        texts = as_letters(indices)
    else:
        texts = [_moves_text(item, takes_indices=takes_indices) for item in as_list(items)]
    # Brackets make an answer of no moves, where empty text would be no answer.
    return Table(["moves"], [[text.strip() or "()" for text in texts]], len(cases))


def _moves_text(moves: Any, *, takes_indices: bool) -> str:
    """The moves of one board as text. None gives empty text."""
    if isinstance(moves, str | None):
        return moves or ""
    indices = _as_integers([moves]) if takes_indices else None
    if indices is not None:
        return as_letters(indices)[0]
    # JSON writes out any sequence. Without its brackets, that is the moves with commas between
    # them.
    return _native.json_value(moves).replace("[", " ").replace("]", " ")


def _as_integers(items: Any) -> Any:
    """The items as one array of integers, or None if they make none."""
    numbers = as_numbers(items)
    if numbers is None or numbers.dtype.kind not in "iu":
        return None
    return numbers


def _column(name: str, given: Any, count: int) -> Any:
    """An argument with an item for each board.

    An array stays one, as converting all of it at once would hold up Ctrl-C.
    """
    items = _tables.items_of(given)
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise ValueError(f"{name} must have an item for each of the {count} boards")
    column: Any = items if _tables.is_column(items) else list(items)
    if len(column) != count:
        raise ValueError(f"there are {count} boards, but {name} has {len(column)} items")
    return column


@dataclass(frozen=True)
class _WithLetters:
    """A column of moves, in which each list of the indices that `solve` gives is read as their directions."""

    items: Any

    def __getitem__(self, span: slice) -> list[Any]:
        items = self.items[span]
        if isinstance(items, np.ndarray) and items.ndim == 2 and are_indices(items):
            return as_letters(items)
        return [item if isinstance(item, str) else _with_letters(item) for item in as_list(items)]


def _with_letters(answer: Any) -> Any:
    """One answer, with letters in place of any indices."""
    if not _tables.is_column(answer):
        return answer
    indices = as_numbers(as_list(answer))
    if indices is None or indices.ndim > 2 or not are_indices(indices):
        return answer
    if indices.ndim == 2:
        # Each row is a whole reply.
        return as_letters(indices)
    return as_letters(indices[np.newaxis])[0]


def joined_ids(name: str, cases: Table, answers: Table, grades: _native._Grades) -> Any:
    """The id of each row of a join: its answer's, or its case's if it has no answer."""
    case_ids = _values_at(name, cases)
    answer_ids = _values_at(name, answers)
    ids = []
    for case, answer in zip(grades["cases"].tolist(), grades["answers"].tolist(), strict=True):
        ids.append(answer_ids[answer] if answer >= 0 else case_ids[case])
    return np.fromiter(ids, object, len(ids))


def _values_at(path: str, table: Table) -> list[Any]:
    """The column of this name, or the field at this path. Rows that have neither go by their numbers."""
    for name, column in zip(table.names, table.columns, strict=True):
        if name.strip().lower() == path.strip().lower():
            return as_list(column[:])
    for name, column in zip(table.names, table.columns, strict=True):
        if path.startswith(f"{name}."):
            keys = path.removeprefix(f"{name}.").split(".")
            return [_field(value, keys) for value in as_list(column[:])]
    return list(range(1, len(table) + 1))


def _field(value: Any, keys: list[str]) -> Any:
    """What the keys lead to within dicts and lists, or None if they lead nowhere."""
    for key in keys:
        if isinstance(value, Mapping):
            value = value.get(key)
        elif _tables.is_column(value) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value
