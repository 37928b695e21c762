from os import PathLike
from typing import Any, TypeAlias, TypedDict, final

_Block: TypeAlias = tuple[bytes, list[int]] | tuple[bytes, Reading]
_Cells: TypeAlias = tuple[str, Any]
_FolderColumns: TypeAlias = list[tuple[str, str | None]]
_Span: TypeAlias = tuple[int, int, int, int, bytes]

class _Grades(TypedDict):
    batches: list[list[_Cells]]
    cases: _Cells
    answers: _Cells
    has_lists: bool
    tiles: _Cells

__version__: str
SOLUTIONS_SINCE: str

def run_command(launcher: list[str], arguments: list[str]) -> int: ...
def json_rows(count: int, columns: list[tuple[str, list[Any]]]) -> bytes: ...
def json_value(value: object) -> str: ...
def arrow_table(rows: int, columns: list[tuple[str, str, list[Any], tuple[int, ...]]]) -> Any: ...

@final
class ArrowColumn:
    def __new__(cls, data: object) -> ArrowColumn: ...
    def __len__(self) -> int: ...
    def fields(self) -> list[tuple[str, ArrowColumn]] | None: ...
    def integers(self, start: int, stop: int) -> tuple[bytes, list[int]] | None: ...
    def values(self, start: int, stop: int) -> list[Any]: ...

@final
class FileRun:
    def __new__(cls, arguments: list[str]) -> FileRun: ...
    def data_files(self) -> list[tuple[str, _FolderColumns]]: ...
    def survey(self) -> Survey: ...
    def open(
        self, path: PathLike[str], name: str, folder_columns: _FolderColumns, keys: list[str]
    ) -> CaseFile: ...
    def start_part(self, header: bytes, cases_before: int, expected_cases: int) -> PartWriter: ...
    def warnings(self) -> list[str]: ...
    def count_width(self, part: PathLike[str]) -> int: ...
    def widened(self, part: PathLike[str], width: int) -> bytes: ...

@final
class Survey:
    columns: list[str]
    keys: list[str]
    header: bytes
    has_own_columns: bool
    other_names: list[str]
    has_own_goals: bool
    first_cells: int

@final
class CaseFile:
    @property
    def miscount(self) -> str | None: ...
    def next_span(self, cases: int) -> _Span | None: ...

@final
class PartWriter:
    def add(self, engine: Engine, file: CaseFile, span: _Span) -> None: ...
    def finish(self) -> tuple[bytes, dict[str, int], list[str]]: ...

@final
class Watch:
    def stop(self) -> None: ...
    def progress(self) -> tuple[int, str]: ...
    def take_warnings(self) -> list[str]: ...

@final
class Puzzles:
    def __new__(cls, puzzle: str | None, goal: str | None, blank: str | None) -> Puzzles: ...
    @property
    def cells(self) -> int | None: ...
    @property
    def sides(self) -> tuple[int, int] | None: ...

@final
class Reading:
    def __new__(
        cls,
        puzzles: Puzzles,
        names: list[str],
        first_rows: bytes,
        board_column: str | None,
        goal_column: str | None,
        paths: list[str],
    ) -> Reading: ...
    @property
    def columns(self) -> list[int]: ...
    @property
    def plain_boards(self) -> list[int] | None: ...
    @property
    def may_lack_goals(self) -> bool: ...
    @property
    def warning(self) -> str | None: ...

@final
class Engine:
    def __new__(cls, jobs: str | None, memory: str | None, cache: str | PathLike[str] | None) -> Engine: ...
    @property
    def threads(self) -> int: ...
    @property
    def is_busy(self) -> bool: ...
    def census(self, puzzles: Puzzles, max_steps: str, farthest: bool, watch: Watch) -> list[_Cells]: ...

@final
class Batch:
    def __new__(
        cls,
        job: str,
        cases: int,
        puzzles: Puzzles,
        columns: list[str] | None,
        notation: str | None,
        limits: tuple[str, str | None, str],
        layout: tuple[bool, str | None, str | None],
    ) -> Batch: ...
    @property
    def columns(self) -> list[str]: ...
    def advice(self) -> str | None: ...
    def answer(self, engine: Engine, block: _Block, start: int, watch: Watch) -> list[_Cells]: ...

@final
class Recipe:
    def __new__(
        cls,
        puzzles: Puzzles,
        count: str,
        seed: str,
        lengths: tuple[str | None, str | None],
        switches: tuple[bool, bool, bool, bool | None],
        unsolvable: str,
        time_limit: str,
    ) -> Recipe: ...
    @property
    def stated_goal(self) -> str | None: ...
    def generate(
        self, engine: Engine, exclude: list[_Block], watch: Watch
    ) -> tuple[_Cells, _Cells, _Cells]: ...

@final
class Rubric:
    def __new__(
        cls,
        puzzles: Puzzles,
        require: str,
        notation: str | None,
        max_steps: str,
        time_limit: str,
        extract: str | None,
        columns: list[str] | None,
    ) -> Rubric: ...
    @property
    def columns(self) -> list[str]: ...

@final
class Answers:
    def __new__(
        cls,
        rubric: Rubric,
        cases: Reading,
        names: list[str],
        first_rows: bytes,
        named: tuple[str | None, str | None, str | None],
        is_with_cases: bool,
    ) -> Answers: ...
    @property
    def columns(self) -> list[int]: ...
    @property
    def case_columns(self) -> list[int]: ...
    @property
    def moves_column(self) -> int | None: ...
    @property
    def warning(self) -> str | None: ...
    def grade(self, engine: Engine, block: _Block, rows: bytes, start: int, watch: Watch) -> _Grades: ...
