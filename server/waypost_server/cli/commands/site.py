"""`site`: a static site of the team's memory."""

from waypost.operations.maintenance import note_site
from waypost.operations.publish import team_memory
from waypost.plural import count
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.site.build import build
from waypost_server.site.folder import SiteFolder


@command(
    arg("dir", metavar="DIR", help="a new or empty folder, or one that holds an earlier site"),
    examples=["waypost site ../memory"],
)
def site(call: Call) -> Reply:
    """It has the cards and ADRs, and excerpts of the code that they are pinned to.
    Private records, candidates and work state are left out."""
    folder = SiteFolder(call.folder / call.args.dir)
    memory = team_memory(call.project)
    build(memory, call.project.root, folder, call.progress)
    note_site(call.project, folder.root)
    if memory.value.is_shallow:
        call.warn("This clone is shallow, so histories are cut short. Run `git fetch --unshallow`.")
    index, records = folder.root / "index.html", len(memory.value.records)
    text = f"Wrote a site of {count(records, 'record')}. Open {index.as_uri()}"
    return Reply({"index": str(index), "records": records}, text)
