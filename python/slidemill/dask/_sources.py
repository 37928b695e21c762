"""Input files as Arrow tables of so many rows. Only the client reads them."""

import codecs
import csv
import io
import re
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.dataset

from .. import _boards, _options


@dataclass(frozen=True)
class Layout:
    """The columns of a source's tables: first the input's own, then those that only its reader knows."""

    own: int
    given: tuple[str, ...]
    boards: list[int]


class Source(Protocol):
    files: list[Path]
    layout: Layout
    is_text: bool

    def tables(self) -> Generator[pa.Table, None, None]:
        """An empty table, and then all rows."""


def open_source(paths: list[Path], options: dict[str, str]) -> Source:
    """`options` are the command line's `puzzle`, `goal`, `board_column` and `from`."""
    for path in paths:
        if path.exists() and not path.is_dir() and not path.is_file():
            raise ValueError(f"{path} is no plain file, so a second run could not read it again")
    kinds = {_is_parquet(path) for path in paths}
    if len(kinds) > 1:
        raise ValueError("some inputs are Parquet and some are text: give one kind")
    return Parquet(paths, options) if kinds.pop() else Text(paths, options)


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
        boards = _boards.find_board_columns(sample.column_names, rows, puzzles, options.get("board_column"))
        self.layout = Layout(len(self._schema), ("file", "case"), boards)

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
    """CSV, or any other format of the command line's, which reads it and writes it again as plain CSV.

    So the two commands take the same files, and give the same messages for bad cases.
    """

    is_text = True
    _GIVEN = ("file", "case", "board", "error")
    _ROWS_AT_ONCE = 1 << 12

    def __init__(self, paths: list[Path], options: dict[str, str]) -> None:
        self.files = paths
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        flags += ["--quiet", "--jobs=1", "--to=csv", f"--columns={','.join(self._GIVEN)}"]
        self._command = [sys.executable, "-m", "slidemill", "solvable", *flags, "--", *map(str, paths)]
        self._rows = self._read()
        self._header = next(self._rows)
        width = len(self._header)
        self.layout = Layout(width - len(self._GIVEN), self._GIVEN, [width])

    def tables(self) -> Generator[pa.Table, None, None]:
        try:
            yield self._table([])
            while rows := list(islice(self._rows, self._ROWS_AT_ONCE)):
                yield self._table(rows)
        finally:
            self._rows.close()

    def _table(self, rows: list[list[str]]) -> pa.Table:
        if any(len(row) != len(self._header) for row in rows):
            raise OSError("the input's reader stopped in the middle of a row")
        *own, files, cases, boards, errors = zip(*rows, strict=True) if rows else [()] * len(self._header)
        # What is left of a bad row may look like a board.
        valid = [None if error else board for board, error in zip(boards, errors, strict=True)]
        texts = [*own, files, cases, boards, [error or None for error in errors], valid]
        columns = [pa.array(column, pa.string()) for column in texts]
        columns[len(own) + 1] = columns[len(own) + 1].cast(pa.int64())
        return pa.table(columns, names=[*self._header, "boards"])

    def _read(self) -> Generator[list[str], None, None]:
        csv.field_size_limit(2**31 - 1)
        with subprocess.Popen(self._command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as reader:
            assert reader.stdout is not None
            yield from csv.reader(io.TextIOWrapper(reader.stdout, "utf-8", "slidemill-1252", newline=""))
        if reader.returncode not in (0, 1):
            raise OSError("the input could not be read")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Text that is not UTF-8 is taken as spreadsheets save it."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("slidemill-1252", _as_windows_1252)
