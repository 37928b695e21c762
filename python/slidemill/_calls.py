"""Runs the engine on other threads, while the caller's takes Ctrl-C, warns and draws progress."""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from types import FrameType
from typing import TypeAlias, TypeVar

from ._native import Watch
from ._options import Progress

T = TypeVar("T")
# Draws the progress of a call.
Display: TypeAlias = Callable[[Watch], None]

POLL_SECONDS = 0.05
# How long a call may keep the caller's thread from taking Ctrl-C.
PATIENCE_SECONDS = 0.5


def run(
    tasks: Sequence[Callable[[Watch], T]], *, threads: int, progress: Progress, cases: int | None
) -> list[T]:
    """Runs the tasks, and returns the result of each. `cases` is the total for the progress bar.

    The threads last for this call only, so a forked child finds none missing.
    """
    watch = Watch()
    with _display(progress, cases) as display, ThreadPoolExecutor(threads, "slidemill") as pool:
        try:
            futures = [pool.submit(task, watch) for task in tasks]
            return [_wait_for(future, watch, display) for future in futures]
        except BaseException:
            watch.stop()
            pool.shutdown(cancel_futures=True)
            raise


class QuickCalls:
    """Runs tasks that mostly take less time than a thread takes to start, and that may be run twice."""

    def __init__(self) -> None:
        self._was_quick = True

    def run(self, task: Callable[[Watch], T]) -> T:
        """The result of a task. It runs on the caller's thread, unless it or the one before is slow."""
        if self._was_quick:
            watch = Watch(PATIENCE_SECONDS)
            try:
                return task(watch)
            except TimeoutError:
                pass
            finally:
                for message in watch.take_warnings():
                    warn(message)
        start = time.monotonic()
        [result] = run([task], threads=1, progress=False, cases=None)
        self._was_quick = time.monotonic() - start < POLL_SECONDS
        return result


def _wait_for(future: Future[T], watch: Watch, display: Display) -> T:
    """The result of a task. Meanwhile the user sees the call's progress and its warnings."""
    while True:
        finished = wait([future], POLL_SECONDS).done
        display(watch)
        for message in watch.take_warnings():
            warn(message)
        if finished:
            return future.result()


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and _is_in_package(frame):
        level += 1
        frame = frame.f_back
    warnings.warn(message, stacklevel=level)


def _is_in_package(frame: FrameType) -> bool:
    return frame.f_globals.get("__package__") in (__package__, f"{__package__}.gym")


@contextmanager
def _display(progress: Progress, cases: int | None) -> Iterator[Display]:
    """Gives a function that draws the progress, or that does nothing if none is wanted."""
    if progress not in (True, False, "auto", "always", "never"):
        raise ValueError(f"bad progress {progress!r}: write True, False or 'auto'")
    if progress in (False, "never"):
        yield lambda watch: None
        return
    # Most calls show no bar, and need not wait for this to load.
    from tqdm.auto import tqdm

    # With no cases to count, there is only the note.
    layout = "{elapsed}{postfix}" if cases is None else None
    # For tqdm, None disables a bar that is not on a terminal.
    disable = None if progress == "auto" else False
    with tqdm(total=cases, unit=" cases", miniters=0, bar_format=layout, disable=disable) as bar:

        def display(watch: Watch) -> None:
            bar.set_postfix_str(watch.note, refresh=False)
            bar.update(watch.cases - bar.n)

        yield display
