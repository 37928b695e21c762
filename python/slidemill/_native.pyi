from os import PathLike
from typing import Any, TypeAlias, final

_Block: TypeAlias = tuple[bytes, list[int]] | list[str] | tuple[list[str], list[str]]
_Cells: TypeAlias = tuple[str, Any]

__version__: str

def run_command(launcher: list[str], arguments: list[str]) -> int: ...
def to_csv(
    names: list[str], are_names_user_text: bool, columns: list[tuple[bool, list[str | None]]]
) -> bytes: ...

@final
class CaseFile:
    def __new__(
        cls,
        path: PathLike[str],
        puzzles: Puzzles,
        format: str | None,
        board_column: str | None,
        goal_column: str | None,
        has_pairs: bool,
    ) -> CaseFile: ...
    @property
    def is_json(self) -> bool: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def has_own_goals(self) -> bool: ...
    @property
    def warning(self) -> str | None: ...
    @property
    def miscount(self) -> str | None: ...
    def __iter__(self) -> CaseFile: ...
    def __next__(self) -> list[list[str | None]]: ...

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
    def find_columns(
        self, header: list[str], rows: list[list[str]], board_column: str | None, goal_column: str | None
    ) -> tuple[list[int], list[int]]: ...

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
        each_step: bool,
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
        switches: list[bool],
        unsolvable: str,
        time_limit: str,
    ) -> Recipe: ...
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
    def grade(
        self,
        engine: Engine,
        block: _Block,
        claims: list[tuple[str | None, str, str]],
        with_tiles: bool,
        watch: Watch,
    ) -> list[_Cells]: ...
