"""What a host reports and what Waypost answers, in words that no host owns."""

from typing import Literal, NamedTuple

from waypost.values.pin import Place

# At a `restart` the agent has lost what it was told, to compaction or to being cleared.
Moment = Literal["start", "restart", "prompt", "before-edit", "after-tool", "stop", "end"]


class Edit(NamedTuple):
    """A change to one file: its whole new text, a replacement, one hunk of a patch, or a cell."""

    path: str
    new: str
    old: str | None = None  # None if `new` is the whole file
    every: bool = False  # replace each occurrence, not only the first
    below: tuple[str, ...] | None = None  # of a hunk: the lines to pass before looking for `old`
    moved_to: str | None = None
    cell: str | None = None  # in a notebook: the id of the cell that `new` replaces, or "" to add


class HookEvent(NamedTuple):
    """One moment of an agent's work.

    Its paths are as the host gave them: absolute, or from `cwd`.
    """

    moment: Moment
    host: str
    conversation: str = ""
    subagent: str = ""
    id: str = ""  # the host's own, where it has one
    cwd: str = ""
    text: str = ""  # a prompt, or what a failed command printed
    reads: tuple[Place, ...] = ()
    edits: tuple[Edit, ...] = ()
    commits: bool = False  # whether the command ran `git commit`, and is not known to have failed
    room: int = 0  # characters of context that the answer can carry; at some moments, none


class Answer(NamedTuple):
    """What a hook replies.

    There is no way to say "allow", which would skip the host's own permission prompt.
    """

    context: str = ""  # for the agent
    denial: str = ""  # why the edit must not be made
    notice: str = ""  # for the person
