"""Groups parts into Dask's tasks, and keeps the workers supplied with them.

A *part* is the cases of one output file. It is *due* while it waits for a task.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client

from ._parts import Outcome, Work
from ._sources import Part

# A task costs the scheduler several milliseconds, so each gets about this much work, going by the
# speed of the last one.
TASK_SECONDS = 1.0
# Parts may be far harder than those before. After this long, a task hands back those that it has not started.
MAX_TASK_SECONDS = 4.0
# The cases of a compressed input travel as text, which the scheduler holds. A task takes no further
# part once it has this much.
MAX_TASK_BYTES = 2 << 20
# Tasks beyond what the workers can take tell an adaptive cluster to grow. There is one for each second of
# the run so far, because the first tasks are made before anything is known of their time.
MAX_BACKLOG = 64
RETRIES = 2


class Tasks:
    """The parts that wait for a task, and the tasks that run. `record` is given the outcome of each task."""

    def __init__(self, client: Client, work: Work, record: Callable[[Outcome], None]) -> None:
        self._client = client
        self._work = work
        self._record = record
        self._due: deque[Part] = deque()
        # The parts of each task that is running, by its future.
        self._running: dict[Any, list[Part]] = {}
        self._completed: SimpleQueue[Any] = SimpleQueue()
        self._parts_per_task = 1
        self._start = time.monotonic()

    def add(self, part: Part) -> None:
        """Takes a part, and submits tasks while enough parts are due to fill one."""
        self._due.append(part)
        while self._can_fill_task(_text_bytes(part)):
            self._submit()

    def finish(self) -> None:
        """Waits until every part is written."""
        while self._due or self._running:
            if self._due:
                self._submit()
            else:
                self._wait()

    def _can_fill_task(self, bytes_per_part: int) -> bool:
        """Whether the parts that are due reach a task's limit on parts or on text."""
        due = len(self._due)
        return due >= self._parts_per_task or due * bytes_per_part >= MAX_TASK_BYTES

    def _take_parts(self) -> list[Part]:
        """The parts for the next task."""
        parts: list[Part] = []
        room = MAX_TASK_BYTES
        while self._due and len(parts) < self._parts_per_task and room > 0:
            part = self._due.popleft()
            parts.append(part)
            room -= _text_bytes(part)
        return parts

    def _submit(self) -> None:
        """Submits one task, and then waits until there is room for another."""
        parts = self._take_parts()
        task = partial(self._work.do_parts, parts, MAX_TASK_SECONDS)
        future = self._client.submit(task, retries=RETRIES, pure=False)
        self._running[future] = parts
        future.add_done_callback(self._completed.put)
        while not self._completed.empty() or self._is_full():
            self._wait()

    def _is_full(self) -> bool:
        """Whether enough tasks are running: more than two for each thread, and the backlog."""
        backlog = min(MAX_BACKLOG, time.monotonic() - self._start)
        threads = sum(self._client.nthreads().values())
        return len(self._running) > backlog + 2 * threads

    def _wait(self) -> None:
        """Waits for a task, but not for long, as workers may join meanwhile."""
        try:
            future = self._completed.get(timeout=1)
        except Empty:
            return
        self._collect(future)

    def _collect(self, future: Any) -> None:
        """Records a finished task. The parts that it has left are the next that are due."""
        outcome: Outcome = future.result()
        self._record(outcome)
        parts = self._running.pop(future)
        parts_done = len(outcome.reports)
        self._due.extendleft(reversed(parts[parts_done:]))
        if outcome.missing is not None:
            self._work.folder.copy_input(outcome.missing)
        elif outcome.seconds > 0:
            self._parts_per_task = max(1, int(TASK_SECONDS * parts_done / outcome.seconds))


def _text_bytes(part: Part) -> int:
    return sum(len(span.text) for _, span in part.spans)
