"""Arrow and polars, in and out. `test_boards.py` has every kind of column that boards may come in."""

import io
import json
import pickle
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import as_text, command_line, run_python, shuffles, two_lanes

import slidemill

BOARDS = ["2 1/3 0", "1 2/0 3", None]
ROWS = {"status": ["unsolvable", "solved", "invalid"], "steps": [None, 1, None], "moves": [None, "R", None]}

solver = slidemill.Solver()


class Exporter:
    """Offers a result through the PyCapsule interface alone."""

    def __init__(self, result):
        self.__arrow_c_stream__ = result.__arrow_c_stream__


def exported(result):
    return pa.RecordBatchReader.from_stream(result).read_all()


@pytest.mark.parametrize(
    ("library", "absent", "table", "columns"),
    [
        ("polars", "pyarrow", "polars.DataFrame", "polars.DataFrame(result).to_dict(as_series=False)"),
        ("pyarrow", "polars", "pyarrow.table", "pyarrow.table(result).to_pydict()"),
    ],
)
def test_one_arrow_library_is_enough(library, absent, table, columns):
    script = f"""
        import sys

        class Absent:
            def find_spec(name, *_):
                if name in ("pandas", "{absent}"):
                    raise ModuleNotFoundError(name)

        sys.meta_path.insert(0, Absent)
        import {library}, slidemill
        cases = {table}({{"id": [7, 8, 9], "board": {BOARDS}}})
        result = slidemill.solve(cases)
        print({columns})
        answers = {table}({{"id": [8, 7], "moves": [["R"], ["D"]]}})
        print(slidemill.verify(cases[:2], answers=answers, id_column="id")["verdict"].tolist())
        print(slidemill.apply(cases["board"][:2], {table}({{"move": [2, -1]}})["move"])["board"].tolist())
    """
    assert run_python(script).splitlines() == [
        str(ROWS),
        "['correct', 'illegal_move']",
        "['2 1/0 3', '1 2/0 3']",
    ]


@pytest.mark.parametrize("rows", [slice(None), slice(1), slice(0)])
@pytest.mark.parametrize("convert", [pl.DataFrame, lambda result: pl.DataFrame(Exporter(result))])
def test_polars_can_save_a_result_whose_first_moves_are_none(convert, rows):
    file = io.BytesIO()
    convert(solver.solve(BOARDS[rows])).write_parquet(file)
    assert pl.read_parquet(file.getvalue()).to_dict(as_series=False) == {
        name: ROWS[name][rows] for name in ROWS
    }


def test_such_a_column_is_still_an_array_and_a_result_still_a_dict():
    result = solver.solve(BOARDS)
    is_right = result["moves"] == "R"
    assert type(is_right) is np.ndarray
    assert type(is_right.sum()) is np.int64
    assert is_right.tolist() == [False, True, False]
    assert pd.DataFrame(result)["moves"].isna().tolist() == [True, False, True]
    assert b"slidemill" not in pickle.dumps(result)
    assert pickle.loads(pickle.dumps(result))["moves"].tolist() == ROWS["moves"]


def test_every_job_gives_arrow():
    made = solver.generate("2x3", 2, depth=3, id=True, array=True)
    graded = solver.verify(
        {"id": [5], "board": ["1 2/0 3"]}, answers={"id": [5], "moves": ["R"]}, id_column="id"
    )
    results = [
        made,
        graded,
        solver.solve(made["board"], puzzle="2x3", columns="steps,best_moves,moves,seconds", array=True),
        solver.solve(["1 2/3 0"], columns="moves", array=True),
        solver.apply(made["board"], [0, 1], puzzle="2x3"),
        solver.farthest(BOARDS),
        solver.census("2x2"),
    ]
    for result in results:
        assert exported(result).to_pydict() == {name: column.tolist() for name, column in result.items()}


def test_a_gap_or_a_short_list_is_a_bad_board_and_shifts_no_other():
    column = pa.array([[1, 2, 0, 3], [1, 2, None, 3, 0], None, [1, 2, 3], [1, 2, 3, 0]])
    assert solver.solve(column)["steps"].tolist() == [1, None, None, None, 0]
    cells = pl.DataFrame({"c0": [1, 1], "c1": [2, 7], "c2": [0, None], "c3": [3, 0]})
    assert solver.solve(cells)["status"].tolist() == ["solved", "invalid"]


