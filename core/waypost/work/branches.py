"""Which branch work state belongs to."""

from typing import NamedTuple

from waypost.repo.git import refs
from waypost.repo.git.command import Git
from waypost.repo.layout import Layout
from waypost.store.lock import FileLock

_PATIENCE = 5.0


class Branch(NamedTuple):
    key: str  # survives a rename, and is not reused with the name
    name: str


class Branches:
    def __init__(self, layout: Layout, git: Git) -> None:
        self._layout = layout
        self._git = git
        self._tagging = FileLock(layout.local / "branches.lock")

    def current(self) -> Branch:
        name = refs.branch_name(self._layout, self._git)
        if name is not None:
            return self.named(name)
        if self._layout.git_dir is None:
            return Branch("folder", "this folder")
        return Branch(f"detached:{self._layout.worktree_name}", "detached HEAD")

    def named(self, name: str) -> Branch:
        """An untagged branch has no work state, unless `.git` was read-only when it was saved."""
        return Branch(refs.branch_tags(self._layout).get(name, f"untagged:{name}"), name)

    def claim(self, name: str | None = None) -> Branch:
        """The current or the named branch, about to be given work state."""
        current = self.current()
        branch = self.named(name) if name else current
        untagged = branch.key.startswith("untagged:")
        if untagged and (branch == current or refs.branch_exists(branch.name, self._git)):
            with self._tagging.held(True, _PATIENCE):  # two first writers must agree on one tag
                if self.named(branch.name) == branch:
                    refs.tag_branch(branch.name, self._git)
            return self.named(branch.name)
        return branch
