"""The person's token for one host. It is only ever held in memory."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from waypost.history.forge.access import Api
from waypost.repo.git.credentials import saved_password


def token_for(api: Api, seconds: float) -> str | None:
    """From the environment, GitHub's CLI or git's credential helper, each given `seconds`."""
    found = (token.strip() for token in _candidates(api, seconds)) if api.is_private else ()
    return next((token for token in found if re.fullmatch(r"[!-~]+", token)), None)


def _candidates(api: Api, seconds: float) -> Iterator[str]:
    yield from (os.environ.get(name, "") for name in api.variables)
    yield _from_gh(api.host, seconds)
    yield saved_password(api.url.partition(":")[0], api.host, seconds)


def _from_gh(host: str, seconds: float) -> str:
    program = shutil.which("gh")
    # Windows looks in the current folder first, where a clone could keep a gh.exe.
    if program and os.path.isabs(program):
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.run(
                [program, "auth", "token", "--hostname", host],
                input=b"",
                capture_output=True,
                timeout=seconds,
                check=True,
            ).stdout.decode(errors="replace")
    return ""
