"""The health of what Waypost relies on: git, and the project's ignore rules."""

from collections.abc import Iterator

from waypost.maintenance.health import Symptom
from waypost.project import Project
from waypost.repo.git.command import INCOMPLETE, PARTIAL_CLONE, NotFetched
from waypost.repo.git.log import is_partial
from waypost.repo.git.refs import head_commit


def examine(project: Project) -> Iterator[Symptom]:
    """A partial clone is somebody's choice, so it is only advice."""
    yield from (Symptom("bad-ignore-rule", why, True) for why in project.tree.ignore.mistakes())
    git = project.git
    if git.present:
        head_commit(git)  # which notes a refusal
        if is_partial(git):
            yield Symptom(INCOMPLETE, str(PARTIAL_CLONE))
        faults = (fault for fault in git.faults.values() if not isinstance(fault, NotFetched))
        yield from (Symptom(fault.code, fault.message, fails=True) for fault in faults)
