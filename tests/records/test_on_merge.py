"""Proposals travel with the change: a card's `on-merge` line, in real clones of a real remote."""

import threading

import pytest

from support.repo import Repo, wait_for
from waypost.errors import InputError
from waypost.notices import collected_notices
from waypost.operations import add, edit, govern, watch
from waypost.operations.review import inbox
from waypost.operations.status import status
from waypost.repo.git.command import Git
from waypost.values.pin import Place

CHARGE = Place("src/pay.py", "Gateway.charge")


@pytest.fixture
def remote(shop):
    """The team's bare repository."""
    return shop.clone("remote.git", "--bare")


@pytest.fixture
def author(remote):
    """A clone, on the branch `work`."""
    clone = remote.clone("author")
    clone.git("checkout", "--quiet", "-b", "work")
    return clone


def propose(repo, title="Retry with the same key", kind="decision"):
    new = add.NewRecord(kind, title, at=[CHARGE], propose=True)
    return add.add(repo.open(), new).view.record.id


def entry(repo, id):
    return repo.open().catalog.get(id)


def standing(repo, id):
    found = entry(repo, id)
    return "unconfirmed" if found.unconfirmed else found.record.status


def card(repo, id):
    return repo.read(f".waypost/cards/{id}.md")


def merge(repo):
    """As a forge would, on the remote's main line. The clone stays on its branch."""
    repo.commit()
    repo.git("push", "--quiet", "origin", "HEAD:main")


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_any_kind_of_merge_puts_it_in_force_in_each_clone_that_has_fetched(remote, author, how):
    id = propose(author)
    written = card(author, id)
    assert "status: candidate\non-merge: verified\n" in written
    author.commit()
    author.git("push", "--quiet", "origin", "work")
    assert entry(author, id).is_proposed and not entry(author, id).active

    forge = remote.clone("forge")
    forge.commit("Something else")
    forge.git("branch", "without")
    if how == "rebase":
        forge.git("cherry-pick", "origin/work")
    else:
        forge.git("merge", "--squash" if how == "squash" else "--no-ff", "-mMerge", "origin/work")
        forge.commit()
    assert standing(forge, id) == "candidate", "a commit on a local main accepts nothing"
    forge.git("push", "--quiet")
    assert (standing(forge, id), standing(author, id)) == ("verified", "candidate")

    author.git("fetch", "--quiet")
    assert entry(author, id).in_force and card(author, id) == written
    assert author.git("status", "--short") == ""
    forge.git("checkout", "--quiet", "without")
    assert entry(forge, id) is None


def test_verify_and_reject_work_at_once_and_deleting_the_card_declines(author):
    yes, no = propose(author), propose(author, "Never log the token")
    gone = propose(author, "Cache tokens per thread", "deadend")
    assert [item.reasons for item in inbox(author.open()).items] == [
        ("proposed in this change",)
    ] * 3
    govern.verify(author.open(), [yes])
    govern.reject(author.open(), [no])
    (author.root / entry(author, gone).path).unlink()
    merge(author)
    assert [standing(author, id) for id in (yes, no)] == ["verified", "rejected"]
    assert "on-merge" not in card(author, yes) + card(author, no)
    assert not entry(author, gone).present


def test_a_dead_end_guards_until_its_retirement_is_merged(remote, author):
    id = author.add("deadend", "Pickled sessions", "--pattern", "pickle.loads($X)")
    merge(author)
    author.git("branch", "before", "HEAD~")
    other = remote.clone("other")
    assert (
        "to be retired on merge" in other.run("retire", id, "--propose", "--reason=Signed").stdout
    )
    other.write("session.py", "state = pickle.loads(blob)\n")
    assert id in other.run("check", status=1).stdout
    other.commit()
    assert entry(other, id).is_leaving and entry(other, id).in_force

    merge(other)
    assert (standing(other, id), entry(other, id).record.status_reason) == ("retired", "Signed")
    author.git("checkout", "--quiet", "before")
    assert entry(author, id).active, "it outlives its card for its author"
    author.git("fetch", "--quiet")
    assert not entry(author, id).active


