"""`slidemill-dask`: splits the input into parts, and has Dask do each that is not yet written."""

import os
import signal
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NoReturn

from distributed import Client
from tqdm import tqdm

from .. import _options
from .._native import __version__
from .._solver import Solver
from ._arguments import parser
from ._cluster import local_cluster
from ._folder import OWN_GOALS, Folder, fingerprint
from ._parts import MAX_MESSAGES, Outcome, Work
from ._sources import Part, Source
from ._tasks import Tasks
from ._writers import widen_counts

ANSWERED, FAULTS, FAILED = 0, 1, 2
HOW_TO_GO_ON = "the finished parts are kept: run the same command to go on"
STOPPING_SIGNALS = signal.SIGINT, signal.SIGTERM

READING = "from", "puzzle", "goal", "blank", "board_column", "goal_column", "header", "delimiter"
ANSWERING = "notation", "max_steps", "time_limit", "effort", "each_step", "template", "otherwise"


class _Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    for number in STOPPING_SIGNALS:
        # Whoever started the command with a signal ignored, as a shell does after `&`, wants it to go on.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        return _run(args)
    except _Interrupted as interruption:
        _say(f"interrupted; {HOW_TO_GO_ON}")
        return _end_by(interruption.number)
    except Exception as error:  # noqa: BLE001 (a worker's error may be of any type)
        _say(f"error: {' '.join(str(error).splitlines()) or type(error).__name__}")
        return FAILED


def _interrupt(number: int, _frame: object) -> NoReturn:
    # A second signal ends the process at once.
    for handled in STOPPING_SIGNALS:
        if signal.getsignal(handled) is _interrupt:
            signal.signal(handled, signal.SIG_DFL)
    raise _Interrupted(number)


def _end_by(number: int) -> int:
    """Has the process end by a signal, by which a shell knows to stop its loop.

    Returns the exit code for where that cannot be: on Windows, and as a container's first process.
    """
    if os.name == "posix":
        signal.raise_signal(number)
    return 128 + number


def _say(message: str) -> None:
    printable = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)
    tqdm.write(f"slidemill-dask: {printable}", file=sys.stderr)


def _run(args: Namespace) -> int:
    start = time.monotonic()
    reading, options = _given(args, READING), _given(args, ANSWERING)
    _check(args, options)
    source = Source(args.files, reading)
    columns, size = _columns(args, source, options), args.part_size or _usual_part_size(args.job, source)
    extension = args.to or ("parquet" if args.template is None else "txt")
    # These names are stored with a run, and so must not change.
    identity = {
        "the command": args.job,
        "the input": [fingerprint(file.path) for file in source.files],
        "the list of files": [file.name for file in source.files] if {"file", "error"} & {*columns} else None,
        "--columns": columns,
        "--to": extension,
        "--part-size": size,
        **{f"--{name.replace('_', '-')}": value for name, value in (reading | options).items()},
        OWN_GOALS: source.has_own_goals or None,
        # A later release may find other approximate solutions.
        "the version of slidemill": __version__ if args.effort else None,
    }
    folder = Folder.open(args.output, extension, identity, args.restart)
    work = Work(
        job=args.job,
        options=options,
        reading=source.reading,
        columns=columns,
        memory=args.memory,
        own_schema=source.schema,
        is_from_text=source.is_text,
        is_from_csv=source.is_csv,
        folder=folder,
    )
    with closing(_Tally(args)) as tally:
        _do_parts(args, work, source.parts(size), tally)
    for file in source.files:
        file.check_unchanged()
    for place, name in enumerate(columns, len(source.schema)):
        if (name, extension) == ("solutions", "parquet"):
            widen_counts(folder, place)
    folder.finish()
    for message in [f"warning: {warning}" for warning in source.warnings] + source.miscounts:
        _say(message)
    tally.sum_up(time.monotonic() - start)
    return FAULTS if tally.counts["invalid"] or tally.counts["gave_up"] or source.miscounts else ANSWERED


