"""`waypost.status`: how many records there are, and how many want attention."""

from waypost.operations.status import status
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.wording import without_flags


@command("status", NoArguments)
async def status_(call: Call, _: NoArguments) -> Json:
    found = await call.run(status)
    counts, degraded = found.counts, list(map(without_flags, found.degraded))
    call.say(
        f"Verified: {counts.verified}. Candidates: {counts.candidates}.",
        f"Need review: {counts.flagged_high}. Problems: {len(counts.problems)}.",
        *degraded,
    )
    return {
        "root": str(found.root),
        "verified": counts.verified,
        "candidates": counts.candidates,
        "needs_review": counts.flagged,
        "needs_review_high": counts.flagged_high,
        "problems": len(counts.problems),
        "degraded": degraded,
    }
