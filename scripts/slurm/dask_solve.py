"""Runs `slidemill-dask` with these arguments, on workers that Slurm starts. It needs dask-jobqueue.

Change the settings to suit your cluster.
"""

import subprocess
import sys

from dask_jobqueue import SLURMCluster

JOBS = 10
# Anyone who can reach the scheduler can run code on it, so name a network that only the cluster has.
INTERFACE = "ib0"
# A worker hands over its tasks and ends before Slurm would kill it.
WALLTIME = "04:00:00"
LIFETIME = "230m"
STAGGER = "5m"

with SLURMCluster(
    cores=32,
    processes=1,
    memory="64GB",
    walltime=WALLTIME,
    interface=INTERFACE,
    worker_extra_args=["--lifetime", LIFETIME, "--lifetime-stagger", STAGGER, "--no-dashboard"],
    scheduler_options={"dashboard_address": "127.0.0.1:0"},
) as cluster:
    # Unlike `scale`, this submits a new job for each that has ended.
    cluster.adapt(minimum_jobs=JOBS, maximum_jobs=JOBS)
    code = subprocess.call(["slidemill-dask", *sys.argv[1:], "--scheduler", cluster.scheduler_address])
sys.exit(code)
