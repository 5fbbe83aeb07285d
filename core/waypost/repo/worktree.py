"""The project's files. Nothing is read from outside the root, or from an ignored path."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from waypost import limits
from waypost.errors import InputError, did_you_mean
from waypost.files import inside, read_regular
from waypost.layout import FOLDER, IGNORE
from waypost.privacy.ignore import IgnoreRules
from waypost.repo.git.command import Git, GitError
from waypost.text.source import SourceText, decode


def source_text(path: str, data: bytes | None) -> SourceText | None:
    """Bytes as source text. None for content that is missing, binary or past the size limit."""
    text = None if data is None or len(data) > limits.SOURCE_BYTES else decode(data)
    return None if text is None else SourceText(path, text)


def ignore_rules(root: Path) -> IgnoreRules:
    """The project's rules. A file of them that cannot be read is one of their problems."""
    file = inside(root, IGNORE)
    data = read_regular(file, limits.SOURCE_BYTES) if file else None
    if data is None:
        from waypost.repo.git.sparse import left_out_file

        data = left_out_file(root, IGNORE)
    text = None if data is None or len(data) > limits.SOURCE_BYTES else decode(data)
    rules = IgnoreRules(text or "", IGNORE)
    if text is None and os.path.lexists(root / IGNORE):
        cause = "It is unreadable, binary, too large or a link out of the project"
        rules.problems.append(f"{IGNORE}: {cause}, so its rules do nothing. Replace it.")
    return rules


def taken_paths(git: Git) -> list[str]:
    """The files that git tracks, or would take."""
    return git.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")


class Worktree:
    """The files that Waypost may read. Paths in and out are from the root, with forward slashes."""

    def __init__(self, root: Path, git: Git, ignore: IgnoreRules) -> None:
        self.root = root
        self.git = git
        self.ignore = ignore

    def relative(self, path: str, base: Path | None = None) -> str:
        """The project's spelling of a path that someone gave, absolute or from `base`."""
        given = posixpath.normpath(path.replace("\\", "/"))
        base = base or self.root
        if not os.path.lexists(base / given) and os.path.lexists(self.root / given):
            base = self.root
        real = inside(self.root, str(base / given))
        if real is None:
            message = f'"{path}" is outside the project at {self.root}.'
            raise InputError("outside-root", message, "Give a path inside it.")
        return self.spelled(real.relative_to(self.root).as_posix())

    def spelled(self, path: str) -> str:
        """The path as its folders list it. Many disks open `SRC/Pay.py` for `src/pay.py`."""
        if not os.path.lexists(self.root / path.swapcase()):
            return path
        folder = self.root
        for name in Path(path).parts:
            try:
                names = os.listdir(folder)
            except OSError:
                names = [name]
            twins = (other for other in sorted(names) if _folded(other) == _folded(name))
            folder /= name if name in names else next(twins, name)
        return folder.relative_to(self.root).as_posix()

    def file(self, path: str) -> Path | None:
        """Where the path really is, if Waypost may look there."""
        real = None if self.ignore.ignores(path) else inside(self.root, path)
        if real is None or self.ignore.ignores(real.relative_to(self.root).as_posix()):
            return None
        return real

    def exists(self, path: str) -> bool:
        file = self.file(path)
        return file is not None and os.path.exists(file)

    def read_bytes(self, path: str) -> bytes | None:
        """A file's bytes, up to one more than the size limit."""
        file = self.file(path)
        return None if file is None else read_regular(file, limits.SOURCE_BYTES)

    def read(self, path: str) -> SourceText | None:
        return source_text(path, self.read_bytes(path))

    def paths(self) -> list[str]:
        """Every tracked or new file that is not ignored, sorted. Some may be absent from disk."""
        try:
            found = taken_paths(self.git)
        except GitError:
            found = list(self._walk())
        own = f"{FOLDER}/"
        return sorted({p for p in found if not p.startswith(own) and not self.ignore.ignores(p)})

    def no_such_file(self, path: str) -> InputError:
        advice = did_you_mean(path, set(self.paths()) - {path}, "Check the path.")
        return InputError("unknown-path", f'No file "{path}" in this project.', advice)

    def _walk(self) -> Iterator[str]:
        for folder, folders, names in os.walk(self.root):
            prefix = f"{Path(folder).relative_to(self.root).as_posix()}/".removeprefix("./")
            folders[:] = [f for f in folders if not self.ignore.ignores(f"{prefix}{f}/")]
            yield from (prefix + name for name in names)


def _folded(name: str) -> str:
    """Disks that ignore case mostly ignore how an accent is composed, too."""
    from unicodedata import normalize

    return normalize("NFC", name).casefold()
