"""Someone's answers, as the text that the engine grades."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import as_letters
from ._arrow import Column
from ._boards import Boards, as_list, as_numbers, from_arrow, is_pandas, spell


@dataclass(frozen=True)
class Claims:
    """The moves, steps and status of each answer. Without `has_moves`, a step count is a whole answer."""

    columns: list[Any]
    has_moves: bool

    @staticmethod
    def of_arguments(moves: Any, steps: Any, cases: Boards) -> Claims:
        given = {"moves": moves, "steps": steps, "status": None}
        columns = [
            [from_arrow(value)] if cases.is_single else _column(name, from_arrow(value), len(cases))
            for name, value in given.items()
        ]
        return Claims(columns, moves is not None)

    @staticmethod
    def of_moves(moves: Any, cases: Boards, are_indices: bool) -> Claims:
        """Moves that are to be made. None is no moves, which brackets make an answer."""

        def spelled(item: Any) -> str:
            indices = as_numbers([item]) if are_indices else None
            is_indices = indices is not None and indices.dtype.kind in "iu"
            return as_letters(indices)[0] if is_indices else "" if item is None else _text(item)

        moves = from_arrow(moves)
        moves = moves.tolist() if isinstance(moves, Column) else moves
        items = [moves] if cases.is_single else _column("moves", moves, len(cases))
        indices = as_numbers(items) if are_indices else None
        is_array = indices is not None and indices.dtype.kind in "iu"
        texts = as_letters(indices) if is_array else map(spelled, as_list(items))
        nothing = np.broadcast_to("", len(cases))
        return Claims([[text.strip() or "[]" for text in texts], nothing, nothing], True)

    @staticmethod
    def of_table(table: Any, moves_column: str | None, steps_column: str | None, count: int | None) -> Claims:
        """`count` is how many answers there must be, or None if the table's values are those of one."""
        is_table = is_pandas(table, "DataFrame") or isinstance(table, Mapping)
        names = {"moves": moves_column or "moves", "steps": steps_column or "steps"}
        # If the user has named a column, any status came with the cases.
        names |= {} if moves_column or steps_column else {"status": "status"}
        given = {
            role: table.get(names[role]) if is_table and role in names else None
            for role in ("moves", "steps", "status")
        }
        for role, name in (("moves", moves_column), ("steps", steps_column)):
            if name is not None and not (is_table and name in table):
                raise ValueError(f"{role}_column {name!r} is not among the columns")
        if count is not None and all(column is None for column in given.values()):
            raise ValueError("there is nothing to verify: give moves or steps")
        columns = [[value] if count is None else _column(role, value, count) for role, value in given.items()]
        return Claims(columns, given["moves"] is not None)

    def block(self, span: slice) -> list[tuple[str | None, str, str]]:
        rows = zip(*(map(_text, as_list(column[span])) for column in self.columns), strict=True)
        return [(moves if self.has_moves else None, steps, status) for moves, steps, status in rows]


@dataclass(frozen=True)
class Join:
    """A row for each answer, and then one for each case that has none."""

    ids: list[Any]
    # The place of each row's case, or None for an unknown id.
    places: list[int | None]
    answers: int

    @staticmethod
    def on(name: str, cases: Any, answers: Any) -> Join:
        if not all(
            (is_pandas(table, "DataFrame") or isinstance(table, Mapping)) and name in table
            for table in (cases, answers)
        ):
            raise ValueError(f"id_column {name!r} must be a column of both the cases and the answers")
        case_ids, answer_ids = as_list(cases[name]), as_list(answers[name])
        index: dict[str, int] = {}
        for place, id_ in enumerate(case_ids):
            if index.setdefault(_text(id_).strip(), place) != place:
                raise ValueError(
                    f"two cases have the id {id_!r}, so id_column cannot tell their answers apart"
                )
        places = [index.get(_text(id_).strip()) for id_ in answer_ids]
        unanswered = sorted(set(index.values()).difference(places))
        return Join(
            answer_ids + [case_ids[place] for place in unanswered], [*places, *unanswered], len(answer_ids)
        )

    def boards(self, cases: Boards) -> Boards:
        def taken(items: Any) -> list[str]:
            spelled = [spell(item) for item in as_list(items)]
            return ["" if place is None else spelled[place] for place in self.places]

        return Boards(taken(cases.items), goals=None if cases.goals is None else taken(cases.goals))

    def claims(self, claims: Claims) -> Claims:
        padding = [""] * (len(self.places) - self.answers)
        return Claims([as_list(column) + padding for column in claims.columns], claims.has_moves)

    def explain_unknown_ids(self, details: Any) -> None:
        for row, place in enumerate(self.places):
            if place is None:
                details[row] = f"no case has the id {self.ids[row]!r}"


def _column(name: str, given: Any, count: int) -> Any:
    """An array stays one, as converting all of it at once would hold up Ctrl-C."""
    if given is None:
        return np.broadcast_to("", count)
    items = given.array if is_pandas(given, "Series") else given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must have an item for each of the {count} boards")
    if not hasattr(items, "__array__"):
        items = list(items)
    if len(items) != count:
        raise ValueError(f"there are {count} boards, but {name} has {len(items)} items")
    return items


def _text(value: Any) -> str:
    """The engine knows the words for an empty cell, such as None and nan."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return " ".join(map(spell, value)) if isinstance(value, list | tuple) else spell(value)
