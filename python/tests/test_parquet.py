"""A user's own Parquet columns, as pandas, polars, DuckDB and pyarrow read them before and after a run."""

import datetime
import decimal
import json
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import PROGRAMS, run

from slidemill import solve

# It takes the two moves DR.
BOARD = "1 2 3/4 0 6/7 5 8"
ROWS = 12
LAST_DAY = datetime.datetime(9999, 12, 31)


def cases(**columns):
    """A table of cases with further columns, whose values repeat to fill its rows."""
    repeated = {name: (values * ROWS)[:ROWS] for name, values in columns.items()}
    return {"id": list(range(ROWS)), "board": [BOARD] * ROWS, "reply": ["DR"] * ROWS, **repeated}


def typed(table, **types):
    """An Arrow table, with some of its columns cast to these types."""
    table = pa.table(table)
    return table.cast(pa.schema([(field.name, types.get(field.name, field.type)) for field in table.schema]))


def by_pandas(path):
    frame = pd.DataFrame(cases(level=["hard", None, "easy"], count=[1, None], name=["a", None]))
    frame["level"] = pd.Categorical(frame["level"], ["easy", "fair", "hard"], ordered=True)
    frame["label"] = pd.Categorical([f"l{99 - row}" for row in range(ROWS)], [f"l{n}" for n in range(120)])
    frame["nothing"] = pd.Categorical([None] * ROWS, ["z", "a"])
    frame["count"] = frame["count"].astype("Int16")
    frame["month"] = pd.period_range("2020-11", periods=ROWS, freq="M")
    frame["span"] = pd.interval_range(0, ROWS)
    frame["time"] = pd.date_range("2020-01-01", periods=ROWS, tz="Asia/Tokyo", unit="s")
    frame["taken"] = pd.to_timedelta(range(ROWS), unit="ms")
    frame.index = pd.Index([f"row {row}" for row in range(ROWS)], name="key")
    frame.to_parquet(path, row_group_size=5)


