"""Runs the engine on other threads, while the caller's takes Ctrl-C, warns and draws progress."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import wraps
from types import FrameType
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from ._native import Watch

if TYPE_CHECKING:
    from ._options import Progress

T = TypeVar("T")
P = ParamSpec("P")

POLL_SECONDS = 0.05
# An option as the engine's messages spell it. What is in double quotes there is the user's own text.
_FLAG = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z]+(?:-[a-z]+)*)')


def with_keywords(message: str) -> str:
    """A message of the engine's, with each option as the keyword argument that it is here."""
    return _FLAG.sub(lambda found: found[1].replace("-", "_") if found[1] else found[0], message)


def in_python_terms(job: Callable[P, T]) -> Callable[P, T]:
    """Makes a job's errors name its keyword arguments, and not the options of the command."""

    @wraps(job)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return job(*arguments, **options)
        except (ValueError, MemoryError) as error:
            if type(error) in (ValueError, MemoryError) and error.args:
                error.args = (with_keywords(str(error)),)
            raise

    return call


def run(
    tasks: Sequence[Callable[[Watch], T]], threads: int, progress: Progress, cases: int | None
) -> list[T]:
    """The result of each task. The threads last for this call only, so a fork finds none missing."""
    watch, results = Watch(), []
    with _display(progress, cases) as show, ThreadPoolExecutor(threads, "slidemill") as pool:
        try:
            for future in [pool.submit(task, watch) for task in tasks]:
                is_done = False
                while not is_done:
                    is_done = bool(wait([future], POLL_SECONDS).done)
                    show(*watch.progress())
                    for message in watch.take_warnings():
                        warn(message)
                results.append(future.result())
        except BaseException:
            watch.stop()
            pool.shutdown(cancel_futures=True)
            raise
    return results


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(with_keywords(message), stacklevel=level)


@contextmanager
def _display(progress: Progress, cases: int | None) -> Iterator[Callable[[int, str], None]]:
    if progress not in (True, False, "auto", "always", "never"):
        raise ValueError(f"bad progress {progress!r}: write True, False or 'auto'")
    if progress in (False, "never"):
        yield lambda done, note: None
        return
    from tqdm.auto import tqdm

    # With no cases to count there is only the note. `disable=None` means: unless on a terminal.
    layout = "{elapsed}{postfix}" if cases is None else None
    disable = None if progress == "auto" else False
    with tqdm(total=cases, unit=" cases", miniters=0, bar_format=layout, disable=disable) as bar:

        def show(done: int, note: str) -> None:
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield show
