"""Connecting a coding agent, and saying which are connected."""

from attrs import frozen

from waypost.errors import InputError, command_hint
from waypost.project import Project
from waypost_server.integrations.set_up import SetUp, set_up
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.pages import agent


@frozen
class Chosen:
    host: str
    seen: str  # the digest of the diff on the page


@command("internal.agents", NoArguments)
async def agents(call: Call, _: NoArguments) -> list[Json]:
    return [
        {
            "host": host,
            "name": agent.name_of(host),
            "standing": agent.standing(status),
            "isLost": bool(status and not status.finds_waypost),
        }
        for host, status in (await call.run(agent.standings)).items()
    ]


@command("internal.setUpAgent", Chosen)
async def set_up_agent(call: Call, given: Chosen) -> Json:
    def apply(project: Project) -> SetUp:
        if agent.digest_of(set_up(project.root, given.host, apply=False)) != given.seen:
            cause = "Its settings have changed since the diff was shown."
            raise InputError("conflict", cause, "Look at it again.")
        return set_up(project.root, given.host, apply=True)

    call.session.note_change()  # so that a page which is out of date is read again
    done = await call.write(apply)
    name = agent.name_of(done.host)
    if not done.answers:
        cause = f"The settings of {name} are written, but its hook did not answer."
        raise InputError("no-answer", cause, command_hint("{} says why.", "doctor"))
    call.say(f"{name} is set up, and its hook answers.")
    return done.to_json()
