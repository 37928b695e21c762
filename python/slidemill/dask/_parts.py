"""The task that a worker runs: read some parts' cases, answer them, and write each part."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._native import CaseFile, FileRun
from ._cluster import process_solver
from ._folder import Folder
from ._sources import InputFile, Part, open_file

MAX_MESSAGES = 10


@dataclass(frozen=True)
class Report:
    """What became of a part."""

    counts: dict[str, int]
    # The messages for the first few bad cases.
    faults: list[str]


@dataclass
class Outcome:
    """What a task has done. It has a report for each of its first parts, and leaves the rest."""

    reports: list[Report] = field(default_factory=list)
    seconds: float = 0.0
    warnings: list[str] = field(default_factory=list)
    # An input that the worker cannot see, and so needs a copy of.
    missing: InputFile | None = None


class _MissingInput(Exception):
    """Its argument is an input that this worker cannot see."""


@dataclass(frozen=True, kw_only=True)
class Work:
    """What all the parts of a run have in common."""

    # The arguments with which `slidemill` would do the run, but for its files.
    arguments: list[str]
    # What the survey of the files has found for every part.
    keys: list[str]
    header: bytes
    memory: str | None
    folder: Folder

    def do_parts(self, parts: list[Part], seconds: float) -> Outcome:
        """Does the parts in turn, and starts no further one after so many seconds."""
        self.folder.check_visible()
        start = time.monotonic()
        outcome = Outcome()
        maker = PartMaker(self)
        # The solver builds tables that pay for the cases to come, which are taken to be as many as so far.
        expected_cases = 2 * (parts[-1].cases_before + parts[-1].cases)
        try:
            for part in parts:
                contents, report = maker.make(part, expected_cases)
                self.folder.write_part(part.number, report.counts, contents)
                outcome.reports.append(report)
                outcome.seconds = time.monotonic() - start
                if outcome.seconds > seconds:
                    break
        except _MissingInput as missing:
            [outcome.missing] = missing.args
        outcome.warnings = maker.run.warnings()
        return outcome


class PartMaker:
    """Has the engine make the contents of parts. It keeps its last input open for the next part."""

    def __init__(self, work: Work) -> None:
        self.run = FileRun(work.arguments)
        self._work = work
        self._last_input: tuple[InputFile, Path, CaseFile] | None = None

    def make(self, part: Part, expected_cases: int) -> tuple[bytes, Report]:
        engine = process_solver(self._work.memory)._engine
        writer = self.run.start_part(self._work.header, part.cases_before, expected_cases)
        for file, span in part.spans:
            path, reader = self._open(file)
            writer.add(engine, reader, span)
            # A part from a file that was being changed would pass for finished once the file is restored.
            if path == file.path:
                file.check_unchanged()
        contents, counts, faults = writer.finish()
        return contents, Report(counts, faults[:MAX_MESSAGES])

    def _open(self, file: InputFile) -> tuple[Path, CaseFile]:
        if self._last_input is None or self._last_input[0] != file:
            path = self._work.folder.find_input(file)
            if path is None:
                raise _MissingInput(file)
            self._last_input = file, path, open_file(self.run, file, path, self._work.keys)
        return self._last_input[1:]


def engine_arguments(job: str, options: dict[str, Any]) -> list[str]:
    """The arguments for `slidemill`, given options by their flags. The value of a switch is True."""
    return [job, *(flag if value is True else f"{flag}={value}" for flag, value in options.items())]


def widen_counts(run: FileRun, folder: Folder) -> None:
    """Gives the counts of solutions one type in all parts, as readers of a folder of Parquet need."""
    finished = folder.finished_parts()
    widths = {number: run.count_width(folder.part(number)) for number in finished}
    widest = max(widths.values())
    for number, counts in finished.items():
        if widths[number] < widest:
            folder.write_part(number, counts, run.widened(folder.part(number), widest))
