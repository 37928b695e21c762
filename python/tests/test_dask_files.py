"""What `slidemill-dask` reads and writes."""

import gzip
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import dask.dataframe as dd
import duckdb
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cluster import FRAME, csv_text, on, parquet_text, stamps
from support import command_line, run, shuffles, two_lanes
from test_parquet import ROWS, UNREADABLE, WRITERS

import slidemill
import slidemill.dask
from slidemill._native import FileRun
from slidemill.dask._sources import Source


def test_a_parquet_folder_keeps_its_order_and_columns(client, boards):
    dd.from_pandas(FRAME, npartitions=12).to_parquet(
        "in", write_index=False, compute_kwargs={"scheduler": "sync"}
    )
    assert "part.11.parquet:33: tile 1 appears twice" in on(client, "solve", "in", "--part-size=70", code=1)
    assert parquet_text() == command_line("solve", boards, code=1)


def test_parquet_may_have_a_column_for_each_cell(client, boards):
    cells = pd.DataFrame(shuffles(50, 6), dtype="int8").add_prefix("cell")
    cells.to_parquet("cells.parquet")
    cells.to_csv("cells.csv", index=False)
    on(client, "farthest", "cells.parquet", "-p", "2x3")
    assert parquet_text() == command_line("farthest", "cells.csv", puzzle="2x3")


def test_text_is_read_as_the_command_line_reads_it(client, boards):
    Path("sheet.gz").write_bytes(gzip.compress(FRAME.to_csv(sep=";", index=False).encode("utf-16")))
    on(client, "solvable", boards, "sheet.gz", "--to=csv", code=1)
    assert csv_text() == run("slidemill", "solvable", boards, "sheet.gz", code=1).stdout


def test_odd_text_and_repeated_names_can_be_read_back(client, boards):
    boards.write_bytes(b'note,board,note\n"a\rb",1 2/0 3,caf\xe9\n')
    on(client, "solve", boards, "--columns=steps", "--to=csv")
    assert Path("out/part-00000000.csv").read_bytes().endswith(b"caf\xe9,1\n")
    assert "--encoding" in on(client, "solve", boards, "--restart", code=2)
    assert stamps() == {}
    on(client, "solve", boards, "--columns=steps", "--encoding=windows-1252", "--restart")
    assert parquet_text() == {"note": ["a\rb"], "board": ["1 2/0 3"], "note.1": ["café"], "steps": ["1"]}

    pd.DataFrame({"note": ["a\rb", "=1", "-5"], "board": [[1, 2, 0, 3], None, None]}).to_parquet(
        "boards.parquet"
    )
    on(client, "solve", "boards.parquet", "--columns=steps", "--to=csv", "--restart", code=1)
    written = Path("out/part-00000000.csv").read_bytes()
    assert written == b'note,board,steps\n"a\rb","[1,2,0,3]",1\n\'=1,,\n-5,,\n'


def test_each_case_may_have_its_own_goal(client, boards):
    frame = pd.DataFrame(
        {"board": ["283164705", "1 2 3/4 . 5/6 0 7"], "goal": ["123804765", "1 2 3/4 . 5/6 7 0"]}
    )
    frame.to_csv(boards, index=False)
    frame.to_parquet("boards.parquet")
    Path("pairs.txt").write_text("\n".join(frame.to_numpy().flat))
    for arguments in [[boards], ["boards.parquet"], ["pairs.txt", "--goal=next"]]:
        on(client, "solve", *arguments, "--restart")
        assert parquet_text()["moves"] == ["UULDR", "R"]
    lazy = slidemill.dask.solve(dd.from_pandas(frame, npartitions=2))
    assert lazy.compute(scheduler=client)["steps"].tolist() == [5, 1]


def test_only_the_spans_of_a_stream_carry_text(boards):
    FRAME.to_parquet("boards.parquet")
    FRAME.to_csv("boards.csv.gz", index=False)
    for name, is_stream in [("boards.csv", False), ("boards.parquet", False), ("boards.csv.gz", True)]:
        parts = list(Source(FileRun("solve", [name, name])).parts(300))
        assert [[span.cases for _, span in part.spans] for part in parts] == [[300], [100, 200], [200]]
        assert {bool(span.text) for part in parts for _, span in part.spans} == {is_stream}


