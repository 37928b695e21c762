"""Hints for a game, which always make progress."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from . import _boards, _calls, _native, _options
from ._options import GuideOptions
from ._solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Guide:
    """Gives a player the next move, on a board of up to 128 cells a side.

    It keeps the rest of its last solution as the one to beat. So each hint that is followed leaves fewer
    steps than before, and any other move adds at most one. After several moves that were no hints, or on a
    new board, it starts afresh.

    The options puzzle, goal, blank, notation, effort and time_limit are as for `Solver.solve`, but the
    default effort is 1.

    Args:
        solver: The solver that searches; the default is a new one.

    Attributes:
        steps: How many steps the solution of the last hint has, with that hint. It is None if there was none.
    """

    def __init__(self, solver: Solver | None = None, **options: Unpack[GuideOptions]) -> None:
        if options.get("effort") is None:
            options["effort"] = 1
        self._solver = solver or Solver()
        self._guide = _native.Guide(_options.of_job("Guide", options))
        self.steps: int | None = None

    def hint(self, board: Any) -> str | None:
        """The move to make on a board, or None if it is at its goal or is unsolvable."""
        cases = _boards.gather(board, self._guide.case_options)
        if not cases.is_single:
            raise ValueError("a hint is for one board")
        task = partial(self._guide.hint, self._solver._engine, cases.block(slice(None)))
        [(move, self.steps)] = _calls.run([task], threads=1, progress=False, cases=1)
        return move
