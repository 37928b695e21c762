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
