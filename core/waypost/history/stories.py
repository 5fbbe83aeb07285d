"""An attempt, its revert and its return, from any one of them."""

from collections.abc import Callable, Iterable

from waypost.history import reverts
from waypost.history.reverts import IS, UNDOES
from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit, is_ancestor

_LONGEST = 5


class Stories:
    """`named` gives the commits that HEAD reaches and that have one of some `story_names`."""

    def __init__(self, git: Git, named: Callable[[list[str]], list[Commit]]) -> None:
        self._git = git
        self._named = named

    def of(self, commit: Commit) -> list[Commit]:
        """Oldest first: an attempt, its revert, its return, and so on. Usually only the commit."""
        story = [commit]
        while len(story) < _LONGEST and (earlier := self._before(story[0])):
            story.insert(0, earlier)
        while len(story) < _LONGEST and (later := self._after(story[-1])):
            story.append(later)
        return story

    def _before(self, commit: Commit) -> Commit | None:
        if reverts.undone_by(commit):
            return self._attempt(commit)
        first_try = self._nearest(commit, self._namesakes(commit), later=False)
        revert = first_try and self._revert(first_try)
        return revert if revert and self._return(revert) == commit else None

    def _after(self, commit: Commit) -> Commit | None:
        return self._revert(commit) or self._return(commit)

    def _revert(self, commit: Commit) -> Commit | None:
        undoing = self._named([UNDOES + name for name in reverts.names_of(commit)])
        own = (revert for revert in undoing if self._attempt(revert) == commit)
        return self._nearest(commit, own, later=True)

    def _attempt(self, revert: Commit) -> Commit | None:
        """The commit that the trailer names wins. After a rebase, a namesake stands in."""
        undone = reverts.undone_by(revert)
        for name in undone.names if undone else ():
            if found := self._nearest(revert, self._named([IS + name]), later=False):
                return found
        return None

    def _return(self, revert: Commit) -> Commit | None:
        """The next commit with the subject of what was reverted."""
        attempt = self._attempt(revert)
        if attempt is None or (
            reverts.undone_by(attempt) and not reverts.AGAIN.match(attempt.subject)
        ):
            return None
        return self._nearest(revert, self._namesakes(attempt), later=True)

    def _namesakes(self, commit: Commit) -> list[Commit]:
        """A short subject recurs by chance, unless one of the two says that it lands again."""
        gist = reverts.gist(commit.subject)
        found = self._named([IS + gist])
        if reverts.is_distinctive(gist) or reverts.AGAIN.match(commit.subject):
            return found
        return [other for other in found if reverts.AGAIN.match(other.subject)]

    def _nearest(self, commit: Commit, others: Iterable[Commit], *, later: bool) -> Commit | None:
        def precedes(one: Commit, other: Commit) -> bool:
            first, second = (one, other) if later else (other, one)
            if first.time != second.time:
                return first.time < second.time
            return first != second and is_ancestor(self._git, first.id, second.id)

        nearest = None
        for other in others:
            if precedes(commit, other) and (nearest is None or precedes(other, nearest)):
                nearest = other
        return nearest
