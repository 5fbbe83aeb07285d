"""Completion, records named by their titles, and `list`'s filters."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PAY = "src/pay.py"


@pytest.fixture
def cards(shop):
    shop.card("a1", f"kind: decision\ntitle: Send Vary on cookies\ntags: [HTTP]\nat: [{PAY}:2-8]")
    shop.card("a2", "kind: risk\ntitle: Send nothing twice\ntags: [http, pay]\nscope: [src/**]")
    shop.card("b1", f"kind: risk\ntitle: 退款很慢\nstatus: retired\nat: [{PAY}:10-11]")
    return shop


def ids(repo, *args):
    return sorted(record["id"] for record in repo.json(*args)["records"])


def test_a_unique_phrase_of_the_title_names_a_record(cards):
    assert cards.json("show", "vary")["id"] == cards.json("show", "Send vary")["id"] == "a1"
    assert cards.json("show", "退款")["id"] == "b1"
    assert cards.error("show", "send")["code"] == "ambiguous-id"
    assert cards.error("show", "cookies vary")["code"] == "unknown-id"
    assert cards.error("show", "var")["code"] == "unknown-id"


def test_forget_wants_an_id(cards):
    assert "a1" in cards.error("forget", "vary")["message"]
    assert ids(cards, "list") == ["a1", "a2", "b1"]


def test_list_filters_by_tag_and_place_in_every_status(cards):
    assert ids(cards, "list", "--tag", "http") == ["a1", "a2"]
    assert ids(cards, "list", "--tag", "http", "--tag", "pay") == ["a2"]
    assert ids(cards, "list", "--at", f"{PAY}:10") == ["a2", "b1"]
    assert ids(cards, "list", "--at", f"{PAY}::Gateway.charge", "--kind", "decision") == ["a1"]
    assert ids(cards, "list", "--at", "src") == ["a1", "a2", "b1"]
    cards.git("mv", PAY, "billing.py")
    assert ids(cards, "list", "--at", "billing.py") == ["a1", "b1"]


def test_retire_takes_several_ids_or_none_of_them(cards):
    assert cards.error("retire", "a1", "b1")["code"] == "illegal-transition"
    assert ids(cards, "list", "--status", "verified") == ["a1", "a2"]
    assert ids(cards, "retire", "a1", "a2", "--reason", "Gone") == ["a1", "a2"]
    assert ids(cards, "list", "--status", "verified") == []


def test_the_advised_size_of_a_card_is_a_setting(cards):
    def oversized():
        return [f["id"] for f in cards.json("doctor")["findings"] if f["code"] == "oversized"]

    cards.run("edit", "a1", "--body", "A long reason. " * 20)
    assert oversized() == []
    cards.run("config", "cards.decision_tokens", "50")
    assert oversized() == ["a1"]


@pytest.mark.skipif(sys.platform == "win32", reason="the shells are POSIX's")
class TestCompletion:
    def offered(self, repo, shell, script, cwd="."):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        home = str(repo.root.parent)
        done = subprocess.run(
            [shell, "-c", script],
            cwd=repo.root / cwd,
            env=os.environ | {"PATH": path, "HOME": home},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return sorted(line.split("\t")[0].strip() for line in done.stdout.splitlines())

    def bash(self, repo, line, cwd="."):
        script = f"""eval "$(waypost completion bash)"
            COMP_LINE='{line}' COMP_POINT={len(line)}
            $(complete -p waypost | sed 's/.*-F //') && printf '%s\\n' "${{COMPREPLY[@]}}"
        """
        return [word for word in self.offered(repo, "bash", script, cwd) if word]

    @pytest.mark.parametrize(
        ("line", "words"),
        [
            ("waypost re", ["reject", "restore", "resume", "retire", "review", "revive"]),
            ("waypost retire --a", ["--archive"]),
            ("waypost show a", ["a1", "a2"]),
            ("waypost add de", ["deadend", "decision"]),
            ("waypost list --tag ", ["http", "pay"]),
            ("waypost why src/", [PAY]),
            (f"waypost why {PAY}::Gateway.r", ["Gateway.refund"]),
            ("waypost -C / show a", []),
        ],
    )
    def test_bash(self, cards, line, words):
        assert self.bash(cards, line) == words

    def test_places_are_from_the_current_folder(self, cards):
        assert self.bash(cards, "waypost why p", cwd="src") == ["pay.py"]

    @pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
    def test_fish(self, cards):
        script = "waypost completion fish | source; complete -C 'waypost verify a'"
        assert self.offered(cards, "fish", script) == ["a1", "a2"]

    @pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
    def test_zsh_takes_the_script(self, cards):
        script = 'autoload compinit; compinit -u; eval "$(waypost completion zsh)"'
        script += "; echo $_comps[waypost]"
        assert self.offered(cards, "zsh", script) == ["_python_argcomplete"]

    def test_a_place_may_start_with_a_tilde(self, shop):
        [offered] = self.bash(shop, "waypost why ~/repo/src/pa")
        assert offered == "~/repo/src/pay.py"
