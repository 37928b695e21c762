"""Runs of `slidemill-dask`: resuming, lost workers and refusals."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import polars as pl
import psutil
import pytest
from cluster import FRAME, csv_text, frame_text, on, parquet_text, scheduler, stamps, started, worker
from support import ENDLESS, ROOT, command_line, lines, run, wait_until

import slidemill
import slidemill.dask
from slidemill._native import FileRun
from slidemill.dask import _command, _folder, _parts, _sources, _tasks

# A worker's preload. It dies at the worst moment, with a part written but not yet in its place.
DOOM = """
import os, signal, sys

def die(event, arguments):
    if event == "os.rename" and os.path.basename(arguments[1]).startswith("part-"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die)
"""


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


def test_a_worker_that_cannot_see_the_input_gets_a_copy(client, boards):
    FRAME.to_parquet("boards.parquet")
    for name in ["boards.csv", "boards.parquet"]:
        # To a worker, which has another working folder, this path names no file.
        on(client, "solve", f"/proc/self/cwd/{name}", "--part-size=50", "--restart", code=1)
        assert parquet_text() == command_line("solve", boards, code=1)
        assert len(pl.read_parquet("out")) == len(FRAME)


def test_a_task_hands_back_the_parts_that_it_has_no_time_for(client, boards, monkeypatch):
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


def test_no_part_is_written_from_an_input_that_changed_while_it_was_read(boards, monkeypatch):
    source = _sources.Source(FileRun("solvable", [str(boards)]))
    folder = _folder.Folder.open(Path("out"), "csv", {}, restart=False)
    parts = list(source.parts(100))
    write_part = _folder.Folder.write_part

    def write_part_and_touch_the_input(*arguments):
        write_part(*arguments)
        os.utime(boards, (0, 0))

    monkeypatch.setattr(_folder.Folder, "write_part", write_part_and_touch_the_input)
    work = _parts.Work(job="solvable", options={}, keys=[], header=b"", memory=None, folder=folder)
    with pytest.raises(ValueError, match="has changed"):
        work.do_parts(parts, 300)
    assert list(stamps()) == ["part-00000000.csv"]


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
    assert command.returncode == -signal.SIGINT
    assert list(stamps()) == ["part-00000000.parquet"]
    assert not Path("out/_SUCCESS").exists()

    assert {socket.laddr.ip for found in sockets.values() for socket in found} == {"127.0.0.1"}
    # The guard, which would have failed this test, was in the command and in both workers.
    servers = {str(process.pid) for process, found in sockets.items() if found}
    assert len(servers) == 3
    assert servers <= {process for process, event, _ in network() if event == "socket.bind"}


@pytest.mark.parametrize("program", ["slidemill", "slidemill-dask"])
def test_an_ignored_signal_stays_ignored_and_another_ends_the_command(boards, tmp_path, program):
    boards.write_text("\n".join(["board", *lines([ENDLESS])]))
    with scheduler(tmp_path) as client:
        arguments = ["solve", boards, "-o", "out", "--time-limit=none"]
        if program == "slidemill-dask":
            arguments += ["--scheduler", client.scheduler.address]
        # A child inherits that a signal is ignored.
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        with started(program, *arguments) as command:
            signal.signal(signal.SIGINT, usual)
            wait_until(lambda: list(Path().glob("out*")) or command.poll() is not None)
            if program == "slidemill-dask":
                wait_until(lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
            command.send_signal(signal.SIGINT)
            with pytest.raises(subprocess.TimeoutExpired):
                command.wait(1)
            command.terminate()
            assert command.wait() == -signal.SIGTERM


def test_the_output_may_be_a_link_to_a_folder_that_is_not_there_yet(client, boards):
    Path("out").symlink_to("far/answers")
    on(client, "solvable", boards, code=1)
    assert Path("out").is_symlink()
    assert len(pl.read_parquet("far/answers")) == len(FRAME)


@pytest.mark.parametrize("sample", ["dask-1", "dask-2", "dask-3"])
def test_a_stored_folder_is_taken_up_without_a_cluster(tmp_path, network, sample):
    shutil.copytree(ROOT / "tests/stored" / sample, tmp_path, dirs_exist_ok=True)
    before = network()
    for _ in range(2):
        done = run(
            "slidemill-dask", "solve", "boards.csv", "-o", "out", "--to=csv", "--part-size=2", cwd=tmp_path
        )
        assert "3 cases (2 solved, 1 unsolvable)" in done.stderr
        assert "0 written, 2 skipped" in done.stderr
    assert {process for process, _, _ in network()} == {process for process, _, _ in before}


def test_a_run_that_the_first_release_left_unfinished_goes_on(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/dask-1-unfinished", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before = stamps()
    arguments = ["solve", "boards.parquet", "--columns=status,moves,solutions", "--part-size=2"]
    assert "--goal differs" in on(client, *arguments, "--goal=first", code=2)
    assert "2 written, 1 skipped" in on(client, *arguments)
    assert before.items() < stamps().items()
    expected = command_line("solve", "boards.parquet", columns="status,moves,solutions")
    assert frame_text(pl.read_parquet("out").to_pandas(use_pyarrow_extension_array=True)) == expected


def test_a_run_of_the_first_release_goes_on_without_its_column_of_goals(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/dask-1-goals", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    arguments = ["solve", "boards.csv", "--board-column=board", "--to=csv", "--part-size=1"]
    assert "with --goal last" in on(client, *arguments, code=2)
    assert "1 written, 1 skipped" in on(client, *arguments, "--goal=last")
    assert csv_text() == run("slidemill", *arguments[:3], "--goal=last").stdout


def stored_run(name, tmp_path, monkeypatch):
    """Makes the working folder a copy of one whose run of version 2 lacks the part 1."""
    shutil.copytree(ROOT / "tests/stored/dask-2-unfinished" / name, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "kept"),
    [
        ("same", "in.parquet", [0, 2]),
        ("steps", "in.csv --each-step --to=csv", [0, 2]),
        # Only the first part has a list, which was written with spaces.
        ("lists", "in.parquet --to=csv", [2]),
        ("shapes", "in.csv --to=csv", []),
        # The missing part had a heading for its case, and so the later ones began a case too early.
        ("headings", "in.txt --columns=status --to=csv", [0]),
        # Its parts had a column from the folder that the file is in.
        ("above", "depth=9/in.parquet", []),
    ],
)
def test_an_earlier_release_keeps_only_the_parts_that_are_the_same_now(
    client, tmp_path, monkeypatch, name, options, kept
):
    stored_run(name, tmp_path, monkeypatch)
    arguments = ["solve", *options.split(), "--part-size=1"]
    before = stamps()
    said = on(client, *arguments)
    unchanged = sorted(name for name, _ in before.items() & stamps().items())
    assert [int(Path(name).stem.removeprefix("part-")) for name in unchanged] == kept
    assert ("done again" in said) == (len(kept) < 2)
    assert [record.name[:6] for record in Path("out/_slidemill").iterdir()] == ["run-3-"]

    def rows():
        return csv_text() if "--to=csv" in options else pl.read_parquet("out").to_dicts()

    resumed = rows()
    on(client, *arguments, "--restart")
    assert resumed == rows()


@pytest.mark.parametrize(
    ("name", "given", "cause"), [("goals", "in.csv", "took no goals"), ("folders", "in", "names of folders")]
)
def test_a_run_that_is_now_read_in_another_way_is_refused(client, tmp_path, monkeypatch, name, given, cause):
    stored_run(name, tmp_path, monkeypatch)
    before = stamps()
    said = on(client, "solve", given, "--part-size=1", code=2)
    assert cause in said
    assert "--restart" in said
    assert stamps() == before
    if name == "goals":
        assert "1 written, 2 skipped" in on(client, "solve", given, "--part-size=1", "--goal=last")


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
