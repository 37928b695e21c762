"""A run's identity: all that its results depend on, by name. Its record keeps a hash of each value."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeAlias

Hashes: TypeAlias = dict[str, str]

# These are stored keys of an identity, so they may not change. They read as English because a
# message quotes them. This one is there if the cases have their own goals.
OWN_GOALS = "the use of a column of goals"
# This one holds the columns that the inputs' folders give them, such as `depth=5`.
FOLDER_COLUMNS = "the name of a folder"
# This one is there if the results have the names of the inputs in them.
FILE_NAMES = "the list of files"


def fingerprint(path: Path) -> str:
    """A hash of a file's contents."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def short_hash(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:16]


def hash_of(value: Any) -> str:
    return short_hash(json.dumps(value, sort_keys=True).encode())


def hashes_of(identity: dict[str, Any]) -> Hashes:
    """The hash of each value, but for those that are None."""
    return {name: hash_of(value) for name, value in identity.items() if value is not None}


def first_difference(old: Hashes, new: Hashes) -> str | None:
    """How two runs differ, if they do."""
    for name in new | old:
        if old.get(name) != new.get(name):
            return f"{name} differs"
    return None


def difference_from_earlier(earlier: Hashes, new: Hashes) -> str | None:
    """How a run that has a record of an earlier version differs from a new one, if it does."""
    if OWN_GOALS not in earlier:
        if OWN_GOALS in new:
            return "it took no goals from its input (with --goal last, it goes on in the same way)"
        if "--goal" in new:
            # An earlier run that named no goal had the goal `last`.
            earlier = {"--goal": hash_of("last")} | earlier
    if FOLDER_COLUMNS in new:
        return "it did not read the names of folders as text"
    if "--template" in earlier and FILE_NAMES in new:
        # An earlier version did not record the names for a template.
        earlier = {FILE_NAMES: new[FILE_NAMES]} | earlier
    return first_difference(earlier, new)
