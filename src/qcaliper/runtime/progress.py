"""Progress on stderr, for the computations that turn out to be long."""

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.status import Status

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_LINES = 10.0


class Progress:
    """A status line that is redrawn on a terminal, and printed now and then anywhere else."""

    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._start = time.monotonic()
        self._next_line = QUIET_SECONDS
        self._status: Status | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._status is not None:
            self._status.stop()

    def show(self, text: str) -> None:
        """Say how far the work has come, unless it has only just begun."""
        elapsed = time.monotonic() - self._start
        if not self._enabled or elapsed < self._next_line:
            return
        line = f"{text} ({elapsed:.0f} s)"
        if sys.stderr.isatty():
            self._redraw(line)
        else:
            print(line, file=sys.stderr, flush=True)
            self._next_line = elapsed + _SECONDS_BETWEEN_LINES

    def counter(self, task: str, items: str, total: int | None) -> Callable[[int], None]:
        """A function that shows how many items are done."""
        out_of = "" if total is None else f" of {total:,}"
        return lambda done: self.show(f"{task}: {done:,}{out_of} {items}")

    def _redraw(self, line: str) -> None:
        from rich.console import Console

        if self._status is None:
            self._status = Console(stderr=True).status(line)
            self._status.start()
        self._status.update(line)
