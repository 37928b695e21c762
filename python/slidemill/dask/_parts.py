"""The task that a worker runs: read some parts' cases, answer them, and write each part.

A *part* is one file of the output folder.
"""

import time
from dataclasses import dataclass, field
from pathlib import Path

from .._native import CaseFile, FileRun
from ._arguments import EngineOptions, as_arguments
from ._cluster import process_solver
from ._folder import Counts, Folder
from ._sources import InputFile, Part, open_file

MAX_MESSAGES = 10


@dataclass(frozen=True)
class Report:
    """What became of a part."""

    counts: Counts
    # The messages for the first few bad cases.
    faults: list[str]


@dataclass
class Outcome:
    """What a task has done. It has a report for each part that it wrote, in order, and may not have
    done all.
    """

    reports: list[Report] = field(default_factory=list)
    seconds: float = 0.0
    warnings: list[str] = field(default_factory=list)
    # An input that the worker cannot see, and so needs a copy of.
    missing: InputFile | None = None


class _MissingInput(Exception):
    """This worker cannot see an input."""

    def __init__(self, file: InputFile) -> None:
        self.file = file


@dataclass(frozen=True, kw_only=True)
class Work:
    """What all the parts of a run have in common."""

    # The command and the options with which `slidemill` would do the run.
    job: str
    options: EngineOptions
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
            outcome.missing = missing.file
        outcome.warnings = maker.run.warnings()
        return outcome


@dataclass(frozen=True)
class _OpenInput:
    file: InputFile
    # Where this machine reads it, which may be a copy.
    path: Path
    reader: CaseFile


class PartMaker:
    """Has the engine make the contents of parts. It keeps its last input open for the next part."""

    def __init__(self, work: Work) -> None:
        self.run = FileRun(work.job, as_arguments(work.options))
        self._work = work
        self._last_input: _OpenInput | None = None

    def make(self, part: Part, expected_cases: int) -> tuple[bytes, Report]:
        """The contents of a part's file, and what became of its cases."""
        engine = process_solver(self._work.memory)._engine
        writer = self.run.start_part(self._work.header, part.cases_before, expected_cases)
        for file, span in part.spans:
            opened = self._open(file)
            writer.add(engine, opened.reader, span)
            # A part from a file that was being changed would pass for finished once the file is restored.
            if opened.path == file.path:
                file.check_unchanged()
        return writer.contents(), Report(writer.counts(), writer.faults()[:MAX_MESSAGES])

    def _open(self, file: InputFile) -> _OpenInput:
        """Opens an input or its copy, unless it is the one that is open."""
        if self._last_input is None or self._last_input.file != file:
            path = self._work.folder.find_input(file)
            if path is None:
                raise _MissingInput(file)
            self._last_input = _OpenInput(file, path, open_file(self.run, file, path, self._work.keys))
        return self._last_input


def widen_counts(run: FileRun, folder: Folder) -> None:
    """Gives the counts of solutions one type in all parts, as readers of a folder of Parquet need."""
    finished = folder.finished_parts()
    widths = {number: run.count_width(folder.part(number)) for number in finished}
    widest = max(widths.values())
    for number, counts in finished.items():
        if widths[number] < widest:
            folder.write_part(number, counts, run.widened(folder.part(number), widest))
