"""The jobs, on a solver that keeps its tables."""

from __future__ import annotations

import os
import weakref
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _answering, _arrays, _boards, _calls, _claims, _grading, _native, _options, _results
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

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        self.__setstate__((jobs, memory, cache))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._settings

    def __setstate__(self, settings: tuple[Any, ...]) -> None:
        # This makes a new engine. It serves a new solver, an unpickled one, and one that was busy
        # at a fork.
        jobs, memory, cache = settings
        self._settings: tuple[Any, ...] = settings
        self._engine = _native.Engine(_options.keywords(jobs=jobs, memory=memory), cache)
        _solvers.add(self)

    @property
    def jobs(self) -> int:
        """How many threads it uses."""
        return self._engine.threads

    def solve(
        self, boards: Any, *, array: bool = False, progress: Progress = False, **options: Unpack[SolveOptions]
    ) -> Result:
        """The fewest steps to the goal and the canonical moves, or with `effort`, a short solution.

        Args:
            boards: One board, a list, an array of shape (n, cells) or (n, rows, cols), a column or a table.
            puzzle: "eleven", "ROWSxCOLS" or (rows, cols); the default is each board's own shape.
            goal: "last" (the default), "first", "snail" or a drawing. Its tiles may be words, as in
                "cat dog/hen _", and several may be alike, as in "1 1/2 0".
            metric: What a step is. With "single", the default, it slides one tile. With "multi" it slides one or
                more tiles of a row or column, on a rectangle of up to 16 cells.
            board_column: A table's column of boards, or "FIRST..LAST" for cells; the default is to find it.
            scramble_column: Instead, a table's column of the moves that lead from the goal to each board. It
                needs `puzzle` or a drawn goal.
            goal_column: A table's column of goals, one for each board. Unless `goal` is given, the default is the
                column goal, or else a second column of boards with goal, target or destination in its name.
            blank: How the blank is written, if not in a usual way. The tiles may then count from 0.
            columns: The default is status, steps and moves. Lengths alone are faster. There are also
                case, board, grid, puzzle, best_moves, solutions, lower_bound, nodes, seconds and error, and the
                measures misplaced, manhattan and linear_conflict.
            template: Text with columns in braces, such as "Case {case}: {steps}". They may be results or the
                table's own. It adds a last column, text, which is None for a case that has no solution to write.
            otherwise: The template's text for a case that is unsolvable or over_limit.
            notation: How moves are written; the default is "blank", or "numbered" with several blanks.
            compact: Write a run of moves with its length, as in "R2U3L".
            max_steps: Longer solutions are over_limit.
            time_limit: A search of one board that takes more seconds is gave_up; None for no limit.
                The default, "auto", is a minute for an optimal search, ten seconds with effort="auto", and no
                limit with a level of effort.
            effort: For a solution that may not be optimal, on boards of up to 128x128. With "auto" it is the
                best that can be found within the time limit. A level, from 1 (fastest) to 9 (shortest), always
                gives the same moves. The default columns then end with lower_bound, and the status is
                approximate unless the steps equal that bound.
            shorten: Solutions to start from, so that the answers are no longer. For a table it names their
                column. For other boards it is their moves, in any form that `verify` takes for one answer.
                Moves that do not solve their board make it invalid. The default effort is then 5.
            each_step: Give a row for each board of each solution, from the case to the goal. The default
                columns then start with case, which counts from 1, and board.
            array: Give only arrays that np.savez keeps without pickle. A move is its index in U, D, L, R:
                moves has shape (n, longest), padded with -1, and best_moves is a mask of shape (n, 4).
                board has shape (n, cells), or (n, rows, cols) if it is no square, and a number that does not
                apply is -1.
            progress: Whether to show a bar; "auto" for only on a terminal.

        Returns:
            A dict of NumPy columns, which pandas, polars and pyarrow all take, or of plain values for one
            board. What does not apply is None, or masked in a column of numbers. If the boards came from
            polars, such a column is a polars Series with nulls. A bad board has the status invalid.
        """
        if options.get("shorten") is not None:
            boards, options["shorten"] = _claims.with_solutions(
                boards, options["shorten"], options.get("notation")
            )
        batch = _native.Batch("solve", _options.of_job("solve", options), gives_arrays=bool(array))
        return _answering.answer(self._engine, batch, boards, progress)

    def farthest(
        self, boards: Any, *, progress: Progress = False, **options: Unpack[FarthestOptions]
    ) -> Result:
        """A most distant board and the way there: status, steps, farthest and moves. See `solve`."""
        batch = _native.Batch("farthest", _options.of_job("farthest", options))
        return _answering.answer(self._engine, batch, boards, progress)

    def solvable(
        self, boards: Any, *, progress: Progress = False, **options: Unpack[SolvableOptions]
    ) -> Result:
        """Whether the goal can be reached: puzzle and status. See `solve`."""
        batch = _native.Batch("solvable", _options.of_job("solvable", options))
        return _answering.answer(self._engine, batch, boards, progress)

    def census(
        self, puzzle: Shape | None = None, *, progress: Progress = False, **options: Unpack[CensusOptions]
    ) -> Result:
        """The boards at each distance from the goal: depth and states.

        Args:
            puzzle: Its shape, or None if `goal` is a drawing.
            goal: As for `solve`.
            metric: As for `solve`.
            max_steps: Count only the boards within so many steps of the goal.
            farthest: Instead of the counts, give the boards of the last level: depth and board.
        """
        census = _native.Census(_options.keywords(puzzle=puzzle) + _options.of_job("census", options))
        task = partial(census.take, self._engine)
        return _results.join(_calls.run([task], threads=1, progress=progress, cases=None))

    def generate(
        self,
        puzzle: Shape | None,
        count: int,
        *,
        exclude: Any = None,
        array: bool = False,
        progress: Progress = False,
        **options: Unpack[GenerateOptions],
    ) -> Result:
        """Seeded boards, uniform over the solvable ones: board, with steps for a depth or walk for a walk.

        A last column, goal, is added if the boards would not be given their goal. So the result can be passed
        whole to `solve`.

        Args:
            puzzle: Its shape, or None if `goal` is a drawing.
            count: How many boards.
            goal: As for `solve`.
            metric: As for `solve`.
            columns: The columns to give in place of the usual ones. There are also scramble, which has the moves
                from the goal to the board, and the measures of `solve`.
            seed: The same seed gives the same boards everywhere, and on the command line.
            depth: The true distance from the goal: 12, or an equal share of each from 5 to 12 with (5, 12), or of
                just 5 and 10 with [5, 10]. Text may have both, as in "5,10,15..20".
            walk: Instead, how many random moves lead from the goal to each board, written as `depth` is.
            unique: No board twice.
            at_most: With `unique`, a depth that has too few boards gives all that it has.
            id: Add a first column id, which depends on the board and the goal alone.
            prompt: Add a column prompt, with the whole task for a model in plain English.
            prompt_file: Instead, a file with a template for that column. It may have {grid} and {goal_grid} for
                the board and the goal in rows, and {board} and {goal} for them on one line.
            notation: How a scramble is written, and how the prompt asks for moves, as for `solve`.
            compact: Write a scramble's runs of moves with their lengths.
            exclude: Boards not to make, in any form that `solve` takes.
            unsolvable: The share of boards that cannot reach the goal.
            disguise: Make those from solvable boards by swapping two neighbouring tiles. The default is to
                do so with a depth or a walk.
            time_limit: It is an error if the search for one board of a depth takes more seconds; None for no
                limit. The default is a minute.
            array: Give the boards as integers, and not as text. Their shape is (count, cells), or
                (count, rows, cols) for a rectangle that is no square.
        """
        keywords = _options.keywords(puzzle=puzzle, count=str(count)) + _options.of_job("generate", options)
        recipe = _native.Recipe(keywords, gives_arrays=bool(array))
        excluded = _boards.gather([] if exclude is None else exclude, recipe.case_options)
        task = partial(recipe.generate, self._engine, excluded.block(slice(None)))
        [pieces] = _calls.run([task], threads=1, progress=progress, cases=recipe.count)
        return _arrays.join_generated(pieces) if array else _results.join(pieces)

    def verify(
        self,
        boards: Any,
        moves: Any = None,
        steps: Any = None,
        *,
        answers: Any = None,
        progress: Progress = False,
        **options: Unpack[VerifyOptions],
    ) -> Result:
        """Grades someone's answers: verdict, steps, optimal_steps and detail.

        The options puzzle, goal, metric, blank, board_column, scramble_column, goal_column, notation and
        time_limit are as for `solve`.

        Args:
            boards: As for `solve`. With neither `moves` nor `steps`, a table with such columns.
            moves: For each board, moves such as "RDD", "right, down" or ["R", "D"], or "unsolvable", or the
                indices that `solve` gives with `array`. It may be a chat, of which the assistant's last message is
                graded, or a list of whole replies. Each of those has a row, and the columns then start with case
                and sample.
            steps: For each board, the claimed length.
            answers: Instead of `moves` and `steps`, a table of answers in the order of the boards.
            id_column: A column of both tables that joins any number of answers to each case. The result
                starts with it, and has a row for each answer and then one for each case that has none.
            moves_column: The table's column of moves; the default is moves.
            steps_column: The table's column of step counts; the default is steps.
            extract: "auto" or a regular expression, which finds the answer within a model's reply. A reply
                with none is then unreadable, and not wrong.
            turns: Each chat is a game, in which every message of the assistant makes the next move or moves.
            columns: There are also case, sample, excess, board and error, and for partial credit legal_steps,
                final_board, tiles_home, remaining_steps and first_mistake.
            require: What is correct: "valid", "optimal" (the default) or "canonical". "valid" needs no search,
                so it works at any size.
            max_steps: Beyond this, "no solution" is the right answer.
        """
        given = _grading.GivenAnswers(moves=moves, steps=steps, table=answers)
        return _grading.verify(self._engine, boards, given, _options.of_job("verify", options), progress)

    def apply(self, boards: Any, moves: Any, **options: Unpack[ApplyOptions]) -> Result:
        """Makes moves on each board, up to any that is illegal: board, legal and solved.

        The options puzzle, goal, blank and notation are as for `solve`.

        Args:
            boards: As for `solve`. An array of numbers gives an array of the same shape and type, and
                anything else gives text.
            moves: For each board, moves as `verify` takes them. Or integers of shape (n,) or (n, steps), each
                of which is an index in U, D, L, R, or -1 for no move.

        Returns:
            The boards that the moves lead to, whether all the moves were legal, and whether they reach the goal.
        """
        return _grading.apply(self._engine, boards, moves, _options.of_job("apply", options))


_solvers: weakref.WeakSet[Solver] = weakref.WeakSet()


def _renew_busy_solvers() -> None:
    """Gives each solver that was busy at a fork a new engine in the child.

    There, the calls that other threads were making never end, nor free their locks.
    """
    for solver in list(_solvers):
        if solver._engine.is_busy:
            solver.__setstate__(solver._settings)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_busy_solvers)
