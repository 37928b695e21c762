"""Input files, split into parts. The client finds only where each part's cases are, and workers read them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from .._native import CaseFile

if TYPE_CHECKING:
    from typing_extensions import Self

# This many rows of a table are enough to find the column of its boards, and to tell their size.
SAMPLE_ROWS = 64


class Span(NamedTuple):
    """Where some consecutive cases are in a file. It has their text only if the file is a stream."""

    cases: int = 0
    line: int = 1
    start: int = 0
    end: int = 0
    text: bytes = b""


@dataclass(frozen=True)
class InputFile:
    number: int
    # Its path as the user gave it, and as a worker looks for it.
    name: str
    path: Path
    # Its size and its time of change, by which a worker knows that it sees the same file.
    stamp: tuple[int, int] | None
    # The columns that only the names of its folders hold, as in `depth=5/part.parquet`.
    folder_values: dict[str, Any] = field(default_factory=dict, hash=False)
    # For each of the source's own columns, its place among this file's, if this file has it.
    places: tuple[int | None, ...] = ()
    # Whether it is known to have no cases, and so need not be read.
    is_empty: bool = False

    @classmethod
    def at(cls, number: int, path: Path) -> Self:
        return cls(number, str(path), path.absolute(), _stamp(path))

    def is_visible(self) -> bool:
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


@dataclass(frozen=True)
class Reading:
    """How a run's files are read: the options, and the columns that JSON and Parquet are read with."""

    options: dict[str, str]
    keys: list[str] = field(default_factory=list)

    def open(self, file: InputFile, path: Path | None = None) -> CaseFile:
        return CaseFile(path or file.path, file.name, self.options, self.keys)