def test_a_record_is_superseded_only_if_its_successor_is_merged_too(author):
    old = propose(author)
    merge(author)
    new = add.add(author.open(), add.NewRecord("decision", "Ask the gateway first")).view.record.id
    govern.supersede(author.open(), [old], [new], propose=True)
    assert "status: verified\non-merge: superseded\n" in card(author, old)
    successor = card(author, new)

    (author.root / entry(author, new).path).unlink()
    merge(author)
    author.write(f".waypost/cards/{new}.md", successor)
    author.commit()
    assert [standing(author, id) for id in (old, new)] == ["verified", "candidate"]
    merge(author)
    assert [standing(author, id) for id in (old, new)] == ["superseded", "verified"]


@pytest.mark.parametrize(("answer", "left"), [("verify", "superseded"), ("reject", "verified")])
def test_judging_a_successor_at_once_judges_what_it_replaces(author, answer, left):
    old = author.add("decision", "Retry at once")
    govern.supersede(author.open(), [old], [new := propose(author)], propose=True)
    getattr(govern, answer)(author.open(), [new])
    assert standing(author, old) == left and "on-merge" not in card(author, old)


def test_the_main_line_is_the_setting_then_upstream_then_origin(remote, author):
    upstream = remote.clone("upstream.git", "--bare")
    upstream.git("branch", "--move", "main", "master")
    id = propose(author)
    merge(author)
    author.git("remote", "set-head", "origin", "--delete")
    assert standing(author, id) == "verified"

    author.git("remote", "add", "upstream", str(upstream.root))
    author.git("fetch", "--quiet", "upstream")
    assert standing(author, id) == "candidate", "a fork's own main accepts nothing"
    author.git("push", "--quiet", "upstream", "HEAD:refs/heads/trunk")
    author.git("pack-refs", "--all")
    assert standing(author, id) == "candidate"
    author.git("remote", "set-head", "upstream", "trunk")
    assert standing(author, id) == "verified"

    author.git("worktree", "add", "--quiet", "--detach", "../linked")
    linked = Repo(author.root.parent / "linked")
    assert standing(linked, id) == "verified"
    author.open().settings.write("review.main", "main", personal=True)
    assert standing(author, id) == standing(linked, id) == "candidate"
    author.git("branch", "--force", "main", "HEAD")
    assert standing(author, id) == standing(linked, id) == "verified"
    author.open().settings.write("review.main", "no\0such", personal=True)
    assert standing(author, id) == "candidate"


