"""Whether a hook has nothing to say, from the summary alone.

Most events have no news, and a full answer is mostly imports. So this imports no store, no record
and not even `pathlib`. It may miss a silence, but it never mistakes news for one.
"""

import os
import re
from collections import Counter
from itertools import accumulate

from waypost import limits
from waypost.agents import summary as keys
from waypost.agents.conversation import Conversation, file_key, name_of, stored_in
from waypost.agents.summary import Summary
from waypost.files import read_regular
from waypost.records.cited_names import TAIL, cited_names, lines_with
from waypost.text.source import SourceText, decode
from waypost.values.event import HookEvent


def has_no_news(event: HookEvent, summary: Summary) -> bool:
    """The summary must be fresh."""
    header, is_edit = summary.header, event.moment == "before-edit"
    # An edit that was made is recorded as activity, and a commit may earn a hint.
    if not is_edit and (event.moment != "after-tool" or event.edits or event.commits):
        return False
    file = os.path.join(header["conversations"], name_of(header["worktree"], event))
    told = Conversation(stored_in(file))
    if told.owed or told.restarted or (told.owes_briefing and header["has_work"] and not is_edit):
        return False
    if told.delivered and told.version != header["version"]:
        return False
    files = {*(read.path for read in event.reads), *(edit.path for edit in event.edits)}
    return not _may_hold_an_error(summary, event.text) and all(
        _file_has_no_news(event, summary, told, given) for given in files
    )


def _file_has_no_news(event: HookEvent, summary: Summary, told: Conversation, given: str) -> bool:
    root = summary.header["root"]
    given_path = os.path.normpath(os.path.join(event.cwd or root, given.replace("\\", "/")))
    real = os.path.realpath(given_path)
    path = real.removeprefix(os.path.join(root, "")).replace(os.sep, "/")
    edits = [edit for edit in event.edits if edit.path == given]
    if not edits and not os.path.isfile(real):
        return os.path.isabs(given_path)  # any word of a command may be given as a read
    data = read_regular(real, limits.SOURCE_BYTES) or b""
    # A disk may spell other letters in another way than a card does.
    if os.path.isabs(path) or not path.isascii() or len(data) > limits.SOURCE_BYTES:
        return False
    text = decode(data) or ""
    if summary.has(keys.MOVED_TO, path):
        return False
    is_exhausted = (
        file_key(real, summary.header["ignore"], summary.header["version"]) in told.exhausted
    )
    if not (is_exhausted or _is_unrecorded(summary, told, path, text)):
        return False
    if not edits:
        return True
    from waypost.agents.edits import EditedFile

    return not _may_trip(summary, *EditedFile(path, edits, SourceText(path, text)).change())


def _is_unrecorded(summary: Summary, told: Conversation, path: str, text: str) -> bool:
    """Whether nothing is pinned to the file or cited in it, and its scopes are all known."""
    folders = list(accumulate(path.split("/"), "{}/{}".format))
    if summary.has(keys.PINNED, *folders):
        return False
    if scopes := set(summary.rows(keys.SCOPE, ["", *folders[:-1]])):
        known = {(keys.number_of(id), 1) for id in told.delivered}
        if not scopes <= known:
            return False
    tails = [tail for tail in set(re.findall(TAIL, text)) if summary.has(keys.TAIL, tail)]
    suspects = lines_with(text, [*summary.header["signs"], *map(str.lower, tails)])
    lines = text.split("\n") if suspects else []
    return not any(summary.has(keys.NAME, *cited_names(lines[at])) for at in suspects)


def _may_hold_an_error(summary: Summary, output: str) -> bool:
    if not output:
        return False
    from waypost.tripwires.failures import words_of

    return summary.has(keys.ERROR, *set(words_of(output)))


def _may_trip(summary: Summary, after: SourceText, before: SourceText | None) -> bool:
    """The first stage of `SuspectIndex`: enough of a dead end's keys, or a word of a pattern."""
    from waypost.tripwires.grams import EXACT, SHAPE
    from waypost.tripwires.screen import changed_tokens
    from waypost.tripwires.terms import token_words

    lines = changed_tokens(after, before)
    grams = {gram for kind in (SHAPE, EXACT) for line in kind.by_line(lines) for gram in line}
    votes = Counter(summary.rows(keys.GRAM, map("{:x}".format, grams)))
    words = {word for token in set().union(*lines) for word in token_words(token)}
    is_voted_for = any(given >= needed for (_, needed), given in votes.items())
    return is_voted_for or summary.has(keys.WORD, *words)