class Source:
    """Files of one kind."""

    def __init__(self, paths: list[Path], options: dict[str, str]) -> None:
        for path in paths:
            if path.exists() and not path.is_dir() and not path.is_file():
                raise ValueError(f"{path} is no plain file, so a second run could not read it again")
        kinds = {_is_parquet(path) for path in paths}
        if len(kinds) > 1:
            raise ValueError("some inputs are Parquet and some are text: give one kind")
        self.is_text, self.reading = not kinds.pop(), Reading(options)
        # What the reader has had to say so far. A miscount is a count that disagrees with its file's cases.
        self.warnings: list[str] = []
        self.miscounts: list[str] = []
        # The schema is that of the input's own columns, and the model is the file that the others must be like.
        self.files, self._model, self.schema = (
            self._find_text(paths) if self.is_text else self._find_parquet(paths)
        )

        model = self._open(self._model)
        self.is_csv, self.has_own_goals = model.format == "csv", model.has_own_goals
        if not self.is_text:
            # The files of a folder are one table, and a small one might not show which columns hold the boards.
            self.warnings += [f"{self._model.name}: {model.warning}"] if model.warning else []
            chosen = zip(("board_column", "goal_column"), model.chosen_columns, strict=True)
            options = options | {key: _as_option(names, model) for key, names in chosen if names}
        self.reading = Reading(options, model.names)

    def parts(self, size: int) -> Iterator[Part]:
        """Parts of `size` cases. The last is shorter, and is empty only if it is the first."""
        part = Part(0, 0, [])
        for file in (file for file in self.files if not file.is_empty):
            reader, room = self._open(file), size - part.cases
            self.warnings += [f"{file.name}: {reader.warning}"] if reader.warning and self.is_text else []
            placed = None
            while span := reader.next_span(room):
                placed = placed or self._placed(file, reader)
                part.spans.append((placed, Span(*span)))
                if (room := room - span[0]) <= 0:
                    yield part
                    part, room = Part(part.number + 1, part.cases_before + part.cases, []), size
            self.miscounts += [reader.miscount] if reader.miscount else []
        if part.spans:
            yield part
        elif part.number == 0:
            yield Part(0, 0, [(self._placed(self._model, self._open(self._model)), Span())])

    def first_boards(self) -> list[str]:
        """The valid boards among the first few."""
        for file in (file for file in self.files if not file.is_empty):
            reader = self._open(file)
            if span := reader.next_span(SAMPLE_ROWS):
                cases = from_ipc(reader.read(span).case_columns()).to_pylist()
                return [case["board"] for case in cases if case["error"] is None]
        return []

    def _open(self, file: InputFile) -> CaseFile:
        reader = self.reading.open(file)
        if self.is_text and reader.format == "parquet":
            raise ValueError(f"{file.name} is Parquet within a compressed file: decompress it first")
        return reader

    def _placed(self, file: InputFile, reader: CaseFile) -> InputFile:
        """The file with the places of its columns. Parquet lacks those that only its folders name."""
        ours, theirs, model = self.schema.names, reader.names, self._model.name
        if reader.has_own_goals != self.has_own_goals:
            raise ValueError(f"only one of {model} and {file.name} has goals: run them one at a time")
        if reader.format in ("json", "jsonl", "parquet") and {*theirs} <= {*ours}:
            return replace(
                file, places=tuple(theirs.index(name) if name in theirs else None for name in ours)
            )
        if [name.strip().lower() for name in theirs] != [name.strip().lower() for name in ours]:
            raise ValueError(f"{model} and {file.name} have different headers: run them one at a time")
        return replace(file, places=tuple(range(len(ours))))

    def _find_text(self, paths: list[Path]) -> tuple[list[InputFile], InputFile, pa.Schema]:
        files = [InputFile.at(number, path) for number, path in enumerate(paths)]
        headers = ((file, self._open(file).names) for file in files)
        model, names = next((header for header in headers if header[1]), (files[0], []))
        return files, model, pa.schema((name, pa.string()) for name in names)

    def _find_parquet(self, paths: list[Path]) -> tuple[list[InputFile], InputFile, pa.Schema]:
        # It is slow to load, and text does not need it.
        import pyarrow.dataset

        if self.reading.options.get("from", "parquet").lower() != "parquet":
            raise ValueError("--from names a text format, but the input is Parquet")
        files: list[InputFile] = []
        schemas, stored, rows = [], set(), []
        for path in paths:
            dataset = pyarrow.dataset.dataset(path.absolute(), format="parquet")
            if not dataset.files:
                raise ValueError(f"{path} holds no Parquet files")
            # polars keeps a column in the files too when it names their folders after it.
            folders = Path(dataset.files[0]).relative_to(path.absolute()).parts[:-1]
            if not folders or not {name.split("=")[0] for name in folders} <= {*dataset.schema.names}:
                dataset = pyarrow.dataset.dataset(path.absolute(), format="parquet", partitioning="hive")
            for fragment in sorted(dataset.get_fragments(), key=lambda fragment: _natural(fragment.path)):
                file = InputFile.at(len(files), path / Path(fragment.path).relative_to(path.absolute()))
                values = pyarrow.dataset.get_partition_keys(fragment.partition_expression)
                schemas += [dataset.schema, fragment.physical_schema]
                stored.update(fragment.physical_schema.names)
                rows.append(min(fragment.metadata.num_rows, SAMPLE_ROWS))
                files.append(replace(file, folder_values=values, is_empty=rows[-1] == 0))
            if dataset.schema.names != schemas[0].names:
                raise ValueError(f"{path} has other columns than {paths[0]}")
        if "goal" not in self.reading.options:
            names = [
                name for name in files[0].folder_values if re.search("goal|target|destination", name.lower())
            ]
            self.warnings += [
                f"{name!r} is only in the names of folders, so it is not read as goals" for name in names
            ]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        self.reading = replace(self.reading, keys=[name for name in schema.names if name in stored])
        return files, files[rows.index(max(rows))], schema.with_metadata(_pandas_index(schemas[0]))


def from_ipc(stream: bytes) -> pa.Table:
    return pa.ipc.open_stream(stream).read_all()


def _as_option(names: list[str], file: CaseFile) -> str:
    """One column, or the range of the columns of a board's cells."""
    in_file_order = [name for name in file.names if name in names]
    return names[0] if len(names) == 1 else f"{in_file_order[0]}..{in_file_order[-1]}"


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        with path.open("rb"):
            return path.stat().st_size, path.stat().st_mtime_ns
    except OSError:
        return None


def _is_parquet(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _natural(name: str) -> list[Any]:
    """Sorts part.2 before part.10."""
    return [int(word) if at % 2 else word for at, word in enumerate(re.split(r"([0-9]+)", name))]


def _pandas_index(schema: pa.Schema) -> dict[str, str]:
    """The metadata by which pandas knows its index, if that has a made-up name. A named one stays a column."""
    notes = schema.pandas_metadata or {}
    # An index that is only a range is stored in no column.
    index = [name for name in notes.get("index_columns", []) if name in schema.names]
    if not any(re.fullmatch(r"__index_level_\d+__|__null_dask_index__", name) for name in index):
        return {}
    columns = [column for column in notes.get("columns", []) if column.get("field_name") in index]
    return {"pandas": json.dumps(notes | {"index_columns": index, "columns": columns})}
