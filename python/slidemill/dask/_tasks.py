"""Groups parts into Dask's tasks, and keeps the workers supplied with them."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client

from ._parts import Outcome, Work
from ._sources import Part

# A task costs the scheduler several milliseconds, so it gets about this much work, going by the last one.
TASK_SECONDS = 1.0
# Parts may be far harder than those before. After this long, a task hands back those that it has not started.
MAX_TASK_SECONDS = 4.0
# The scheduler holds the text of a stream for each task.
MAX_TASK_BYTES = 2 << 20
# Tasks beyond what the workers can take tell an adaptive cluster to grow. There is one for each second of
# the run so far, because the first tasks are made before anything is known of their time.
MAX_BACKLOG = 64
RETRIES = 2


class Tasks:
    """`record` is given the outcome of each task."""

    def __init__(self, client: Client, work: Work, record: Callable[[Outcome], None]) -> None:
        self._client, self._work, self._record = client, work, record
        self._due: deque[Part] = deque()
        self._running: dict[Any, list[Part]] = {}
        self._completed: SimpleQueue[Any] = SimpleQueue()
        self._parts_per_task, self._start = 1, time.monotonic()

    def add(self, part: Part) -> None:
        self._due.append(part)
        while len(self._due) >= self._parts_per_task or _text_bytes(part) * len(self._due) >= MAX_TASK_BYTES:
            self._submit()

    def finish(self) -> None:
        """Waits until every part is written."""
        while self._due or self._running:
            if self._due:
                self._submit()
            else:
                self._wait()

    def _submit(self) -> None:
        parts: list[Part] = []
        room = MAX_TASK_BYTES
        while self._due and len(parts) < self._parts_per_task and room > 0:
            parts.append(self._due.popleft())
            room -= _text_bytes(parts[-1])
        task = partial(self._work.do_parts, parts, MAX_TASK_SECONDS)
        future = self._client.submit(task, retries=RETRIES, pure=False)
        self._running[future] = parts
        future.add_done_callback(self._completed.put)
        while not self._completed.empty() or self._is_full():
            self._wait()

    def _is_full(self) -> bool:
        backlog = min(MAX_BACKLOG, time.monotonic() - self._start)
        return len(self._running) > backlog + 2 * sum(self._client.nthreads().values())

    def _wait(self) -> None:
        """Waits for a task, but not for long, as workers may join meanwhile."""
        with suppress(Empty):
            self._collect(self._completed.get(timeout=1))

    def _collect(self, future: Any) -> None:
        outcome: Outcome = future.result()
        self._record(outcome)
        self._due.extendleft(reversed(self._running.pop(future)[len(outcome.reports) :]))
        if outcome.missing:
            self._work.folder.copy_input(outcome.missing)
        elif outcome.seconds:
            self._parts_per_task = max(1, int(TASK_SECONDS * len(outcome.reports) / outcome.seconds))


def _text_bytes(part: Part) -> int:
    return sum(len(span.text) for _, span in part.spans)
