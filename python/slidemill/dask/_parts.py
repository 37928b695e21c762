"""The task that a worker runs: answer some rows, and write them as one part."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import count
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet

from .. import _boards, _native
from ._cluster import process_solver
from ._folder import Folder
from ._frames import free_name
from ._sources import Layout

MAX_MESSAGES = 10


@dataclass(frozen=True)
class Report:
    counts: dict[str, int]
    # The messages for the first few bad cases.
    faults: list[str]


@dataclass(frozen=True)
class Work:
    """What all the parts of a run have in common."""

    job: str
    options: dict[str, Any]
    columns: list[str]
    memory: str | None
    layout: Layout
    is_from_text: bool
    folder: Folder

    def do_part(self, number: int, rows: bytes) -> Report:
        table, layout = pa.ipc.open_stream(rows).read_all(), self.layout
        given = dict(zip(layout.given, table.columns[layout.own :], strict=False))
        asked = [name for name in (*self.columns, "status", "error") if name not in ("file", "case")]
        answer = getattr(process_solver(self.memory), self.job)
        found = answer(boards_of(table, layout), columns=asked, **self.options)
        results = {name: _arrow(column) for name, column in found.items()}
        faults = _faults(given, found["error"])
        for name, column in given.items():
            results[name] = pa.compute.coalesce(column, results[name]) if name in results else column

        part = table.select(range(layout.own))
        names, columns = part.column_names, part.columns
        for name in self.columns:
            names.append(free_name(name, names))
            columns.append(results[name])
        part, counts = pa.table(columns, names=names), dict(Counter(found["status"]))
        self.folder.write_part(number, counts, lambda file: self._write(part, file))
        return Report(counts, faults)

    def _write(self, part: pa.Table, file: BinaryIO) -> None:
        if self.folder.extension == "parquet":
            pa.parquet.write_table(part.rename_columns(_distinct(part.column_names)), file)
            return
        # The reader of text has already escaped formulas, and a CSV's own columns stay as they are.
        columns = [_as_text(column.to_pylist(), not self.is_from_text) for column in part.columns]
        file.write(_native.to_csv(part.column_names, not self.is_from_text, columns))


def pack(table: pa.Table) -> bytes:
    """A table for `Work.do_part`. Pickling a slice would send all that it was cut from."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())


def boards_of(table: pa.Table, layout: Layout) -> _boards.Boards:
    boards, goals = layout.cases.boards, layout.cases.goals
    places = list(range(len(boards) + len(goals)))
    frame = table.select(boards + goals).to_pandas()
    return _boards.of_frame(frame, _boards.CaseColumns(places[: len(boards)], places[len(boards) :]))


def _arrow(column: Any) -> pa.Array:
    if isinstance(column, np.ma.MaskedArray):
        return pa.array(column.data, pa.int64(), mask=np.ma.getmaskarray(column))
    return pa.array(column, pa.string() if column.dtype == object else None)


def _faults(given: dict[str, Any], errors: Any) -> list[str]:
    rows = np.flatnonzero(errors.astype(bool))[:MAX_MESSAGES].tolist()

    def message(row: int) -> str:
        # The reader of text knows the line.
        placed = given["error"][row].as_py() if "error" in given else None
        return placed or f"{given['file'][row]}: case {given['case'][row]}: {errors[row]}"

    return [message(row) for row in rows]


def _distinct(names: list[str]) -> list[str]:
    """Readers refuse a Parquet file that repeats a name, so repeats become `name.1`, `name.2` and so on."""
    chosen: list[str] = []
    for name in names:
        numbered = (f"{name}.{number}" for number in count(1))
        chosen.append(next(new for new in numbered if new not in names + chosen) if name in chosen else name)
    return chosen


def _as_text(values: list[Any], may_be_user_text: bool) -> tuple[bool, list[str | None]]:
    """A column for `to_csv`."""

    def spell(value: Any) -> str:
        return json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)

    is_user_text = may_be_user_text and any(isinstance(value, str) for value in values)
    return is_user_text, [None if value is None else spell(value) for value in values]