def test_parquet_keeps_its_types(client, boards):
    table = pa.table(
        {
            "board": pa.array([[1, 2, 0, 3]] * 3, pa.list_(pa.int8(), 4)),
            "when": pa.array(
                [datetime(2020, 1, 2, tzinfo=timezone.utc), None, None], pa.timestamp("ms", "Asia/Tokyo")
            ),
            "day": [date(2020, 1, 2)] * 3,
            "price": [Decimal("1.50"), None, Decimal(7)],
            "kind": pa.array(["b", "a", None]).dictionary_encode(),
            "notes": [{"tags": ["x"], "score": 0.5}, None, {"tags": [], "score": None}],
            "pairs": pa.array([[(1, "a")], [], None], pa.map_(pa.int32(), pa.string())),
            "raw": pa.array([b"\xff", b"", None], pa.large_binary()),
            "nothing": pa.nulls(3),
            "flag": pa.array([True, False, None]).dictionary_encode(),
            "coin": pa.array([Decimal("0.5")] * 3).dictionary_encode(),
            "seconds": pa.array([1, 2, 3], pa.timestamp("s")),
        }
    )
    pq.write_table(table, "boards.parquet", row_group_size=2)
    on(client, "solve", "boards.parquet", "--columns=steps")
    expected = pq.read_table("boards.parquet").append_column("steps", [[1] * 3])
    found = pq.read_table("out")
    assert found.schema == expected.schema
    assert found.to_pylist() == expected.to_pylist()


@pytest.mark.parametrize("write", WRITERS)
def test_own_columns_read_back_as_the_input_does(client, boards, write):
    write("in.parquet")
    on(client, "solve", "in.parquet", "--columns=steps,solutions", "--part-size=7")
    unreadable = UNREADABLE.get(write, set())
    results = ["steps", "solutions"]
    given = duckdb.sql("from 'in.parquet'")
    found = duckdb.sql("select * exclude (steps, solutions) from 'out/*.parquet'")
    assert found.types == given.types
    assert found.select("columns(*)::varchar").fetchall() == given.select("columns(*)::varchar").fetchall()
    assert duckdb.sql("select steps, solutions from 'out/*.parquet'").fetchall() == [(2, 1)] * ROWS
    if "polars" not in unreadable:
        pl.testing.assert_frame_equal(pl.read_parquet("out").drop(results), pl.read_parquet("in.parquet"))
    if "pyarrow" not in unreadable:
        given = pq.read_table("in.parquet", coerce_int96_timestamp_unit="us")
        assert pq.read_table("out", coerce_int96_timestamp_unit="us").drop_columns(results).equals(given)
    if "pandas" not in unreadable:
        pd.testing.assert_frame_equal(
            pd.read_parquet("out").drop(columns=results), pd.read_parquet("in.parquet")
        )


def test_pandas_keeps_its_integer_labels_and_many_ordered_categories(client, boards):
    given = pd.DataFrame([[1, 2, 3, 4, 0, 6, 7, 5, 8]] * 300)
    labels = [f"label {number}" for number in range(120)]
    given[9] = pd.Categorical([labels[-7 * row % 110] for row in range(300)], labels, ordered=True)
    given.to_parquet("in.parquet")
    on(client, "solve", "in.parquet", "--part-size=70")
    found = pd.read_parquet("out")
    assert list(found.columns) == [*range(10), "status", "steps", "moves"]
    pd.testing.assert_frame_equal(found.iloc[:, :10], given, check_column_type=False)


def test_a_column_that_cannot_be_kept_or_written_is_refused_by_name(client, boards):
    pd.DataFrame({"board": ["1 2/0 3"], "own": [pd.Period("2020-01", "Q-MAR")]}).to_parquet("1.parquet")
    assert 'the column "own"' in on(client, "solve", "1.parquet", "--to=csv", code=2)
    pd.DataFrame({"board": ["1 2/0 3"], "own": [0.5]}).to_parquet("2.parquet")
    assert 'the column "own"' in on(client, "solve", "1.parquet", "2.parquet", "--restart", code=2)
    assert stamps() == {}


