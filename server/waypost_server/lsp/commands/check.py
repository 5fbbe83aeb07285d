"""`waypost.check`: the dead ends that a file's text brings back."""

from attrs import frozen

from waypost.operations import check
from waypost_server.lsp.call import Call, Json, command


@frozen
class Arguments:
    text: str | None = None


@command("check", Arguments)
async def check_(call: Call, given: Arguments) -> Json:
    path, text = call.required_selection().path, given.text
    if text is None and call.buffer:
        text = call.buffer.text
    findings = (await call.run(check.text, path, text)).findings
    call.say(*[finding.message for finding in findings] or ["No dead end is back here."])
    return {"findings": [finding.to_json() for finding in findings]}
