"""The main line: the ref by which a team's merges arrive. It is a local branch only if asked."""

from pathlib import Path
from typing import NamedTuple

from waypost.files import UNSTABLE, stable_stamp, stamp
from waypost.layout import common_dir_of, git_dir_of
from waypost.repo.git.command import Git
from waypost.repo.git.refs import read_git_file

# In a fork, `origin` is one person's own.
_DEFAULTS = tuple(
    f"refs/remotes/{remote}/{branch}"
    for remote in ("upstream", "origin")
    for branch in ("HEAD", "main", "master")
)
# What a short name may stand for, in git's own order.
_SPELLINGS = (
    *("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}"),
    *("refs/remotes/{}", "refs/remotes/{}/HEAD"),
)

Stamps = tuple[tuple[str, int], ...]


class MainLine(NamedTuple):
    ref: str = ""  # empty if this clone has none
    tip: str = ""
    stamps: Stamps = ()  # of files, one of which changes whenever the others may have

    @property
    def is_current(self) -> bool:
        return bool(self.stamps) and all(stamp(file) == known for file, known in self.stamps)


def main_line(git: Git, named: str = "") -> MainLine:
    """The ref that is `named`, or else the default branch of `upstream` or of `origin`."""
    if not git.present or (own := git_dir_of(git.root)) is None:
        return MainLine()
    spelled = (spelling.format(named) for spelling in _SPELLINGS)
    usable = (ref for ref in spelled if ref.startswith("refs/") and ref.isprintable())
    wanted = list(usable if named else _DEFAULTS)
    stamps = tuple((str(file), stable_stamp(file)) for file in _files(common_dir_of(own), wanted))
    listing = git.ask("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *wanted)
    if listing is None:  # no file tells when git will answer again
        return MainLine(stamps=((str(own), UNSTABLE),))
    found = {words[0]: words[1:] for words in map(str.split, listing.splitlines())}
    for ref in filter(found.__contains__, wanted):
        tip, *target = found[ref]
        return MainLine(target[0] if target else ref, tip, stamps)
    return MainLine(stamps=stamps)


def fetch_stamps(git: Git) -> Stamps:
    """What changes when a partial clone fetches objects that it lacked."""
    own = git_dir_of(git.root)
    packs = [common_dir_of(own) / "objects/pack"] if own else []
    return tuple((str(folder), stable_stamp(folder)) for folder in packs)


def blobs_under(git: Git, commit: str, folder: str) -> dict[str, str]:
    """The blob of each file that a commit has in a folder."""
    entries = (entry.split("\t", 1) for entry in git.paths("ls-tree", "-rz", commit, "--", folder))
    return {path: head.split()[2] for head, path in entries}


def put_branch_here(git: Git, name: str) -> None:
    """For the demo's own repository. No other's branches are ever moved."""
    git.run("checkout", "--quiet", "-B", name)


def _files(common: Path, refs: list[str]) -> list[Path]:
    loose = [ref for ref in refs if ".." not in ref]
    heads = (read_git_file(common / ref) for ref in loose if ref.endswith("/HEAD"))
    targets = [head.removeprefix("ref: ") for head in heads if head.startswith("ref: refs/")]
    names = dict.fromkeys([*loose, *targets, "packed-refs", "reftable/tables.list"])
    return [common / name for name in names]
