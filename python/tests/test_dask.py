"""Dask DataFrames and `slidemill-dask`, on a real scheduler with two worker processes."""

import gzip
import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import polars as pl
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client
from support import ENDLESS, PROGRAMS, ROOT, command_line, lines, run, shuffles, two_lanes, wait_until

import slidemill
import slidemill.dask

BOARDS = [*lines(shuffles(398, 9)), "1 2 3 4/5 0 7 8/9 6 10 12/13 14 11 15", "1 1/2 0"]
FRAME = pd.DataFrame({"id": [f"{number:03}" for number in range(400)], "board": BOARDS, "steps": 'a, "b"\né'})
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]

# A worker's preload. It dies at the worst moment, with a part written but not yet in its place.
DOOM = """
import os, signal, sys

def die(event, arguments):
    if event == "os.rename" and os.path.basename(arguments[1]).startswith("part-"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die)
"""


@contextmanager
def started(program, *arguments, **options):
    with subprocess.Popen([PROGRAMS / program, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(address, *arguments):
    return started("dask", "worker", address, *LOOPBACK, "--nthreads=1", "--no-nanny", *arguments)


@contextmanager
def scheduler(folder):
    """A client of a new scheduler process."""
    file = folder / "scheduler.json"
    with started("dask", "scheduler", *LOOPBACK, "--port=0", "--scheduler-file", file) as process:
        wait_until(lambda: process.poll() is not None or (file.exists() and file.read_text().endswith("}")))
        with Client(json.loads(file.read_text())["address"], set_as_default=False) as client:
            yield client


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with scheduler(tmp_path_factory.mktemp("scheduler")) as client, ExitStack() as workers:
        for _ in range(2):
            workers.enter_context(worker(client.scheduler.address))
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def boards(tmp_path, monkeypatch):
    """FRAME as a CSV file, in a new working folder."""
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("boards.csv", index=False)
    return Path("boards.csv")


def on(client, *arguments, code=0):
    """What the command says, after a run into the folder `out`."""
    address = client.scheduler.address
    return run("slidemill-dask", *arguments, "-o", "out", "--scheduler", address, code=code).stderr


def frame_text(frame):
    return {name: ["" if pd.isna(value) else str(value) for value in frame[name]] for name in frame}


def parquet_text():
    return frame_text(pd.read_parquet("out", dtype_backend="numpy_nullable"))


def csv_text():
    parts = [part.read_text().split("\n", 1) for part in sorted(Path("out").glob("*.csv"))]
    return parts[0][0] + "\n" + "".join(rows for _, rows in parts)


def stamps():
    return {part.name: (part.stat().st_ino, part.stat().st_mtime_ns) for part in Path("out").glob("part-*")}


@pytest.mark.parametrize(("job", "options"), [("solve", {"max_steps": 22}), ("solvable", {"goal": "snail"})])
def test_a_dask_frame_gets_the_command_lines_answers(client, boards, job, options):
    lazy = getattr(slidemill.dask, job)(dd.from_pandas(FRAME, npartitions=7), **options)
    frame = lazy.compute(scheduler=client)
    assert frame_text(frame) == command_line(job, boards, code=1, **options)
    assert frame.dtypes.equals(lazy.dtypes)


def test_a_dask_column_needs_no_cluster():
    column = dd.from_pandas(FRAME["board"].head(20), npartitions=3)
    frame = slidemill.dask.farthest(column).compute(scheduler="threads")
    assert frame["farthest"].tolist() == slidemill.farthest(BOARDS[:20])["farthest"].tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "middle"},
        {"columns": "case"},
        {"template": "{case}"},
        {"array": True},
        {"board_column": "absent"},
    ],
)
def test_a_dask_frames_options_are_checked_at_once(options):
    with pytest.raises(ValueError, match=r"middle|case|absent|array"):
        slidemill.dask.solve(dd.from_pandas(FRAME, npartitions=2), **options)


def test_a_worker_keeps_one_solver_with_the_threads_that_dask_gave_it(client):
    def describe(_):
        from slidemill.dask._cluster import process_solver

        solver = process_solver(None)
        return os.getpid(), id(solver), solver.jobs

    seen = set(client.gather(client.map(describe, range(20))))
    assert len(seen) == len({process for process, _, _ in seen})
    assert {jobs for _, _, jobs in seen} == {1}


def test_csv_parts_are_the_command_lines_bytes_and_a_second_run_skips_them(client, boards):
    arguments = ["solve", boards, "--to=csv", "--part-size=50"]
    expected = run("slidemill", "solve", boards, code=1).stdout
    assert "tile 1 appears twice" in on(client, *arguments, code=1)
    assert csv_text() == expected

    Path("out/part-00000002.csv").unlink()
    before = stamps()
    assert "1 written, 7 skipped" in on(client, *arguments, code=1)
    assert csv_text() == expected
    assert before.items() < stamps().items()

    assert "--goal differs" in on(client, *arguments, "--goal=first", code=2)
    FRAME.head(60).to_csv(boards, index=False)
    assert "the input differs" in on(client, *arguments, code=2)
    assert "2 written, 0 skipped" in on(client, *arguments, "--restart")
    assert csv_text() == run("slidemill", "solve", boards).stdout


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


