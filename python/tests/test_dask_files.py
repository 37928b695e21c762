"""What `slidemill-dask` reads and writes."""

import gzip
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cluster import FRAME, csv_text, on, parquet_text
from support import command_line, run, shuffles, two_lanes

import slidemill
import slidemill.dask


def test_a_parquet_folder_keeps_its_order_and_columns(client, boards):
    dd.from_pandas(FRAME, npartitions=12).to_parquet(
        "in", write_index=False, compute_kwargs={"scheduler": "sync"}
    )
    assert "case 400: tile 1 appears twice" in on(client, "solve", "in", "--part-size=70", code=1)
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
    on(client, "solve", boards, "--columns=steps")
    assert parquet_text() == {"note": ["a\rb"], "board": ["1 2/0 3"], "note.1": ["café"], "steps": ["1"]}

    pd.DataFrame({"note": ["a\rb", "=1"], "board": [[1, 2, 0, 3], None]}).to_parquet("boards.parquet")
    on(client, "solve", "boards.parquet", "--columns=steps", "--to=csv", "--restart", code=1)
    written = Path("out/part-00000000.csv").read_bytes()
    assert written == b'note,board,steps\n"a\rb","[1, 2, 0, 3]",1\n\'=1,,\n'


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
    from slidemill.dask._sources import Source

    FRAME.to_parquet("boards.parquet")
    FRAME.to_csv("boards.csv.gz", index=False)
    for name, is_stream in [("boards.csv", False), ("boards.parquet", False), ("boards.csv.gz", True)]:
        parts = list(Source([Path(name)] * 2, {}).parts(300))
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
    expected, found = pq.read_table("boards.parquet").append_column("steps", [[1] * 3]), pq.read_table("out")
    assert (found.schema, found.to_pylist()) == (expected.schema, expected.to_pylist())


def test_the_files_of_a_folder_get_one_schema_with_the_folders_names(client, boards):
    files = {
        "depth=1/a": {"mine": ["1 2/0 3", "1 0/3 2"], "score": [1, 2]},
        "depth=1/b": {},
        "depth=10/a": {"score": [0.5], "mine": ["bad"], "extra": ["x"]},
    }
    for name, columns in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), f"in/{name}.parquet")
    on(client, "solve", "in", "--columns=case,steps", "--part-size=1", code=1)
    assert pl.read_parquet("out").rows() == [
        ("1 2/0 3", 1.0, 1, None, 1, 1),
        ("1 0/3 2", 2.0, 1, None, 2, 1),
        ("bad", 0.5, 10, "x", 3, None),
    ]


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
    assert "2.parquet: case 2" in on(client, "solve", "in", "--columns=status", code=1)
    assert pl.read_parquet("out").rows() == [
        (1, "1 2/0 3", "solved"),
        (2, None, "invalid"),
        (3, None, "invalid"),
    ]


def test_row_groups_may_together_have_more_labels_than_their_codes_can_name(client, boards):
    kind, labels = pa.dictionary(pa.int8(), pa.string()), [f"label {number}" for number in range(400)]
    schema = pa.schema({"board": pa.string(), "label": kind})
    with pq.ParquetWriter("boards.parquet", schema) as writer:
        for start in range(0, 400, 100):
            writer.write(
                pa.table([["1 2/0 3"] * 100, pa.array(labels[start : start + 100], kind)], schema=schema)
            )
    on(client, "solve", "boards.parquet", "--part-size=250")
    assert pl.read_parquet("out")["label"].to_list() == pq.read_table("out")["label"].to_pylist() == labels


def test_a_later_json_file_may_have_any_of_the_first_ones_keys_anywhere(client, boards):
    case = '{"in": {"board": "1 2/0 3"}%s}\n'
    Path("1.jsonl").write_text(case % ', "note": "a"')
    Path("2.jsonl").write_text(case % "" * 40_000 + case % ', "note": "b"')
    on(client, "solvable", "1.jsonl", "2.jsonl", "--to=csv")
    assert csv_text() == run("slidemill", "solvable", "1.jsonl", "2.jsonl").stdout


@pytest.mark.parametrize("index", [pd.Index([9, 4, 7]), pd.Index([*"abc"], name="key"), pd.RangeIndex(3)])
def test_a_pandas_index_is_a_column_only_if_it_has_a_name(client, boards, index):
    frame = pd.DataFrame(shuffles(3, 9), index=index).add_prefix("cell")
    frame.to_parquet("boards.parquet")
    on(client, "solve", "boards.parquet", "--columns=status", "--part-size=2")
    expected = frame.assign(status=slidemill.solve(frame)["status"].tolist())
    found = pd.read_parquet("out")
    pd.testing.assert_frame_equal(found.set_index(index.name) if index.name else found, expected)


@pytest.mark.parametrize(("lanes", "kind"), [((3, 3), int), ((34, 34), Decimal), ((65, 66), str)])
def test_counts_of_solutions_are_exact_and_have_one_type_in_all_parts(client, boards, lanes, kind):
    cases = [two_lanes(2, 2), two_lanes(*lanes)]
    frame, expected = pd.DataFrame(cases, columns=["board", "goal"]), [case["count"] for case in cases]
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


def test_a_wrong_count_is_a_fault(client, boards):
    boards.write_text("2\n1 2 3 4 5 6 7 x 8\n")
    assert "the count is 2" in on(client, "solve", boards, "--from=uva652", code=1)
    assert parquet_text()["moves"] == ["R"]


def test_no_rows_give_a_part_with_the_columns(client, boards):
    FRAME.head(0).to_csv(boards, index=False)
    on(client, "solve", boards)
    assert parquet_text() == command_line("solve", boards)
