"""The puzzle as an environment of Gymnasium, which this needs: pip install 'slidemill[gym]'.

Importing it registers `slidemill/SlidingPuzzle-v0`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("slidemill.gym needs Gymnasium: pip install 'slidemill[gym]'") from error

from ._environments import MAX_EPISODE_STEPS, SlidingPuzzleEnv, SlidingPuzzleVectorEnv

__all__ = ["SlidingPuzzleEnv", "SlidingPuzzleVectorEnv"]

gymnasium.register(
    "slidemill/SlidingPuzzle-v0",
    entry_point="slidemill.gym:SlidingPuzzleEnv",
    vector_entry_point="slidemill.gym:SlidingPuzzleVectorEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)
