#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as its table.

Run it on an idle Linux machine, after `cargo build --release`. It takes a few minutes and 2 GB of
temporary files. An argument names another binary.
"""

import hashlib
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RUNS = 3
UNIT_BYTES = 280_000_000

# Each file, by the options of `generate` that make it.
INPUTS = {
    "eleven.in": "-n 10000000 --depth 14..21 --to hdu3095",
    "three.in": "-n 3 --depth 18..20 --to hdu3095",
    "any-eleven.txt": "-n 1000000 -p eleven --to lines",
    "farthest.in": "-n 2000000 --to uva10085",
    "squares.in": "-n 500 -p 300x300 --unsolvable 0.5 --to hdu3600",
    "3x3.txt": "-n 5000000 -p 3x3 --to lines",
    "3x3.csv": "-n 5000000 -p 3x3",
    "3x3.parquet": "-n 5000000 -p 3x3",
    "4x4.txt": "-n 10000 -p 4x4 --to lines",
    "few-4x4.txt": "-n 500 -p 4x4 --to lines",
}


@dataclass
class Work:
    name: str
    arguments: str
    # The puzzle, and any metric, whose tables are built beforehand. With none, every run has an empty cache.
    tables: str | None = None


WORK = [
    Work("10 M eleven cases, judge text", "solve eleven.in --to judge"),
    Work("the same, CSV with moves", "solve eleven.in"),
    Work("3 eleven cases", "solve three.in"),
    Work("2 M farthest cases", "farthest farthest.in --to judge"),
    Work("500 boards of 300x300", "solvable squares.in --to judge"),
    Work("5 M 3x3 boards, with moves", "solve 3x3.txt"),
    Work("the same from CSV", "solve 3x3.csv"),
    Work("the same from Parquet", "solve 3x3.parquet"),
    Work("the same from Parquet to Parquet", "solve 3x3.parquet --to parquet"),
    Work("the census of 3x4", "census -p 3x4"),
    Work("the census of eleven", "census -p eleven"),
    Work("building the eleven table", "tables build -p eleven"),
    Work("1 M uniform eleven boards, cached", "solve any-eleven.txt --columns steps", "eleven"),
    Work("building the 4x4 tables", "tables build -p 4x4"),
    Work("10,000 uniform 4x4 boards, cached", "solve 4x4.txt --columns steps", "4x4"),
    Work("the same, with moves", "solve 4x4.txt", "4x4"),
    Work("building the 4x4 multi-tile tables", "tables build -p 4x4 --metric multi"),
    Work(
        "500 uniform 4x4 boards, multi-tile, cached", "solve few-4x4.txt --metric multi", "4x4 --metric multi"
    ),
    Work("building the 5x5 tables", "tables build -p 5x5"),
    Work("generating 10 M 4x4 boards", "generate -p 4x4 -n 10000000"),
]


@dataclass
class Cost:
    seconds: float
    peak_megabytes: float


def run(binary: Path, arguments: str, cache: str) -> Cost:
    start = time.perf_counter()
    command = [str(binary), "-q", *shlex.split(arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={"SLIDEMILL_CACHE": cache})
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: slidemill {arguments}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def run_work(binary: Path, work: Work, threads: int) -> Cost:
    with tempfile.TemporaryDirectory(dir=".") as empty:
        cache = "cache" if work.tables else empty
        return run(binary, f"{work.arguments} -j {threads}", cache)


def unit_seconds() -> float:
    """The time of MD5 over so many bytes, which makes figures from different machines comparable."""
    block = bytes(UNIT_BYTES // 1000)
    digest = hashlib.md5()
    start = time.perf_counter()
    for _ in range(1000):
        digest.update(block)
    return time.perf_counter() - start


def measure(binary: Path, work: Work) -> str:
    """The table's row for some work."""
    if work.tables:
        run(binary, f"tables build -p {work.tables}", "cache")
    # The first run only warms the machine up.
    run_work(binary, work, threads=2)
    on_one_thread = []
    on_two_threads = []
    units = []
    for _ in range(RUNS):
        on_one_thread.append(run_work(binary, work, threads=1))
        on_two_threads.append(run_work(binary, work, threads=2))
        units.append(unit_seconds())
    one = statistics.median(cost.seconds for cost in on_one_thread)
    two = statistics.median(cost.seconds for cost in on_two_threads)
    megabytes = statistics.median(cost.peak_megabytes for cost in on_two_threads)
    figures = f"{two:.3g} | {two / statistics.median(units):.2f} | {one:.3g} | {megabytes:.0f}"
    return f"| {work.name} | `{work.arguments}` | {figures} |"


def main() -> None:
    built = Path(__file__).parent.parent / "target/release/slidemill"
    binary = Path(sys.argv[1] if len(sys.argv) > 1 else built).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, options in INPUTS.items():
            run(binary, f"generate {options} -o {name}", "cache")
        print("| Work | Command | Seconds | Units | Seconds on one thread | MB |\n|---|---|--:|--:|--:|--:|")
        for work in WORK:
            print(measure(binary, work), flush=True)


if __name__ == "__main__":
    main()
