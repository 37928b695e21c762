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

import pyarrow.parquet

RUNS = 5
# The command, which then prints the CPU time of its own process.
CLIENT = (
    "import time; from slidemill.__main__ import dask_main; code = dask_main(); "
    "print(time.process_time()); raise SystemExit(code)"
)


def timed(*arguments: str) -> tuple[float, float, str]:
    """The seconds that Python takes with these arguments, the CPU time of all its processes, and its output."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.perf_counter(), cpu()
    done = subprocess.run([sys.executable, *arguments, "-q"], check=True, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - start, cpu() - used, done.stdout


def main(boards: int) -> None:
    timed("-m", "slidemill", "generate", "-p", "3x3", "-n", str(boards), "-o", "boards.parquet")
    trials = []
    for run in range(RUNS):
        # Each run has new names, as making files just after thousands were deleted is slow on ext4.
        whole, parts = f"whole-{run}.parquet", f"parts-{run}"
        plain, _, _ = timed("-m", "slidemill", "solve", "boards.parquet", "-o", whole)
        cluster, cpu, client = timed("-c", CLIENT, "solve", "boards.parquet", "-o", parts)
        trials.append((plain, cluster, cluster / plain, float(client), float(client) / cpu))
    assert pyarrow.parquet.read_table(parts).equals(pyarrow.parquet.read_table(whole))

    plain, cluster, ratio, client_cpu, share = map(statistics.median, zip(*trials, strict=True))
    print(f"slidemill: {plain:.2f} s")
    print(f"slidemill-dask: {cluster:.2f} s, {ratio:.2f} times as long")
    print(f"its client: {client_cpu:.2f} s of CPU time, {share:.1%} of the whole")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SLIDEMILL_CACHE"] = folder
        main(int(sys.argv[1]) if sys.argv[1:] else 20_000_000)
