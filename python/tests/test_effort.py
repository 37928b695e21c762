"""The best answer in the time given, solutions to shorten, and hints."""

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pytest
from cluster import on, parquet_text

import slidemill
import slidemill.dask

BOARD = "1 2 3/4 0 6/7 5 8"
# Three turns of a square leave a board as it was.
DETOUR = "ULDR" * 3


@pytest.fixture(scope="module")
def answered():
    """Some boards, with good solutions that have been made longer in the column mine."""
    frame = pd.DataFrame(slidemill.generate("6x6", 4))
    good = slidemill.solve(frame, effort=4)
    return frame.assign(mine=good["moves"] + DETOUR, best=good["steps"].data)


def test_auto_proves_what_it_can_and_solves_the_rest():
    boards = [BOARD, *slidemill.generate("7x7", 1)["board"]]
    result = slidemill.solve(boards, effort="auto", time_limit=0.05)
    assert result["status"].tolist() == ["solved", "approximate"]
    assert slidemill.apply(boards, result["moves"])["solved"].all()


def test_solutions_to_shorten_are_a_column_or_the_moves_themselves(answered):
    expected = slidemill.solve(answered, shorten="mine", effort=1)
    assert (expected["steps"] <= answered["best"]).all()
    indices = slidemill.solve(answered, effort=4, array=True)["moves"]
    for boards, shorten in [
        (pl.from_pandas(answered), "mine"),
        (answered.to_dict("list"), "mine"),
        (answered["board"], answered["mine"]),
        (pl.Series(answered["board"]), pl.Series(answered["mine"])),
        (answered["board"].tolist(), [list(moves) for moves in answered["mine"]]),
        (answered["board"].tolist(), indices),
    ]:
        assert list(slidemill.solve(boards, shorten=shorten, effort=1)["moves"]) == list(expected["moves"])


@pytest.mark.parametrize("moves", ["UDDR", ["U", "D", "D", "R"], [0, 1, 1, 3], ""])
def test_one_board_takes_its_moves(moves):
    assert slidemill.solve(BOARD, shorten=moves) == {
        "status": "solved",
        "steps": 2,
        "moves": "DR",
        "lower_bound": 2,
    }


def test_bad_solutions_to_shorten(answered):
    assert "no solution" in slidemill.solve(BOARD, shorten="D", columns="error")["error"]
    with pytest.raises(ValueError, match="shorten"):
        slidemill.solve(answered, shorten="absent")
    with pytest.raises(ValueError, match="names the column"):
        slidemill.solve(answered, shorten=answered["mine"])
    with pytest.raises(ValueError, match="items"):
        slidemill.solve([BOARD, BOARD], shorten=["DR", "DR", "DR"])


def test_verify_beats_a_long_solution_without_a_proof(answered):
    grades = slidemill.verify(answered, moves_column="mine", time_limit=None)
    assert set(grades["verdict"]) == {"not_optimal"}
    assert grades["optimal_steps"].mask.all()


def test_hints_lead_home():
    board = slidemill.generate("6x6", 1)["board"][0]
    guide = slidemill.Guide(notation="tile")
    steps = []
    while move := guide.hint(board):
        steps.append(guide.steps)
        played = slidemill.apply(board, move, notation="tile")
        board = played["board"]
    assert played["solved"]
    assert steps == sorted(set(steps), reverse=True)
    with pytest.raises(ValueError, match="twice"):
        guide.hint("1 1/2 0")
    with pytest.raises(ValueError, match="one board"):
        guide.hint([BOARD, BOARD])


def test_dask_shortens_frames_and_files(client, answered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = slidemill.solve(answered, shorten="mine", effort=1)["moves"].tolist()
    lazy = slidemill.dask.solve(dd.from_pandas(answered, npartitions=2), shorten="mine", effort=1)
    assert client.compute(lazy).result()["moves"].tolist() == expected

    answered.to_parquet("boards.parquet")
    on(client, "solve", "boards.parquet", "--shorten", "mine", "--effort", "1", "--part-size", "3")
    assert parquet_text()["moves"] == expected
    on(client, "solve", "boards.parquet", "--effort", "auto", "--time-limit", "0.05", "--restart")
    assert slidemill.apply(answered["board"], parquet_text()["moves"])["solved"].all()