def by_pyarrow(path):
    table = cases(
        day=[LAST_DAY.date(), None],
        tags=[["b", "a"], None, [], [None, "c"]],
        meta=[{"weight": 0.5, "kind": "y"}, None, {"weight": None, "kind": "x"}],
        pair=[[1, 2], [3, 4]],
        price=[decimal.Decimal("-1.50"), None],
        half=[1.5, None],
        count=[2**32 - 1, 0],
        text=["a", None],
        none=[None],
    )
    label = pa.dictionary(pa.int8(), pa.string())
    table = typed(
        table,
        day=pa.date64(),
        tags=pa.list_(label),
        meta=pa.struct([("weight", pa.float64()), ("kind", label)]),
        pair=pa.list_(pa.int8(), 2),
        price=pa.decimal128(5, 2),
        half=pa.float16(),
        count=pa.uint32(),
        text=pa.string_view(),
    )
    scores = pa.array([[(1, "a")], None, []] * (ROWS // 3), pa.map_(pa.int32(), pa.string()))
    pq.write_table(table.append_column("scores", scores), path, row_group_size=5)


def with_a_dictionary_for_each_row_group(path):
    table = pa.table(cases(label=["c", "b", "a", "d", "e"]))
    groups = [table.slice(start, 4) for start in range(0, ROWS, 4)]
    groups = [group.set_column(3, "label", group["label"].dictionary_encode()) for group in groups]
    pq.write_table(pa.concat_tables(groups), path, row_group_size=4)


def by_spark(path):
    table = pa.table(cases(time=[LAST_DAY, None, datetime.datetime(1, 1, 1)], times=[[LAST_DAY], None]))
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)


def by_duckdb(path):
    duckdb.sql(f"""copy (
        select i as id, '{BOARD}' as board, 'DR' as reply,
            interval '14 months 3 days' as span, [interval 1 month] as spans, timetz '12:00:00+05:30' as noon,
            uuid() as key, '{{"a": 1}}'::json as note, 'b'::enum('z', 'b') as letter, -i::hugeint as huge,
            -1.25::decimal(20, 2) as price, 'infinity'::timestamp as never, map {{i: 'a'}} as names
        from range({ROWS}) as rows(i)) to '{path}'""")


def by_polars(path):
    types = {
        "level": pl.Enum(["z", "hard", "easy"]),
        "kind": pl.Categorical,
        "levels": pl.List(pl.Enum(["b", "a"])),
    }
    table = cases(level=["easy", None, "hard"], kind=["y", "x"], levels=[["a"], None])
    pl.DataFrame(table, schema_overrides=types).write_parquet(path, row_group_size=5)


def with_wide_integers(path):
    types = {"signed": pl.Int128, "unsigned": pl.UInt128, "several": pl.List(pl.Int128)}
    table = cases(signed=[-(2**100), None, 5], unsigned=[2**127 + 1], several=[[-1], None])
    pl.DataFrame(table, schema_overrides=types).write_parquet(path)


WRITERS = [
    by_pandas,
    by_pyarrow,
    with_a_dictionary_for_each_row_group,
    by_spark,
    by_duckdb,
    by_polars,
    with_wide_integers,
]
# The readers that cannot open such an input either.
UNREADABLE = {with_wide_integers: {"pyarrow", "pandas"}, by_duckdb: {"pandas", "polars"}}


def assert_same_columns(write, before, after, rows):
    """The file `after` has the columns of `before`, and these of its rows."""
    unreadable = UNREADABLE.get(write, set())
    given = duckdb.sql(f"from '{before}'")
    found = duckdb.sql(f"select {', '.join(map(json.dumps, given.columns))} from '{after}'")
    assert found.types == given.types
    given_rows = given.select("columns(*)::varchar").fetchall()
    assert found.select("columns(*)::varchar").fetchall() == [given_rows[row] for row in rows]
    if "polars" not in unreadable:
        given = pl.read_parquet(before)
        pl.testing.assert_frame_equal(pl.read_parquet(after).select(given.columns), given[rows])
    if "pyarrow" not in unreadable:
        given = pq.read_table(before, coerce_int96_timestamp_unit="us")
        found = pq.read_table(after, coerce_int96_timestamp_unit="us").select(given.column_names)
        assert found.schema == given.schema
        if rows == sorted(rows):
            assert found.equals(pa.concat_tables(given.slice(row, 1) for row in rows))
    if "pandas" not in unreadable:
        given = pd.read_parquet(before)
        expected = given.iloc[rows] if given.index.name else given.iloc[rows].reset_index(drop=True)
        pd.testing.assert_frame_equal(pd.read_parquet(after)[given.columns], expected)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def slidemill(command, code=0):
    return run("slidemill", *command.split(), code=code)


def merged(command):
    """Runs a command as three shards, and merges them into out.parquet."""
    for shard in (1, 2, 3):
        slidemill(f"{command} --shard {shard}/3 -o {shard}.parquet")
    slidemill("merge 1.parquet 2.parquet 3.parquet -o out.parquet")


@pytest.mark.parametrize("write", WRITERS)
def test_own_columns_are_unchanged_on_every_path(write):
    write("in.parquet")
    everything = list(range(ROWS))

    def check(rows):
        assert_same_columns(write, "in.parquet", "out.parquet", rows)

    slidemill("solve in.parquet -o out.parquet")
    check(everything)
    piping = [PROGRAMS / "slidemill", "solve", "--to", "parquet"]
    Path("out.parquet").write_bytes(subprocess.check_output(piping, input=Path("in.parquet").read_bytes()))
    check(everything)
    slidemill("solve in.parquet in.parquet -o out.parquet")
    check(everything * 2)
    merged("solve in.parquet")
    check(everything)
    merged("solve in.parquet --each-step")
    check(sorted(everything * 3))
    slidemill("verify in.parquet --moves-column reply -o out.parquet")
    check(everything)

    answered = [7, 0, 11, 7, 3]
    pq.write_table(pa.table({"id": answered, "moves": ["DR"] * len(answered)}), "answers.parquet")
    slidemill("verify in.parquet answers.parquet --id-column id -o out.parquet", code=1)
    check(answered + [row for row in everything if row not in answered])


@pytest.mark.parametrize("write", WRITERS)
def test_the_columns_of_answers_are_unchanged_by_a_join(write):
    write("answers.parquet")
    pd.DataFrame({"id": range(ROWS)[::-1], "state": BOARD}).to_csv("cases.csv", index=False)
    merged("verify cases.csv answers.parquet --id-column id --moves-column reply")
    given = duckdb.sql("select * exclude (id) from 'answers.parquet'")
    found = duckdb.sql(f"select {', '.join(map(json.dumps, given.columns))} from 'out.parquet'")
    assert found.types == given.types
    assert found.select("columns(*)::varchar").fetchall() == given.select("columns(*)::varchar").fetchall()
    if write is by_pandas:
        given = pd.read_parquet("answers.parquet").drop(columns="id")
        pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[given.columns], given)


