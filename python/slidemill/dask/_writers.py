"""A part's table as Parquet, as CSV or as a template's lines."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet

from .. import _native
from .._arrow import DECIMAL_DIGITS
from ._folder import Folder

# The types that counts of solutions may need, from the narrowest.
COUNT_TYPES = [pa.int64(), pa.decimal128(DECIMAL_DIGITS, 0), pa.string()]
# Boards and moves seldom repeat, so trying a dictionary for them would only take time.
_UNIQUE = ("board", "farthest", "moves", "case", "id")


def joined(results: Sequence[pa.Table]) -> pa.Table:
    """Tables of results as one, whose counts of solutions have the narrowest type that holds them."""
    if "solutions" not in results[0].column_names:
        return pa.concat_tables(results)
    place = results[0].column_names.index("solutions")
    widest = max((table["solutions"].type for table in results), key=COUNT_TYPES.index)
    whole = pa.concat_tables(_with_type(table, place, widest) for table in results)
    with suppress(pa.ArrowInvalid):
        return _with_type(whole, place, pa.int64())
    return whole


def widen_counts(folder: Folder, place: int) -> None:
    """Gives the counts of solutions in column `place` one type in all parts, as readers of a folder need."""
    parts = {number: folder.part(number) for number in folder.finished_parts()}
    types = {number: pa.parquet.read_schema(path).field(place).type for number, path in parts.items()}
    widest = max(types.values(), key=COUNT_TYPES.index)
    for number, counts in folder.finished_parts().items():
        if types[number] != widest:
            with pa.parquet.ParquetFile(parts[number]) as file:
                table = _with_type(file.read(), place, widest)
            folder.write_part(number, counts, partial(parquet, table))


def _with_type(table: pa.Table, place: int, kind: pa.DataType) -> pa.Table:
    return table.set_column(place, table.column_names[place], table.column(place).cast(kind))


def parquet(table: pa.Table, file: BinaryIO) -> None:
    named = pa.table(table.columns, names=_distinct(table.column_names), metadata=table.schema.metadata)
    repeating = [name for name in named.column_names if name not in _UNIQUE]
    # pyarrow would take the GIL for each write to a Python file.
    sink = pa.BufferOutputStream()
    with pa.parquet.ParquetWriter(sink, named.schema, use_dictionary=repeating) as writer:
        # Each chunk is a row group, as their dictionaries together may have more labels than codes can name.
        for batch in named.to_batches():
            writer.write(batch)
    file.write(sink.getvalue())


def _distinct(names: list[str]) -> list[str]:
    """Readers refuse a Parquet file that repeats a name, so repeats become `name.1`, `name.2` and so on."""
    chosen: list[str] = []
    for name in names:
        numbered = (f"{name}.{number}" for number in count(1))
        chosen.append(next(new for new in numbered if new not in names + chosen) if name in chosen else name)
    return chosen


def csv(table: pa.Table, fields: int, has_csv_names: bool, file: BinaryIO) -> None:
    """The first so many columns are `fields` of CSV already. Text in any other must not start a formula."""
    columns = []
    for place, column in enumerate(table.columns):
        is_text, cells = _as_text(column)
        columns.append((is_text and place >= fields, _native.ArrowColumn(cells)))
    file.write(_native.to_csv(table.column_names, not has_csv_names, columns))


def _as_text(column: pa.ChunkedArray) -> tuple[bool, Any]:
    """Whether a column holds strings, and its cells in a type that the engine can spell."""

    def spell(value: Any) -> str:
        return json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)

    is_text = column.type in (pa.string(), pa.large_string())
    if is_text or pa.types.is_integer(column.type):
        return is_text, column
    values = column.to_pylist()
    texts = [None if value is None else spell(value) for value in values]
    return any(isinstance(value, str) for value in values), pa.array(texts, pa.large_string())


def lines(results: pa.Table, file: BinaryIO) -> None:
    texts = results["text"].to_pylist()
    if None in texts:
        [row] = results.slice(texts.index(None), 1).to_pylist()
        has_no_solution = row["status"] in ("unsolvable", "over_limit")
        advice = "give its line with --otherwise" if has_no_solution else "write a table with --to"
        cause = f" ({row['error']})" if row["error"] else ""
        raise ValueError(
            f"case {row['case']} is {row['status']}{cause}, which --template cannot say: {advice}"
        )
    file.write("".join(f"{text}\n" for text in texts).encode())
