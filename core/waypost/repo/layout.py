"""Where a project's files live. Found by reading git's own files, without running it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError

FOLDER = ".waypost"
CARDS = ".waypost/cards"
CONFIG = ".waypost/config.toml"
DISMISSED = ".waypost/dismissed"
IGNORE = ".waypostignore"


class Layout(NamedTuple):
    root: Path
    git_dir: Path | None  # this worktree's own
    common_dir: Path | None  # shared by all worktrees
    local: Path  # one person's stores, shared by all worktrees

    @property
    def initialized(self) -> bool:
        return (self.root / FOLDER).is_dir()

    def not_initialized(self) -> InputError:
        advice = "Run `waypost init` there first."
        if self.git_dir and (self.git_dir / "info/sparse-checkout").exists():
            advice += f" If the sparse checkout hides it, run `git sparse-checkout add {FOLDER}`."
        return InputError("not-initialized", f"{self.root} has no {FOLDER} folder. {advice}")

    @property
    def derived(self) -> Path:
        """The indexes and caches of every worktree. Deleting them loses nothing."""
        return self.local / "derived"

    def hide_local(self) -> None:
        """Outside git the stores sit under `.waypost/`: keep them out of a later `git add`."""
        if self.local.parent != self.root / FOLDER:
            return
        if os.path.realpath(self.local) != str(self.local):
            advice = "Replace the link with a folder, or set WAYPOST_HOME."
            raise InputError("symlink", f"{self.local} is behind a symbolic link. {advice}")
        with suppress(OSError):
            self.local.mkdir(mode=0o700, exist_ok=True)
            with open(self.local / ".gitignore", "x") as file:
                file.write("*\n")

    @property
    def journal_seal(self) -> Path:
        """Outside the local folder where possible, so that deleting the folder is noticed."""
        if self.local.parent == self.common_dir:
            return self.local.with_name("waypost.seal")
        return self.local / "journal.seal"

    @property
    def worktree_name(self) -> str:
        linked = self.git_dir is not None and self.git_dir != self.common_dir
        return f"linked-{self.git_dir.name}" if self.git_dir and linked else "main"


def card_id(path: str) -> str | None:
    """The id of the card at a path from the root. None for a file that is not meant as one."""
    folder, _, name = path.rpartition("/")
    is_card = folder == CARDS and name[-3:].lower() == ".md" and name[0] != "."
    return name[:-3].lower() if is_card and name != "README.md" else None


def find_layout(start: str | os.PathLike[str]) -> Layout:
    """The git worktree around `start`; else the nearest Waypost project; else `start` itself."""
    here = Path(os.path.realpath(start))
    if not os.path.isdir(here):
        raise InputError("no-folder", f'No folder "{start}". Check the path.')
    folders = (here, *here.parents)
    for root in folders:
        if git_dir := _git_dir(root):
            common = _pointer(git_dir / "commondir", git_dir) or git_dir
            return Layout(root, git_dir, common, _local(common, common / "waypost"))
    root = next((folder for folder in folders if _is_project(folder)), here)
    return Layout(root, None, None, _local(root, root / FOLDER / "local"))


def _is_project(folder: Path) -> bool:
    return os.path.isdir(folder / CARDS) or os.path.isfile(folder / CONFIG)


def _git_dir(root: Path) -> Path | None:
    dot_git = root / ".git"
    found = dot_git if os.path.isdir(dot_git) else _pointer(dot_git, root, "gitdir:")
    return found if found and os.path.lexists(found / "HEAD") else None


def _pointer(file: Path, base: Path, prefix: str = "") -> Path | None:
    try:
        target = os.fsdecode(file.read_bytes()).removeprefix(prefix).strip()
        return Path(os.path.realpath(base / target))
    except (OSError, ValueError):
        return None


def _local(repository: Path, default: Path) -> Path:
    home = os.environ.get("WAYPOST_HOME")
    if not home:
        return default
    from hashlib import sha256

    name = repository.parent.name if repository.name == ".git" else repository.name
    digest = sha256(os.fsencode(repository)).hexdigest()[:12]
    return Path(home).expanduser().absolute() / f"{name}-{digest}"
