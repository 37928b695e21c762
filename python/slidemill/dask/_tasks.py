"""Groups parts into Dask's tasks, and keeps the workers supplied with them."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from distributed import Client, as_completed

from ._parts import Outcome, Work
from ._sources import Part

# A task costs the scheduler a few milliseconds, so it gets about this much work, going by the last one.
TASK_SECONDS = 0.5
# The scheduler holds the text of a stream for each task.
MAX_TASK_BYTES = 2 << 20
# This many more tasks than the workers can take keep them supplied, and tell an adaptive cluster to grow.
BACKLOG = 64
RETRIES = 2


class Tasks:
    """`record` is given the outcome of each task."""

    def __init__(self, client: Client, work: Work, record: Callable[[Outcome], None]) -> None:
        self._client, self._work, self._record = client, work, record
        self._due: deque[Part] = deque()
        self._running: dict[Any, list[Part]] = {}
        self._completed = as_completed(loop=client.loop)
        self._parts_per_task = 1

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
                self._collect()

    def _submit(self) -> None:
        parts: list[Part] = []
        room = MAX_TASK_BYTES
        while self._due and len(parts) < self._parts_per_task and room > 0:
            parts.append(self._due.popleft())
            room -= _text_bytes(parts[-1])
        # The parts may be far harder than those before. The task then hands back what it has not started.
        task = partial(self._work.do_parts, parts, 4 * TASK_SECONDS)
        future = self._client.submit(task, retries=RETRIES, pure=False)
        self._running[future] = parts
        self._completed.add(future)
        while self._completed.has_ready() or self._is_full():
            self._collect()

    def _is_full(self) -> bool:
        tasks = len(self._running)
        return tasks > BACKLOG and tasks > BACKLOG + 2 * sum(self._client.nthreads().values())

    def _collect(self) -> None:
        future = next(self._completed)
        outcome: Outcome = future.result()
        self._record(outcome)
        self._due.extendleft(reversed(self._running.pop(future)[len(outcome.reports) :]))
        if outcome.missing:
            self._work.folder.copy_input(outcome.missing)
        elif outcome.seconds:
            self._parts_per_task = max(1, int(TASK_SECONDS * len(outcome.reports) / outcome.seconds))


def _text_bytes(part: Part) -> int:
    return sum(len(span.text) for _, span in part.spans)
