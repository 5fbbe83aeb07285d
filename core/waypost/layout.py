"""Where a project's files live. Found by reading git's own files, without running it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import Hint, InputError, StoreError, command_hint
from waypost.text.digests import digest

FOLDER = ".waypost"
CARDS = ".waypost/cards"
CONFIG = ".waypost/config.toml"
DISMISSED = ".waypost/dismissed"
FORMAT = ".waypost/format"
FORMAT_TEXT = "# From the commit that adds this file, a renamed ADR keeps its id.\n1.2\n"
IGNORE = ".waypostignore"
LOCAL = ".waypost/local"  # the local stores of a project outside git


class Pointer(NamedTuple):
    """What a repository notes of its stores in `WAYPOST_HOME`, so that any process finds them."""

    local: Path
    repository: Path  # where it was then

    def encode(self) -> bytes:
        return b"\0".join(map(os.fsencode, self))


class Layout(NamedTuple):
    root: Path
    git_dir: Path | None  # this worktree's own
    common_dir: Path | None  # shared by all worktrees
    local: Path  # one person's stores, shared by all worktrees
    home: Path | None = None  # WAYPOST_HOME, as it was when the stores were started
    has_broken_link: bool = False  # a worktree whose repository is out of reach
    inner: Path | None = None  # a project with a journal, around which git has since been set up
    unreachable: Path | None = None  # where the journal is, if that folder is out of reach

    @property
    def has_folder(self) -> bool:
        return (self.root / FOLDER).is_dir()

    def not_initialized(self) -> InputError:
        step = command_hint("Run {} there first.", "init")
        if self.inner:
            step = Hint(
                f"{self.inner} has one, with your journal, but a project is a whole repository. "
                f"Run `git init` in {self.inner}, or move its {FOLDER} to {self.root}."
            )
        return InputError("not-initialized", f"{self.root} has no {FOLDER} folder.", step)

    @property
    def derived(self) -> Path:
        """The indexes and caches of every worktree. Deleting them loses nothing."""
        return self.local / "derived"

    @property
    def repository(self) -> Path:
        return self.common_dir or self.root

    @property
    def local_without_home(self) -> Path:
        return self.common_dir / "waypost" if self.common_dir else self.root / LOCAL

    @property
    def pointer(self) -> Pointer:
        return Pointer(self.local, self.repository)

    @property
    def home_pointer(self) -> Path:
        if self.common_dir:
            return self.common_dir / "info/waypost-home"
        return self.root / LOCAL / "home"

    @property
    def spare_pointer(self) -> Path:
        """Where the note goes if the repository cannot be written to. No variable changes it."""
        name = digest(os.fsencode(self.repository), 12).hex()
        return Path(os.path.expanduser("~"), ".local/state/waypost", name)

    @property
    def noted(self) -> Pointer | None:
        pointer = read_pointer(self.home_pointer)
        if (
            pointer
            and self.git_dir is None
            and pointer.local != home_folder(pointer.local.parent, pointer.repository)
        ):
            return None  # it lies among the project's files, and may have come with them
        return pointer or (
            None if has_journal(self.local_without_home) else read_pointer(self.spare_pointer)
        )

    @property
    def has_stores_from_before_git(self) -> bool:
        folder = f"{self.root}/{LOCAL}"
        if self.git_dir is None or not os.path.isdir(folder):
            return False
        return (
            not os.path.isdir(self.local) or has_journal(folder) or os.path.isfile(f"{folder}/home")
        )

    @property
    def may_have_moved(self) -> bool:
        """Whether this repository's stores may be in another folder than `local`."""
        if self.has_broken_link:
            return False
        if self.home is None:
            return self.has_stores_from_before_git or "WAYPOST_HOME" in os.environ
        has_others = has_journal(self.local_without_home) or self.home != named_home(self.home)
        return has_others or self.noted != self.pointer or self.has_stores_from_before_git

    @property
    def is_current(self) -> bool:
        """False once the folder is deleted or moved, or has another repository or other stores."""
        try:
            now = find_layout(self.root)
        except InputError:
            return False
        return now[:4] == self[:4] and (self.git_dir is not None or self.has_folder)

    def make_local(self) -> None:
        """Make the folders of the local stores, and never the project's own."""
        if not self.is_current:
            cause = f"{self.root} was moved, deleted or given another repository while open."
            raise StoreError("project-moved", cause, "Open it again where it is now.")
        self.local.mkdir(mode=0o700, parents=self.home is not None, exist_ok=True)
        self.derived.mkdir(mode=0o700, exist_ok=True)

    def claim_local(self) -> None:
        """The same, before something lasting is stored: every process must look there from now."""
        self.make_local()
        if self.home and self.noted != self.pointer:
            self.note_home()

    def note_home(self) -> None:
        from waypost.files import write_atomically

        for file in (self.home_pointer, self.spare_pointer):
            with suppress(OSError):
                write_atomically(file, self.pointer.encode())
                if file.parent == self.root / LOCAL:
                    write_atomically(file.with_name(".gitignore"), b"*\n")
                return

    @property
    def journal_refusal(self) -> StoreError | None:
        """Why the journal cannot be used from here. No other may stand in for it."""
        if self.has_broken_link:
            return StoreError(
                "repository-unreachable",
                f"{self.root / '.git'} leads to a repository, "
                "with your journal, that is out of reach.",
                "Mount it, or if it has moved, run `git worktree repair` in its main checkout.",
            )
        if self.unreachable:
            return StoreError(
                "journal-unreachable",
                f"Your journal is in {self.unreachable}, which is out of reach.",
                "Mount it, or if it has moved, set WAYPOST_HOME to the folder above it.",
                f"If it is gone for good, delete {self._pointer_file} to start another.",
            )
        return None

    @property
    def _pointer_file(self) -> Path:
        return self.home_pointer if self.home_pointer.exists() else self.spare_pointer

    def hide_local(self) -> None:
        """Outside git the stores sit under `.waypost/`: keep them out of a later `git add`."""
        if self.local.parent != self.root / FOLDER:
            return
        if os.path.realpath(self.local) != str(self.local):
            advice = "Replace the link with a folder, or set WAYPOST_HOME."
            raise InputError("symlink", f"{self.local} is behind a symbolic link.", advice)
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

    def worktree_names(self) -> set[str]:
        """Of every worktree that git still knows."""
        linked = (self.repository / "worktrees").glob("*") if self.common_dir else ()
        return {"main", *(self._replace(git_dir=folder).worktree_name for folder in linked)}


