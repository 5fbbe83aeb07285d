"""What git's settings mean for history. Git is asked only when a file of settings has changed."""

import os
from typing import NamedTuple

from waypost.files import stable_stamp, stamp
from waypost.layout import Layout
from waypost.repo.git.command import Git
from waypost.repo.git.head import head_state
from waypost.store.cache import Cache
from waypost.text.digests import digest
from waypost.values.remote import Forge, Remote

_IGNORE_REVS = ".git-blame-ignore-revs"
_NAME = "history-setup"


class Setup(NamedTuple):
    remote: Remote | None
    may_be_github: bool  # also where the remote's name says nothing of its forge
    ignore_revs: list[str]  # files, absolute or from the root
    mailmaps: list[str]


def history_state(layout: Layout) -> str:
    """A text that changes whenever HEAD's history does."""
    names = ("refs/replace", "shallow", "info/grafts")
    return f"{head_state(layout)} {[stamp(layout.repository / name) for name in names]}"


def setup_of(git: Git, layout: Layout, cache: Cache, *, names_api: bool) -> Setup:
    """A person who `names_api` has said that the remote is on a GitHub."""
    variables = sorted(item for item in os.environ.items() if item[0].startswith("GIT_CONFIG"))
    given = digest(f"{names_api} {variables}", 12).hex()
    match cache.get(_NAME):
        case [source, stamps, [remote, *rest]] if source == given and all(
            stamp(file) == then for file, then in stamps.items()
        ):
            return Setup(remote and Remote(Forge(remote[0]), *remote[1:]), *rest)
    from waypost.repo.git.config import read_config
    from waypost.repo.git.remotes import MARKERS, remote_of

    config = read_config(git, layout, "blame.ignorerevsfile", "mailmap.file")
    files = [*config.files, *(layout.root / name for name in MARKERS)]
    stamps = {str(file): stable_stamp(file) for file in files}
    remote = remote_of(git, Forge.GITHUB if names_api else None)
    guess = remote or remote_of(git, Forge.GITHUB)
    setup = Setup(
        remote,
        guess is not None and guess.forge == Forge.GITHUB,
        [_IGNORE_REVS, *_paths(config.values["blame.ignorerevsfile"])],
        [".mailmap", *_paths(config.values["mailmap.file"])],
    )
    if not git.faults:
        cache.update({_NAME: [given, stamps, setup]})
    return setup


def _paths(values: list[str]) -> list[str]:
    """As in git, an empty value takes back those before it."""
    kept = values[len(values) - values[::-1].index("") :] if "" in values else values
    return [os.path.expanduser(value.removeprefix(":(optional)")) for value in kept]
