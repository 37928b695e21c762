"""Each job in one call, on a solver of its own."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from ._options import (
    ApplyOptions,
    FarthestOptions,
    GenerateOptions,
    Goal,
    Progress,
    Shape,
    SolvableOptions,
    SolveOptions,
    VerifyOptions,
)
from ._results import Result
from ._solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    boards: Any,
    *,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[SolveOptions],
) -> Result:
    """The fewest steps to the goal, and the moves. The options are those of `Solver` and `Solver.solve`."""
    return Solver(jobs=jobs, memory=memory).solve(boards, progress=progress, **options)


def farthest(
    boards: Any,
    *,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[FarthestOptions],
) -> Result:
    """A most distant board. The options are those of `Solver` and `Solver.farthest`."""
    return Solver(jobs=jobs, memory=memory).farthest(boards, progress=progress, **options)


def solvable(
    boards: Any,
    *,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[SolvableOptions],
) -> Result:
    """Whether the goal can be reached. The options are those of `Solver` and `Solver.solvable`."""
    return Solver(jobs=jobs, memory=memory).solvable(boards, progress=progress, **options)


def census(
    puzzle: Shape | None = None,
    *,
    goal: Goal | None = None,
    max_steps: int | None = None,
    farthest: bool = False,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
) -> Result:
    """The boards at each distance from the goal. The options are those of `Solver` and `Solver.census`."""
    return Solver(jobs=jobs, memory=memory).census(
        puzzle, progress=progress, goal=goal, max_steps=max_steps, farthest=farthest
    )


def generate(
    puzzle: Shape | None,
    count: int,
    *,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[GenerateOptions],
) -> Result:
    """Seeded test cases. The options are those of `Solver` and `Solver.generate`."""
    return Solver(jobs=jobs, memory=memory).generate(puzzle, count, progress=progress, **options)


def verify(
    boards: Any,
    moves: Any = None,
    steps: Any = None,
    *,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[VerifyOptions],
) -> Result:
    """Grades someone's answers. The options are those of `Solver` and `Solver.verify`."""
    return Solver(jobs=jobs, memory=memory).verify(boards, moves, steps, progress=progress, **options)


def apply(boards: Any, moves: Any, **options: Unpack[ApplyOptions]) -> Result:
    """Makes moves on each board. The options are those of `Solver.apply`."""
    return _rules().apply(boards, moves, **options)


@cache
def _rules() -> Solver:
    """Making moves needs no tables, so one solver serves every call."""
    return Solver()
