"""The rules of a game, and its boards. Both environments are made of these.

A board's *cost* is what the reward is the fall in, such as its distance from the goal. A *mask* has a 1
or a 0 for each action.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _boards, _calls, _native, _options
from .._arrays import DIRECTIONS
from .._options import GoalOptions, Lengths, Shape, TimeLimitOptions
from .._solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Besides the index of a move, the engine takes these actions. One replaces a board by a new one.
DEAL = len(DIRECTIONS)
STAY = DEAL + 1


class GameOptions(GoalOptions, TimeLimitOptions, total=False):
    puzzle: Shape | None
    depth: Lengths | None
    walk: Lengths | None
    reward: Literal["optimal", "manhattan", "sparse"]
    solver: Solver | None


@dataclass(frozen=True)
class Positions:
    """Some boards, and what is known of them. Each array has a row for every board, and none is changed."""

    boards: NDArray[np.int64]
    solved: NDArray[np.bool_]
    # These are None if the reward is sparse.
    costs: NDArray[np.int64] | None
    info: dict[str, NDArray[Any]]

    def rewards_since(self, before: Positions) -> NDArray[np.float64]:
        """The reward of each board's step from its position `before`."""
        if self.costs is None or before.costs is None:
            return (self.solved & ~before.solved).astype(np.float64)
        return (before.costs - self.costs).astype(np.float64)


@cache
def _shared_solver() -> Solver:
    """One solver serves all the games of a process, so that they share its tables."""
    return Solver()


class Game:
    """A puzzle, a reward, and the boards that episodes start from. It holds no board itself."""

    def __init__(self, **options: Unpack[GameOptions]) -> None:
        unknown = options.keys() - GameOptions.__annotations__.keys()
        if unknown:
            raise TypeError(f"the environment got an unexpected keyword argument {unknown.pop()!r}")
        self.__setstate__(options)

    def __getstate__(self) -> dict[str, Any]:
        return {"reward": "optimal", **self._options}

    def __setstate__(self, options: Any) -> None:
        self._options = options
        recipe = dict(options)
        self._solver: Solver = recipe.pop("solver", None) or _shared_solver()
        reward = recipe.pop("reward", "optimal")
        if recipe.get("puzzle") is None and not _is_drawn(recipe.get("goal")):
            recipe["puzzle"] = "3x3"
        task = partial(_native.Game, _options.keywords(count=1, **recipe), reward, self._solver._engine)
        [self._game] = _calls.run([task], threads=1, progress=False, cases=None)
        self._calls = _calls.QuickCalls()
        self._sides = tuple(self._game.sides)
        self.goal = np.array(self._game.goal)
        self.places = self._game.places

    def __deepcopy__(self, memo: object) -> Game:
        # Nothing in it changes, so the copies of an environment share it.
        return self

    def observation_space(self) -> spaces.Box:
        return spaces.Box(0, int(self.goal.max()), self._sides, np.int64)

    def start(self, count: int, options: dict[str, Any] | None, random: np.random.Generator) -> Positions:
        """So many new boards, or those that the `options` of a reset give."""
        options = dict(options or {})
        given = options.pop("board", None)
        if options:
            raise ValueError(f"reset has no option {next(iter(options))!r}: its only one is 'board'")
        if given is None:
            return self.step(np.tile(self.goal, count), np.full(count, DEAL), random)
        cases = _boards.gather(given, self._game.case_options)
        if len(cases) not in (1, count):
            raise ValueError(f"there are {count} environments, but {len(cases)} boards")
        tiles = self._game.starts(cases.block(slice(None)))
        return self.step(np.tile(tiles, count // len(cases)), np.full(count, STAY), random)

    def step(self, boards: NDArray[Any], actions: NDArray[Any], random: np.random.Generator) -> Positions:
        """The positions after one of the `actions` on each board, in one call to the engine."""
        codes = actions.astype(np.uint8).tobytes()
        seed = int(random.integers(2**63)) if DEAL in codes else 0
        tiles = boards.astype(np.uint32).tobytes()
        found = self._calls.run(partial(self._game.step, self._solver._engine, tiles, codes, seed))

        costs = found["costs"] if found["costs"].size > 0 else None
        info = {"action_mask": _as_masks(found["legal_moves"])}
        if found["best_moves"].size > 0:
            info["distance"] = found["costs"]
            info["best_moves"] = _as_masks(found["best_moves"])
        return Positions(found["tiles"].reshape(-1, *self._sides), found["solved"], costs, info)


def _is_drawn(goal: object) -> bool:
    """Whether a goal gives the shape too, as a name such as "snail" does not."""
    is_name = isinstance(goal, str) and goal.strip().isalpha()
    return goal is not None and not is_name


def _as_masks(truths: NDArray[Any]) -> NDArray[np.int8]:
    """A row for each board, in the type that the `sample` of Gymnasium's spaces takes."""
    return truths.view(np.int8).reshape(-1, len(DIRECTIONS))
