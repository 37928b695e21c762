"""The output folder. A part is there whole or not at all, so the parts are the record of progress.

polars refuses a folder that has any file but Parquet, unless that file is empty. So all else that is known
about a run is in the names of empty files. `docs/clusters.md` has their format.

A *part* is one file of results. A run's *record* is the folder of those empty files. In it, a
*marker* says that a part is finished, and gives its size and its counts.
"""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias
from urllib.parse import quote, unquote

from ._identity import Hashes, difference_from_earlier, first_difference, hash_of, hashes_of, short_hash
from ._sources import InputFile

# How many of a part's rows have each status.
Counts: TypeAlias = dict[str, int]

VERSION = 3
# A record of this version has the same form, but its parts were read and written by other rules.
EARLIER_VERSION = 2
# Most readers of Parquet folders pass over names that start with an underscore.
RECORDS = "_slidemill"
FINISHED = "_SUCCESS"
VERSION_1_RECORD = "run.json"


@dataclass(frozen=True)
class Folder:
    path: Path
    extension: str
    # The run's record and unfinished files. It is named after the run, so that the tasks of a run that was
    # discarded, which may still be going, have nowhere to write.
    record: Path

    @classmethod
    def open(cls, path: Path, extension: str, identity: dict[str, Any], *, restart: bool) -> "Folder":
        """Starts a run in `path`, or goes on with the same one. `identity` is all that results depend on."""
        path = path.absolute()
        hashes = hashes_of(identity)
        folder = cls(path, extension, path / RECORDS / f"run-{VERSION}-{hash_of(hashes)}")
        if restart and folder._records.is_dir():
            folder._discard()
        else:
            folder._check_same_run(hashes)
        # The path may be a link to a folder that is not there yet.
        path.resolve().mkdir(parents=True, exist_ok=True)
        folder.record.mkdir(parents=True, exist_ok=True)
        for name, value in hashes.items():
            (folder.record / f"option.{quote(name)}.{value}").touch()
        (path / FINISHED).unlink(missing_ok=True)
        return folder

    def check_visible(self) -> None:
        if not self.record.is_dir():
            raise OSError(f"a worker cannot see this run in {self.path}: all must share that file system")

    def part(self, number: int) -> Path:
        return self.path / f"part-{number:08}.{self.extension}"

    def finished_parts(self) -> dict[int, Counts]:
        """The counts of each finished part, by its number."""
        return self._marked_parts(self.record)

    def write_part(self, number: int, counts: Counts, contents: bytes) -> None:
        """Writes a part. Its marker comes first, so a part that is in place always has one."""
        with self._draft_of(self.part(number)) as draft:
            draft.write(contents)
            self._mark(number, len(contents), counts)

    def earlier_parts(self) -> dict[int, Counts] | None:
        """The finished parts in a record of an earlier version, if there is such a record.

        Such a part is not finished for this run until it is kept.
        """
        records = list(self._records.glob(f"run-{EARLIER_VERSION}-*"))
        if records:
            return self._marked_parts(records[0])
        if self._version_1_record.exists():
            return self._parts_of_version_1()
        return None

    def keep_earlier_part(self, number: int, counts: Counts) -> None:
        """Marks a part of an earlier version as finished for this run."""
        self._mark(number, self.part(number).stat().st_size, counts)

    def drop_earlier_record(self) -> None:
        """Removes the earlier parts that were not kept, and only then the record that tells of them."""
        kept = {self.part(number) for number in self.finished_parts()}
        for part in self._all_parts():
            if part not in kept:
                part.unlink()
        self._version_1_record.unlink(missing_ok=True)
        # Version 1 also had a folder that is named by a hash alone.
        self._remove_records("[0-9a-f]" * 16)
        self._remove_records(f"run-{EARLIER_VERSION}-*")

    def find_input(self, file: InputFile) -> Path | None:
        """Where this machine can read an input, if anywhere."""
        if file.is_visible():
            return file.path
        copy = self._copy_of(file)
        return copy if copy.exists() else None

    def copy_input(self, file: InputFile) -> None:
        """Puts an input where every worker can see it, until the run is finished."""
        copy = self._copy_of(file)
        if copy.exists():
            return
        with self._draft_of(copy) as draft, file.path.open("rb") as original:
            shutil.copyfileobj(original, draft)
            file.check_unchanged()

    def finish(self) -> None:
        """Removes the run's temporary files, and marks the whole folder as finished."""
        # These are copies of inputs, and the drafts of workers that were killed.
        for temporary in self.record.glob("*.tmp"):
            temporary.unlink(missing_ok=True)
        (self.path / FINISHED).touch()

    @property
    def _records(self) -> Path:
        return self.path / RECORDS

    @property
    def _version_1_record(self) -> Path:
        return self._records / VERSION_1_RECORD

    def _copy_of(self, file: InputFile) -> Path:
        return self.record / f"input-{file.number}.tmp"

    def _mark(self, number: int, size: int, counts: Counts) -> None:
        """Records that a part is finished if its file has this size."""
        words = ["part", str(number), str(size)]
        words += [f"{status}-{rows}" for status, rows in counts.items()]
        (self.record / ".".join(words)).touch()

    def _marked_parts(self, record: Path) -> dict[int, Counts]:
        """The counts of each part whose file has the size that a marker in `record` gives, by its number."""
        finished = {}
        for marker in record.glob("part.*"):
            with suppress(OSError, ValueError):
                _, number, size, *counts = marker.name.split(".")
                # An attempt that was killed may have left its marker beside that of the part that is there.
                if self.part(int(number)).stat().st_size == int(size):
                    finished[int(number)] = _parse_counts(counts)
        return finished

    def _parts_of_version_1(self) -> dict[int, Counts]:
        """The counts of each finished part of a version 1 run, by its number.

        That version had each part's counts as JSON, in a folder that is named by the hash of its
        record.
        """
        folder_of_counts = self._records / short_hash(self._version_1_record.read_bytes())
        finished = {}
        for counts in folder_of_counts.glob("*.json"):
            with suppress(OSError, ValueError):
                number = int(counts.stem)
                if self.part(number).exists():
                    finished[number] = json.loads(counts.read_bytes())
        return finished

    @contextmanager
    def _draft_of(self, path: Path) -> Iterator[BinaryIO]:
        """A file to write, which is moved to `path` once it is whole and synced."""
        # Dask may run a task twice at once, so each attempt has a file of its own.
        draft = self.record / f"{uuid.uuid4().hex}.tmp"
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def _discard(self) -> None:
        """Removes every record and every part, and leaves any other files."""
        (self.path / FINISHED).unlink(missing_ok=True)
        self._version_1_record.unlink(missing_ok=True)
        self._remove_records("*")
        for part in self._all_parts():
            part.unlink()

    def _all_parts(self) -> list[Path]:
        return list(self.path.glob(f"part-{'[0-9]' * 8}.*"))

    def _remove_records(self, pattern: str) -> None:
        for record in list(self._records.glob(pattern)):
            if record.is_dir():
                shutil.rmtree(record)

    def _check_same_run(self, hashes: Hashes) -> None:
        """Refuses a folder that holds another run, or anything else."""
        records = sorted(self._records.glob("run-*-*"))
        if self.record in records:
            return
        if records:
            difference = _difference_from_record(records[-1], hashes)
        elif self._version_1_record.exists():
            difference = _difference_from_version_1(self._version_1_record, hashes)
        elif self._is_empty():
            difference = None
        elif self._records.is_dir():
            difference = "its record is missing"
        else:
            raise ValueError(f"{self.path} holds other files: name a new or empty folder")
        if difference is not None:
            raise ValueError(f"{self.path} holds another run, as {difference}: discard it with --restart")

    def _is_empty(self) -> bool:
        return not self.path.exists() or all(entry.name == RECORDS for entry in self.path.iterdir())


