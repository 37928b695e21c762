"""The jobs on Dask, which does all scheduling and retries. It needs `pip install 'slidemill[dask]'`."""

try:
    from ._cluster import local_cluster
    from ._frames import farthest, solvable, solve
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: run pip install 'slidemill[dask]'", name=error.name) from error

__all__ = ["farthest", "local_cluster", "solvable", "solve"]
