"""Options, and their text for the command line's parsers, which check them all."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._boards import spell
from ._native import Puzzles

Shape: TypeAlias = str | tuple[int, int]
Goal: TypeAlias = str | Iterable[Any]
Names: TypeAlias = str | Sequence[str]
Notation: TypeAlias = Literal["blank", "tile", "numbered"]
Requirement: TypeAlias = Literal["valid", "optimal", "canonical"]
Progress: TypeAlias = bool | Literal["auto", "always", "never"]
Depth: TypeAlias = int | str | tuple[int, int] | range
Effort: TypeAlias = int | Literal["optimal"] | None
TimeLimit: TypeAlias = float | Literal["auto"] | None

TIME_LIMIT = 60.0


class SolvableOptions(TypedDict, total=False):
    puzzle: Shape | None
    goal: Goal | None
    board_column: str | None
    goal_column: str | None
    columns: Names | None


class FarthestOptions(SolvableOptions, total=False):
    notation: Notation | None
    max_steps: int | None
    time_limit: TimeLimit


class SolveOptions(FarthestOptions, total=False):
    effort: Effort


class VerifyOptions(TypedDict, total=False):
    puzzle: Shape | None
    goal: Goal | None
    board_column: str | None
    goal_column: str | None
    require: Requirement
    notation: Notation | None
    max_steps: int | None
    time_limit: float | None


class GenerateOptions(TypedDict, total=False):
    goal: Goal | None
    seed: int
    depth: Depth | None
    unique: bool
    exclude: Any
    unsolvable: float
    time_limit: float | None
    array: bool


def text(value: object) -> str | None:
    return None if value is None else str(value)


def limit(value: object) -> str:
    return "none" if value is None else str(value)


def names(columns: Names | None) -> list[str] | None:
    if columns is None:
        return None
    is_list = isinstance(columns, Iterable) and not isinstance(columns, str)
    found = [str(name) for name in columns] if is_list else str(columns).split(",")
    if not found:
        raise ValueError("columns is empty: name at least one")
    return list(dict.fromkeys(name.strip().lower() for name in found))


def depths(depth: Depth | None) -> str | None:
    if isinstance(depth, range) and depth.step == 1:
        depth = (depth.start, depth.stop - 1)
    return "..".join(map(str, depth)) if isinstance(depth, tuple | list) else text(depth)


def puzzles(puzzle: Shape | None, goal: Goal | None) -> Puzzles:
    if isinstance(puzzle, tuple | list):
        puzzle = "x".join(map(str, puzzle))
    if isinstance(goal, Iterable) and not isinstance(goal, str):
        goal = spell(goal if hasattr(goal, "tolist") else list(goal))
    return Puzzles(text(puzzle), text(goal))