@pytest.mark.parametrize("write", WRITERS)
def test_an_answer_with_no_case_has_nulls_in_the_columns_of_cases(write):
    write("in.parquet")
    pd.DataFrame({"id": [99, "none", *range(ROWS)], "moves": "DR"}).to_csv("answers.csv", index=False)
    slidemill("verify in.parquet answers.csv --id-column id -o out.parquet", code=1)
    given = duckdb.sql("from 'in.parquet'")
    found = duckdb.sql(f"select {', '.join(map(json.dumps, given.columns))} from 'out.parquet'")
    nulls = (None,) * (len(given.columns) - 1)
    assert found.types == given.types
    expected = [("99", *nulls), (None, *nulls), *given.select("columns(*)::varchar").fetchall()]
    assert found.select("columns(*)::varchar").fetchall() == expected


def test_the_files_of_a_folder_may_differ_in_how_their_columns_are_stored():
    first = pa.table(
        {"id": [1], "board": [BOARD], "tags": [["a"]], "kind": pa.array(["y"]).dictionary_encode()}
    )
    second = pa.table(
        {"board": [BOARD], "id": [2], "tags": [[]], "kind": pa.array(["x"]).dictionary_encode()}
    )
    for split, table in (("test", first), ("train", typed(second, board=pa.large_string()))):
        Path(f"cases/split={split}").mkdir(parents=True)
        pq.write_table(table, f"cases/split={split}/0.parquet")
    slidemill("solve cases -o out.parquet")
    found = pq.read_table("out.parquet").to_pydict()
    assert [found["id"], found["tags"], found["split"]] == [[1, 2], [["a"], []], ["test", "train"]]

    pq.write_table(pa.table({"id": [2, 1], "moves": ["DR"] * 2}), "answers.parquet")
    slidemill("verify cases answers.parquet --id-column id -o out.parquet")
    found = pd.read_parquet("out.parquet")
    assert [list(tags) for tags in found["tags"]] == [[], ["a"]]
    assert list(found["split"]) == ["train", "test"]
    assert list(found["kind"]) == ["x", "y"]
    assert list(found["kind"].cat.categories) == ["y", "x"]


@pytest.mark.parametrize(
    "labels",
    [
        list(range(9)),
        [cell / 2 for cell in range(9)],
        pd.MultiIndex.from_tuples([("it's", cell) for cell in range(9)]),
    ],
)
def test_pandas_keeps_its_labels_of_columns_and_its_index(labels):
    given = pd.DataFrame([[1, 2, 3, 4, 0, 6, 7, 5, 8]] * 3, columns=labels, index=pd.RangeIndex(5, 11, 2))
    given.to_parquet("in.parquet")
    merged("solve in.parquet")
    found = pd.read_parquet("out.parquet")
    assert list(found.columns[:9]) == list(given.columns)
    assert list(found.index) == [5, 7, 9]
    assert list(found["steps"]) == [2, 2, 2]


def test_a_named_index_that_pandas_stores_in_no_column_is_never_lost():
    index = pd.RangeIndex(101, 107, 3, name="ticket")
    pd.DataFrame({"board": [BOARD] * 2}, index=index).to_parquet("in.parquet")
    pd.DataFrame({"moves": ["DR", "D"]}, index=index[::-1]).to_parquet("answers.parquet")
    rows = slidemill("solve in.parquet --columns steps").stdout.splitlines()
    assert rows == ["board,ticket,steps", f"{BOARD},101,2", f"{BOARD},104,2"]

    slidemill("solve in.parquet -o out.parquet")
    assert pd.read_parquet("out.parquet").index.equals(index)
    assert "ticket" not in pq.read_schema("out.parquet").names
    slidemill("solve in.parquet --each-step -o steps.parquet")
    assert list(pd.read_parquet("steps.parquet")["ticket"]) == ["101"] * 3 + ["104"] * 3
    slidemill("solve in.parquet in.parquet -o twice.parquet")
    assert list(pd.read_parquet("twice.parquet")["ticket"]) == ["101", "104"] * 2

    join = "verify in.parquet answers.parquet --id-column ticket --columns verdict"
    rows = slidemill(join, code=1).stdout.splitlines()
    assert rows[1:] == [f"{BOARD},104,DR,correct", f"{BOARD},101,D,wrong"]


