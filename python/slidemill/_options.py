"""Options, and their text for the command line's parsers, which check them all."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._native import Batch, Puzzles, json_value

Shape: TypeAlias = str | tuple[int, int]
Goal: TypeAlias = str | Iterable[Any]
Names: TypeAlias = str | Sequence[str]
Notation: TypeAlias = Literal["blank", "tile", "numbered", "number"]
Requirement: TypeAlias = Literal["valid", "optimal", "canonical"]
Progress: TypeAlias = bool | Literal["auto", "always", "never"]
Depth: TypeAlias = int | str | tuple[int, int] | range | Iterable[int]
Blank: TypeAlias = int | str
Effort: TypeAlias = int | Literal["optimal"] | None
TimeLimit: TypeAlias = float | Literal["auto"] | None

TIME_LIMIT = 60.0


class SolvableOptions(TypedDict, total=False):
    puzzle: Shape | None
    goal: Goal | None
    board_column: str | None
    goal_column: str | None
    blank: Blank | None
    columns: Names | None
    template: str | None
    otherwise: str | None


class FarthestOptions(SolvableOptions, total=False):
    notation: Notation | None
    max_steps: int | None
    time_limit: TimeLimit


class FrameSolveOptions(FarthestOptions, total=False):
    effort: Effort
    each_step: bool


class SolveOptions(FrameSolveOptions, total=False):
    array: bool


class VerifyOptions(TypedDict, total=False):
    puzzle: Shape | None
    goal: Goal | None
    board_column: str | None
    goal_column: str | None
    blank: Blank | None
    answers: Any
    id_column: str | None
    moves_column: str | None
    steps_column: str | None
    extract: str | None
    columns: Names | None
    require: Requirement
    notation: Notation | None
    max_steps: int | None
    time_limit: float | None


class ApplyOptions(TypedDict, total=False):
    puzzle: Shape | None
    goal: Goal | None
    blank: Blank | None
    notation: Notation | None


class GenerateOptions(TypedDict, total=False):
    goal: Goal | None
    seed: int
    depth: Depth | None
    walk: Depth | None
    unique: bool
    at_most: bool
    id: bool
    disguise: bool | None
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


def lengths(given: Depth | None) -> str | None:
    """Depths or the lengths of walks. A tuple of two is a range with both its ends, and a list is just its items."""
    if isinstance(given, range) and given.step == 1:
        return f"{given.start}..{given.stop - 1}"
    if isinstance(given, tuple) and len(given) == 2:
        return "..".join(map(str, given))
    if isinstance(given, Iterable) and not isinstance(given, str):
        return ",".join(map(str, given))
    return text(given)


def puzzles(puzzle: Shape | None, goal: Goal | None, blank: Blank | None = None) -> Puzzles:
    if isinstance(puzzle, tuple | list):
        puzzle = "x".join(map(str, puzzle))
    if isinstance(goal, Iterable) and not isinstance(goal, str):
        goal = json_value(goal if hasattr(goal, "tolist") else list(goal))
    return Puzzles(text(puzzle), text(goal), text(blank))


def batch(
    job: str,
    cases: int,
    puzzles: Puzzles,
    *,
    columns: Names | None = None,
    notation: Notation | None = None,
    max_steps: int | None = None,
    time_limit: TimeLimit = "auto",
    effort: Effort = None,
    each_step: bool = False,
    template: str | None = None,
    otherwise: str | None = None,
) -> Batch:
    """A job for this many cases, with its options checked."""
    seconds = None if time_limit == "auto" else limit(time_limit)
    limits = limit(max_steps), seconds, "optimal" if effort is None else str(effort)
    layout = bool(each_step), text(template), text(otherwise)
    return Batch(job, cases, puzzles, names(columns), text(notation), limits, layout)
