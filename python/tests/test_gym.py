"""The environments of Gymnasium, against a plain search."""

import copy
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import distances, neighbours, run_python

import slidemill
import slidemill.gym

ID = "slidemill/SlidingPuzzle-v0"
NEAR = [1, 2, 3, 4, 0, 6, 7, 5, 8]
UP, DOWN, LEFT, RIGHT = range(4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"puzzle": (2, 4), "goal": "first", "depth": (5, 20), "render_mode": "rgb_array"},
        {"goal": "10 20 30/40 . 50/60 70 0", "walk": 9, "render_mode": "ansi"},
        {"puzzle": "20x20", "walk": 500, "reward": "manhattan"},
        {"puzzle": "4x4", "reward": "sparse"},
    ],
)
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def manhattan(board, goal, width):
    places = [
        (divmod(cell, width), divmod(goal.index(tile), width)) for cell, tile in enumerate(board) if tile
    ]
    return sum(abs(row - home_row) + abs(col - home_col) for (row, col), (home_row, home_col) in places)


@pytest.mark.parametrize("reward", ["optimal", "manhattan", "sparse"])
@pytest.mark.parametrize(("goal", "width"), [((1, 2, 3, 8, 0, 4, 7, 6, 5), 3), ((0, 50, 40, 30, 20, 10), 2)])
def test_random_play_agrees_with_a_plain_search(goal, width, reward):
    steps = distances(goal, width)
    cost = {
        "optimal": steps.get,
        "manhattan": lambda board: manhattan(board, goal, width),
        "sparse": lambda board: board != goal,
    }[reward]
    drawing = np.reshape(goal, (-1, width))
    many = gymnasium.make_vec(ID, 40, goal=drawing, depth=[1, 2, 17], reward=reward, max_episode_steps=6)
    many.action_space.seed(1)
    boards, _ = many.reset(seed=1)
    lengths = np.zeros(40, int)
    has_ended = np.zeros(40, bool)
    endings = Counter()
    for _ in range(40):
        actions = many.action_space.sample()
        after, rewards, terminated, truncated, info = many.step(actions)
        assert after in many.observation_space
        lengths = np.where(has_ended, 0, lengths + 1)
        assert np.array_equal(truncated, lengths == 6)
        for place in range(40):
            old = tuple(boards[place].flat)
            new = tuple(after[place].flat)
            if has_ended[place]:
                assert steps[new] in (1, 2, 17) and rewards[place] == 0
            else:
                assert new == dict(neighbours(old, width)).get("UDLR"[actions[place]], old)
                assert rewards[place] == cost(old) - cost(new)
            assert terminated[place] == (new == goal)
            legal = dict(neighbours(new, width))
            assert info["action_mask"][place].tolist() == [move in legal for move in "UDLR"]
            if reward == "optimal":
                assert info["distance"][place] == steps[new]
                nearer = [steps[legal.get(move, new)] < steps[new] for move in "UDLR"]
                assert info["best_moves"][place].tolist() == nearer
        boards = after
        has_ended = terminated | truncated
        endings.update(terminated=terminated.sum(), truncated=truncated.sum())
    assert min(endings.values()) > 10
    assert ("distance" in info) == ("_distance" in info) == (reward == "optimal")


def test_the_best_moves_win_a_game_that_needs_searches():
    env = gymnasium.make(ID, puzzle="5x5", walk=24)
    board, info = env.reset(seed=3)
    assert info["distance"] == slidemill.solve(board)["steps"]
    for left in reversed(range(info["distance"])):
        _, reward, terminated, truncated, info = env.step(env.action_space.sample(info["best_moves"]))
        assert (reward, terminated, truncated, info["distance"]) == (1, left == 0, False, left)


def test_a_seed_gives_the_same_episodes_and_every_depth_is_as_likely():
    env = gymnasium.make(ID, depth=(4, 6))

    def episodes(seed):
        env.reset(seed=seed)
        return [env.reset() for _ in range(300)]

    first = episodes(5)
    assert repr(first) == repr(episodes(5)) != repr(episodes(6))
    counts = Counter(info["distance"] for _, info in first)
    assert counts.keys() == {4, 5, 6} and min(counts.values()) > 70


