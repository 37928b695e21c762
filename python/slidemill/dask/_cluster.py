"""A cluster on this machine, and the solver of each worker process."""

import multiprocessing
from typing import Any

import dask.config
from distributed import LocalCluster, Worker, get_worker

from .._solver import Solver

_SETTINGS = {
    # Dask has the allocator return each freed block to the system at once, which slows easy boards by half.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # These measure a cluster for its dashboard, and this one has none.
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.worker.profile.enabled": False,
}
# A terminal sends Ctrl-C to the workers too, but it is for the client to end them.
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"


def local_cluster(workers: int = 1, jobs: int | None = None) -> LocalCluster:
    """A cluster that binds to 127.0.0.1 only, and looks up no outside address, unlike Dask's default.

    Args:
        workers: Processes. One is enough, as the engine does not hold the GIL.
        jobs: Threads in all, shared out among the workers; the default is one for each core.
    """
    # Making a solver checks the number, and fills in the default.
    jobs = Solver(jobs=jobs).jobs
    if not isinstance(workers, int) or not 1 <= workers <= jobs:
        raise ValueError(f"bad workers {workers!r}: write a number from 1 to that of the jobs, {jobs}")
    with dask.config.set(_SETTINGS):
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=jobs // workers,
            host="127.0.0.1",
            protocol="tcp://",
            processes=True,
            preload=[_IGNORE_CTRL_C],
            dashboard_address=None,
            # Even without a dashboard the scheduler serves HTTP, by default on every interface.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )


# The solvers of this process, by their threads and their memory.
_solvers: dict[tuple[Any, ...], Solver] = {}


def process_solver(memory: int | str | None) -> Solver:
    """The one solver of this process, with the threads and half the memory that Dask gave it.

    Its tasks share its tables, and their searches take turns on its threads. The processes of a
    machine share the table cache, where one builds a table while the others wait.
    """
    worker = _this_worker()
    if worker is None:
        # Dask's schedulers for one machine have either threads in one process, or a process for each core.
        is_main_process = multiprocessing.parent_process() is None
        jobs = None if is_main_process else 1
    else:
        jobs = worker.state.nthreads
        memory_limit = worker.memory_manager.memory_limit
        if memory is None and memory_limit:
            memory = memory_limit // 2
    # The new solver is dropped unless it is the first with these settings.
    return _solvers.setdefault((jobs, memory), Solver(jobs=jobs, memory=memory))


def _this_worker() -> Worker | None:
    try:
        return get_worker()
    except ValueError:
        return None
