import pytest

import waypost


def test_an_open_project_follows_other_processes(shop):
    project = waypost.open_project(shop.root / "src")
    assert project.search("retry") == []
    id = shop.add("decision", "Retry three times", "--at", "src/pay.py::Gateway.charge")
    [record] = project.search("retry")
    assert record.pins == (waypost.Pin(state="intact", path="src/pay.py", start=2, end=8),)
    assert project.compile(at=["src/pay.py"]).manifest == shop.json("compile", "--at", "src/pay.py")
    shop.run("retire", id)
    assert (project.why("src/pay.py:3"), project.get(id).status) == ([], "retired")


def test_proposed_code_is_checked_and_a_proposal_is_made_once(repo):
    id = repo.add("deadend", "Pickled sessions", "--pattern", "pickle.loads($X)")
    project = waypost.open_project(repo.root)
    [finding] = project.check("new.py", "import pickle\nuser = pickle.loads(cookie)\n")
    assert (finding.id, finding.start) == (id, 2)
    assert project.propose("risk", "Clocks drift") == project.propose("risk", "Clocks drift")


def test_a_refusal_has_a_code(plain_repo):
    with pytest.raises(waypost.WaypostError) as raised:
        waypost.open_project(plain_repo.root)
    assert raised.value.code == "not-initialized"