def test_no_episode_starts_at_the_goal():
    boards, _ = gymnasium.make_vec(ID, 200, puzzle="2x2").reset(seed=1)
    assert len({tuple(board) for board in boards}) == 11
    assert [1, 2, 3, 0] not in boards.tolist()


def test_one_board_is_truncated_by_gymnasiums_own_wrapper():
    env = gymnasium.make(ID, max_episode_steps=2)
    env.reset(options={"board": "0 1 3/4 2 5/7 8 6"})
    assert [env.step(UP)[1:4] for _ in range(2)] == [(0, False, False), (0, False, True)]


def test_episodes_may_start_from_given_boards():
    many = gymnasium.make_vec(ID, 2)
    assert many.reset(options={"board": NEAR})[1]["distance"].tolist() == [2, 2]
    assert many.reset(options={"board": ["123456708", NEAR]})[1]["distance"].tolist() == [1, 2]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(duplicate):
    env = gymnasium.make(ID)
    board, info = env.reset(options={"board": NEAR})
    # What the caller is given is its own.
    board[:] = 0
    info["action_mask"][:] = 0
    other = duplicate(env)
    assert other.step(DOWN)[4]["distance"] == 1
    assert env.step(UP)[4]["distance"] == 3


def test_a_board_is_drawn():
    options = {"goal": "1 2 3/4 . 5/6 17 0"}
    start = {"board": "1 2 3 4 5 6 0 17"}
    text = gymnasium.make(ID, render_mode="ansi", **options)
    text.reset(options=start)
    assert text.render() == " 1  2  3\n 4  .  5\n 6  _ 17\n"

    images = gymnasium.make_vec(ID, 2, render_mode="rgb_array", **options)
    images.reset(options=start)
    images.step(np.array([UP, RIGHT]))
    before, after = images.render()
    changed = np.argwhere((before != after).any(axis=2))
    # Only the last two cells of the last row differ.
    assert (changed.min(axis=0) * 3 // before.shape[:2]).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"puzzle": "eleven"}, "one blank"),
        ({"depth": (0, 4)}, "at least 1"),
        ({"depth": 32}, "31 steps"),
        ({"depth": 3, "walk": 3}, "give one"),
        ({"reward": "best"}, "optimal, manhattan, sparse"),
        ({"puzzle": "20x20"}, "256"),
        ({"render_mode": "human"}, "ansi"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        slidemill.gym.SlidingPuzzleEnv(**options)


def test_a_bad_call_is_refused():
    with pytest.raises(TypeError, match="seed"):
        slidemill.gym.SlidingPuzzleEnv(seed=1)
    env = slidemill.gym.SlidingPuzzleEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(UP)
    for board, words in [
        ("213456780", "unsolvable"),
        ("123456780", "goal"),
        ("1 2/0 3", "3x3"),
        ([NEAR] * 2, "2 b"),
    ]:
        with pytest.raises(ValueError, match=words):
            env.reset(options={"board": board})
    env.reset()
    for action in [4, -1, 260, 1.5, "U", [1, 2]]:
        with pytest.raises(ValueError, match="0 to 3"):
            env.step(action)
    with pytest.raises(ValueError, match="manhattan"):
        slidemill.gym.SlidingPuzzleEnv(puzzle="9x9", time_limit=0.01).reset(seed=1)


def test_ctrl_c_ends_a_step_that_has_no_end():
    printed = run_python("""
        import signal
        from slidemill.gym import SlidingPuzzleEnv

        env = SlidingPuzzleEnv(puzzle="10x10", time_limit=None)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(1)
        try:
            env.reset(options={"board": ENDLESS})
        except KeyboardInterrupt:
            print("interrupted")
    """)
    assert printed == "interrupted\n"
