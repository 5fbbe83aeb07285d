"""Writing to a terminal or a pipe, and asking at a terminal.

Styles are marked with Unicode noncharacters and become escapes only after the text is made safe,
so nothing that a user or a repository wrote can reach the terminal as an escape.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO

from waypost.privacy.display import printable
from waypost.privacy.secrets import redact

if TYPE_CHECKING:
    from rich.progress import Progress

_CODES = ("0", "1", "2", "31", "32", "33", "36")
_MARKS = [chr(0xFDD0 + number) for number in range(len(_CODES))]
_COLOURED = {ord(mark): f"\x1b[{code}m" for mark, code in zip(_MARKS, _CODES, strict=True)}
_PLAIN = dict.fromkeys(_COLOURED, "")

_QUIET_SECONDS = 0.4


def _style(mark: str) -> Callable[[str], str]:
    return lambda text: f"{mark}{text}{_MARKS[0]}"


bold, dim, red, green, yellow, cyan = map(_style, _MARKS[1:])


def say(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    stream = stream or sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR")
    styles = _COLOURED if coloured and os.environ.get("TERM") != "dumb" else _PLAIN
    stream.write(redact(printable(text)).translate(styles) + end)
    stream.flush()


def warn(text: str) -> None:
    say(f"{yellow('warning:')} {text}", sys.stderr)


def is_attended() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str) -> str:
    """A line of text. Empty at the end of input."""
    say(f"{bold(question)} ", end="")
    return sys.stdin.readline().strip()


def confirm(question: str, *, default: bool) -> bool:
    say(f"{bold(question)} {dim('[Y/n]' if default else '[y/N]')} ", end="")
    answer = sys.stdin.readline()
    return default if answer == "\n" else answer.strip().lower() in ("y", "yes")


def read_key() -> str:
    """One key, without waiting for Enter."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch().lower()
    import termios
    import tty

    descriptor = sys.stdin.fileno()
    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSANOW)
        return os.read(descriptor, 1).decode(errors="replace").lower()
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, before)


def prepare_streams() -> None:
    """Pipes carry UTF-8 on every system, and a terminal never fails on a character it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if sys.platform == "win32" and sys.stdout.isatty():
        os.system("")  # makes the console honour escapes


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
