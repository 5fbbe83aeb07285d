"""A progress bar that appears only when work turns out to be long, and only at a terminal."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.4


class ProgressBar:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled and sys.stderr.isatty()
        self._shows_at = time.monotonic() + _QUIET_SECONDS
        self._bar: Progress | None = None

    def __call__(self, what: str, done: int, total: int) -> None:
        """A total of 0 means that it is not known."""
        if done >= total > 0 or done == total == 0:
            self.close()
        elif self._enabled and time.monotonic() >= self._shows_at:
            bar = self._bar or self._start()
            bar.update(bar.task_ids[0], description=what, completed=done, total=total or None)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._bar = None

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bar.add_task("")
        self._bar.start()
        return self._bar
