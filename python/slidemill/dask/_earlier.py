"""Takes up a run whose record has version 1 or 2.

The releases that wrote those read some inputs and wrote some columns in other ways, and a folder must not mix
the two. So each finished part is made again with a limit of no steps, which costs no search. The part is kept
if this *trial* agrees with it in all that needs no search, and is otherwise done again.

A *part* is one file of the output folder, and the *record* says which parts are finished.
"""

import io
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from .._native import Survey
from ._folder import Counts
from ._parts import PartMaker, Work
from ._sources import Part, Source

# The results and the statuses that follow from how a case is read.
UNSEARCHED_COLUMNS = "file", "case", "board", "puzzle"
UNSEARCHED_STATUSES = "invalid", "unsolvable"
# Earlier releases took no shape from columns with these names, and a trial may not show that.
SHAPE_COLUMNS = {"puzzle"}, {"rows", "cols"}, {"height", "width"}


def take_up_earlier_run(work: Work, source: Source, part_size: int) -> int:
    """Keeps those parts of an earlier run that would be the same now, and returns how many others it had."""
    earlier = work.folder.earlier_parts()
    if earlier is None:
        return 0
    if not _may_state_shapes(source.survey):
        _keep_parts_that_agree(earlier, work, source, part_size)
    work.folder.drop_earlier_record()
    return len(earlier) - len(work.folder.finished_parts())


def _may_state_shapes(survey: Survey) -> bool:
    """Whether the input has columns that may give each board's shape."""
    names = {name.strip().lower() for name in survey.other_names}
    return any(shape_columns.issubset(names) for shape_columns in SHAPE_COLUMNS)


def _keep_parts_that_agree(earlier: dict[int, Counts], work: Work, source: Source, part_size: int) -> None:
    trial = _Trial(work, source.survey)
    all_kept_so_far = True
    for part in source.parts(part_size):
        # If one part has other cases now, all later parts are shifted. A trial sees that only if
        # the rows show their cases.
        can_be_tried = part.number in earlier and (all_kept_so_far or trial.shows_cases)
        if can_be_tried and trial.agrees(part, earlier[part.number]):
            work.folder.keep_earlier_part(part.number, earlier[part.number])
        else:
            all_kept_so_far = False


@dataclass(frozen=True)
class _Unsearched:
    """All that a part holds that needs no search."""

    # The Arrow types of the input's own columns. CSV has none.
    own_types: list[pa.DataType]
    # A row for each case.
    cells: pd.DataFrame


class _Trial:
    """Makes parts with no search, and compares them with the earlier ones."""

    def __init__(self, work: Work, survey: Survey) -> None:
        self._folder = work.folder
        self._columns = survey.columns
        self._has_row_for_each_case = "--each-step" not in work.options
        self._is_table = "--template" not in work.options
        # Whether a part's rows show which cases they are for.
        self.shows_cases = self._is_table and (survey.has_own_columns or "board" in survey.columns)
        options = work.options | {"--max-steps": "0"}
        if not self._is_table:
            # Only the counts of such parts are compared, and this template has a line for every case.
            options["--otherwise"] = ""
            options["--template"] = "{status}"
        self._maker = PartMaker(replace(work, options=options))

    def agrees(self, part: Part, earlier_counts: Counts) -> bool:
        """Whether the earlier release's file for a part has the counts and the cells that a trial gives."""
        try:
            contents, report = self._maker.make(part, part.cases)
        except ValueError:
            # The run itself will meet this error, and tell of it.
            return False
        for status in UNSEARCHED_STATUSES:
            if report.counts.get(status) != earlier_counts.get(status):
                return False
        if self._has_row_for_each_case and part.cases != sum(earlier_counts.values()):
            return False
        if not self._is_table:
            return True
        earlier_contents = self._folder.part(part.number).read_bytes()
        return self._have_same_cells(earlier_contents, contents)

    def _have_same_cells(self, earlier_contents: bytes, trial_contents: bytes) -> bool:
        """Whether two files of a part are the same in all that needs no search. One that is
        unreadable is not.
        """
        # Only its number tells which rows are those of one case.
        if not self._has_row_for_each_case and "case" not in self._columns:
            return False
        try:
            earlier = self._unsearched(earlier_contents)
            trial = self._unsearched(trial_contents)
        except (pa.ArrowException, OSError, ValueError, IndexError):
            return False
        return earlier.own_types == trial.own_types and earlier.cells.equals(trial.cells)

    def _unsearched(self, contents: bytes) -> _Unsearched:
        """The input's columns and the results that need no search, from the first row of each case."""
        if self._folder.extension == "csv":
            own_types = []
            frame = _frame_of_csv(contents)
        else:
            table = pa.parquet.ParquetFile(pa.BufferReader(contents)).read()
            own_types = table.schema.types[: -len(self._columns)]
            frame = _frame_of_table(table)

        # The results are the last columns.
        first_result = frame.shape[1] - len(self._columns)
        if not self._has_row_for_each_case:
            case_numbers = frame.iloc[:, first_result + self._columns.index("case")]
            frame = frame[~case_numbers.duplicated()]
        places = list(range(first_result))
        for place, name in enumerate(self._columns, first_result):
            if name in UNSEARCHED_COLUMNS:
                places.append(place)
        return _Unsearched(own_types, frame.iloc[:, places].reset_index(drop=True))


def _frame_of_csv(contents: bytes) -> pd.DataFrame:
    """Every field as text, with the header as a row. Any bytes are text in Latin-1."""
    return pd.read_csv(io.BytesIO(contents), header=None, dtype=str, na_filter=False, encoding="latin-1")


def _frame_of_table(table: pa.Table) -> pd.DataFrame:
    """A frame with any index that the table stores as its first columns."""
    frame: pd.DataFrame = table.to_pandas()
    is_index_stored = not isinstance(frame.index, pd.RangeIndex)
    return frame.reset_index(drop=not is_index_stored, allow_duplicates=True)
