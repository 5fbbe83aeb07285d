"""The memory travels with a pull request, from one host's agent to another clone's."""

import pytest

from hosts.programs import Claude, Codex

OLD, NEW = "    return json.loads(blob)", "    return msgpack.unpackb(blob)"
PROPOSAL = {
    "kind": "decision",
    "title": "Sessions are packed",
    "body": "MARK_PROPOSED",
    "at": ["pay.py::load"],
    "when": ["the cookie is too large"],
}


@pytest.mark.parametrize("program", [Claude, Codex])
def test_an_agent_answers_for_its_edit_and_the_next_one_gets_the_result(
    project, set_up, program, tmp_path
):
    project.run("verify", "json")
    host = set_up(program)
    remote = project.clone("remote.git", "--bare")
    project.git("remote", "add", "origin", str(remote.root))
    project.git("fetch", "--quiet")
    project.git("checkout", "--quiet", "-b", "pack")

    run = host.run(
        host.read("pay.py"),
        host.edit("pay.py", OLD, NEW),
        host.mcp("amend", id="json", verdict="obsolete", reason="Cookies outgrew it"),
        host.mcp("propose", **PROPOSAL),
    )
    assert (run.first("MARK_READ"), run.first("puts [json] in doubt")) == (1, 2), run.output
    assert run.requests[-1].count("in doubt: ") == 1
    assert (run.first("Merging retires it"), run.first("Merging puts it in force")) == (3, 4)
    project.commit("Pack sessions")
    project.git("push", "--quiet", "origin", "pack")
    assert "Plain JSON" in project.titles("list", "--status", "verified")

    forge = remote.clone("forge")
    forge.git("merge", "--squash", "origin/pack")
    forge.commit("Pack sessions (#1)")
    forge.git("push", "--quiet")

    second = program(remote.clone("second"), tmp_path / "second-host")
    (second.bin / "waypost").symlink_to(host.bin / "waypost")
    run = second.run(second.read("pay.py"))
    assert (run.first("MARK_PROPOSED"), run.first("MARK_READ")) == (1, None), run.output
    assert second.repo.git("status", "--short", ".waypost") == ""
