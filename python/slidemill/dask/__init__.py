"""The jobs on Dask, which does all scheduling and retries. It needs `pip install 'slidemill[dask]'`."""

from importlib import import_module
from typing import TYPE_CHECKING

try:
    from ._cluster import local_cluster
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: run pip install 'slidemill[dask]'", name=error.name) from error

__all__ = ["farthest", "local_cluster", "solvable", "solve"]

if TYPE_CHECKING:
    from ._frames import farthest, solvable, solve
else:
    # The command and its workers should not wait for Dask's DataFrames to load.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("._frames", __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
