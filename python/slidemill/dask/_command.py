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

from .._native import SOLUTIONS_SINCE, FileRun
from .._solver import Solver
from ._arguments import parser
from ._cluster import local_cluster
from ._earlier import take_up_earlier_run
from ._folder import FOLDER_COLUMNS, OWN_GOALS, Folder, fingerprint
from ._parts import MAX_MESSAGES, Outcome, Work, engine_arguments, widen_counts
from ._sources import Part, Source
from ._tasks import Tasks

ANSWERED, FAULTS, FAILED = 0, 1, 2
HOW_TO_GO_ON = "the finished parts are kept: run the same command to go on"
STOPPING_SIGNALS = signal.SIGINT, signal.SIGTERM

# The options that go to the engine as they were given.
PASSED_ON = (
    *("from", "puzzle", "goal", "blank", "board_column", "goal_column", "header", "delimiter", "encoding"),
    *("notation", "max_steps", "time_limit", "effort", "each_step", "template", "otherwise"),
)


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
    _check(args)
    options = _engine_options(args)
    run = FileRun([*engine_arguments(args.job, options), "--", *map(str, args.files)])
    source = Source(run)
    for warning in run.warnings():
        _say(f"warning: {warning}")
    if args.template is None:
        # The usual columns depend on all the files, and a worker sees only some.
        options["--columns"] = ",".join(source.survey.columns)
    size = args.part_size or _usual_part_size(args.job, source)
    extension = options.get("--to", "txt")
    folder = Folder.open(args.output, extension, _identity(args, source, extension, size), args.restart)
    work = Work(
        arguments=engine_arguments(args.job, options),
        keys=source.survey.keys,
        header=source.survey.header,
        memory=args.memory,
        folder=folder,
    )
    if dropped := take_up_earlier_run(args.job, options, work, source, size):
        _say(f"{dropped:,} of the parts that an earlier release wrote might differ now, and are done again")
    with closing(_Tally(args)) as tally:
        _do_parts(args, work, source.parts(size), tally)
    for file in source.files:
        file.check_unchanged()
    if extension == "parquet" and "solutions" in source.survey.columns:
        widen_counts(run, folder)
    folder.finish()
    for message in source.miscounts.values():
        _say(message)
    tally.sum_up(time.monotonic() - start)
    return FAULTS if tally.counts["invalid"] or tally.counts["gave_up"] or source.miscounts else ANSWERED


def _check(args: Namespace) -> None:
    """Refuses what is wrong with the options that `slidemill` lacks. The engine checks the others."""
    if args.scheduler and (args.workers or args.jobs):
        raise ValueError("--workers and --jobs are for the local cluster, not for --scheduler")
    output = args.output.resolve()
    for path in args.files:
        if path.resolve().is_relative_to(output) or output.is_relative_to(path.resolve()):
            raise ValueError("the output folder may not hold an input, nor be inside one")
    Solver(memory=args.memory)


def _passed_on(args: Namespace) -> dict[str, Any]:
    """Those of `PASSED_ON` that were given, by their flags."""
    values = {f"--{name.replace('_', '-')}": getattr(args, name) for name in PASSED_ON}
    return {flag: value for flag, value in values.items() if value is not None}


def _engine_options(args: Namespace) -> dict[str, Any]:
    options = _passed_on(args)
    if args.columns is not None:
        options["--columns"] = ",".join(name.strip() for name in args.columns.split(","))
    if args.to or args.template is None:
        options["--to"] = args.to or "parquet"
    return options


def _identity(args: Namespace, source: Source, extension: str, size: int) -> dict[str, Any]:
    """All that the results depend on. These names and values are stored with a run, and so must not change."""
    columns = source.survey.columns
    names_files = "file" in columns or "error" in columns
    folder_columns = [file.folder_columns for file in source.files]
    return {
        "the command": args.job,
        "the input": [fingerprint(file.path) for file in source.files],
        "the list of files": [file.name for file in source.files] if names_files else None,
        FOLDER_COLUMNS: folder_columns if any(folder_columns) else None,
        "--columns": columns if args.template is None else ["text"],
        "--to": extension,
        "--part-size": size,
        **_passed_on(args),
        OWN_GOALS: source.survey.has_own_goals or None,
        # A later release may find other approximate solutions.
        "the version of slidemill": SOLUTIONS_SINCE if args.effort else None,
    }


def _usual_part_size(job: str, source: Source) -> int:
    """A part should take seconds or minutes at most, and a board beyond 4x4 may take that by itself."""
    return 100 if job == "solve" and source.survey.first_cells > 16 else 10_000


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
