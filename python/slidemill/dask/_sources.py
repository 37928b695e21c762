"""Input files, split into parts. The client finds only where each part's cases are, and workers read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .._native import CaseFile, FileRun


class Span(NamedTuple):
    """Where some consecutive cases are in a file.

    It has their text only if the file is a *stream*: one that is compressed or not UTF-8, and so
    can be read only from its start.
    """

    cases: int
    # The line of text or the row of Parquet that they start on, from 1.
    line: int
    # Their first byte, and the one after their last. The range is empty for Parquet and for a
    # stream.
    start: int
    end: int
    text: bytes


@dataclass(frozen=True)
class InputFile:
    number: int
    # Its path as the user gave it, and as a worker looks for it.
    name: str
    path: Path
    # Its size and its time of change, by which a worker knows that it sees the same file.
    stamp: tuple[int, int] | None
    # The name and the text of each column that its folders give it, as in `depth=5/part.parquet`.
    folder_columns: tuple[tuple[str, str | None], ...]

    def is_visible(self) -> bool:
        """Whether this process can read the file, and finds it as the client first did."""
        return _stamp(self.path) == self.stamp

    def check_unchanged(self) -> None:
        if not self.is_visible():
            raise ValueError(
                f"{self.name} has changed during the run: run the command again once it is whole"
            )


@dataclass(frozen=True)
class Part:
    """The cases of one output file."""

    number: int
    cases_before: int
    spans: list[tuple[InputFile, Span]]

    @property
    def cases(self) -> int:
        return sum(span.cases for _, span in self.spans)


class Source:
    """The files that the inputs of a run stand for. It is an error if `slidemill` would refuse them."""

    def __init__(self, run: FileRun) -> None:
        self._run = run
        self.files: list[InputFile] = []
        for name, folder_columns in run.data_files():
            path = Path(name)
            if not path.is_file():
                raise ValueError(f"{name} is no plain file, so a second run could not read it again")
            file = InputFile(
                number=len(self.files),
                name=name,
                path=path.absolute(),
                stamp=_stamp(path),
                folder_columns=tuple(folder_columns),
            )
            self.files.append(file)
        self.survey = run.survey()
        # For each file that has been split, how its count disagrees with its cases, if it does.
        self.miscounts: dict[InputFile, str] = {}

    def parts(self, size: int) -> Iterator[Part]:
        """Parts of `size` cases. The last is shorter, and is empty only if it is the first."""
        part = Part(number=0, cases_before=0, spans=[])
        room = size
        for file in self.files:
            reader = open_file(self._run, file, file.path, self.survey.keys)
            while found := reader.next_span(room):
                span = Span(**found)
                part.spans.append((file, span))
                room -= span.cases
                if room <= 0:
                    yield part
                    part = Part(number=part.number + 1, cases_before=part.cases_before + part.cases, spans=[])
                    room = size
            if reader.miscount:
                self.miscounts[file] = reader.miscount
        if part.spans or part.number == 0:
            yield part


def open_file(run: FileRun, file: InputFile, path: Path, keys: list[str]) -> CaseFile:
    """A reader of `file`, which is at `path` on this machine."""
    return run.open(path, file.name, list(file.folder_columns), keys)


def _stamp(path: Path) -> tuple[int, int] | None:
    """A file's size and its time of change, or None if this process cannot read it."""
    try:
        with path.open("rb"):
            status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
