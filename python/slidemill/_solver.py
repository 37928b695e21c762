"""The jobs, on a solver that keeps its tables."""

import os
import weakref
from functools import partial
from typing import Any

import numpy as np

from . import _boards, _calls, _native, _options, _results
from ._claims import Claims
from ._options import TIME_LIMIT, Depth, Effort, Goal, Names, Notation, Progress, Requirement, Shape, TimeLimit, limit, text
from ._results import Cells, Result


class Solver:
    """Keeps its tables between calls. Threads may share it, and it can be forked or pickled.

    Args:
        jobs: Threads; the default is one for each core.
        memory: The cap on tables and search, in bytes or as "512M"; the default is half the machine's.
        cache: The table folder; the default is $SLIDEMILL_CACHE, or in the platform's cache folder.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        memory: int | str | None = None,
        cache: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(cache, str | os.PathLike | None):
            raise ValueError(f"bad cache {cache!r}: name a folder")
        self.__setstate__((text(jobs), text(memory), cache))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._settings

    def __setstate__(self, settings: tuple[Any, ...]) -> None:
        self._settings: tuple[Any, ...] = settings
        self._engine = _native.Engine(*settings)
        _solvers.add(self)

    @property
    def jobs(self) -> int:
        """How many threads it uses."""
        return self._engine.threads

    def solve(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        columns: Names | None = None,
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: TimeLimit = "auto",
        effort: Effort = "optimal",
        progress: Progress = False,
    ) -> Result:
        """The fewest steps to the goal and the canonical moves, or with `effort`, a short solution.

        Args:
            boards: One board, a list, an array of shape (n, cells) or (n, rows, cols), a column or a table.
            puzzle: "eleven", "ROWSxCOLS" or (rows, cols); the default is each board's own shape.
            goal: "last" (the default), "first", "snail" or a drawing.
            board_column: A table's column of boards, or "FIRST..LAST" for cells; the default is to find it.
            goal_column: A table's column of goals, one for each board. The default is a second column of
                boards with goal, target or destination in its name, unless `goal` is given.
            columns: The default is status, steps and moves. Lengths alone are faster. There are also
                case, board, puzzle, best_moves, solutions, lower_bound, nodes, seconds and error.
            notation: How moves are written; the default is "blank", or "numbered" with several blanks.
            max_steps: Longer solutions are over_limit.
            time_limit: A search of one board that takes more seconds is gave_up; None for no limit.
                "auto" is a minute for an optimal search, and no limit with an effort.
            effort: From 1 (fastest) to 9 (shortest), for a solution that may not be optimal, on boards of
                up to 128x128. The default columns then end with lower_bound, and the status is
                approximate unless the steps equal that bound.
            progress: Whether to show a bar; "auto" for only on a terminal.

        Returns:
            A dict of NumPy columns, or of plain values for one board. What does not apply is None,
            or masked in a column of numbers. A bad board has the status invalid.
        """
        puzzles = _options.puzzles(puzzle, goal)
        cases = _boards.gather(boards, puzzles, board_column, goal_column)
        return self._answer("solve", cases, puzzles, columns, progress, notation, max_steps, time_limit, effort)

    def farthest(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        columns: Names | None = None,
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: TimeLimit = "auto",
        progress: Progress = False,
    ) -> Result:
        """A most distant board and the way there: status, steps, farthest and moves. See `solve`."""
        puzzles = _options.puzzles(puzzle, goal)
        cases = _boards.gather(boards, puzzles, board_column, goal_column)
        return self._answer("farthest", cases, puzzles, columns, progress, notation, max_steps, time_limit)

    def solvable(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        columns: Names | None = None,
        progress: Progress = False,
    ) -> Result:
        """Whether the goal can be reached: puzzle and status. See `solve`."""
        puzzles = _options.puzzles(puzzle, goal)
        cases = _boards.gather(boards, puzzles, board_column, goal_column)
        return self._answer("solvable", cases, puzzles, columns, progress)

    def census(
        self,
        puzzle: Shape | None = None,
        *,
        goal: Goal | None = None,
        max_steps: int | None = None,
        farthest: bool = False,
        progress: Progress = False,
    ) -> Result:
        """The boards at each distance from the goal, up to `max_steps`: depth and states.

        With `farthest`, the boards of the last level: depth and board.
        """
        task = partial(self._engine.census, _options.puzzles(puzzle, goal), limit(max_steps), bool(farthest))
        return _results.join(
            ["depth", "board" if farthest else "states"], _calls.run([task], 1, progress, None)
        )

    def generate(
        self,
        puzzle: Shape | None,
        count: int,
        *,
        goal: Goal | None = None,
        seed: int = 0,
        depth: Depth | None = None,
        unique: bool = False,
        exclude: Any = None,
        unsolvable: float = 0.0,
        time_limit: float | None = TIME_LIMIT,
        array: bool = False,
        progress: Progress = False,
    ) -> Result:
        """Seeded boards, uniform over the solvable ones: board, and steps if `depth` is given.

        Args:
            puzzle: Its shape, or None if `goal` is a drawing.
            count: How many boards.
            seed: The same seed gives the same boards everywhere, and on the command line.
            depth: The true distance from the goal: 12, or an equal share of each in (5, 12) or "5..12".
            unique: No board twice.
            exclude: Boards not to make, in any form that `solve` takes.
            unsolvable: The share of boards that cannot reach the goal.
            array: Give the boards as integers of shape (count, cells), and not as text.
        """
        puzzles, span = _options.puzzles(puzzle, goal), _options.depths(depth)
        recipe = _native.Recipe(
            puzzles, str(count), str(seed), span, bool(unique), str(unsolvable), limit(time_limit)
        )
        excluded = _boards.gather([] if exclude is None else exclude, puzzles)
        task = partial(recipe.generate, self._engine, [excluded.block(span) for span in excluded.spans()])
        [(tiles, steps)] = _calls.run([task], 1, progress, int(count))
        boards = _results.array(tiles).reshape(-1, puzzles.cells)
        if array:
            result = {"board": boards.astype(np.int64)}
        else:
            result = self._answer("solvable", _boards.Boards(boards), puzzles, "board", advise=False)
        return result if depth is None else result | _results.join(["steps"], [[steps]])

    def verify(
        self,
        boards: Any,
        moves: Any = None,
        steps: Any = None,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        require: Requirement = "optimal",
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        progress: Progress = False,
    ) -> Result:
        """Grades someone's answers: verdict, steps, optimal_steps and detail.

        Args:
            boards: As for `solve`. With neither `moves` nor `steps`, a table with such columns.
            moves: For each board, moves such as "RDD", "right, down" or ["R", "D"], or "unsolvable".
            steps: For each board, the claimed length.
            require: What is correct. "valid" needs no search, so it works at any size.
            max_steps: Beyond this, "no solution" is the right answer.
        """
        puzzles = _options.puzzles(puzzle, goal)
        rubric = _native.Rubric(puzzles, str(require), text(notation), limit(max_steps), limit(time_limit))
        boards = _boards.from_arrow(boards)
        cases = _boards.gather(boards, puzzles, board_column, goal_column)
        claims = Claims(boards, cases, _boards.from_arrow(moves), _boards.from_arrow(steps))

        def grade(span: slice, watch: _native.Watch) -> list[Cells]:
            return rubric.grade(self._engine, cases.block(span), claims.block(span), watch)

        tasks = [partial(grade, span) for span in cases.spans()]
        blocks = _calls.run(tasks, self._blocks_at_once(), progress, len(cases))
        return _results.join(["verdict", "steps", "optimal_steps", "detail"], blocks, cases.is_single)

    def _answer(
        self,
        job: str,
        cases: _boards.Boards,
        puzzles: _native.Puzzles,
        columns: Names | None,
        progress: Progress = False,
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: TimeLimit = None,
        effort: Effort = None,
        advise: bool = True,
    ) -> Result:
        seconds = None if time_limit == "auto" else limit(time_limit)
        limits = limit(max_steps), seconds, "optimal" if effort is None else str(effort)
        batch = _native.Batch(job, len(cases), puzzles, _options.names(columns), text(notation), limits)

        def answer(span: slice, watch: _native.Watch) -> list[Cells]:
            return batch.answer(self._engine, cases.block(span), span.start, watch)

        tasks = [partial(answer, span) for span in cases.spans()]
        blocks = _calls.run(tasks, self._blocks_at_once(), progress, len(cases))
        if advise and (advice := batch.advice()):
            _calls.warn(advice)
        return _results.join(batch.columns, blocks, cases.is_single)

    def _blocks_at_once(self) -> int:
        # Look-ups run on the thread that asks, so each core needs a block. Searches take turns.
        return self.jobs


_solvers: weakref.WeakSet[Solver] = weakref.WeakSet()


def _renew_busy_solvers() -> None:
    """In a forked child, the calls that other threads were making never end, nor free their locks."""
    for solver in list(_solvers):
        if solver._engine.is_busy:
            solver.__setstate__(solver._settings)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_busy_solvers)
