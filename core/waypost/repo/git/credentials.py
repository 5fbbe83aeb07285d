"""What a person's own credential helper holds for a host."""

import os
import re
import subprocess
from contextlib import suppress

from waypost.repo.git.command import git_program, safe_environment

# Without a repository, git reads no settings of a clone, which could name any program as a helper.
_FILL = (f"--git-dir={os.devnull}", "-c", "credential.interactive=false", "credential", "fill")
_NO_PROMPT = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "GCM_INTERACTIVE": "never"}


def saved_password(protocol: str, host: str, seconds: float) -> str:
    """Empty if there is none. Nobody is prompted."""
    with suppress(OSError, subprocess.SubprocessError):
        filled = subprocess.run(
            [git_program(), *_FILL],
            input=f"protocol={protocol}\nhost={host}\n\n".encode(),
            env=safe_environment() | _NO_PROMPT,
            cwd=os.path.expanduser("~"),
            capture_output=True,
            timeout=seconds,
            check=True,
        )
        if found := re.search(r"(?m)^password=(.*)", filled.stdout.decode(errors="replace")):
            return found[1]
    return ""
