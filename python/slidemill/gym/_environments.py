"""One game, and many games that are stepped together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._arrays import DIRECTIONS
from . import _drawing
from ._game import DEAL, Game, GameOptions, Positions

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array: TypeAlias = NDArray[Any]
Info: TypeAlias = dict[str, Any]

MAX_EPISODE_STEPS = 200
METADATA = {"render_modes": list(_drawing.MODES), "render_fps": 4}


class SlidingPuzzleEnv(gymnasium.Env[Array, int]):
    """A sliding-tile puzzle with one blank. An episode ends when the board is at its goal.

    An observation is the board's cells, with 0 for the blank. An action is the index of the blank's U, D, L or
    R, and one that is illegal leaves the board as it is. `info` has action_mask, and with the reward "optimal"
    also distance, the fewest steps to the goal, and best_moves, the mask of the actions that lead nearer.

    `reset(options={"board": board})` starts from a given board, in any form that `solve` takes.

    Args:
        puzzle: "ROWSxCOLS" or (rows, cols); the default is "3x3", unless `goal` is a drawing.
        goal: As for `solve`.
        depth: How many steps a new board is from the goal, as for `generate`. The default is any solvable board.
        walk: Instead, how many random moves lead from the goal to a new board.
        reward: "optimal", the default, is the fall in the distance, which is 1, -1 or for an illegal move 0.
            "manhattan" is the fall in the tiles' Manhattan distance, and "sparse" is 1 at the goal. Those two
            need no search, so they work at any size.
        time_limit: It is an error if the search for one board takes more seconds. The default is a minute.
        solver: The solver that searches. By default, all the environments of a process share one.
        render_mode: "ansi" for text, or "rgb_array" for an image.
    """

    metadata = METADATA

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[GameOptions]) -> None:
        self.render_mode = _drawing.checked_mode(render_mode)
        self._game = Game(**options)
        self._positions: Positions | None = None
        self.observation_space = self._game.observation_space()
        self.action_space = spaces.Discrete(len(DIRECTIONS))  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._positions = self._game.start(1, options, self.np_random)
        return _only_board(self._positions)

    def step(self, action: int) -> tuple[Array, float, bool, bool, Info]:
        before = _started(self._positions)
        after = self._game.step(before.boards, _checked([action], 1), self.np_random)
        self._positions = after
        board, info = _only_board(after)
        return board, after.rewards_since(before).item(), after.solved.item(), False, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return _drawing.draw(self.render_mode, self._game, _started(self._positions).boards[0])


class SlidingPuzzleVectorEnv(VectorEnv[Array, Array, Array]):
    """Many of `SlidingPuzzleEnv`, whose boards are all stepped in one call to the engine.

    A board whose episode has ended is replaced in the next step, which ignores its action and gives it no reward.
    The option "board" of `reset` is one board for all, or a board for each.

    Args:
        num_envs: How many boards.
        max_episode_steps: An episode is truncated after so many steps; None or -1 for no limit.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = MAX_EPISODE_STEPS,
        render_mode: str | None = None,
        **options: Unpack[GameOptions],
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"bad num_envs {num_envs!r}: write a whole number from 1")
        self.num_envs = num_envs
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = _drawing.checked_mode(render_mode)
        self._game = Game(**options)
        self._positions: Positions | None = None
        self._max_steps = np.inf if max_episode_steps in (None, -1) else max_episode_steps
        self._steps = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, bool)
        self.single_observation_space = self._game.observation_space()
        self.single_action_space = spaces.Discrete(len(DIRECTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._positions = self._game.start(self.num_envs, options, self.np_random)
        self._steps[:] = 0
        self._has_ended[:] = False
        return _all_boards(self._positions)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        before = _started(self._positions)
        is_new = self._has_ended
        actions = np.where(is_new, DEAL, _checked(actions, self.num_envs))
        after = self._game.step(before.boards, actions, self.np_random)
        self._positions = after
        self._steps = np.where(is_new, 0, self._steps + 1)
        truncated = self._steps >= self._max_steps
        self._has_ended = after.solved | truncated
        rewards = np.where(is_new, 0.0, after.rewards_since(before))
        boards, info = _all_boards(after)
        return boards, rewards, after.solved.copy(), truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        boards = _started(self._positions).boards
        return tuple(_drawing.draw(self.render_mode, self._game, board) for board in boards)


def _started(positions: Positions | None) -> Positions:
    if positions is None:
        raise ResetNeeded("there is no board until reset is called")
    return positions


def _checked(actions: Any, count: int) -> Array:
    """An array with the action for each of so many boards."""
    array = np.asarray(actions)
    are_integers = array.shape == (count,) and array.dtype.kind in "iu"
    if not are_integers or array.min() < 0 or array.max() >= len(DIRECTIONS):
        raise ValueError(f"an action is 0 to 3, for {', '.join(DIRECTIONS)}: give one for each board")
    return array


def _only_board(positions: Positions) -> tuple[Array, Info]:
    """The observation and the info of a single board. The caller may change them."""
    info = {}
    for name, column in positions.info.items():
        info[name] = column.item() if column.ndim == 1 else column[0].copy()
    return positions.boards[0].copy(), info


def _all_boards(positions: Positions) -> tuple[Array, Info]:
    """The observations and the info of all the boards. The caller may change them."""
    info = {}
    for name, column in positions.info.items():
        info[name] = column.copy()
        # Gymnasium marks which environments have each entry.
        info[f"_{name}"] = np.ones(len(column), bool)
    return positions.boards.copy(), info