def has_journal(local: str | Path) -> bool:
    return os.path.isfile(os.path.join(local, "journal", "data.mdb"))


def read_pointer(file: Path) -> Pointer | None:
    try:
        local, repository = os.fsdecode(file.read_bytes()).split("\0")
    except (OSError, ValueError):
        return None
    return Pointer(Path(local), Path(repository))


def card_id(path: str) -> str | None:
    """The id of the card at a path from the root. None for a file that is not meant as one."""
    name = path.rpartition("/")[2]
    is_card = path.startswith(f"{CARDS}/") and name[-3:].lower() == ".md" and "/." not in path
    return name[:-3].lower() if is_card and name != "README.md" else None


def find_layout(start: str | os.PathLike[str]) -> Layout:
    """The git worktree around `start`; else the nearest Waypost project; else `start` itself."""
    here = Path(os.path.realpath(start))
    if not os.path.isdir(here):
        raise InputError("no-folder", f'No folder "{start}".', "Check the path.")
    folders = (here, *here.parents)
    for depth, root in enumerate(folders):
        if git_dir := git_dir_of(root):
            layout = _layout(root, git_dir, common_dir_of(git_dir))
            if depth and not layout.has_folder:
                inner = (f for f in folders[:depth] if has_journal(_layout(f).local))
                return layout._replace(inner=next(inner, None))
            return layout
        if os.path.isfile(root / ".git") and _is_project(root):
            return _layout(root)._replace(has_broken_link=True)
    return _layout(next((folder for folder in folders if _is_project(folder)), here))


def _layout(root: Path, git_dir: Path | None = None, common: Path | None = None) -> Layout:
    """The stores stay where they were started, whatever WAYPOST_HOME says to this process."""
    layout = Layout(root, git_dir, common, root)
    layout = layout._replace(local=layout.local_without_home)
    pointer, home = layout.noted, named_home()
    if pointer is None and layout.has_stores_from_before_git:
        pointer = layout._replace(git_dir=None, common_dir=None).noted
    if pointer and _has_lasting_files(pointer.local):
        home = pointer.local.parent
        if pointer.repository == layout.repository:
            return layout._replace(local=pointer.local, home=home)
    elif _has_lasting_files(layout.local) or os.path.exists(layout.journal_seal):
        return layout
    elif pointer and not pointer.local.is_dir():
        was_moved = home and any(
            map(os.path.isdir, (home / pointer.local.name, home_folder(home, layout.repository)))
        )
        if not was_moved:
            return layout._replace(unreachable=pointer.local)
    return (
        layout._replace(local=home_folder(home, layout.repository), home=home) if home else layout
    )


def named_home(otherwise: Path | None = None) -> Path | None:
    home = os.environ.get("WAYPOST_HOME")
    return Path(home).expanduser().absolute() if home else otherwise


def _has_lasting_files(local: Path) -> bool:
    return any(os.path.exists(local / name) for name in ("journal", "journal.seal", "config.toml"))


def _is_project(folder: Path) -> bool:
    return os.path.isdir(folder / CARDS) or os.path.isfile(folder / CONFIG)


def git_dir_of(root: Path) -> Path | None:
    dot_git = root / ".git"
    found = dot_git if os.path.isdir(dot_git) else _pointer(dot_git, root, "gitdir:")
    return found if found and os.path.lexists(found / "HEAD") else None


def common_dir_of(git_dir: Path) -> Path:
    return _pointer(git_dir / "commondir", git_dir) or git_dir


def _pointer(file: Path, base: Path, prefix: str = "") -> Path | None:
    try:
        target = os.fsdecode(file.read_bytes()).removeprefix(prefix).strip()
        return Path(os.path.realpath(base / target))
    except (OSError, ValueError):
        return None


def home_folder(home: Path, repository: Path) -> Path:
    from hashlib import sha256

    name = repository.parent.name if repository.name == ".git" else repository.name
    return home / f"{name}-{sha256(os.fsencode(repository)).hexdigest()[:12]}"