def _parse_counts(words: list[str]) -> Counts:
    """The counts in a marker's name, each of which is like `solved-12`."""
    counts = {}
    for word in words:
        status, rows = word.split("-")
        counts[status] = int(rows)
    return counts


def _difference_from_record(record: Path, hashes: Hashes) -> str | None:
    """How the run of a record that has another name differs from a new one, if it does."""
    version = record.name.split("-")[1]
    if version == str(EARLIER_VERSION):
        return difference_from_earlier(_hashes_in(record), hashes)
    if version == str(VERSION):
        return first_difference(_hashes_in(record), hashes) or "its record is damaged"
    return f"its record has version {version}, not {VERSION}"


def _difference_from_version_1(record: Path, hashes: Hashes) -> str | None:
    try:
        earlier = hashes_of(json.loads(record.read_bytes())["identity"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return "its record is damaged"
    return difference_from_earlier(earlier, hashes)


def _hashes_in(record: Path) -> Hashes:
    """The hash of each value of a run's identity, from the names of the files in its record."""
    hashes = {}
    for entry in record.iterdir():
        option = re.fullmatch(r"option\.(?P<name>.*)\.(?P<hash>.*)", entry.name)
        if option is not None:
            hashes[unquote(option["name"])] = option["hash"]
    return hashes
