"""Input files as Arrow tables, a few rows at a time. Only the client reads them."""

import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.dataset

from .. import _boards, _native, _options

Texts: TypeAlias = list[str | None]


@dataclass(frozen=True)
class Layout:
    """The columns of a source's tables: first the input's own, then those that only its reader knows."""

    own: int
    given: tuple[str, ...]
    cases: _boards.CaseColumns


class Source(Protocol):
    files: list[Path]
    layout: Layout
    is_text: bool
    # What the reader has had to say so far. A miscount is a count that disagrees with its file's cases.
    warnings: list[str]
    miscounts: list[str]

    def tables(self) -> Generator[pa.Table, None, None]:
        """An empty table, and then all rows."""


def open_source(paths: list[Path], options: dict[str, str]) -> Source:
    """`options` are the command line's `puzzle`, `goal`, `board_column`, `goal_column` and `from`."""
    for path in paths:
        if path.exists() and not path.is_dir() and not path.is_file():
            raise ValueError(f"{path} is no plain file, so a second run could not read it again")
    kinds = {_is_parquet(path) for path in paths}
    if len(kinds) > 1:
        raise ValueError("some inputs are Parquet and some are text: give one kind")
    return Parquet(paths, options) if kinds.pop() else Text(paths, options)


def is_next(goal: str | None) -> bool:
    """Whether `--goal` says that each board of a text file is followed by its goal."""
    return (goal or "").strip().lower() == "next"


def in_parts(tables: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """The same rows in tables of `size`. The last is shorter, and is empty only if it is the first."""
    held, is_first = None, True
    for table in tables:
        held = table if held is None else pa.concat_tables([held, table])
        while len(held) >= size:
            yield held.slice(0, size)
            held, is_first = held.slice(size), False
    if held is not None and (len(held) or is_first):
        yield held


def _is_parquet(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


class Parquet:
    """Parquet files, and folders of them."""

    is_text = False

    def __init__(self, paths: list[Path], options: dict[str, str]) -> None:
        if "from" in options:
            raise ValueError("--from names a text format, but the input is Parquet")
        self.warnings: list[str] = []
        self.miscounts: list[str] = []
        self._fragments: list[tuple[Path, Any]] = []
        schemas = []
        for path in paths:
            dataset = pyarrow.dataset.dataset(path.absolute(), format="parquet", partitioning="hive")
            if not dataset.files:
                raise ValueError(f"{path} holds no Parquet files")
            for fragment in sorted(dataset.get_fragments(), key=lambda fragment: _natural(fragment.path)):
                self._fragments.append((path / Path(fragment.path).relative_to(path.absolute()), fragment))
                schemas += [dataset.schema.remove_metadata(), fragment.physical_schema.remove_metadata()]
            if dataset.schema.names != schemas[0].names:
                raise ValueError(f"{path} has other columns than {paths[0]}")
        self._schema = pa.unify_schemas(schemas, promote_options="permissive")
        self.files = [path for path, _ in self._fragments]

        sample = next(in_parts(self._own_tables(), _boards.SAMPLE_ROWS))
        rows = zip(*(column.to_pylist() for column in sample.columns), strict=True)
        puzzles = _options.puzzles(options.get("puzzle"), options.get("goal"))
        names = options.get("board_column"), options.get("goal_column")
        cases = _boards.find_columns(sample.column_names, rows, puzzles, *names)
        if cases.goals and "goal_column" not in options:
            self.warnings.append(cases.note(sample.column_names))
        self.layout = Layout(len(self._schema), ("file", "case"), cases)

    def tables(self) -> Generator[pa.Table, None, None]:
        cases = 0
        for path, fragment in self._fragments:
            for table in self._read(fragment):
                table = table.append_column("file", pa.repeat(str(path), len(table)))
                yield table.append_column("case", pa.array(np.arange(len(table), dtype=np.int64) + cases + 1))
                cases += len(table)

    def _own_tables(self) -> Iterator[pa.Table]:
        return (table for _, fragment in self._fragments for table in self._read(fragment))

    def _read(self, fragment: Any) -> Iterator[pa.Table]:
        yield self._schema.empty_table()
        for batch in fragment.to_batches(schema=self._schema, use_threads=False):
            yield pa.Table.from_batches([batch]).replace_schema_metadata()


def _natural(name: str) -> list[Any]:
    """Sorts part.2 before part.10."""
    return [int(word) if at % 2 else word for at, word in enumerate(re.split(r"([0-9]+)", name))]


class Text:
    """CSV, or any other format of the command line's, through the command line's own reader."""

    is_text = True
    _GIVEN = ("file", "case", "board", "error")

    def __init__(self, paths: list[Path], options: dict[str, str]) -> None:
        self.files, self._options = paths, options
        self.warnings: list[str] = []
        self.miscounts: list[str] = []
        headers = ((path, self._open(path).names) for path in paths)
        self._first, self._names = next((header for header in headers if header[1]), (paths[0], []))
        boards = len(self._names) + len(self._GIVEN)
        goals = [boards + 1] if self._open(self._first).has_own_goals else []
        self.layout = Layout(len(self._names), self._GIVEN, _boards.CaseColumns([boards], goals))

    def tables(self) -> Generator[pa.Table, None, None]:
        yield self._table([[] for _ in self._names], [], [], [], [], 0)
        cases = 0
        for path in self.files:
            file = self._open(path)
            if file.warning:
                self.warnings.append(f"{path}: {file.warning}")
            for *own, files, boards, errors, goals in file:
                yield self._table(self._aligned(path, file, own), files, boards, errors, goals, cases)
                cases += len(boards)
            if file.miscount:
                self.miscounts.append(file.miscount)

    def _open(self, path: Path) -> _native.CaseFile:
        option = self._options.get
        has_pairs = is_next(option("goal"))
        puzzles = _options.puzzles(option("puzzle"), None if has_pairs else option("goal"))
        return _native.CaseFile(
            path, puzzles, option("from"), option("board_column"), option("goal_column"), has_pairs
        )

    def _aligned(self, path: Path, file: _native.CaseFile, own: list[Texts]) -> list[Texts]:
        """A file's own columns in the order of the first file's. JSON may lack some of them."""
        if file.has_own_goals != bool(self.layout.cases.goals):
            raise ValueError(f"only one of {self._first} and {path} has goals: run them one at a time")
        if file.is_json and {*file.names} <= {*self._names}:
            by_name = dict(zip(file.names, own, strict=True))
            return [by_name.get(name, [None] * len(own[0])) for name in self._names]
        if [name.strip().lower() for name in file.names] != [name.strip().lower() for name in self._names]:
            raise ValueError(f"{self._first} and {path} have different headers: run them one at a time")
        return own

    def _table(
        self, own: list[Texts], files: Texts, boards: Texts, errors: Texts, goals: Texts, before: int
    ) -> pa.Table:
        # What is left of a bad row may look like a board.
        valid = [None if error else board for board, error in zip(boards, errors, strict=True)]
        columns = [pa.array(texts, pa.string()).fill_null("") for texts in (*own, files)]
        columns.append(pa.array(np.arange(len(boards), dtype=np.int64) + before + 1))
        columns += [pa.array(texts, pa.string()) for texts in (boards, errors, valid, goals)]
        return pa.table(columns, names=[*self._names, *self._GIVEN, "boards", "goals"])
