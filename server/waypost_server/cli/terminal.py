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

# A link's mark is new in each process, so that no text can forge one.
_LINK = "".join(chr(0xFDE0 + byte % 16) for byte in os.urandom(16))
_QUIET_SECONDS = 0.4


def _style(mark: str) -> Callable[[str], str]:
    return lambda text: f"{mark}{text}{_MARKS[0]}"


bold, dim, red, green, yellow, cyan = map(_style, _MARKS[1:])


def link(text: str, url: str | None) -> str:
    """Text that opens the address when it is clicked, in a terminal that can show links."""
    return f"{_LINK}{url} {text}{_LINK}" if url and shows_links() else text


def shows_links() -> bool:
    """A terminal that takes colours either knows OSC 8 or ignores it. Linux's console does not."""
    return _is_styled(sys.stdout) and os.environ.get("TERM") != "linux"


def _is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    stream = stream or sys.stdout
    text = redact(printable(text)).translate(_COLOURED if _is_styled(stream) else _PLAIN)
    if _LINK in text:
        import re

        marked, escaped = f"{_LINK}(https?://\\S+) (.*?){_LINK}", "\x1b]8;;\\1\a\\2\x1b]8;;\a"
        text = re.sub(marked, escaped, text).replace(_LINK, "")
    stream.write(text + end)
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
