"""Keeping one person's stores with their repository, when its place or its kind changes.

They are brought along after `git init` in a Waypost folder, after a worktree's link is mended, and
when a repository that uses `WAYPOST_HOME` is moved or copied.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.layout import LOCAL, Layout, has_journal, home_folder, named_home, read_pointer
from waypost.repo.git.command import Git, GitError
from waypost.store.lock import FileLock

_SEAL = "journal.seal"


class _Earlier(NamedTuple):
    folder: Path
    is_in_use: bool = False  # by the repository that this one was copied from


def follow(layout: Layout, git: Git, lock_timeout: float) -> list[Path]:
    """Bring the stores here. Returns the folders whose journal could not be, as one is here."""
    strays = []
    before_git = layout.has_stores_from_before_git and _is_own(layout.root, git)
    for earlier in _earlier_places(layout, before_git=before_git):
        with suppress(OSError, StoreError):  # read-only, or held: then it is a stray
            _bring(earlier, layout, lock_timeout)
        if has_journal(earlier.folder) and not earlier.is_in_use:
            strays.append(earlier.folder)
    if layout.home and not strays and has_journal(layout.local) and layout.noted != layout.pointer:
        layout.note_home()
    if layout.home and before_git and not strays:
        with suppress(OSError):
            _tidy(layout.root / LOCAL)
    # An earlier release started one for each value of WAYPOST_HOME.
    home = named_home()
    others = [layout.local_without_home, *([home_folder(home, layout.repository)] if home else [])]
    return [
        *strays,
        *(folder for folder in others if folder != layout.local and has_journal(folder)),
    ]


def _earlier_places(layout: Layout, *, before_git: bool) -> list[_Earlier]:
    outside_git = layout._replace(git_dir=None, common_dir=None)
    places = [_Earlier(layout.root / LOCAL)] if before_git else []
    if layout.home is None:
        return places
    places += [_Earlier(home_folder(layout.home, layout.root))] if layout.git_dir else []
    for then in (layout, outside_git) if before_git else (layout,):
        if pointer := read_pointer(then.home_pointer):
            original = pointer.repository / then.home_pointer.relative_to(then.repository)
            is_copy = read_pointer(original) == pointer and not original.samefile(then.home_pointer)
            places.append(_Earlier(layout.home / pointer.local.name, is_copy))
    return [p for p in dict.fromkeys(places) if p.folder != layout.local and p.folder.is_dir()]


def _is_own(root: Path, git: Git) -> bool:
    """Whether the stores in the work tree were made here. A clone could bring somebody else's."""
    if os.path.realpath(root / LOCAL) != str(root / LOCAL):
        return False
    try:
        from waypost.repo.changed import staged_paths

        tracked = staged_paths(git, None)
    except GitError:
        return False
    return not any(f"{path.lower()}/".startswith(f"{LOCAL}/") for path in tracked)


def _bring(earlier: _Earlier, layout: Layout, lock_timeout: float) -> None:
    layout.make_local()
    with (
        FileLock(earlier.folder / "journal.lock").held(True, lock_timeout),
        FileLock(layout.local / "journal.lock").held(True, lock_timeout),
    ):
        is_taken = has_journal(layout.local) or layout.journal_seal.exists()
        if is_taken and has_journal(earlier.folder):
            return
        # By name, so the journal goes before its seal: without one it is only checked again.
        for path in sorted(filter(_is_lasting, earlier.folder.iterdir())):
            target = layout.journal_seal if path.name == _SEAL else layout.local / path.name
            if not target.exists():
                _copy(path, target) if earlier.is_in_use else shutil.move(path, target)
    if not earlier.is_in_use:
        _tidy(earlier.folder)


def _tidy(folder: Path) -> None:
    """Remove a folder that holds nothing lasting any more."""
    if not any(map(_is_lasting, folder.iterdir())):
        shutil.rmtree(folder)


def _copy(path: Path, target: Path) -> None:
    """It appears whole or not at all."""
    partial = target.with_name(f".{target.name}.partial")
    if path.is_dir():
        shutil.copytree(path, partial, dirs_exist_ok=True)
    else:
        shutil.copy2(path, partial)
    partial.rename(target)


def _is_lasting(path: Path) -> bool:
    return path.name not in ("derived", "home", ".gitignore") and ".lock" not in path.name
