"""The output folder. A part is there whole or not at all, so the parts are the record of progress.

polars refuses a folder that has any file but Parquet, unless that file is empty. So all else that is known
about a run is in the names of empty files. `docs/clusters.md` has their format.
"""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote, unquote

from ._sources import InputFile

VERSION = 2
# Most readers of Parquet folders pass over names that start with an underscore.
STATE = "_slidemill"
FINISHED = "_SUCCESS"
VERSION_1_RECORD = "run.json"
# What a run's identity calls it that the cases have their own goals.
OWN_GOALS = "the use of a column of goals"


@dataclass(frozen=True)
class Folder:
    path: Path
    extension: str
    # The run's record and unfinished files. It is named after the run, so that the tasks of a run that was
    # discarded, which may still be going, have nowhere to write.
    state: Path

    @classmethod
    def open(cls, path: Path, extension: str, identity: dict[str, Any], restart: bool) -> "Folder":
        """Starts a run in `path`, or goes on with the same one. `identity` is all that results depend on."""
        path, hashes = path.absolute(), _hashes(identity)
        folder = cls(path, extension, path / STATE / f"run-{VERSION}-{_hash(hashes)}")
        if restart and (path / STATE).is_dir():
            folder._discard()
        elif cause := folder._difference(hashes):
            raise ValueError(f"{path} holds another run, as {cause}: discard it with --restart")
        folder.state.mkdir(parents=True, exist_ok=True)
        for name, value in hashes.items():
            (folder.state / f"option.{quote(name)}.{value}").touch()
        folder._migrate_version_1()
        (path / FINISHED).unlink(missing_ok=True)
        return folder

    def check_visible(self) -> None:
        if not self.state.is_dir():
            raise OSError(f"a worker cannot see this run in {self.path}: all must share that file system")

    def part(self, number: int) -> Path:
        return self.path / f"part-{number:08}.{self.extension}"

    def finished_parts(self) -> dict[int, dict[str, int]]:
        """Each finished part's rows by status."""
        finished = {}
        for marker in self.state.glob("part.*"):
            with suppress(OSError, ValueError):
                _, number, size, *counts = marker.name.split(".")
                # An attempt that was killed may have left its marker beside that of the part that is there.
                if self.part(int(number)).stat().st_size == int(size):
                    finished[int(number)] = {
                        name: int(rows) for name, rows in (each.split("-") for each in counts)
                    }
        return finished

    def write_part(self, number: int, counts: dict[str, int], write: Callable[[BinaryIO], object]) -> None:
        def write_and_mark(file: BinaryIO) -> None:
            write(file)
            self._mark(number, file.tell(), counts)

        self._write(self.part(number), write_and_mark)

    def find_input(self, file: InputFile) -> Path | None:
        """Where this machine can read an input, if anywhere."""
        if file.is_visible():
            return file.path
        return self._copy_of(file) if self._copy_of(file).exists() else None

    def copy_input(self, file: InputFile) -> None:
        """Puts an input where every worker can see it, until the run is finished."""
        if not self._copy_of(file).exists():

            def copy(out: BinaryIO) -> None:
                with file.path.open("rb") as original:
                    shutil.copyfileobj(original, out)
                file.check_unchanged()

            self._write(self._copy_of(file), copy)

    def finish(self) -> None:
        for copy_or_draft_of_a_killed_worker in self.state.glob("*.tmp"):
            copy_or_draft_of_a_killed_worker.unlink(missing_ok=True)
        (self.path / FINISHED).touch()

    def _copy_of(self, file: InputFile) -> Path:
        return self.state / f"input-{file.number}.tmp"

    def _mark(self, number: int, size: int, counts: dict[str, int]) -> None:
        words = ["part", number, size, *(f"{name}-{rows}" for name, rows in counts.items())]
        (self.state / ".".join(map(str, words))).touch()

    def _write(self, path: Path, write: Callable[[BinaryIO], object]) -> None:
        # Dask may run a task twice at once, so each attempt has a file of its own.
        temporary = self.state / f"{uuid.uuid4().hex}.tmp"
        try:
            with temporary.open("xb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        except BaseException:
            temporary.unlink(missing_ok=True)
            raise

    def _discard(self) -> None:
        (self.path / FINISHED).unlink(missing_ok=True)
        (self.path / STATE / VERSION_1_RECORD).unlink(missing_ok=True)
        self._remove_records("*")
        for part in self.path.glob(f"part-{'[0-9]' * 8}.*"):
            part.unlink()

    def _remove_records(self, pattern: str) -> None:
        for record in list((self.path / STATE).glob(pattern)):
            if record.is_dir():
                shutil.rmtree(record)

    def _difference(self, hashes: dict[str, str]) -> str | None:
        """How the run that is in the folder differs from this one, if there is one and it does."""
        version_1, others = self.path / STATE / VERSION_1_RECORD, sorted((self.path / STATE).glob("run-*-*"))
        if self.state in others:
            return None
        if version_1.exists():
            try:
                old = _hashes(json.loads(version_1.read_bytes())["identity"])
            except (ValueError, KeyError, TypeError, AttributeError):
                return "its record is damaged"
            # Version 1 took no goals from a column, which is what `--goal last` asks for.
            if "--goal" in hashes:
                old.setdefault("--goal", _hash("last"))
            if OWN_GOALS in hashes:
                return "it took no goals from a column (with --goal last, it goes on in the same way)"
            return _first_difference(old, hashes)
        if others:
            if (version := others[0].name.split("-")[1]) != str(VERSION):
                return f"its record has version {version}, not {VERSION}"
            options = (re.fullmatch(r"option\.(.*)\.(.*)", entry.name) for entry in others[0].iterdir())
            old = {unquote(option[1]): option[2] for option in options if option}
            return _first_difference(old, hashes) or "its record is damaged"
        if not self.path.exists() or all(entry.name == STATE for entry in self.path.iterdir()):
            return None
        if (self.path / STATE).is_dir():
            return "its record is missing"
        raise ValueError(f"{self.path} holds other files: name a new or empty folder")

    def _migrate_version_1(self) -> None:
        """Version 1 had the identity and each part's counts as JSON, the counts in a folder named by a hash."""
        record = self.path / STATE / VERSION_1_RECORD
        if record.exists():
            for counts in (record.parent / hashlib.sha256(record.read_bytes()).hexdigest()[:16]).glob(
                "*.json"
            ):
                with suppress(OSError, ValueError):
                    number = int(counts.stem)
                    self._mark(number, self.part(number).stat().st_size, json.loads(counts.read_bytes()))
            record.unlink()
        self._remove_records("[0-9a-f]" * 16)


def fingerprint(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _hashes(identity: dict[str, Any]) -> dict[str, str]:
    return {name: _hash(value) for name, value in identity.items() if value is not None}


def _first_difference(old: dict[str, str], new: dict[str, str]) -> str | None:
    return next((f"{name} differs" for name in new | old if old.get(name) != new.get(name)), None)
