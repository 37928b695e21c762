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

VERSION = 3
# Its record has the same form, but its parts were read and written by other rules.
EARLIER_VERSION = 2
# Most readers of Parquet folders pass over names that start with an underscore.
STATE = "_slidemill"
FINISHED = "_SUCCESS"
VERSION_1_RECORD = "run.json"
# What a run's identity calls it that the cases have their own goals, and the columns that folders name.
OWN_GOALS = "the use of a column of goals"
FOLDER_COLUMNS = "the name of a folder"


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
        path = path.absolute()
        hashes = _hashes(identity)
        folder = cls(path, extension, path / STATE / f"run-{VERSION}-{_hash(hashes)}")
        if restart and (path / STATE).is_dir():
            folder._discard()
        elif cause := folder._difference(hashes):
            raise ValueError(f"{path} holds another run, as {cause}: discard it with --restart")
        # The path may be a link to a folder that is not there yet.
        path.resolve().mkdir(parents=True, exist_ok=True)
        folder.state.mkdir(parents=True, exist_ok=True)
        for name, value in hashes.items():
            (folder.state / f"option.{quote(name)}.{value}").touch()
        (path / FINISHED).unlink(missing_ok=True)
        return folder

    def check_visible(self) -> None:
        if not self.state.is_dir():
            raise OSError(f"a worker cannot see this run in {self.path}: all must share that file system")

    def part(self, number: int) -> Path:
        return self.path / f"part-{number:08}.{self.extension}"

    def finished_parts(self) -> dict[int, dict[str, int]]:
        """Each finished part's rows by status."""
        return self._marked_parts(self.state)

    def _marked_parts(self, record: Path) -> dict[int, dict[str, int]]:
        finished = {}
        for marker in record.glob("part.*"):
            with suppress(OSError, ValueError):
                _, number, size, *counts = marker.name.split(".")
                # An attempt that was killed may have left its marker beside that of the part that is there.
                if self.part(int(number)).stat().st_size == int(size):
                    finished[int(number)] = {
                        name: int(rows) for name, rows in (each.split("-") for each in counts)
                    }
        return finished

    def write_part(self, number: int, counts: dict[str, int], contents: bytes) -> None:
        def write_and_mark(file: BinaryIO) -> None:
            file.write(contents)
            self._mark(number, len(contents), counts)

        self._write(self.part(number), write_and_mark)

    def earlier_parts(self) -> dict[int, dict[str, int]] | None:
        """The finished parts in a record of an earlier version, if there is one. None counts until it is kept."""
        for record in (self.path / STATE).glob(f"run-{EARLIER_VERSION}-*"):
            return self._marked_parts(record)
        record = self.path / STATE / VERSION_1_RECORD
        if not record.exists():
            return None
        # Version 1 had each part's counts as JSON, in a folder that is named by the hash of its record.
        finished = {}
        for counts in (record.parent / hashlib.sha256(record.read_bytes()).hexdigest()[:16]).glob("*.json"):
            with suppress(OSError, ValueError):
                if self.part(int(counts.stem)).exists():
                    finished[int(counts.stem)] = json.loads(counts.read_bytes())
        return finished

    def keep_earlier_part(self, number: int, counts: dict[str, int]) -> None:
        self._mark(number, self.part(number).stat().st_size, counts)

    def drop_earlier_record(self) -> None:
        """Removes the earlier parts that were not kept, and only then the record that tells of them."""
        kept = {self.part(number) for number in self.finished_parts()}
        for part in self._all_parts():
            if part not in kept:
                part.unlink()
        (self.path / STATE / VERSION_1_RECORD).unlink(missing_ok=True)
        self._remove_records("[0-9a-f]" * 16)
        self._remove_records(f"run-{EARLIER_VERSION}-*")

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
        for part in self._all_parts():
            part.unlink()

    def _all_parts(self) -> list[Path]:
        return list(self.path.glob(f"part-{'[0-9]' * 8}.*"))

    def _remove_records(self, pattern: str) -> None:
        for record in list((self.path / STATE).glob(pattern)):
            if record.is_dir():
                shutil.rmtree(record)

    def _difference(self, hashes: dict[str, str]) -> str | None:
        """How the run that is in the folder differs from this one, if there is one and it does."""
        records = sorted((self.path / STATE).glob("run-*-*"))
        if self.state in records:
            return None
        if records:
            version = records[-1].name.split("-")[1]
            if version == str(EARLIER_VERSION):
                return _difference_from_earlier(_hashes_in(records[-1]), hashes)
            if version == str(VERSION):
                return _first_difference(_hashes_in(records[-1]), hashes) or "its record is damaged"
            return f"its record has version {version}, not {VERSION}"
        version_1 = self.path / STATE / VERSION_1_RECORD
        if version_1.exists():
            try:
                earlier = _hashes(json.loads(version_1.read_bytes())["identity"])
            except (ValueError, KeyError, TypeError, AttributeError):
                return "its record is damaged"
            return _difference_from_earlier(earlier, hashes)
        if not self.path.exists() or all(entry.name == STATE for entry in self.path.iterdir()):
            return None
        if (self.path / STATE).is_dir():
            return "its record is missing"
        raise ValueError(f"{self.path} holds other files: name a new or empty folder")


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


def _hashes_in(record: Path) -> dict[str, str]:
    options = (re.fullmatch(r"option\.(.*)\.(.*)", entry.name) for entry in record.iterdir())
    return {unquote(option[1]): option[2] for option in options if option}


def _difference_from_earlier(earlier: dict[str, str], new: dict[str, str]) -> str | None:
    """How a run that has a record of an earlier version differs from a new one, if it does."""
    if OWN_GOALS not in earlier:
        if OWN_GOALS in new:
            return "it took no goals from its input (with --goal last, it goes on in the same way)"
        if "--goal" in new:
            earlier = {"--goal": _hash("last")} | earlier
    if FOLDER_COLUMNS in new:
        return "it did not read the names of folders as text"
    return _first_difference(earlier, new)


def _first_difference(old: dict[str, str], new: dict[str, str]) -> str | None:
    return next((f"{name} differs" for name in new | old if old.get(name) != new.get(name)), None)
