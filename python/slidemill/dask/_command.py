"""`slidemill-dask`: splits the input into parts, and has Dask do each that is not yet written.

A *part* is one file of the output folder. The *survey* is what the engine learns from opening each
input once. A run's *identity* is all that its results depend on, and the folder keeps a *record* of
it.
"""

import os
import signal
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NoReturn

from distributed import Client

from .._native import HOW_TO_NOT_GIVE_UP, SOLUTIONS_SINCE, FileRun
from .._solver import Solver
from . import _arguments
from ._arguments import EngineOptions, as_arguments, given_shared_options
from ._cluster import local_cluster
from ._earlier import take_up_earlier_run
from ._folder import Folder
from ._identity import FILE_NAMES, FOLDER_COLUMNS, OWN_GOALS, fingerprint
from ._parts import Work, widen_counts
from ._sources import Part, Source
from ._tally import Tally, say
from ._tasks import Tasks

# The exit codes, which are those of `slidemill`.
ANSWERED = 0
FAULTS = 1
FAILED = 2

CELLS_OF_4X4 = 16

HOW_TO_GO_ON = "the finished parts are kept: run the same command to go on"
STOPPING_SIGNALS = signal.SIGINT, signal.SIGTERM


class _Interrupted(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def main(arguments: list[str]) -> int:
    args = _arguments.parse(arguments)
    for number in STOPPING_SIGNALS:
        # Whoever started the command with a signal ignored, as a shell does after `&`, wants it to go on.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        return _run(args)
    except _Interrupted as interruption:
        say(f"interrupted; {HOW_TO_GO_ON}")
        return _end_by(interruption.signal_number)
    except Exception as error:  # noqa: BLE001 (a worker's error may be of any type)
        cause = " ".join(str(error).splitlines()) or type(error).__name__
        say(f"error: {cause}")
        return FAILED


def _interrupt(number: int, _frame: object) -> NoReturn:
    # A second signal ends the process at once.
    for handled in STOPPING_SIGNALS:
        if signal.getsignal(handled) is _interrupt:
            signal.signal(handled, signal.SIG_DFL)
    raise _Interrupted(number)


def _end_by(signal_number: int) -> int:
    """Has the process end by a signal, by which a shell knows to stop its loop.

    Returns the exit code for where that cannot be: on Windows, and as a container's first process.
    """
    if os.name == "posix":
        signal.raise_signal(signal_number)
    return 128 + signal_number


def _run(args: Namespace) -> int:
    """Does the whole run, and returns its exit code."""
    start = time.monotonic()
    _check(args)
    options = _engine_options(args)
    run = FileRun(args.job, [*as_arguments(options), "--", *map(str, args.files)])
    source = Source(run)
    for warning in run.warnings():
        say(f"warning: {warning}")

    part_size = args.part_size or _usual_part_size(args.job, source)
    work = _start_work(args, options, source, part_size)
    dropped = take_up_earlier_run(work, source, part_size)
    if dropped > 0:
        say(f"{dropped:,} of the parts that an earlier release wrote might differ now, and are done again")

    tally = Tally(unit=f"{run.row_noun}s", progress=args.progress, is_quiet=args.quiet)
    with closing(tally):
        _do_parts(args, work, source.parts(part_size), tally)
    _finish(run, source, work.folder)
    for message in source.miscounts.values():
        say(message)
    if args.job == "solve" and "--effort" not in options and tally.has_given_up():
        say(HOW_TO_NOT_GIVE_UP)
    tally.sum_up(time.monotonic() - start)
    return FAULTS if tally.has_faults() or source.miscounts else ANSWERED


def _check(args: Namespace) -> None:
    """Refuses what is wrong with the options that `slidemill` lacks. The engine checks the others."""
    if args.scheduler and (args.workers or args.jobs):
        raise ValueError("--workers and --jobs are for the local cluster, not for --scheduler")
    output = args.output.resolve()
    for path in args.files:
        if path.resolve().is_relative_to(output) or output.is_relative_to(path.resolve()):
            raise ValueError("the output folder may not hold an input, nor be inside one")
    # Making a solver checks --memory, before any worker has to.
    Solver(memory=args.memory)


def _engine_options(args: Namespace) -> EngineOptions:
    """The options with which `slidemill` would do the run."""
    options = given_shared_options(args)
    if "--columns" in options:
        names = str(options["--columns"]).split(",")
        options["--columns"] = ",".join(name.strip() for name in names)
    if args.to is not None:
        options["--to"] = args.to
    elif "--template" not in options:
        options["--to"] = "parquet"
    return options


def _usual_part_size(job: str, source: Source) -> int:
    """How many cases a part has by default.

    A part should take seconds or minutes at most, and a board beyond 4x4 may take that by itself.
    """
    if job == "solve" and source.survey.first_cells > CELLS_OF_4X4:
        return 100
    return 10_000


def _start_work(args: Namespace, options: EngineOptions, source: Source, part_size: int) -> Work:
    """Opens the output folder, and returns what the workers need to know."""
    if "--template" not in options:
        # The usual columns depend on all the files, and a worker sees only some.
        options = options | {"--columns": ",".join(source.survey.columns)}
    extension = str(options.get("--to", "txt"))
    identity = _identity(args, source, extension, part_size)
    return Work(
        job=args.job,
        options=options,
        keys=source.survey.keys,
        header=source.survey.header,
        memory=args.memory,
        folder=Folder.open(args.output, extension, identity, restart=args.restart),
    )


def _identity(args: Namespace, source: Source, extension: str, part_size: int) -> dict[str, Any]:
    """All that the results depend on. The names and the values are stored with a run, so none may change."""
    given = given_shared_options(args)
    # The record has the columns that are written, whether or not they were named.
    given.pop("--columns", None)
    if "--header" in given:
        given["--header"] = str(given["--header"]).lower()
    columns = source.survey.columns
    folder_columns = [file.folder_columns for file in source.files]
    return {
        "the command": args.job,
        "the input": [fingerprint(file.path) for file in source.files],
        FILE_NAMES: [file.name for file in source.files] if source.survey.names_files else None,
        FOLDER_COLUMNS: folder_columns if any(folder_columns) else None,
        "--columns": ["text"] if "--template" in given else columns,
        "--to": extension,
        "--part-size": part_size,
        **given,
        # Version 0.1 wrote a \n as it stood.
        "the meaning of \\n": "a line break" if _has_escapes(given) else None,
        OWN_GOALS: True if source.survey.has_own_goals else None,
        # A later release may find other solutions at a level of effort.
        "the version of slidemill": _solutions_since(given),
    }


def _has_escapes(given: EngineOptions) -> bool:
    return any("\\n" in str(given.get(flag, "")) for flag in ("--template", "--otherwise"))


def _solutions_since(given: EngineOptions) -> str | None:
    """The first release that finds the same solutions with these options, if that matters."""
    effort = str(given.get("--effort", "")).lower()
    if effort == "optimal":
        # Optimal solutions never change, so this stays as the first release has recorded it.
        return "0.1.0"
    return SOLUTIONS_SINCE if effort or "--shorten" in given else None


def _do_parts(args: Namespace, work: Work, parts: Iterator[Part], tally: Tally) -> None:
    """Has a cluster write each part that is not finished. If all are, it connects to none."""
    finished = work.folder.finished_parts()
    tasks = None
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
        if tasks is not None:
            tasks.finish()


@contextmanager
def _connect(args: Namespace) -> Iterator[Client]:
    if args.scheduler:
        with Client(args.scheduler) as client:
            yield client
    else:
        with local_cluster(args.workers or 1, args.jobs) as cluster, Client(cluster) as client:
            yield client


def _finish(run: FileRun, source: Source, folder: Folder) -> None:
    """Marks the folder as finished, once every part is written."""
    for file in source.files:
        file.check_unchanged()
    if folder.extension == "parquet" and "solutions" in source.survey.columns:
        widen_counts(run, folder)
    folder.finish()
