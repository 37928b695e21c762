"""What `slidemill-dask` tells its user."""

import sys
from collections import Counter

from tqdm import tqdm

from ._parts import MAX_MESSAGES, Outcome


def say(message: str) -> None:
    """Prints a line above any progress bar, with its control characters escaped."""
    # `repr` gives the escape, between quotes that are cut off.
    printable = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)
    tqdm.write(f"slidemill-dask: {printable}", file=sys.stderr)


class Tally:
    """The rows and the parts so far, and their progress display. `unit` is what the rows are called."""

    def __init__(self, *, unit: str, progress: str, is_quiet: bool) -> None:
        self._unit = unit
        self._is_quiet = is_quiet
        self._rows_by_status: Counter[str] = Counter()
        self._parts_written = 0
        self._parts_skipped = 0
        self._faults_told = 0
        self._warnings_told: set[str] = set()
        self._bar = tqdm(unit=f" {unit}", disable=_is_bar_hidden(progress, is_quiet), leave=False)

    def close(self) -> None:
        self._bar.close()

    def has_given_up(self) -> bool:
        return self._rows_by_status["gave_up"] > 0

    def has_faults(self) -> bool:
        return self._rows_by_status["invalid"] > 0 or self.has_given_up()

    def skip(self, counts: dict[str, int]) -> None:
        """Counts a part that was finished before."""
        self._parts_skipped += 1
        self._count(counts)

    def add(self, outcome: Outcome) -> None:
        """Counts the parts that a task has written, and tells of the run's first few faults and warnings."""
        for report in outcome.reports:
            self._parts_written += 1
            self._count(report.counts)
            for fault in report.faults[: MAX_MESSAGES - self._faults_told]:
                self._faults_told += 1
                say(fault)
        for warning in outcome.warnings:
            if warning not in self._warnings_told and len(self._warnings_told) < MAX_MESSAGES:
                self._warnings_told.add(warning)
                say(f"warning: {warning}")

    def note(self, message: str) -> None:
        """Prints a message, unless the user has asked for quiet."""
        if not self._is_quiet:
            say(message)

    def sum_up(self, seconds: float) -> None:
        """Prints the totals of the run, unless the user has asked for quiet."""
        rows = f"{self._rows_by_status.total():,} {self._unit}"
        counts = [f"{count:,} {status}" for status, count in self._rows_by_status.most_common()]
        if counts:
            rows += f" ({', '.join(counts)})"
        parts = f"{self._parts_written:,} written, {self._parts_skipped:,} skipped"
        self.note(f"{rows} in {seconds:.1f} s; parts: {parts}")

    def _count(self, counts: dict[str, int]) -> None:
        self._rows_by_status.update(counts)
        self._bar.update(sum(counts.values()))


def _is_bar_hidden(progress: str, is_quiet: bool) -> bool | None:
    """The value for tqdm's `disable`. None hides the bar only if it is not on a terminal."""
    if progress == "always":
        return False
    if progress == "never" or is_quiet:
        return True
    return None
