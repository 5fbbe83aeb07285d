"""The one way git is run: read-only, offline, and deaf to config that would start a program.

Never run `status`, or `diff` against the work tree: both run clean filters whatever the flags.
Read blobs and compare them with the work tree here instead.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from waypost.errors import WaypostError, notice

if TYPE_CHECKING:
    from subprocess import Popen

# Each would start a program, or change what git prints. These are its defaults.
_SETTINGS = f"""
    core.fsmonitor=false core.hooksPath={os.devnull} core.quotePath=false
    color.ui=false color.diff=false color.grep=false i18n.logOutputEncoding=UTF-8
    log.showSignature=false log.follow=false log.showRoot=true log.decorate=false
    diff.orderFile={os.devnull} diff.relative=false diff.renames=true diff.renameLimit=1000
    diff.ignoreSubmodules=none diff.algorithm=myers submodule.recurse=false
    grep.lineNumber=false grep.column=false grep.fullName=false grep.patternType=basic
"""
SAFE_OPTIONS = (
    "--no-pager",
    "--no-optional-locks",
    "--literal-pathspecs",
    *(word for setting in _SETTINGS.split() for word in ("-c", setting)),
)
# For `log -p`, `show` and `diff-tree`.
SAFE_DIFF = ("--no-ext-diff", "--no-textconv")

# Variables that lead to another repository, or change what git matches or prints.
_DROPPED = (
    r"GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS|TRACE\w*)"
)


REFUSED, INCOMPLETE = "git-refused", "git-incomplete"
_REFUSAL = r"not a git repository|bad (\w+ )?config|repo version|unknown repository extension"
_LACK = r"promisor|lazy fetch|unable to read|could not read|bad tree|bad object HEAD|is corrupt"
PARTIAL_CLONE = notice(
    "This partial clone lacks some of its history's files, and Waypost never fetches, so answers "
    "from history are incomplete.",
    "`git fetch --refetch --no-filter` brings them.",
)
_DAMAGE = ("`git fetch --refetch` may bring it back.", "`git fsck` says more.")


class GitError(WaypostError):
    """Git is missing, or refused."""


class NotFetched(GitError):
    """A partial clone lacks an object, which is somebody's choice and no damage."""


def safe_environment(*, keep_index: bool = False) -> dict[str, str]:
    """The environment that git runs in.

    `keep_index` is for reading what is staged from inside a pre-commit hook.
    """
    kept = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("GIT_") and re.fullmatch(_DROPPED, name))
        or (keep_index and name == "GIT_INDEX_FILE")
    }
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

    def require_present(self) -> None:
        if not self.present:
            cause = f"{self.root} is not a git repository."
            raise GitError("no-git", cause, "Run `git init` first.")

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        with self._started(args) as process:
            output, errors = process.communicate(stdin)
        if process.returncode:
            raise self._failure(args, errors)
        if args[0] != "config":  # which works outside a repository too
            self.faults.pop(REFUSED, None)
        return output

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
        """Git's output as it comes. If git fails it ends early, and `faults` may say why.

        A caller that closes the stream says that it has read all of it, and has a failure raised.
        """
        from tempfile import TemporaryFile

        with TemporaryFile() as errors:  # a pipe could fill, and stop git
            with self._started(args, errors) as process:
                assert process.stdout
                yield process.stdout
                has_failed = process.stdout.closed and process.wait()
            errors.seek(0)
            said = errors.read()
        if has_failed:
            raise self._failure(args, said)
        self._fault(said)

    def sizes(self, names: Iterable[str]) -> dict[str, int]:
        """The size of each object that git has."""
        if not (wanted := [name for name in dict.fromkeys(names) if "\n" not in name]):
            return {}
        request = os.fsencode("".join(f"{name}\n" for name in wanted))
        sizes = self.run("cat-file", "--batch-check=%(objectsize)", stdin=request).splitlines()
        return {name: int(size) for name, size in zip(wanted, sizes, strict=True) if size.isdigit()}

    def lack_of(self, id: str) -> GitError:
        """The error for an object that git called missing. Before 2.45 it fails by itself."""
        if self.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
            return NotFetched(INCOMPLETE, PARTIAL_CLONE.cause, *PARTIAL_CLONE.hints)
        return GitError(INCOMPLETE, f"Git lacks the object {id}, which this needs.", *_DAMAGE)

    def blobs(self, names: Iterable[str], most_bytes: int | None = None) -> dict[str, bytes]:
        """The content of each object id or `REV:PATH` that names a blob git has."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        if most_bytes is not None:
            wanted = [name for name, size in self.sizes(wanted).items() if size <= most_bytes]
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

    @contextmanager
    def _started(
        self, args: Sequence[str], errors: IO[bytes] | None = None
    ) -> Iterator["Popen[bytes]"]:
        """Git, which does not outlive the block."""
        with self._start(args, errors) as process:
            try:
                yield process
            finally:
                process.kill()

    def _start(self, args: Sequence[str], errors: IO[bytes] | None = None) -> "Popen[bytes]":
        """The one place where git is started."""
        from subprocess import PIPE, Popen

        try:
            return Popen(
                self._command(args),
                cwd=self.root,
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors or PIPE,
                env=safe_environment(keep_index=self._keep_index),
            )
        except OSError as error:
            step = "Install it and put it on PATH."
            missing = GitError("no-git", f"Cannot run git: {error.strerror}.", step)
            raise self.faults.setdefault(REFUSED, missing) from error

    def _failure(self, args: Sequence[str], stderr: bytes) -> GitError:
        cause = f"git {_subcommand(args)} failed: {_cause(stderr)}"
        return self._fault(stderr) or GitError("git-failed", cause)

    def _fault(self, stderr: bytes) -> GitError | None:
        """Note the repository's own fault, if git's complaint shows one."""
        said = _cause(stderr)
        if b"dubious ownership" in stderr or b"unsafe repository" in stderr:
            step = f'git config --global --add safe.directory "{self.root.as_posix()}"'
            cause = f"Git refuses {self.root}, because another user owns it."
            fault = GitError(REFUSED, cause, f"If you trust it, run `{step}`.")
        elif re.search(_REFUSAL, said):
            fault = GitError(
                REFUSED, f"Git refuses {self.root} ({said}).", "Try `git status` there."
            )
        elif not re.search(_LACK, said, re.I):
            return None
        elif re.search(b"promisor|lazy fetch", stderr):
            fault = NotFetched(INCOMPLETE, PARTIAL_CLONE.cause, *PARTIAL_CLONE.hints)
        else:
            cause = f"Git lacks an object that this needs ({said})."
            fault = GitError(INCOMPLETE, cause, *_DAMAGE)
        self.faults[fault.code] = fault
        return fault

    def _command(self, args: Sequence[str]) -> list[str]:
        self.require_present()
        return [git_program(), *SAFE_OPTIONS, *args]


def _subcommand(args: Sequence[str]) -> str:
    return next(word for word in args if not word.startswith("-") and "=" not in word)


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