def test_without_a_main_line_a_proposal_from_elsewhere_is_given_as_unconfirmed(remote, author):
    id, leaving = propose(author), propose(author, "Never log the token")
    merge(author)
    author.git("push", "--quiet", "origin", "work")
    cloud = remote.clone("cloud", "--depth=1", "--branch=work")
    own = propose(cloud, "Time out after ten seconds")
    edit.edit(cloud.open(), id, edit.NewValues(when=["charged twice"]))
    govern.retire(cloud.open(), [leaving], propose=True)
    assert govern.settle(cloud.open()) == [] and "on-merge: verified" in card(cloud, id)
    ids = (id, leaving, own)
    assert [standing(cloud, each) for each in ids] == ["unconfirmed", "unconfirmed", "candidate"]
    assert "unconfirmed" in cloud.json("compile", "--at", "src/pay.py:4")["text"]
    assert [item.view.record.id for item in inbox(cloud.open()).items] == [own]

    [advice] = [str(n) for n in status(cloud.open()).attention if "no main line" in str(n)]
    cloud.git(*advice.split("`")[1].split()[1:])
    assert [standing(cloud, each) for each in ids] == ["verified", "verified", "candidate"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_never_takes_a_card_that_it_cannot_read_for_unmerged(
    remote, author, lacking
):
    remote.git("config", "uploadpack.allowFilter", "true")
    edited, old = propose(author), author.add("decision", "Retry at once")
    govern.supersede(author.open(), [old], [new := propose(author, "Back off")], propose=True)
    merge(author)
    partial = remote.clone("partial", f"--filter={lacking}")
    assert standing(partial, edited) == "verified"
    edit.edit(author.open(), edited, edit.NewValues(body="More."))
    merge(author)
    partial.git("fetch", "--quiet")
    assert entry(partial, edited).active and entry(partial, new).active
    assert standing(partial, old) == "superseded" or lacking == "tree:0"
    partial.git("merge", "--quiet", "origin/main")
    assert [standing(partial, id) for id in (old, new)] == ["superseded", "verified"]


def test_any_write_settles_a_merged_card_and_settling_answers_no_flag(author):
    one, two, three = (propose(author, title) for title in ("Same key", "Three tries", "No logs"))
    merge(author)
    waiting = propose(author, "Time out")
    author.git("branch", "unsettled")
    author.replace("src/pay.py", "range(3)", "range(9)")
    edit.edit(author.open(), one, edit.NewValues(tags=["pay"]))
    opened = edit.open_card(author.open(), three)
    edit.save_card(author.open(), opened, opened.text + "Typed in an editor.\n")
    [settled] = author.json("verify", "--merged")["records"]
    assert (settled["id"], settled["on_merge"]) == (two, None) and settled["needs_review"]
    for id in (one, two, three):
        assert "status: verified\n" in card(author, id) and "on-merge" not in card(author, id)
    assert entry(author, waiting).is_proposed

    merge(author)
    author.git("checkout", "--quiet", "unsettled")
    assert entry(author, two).is_merged, "the main line has settled it"


def test_with_the_setting_off_new_proposals_stay_in_the_journal(author):
    earlier = propose(author)
    author.open().settings.write("review.on_merge", False, personal=False)
    with collected_notices() as notices:
        later = propose(author, "Never log the token")
    assert entry(author, later).path is None and "review.on_merge" in str(notices[0])
    merge(author)
    assert [standing(author, id) for id in (earlier, later)] == ["verified", "candidate"]
    with pytest.raises(InputError, match=r"review\.on_merge"):
        govern.retire(author.open(), [earlier], propose=True)


def test_a_proposal_passes_the_gate(author):
    private = author.add("knowledge", "The vendor is leaving", "--private")
    author.write(".gitignore", "notes.py\n")
    author.write("notes.py", "x = 1\n")
    for fields in ({"body": f"See {private}."}, {"at": [Place("notes.py")]}, {"private": True}):
        with pytest.raises(InputError):
            add.add(author.open(), add.NewRecord("risk", "Outage", propose=True, **fields))
    with pytest.raises(InputError):
        govern.retire(author.open(), [private], propose=True)
    assert author.git("status", "--short", ".waypost") == ""


def test_a_read_starts_no_git_until_the_main_line_moves(author, monkeypatch):
    id = propose(author)
    merge(author)
    started, start = [], Git._start
    monkeypatch.setattr(Git, "_start", lambda *args: started.append(args[1]) or start(*args))
    wait_for(lambda: started.clear() or (entry(author, id).in_force and not started))
    author.commit()
    author.git("push", "--quiet", "origin", "work")
    assert entry(author, id).in_force and started == []


def test_a_server_notices_the_fetch(remote, author):
    id = propose(author)
    author.commit()
    author.git("push", "--quiet", "origin", "work")
    project, looked = author.open(), threading.Event()
    observer = watch.observer(project, lambda _: (watch.sweep(project), looked.set()), record=False)
    observer.start()
    try:
        assert looked.wait(30)
        version = project.catalog.version
        remote.git("branch", "--force", "main", "work")
        author.git("fetch", "--quiet")
        wait_for(lambda: project.catalog.version != version)
    finally:
        observer.stop()
    assert project.catalog.get(id).in_force


@pytest.mark.parametrize(
    "line",
    ["when: {os: linux}", "when:\n  - {on: push}", "on-merge: {run: deploy}", "on-merge: notify"],
)
def test_a_card_with_its_own_use_of_a_key_opens_whole(author, line):
    author.card("old", f"kind: risk\ntitle: From before\n{line}", "Its body.")
    edit.edit(author.open(), "old", edit.NewValues(tags=["kept"]))
    found = entry(author, "old")
    assert found.in_force and found.record.unknown == line and line in card(author, "old")
    assert author.open().catalog.problems() == []
    with pytest.raises(InputError, match="something of its own"):
        if line.startswith("when"):
            edit.edit(author.open(), "old", edit.NewValues(when=["a phrase"]))
        else:
            govern.retire(author.open(), ["old"], propose=True)


def test_a_hand_written_proposal_needs_no_status_and_a_slip_is_named(author):
    author.card("new", "kind: risk\ntitle: New\nOn_Merge: Verified")
    author.card("slip", "kind: risk\ntitle: Slip\non-merge: retierd")
    assert entry(author, "new").is_proposed
    [problem] = author.open().catalog.problems()
    assert 'Did you mean "retired"?' in problem.message
