"""A parallel batch engine for sliding-tile puzzles. Every solution is optimal, unless `effort` is given.

>>> import slidemill
>>> slidemill.solve("1 2 3/4 0 6/7 5 8")
{'status': 'solved', 'steps': 2, 'moves': 'DR'}
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__ as __version__

__all__ = ["Guide", "Solver", "apply", "census", "farthest", "generate", "solvable", "solve", "verify"]

if TYPE_CHECKING:
    from ._functions import apply, census, farthest, generate, solvable, solve, verify
    from ._guide import Guide
    from ._solver import Solver
else:
    # The command lives in this package too, and should not wait for NumPy to load.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = f"._{name.lower()}" if name in ("Guide", "Solver") else "._functions"
        return getattr(import_module(module, __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
