"""Every way to hand over boards gives the same answers."""

import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import lines, plain_solution, shuffles

import slidemill

BOARDS = shuffles(40, 9)
MOVES = [plain_solution(tuple(board), (1, 2, 3, 4, 5, 6, 7, 8, 0), 3) for board in BOARDS.tolist()]
GOOD = [1, 2, 3, 4, 0, 6, 7, 5, 8]
CELLS = pd.DataFrame(BOARDS).add_prefix("cell")

solver = slidemill.Solver()


@pytest.mark.parametrize("dtype", [*np.typecodes["AllInteger"], ">i2", ">u4", ">i8", "f4", "f8", "O", "U1"])
@pytest.mark.parametrize("shape", [(-1, 9), (-1, 3, 3)])
def test_any_dtype(dtype, shape):
    assert solver.solve(BOARDS.astype(dtype).reshape(shape))["moves"].tolist() == MOVES


BATCHES = {
    "column-major": np.asfortranarray(BOARDS),
    "column-major grids": np.asfortranarray(BOARDS.reshape(-1, 3, 3)),
    "strided": BOARDS.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": BOARDS[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned and read-only": np.frombuffer(b"." + BOARDS.tobytes(), BOARDS.dtype, offset=1).reshape(-1, 9),
    "lists": BOARDS.tolist(),
    "nested lists": BOARDS.reshape(-1, 3, 3).tolist(),
    "arrays": list(BOARDS),
    "generator": (tuple(board) for board in BOARDS),
    "texts": lines(BOARDS),
    "bytes": np.array(lines(BOARDS), dtype="S"),
    "digits": BOARDS @ 10 ** np.arange(8, -1, -1),
    "column of text": pd.Series(lines(BOARDS), index=range(40, 0, -1)),
    "column of lists": pd.Series(BOARDS.tolist()),
    "column of categories": pd.Series(lines(BOARDS), dtype="category"),
    "column of Arrow lists": pd.Series(BOARDS.tolist(), dtype=pd.ArrowDtype(pa.list_(pa.int8()))),
    "frame": pd.DataFrame({"id": range(40), "anything": lines(BOARDS)}),
    "frame of cells": CELLS.assign(label="a"),
    "frame of nullable cells": CELLS.astype("Int8"),
    "Arrow table": pa.table({"state": BOARDS.tolist()}),
    "Arrow table with a pandas index": pa.table(CELLS.set_axis(range(40, 0, -1)).take([*range(40)])),
    "Arrow batch": pa.record_batch({"id": range(40), "state": lines(BOARDS)}),
    "Arrow stream": pa.table(CELLS).to_reader(7),
    "Arrow chunks": pa.chunked_array([BOARDS[:9].tolist(), [], BOARDS[9:].tolist()]),
    "Arrow slice": pa.array([[[1]], None, *BOARDS.reshape(-1, 3, 3).tolist()])[2:],
    "Arrow list views": pa.array(BOARDS.tolist(), pa.list_view(pa.int8())),
    "Arrow runs": pa.RunEndEncodedArray.from_arrays(range(1, 41), lines(BOARDS)),
    "Arrow dictionary": pa.array(lines(BOARDS)).dictionary_encode(),
    "polars text": pl.Series(lines(BOARDS)),
    "polars categories": pl.Series(lines(BOARDS), dtype=pl.Categorical),
    "polars arrays": pl.Series(BOARDS.astype("u1").reshape(-1, 3, 3)),
    "polars objects": pl.Series(BOARDS.tolist(), dtype=pl.Object),
    "polars digits": pl.Series(BOARDS @ 10 ** np.arange(8, -1, -1)),
    "polars frame": pl.DataFrame({"empty": [None] * 40, "day": date(2020, 1, 1), "tiles": BOARDS.tolist()}),
    "polars cells": pl.from_pandas(CELLS).cast({"cell2": pl.Float64}),
    "dict of polars columns": {"board": pl.Series(lines(BOARDS)), "id": pl.Series(range(40))},
    "result": {"board": lines(BOARDS)},
}


@pytest.mark.parametrize("name", BATCHES)
def test_any_batch(name):
    assert solver.solve(BATCHES[name])["moves"].tolist() == MOVES


@pytest.mark.parametrize(
    "board",
    [
        "1 2 3/4 x 6/7 5 8",
        "123406758",
        123406758,
        np.int64(123406758),
        GOOD,
        tuple(GOOD),
        list("1234x6758"),
        [GOOD[:3], GOOD[3:6], GOOD[6:]],
        np.array(GOOD),
        np.array(GOOD).reshape(3, 3),
    ],
)
def test_any_single_board(board):
    assert solver.solve(board)["moves"] == "DR"


