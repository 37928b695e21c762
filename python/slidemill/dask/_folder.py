"""The output folder. A part is there whole or not at all, so the parts are the record of progress."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

VERSION = 1
# Readers of Parquet folders pass over names that start with an underscore.
STATE = "_slidemill"
FINISHED = "_SUCCESS"


@dataclass(frozen=True)
class Folder:
    path: Path
    extension: str
    # Counts and unfinished files. It is named after the run, so that the tasks of a run that was
    # discarded, which may still be going, have nowhere to write.
    state: Path

    @classmethod
    def open(cls, path: Path, extension: str, identity: dict[str, Any], restart: bool) -> "Folder":
        """Starts a run in `path`, or goes on with the same one. `identity` is all that results depend on."""
        path, record = path.absolute(), json.dumps({"version": VERSION, "identity": identity}, indent=1)
        folder = cls(path, extension, path / STATE / hashlib.sha256(record.encode()).hexdigest()[:16])
        record_path = path / STATE / "run.json"
        if not record_path.exists():
            if path.exists() and any(entry.name != STATE for entry in path.iterdir()):
                raise ValueError(f"{path} holds other files: name a new or empty folder")
        elif restart:
            folder._discard()
        elif cause := _difference(record_path, identity):
            raise ValueError(f"{path} holds another run, as {cause}: discard it with --restart")
        folder.state.mkdir(parents=True, exist_ok=True)
        folder._write(record_path, lambda file: file.write(record.encode()))
        (path / FINISHED).unlink(missing_ok=True)
        return folder

    def counts(self, number: int) -> dict[str, int] | None:
        """A finished part's cases by status, or None if it is still to do."""
        try:
            return (
                dict(json.loads(self._counts(number).read_bytes())) if self._part(number).exists() else None
            )
        except (OSError, ValueError):
            return None

    def write_part(self, number: int, counts: dict[str, int], write: Callable[[BinaryIO], object]) -> None:
        if not self.state.is_dir():
            raise OSError(f"a worker cannot see this run in {self.path}: all must share that file system")
        self._write(self._counts(number), lambda file: file.write(json.dumps(counts).encode()))
        self._write(self._part(number), write)

    def finish(self) -> None:
        for left_by_a_killed_worker in self.state.glob("*.tmp"):
            left_by_a_killed_worker.unlink(missing_ok=True)
        (self.path / FINISHED).touch()

    def _part(self, number: int) -> Path:
        return self.path / f"part-{number:08}.{self.extension}"

    def _counts(self, number: int) -> Path:
        return self.state / f"{number:08}.json"

    def _write(self, path: Path, write: Callable[[BinaryIO], object]) -> None:
        # Dask may run a task twice at once, so each attempt has a file of its own.
        temporary = self.state / f"{uuid.uuid4().hex}.tmp"
        try:
            with temporary.open("xb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)

    def _discard(self) -> None:
        # The old record stays until the new one replaces it, in case this is interrupted.
        (self.path / FINISHED).unlink(missing_ok=True)
        for state in (self.path / STATE).iterdir():
            if state.is_dir():
                shutil.rmtree(state)
        for part in self.path.glob(f"part-{'[0-9]' * 8}.*"):
            part.unlink()


def fingerprint(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _difference(record_path: Path, identity: dict[str, Any]) -> str | None:
    try:
        record = json.loads(record_path.read_bytes())
        if record["version"] != VERSION:
            return f"its record has version {record['version']}, not {VERSION}"
        old = dict(record["identity"])
    except (ValueError, KeyError, TypeError):
        return "its record is damaged"
    return next((f"{name} differs" for name in identity | old if old.get(name) != identity.get(name)), None)
