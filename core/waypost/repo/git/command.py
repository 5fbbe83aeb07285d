"""The one way git is run: read-only, offline, and deaf to config that would start a program.

Never run `status`, or `diff` against the work tree: both run clean filters whatever the flags.
Read blobs and compare them with the work tree here instead.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from waypost.errors import WaypostError

SAFE_OPTIONS = (
    "--no-pager",
    "--no-optional-locks",
    "--literal-pathspecs",
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.quotePath=false"),
    *("-c", "log.showSignature=false"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
    *("-c", "color.ui=false"),
)
# For `log -p`, `show` and `diff-tree`.
SAFE_DIFF = ("--no-ext-diff", "--no-textconv")

_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


REFUSED, INCOMPLETE = "git-refused", "git-incomplete"
_REFUSAL = r"not a git repository|bad (\w+ )?config|repo version|unknown repository extension"
_LACK = r"promisor|lazy fetch|unable to read|could not read|bad tree|bad object HEAD|is corrupt"
PARTIAL_CLONE = (
    "This partial clone lacks some of its history's files, and Waypost never fetches, so answers "
    "from history are incomplete. `git fetch --refetch --no-filter` brings them."
)


class GitError(WaypostError):
    """Git is missing, or refused."""


def safe_environment(*, keep_index: bool = False) -> dict[str, str]:
    """The environment that git runs in.

    `keep_index` is for reading what is staged from inside a pre-commit hook.
    """
    dropped = {name for name in _REDIRECTING if not (keep_index and name == "GIT_INDEX_FILE")}
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    # Without a protocol, a partial clone cannot fetch what it lacks.
    return kept | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


class Git:
    """Git for one worktree. `present` is false for a project outside git."""

    def __init__(self, root: Path, *, present: bool = True, keep_index: bool = False) -> None:
        self.root = root
        self.present = present
        self._keep_index = keep_index
        # By code, the failures that are the repository's and not one question's. A caller may go on
        # without git's answer, and then these are the warnings that say why it has less to tell.
        self.faults: dict[str, GitError] = {}

    def require_usable(self) -> None:
        """Before blaming what was asked for, raise the reason why git can answer nothing."""
        if REFUSED in self.faults:
            raise self.faults[REFUSED]

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        import subprocess

        try:
            done = subprocess.run(
                self._command(args),
                cwd=self.root,
                input=stdin,
                capture_output=True,
                env=safe_environment(keep_index=self._keep_index),
                check=False,
            )
        except OSError as error:
            raise self._cannot_start(error) from error
        if done.returncode:
            cause = _cause(done.stderr)
            failed = GitError("git-failed", f"git {_subcommand(args)} failed: {cause}")
            raise self._fault(done.stderr) or failed
        if args[0] != "config":  # which works outside a repository too
            self.faults.pop(REFUSED, None)
        return done.stdout

    def ask(self, *args: str) -> str | None:
        """The trimmed answer, or None where git has none."""
        try:
            return self.run(*args).decode(errors="replace").strip()
        except GitError:
            return None

    def paths(self, *args: str) -> list[str]:
        """The entries that a command given `-z` prints."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    @contextmanager
    def stream(self, *args: str) -> Iterator[IO[bytes]]:
        """Git's output as it comes. If git fails it ends early, and `faults` may say why."""
        import subprocess
        from tempfile import TemporaryFile

        with TemporaryFile() as errors:  # a pipe could fill, and stop git
            try:
                process = subprocess.Popen(
                    self._command(args),
                    cwd=self.root,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=safe_environment(keep_index=self._keep_index),
                )
            except OSError as error:
                raise self._cannot_start(error) from error
            with process:
                assert process.stdout
                try:
                    yield process.stdout
                finally:
                    process.kill()
                    errors.seek(0)
                    self._fault(errors.read())

    def blobs(self, names: Iterable[str], most_bytes: int | None = None) -> dict[str, bytes]:
        """The content of each object id or `REV:PATH` that names a blob git has."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        if most_bytes is not None and wanted:
            request = os.fsencode("".join(f"{name}\n" for name in wanted))
            sizes = self.run("cat-file", "--batch-check=%(objectsize)", stdin=request).splitlines()
            pairs = zip(wanted, sizes, strict=True)
            wanted = [name for name, size in pairs if size.isdigit() and int(size) <= most_bytes]
        if not wanted:
            return {}
        request = os.fsencode("".join(f"{name}\n" for name in wanted))
        reply, at, found = self.run("cat-file", "--batch", stdin=request), 0, {}
        for name in wanted:
            end = reply.index(b"\n", at)
            header, at = reply[at:end].split(), end + 1
            if header[-1].isdigit():
                size = int(header[-1])
                if header[1] == b"blob":
                    found[name] = reply[at : at + size]
                at += size + 1
        return found

    def _fault(self, stderr: bytes) -> GitError | None:
        """Note the repository's own fault, if git's complaint shows one."""
        said = _cause(stderr)
        if b"dubious ownership" in stderr or b"unsafe repository" in stderr:
            step = f'git config --global --add safe.directory "{self.root.as_posix()}"'
            cause = f"another user owns it. If you trust it, run `{step}`."
            return self._noted(REFUSED, f"Git refuses {self.root}, because {cause}")
        if re.search(_REFUSAL, said):
            return self._noted(
                REFUSED, f"Git refuses {self.root} ({said}). Try `git status` there."
            )
        if re.search(_LACK, said, re.I):
            is_partial = re.search("promisor|lazy fetch", stderr.decode(errors="replace"))
            return self._noted(INCOMPLETE, PARTIAL_CLONE if is_partial else _damaged(said))
        return None

    def _cannot_start(self, error: OSError) -> GitError:
        message = f"Cannot run git: {error.strerror}. Install it and put it on PATH."
        return self.faults.setdefault(REFUSED, GitError("no-git", message))

    def _noted(self, code: str, message: str) -> GitError:
        self.faults[code] = GitError(code, message)
        return self.faults[code]

    def _command(self, args: tuple[str, ...]) -> list[str]:
        if not self.present:
            raise GitError("no-git", f"{self.root} is not a git repository. Run `git init` first.")
        return [git_program(), *SAFE_OPTIONS, *args]


def _subcommand(args: tuple[str, ...]) -> str:
    return _subcommand(args[2:]) if args[0] == "-c" else args[0]


def git_program() -> str:
    """The git to run.

    Windows would look in the current folder first, where a clone could keep a git.exe.
    """
    if os.name == "nt":
        for folder in os.get_exec_path():
            if os.path.isabs(folder) and os.path.isfile(program := os.path.join(folder, "git.exe")):
                return program
    return "git"


def _cause(stderr: bytes) -> str:
    return " ".join(stderr.decode(errors="replace").split())[:300]


def _damaged(said: str) -> str:
    return f"Git lacks an object that this needs ({said}). `git fsck` says more."