def test_a_worker_that_cannot_see_the_input_gets_a_copy(client, boards):
    FRAME.to_parquet("boards.parquet")
    for name in ["boards.csv", "boards.parquet"]:
        # To a worker, which has another working folder, this path names no file.
        on(client, "solve", f"/proc/self/cwd/{name}", "--part-size=50", "--restart", code=1)
        assert parquet_text() == command_line("solve", boards, code=1)
        assert len(pl.read_parquet("out")) == len(FRAME)


def test_only_the_spans_of_a_stream_carry_text(boards):
    from slidemill.dask._sources import Source

    FRAME.to_parquet("boards.parquet")
    FRAME.to_csv("boards.csv.gz", index=False)
    for name, is_stream in [("boards.csv", False), ("boards.parquet", False), ("boards.csv.gz", True)]:
        parts = list(Source([Path(name)] * 2, {}).parts(300))
        assert [[span.cases for _, span in part.spans] for part in parts] == [[300], [100, 200], [200]]
        assert {bool(span.text) for part in parts for _, span in part.spans} == {is_stream}


def test_a_task_hands_back_the_parts_that_it_has_no_time_for(client, boards, monkeypatch):
    from slidemill.dask import _command, _tasks

    monkeypatch.setattr(_tasks, "TASK_SECONDS", 1000)
    monkeypatch.setattr(_tasks, "MAX_TASK_SECONDS", 0)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    arguments = [
        "solve",
        "boards.csv",
        "-o",
        "out",
        "--part-size=10",
        "--scheduler",
        client.scheduler.address,
    ]
    assert _command.main(arguments) == 1
    assert parquet_text() == command_line("solve", boards, code=1)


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


def test_files_whose_cells_are_in_other_orders_are_refused(client, boards):
    Path("in").mkdir()
    frame = pd.DataFrame([[1, 2, 0, 3]], columns=[*"abcd"])
    frame.to_parquet("in/1.parquet")
    frame[[*"acbd"]].to_parquet("in/2.parquet")
    assert "other orders" in on(client, "solve", "in", code=2)


def test_a_later_json_file_may_have_any_of_the_first_ones_keys_anywhere(client, boards):
    case = '{"in": {"board": "1 2/0 3"}%s}\n'
    Path("1.jsonl").write_text(case % ', "note": "a"')
    Path("2.jsonl").write_text(case % "" * 40_000 + case % ', "note": "b"')
    on(client, "solvable", "1.jsonl", "2.jsonl", "--to=csv")
    assert csv_text() == run("slidemill", "solvable", "1.jsonl", "2.jsonl").stdout


def test_no_part_is_written_from_an_input_that_changed_while_it_was_read(boards, monkeypatch):
    from slidemill.dask import _folder, _parts, _sources

    source, folder = _sources.Source([boards], {}), _folder.Folder.open(Path("out"), "csv", {}, False)
    parts, write = list(source.parts(100)), _folder.Folder.write_part
    monkeypatch.setattr(
        _folder.Folder, "write_part", lambda *given: (write(*given), os.utime(boards, (0, 0)))
    )
    work = _parts.Work(
        job="solvable",
        options={},
        reading=source.reading,
        columns=["status"],
        memory=None,
        own_schema=source.schema,
        is_from_text=True,
        is_from_csv=True,
        folder=folder,
    )
    with pytest.raises(ValueError, match="has changed"):
        work.do_parts(parts, 300)
    assert list(stamps()) == ["part-00000000.csv"]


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


def test_a_dask_frame_may_have_a_row_for_each_step():
    frame = pd.DataFrame({"state": ["? 0/2 1", "0 1/2 ?"]}, index=[5, 8])
    lazy = slidemill.dask.solve(
        dd.from_pandas(frame, npartitions=2), each_step=True, blank="?", template="{steps}"
    )
    found = lazy.compute(scheduler="sync")
    assert found.dtypes.equals(lazy.dtypes)
    assert found["moves"].to_dict() == {5: "", 8: ""}
    assert list(found["text"].items()) == [(5, "2"), (5, "1"), (5, "0"), (8, "0")]


def test_a_wrong_count_is_a_fault(client, boards):
    boards.write_text("2\n1 2 3 4 5 6 7 x 8\n")
    assert "the count is 2" in on(client, "solve", boards, "--from=uva652", code=1)
    assert parquet_text()["moves"] == ["R"]


def test_no_rows_give_a_part_with_the_columns(client, boards):
    FRAME.head(0).to_csv(boards, index=False)
    on(client, "solve", boards)
    assert parquet_text() == command_line("solve", boards)