def _given(args: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _check(args: Namespace, options: dict[str, Any]) -> None:
    """Refuses options that do not go together. The engine checks each one's value."""
    if args.scheduler and (args.workers or args.jobs):
        raise ValueError("--workers and --jobs are for the local cluster, not for --scheduler")
    output, inputs = args.output.resolve(), [path.resolve() for path in args.files]
    if any(path.is_relative_to(output) or output.is_relative_to(path) for path in inputs):
        raise ValueError("the output folder may not hold an input, nor be inside one")
    if args.job == "solvable" and options.keys() & {"notation", "max_steps", "time_limit"}:
        raise ValueError("solvable takes no --notation, --max-steps or --time-limit")
    if args.template is not None and (args.to or args.columns or args.each_step):
        raise ValueError("--template says all that is written: leave out --to, --columns and --each-step")
    Solver(memory=args.memory)


def _columns(args: Namespace, source: Source, options: dict[str, Any]) -> list[str]:
    """The result columns. Making their job checks every option before a cluster is started."""
    # With `--goal next`, the reader gives each case its goal.
    puzzles = _options.puzzles(args.puzzle, None if source.has_own_goals else args.goal, args.blank)
    given = None if args.columns is None else [name.strip().lower() for name in args.columns.split(",")]
    asked = [name for name in given or [] if name != "file"] or None
    usual = _options.batch(args.job, 0, puzzles, columns=asked, **options).columns
    if given is not None or args.template is not None:
        return given or ["text"]
    places = ["case"] if args.job == "solvable" else ["case", "board"]
    needs_places = len(source.schema) == 0 and not args.each_step
    return ["file"] * (len(args.files) > 1) + places * needs_places + usual


def _usual_part_size(job: str, source: Source) -> int:
    """A part should take seconds or minutes at most, and a board beyond 4x4 may take that by itself."""
    boards = source.first_boards() if job == "solve" else []
    return 100 if any(len(board.replace("/", " ").split()) > 16 for board in boards) else 10_000


class _Tally:
    """The cases and parts so far, and their progress display."""

    def __init__(self, args: Namespace) -> None:
        self.counts: Counter[str] = Counter()
        self.written = self.skipped = self._messages = 0
        self._warnings: set[str] = set()
        self._is_quiet, self._unit = args.quiet, "rows" if args.each_step else "cases"
        is_hidden = {"always": False, "never": True, "auto": args.quiet or None}[args.progress]
        self._bar = tqdm(unit=f" {self._unit}", disable=is_hidden, leave=False)

    def close(self) -> None:
        self._bar.close()

    def skip(self, counts: dict[str, int]) -> None:
        self.skipped += 1
        self._count(counts)

    def add(self, outcome: Outcome) -> None:
        for report in outcome.reports:
            self.written += 1
            self._count(report.counts)
            for fault in report.faults[: MAX_MESSAGES - self._messages]:
                self._messages += 1
                _say(fault)
        for warning in outcome.warnings:
            if warning not in self._warnings and len(self._warnings) < MAX_MESSAGES:
                self._warnings.add(warning)
                _say(f"warning: {warning}")

    def note(self, message: str) -> None:
        if not self._is_quiet:
            _say(message)

    def sum_up(self, seconds: float) -> None:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.counts.most_common())
        cases = f"{self.counts.total():,} {self._unit}" + (f" ({counts})" if counts else "")
        self.note(f"{cases} in {seconds:.1f} s; parts: {self.written:,} written, {self.skipped:,} skipped")

    def _count(self, counts: dict[str, int]) -> None:
        self.counts.update(counts)
        self._bar.update(sum(counts.values()))


def _do_parts(args: Namespace, work: Work, parts: Iterator[Part], tally: _Tally) -> None:
    finished, tasks = work.folder.finished_parts(), None
    with ExitStack() as stack:
        for part in parts:
            if part.number in finished:
                tally.skip(finished[part.number])
                continue
            if tasks is None:
                client = stack.enter_context(_connect(args))
                tasks = Tasks(client, work, tally.add)
                if not client.nthreads():
                    tally.note("waiting for workers to join the scheduler")
            tasks.add(part)
        if tasks:
            tasks.finish()


@contextmanager
def _connect(args: Namespace) -> Iterator[Client]:
    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(local_cluster(args.workers or 1, args.jobs))
        yield stack.enter_context(Client(cluster))
