"""The options of each job, and their text for the command's own parser.

The engine defines each option, with its default and its checks. To offer another, add a line to its job's
class here, and describe it in the docstring of that job's method of `Solver`.
"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from ._native import json_value

Shape: TypeAlias = str | tuple[int, int]
Goal: TypeAlias = str | Iterable[Any]
Names: TypeAlias = str | Sequence[str]
Notation: TypeAlias = Literal["blank", "tile", "numbered", "number"]
Lengths: TypeAlias = int | str | tuple[int, int] | range | Iterable[int]
TimeLimit: TypeAlias = float | Literal["auto"] | None
Progress: TypeAlias = bool | Literal["auto", "always", "never"]

# The name and the text of each option that is given.
Keywords: TypeAlias = tuple[tuple[str, str], ...]


class GoalOptions(TypedDict, total=False):
    goal: Goal | None


class BoardOptions(GoalOptions, total=False):
    puzzle: Shape | None
    blank: int | str | None


class TableOptions(BoardOptions, total=False):
    board_column: str | None
    scramble_column: str | None
    goal_column: str | None
    columns: Names | None


class NotationOptions(TypedDict, total=False):
    notation: Notation | None


class MetricOptions(TypedDict, total=False):
    metric: Literal["single", "multi"] | None


class StepLimitOptions(TypedDict, total=False):
    max_steps: int | None


class TimeLimitOptions(TypedDict, total=False):
    time_limit: TimeLimit


class SearchOptions(NotationOptions, StepLimitOptions, TimeLimitOptions):
    pass


class SolvableOptions(TableOptions, total=False):
    template: str | None
    otherwise: str | None


class FarthestOptions(SolvableOptions, SearchOptions, total=False):
    compact: bool


class EffortOptions(TypedDict, total=False):
    effort: int | Literal["auto", "optimal"] | None


class GuideOptions(BoardOptions, NotationOptions, TimeLimitOptions, EffortOptions):
    pass


class SolveOptions(FarthestOptions, MetricOptions, EffortOptions, total=False):
    shorten: Any
    each_step: bool


class VerifyOptions(TableOptions, MetricOptions, SearchOptions, total=False):
    id_column: str | None
    moves_column: str | None
    steps_column: str | None
    extract: str | None
    turns: bool
    require: Literal["valid", "optimal", "canonical"]


class ApplyOptions(BoardOptions, NotationOptions):
    pass


class CensusOptions(GoalOptions, MetricOptions, StepLimitOptions, total=False):
    farthest: bool


class GenerateOptions(GoalOptions, MetricOptions, NotationOptions, TimeLimitOptions, total=False):
    columns: Names | None
    compact: bool
    seed: int
    depth: Lengths | None
    walk: Lengths | None
    unique: bool
    at_most: bool
    id: bool
    prompt: bool
    prompt_file: str | PathLike[str] | None
    unsolvable: float
    disguise: bool | None


_OPTIONS_OF_JOB = {
    "solvable": SolvableOptions,
    "farthest": FarthestOptions,
    "solve": SolveOptions,
    "verify": VerifyOptions,
    "apply": ApplyOptions,
    "census": CensusOptions,
    "generate": GenerateOptions,
    "Guide": GuideOptions,
}


def names_for(job: str) -> Iterable[str]:
    """The options that a job takes. The command has others, which make sense only for files."""
    return _OPTIONS_OF_JOB[job].__annotations__.keys()


def of_job(job: str, options: Mapping[str, object]) -> Keywords:
    """The keywords for the options that the caller has given to a job."""
    for name in options:
        if name not in names_for(job):
            raise TypeError(f"{job}() got an unexpected keyword argument {name!r}")
    return keywords(**options)


def keywords(**options: object) -> Keywords:
    """The name and the text of each option, but for those whose value stands for "not given"."""
    given = []
    for name, value in options.items():
        text = _text(name, value)
        if text is not None:
            given.append((name, text))
    return tuple(given)


def _text(name: str, value: object) -> str | None:
    """An option's value as it would be written on the command line, or None if it would be left out."""
    if name == "time_limit":
        return _time_limit_text(value)
    if value is None:
        return None
    if name == "columns":
        return _names_text(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    if name == "puzzle":
        return "x".join(map(str, value))
    if name == "goal":
        return json_value(value if hasattr(value, "tolist") else list(value))
    if name in ("depth", "walk"):
        return _lengths_text(value)
    return str(value)


def _time_limit_text(seconds: object) -> str | None:
    """The text of a time limit. Here None means no limit, and "auto" stands for "not given"."""
    if seconds is None:
        return "none"
    if seconds == "auto":
        return None
    return str(seconds)


def _names_text(names: object) -> str:
    """Names with commas between them and no padding, from a sequence or from such text."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = str(names).split(",")
    return ",".join(str(name).strip() for name in names)


def _lengths_text(lengths: Iterable[object]) -> str:
    """The text of depths or walks. The tuple (5, 12) gives 5..12, and the list [5, 12] gives 5,12."""
    if isinstance(lengths, range) and lengths.step == 1:
        return f"{lengths.start}..{lengths.stop - 1}"
    if isinstance(lengths, tuple) and len(lengths) == 2:
        return f"{lengths[0]}..{lengths[1]}"
    return ",".join(map(str, lengths))
