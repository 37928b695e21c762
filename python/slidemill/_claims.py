"""Someone's answers, as a table that the engine chooses the columns of, pairs with the cases and grades."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _arrow, _native, _tables
from ._arrays import DIRECTIONS, NO_MOVE, as_letters
from ._boards import Boards, as_numbers
from ._calls import warn
from ._options import text
from ._results import array
from ._tables import Table, as_list


@dataclass(frozen=True)
class AnswerChoice:
    """The columns of the answers that the caller has named."""

    moves: str | None = None
    steps: str | None = None
    id: str | None = None


@dataclass(frozen=True)
class Claims:
    """A table of answers, and how the engine reads it."""

    table: Table
    reading: _native.Answers
    is_join: bool

    @staticmethod
    def of(
        rubric: _native.Rubric, cases: Boards, table: Table, choice: AnswerChoice, takes_indices: bool
    ) -> Claims:
        """`table` may be that of the cases. If it `takes_indices`, a list of numbers stands for directions."""
        named = text(choice.moves), text(choice.steps), text(choice.id)
        is_with_cases = table is cases.table
        reading = _native.Answers(
            rubric, cases.reading, table.names, table.first_rows(), named, is_with_cases
        )
        if reading.warning:
            warn(reading.warning)
        if takes_indices and (place := reading.moves_column) is not None:
            table = table.with_column(place, _WithLetters(table.columns[place]))
        return Claims(table, reading, choice.id is not None)

    def spans(self, cases: Boards) -> list[slice]:
        """The place of each block. A join needs all the cases and all the answers at once."""
        return [slice(0, None)] if self.is_join else cases.spans()

    def grade(
        self, engine: _native.Engine, cases: Boards, span: slice, watch: _native.Watch
    ) -> _native._Grades:
        block = cases.block(span, self.reading.case_columns)
        return self.reading.grade(
            engine, block, self.table.rows(span, self.reading.columns), span.start, watch
        )


def joined_ids(name: str, cases: Table, answers: Table, grades: _native._Grades) -> Any:
    """The id of each row of a join: its answer's, or its case's if it has no answer."""
    of_cases, of_answers = _values_at(name, cases), _values_at(name, answers)
    places = zip(array(grades["cases"]).tolist(), array(grades["answers"]).tolist(), strict=True)
    found = [of_answers[answer] if answer >= 0 else of_cases[case] for case, answer in places]
    return np.fromiter(found, object, len(found))


def _values_at(path: str, table: Table) -> list[Any]:
    """The column of this name, or the field at this path. Cases that have neither are known by their numbers."""
    for name, column in zip(table.names, table.columns, strict=True):
        if name.strip().lower() == path.strip().lower():
            return as_list(column[:])
    for name, column in zip(table.names, table.columns, strict=True):
        if path.startswith(f"{name}."):
            return [_field(value, path[len(name) + 1 :].split(".")) for value in as_list(column[:])]
    return list(range(1, len(table) + 1))


def _field(value: Any, keys: list[str]) -> Any:
    for key in keys:
        if isinstance(value, Mapping):
            value = value.get(key)
        else:
            is_item = _tables.is_column(value) and key.isdecimal() and int(key) < len(value)
            value = value[int(key)] if is_item else None
    return value


def find(
    cases: Boards, moves: Any, steps: Any, answers: Any, choice: AnswerChoice
) -> tuple[Table, AnswerChoice]:
    """The table that has the answers, in whichever way the caller has given them."""
    if moves is not None or steps is not None:
        if answers is not None or choice != AnswerChoice():
            raise ValueError("give either moves and steps themselves, or a table that has them")
        return _of_arguments(moves, steps, cases)
    if answers is not None:
        return _of_answers(answers, cases, choice.id is not None), choice
    if choice.id is not None:
        raise ValueError("id_column joins two tables: give the second as answers")
    if len(cases.table.names) > 1 or choice != AnswerChoice():
        return cases.table, choice
    if not cases.is_single:
        raise ValueError("there is nothing to verify: give moves or steps")
    return _of_arguments(None, None, cases)


def _of_arguments(moves: Any, steps: Any, cases: Boards) -> tuple[Table, AnswerChoice]:
    """A table with whichever of the moves and the steps are given. With neither, one board has no answer."""
    given = {name: value for name, value in (("moves", moves), ("steps", steps)) if value is not None}
    given = given or {"moves": None}
    choice = AnswerChoice(*(name if name in given else None for name in ("moves", "steps")))
    if cases.is_single:
        return _tables.of_record(given), choice
    columns = ((name, _column(name, value, len(cases))) for name, value in given.items())
    return Table.of_columns(columns, len(cases)), choice


def _of_answers(answers: Any, cases: Boards, is_join: bool) -> Table:
    """The caller's table of answers, which has a row for each case unless it is for a join."""
    answers = _tables.from_arrow(answers)
    if isinstance(answers, Mapping):
        if cases.is_single and not is_join:
            return _tables.of_record(answers)
        columns = {name: _tables.items_of(value) for name, value in answers.items()}
        length = max((len(column) for column in columns.values() if _tables.is_column(column)), default=1)
        table = _tables.of_mapping(columns, length)
    elif (frame := _tables.of_frame(answers)) is not None:
        table = frame
    else:
        raise ValueError(f"answers must be a table, such as a DataFrame, and not {type(answers).__name__}")
    if not is_join and len(table) != len(cases):
        raise ValueError(f"there are {len(cases)} boards, but {len(table)} answers: join them with id_column")
    return table


