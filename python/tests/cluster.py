"""A real Dask scheduler with worker processes, and the output folder of `slidemill-dask`."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from distributed import Client
from support import PROGRAMS, lines, run, shuffles, wait_until

BOARDS = [*lines(shuffles(398, 9)), "1 2 3 4/5 0 7 8/9 6 10 12/13 14 11 15", "1 1/2 0"]
FRAME = pd.DataFrame({"id": [f"{number:03}" for number in range(400)], "board": BOARDS, "steps": 'a, "b"\né'})
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@contextmanager
def started(program, *arguments, **options):
    """A process, which is killed at the end of the block."""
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

        def has_written_its_address():
            return file.exists() and file.read_text().endswith("}")

        wait_until(lambda: process.poll() is not None or has_written_its_address())
        with Client(json.loads(file.read_text())["address"], set_as_default=False) as client:
            yield client


def on(client, *arguments, code=0):
    """What the command says, after a run into the folder `out`."""
    address = client.scheduler.address
    return run("slidemill-dask", *arguments, "-o", "out", "--scheduler", address, code=code).stderr


def frame_text(frame):
    """The columns of a DataFrame, as CSV would have them."""
    return {name: ["" if pd.isna(value) else str(value) for value in frame[name]] for name in frame}


def parquet_text():
    """The columns of the parts of Parquet in `out`, as text."""
    return frame_text(pd.read_parquet("out", dtype_backend="numpy_nullable"))


def csv_text():
    """The parts of CSV in `out` as one file, with the header of the first."""
    first, *others = sorted(Path("out").glob("*.csv"))
    text = first.read_text()
    for part in others:
        _, rows = part.read_text().split("\n", 1)
        text += rows
    return text


def stamps():
    """For each part in `out`, something that changes whenever it is written again."""
    return {part.name: (part.stat().st_ino, part.stat().st_mtime_ns) for part in Path("out").glob("part-*")}
