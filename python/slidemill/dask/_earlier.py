"""Takes up a run whose record has version 1 or 2.

The releases that wrote those read some inputs and wrote some columns in other ways, and a folder must not mix
the two. So each finished part is made again with a limit of no steps, which costs no search. The part is kept
if this *trial* agrees with it in all that needs no search, and is otherwise done again.
"""

import io
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from .._native import Survey
from ._parts import PartMaker, Work, engine_arguments
from ._sources import Part, Source

# The results and the statuses that follow from how a case is read.
UNSEARCHED_COLUMNS = "file", "case", "board", "puzzle"
UNSEARCHED_STATUSES = "invalid", "unsolvable"
# Earlier releases took no shape from columns with these names, and a trial may not show that.
SHAPE_COLUMNS = {"puzzle"}, {"rows", "cols"}, {"height", "width"}


def take_up_earlier_run(job: str, options: dict[str, Any], work: Work, source: Source, size: int) -> int:
    """Keeps those parts of an earlier run that would be the same now, and returns how many others it had."""
    earlier = work.folder.earlier_parts()
    if earlier is None:
        return 0
    if not _may_state_shapes(source.survey):
        trial = _Trial(job, options, work, source.survey)
        follows_kept_parts = True
        for part in source.parts(size):
            # Other cases in one part shift all later ones, which a trial sees only if their rows show the cases.
            can_be_tried = part.number in earlier and (follows_kept_parts or trial.shows_cases)
            if can_be_tried and trial.agrees(part, earlier[part.number]):
                work.folder.keep_earlier_part(part.number, earlier[part.number])
            else:
                follows_kept_parts = False
    work.folder.drop_earlier_record()
    return len(earlier) - len(work.folder.finished_parts())


def _may_state_shapes(survey: Survey) -> bool:
    names = {name.strip().lower() for name in survey.other_names}
    return any(shape <= names for shape in SHAPE_COLUMNS)


class _Trial:
    def __init__(self, job: str, options: dict[str, Any], work: Work, survey: Survey) -> None:
        self._folder = work.folder
        self._columns = survey.columns
        self._has_each_step = "--each-step" in options
        self._is_table = "--template" not in options
        self.shows_cases = self._is_table and (survey.has_own_columns or "board" in survey.columns)
        options = options | {"--max-steps": 0}
        if not self._is_table:
            options["--otherwise"] = ""
            options["--template"] = "{status}"
        self._maker = PartMaker(replace(work, arguments=engine_arguments(job, options)))

    def agrees(self, part: Part, earlier_counts: dict[str, int]) -> bool:
        try:
            contents, report = self._maker.make(part, part.cases)
        except ValueError:
            # The run itself will meet this error, and tell of it.
            return False
        for status in UNSEARCHED_STATUSES:
            if report.counts.get(status) != earlier_counts.get(status):
                return False
        if not self._has_each_step and part.cases != sum(earlier_counts.values()):
            return False
        return not self._is_table or self._have_same_cells(
            self._folder.part(part.number).read_bytes(), contents
        )

    def _have_same_cells(self, earlier: bytes, trial: bytes) -> bool:
        # Only its number tells which rows are those of one case.
        if self._has_each_step and "case" not in self._columns:
            return False
        try:
            earlier_types, earlier_cells = self._unsearched(earlier)
            trial_types, trial_cells = self._unsearched(trial)
        except (pa.ArrowException, OSError, ValueError, IndexError):
            return False
        return earlier_types == trial_types and earlier_cells.equals(trial_cells)

    def _unsearched(self, contents: bytes) -> tuple[list[pa.DataType], pd.DataFrame]:
        """The Arrow types of a part's own columns, and a row for each case of all that needs no search."""
        results = len(self._columns)
        if self._folder.extension == "csv":
            types = []
            # Any bytes are text in Latin-1, and the header is compared as a row.
            frame = pd.read_csv(
                io.BytesIO(contents), header=None, dtype=str, na_filter=False, encoding="latin-1"
            )
        else:
            table = pa.parquet.ParquetFile(pa.BufferReader(contents)).read()
            types = table.schema.types[:-results]
            frame = table.to_pandas()
            frame = frame.reset_index(drop=isinstance(frame.index, pd.RangeIndex), allow_duplicates=True)
        own = frame.shape[1] - results
        if self._has_each_step:
            frame = frame[~frame.iloc[:, own + self._columns.index("case")].duplicated()]
        places = list(range(own))
        places += [own + place for place, name in enumerate(self._columns) if name in UNSEARCHED_COLUMNS]
        return types, frame.iloc[:, places].reset_index(drop=True)
