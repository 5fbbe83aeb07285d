"""An agent's answer for a record whose code it has changed, or that is hard to find."""

from typing import NamedTuple

from waypost.errors import InputError, Notice, command_hint, notice
from waypost.notices import warn
from waypost.operations.base import operation
from waypost.operations.govern import why_no_merge
from waypost.project import Project
from waypost.records.write.amendment import Amender
from waypost.values.record import Authority, Entry, View
from waypost.values.review import Amendment, Verdict


class Amended(NamedTuple):
    view: View
    changed: bool
    card: str | None = None  # the file that was written, unless the record is in the journal
    instead: Notice | None = None  # for a record that no merge can retire: what to do


@operation
def amend(project: Project, given: Amendment) -> Amended:
    if not (given.verdict or given.when or given.at):
        raise InputError("usage", "Give a `verdict`, or phrases as `when`, or places as `at`.")
    if bool(given.verdict) != bool(given.reason.strip()):
        raise InputError("usage", "A `verdict` and its `reason` go together.")
    entry = project.catalog.find(given.id)
    if given.verdict == Verdict.OBSOLETE and (instead := _instead_of_retiring(project, entry)):
        return Amended(project.views.one(entry), changed=False, instead=instead)
    amender = Amender(
        project.catalog,
        project.writer,
        project.editor,
        project.locator,
        project.tree,
        project.views,
    )
    amended = amender.amend(entry, given)
    warn(*amender.notices)
    card = project.writer.load(amended).card_path
    return Amended(project.views.one(amended), amended != entry, card)


def _instead_of_retiring(project: Project, entry: Entry) -> Notice | None:
    id = entry.record.id
    if entry.authority == Authority.SOURCE:
        step = "Change its status in that file, and commit that with your change."
        return notice(f"{id} is read from {entry.path}.", step)
    cause = why_no_merge(project) if entry.path else f"{id} has no card, so no merge can retire it."
    step = "retire" if entry.in_force else "reject"
    return (
        notice(cause, command_hint("Tell the person, who can run {}.", step, id)) if cause else None
    )
