"""The commits that last changed some lines."""

from waypost.history.answer import History, PastCommit
from waypost.history.messages import explanation_of, issues_in
from waypost.pins.pin import Place
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.repo.git.command import SAFE_DIFF, Git


def last_changes(git: Git, place: Place) -> History:
    where = (f"-L{place.start},{place.end}:{place.path}",) if place.start else ("--", place.path)
    shape = ("-3", "-s", "-z", "--no-merges", "--format=%H%n%as%n%an%n%s%n%b")
    found = []
    for entry in filter(None, (git.ask("log", *SAFE_DIFF, *shape, *where) or "").split("\0")):
        id, date, author, subject, body = printable(redact(entry.lstrip())).split("\n", 4)
        reason, issues = explanation_of(body).text, issues_in(f"{subject}\n{body}")
        is_revert = subject.startswith("Revert")
        found.append(PastCommit(id, one_line(subject), reason, date, author, issues, is_revert))
    return History(tuple(found))