def of_moves_to_make(moves: Any, cases: Boards, takes_indices: bool) -> Table:
    """Moves as text, so that a list of them is never taken for several answers. None is no moves."""

    def spelled(item: Any) -> str:
        indices = as_numbers([item]) if takes_indices else None
        if indices is not None and indices.dtype.kind in "iu":
            return as_letters(indices)[0]
        if isinstance(item, str | None):
            return item or ""
        return _native.json_value(item).replace("[", " ").replace("]", " ")

    moves = _tables.items_of(moves)
    moves = as_list(moves) if isinstance(moves, _arrow.Column) else moves
    items = [moves] if cases.is_single else _column("moves", moves, len(cases))
    indices = as_numbers(items) if takes_indices else None
    is_array = indices is not None and indices.dtype.kind in "iu"
    texts = as_letters(indices) if is_array else map(spelled, as_list(items))
    # Brackets make an answer of no moves, where empty text would be no answer.
    return Table(["moves"], [[text.strip() or "()" for text in texts]], len(cases))


@dataclass(frozen=True)
class _WithLetters:
    """A column of moves, in which each list of the indices that `solve` gives is read as their directions."""

    items: Any

    def __getitem__(self, span: slice) -> list[Any]:
        items = self.items[span]
        if isinstance(items, np.ndarray) and items.ndim == 2 and _are_indices(items):
            return as_letters(items)
        return [item if isinstance(item, str) else _with_letters(item) for item in as_list(items)]


def _with_letters(item: Any) -> Any:
    indices = as_numbers(as_list(item)) if _tables.is_column(item) else None
    if indices is None or not _are_indices(indices) or indices.ndim > 2:
        return item
    # Each row of a 2-D array is a whole reply.
    return as_letters(indices) if indices.ndim == 2 else as_letters(indices[np.newaxis])[0]


def _are_indices(array: Any) -> bool:
    return array.dtype.kind in "iu" and bool(((array >= NO_MOVE) & (array < len(DIRECTIONS))).all())


def _column(name: str, given: Any, count: int) -> Any:
    """An array stays one, as converting all of it at once would hold up Ctrl-C."""
    items = _tables.items_of(given)
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise ValueError(f"{name} must have an item for each of the {count} boards")
    column: Any = items if _tables.is_column(items) else list(items)
    if len(column) != count:
        raise ValueError(f"there are {count} boards, but {name} has {len(column)} items")
    return column
