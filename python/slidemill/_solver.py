"""The jobs, on a solver that keeps its tables."""

import os
import weakref
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from . import _arrays, _boards, _calls, _claims, _native, _options, _results
from ._boards import ColumnChoice
from ._calls import in_python_terms
from ._claims import AnswerChoice, Claims
from ._options import (
    TIME_LIMIT,
    Blank,
    Depth,
    Effort,
    Goal,
    Names,
    Notation,
    Progress,
    Requirement,
    Shape,
    TimeLimit,
    limit,
    text,
)
from ._results import Cells, Columns, Result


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

    @in_python_terms
    def solve(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        blank: Blank | None = None,
        columns: Names | None = None,
        template: str | None = None,
        otherwise: str | None = None,
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: TimeLimit = "auto",
        effort: Effort = "optimal",
        each_step: bool = False,
        array: bool = False,
        progress: Progress = False,
    ) -> Result:
        """The fewest steps to the goal and the canonical moves, or with `effort`, a short solution.

        Args:
            boards: One board, a list, an array of shape (n, cells) or (n, rows, cols), a column or a table.
            puzzle: "eleven", "ROWSxCOLS" or (rows, cols); the default is each board's own shape.
            goal: "last" (the default), "first", "snail" or a drawing.
            board_column: A table's column of boards, or "FIRST..LAST" for cells; the default is to find it.
            goal_column: A table's column of goals, one for each board. Unless `goal` is given, the default is the
                column goal, or else a second column of boards with goal, target or destination in its name.
            blank: How the blank is written, if not in a usual way. The tiles may then count from 0.
            columns: The default is status, steps and moves. Lengths alone are faster. There are also
                case, board, puzzle, best_moves, solutions, lower_bound, nodes, seconds and error.
            template: A line of text with result columns in braces, such as "Case {case}: {steps}". It adds a
                last column, text, which is None for a case that has no solution to write.
            otherwise: The template's line for a case that is unsolvable or over_limit.
            notation: How moves are written; the default is "blank", or "numbered" with several blanks.
            max_steps: Longer solutions are over_limit.
            time_limit: A search of one board that takes more seconds is gave_up; None for no limit.
                "auto" is a minute for an optimal search, and no limit with an effort.
            effort: From 1 (fastest) to 9 (shortest), for a solution that may not be optimal, on boards of
                up to 128x128. The default columns then end with lower_bound, and the status is
                approximate unless the steps equal that bound.
            each_step: Give a row for each board of each solution, from the case to the goal. The default
                columns then start with case, which counts from 1, and board.
            array: Give only arrays that np.savez keeps without pickle. A move is its index in U, D, L, R:
                moves has shape (n, longest), padded with -1, and best_moves is a mask of shape (n, 4).
                board has shape (n, cells), or (n, rows, cols) if it is no square, and a number that does not apply is -1.
            progress: Whether to show a bar; "auto" for only on a terminal.

        Returns:
            A dict of NumPy columns, which pandas, polars and pyarrow all take, or of plain values for one
            board. What does not apply is None, or masked in a column of numbers. If the boards came from
            polars, such a column is a polars Series with nulls. A bad board has the status invalid.
        """
        puzzles = _options.puzzles(puzzle, goal, blank)
        cases = _boards.gather(boards, puzzles, ColumnChoice(board_column, goal_column))
        is_single = cases.is_single and not each_step
        cases = replace(
            cases, is_single=is_single and not array, is_from_polars=cases.is_from_polars and not array
        )
        batch = _options.batch(
            "solve",
            len(cases),
            puzzles,
            columns=columns,
            template=template,
            otherwise=otherwise,
            notation=notation,
            max_steps=max_steps,
            time_limit=time_limit,
            effort=effort,
            each_step=each_step,
        )
        result = self._answer(batch, cases, progress)
        if not array:
            return result
        arrays = _arrays.of_result(result)
        return {name: column[0] for name, column in arrays.items()} if is_single else arrays

    @in_python_terms
    def farthest(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        blank: Blank | None = None,
        columns: Names | None = None,
        template: str | None = None,
        otherwise: str | None = None,
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: TimeLimit = "auto",
        progress: Progress = False,
    ) -> Result:
        """A most distant board and the way there: status, steps, farthest and moves. See `solve`."""
        puzzles = _options.puzzles(puzzle, goal, blank)
        cases = _boards.gather(boards, puzzles, ColumnChoice(board_column, goal_column))
        batch = _options.batch(
            "farthest",
            len(cases),
            puzzles,
            columns=columns,
            template=template,
            otherwise=otherwise,
            notation=notation,
            max_steps=max_steps,
            time_limit=time_limit,
        )
        return self._answer(batch, cases, progress)

    @in_python_terms
    def solvable(
        self,
        boards: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        board_column: str | None = None,
        goal_column: str | None = None,
        blank: Blank | None = None,
        columns: Names | None = None,
        template: str | None = None,
        otherwise: str | None = None,
        progress: Progress = False,
    ) -> Result:
        """Whether the goal can be reached: puzzle and status. See `solve`."""
        puzzles = _options.puzzles(puzzle, goal, blank)
        cases = _boards.gather(boards, puzzles, ColumnChoice(board_column, goal_column))
        batch = _options.batch(
            "solvable", len(cases), puzzles, columns=columns, template=template, otherwise=otherwise
        )
        return self._answer(batch, cases, progress)

    @in_python_terms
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

    @in_python_terms
    def generate(
        self,
        puzzle: Shape | None,
        count: int,
        *,
        goal: Goal | None = None,
        seed: int = 0,
        depth: Depth | None = None,
        walk: Depth | None = None,
        unique: bool = False,
        at_most: bool = False,
        id: bool = False,
        exclude: Any = None,
        unsolvable: float = 0.0,
        disguise: bool | None = None,
        time_limit: float | None = TIME_LIMIT,
        array: bool = False,
        progress: Progress = False,
    ) -> Result:
        """Seeded boards, uniform over the solvable ones: board, with steps for a depth or walk for a walk.

        A last column, goal, is added if the boards would not be given their goal. So the result can be passed
        whole to `solve`.

        Args:
            puzzle: Its shape, or None if `goal` is a drawing.
            count: How many boards.
            seed: The same seed gives the same boards everywhere, and on the command line.
            depth: The true distance from the goal: 12, or an equal share of each from 5 to 12 with (5, 12), or of
                just 5 and 10 with [5, 10]. Text may have both, as in "5,10,15..20".
            walk: Instead, how many random moves lead from the goal to each board, written as `depth` is.
            unique: No board twice.
            at_most: With `unique`, a depth that has too few boards gives all that it has.
            id: Add a first column id, which depends on the board and the goal alone.
            exclude: Boards not to make, in any form that `solve` takes.
            unsolvable: The share of boards that cannot reach the goal.
            disguise: Make those from solvable boards by swapping two neighbouring tiles. The default is to
                do so with a depth or a walk.
            array: Give the boards as integers, and not as text. Their shape is (count, cells), or
                (count, rows, cols) for a rectangle that is no square.
        """
        puzzles = _options.puzzles(puzzle, goal)
        switches = bool(unique), bool(at_most), bool(id), None if disguise is None else bool(disguise)
        lengths = _options.lengths(depth), _options.lengths(walk)
        recipe = _native.Recipe(
            puzzles, str(count), str(seed), lengths, switches, str(unsolvable), limit(time_limit)
        )
        excluded = _boards.gather([] if exclude is None else exclude, puzzles)
        task = partial(recipe.generate, self._engine, [excluded.block(span) for span in excluded.spans()])
        [(tiles, steps, ids)] = _calls.run([task], 1, progress, int(count))
        assert puzzles.cells is not None
        boards = _results.array(tiles).reshape(-1, *_arrays.board_shape(puzzles.cells, puzzles.sides))
        if array:
            result = {"board": boards.astype(np.int64)}
        else:
            spelling = _options.batch("solvable", len(boards), puzzles, columns="board")
            result = self._answer(spelling, _boards.of_items(boards, puzzles), advise=False)
        if id:
            result = {"id": _results.array(ids).astype(str if array else object)} | result
        names = [name for name, given in zip(("steps", "walk"), lengths, strict=True) if given is not None]
        result |= _results.join(names, [[steps]])
        if recipe.stated_goal is not None:
            result["goal"] = np.full(len(boards), recipe.stated_goal, None if array else object)
        return Columns(result)

    @in_python_terms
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
        blank: Blank | None = None,
        answers: Any = None,
        id_column: str | None = None,
        moves_column: str | None = None,
        steps_column: str | None = None,
        extract: str | None = None,
        columns: Names | None = None,
        require: Requirement = "optimal",
        notation: Notation | None = None,
        max_steps: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        progress: Progress = False,
    ) -> Result:
        """Grades someone's answers: verdict, steps, optimal_steps and detail.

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
            columns: There are also case, sample, excess, board and error, and for partial credit legal_steps,
                final_board, tiles_home, remaining_steps and first_mistake.
            require: What is correct. "valid" needs no search, so it works at any size.
            max_steps: Beyond this, "no solution" is the right answer.
        """
        puzzles = _options.puzzles(puzzle, goal, blank)
        limits = limit(max_steps), limit(time_limit)
        rubric = _native.Rubric(
            puzzles, str(require), text(notation), *limits, text(extract), _options.names(columns)
        )
        choice = AnswerChoice(moves_column, steps_column, id_column)
        others = () if id_column is None else (str(id_column),)
        cases = _boards.gather(boards, puzzles, ColumnChoice(board_column, goal_column, others))
        table, choice = _claims.find(cases, moves, steps, answers, choice)
        claims = Claims.of(rubric, cases, table, choice, takes_indices=notation not in ("number", "numbered"))
        blocks = self._grade(cases, claims, progress)
        grades = _results.join(rubric.columns, [batch for block in blocks for batch in block["batches"]])
        has_lists = any(block["has_lists"] for block in blocks)
        if columns is None and (not has_lists or claims.is_join):
            del grades["case"]
        if columns is None and not has_lists:
            del grades["sample"]
        if id_column is not None:
            grades = Columns(
                {id_column: _claims.joined_ids(str(id_column), cases.table, table, blocks[0])} | grades
            )
        elif cases.is_single and not has_lists:
            return {name: column.tolist()[0] for name, column in grades.items()}
        return _results.for_polars(grades) if cases.is_from_polars else grades

    @in_python_terms
    def apply(
        self,
        boards: Any,
        moves: Any,
        *,
        puzzle: Shape | None = None,
        goal: Goal | None = None,
        blank: Blank | None = None,
        notation: Notation | None = None,
    ) -> Result:
        """Makes moves on each board, up to any that is illegal: board, legal and solved.

        Args:
            boards: As for `solve`. An array of numbers gives an array of the same shape and type, and
                anything else gives text.
            moves: For each board, moves as `verify` takes them. Or integers of shape (n,) or (n, steps), each
                of which is an index in U, D, L, R, or -1 for no move.

        Returns:
            The boards that the moves lead to, whether all the moves were legal, and whether they reach the goal.
        """
        puzzles = _options.puzzles(puzzle, goal, blank)
        cases = _boards.gather(boards, puzzles)
        is_array = isinstance(boards, np.ndarray) and boards.dtype.kind in "iu"
        names = ["verdict", "detail", "legal_steps", *([] if is_array else ["final_board"])]
        rubric = _native.Rubric(puzzles, "valid", text(notation), "none", "none", None, names)
        table = _claims.of_moves_to_make(moves, cases, takes_indices=notation != "number")
        blocks = self._grade(
            cases, Claims.of(rubric, cases, table, AnswerChoice("moves"), takes_indices=False)
        )
        grades = _results.join(names, [batch for block in blocks for batch in block["batches"]])
        if (unplayed := np.flatnonzero(np.ma.getmaskarray(grades["legal_steps"]))).size:
            raise ValueError(f"board {unplayed[0] + 1}: {grades['detail'][unplayed[0]] or 'it has no moves'}")
        if is_array:
            tiles = np.concatenate([_results.array(block["tiles"]) for block in blocks])
            ends = tiles.astype(boards.dtype).reshape(boards.shape)
        else:
            ends = grades["final_board"]
        checks = {"legal": grades["verdict"] != "illegal_move", "solved": grades["verdict"] == "correct"}
        if not cases.is_single:
            return Columns({"board": ends} | checks)
        return {"board": ends if is_array else ends[0]} | {name: each.item() for name, each in checks.items()}

    def _grade(
        self, cases: _boards.Boards, claims: Claims, progress: Progress = False
    ) -> list["_native._Grades"]:
        tasks = [partial(claims.grade, self._engine, cases, span) for span in claims.spans(cases)]
        return _calls.run(tasks, self._blocks_at_once(), progress, len(cases))

    def _answer(
        self, batch: _native.Batch, cases: _boards.Boards, progress: Progress = False, advise: bool = True
    ) -> Result:
        def answer(span: slice, watch: _native.Watch) -> list[Cells]:
            return batch.answer(self._engine, cases.block(span), span.start, watch)

        tasks = [partial(answer, span) for span in cases.spans()]
        blocks = _calls.run(tasks, self._blocks_at_once(), progress, len(cases))
        if advise and (advice := batch.advice()):
            _calls.warn(advice)
        result = _results.join(batch.columns, blocks, cases.is_single)
        return _results.for_polars(result) if cases.is_from_polars else result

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