def new_file(name):
    """A path whose folders have been made."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return Path(name)


def test_all_parts_give_a_column_one_type(client, boards):
    files = {
        "depth=1/a": {"mine": ["1 2/0 3", "1 0/3 2"], "note": [None, None], "score": [1, 2]},
        "depth=1/b": {"mine": pa.array([], pa.string())},
        "depth=010/a": {"note": ["x"], "mine": ["1 2/3 0"]},
    }
    for name, columns in files.items():
        pq.write_table(pa.table(columns), new_file(f"in/{name}.parquet"))
    on(client, "solve", "in", "--columns=case,steps", "--part-size=1")
    assert pl.read_parquet("out").rows() == [
        ("1 2/0 3", None, 1, "1", 1, 1),
        ("1 0/3 2", None, 2, "1", 2, 1),
        ("1 2/3 0", "x", None, "010", 3, 0),
    ]
    assert pq.read_table("out")["note"].to_pylist() == [None, None, "x"]


def test_only_the_folders_below_an_input_become_columns(client, boards):
    new_file("steps=1000/in/lot=007/goal=first/a.csv").write_text("board\n1 0/2 3\n")
    new_file("steps=1000/in/lot=008/goal=last/a.csv").write_text("board\n0 1/3 2\n")
    new_file("steps=1000/in/_SUCCESS").touch()
    on(client, "solve", Path("steps=1000/in").absolute(), "--columns=steps")
    assert pl.read_parquet("out").rows() == [("1 0/2 3", "007", "first", 1), ("0 1/3 2", "008", "last", 2)]

    Path("steps=1000/in/lot=008").rename("steps=1000/in/lot=009")
    assert "the name of a folder differs" in on(client, "solve", "steps=1000/in", "--columns=steps", code=2)

    pq.write_table(pa.table({"board": ["1 2/0 3"]}), "steps=1000/one.parquet")
    on(client, "solve", "steps=1000/one.parquet", "--columns=steps", "--restart")
    assert parquet_text() == {"board": ["1 2/0 3"], "steps": ["1"]}


LONG = "1 2 3 4 5 6 7 0 9 10 11 12 13 14 15 8"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("board,Goal\n1 2/0 3,\n1 2/0 3,\n1 0/2 3,first\n", "1 1 1"),
        (f"puzzle,board\n4x4,{LONG}\n2x8,{LONG}\n2x8,{LONG}\n", "- 1 1"),
        ('{"goal": [0, 1, 2, 3], "cases": [{"start": [1, 0, 2, 3]}, {"start": [1, 3, 2, 0]}]}', "1 2"),
        ('{"a": {"init": "1 2/0 3"}, "b": {"init": "1 2/3 0"}}', "1 0"),
        ('{"board": "1 2/0 3", "n": "-5"}\n{"board": "1 0/2 3", "n": "-x", "goal": "first"}\n', "1 1"),
        ("Start:\n1 0\n2 3\nGoal:\n0 1\n2 3\nStart:\n1 2\n0 3\n", "1 1"),
        ("Depth 1\n123456708\nDepth 2\n123406758\n", "1 2"),
    ],
)
def test_the_engine_decides_goals_and_shapes_whatever_the_part_size(client, boards, text, steps):
    boards.write_text(text)
    expected = run("slidemill", "solve", boards).stdout
    for size in (1, 2):
        on(client, "solve", boards, "--to=csv", f"--part-size={size}", "--restart")
        assert csv_text() == expected
    assert " ".join(found or "-" for found in command_line("solve", boards)["steps"]) == steps


def test_a_first_line_that_may_be_a_board_needs_the_option(client, boards):
    boards.write_text("0,1,2,3\n1,2,0,3\n")
    assert "--header" in on(client, "solve", boards, code=2)
    on(client, "solve", boards, "--header=yes")
    assert parquet_text()["steps"] == ["1"]


def test_a_folder_that_polars_has_partitioned_is_read(client, boards):
    frame = pl.DataFrame({"depth": [0, 1], "board": ["1 2/3 0", "1 2/0 3"]})
    frame.write_parquet("in", partition_by="depth")
    on(client, "solve", "in", "--columns=steps")
    assert pl.read_parquet("out").equals(frame.with_columns(steps="depth"))


def test_the_files_of_a_folder_may_have_their_cells_in_other_orders(client, boards):
    Path("in").mkdir()
    frame = pd.DataFrame([[1, 2, 0, 3]], columns=[*"abcd"])
    frame.to_parquet("in/1.parquet")
    frame[[*"acbd"]].to_parquet("in/2.parquet")
    on(client, "solve", "in", "--columns=moves")
    assert pl.read_parquet("out").rows() == [(1, 2, 0, 3, "R")] * 2


def test_a_file_of_a_folder_that_lacks_the_boards_has_invalid_rows(client, boards):
    Path("in").mkdir()
    pq.write_table(pa.table({"id": [1], "board": ["1 2/0 3"]}), "in/1.parquet")
    pq.write_table(pa.table({"id": [2, 3]}), "in/2.parquet")
    assert "2.parquet:2: the board is empty" in on(client, "solve", "in", "--columns=status", code=1)
    assert pl.read_parquet("out").rows() == [
        (1, "1 2/0 3", "solved"),
        (2, None, "invalid"),
        (3, None, "invalid"),
    ]


def test_row_groups_may_together_have_more_labels_than_their_codes_can_name(client, boards):
    kind = pa.dictionary(pa.int8(), pa.string())
    labels = [f"label {number}" for number in range(400)]
    schema = pa.schema({"board": pa.string(), "label": kind})
    with pq.ParquetWriter("boards.parquet", schema) as writer:
        for start in range(0, 400, 100):
            writer.write(
                pa.table([["1 2/0 3"] * 100, pa.array(labels[start : start + 100], kind)], schema=schema)
            )
    on(client, "solve", "boards.parquet", "--part-size=250")
    assert pl.read_parquet("out")["label"].to_list() == pq.read_table("out")["label"].to_pylist() == labels


def test_a_later_json_file_may_have_any_of_the_first_ones_keys_anywhere(client, boards):
    without_note = '{"in": {"board": "1 2/0 3"}}\n'
    with_note = '{"in": {"board": "1 2/0 3"}, "note": "%s"}\n'
    Path("1.jsonl").write_text(with_note % "a")
    Path("2.jsonl").write_text(without_note * 40_000 + with_note % "b")
    on(client, "solvable", "1.jsonl", "2.jsonl", "--to=csv")
    assert csv_text() == run("slidemill", "solvable", "1.jsonl", "2.jsonl").stdout


@pytest.mark.parametrize("index", [pd.Index([9, 4, 7]), pd.Index([*"abc"], name="key"), pd.RangeIndex(3)])
def test_a_pandas_index_stays_the_index(client, boards, index):
    frame = pd.DataFrame(shuffles(3, 9), index=index).add_prefix("cell")
    frame.to_parquet("boards.parquet")
    on(client, "solve", "boards.parquet", "--columns=status", "--part-size=2")
    expected = frame.assign(status=slidemill.solve(frame)["status"].tolist())
    pd.testing.assert_frame_equal(pd.read_parquet("out"), expected)


@pytest.mark.parametrize(("lanes", "kind"), [((3, 3), int), ((34, 34), Decimal), ((65, 66), str)])
def test_counts_of_solutions_are_exact_and_have_one_type_in_all_parts(client, boards, lanes, kind):
    cases = [two_lanes(2, 2), two_lanes(*lanes)]
    frame = pd.DataFrame(cases, columns=["board", "goal"])
    expected = [case["count"] for case in cases]
    frame.to_csv(boards, index=False)
    arguments = ["solve", boards, "--goal-column=goal", "--columns=solutions", "--part-size=1"]
    on(client, *arguments)
    assert pl.read_parquet("out")["solutions"].to_list() == [kind(count) for count in expected]
    assert "0 written, 2 skipped" in on(client, *arguments)
    if kind is not str:
        lazy = slidemill.dask.solve(
            dd.from_pandas(frame, npartitions=2), columns="solutions", goal_column="goal"
        )
        assert lazy.compute(scheduler=client)["solutions"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,board\n7,1 2/0 3\n8,=1\n9,0 1/3 2\n", "--each-step"),
        ("0 1/3 2\nbad\n", "--each-step --columns=board,best_moves,error,file"),
        ("0 1/? 2\n? 0/1 2\n2 2/? 2\n", "--blank=? --goal=first"),
        ("a:1 2/0 3\nb:1 1/0 3\n", "--delimiter=: --header=no"),
        ('{"=a": "=1", "board": [1, 2, 0, 3]}\n{"board": null}\n', "--from=jsonl"),
    ],
)
def test_options_mean_what_they_mean_to_the_command_line(client, boards, text, options):
    boards.write_text(text)
    on(client, "solve", boards, *options.split(), "--to=csv", "--part-size=2", code=1)
    assert csv_text() == run("slidemill", "solve", boards, *options.split(), code=1).stdout


def test_a_template_gives_parts_of_text(client, boards):
    FRAME.head(50).to_csv(boards, index=False)
    arguments = ["solve", boards, "--template=Case {case}: {steps}"]
    assert "--otherwise" in on(client, *arguments, code=2)
    on(client, *arguments, "--otherwise=-1", "--part-size=20", "--restart")
    text = "".join(part.read_text() for part in sorted(Path("out").glob("*.txt")))
    assert text == run("slidemill", *arguments, "--otherwise=-1").stdout


def test_a_template_may_have_own_columns_and_several_lines(client, boards):
    boards.write_text("name,board\nx,1 2/0 3\ny,1 0/3 2\n")
    on(client, "solve", boards, r"--template={name}\n{grid}", "--part-size=1")
    parts = [part.read_text() for part in sorted(Path("out").glob("*.txt"))]
    assert parts == ["x\n1 2\n0 3\n", "y\n1 0\n3 2\n"]


def test_a_template_that_names_the_input_is_not_resumed_under_another_name(client, boards):
    FRAME.head(5).to_csv(boards, index=False)
    template = ["--template={file} {steps}", "--otherwise=-1"]
    on(client, "solve", boards, *template)
    renamed = boards.rename(boards.with_name("renamed.csv"))
    assert "the list of files differs" in on(client, "solve", renamed, *template, code=2)


def test_a_wrong_count_is_a_fault(client, boards):
    boards.write_text("2\n1 2 3 4 5 6 7 x 8\n")
    assert "the count is 2" in on(client, "solve", boards, "--from=uva652", code=1)
    assert parquet_text()["moves"] == ["R"]


def test_no_rows_give_a_part_with_the_columns(client, boards):
    FRAME.head(0).to_csv(boards, index=False)
    on(client, "solve", boards)
    assert parquet_text() == command_line("solve", boards)
