"""Each job in one call, on a solver of its own."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from ._options import (
    ApplyOptions,
    CensusOptions,
    FarthestOptions,
    GenerateOptions,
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
    array: bool = False,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[SolveOptions],
) -> Result:
    """The fewest steps to the goal, and the moves. The options are those of `Solver` and `Solver.solve`."""
    return Solver(jobs=jobs, memory=memory).solve(boards, array=array, progress=progress, **options)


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
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[CensusOptions],
) -> Result:
    """The boards at each distance from the goal. The options are those of `Solver` and `Solver.census`."""
    return Solver(jobs=jobs, memory=memory).census(puzzle, progress=progress, **options)


def generate(
    puzzle: Shape | None,
    count: int,
    *,
    exclude: Any = None,
    array: bool = False,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[GenerateOptions],
) -> Result:
    """Seeded test cases. The options are those of `Solver` and `Solver.generate`."""
    solver = Solver(jobs=jobs, memory=memory)
    return solver.generate(puzzle, count, exclude=exclude, array=array, progress=progress, **options)


def verify(
    boards: Any,
    moves: Any = None,
    steps: Any = None,
    *,
    answers: Any = None,
    jobs: int | None = None,
    memory: int | str | None = None,
    progress: Progress = False,
    **options: Unpack[VerifyOptions],
) -> Result:
    """Grades someone's answers. The options are those of `Solver` and `Solver.verify`."""
    solver = Solver(jobs=jobs, memory=memory)
    return solver.verify(boards, moves, steps, answers=answers, progress=progress, **options)


def apply(boards: Any, moves: Any, **options: Unpack[ApplyOptions]) -> Result:
    """Makes moves on each board. The options are those of `Solver.apply`."""
    return _shared_solver().apply(boards, moves, **options)


@cache
def _shared_solver() -> Solver:
    """Making moves needs no tables, so one solver serves every call."""
    return Solver()
