"""Index in a child process, for a server: it would never get back the memory that this takes."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from waypost.progress import Progress
from waypost.project import Project


def index_in_child(root: Path, progress: Progress) -> None:
    """Have a child process bring the index up to date.

    A failure is passed over: the caller then meets it too, and knows how to report it.
    """
    import subprocess

    from waypost.store.probe import child_command

    command, nowhere = child_command(__name__, str(root)), subprocess.DEVNULL
    with (
        suppress(OSError, ValueError),
        subprocess.Popen(command, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere) as child,
    ):
        for line in child.stdout or ():
            progress(*json.loads(line))


def _report(what: str, done: int, total: int) -> None:
    """Send progress to the server. Once the server has gone this fails, and so ends the child."""
    print(json.dumps([what, done, total]), flush=True)


if __name__ == "__main__":
    import gc

    gc.disable()
    Project.open(sys.argv[1], progress=_report).refresh(sweep=True)