@pytest.mark.parametrize("shape", [(2, 8), (1, 2, 8), (2, 8, 1)])
def test_a_tensor_keeps_its_shape_within_a_struct_and_beside_an_axis_of_one(shape):
    cells = np.array([1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8])
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(cells.reshape(1, *shape))
    for column in (tensors, pa.StructArray.from_arrays([tensors], ["board"])):
        table = pa.table({"case": column})
        pq.write_table(table, "in.parquet")
        assert json.loads(slidemill("solve in.parquet --to jsonl").stdout)["moves"] == "D"
        assert list(solve(table)["moves"]) == ["D"]


def test_the_categories_of_several_files_get_codes_that_are_wide_enough():
    labels = [f"l{number}" for number in range(200)]
    for name, own in (("a.parquet", labels[:100]), ("b.parquet", labels[100:])):
        pd.DataFrame({"board": BOARD, "label": pd.Categorical(own, own)}).to_parquet(name)
    merged("solve a.parquet b.parquet")
    found = pd.read_parquet("out.parquet")["label"]
    assert list(found) == list(found.cat.categories) == labels


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([1], [0.5]),
        ([1], ["1"]),
        (pd.Categorical(["a"]), ["a"]),
        (
            pd.Categorical(["a"], ["a", "c"], ordered=True),
            pd.Categorical(["a"], ["a", "b", "c"], ordered=True),
        ),
        (pd.to_datetime([0], utc=True), pd.to_datetime([0], utc=True).tz_convert("Asia/Tokyo")),
    ],
)
def test_inputs_that_give_a_column_two_types_are_refused_before_any_work(first, second):
    pd.DataFrame({"board": "no board", "own": first}).to_parquet("1.parquet")
    pd.DataFrame({"board": BOARD, "own": second}).to_parquet("2.parquet")
    message = slidemill("solve 1.parquet 2.parquet --board-column board -o out.parquet", code=2).stderr
    assert len(message.splitlines()) == 1
    assert 'the column "own"' in message


def first_row_as_json(name):
    return json.loads(slidemill(f"solve {name} --to jsonl").stdout.splitlines()[0])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("interval '14 months 3 days 1.5 seconds'", "P14M3DT1.5S"),
        ("[interval 1 month]", ["P1M"]),
        ("timetz '12:00:00+05:30'", "06:30:00Z"),
        ("time '24:00:00'", "24:00:00"),
        ("'-infinity'::timestamp", "-infinity"),
        ("'infinity'::date", "infinity"),
        ("timestamp '290000-01-02 03:04:05.006'", "+290000-01-02T03:04:05.006"),
        ("date '5000000-01-02'", "+5000000-01-02"),
        ("['nan'::double, 1.5]", ["NaN", 1.5]),
        (
            "{'key': '00000000-0000-0000-0000-000000000001'::uuid}",
            {"key": "00000000-0000-0000-0000-000000000001"},
        ),
        ("map {1: ['a']}", {"1": ["a"]}),
    ],
)
def test_a_value_of_duckdb_is_true_as_text(value, text):
    duckdb.sql(f"copy (select '{BOARD}' as board, {value} as own) to 'in.parquet'")
    assert first_row_as_json("in.parquet")["own"] == text


def test_values_of_spark_polars_and_pandas_are_true_as_text():
    by_spark("spark.parquet")
    assert first_row_as_json("spark.parquet")["times"] == ["9999-12-31T00:00:00"]
    with_wide_integers("polars.parquet")
    row = first_row_as_json("polars.parquet")
    assert [row["signed"], row["unsigned"], row["several"]] == [-(2**100), 2**127 + 1, [-1]]
    by_pandas("pandas.parquet")
    row = first_row_as_json("pandas.parquet")
    assert [row["month"], row["time"], row["taken"]] == ["2020-11", "2019-12-31T15:00:00Z", "P0D"]


@pytest.mark.parametrize("frequency", ["Y", "Q", "M", "W", "W-WED", "W-SAT", "D"])
def test_a_period_is_written_as_pandas_shows_it(frequency):
    period = pd.Period("1965-08-17", frequency)
    pd.DataFrame({"board": [BOARD], "own": [period]}).to_parquet("in.parquet")
    assert first_row_as_json("in.parquet")["own"] == str(period)


def test_a_column_with_no_text_is_refused_by_name():
    pd.DataFrame({"board": [BOARD], "own": [pd.Period("2020-01", "Q-MAR")]}).to_parquet("in.parquet")
    assert 'the column "own"' in slidemill("solve in.parquet", code=2).stderr
    slidemill("solve in.parquet -o out.parquet")
