"""The task that a worker runs: read some parts' cases, answer them, and write each part."""

from __future__ import annotations

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute

from .. import _native, _options
from .._results import free_name
from . import _writers
from ._cluster import process_solver
from ._folder import Folder
from ._sources import InputFile, Part, Reading, Span, from_ipc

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

    job: str
    # The options that say how cases are answered.
    options: dict[str, Any]
    reading: Reading
    columns: list[str]
    memory: str | None
    own_schema: pa.Schema
    is_from_text: bool
    is_from_csv: bool
    folder: Folder

    def do_parts(self, parts: list[Part], seconds: float) -> Outcome:
        """Does the parts in turn, and starts no further one after so many seconds."""
        self.folder.check_visible()
        start, outcome, watch = time.monotonic(), Outcome(), _native.Watch()
        asked = [name for name in self.columns if name not in ("file", "text")] + ["case", "status", "error"]
        # The solver builds tables that pay for the cases to come, which are taken to be as many as so far.
        cases = 2 * (parts[-1].cases_before + parts[-1].cases)
        batch = _options.batch(self.job, cases, _options.puzzles(None, None), columns=asked, **self.options)
        answer = partial(batch.answer_cases, process_solver(self.memory)._engine, watch=watch)
        open_input = lru_cache(maxsize=1)(self._open)
        try:
            for part in parts:
                outcome.reports.append(self._do_part(part, open_input, answer))
                outcome.seconds = time.monotonic() - start
                if outcome.seconds > seconds:
                    break
        except _MissingInput as missing:
            [outcome.missing] = missing.args
        outcome.warnings = watch.take_warnings() + list(filter(None, [batch.advice()]))
        return outcome

    def _open(self, file: InputFile) -> tuple[Path, _native.CaseFile]:
        if (path := self.folder.find_input(file)) is None:
            raise _MissingInput(file)
        return path, self.reading.open(file, path)

    def _do_part(
        self,
        part: Part,
        open_input: Callable[[InputFile], tuple[Path, _native.CaseFile]],
        answer: Callable[[_native.Cases, int], bytes],
    ) -> Report:
        own, results, before = [], [], part.cases_before
        for file, span in part.spans:
            path, reader = open_input(file)
            cases = reader.read(span)
            answers = from_ipc(answer(cases, before))
            rows = answers["case"].to_numpy() - (before + 1)
            own.append(self._own(file, path, span, cases, rows))
            results.append(self._completed(answers, file, cases, rows))
            before += span.cases
            # A part from a file that was being changed would pass for finished once the file is restored.
            if path == file.path:
                file.check_unchanged()
        return self._write(part.number, pa.concat_tables(own), _writers.joined(results))

    def _own(self, file: InputFile, path: Path, span: Span, cases: _native.Cases, rows: Any) -> pa.Table:
        """The input's own columns for each row of results. `rows` are the places of their cases in the span."""
        stream = cases.own_columns(as_csv=self.is_from_text and self.folder.extension == "csv")
        found = from_ipc(stream).columns if stream else []
        columns = []
        for wanted, place in zip(self.own_schema, file.places, strict=True):
            if place is None or not span.cases or found[place].type == pa.null():
                column = pa.repeat(pa.scalar(file.folder_values.get(wanted.name), wanted.type), span.cases)
            elif found[place].type == wanted.type:
                column = found[place]
            else:
                column = _read_with_pyarrow(path, wanted, span)
            column = column if len(rows) == span.cases else column.take(rows)
            columns.append(column.fill_null("") if self.is_from_text else column)
        return pa.table(columns, names=self.own_schema.names)

    def _completed(self, results: pa.Table, file: InputFile, cases: _native.Cases, rows: Any) -> pa.Table:
        """The results, with what only the reader knows: the file, and a bad case's text and line."""
        columns = dict(zip(results.column_names, results.columns, strict=True))
        columns["file"] = pa.repeat(file.name, len(rows))
        if self.is_from_text and columns["error"].null_count < len(rows):
            known = from_ipc(cases.case_columns()).take(rows)
            columns["error"] = pa.compute.coalesce(known["error"], columns["error"])
            if "board" in columns:
                columns["board"] = pa.compute.coalesce(columns["board"], known["board"])
        for name in columns.keys() & {"nodes", "seconds"}:
            columns[name] = columns[name].fill_null(0)
        return pa.table(columns)

    def _write(self, number: int, table: pa.Table, results: pa.Table) -> Report:
        """Writes the input's own columns in `table`, and then the results."""
        counts = {item["values"]: item["counts"] for item in results["status"].value_counts().to_pylist()}
        faults = results.filter(results["error"].is_valid()).slice(0, MAX_MESSAGES)
        names, columns = table.column_names, table.columns
        for name in self.columns:
            names.append(free_name(name, names))
            columns.append(results[name])
        table = pa.table(columns, names=names, metadata=self.own_schema.metadata)
        match self.folder.extension:
            case "parquet":
                write = partial(_writers.parquet, table)
            case "csv":
                escaped = len(self.own_schema) if self.is_from_text else 0
                write = partial(_writers.csv, table, escaped, self.is_from_csv)
            case _:
                write = partial(_writers.lines, results)
        self.folder.write_part(number, counts, write)
        return Report(counts, [_message(row) for row in faults.to_pylist()])


def _read_with_pyarrow(path: Path, column: pa.Field, span: Span) -> pa.ChunkedArray:
    """A column of Parquet to which the engine gives another type than the run's schema, which is pyarrow's."""
    from pyarrow.dataset import dataset

    [file] = dataset(path, format="parquet").get_fragments()
    starts, first = [0, *accumulate(group.num_rows for group in file.row_groups)], span.line - 1
    groups = range(bisect_right(starts, first) - 1, bisect_left(starts, first + span.cases))
    # A slice keeps each row group's own dictionary, where taking rows would join them.
    table = file.subset(row_group_ids=groups).to_table(schema=pa.schema([column]), use_threads=False)
    return table.column(0).slice(first - starts[groups[0]], span.cases)


def _message(row: dict[str, Any]) -> str:
    """The message for a bad case. The reader of text has put the file and line in its error."""
    file, error = row["file"], row["error"]
    return str(error) if error.startswith(f"{file}:") else f"{file}: case {row['case']}: {error}"