@pytest.mark.parametrize("shape", [(2, 8), (3, 3), (2, 3)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_tensor_is_read_in_its_shape_however_it_is_stored(shape, order, tmp_path):
    boards = shuffles(40, shape[0] * shape[1]).reshape(-1, *shape)
    stored = boards if order == "C" else boards.swapaxes(1, 2).copy().swapaxes(1, 2)
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(stored)
    assert list(tensors.type.permutation) == ([0, 1] if order == "C" else [1, 0])
    assert solver.solvable(tensors[3:])["status"].tolist() == solver.solvable(boards[3:])["status"].tolist()

    table = pa.table({"board": pa.concat_arrays([tensors[:2], pa.nulls(1, tensors.type), tensors[3:]])})
    expected = [board.tolist() for board in boards]
    expected[2] = None
    assert as_text(solver.solvable(table)) == as_text(solver.solvable(expected))

    pq.write_table(pa.table({"board": tensors}), tmp_path / "boards.parquet")
    read = command_line("solvable", tmp_path / "boards.parquet")["board"]
    assert list(map(json.loads, read)) == boards.tolist()


def test_a_null_row_of_a_table_is_a_bad_board():
    rows = pa.StructArray.from_arrays([pa.array(["1 2/0 3"] * 2)], ["board"], mask=pa.array([False, True]))
    assert solver.solve(rows)["status"].tolist() == ["solved", "invalid"]


@pytest.mark.parametrize(
    "other",
    [
        pa.array([(1, 2, 3)], pa.month_day_nano_interval()),
        pa.array([2**62], pa.timestamp("us")),
        pa.array([[(1, "a")]], pa.map_(pa.int32(), pa.string())),
        pa.array([{"when": 1.5}]),
        pa.nulls(1),
    ],
)
def test_a_column_of_any_type_may_stand_beside_the_boards(other):
    assert solver.solve(pa.table({"other": other, "mine": ["1 2/0 3"]}))["moves"].tolist() == ["R"]


@pytest.mark.parametrize("column", [pl.Series, pa.array])
def test_a_column_may_be_the_moves_of_one_board(column):
    assert solver.verify("0 1/3 2", column(["R", "D"]))["verdict"] == "correct"
    assert solver.apply("0 1/3 2", column([3, 1]))["solved"]


def test_columns_that_are_added_to_a_result_keep_their_kinds():
    result = solver.solve(BOARDS, columns="steps")
    result.update(score=[1.5, None, 2], flag=[True, None, False], day=np.array(["2020-01-02"] * 3, "M8[D]"))
    assert exported(result).to_pylist()[2] == {
        "steps": None,
        "score": 2.0,
        "flag": False,
        "day": "2020-01-02",
    }
    assert exported(result).schema.types[1:3] == [pa.float64(), pa.bool_()]


def test_a_table_may_have_goals():
    table = pl.DataFrame({"start": [[1, 2, 3, 0]] * 2, "target": [[1, 2, 0, 3], [1, 0, 3, 2]]})
    with pytest.warns(UserWarning, match="target"):
        assert solver.solve(table)["moves"].tolist() == ["L", "U"]


@pytest.mark.parametrize(("lanes", "kind"), [((33, 33), int), ((34, 34), Decimal), ((65, 66), str)])
def test_counts_of_solutions_are_exact_at_any_size(lanes, kind):
    case = two_lanes(*lanes)
    result = solver.solve([case["board"], "bad"], goal=case["goal"], columns="solutions")
    assert result["solutions"].tolist() == [case["count"], None]
    found, _ = exported(result)["solutions"].to_pylist()
    assert type(found) is kind
    assert int(found) == case["count"]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (pa.array([date(2020, 1, 2)]), "2020-01-02"),
        (pa.array([1500], pa.timestamp("ms")), "1970-01-01T00:00:01.500"),
        (pa.array([0], pa.timestamp("s", "Asia/Tokyo")), "1970-01-01T00:00:00Z"),
        (pa.array([61], pa.time32("s")), "00:01:01"),
        (pa.array([Decimal("1.50")]), Decimal("1.50")),
        (pa.array([2**64 - 1], pa.uint64()), 2**64 - 1),
        (pa.array([0.5], pa.float32()), 0.5),
        (pa.array([b"ab"], pa.binary(2)), b"ab"),
        (pa.array([7]).dictionary_encode(), 7),
    ],
)
def test_an_id_may_have_any_type(ids, expected):
    cases = pa.table({"id": ids, "board": ["1 2/0 3"]})
    grades = solver.verify(cases, answers=pa.table({"id": ids, "moves": ["R"]}), id_column="id")
    assert grades["id"].tolist() == [expected]
    assert grades["verdict"].tolist() == ["correct"]


def test_capsules_that_have_been_read_are_refused():
    capsules = pa.array(BOARDS).__arrow_c_array__()
    exporter = SimpleNamespace(__arrow_c_array__=lambda: capsules)
    assert solver.solve(exporter)["status"].tolist() == ROWS["status"]
    with pytest.raises(ValueError, match="read already"):
        solver.solve(exporter)
