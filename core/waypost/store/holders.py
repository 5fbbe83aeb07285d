"""Which process holds a lock, and whether it will ever let go. Asked only after a wait."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path


def holders_of(file: str) -> list[int]:
    """Linux lists them all. Elsewhere only a writer is known, by the id that it left."""
    with suppress(OSError):
        inode = f":{os.stat(file).st_ino}"
        locks = (line.split() for line in Path("/proc/locks").read_text().splitlines())
        held = [int(lock[4]) for lock in locks if lock[1] == "FLOCK" and lock[5].endswith(inode)]
        return [pid for pid in held if pid > 0]
    with suppress(OSError, ValueError), open(file, "rb", buffering=0) as opened:
        opened.seek(1)
        return [int(opened.read())]
    return []


def is_suspended(pid: int) -> bool:
    """As by Ctrl-Z, or a debugger."""
    with suppress(OSError):
        if sys.platform == "linux":
            return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] in (b"T", b"t")
        if sys.platform != "win32":
            command = ["/bin/ps", "-o", "stat=", "-p", str(pid)]
            return subprocess.run(command, capture_output=True, check=False).stdout[:1] == b"T"
    return False