def test_a_square_array_is_told_by_its_tiles_or_the_puzzle():
    assert solver.solvable(shuffles(4, 4))["puzzle"].tolist() == ["2x2"] * 4
    assert solver.solvable(np.arange(16).reshape(4, 4))["puzzle"] == "4x4"
    statuses = solver.solvable(np.arange(16).reshape(4, 4), puzzle="2x2")["status"]
    assert statuses.tolist() == ["unsolvable", "invalid", "invalid", "invalid"]


def test_rows_give_a_rectangle_or_the_diamond():
    assert solver.solve(np.array([[[1, 2], [3, 4], [0, 5]]]))["moves"].tolist() == ["R"]
    assert solver.solve([[2], [1, 0, 3], [4, 5, 6, 7, 8], [9, 0, 11], [10]])["moves"] == "2D 10U"


@pytest.mark.parametrize("tile", [2, 9, -1, 257, 2**32 + 1, 1 - 2**32, 2**70, 1.5, np.nan, None, "one", ""])
def test_a_bad_tile_spoils_only_its_row(tile):
    rows = [GOOD, [tile, *GOOD[1:]], GOOD]
    for boards in (rows, np.array(rows), pd.Series(rows)):
        result = solver.solve(boards, columns="status,steps,error")
        assert result["status"].tolist() == ["solved", "invalid", "solved"]
        assert result["steps"].tolist() == [2, None, 2]
        assert [bool(error) for error in result["error"]] == [False, True, False]


@pytest.mark.parametrize(
    "board", [None, np.nan, pd.NA, "", [], GOOD[:5], [0] * 9, [np.nan] * 9, "\ud800", b"\xff", object()]
)
def test_a_bad_board_is_an_invalid_row(board):
    assert solver.solve([board, GOOD])["status"].tolist() == ["invalid", "solved"]


def test_a_masked_cell_is_not_read():
    boards = np.ma.array([GOOD, GOOD])
    boards[0, 3] = np.ma.masked
    assert solver.solve(boards)["status"].tolist() == ["invalid", "solved"]


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        (None, "no board"),
        (np.zeros((1, 1, 3, 3), int), "shape"),
        (np.zeros((2, 9), bool), "bool"),
        (pd.DataFrame({"name": ["a"]}), "no column"),
        (pd.DataFrame({"a": lines(BOARDS), "b": lines(BOARDS)}), "both"),
    ],
)
def test_what_holds_no_boards_is_a_value_error(boards, cause):
    with pytest.raises(ValueError, match=cause):
        solver.solve(boards)


def test_board_column_chooses():
    frame = CELLS.assign(other="1 2 3 0")
    assert solver.solve(frame, board_column="cell0..cell8")["moves"].tolist() == MOVES
    assert solver.solve(frame, board_column="other")["moves"].tolist() == [""] * 40


def test_numbers_take_no_object_for_each_board(monkeypatch):
    boards = shuffles(200_000, 9)
    solver.solve(boards[:1])
    for by_board in ("_tables.Table.rows", "_boards.as_list"):
        monkeypatch.delattr(f"slidemill.{by_board}")
    before = sys.getallocatedblocks()
    result = solver.solve(boards, columns="status,steps")
    assert sys.getallocatedblocks() - before < 10_000
    assert result["steps"].dtype == np.int64


START = [2, 8, 3, 1, 6, 4, 7, 0, 5]
GOAL = "1 2 3/8 0 4/7 6 5"


@pytest.mark.parametrize("table", [pd.DataFrame, dict])
def test_each_board_of_a_table_may_have_its_own_goal(table):
    cases = table({"board": [START, "1 2/0 3"], "Goal": [GOAL, "0 2/1 3"], "aim": ["snail", "last"]})
    assert slidemill.solve(cases)["moves"].tolist() == ["UULDR", "U"]
    with pytest.warns(UserWarning, match='"target"; goal overrides'):
        assert slidemill.solve(table({"board": [START], "target": [GOAL]}))["moves"].tolist() == ["UULDR"]
    assert slidemill.solve(cases, board_column="board", goal_column="aim")["moves"].tolist() == ["UULDR", "R"]
    assert slidemill.solve(cases, goal="last")["status"].tolist() == ["unsolvable", "solved"]
    assert slidemill.verify(cases, ["UULDR", "R"], goal_column="Goal")["verdict"].tolist() == [
        "correct",
        "wrong",
    ]


def test_one_board_may_come_with_its_goal():
    assert slidemill.solve({"board": START, "to": GOAL}, goal_column="to")["steps"] == 5
    assert slidemill.solve(START, goal=[1, 2, 3, 8, 0, 4, 7, 6, 5])["steps"] == 5
