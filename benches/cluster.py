"""Times `slidemill-dask` on its local cluster against the plain command, from Parquet to Parquet.

It needs a release build with the extra for Dask, as `pip install '.[dask]'` makes. The argument is the
number of 3x3 boards. The client's CPU time includes that of the scheduler, which runs in its process.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

import pyarrow.parquet

RUNS = 5
# The command, which then prints the CPU time of its own process.
CLIENT = (
    "import time; from slidemill.__main__ import dask_main; code = dask_main(); "
    "print(time.process_time()); raise SystemExit(code)"
)


@dataclass
class Run:
    seconds: float
    # The CPU time of all its processes.
    cpu_seconds: float
    output: str


@dataclass
class Trial:
    plain: Run
    cluster: Run

    @property
    def client_cpu_seconds(self) -> float:
        return float(self.cluster.output)


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_python(*arguments: str) -> Run:
    start = time.perf_counter()
    cpu_before = cpu_seconds_of_children()
    done = subprocess.run([sys.executable, *arguments, "-q"], check=True, stdout=subprocess.PIPE, text=True)
    return Run(time.perf_counter() - start, cpu_seconds_of_children() - cpu_before, done.stdout)


def main(boards: int) -> None:
    run_python("-m", "slidemill", "generate", "-p", "3x3", "-n", str(boards), "-o", "boards.parquet")
    trials = []
    for number in range(RUNS):
        # Each run has new names, as making files just after thousands were deleted is slow on ext4.
        whole = f"whole-{number}.parquet"
        parts = f"parts-{number}"
        plain = run_python("-m", "slidemill", "solve", "boards.parquet", "-o", whole)
        cluster = run_python("-c", CLIENT, "solve", "boards.parquet", "-o", parts)
        trials.append(Trial(plain, cluster))
    assert pyarrow.parquet.read_table(parts).equals(pyarrow.parquet.read_table(whole))
    print_medians(trials)


def print_medians(trials: list[Trial]) -> None:
    plain = statistics.median(trial.plain.seconds for trial in trials)
    cluster = statistics.median(trial.cluster.seconds for trial in trials)
    ratio = statistics.median(trial.cluster.seconds / trial.plain.seconds for trial in trials)
    client_cpu = statistics.median(trial.client_cpu_seconds for trial in trials)
    share = statistics.median(trial.client_cpu_seconds / trial.cluster.cpu_seconds for trial in trials)
    print(f"slidemill: {plain:.2f} s")
    print(f"slidemill-dask: {cluster:.2f} s, {ratio:.2f} times as long")
    print(f"its client: {client_cpu:.2f} s of CPU time, {share:.1%} of the whole")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SLIDEMILL_CACHE"] = folder
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000_000)
