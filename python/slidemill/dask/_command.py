"""`slidemill-dask`: hands Dask a task for each part that is not yet written."""

import signal
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import Any, NoReturn

import pyarrow as pa
from distributed import Client, as_completed
from tqdm import tqdm

from .._native import __version__
from .._solver import Solver
from ._arguments import parser
from ._cluster import local_cluster
from ._folder import Folder, fingerprint
from ._parts import MAX_MESSAGES, Report, Work, boards_of, pack
from ._sources import Source, in_parts, is_next, open_source

ANSWERED, FAULTS, FAILED = 0, 1, 2
HOW_TO_GO_ON = "the finished parts are kept: run the same command to go on"

# The scheduler holds the rows of each task. This many more than the workers can take keep them fed,
# and tell an adaptive cluster to grow, without the whole input being in memory.
BACKLOG = 64
RETRIES = 2


class _Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.code = 128 + number


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        return _run(args)
    except _Interrupted as interruption:
        _say(f"interrupted; {HOW_TO_GO_ON}")
        return interruption.code
    except Exception as error:  # noqa: BLE001 (a worker's error may be of any type)
        _say(f"error: {str(error) or type(error).__name__}")
        return FAILED


def _interrupt(number: int, _frame: object) -> NoReturn:
    signal.signal(number, signal.SIG_DFL)
    raise _Interrupted(number)


def _say(message: str) -> None:
    printable = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)
    tqdm.write(f"slidemill-dask: {printable}", file=sys.stderr)


def _run(args: Namespace) -> int:
    start = time.monotonic()
    if args.scheduler and (args.workers or args.jobs):
        raise ValueError("--workers and --jobs are for the local cluster, not for --scheduler")
    output, inputs = args.output.resolve(), [path.resolve() for path in args.files]
    if any(path.is_relative_to(output) or output.is_relative_to(path) for path in inputs):
        raise ValueError("the output folder may not hold an input, nor be inside one")
    options = _given(args, "puzzle", "goal", "notation", "max_steps", "time_limit", "effort")
    if args.job != "solve" and args.effort:
        raise ValueError(f"--effort is for solve, and not for {args.job}")
    if args.job == "solvable" and options.keys() - {"puzzle", "goal"}:
        raise ValueError("solvable takes no --notation, --max-steps or --time-limit")
    reading = _given(args, "puzzle", "goal", "board_column", "goal_column", "from")
    if is_next(args.goal):
        # The reader gives each case its goal.
        del options["goal"]
    source = open_source(args.files, reading)
    columns = _columns(args, source, options)

    with closing(source.tables()) as tables:
        empty = next(tables)
        first = next((table for table in tables if len(table)), empty)
        size = args.part_size or _usual_part_size(args.job, first, source, options)
        identity = {
            "the command": args.job,
            "the input": [fingerprint(path) for path in source.files],
            "the list of files": [str(path) for path in source.files]
            if {"file", "error"} & {*columns}
            else None,
            "--columns": columns,
            "--to": args.to,
            # A later release may find other approximate solutions.
            **({"the version of slidemill": __version__} if args.effort else {}),
            "--part-size": size,
            **{f"--{name.replace('_', '-')}": value for name, value in (options | reading).items()},
        }
        folder = Folder.open(args.output, args.to, identity, args.restart)
        work = Work(args.job, options, columns, args.memory, source.layout, source.is_text, folder)
        with closing(_Tally(args)) as tally:
            _do_parts(args, work, in_parts(chain([first], tables), size), tally)
    folder.finish()
    for message in [f"warning: {warning}" for warning in source.warnings] + source.miscounts:
        _say(message)
    tally.sum_up(time.monotonic() - start)
    return FAULTS if tally.counts["invalid"] or tally.counts["gave_up"] or source.miscounts else ANSWERED


def _given(args: Namespace, *names: str) -> dict[str, str]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _columns(args: Namespace, source: Source, options: dict[str, str]) -> list[str]:
    """The result columns. Answering no boards checks every option before a cluster is started."""
    answer = getattr(Solver(memory=args.memory), args.job)
    if args.columns is not None:
        columns = [name.strip().lower() for name in args.columns.split(",")]
        answer([], columns=[name for name in columns if name != "file"] or None, **options)
        return columns
    places = ["case"] if args.job == "solvable" else ["case", "board"]
    return ["file"] * (len(args.files) > 1) + places * (source.layout.own == 0) + list(answer([], **options))


def _usual_part_size(job: str, first: pa.Table, source: Source, options: dict[str, str]) -> int:
    """A part should take seconds or minutes, and a board beyond 4x4 may take that by itself."""
    if job != "solve" or not len(first):
        return 10_000
    sample = boards_of(first.slice(0, 64), source.layout)
    found = Solver().solvable(sample, puzzle=options.get("puzzle"), goal=options.get("goal"), columns="board")
    cells = max(len((board or "").replace("/", " ").split()) for board in found["board"])
    return 100 if cells > 16 else 10_000


class _Tally:
    """The cases and parts so far, and their progress display."""

    def __init__(self, args: Namespace) -> None:
        self.counts: Counter[str] = Counter()
        self.written = self.skipped = self._messages = 0
        self._is_quiet = args.quiet
        is_hidden = {"always": False, "never": True, "auto": args.quiet or None}[args.progress]
        self._bar = tqdm(unit=" cases", disable=is_hidden, leave=False)

    def close(self) -> None:
        self._bar.close()

    def skip(self, counts: dict[str, int]) -> None:
        self.skipped += 1
        self._count(counts)

    def add(self, report: Report) -> None:
        self.written += 1
        self._count(report.counts)
        for fault in report.faults[: MAX_MESSAGES - self._messages]:
            self._messages += 1
            _say(fault)

    def note(self, message: str) -> None:
        if not self._is_quiet:
            _say(message)

    def sum_up(self, seconds: float) -> None:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.counts.most_common())
        cases = f"{self.counts.total():,} cases" + (f" ({counts})" if counts else "")
        self.note(f"{cases} in {seconds:.1f} s; parts: {self.written:,} written, {self.skipped:,} skipped")

    def _count(self, counts: dict[str, int]) -> None:
        self.counts.update(counts)
        self._bar.update(sum(counts.values()))


def _do_parts(args: Namespace, work: Work, parts: Iterator[pa.Table], tally: _Tally) -> None:
    with ExitStack() as stack:
        client: Any = None
        running: Any = None
        for number, rows in enumerate(parts):
            if (counts := work.folder.counts(number)) is not None:
                tally.skip(counts)
                continue
            if client is None:
                client = stack.enter_context(_connect(args))
                running = as_completed(loop=client.loop)
                if not client.nthreads():
                    tally.note("waiting for workers to join the scheduler")
            running.add(client.submit(work.do_part, number, pack(rows), retries=RETRIES, pure=False))
            while running.has_ready() or _is_full(client, running.count()):
                tally.add(next(running).result())
        for future in running or []:
            tally.add(future.result())


def _is_full(client: Client, tasks: int) -> bool:
    return tasks > BACKLOG and tasks > BACKLOG + 2 * sum(client.nthreads().values())


@contextmanager
def _connect(args: Namespace) -> Iterator[Client]:
    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(local_cluster(args.workers or 1, args.jobs))
        yield stack.enter_context(Client(cluster))