def test_a_worker_killed_midway_loses_nothing(boards, tmp_path):
    Path("doom.py").write_text(DOOM)
    with (
        scheduler(tmp_path) as client,
        worker(client.scheduler.address),
        worker(client.scheduler.address, "--preload=doom.py") as doomed,
    ):
        client.wait_for_workers(2)
        on(client, "solve", boards, "--part-size=4", code=1)
        assert doomed.poll() == -signal.SIGKILL
    assert parquet_text() == command_line("solve", boards, code=1)
    assert Path("out/_SUCCESS").exists()
    assert list(Path("out").rglob("*.tmp")) == []


def test_the_default_cluster_stays_on_loopback_and_ends_at_ctrl_c(boards, network):
    boards.write_text("\n".join(["board", "1 2/0 3", *lines([ENDLESS])]))
    arguments = ["solve", boards, "-o", "out", "--part-size=1", "--time-limit=none", "--workers=2", "-j2"]
    with started(
        "slidemill-dask", *arguments, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as command:
        wait_until(lambda: stamps() or command.poll() is not None)
        family = [psutil.Process(command.pid), *psutil.Process(command.pid).children(recursive=True)]
        sockets = {process: process.net_connections() for process in family}
        # A terminal sends Ctrl-C to the whole group.
        os.killpg(command.pid, signal.SIGINT)
        # The pipe ends only once the workers, which share it, have ended too.
        said = command.communicate()[1]
    assert "finished parts are kept" in said
    assert "Traceback" not in said
    assert command.returncode == 130
    assert list(stamps()) == ["part-00000000.parquet"]
    assert not Path("out/_SUCCESS").exists()

    assert {socket.laddr.ip for found in sockets.values() for socket in found} == {"127.0.0.1"}
    # The guard, which would have failed this test, was in the command and in both workers.
    servers = {str(process.pid) for process, found in sockets.items() if found}
    assert len(servers) == 3
    assert servers <= {process for process, event, _ in network() if event == "socket.bind"}


@pytest.mark.parametrize("sample", ["dask-1", "dask-2"])
def test_a_stored_folder_is_taken_up_without_a_cluster(tmp_path, network, sample):
    shutil.copytree(ROOT / "tests/stored" / sample, tmp_path, dirs_exist_ok=True)
    before = network()
    for _ in range(2):
        done = run(
            "slidemill-dask", "solve", "boards.csv", "-o", "out", "--to=csv", "--part-size=2", cwd=tmp_path
        )
        assert "3 cases (2 solved, 1 unsolvable)" in done.stderr
        assert "0 written, 2 skipped" in done.stderr
    assert {use[0] for use in network()} == {use[0] for use in before}


def test_a_run_that_the_first_release_left_unfinished_goes_on(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/dask-1-unfinished", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before, arguments = (
        stamps(),
        ["solve", "boards.parquet", "--columns=status,moves,solutions", "--part-size=2"],
    )
    assert "--goal differs" in on(client, *arguments, "--goal=first", code=2)
    assert "2 written, 1 skipped" in on(client, *arguments)
    assert before.items() < stamps().items()
    expected = command_line("solve", "boards.parquet", columns="status,moves,solutions")
    assert frame_text(pl.read_parquet("out").to_pandas(use_pyarrow_extension_array=True)) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve absent.csv -o out", "absent.csv"),
        ("solve boards.csv -o out --columns=stepz", "stepz"),
        ("solve boards.csv -o out --board-column=absent", "absent"),
        ("solve boards.csv -o .", "may not hold an input"),
        ("solve other -o other/out", "nor be inside one"),
        ("solve boards.csv -o other", "holds other files"),
        ("solve other/cut.parquet -o out", "cut.parquet"),
    ],
)
def test_a_bad_command_fails_with_its_cause_and_writes_nothing(boards, arguments, cause):
    Path("other").mkdir()
    Path("other/cut.parquet").write_bytes(FRAME.to_parquet()[:100])
    before = set(Path().rglob("*"))
    said = run("slidemill-dask", *arguments.split(), code=2).stderr
    assert cause in said
    assert "Traceback" not in said
    assert set(Path().rglob("*")) == before


def test_without_the_extra_the_command_names_it():
    script = (
        "import sys; sys.modules['distributed'] = None; import slidemill.__main__ as m; exit(m.dask_main())"
    )
    assert "slidemill[dask]" in run("python", "-c", script, code=2).stderr


def test_an_effort_is_part_of_the_run(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(slidemill.generate("6x6", 4))
    frame.to_csv("boards.csv", index=False)
    expected = slidemill.solve(frame, effort=1)["moves"].tolist()
    on(client, "solve", "boards.csv", "--effort", "1")
    assert parquet_text()["moves"] == expected
    assert "--effort differs" in on(client, "solve", "boards.csv", "--effort", "2", code=2)
    lazy = slidemill.dask.solve(dd.from_pandas(frame, npartitions=2), effort=1)
    assert client.compute(lazy).result()["moves"].tolist() == expected
