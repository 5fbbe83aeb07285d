import os
import re
import shlex
import subprocess
import sys

import pytest

from support.attempts import CACHED, PLAIN
from support.repo import WAYPOST
from waypost_server.cli import app, menu


@pytest.mark.parametrize("name", menu.COMMANDS)
def test_every_command_has_examples_that_parse(name):
    found = app.command_named(name)
    uses = re.findall(rf"waypost {name}\b([^<>|\n]*)", "\n".join(found.examples))
    assert uses
    for arguments in uses:
        app._parser(name, found).parse_args(shlex.split(arguments))
    assert found.takes_json == (name not in ("lsp", "mcp", "hook", "watch", "export"))


def test_help_fits_a_screen_and_all_of_it_is_grouped_by_job(plain_repo):
    everyday = plain_repo.run("--help").stdout
    assert everyday.count("\n") <= 40 and "\n  why " in everyday and "\n  forget " not in everyday
    assert re.search(
        r"\nGovern\n  review .*(?s:.*)\n  forget ", plain_repo.run("help", "--all").stdout
    )
    assert "examples:" in plain_repo.run("help", "why").stdout


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["serach", "x"], 'Did you mean "search"?'),
        (["add", "decison", "T"], 'Did you mean "decision"?'),
        (["add", "risk", "T", "--at", "src/pai.py"], 'Did you mean "src/pay.py"?'),
        (["add", "risk", "T", "--at", "src/pay.py::Gateway.chrage"], "Gateway.charge"),
        (["add", "risk", "T", "--at", "src/pay.py:99"], "11 lines"),
        (["add", "risk", "T", "--at", "../outside.py"], "outside the project"),
        (["add", "risk", " "], "needs a `title`"),
        (["add", "risk", "x" * 501], "the limit is 500"),
        (["show", "clock-skwe"], 'Did you mean "clock-skew"?'),
        (["why", "src/pai.py"], 'Did you mean "src/pay.py"?'),
        (["search", "x " * 30_000], "the limit is 50,000"),
        (["search", "x", "--limit", "0"], "above 0"),
        (["compile", "--scenario", "debuging"], 'Did you mean "debugging"?'),
        (["config", "activity.enabld", "no"], 'Did you mean "activity.enabled"?'),
        (["config", "editor.deadend", "loud"], "one of error, warning"),
        (["list", "--nope"], "waypost list --help"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_the_cause_and_the_next_step(shop, words, says):
    shop.card("clock-skew", "kind: risk\ntitle: Clock skew")
    assert says in shop.error(*words)["message"]


def test_places_are_taken_from_the_current_folder_or_dash_c(shop, tmp_path):
    shop.run("add", "risk", "Here", "--at", "pay.py:2", "--verified", cwd="src")
    found = shop.run("-C", shop.root, "why", shop.root / "src/pay.py", cwd=tmp_path).stdout
    assert "src/pay.py:2" in found


def test_a_title_without_latin_letters_gets_an_id(repo):
    assert re.fullmatch(r"knowledge-\w{6}", repo.add("knowledge", "缓存必须按租户隔离"))


def test_a_closed_pipe_ends_quietly(repo):
    repo.add("risk", "T")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*WAYPOST, "list"], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_config_keeps_comments_and_reads_what_windows_saves(repo):
    repo.write(
        ".waypost/config.toml", "# ours\r\n[Editor]\r\nKnowledge = 'OFF'\r\n".encode("utf-16")
    )
    assert repo.json("config", "editor.knowledge")["value"] == "off"
    repo.run("config", "context.max_chars", "900")
    assert repo.read(".waypost/config.toml").startswith("# ours")
    assert repo.json("compile")["budget"]["max_chars"] == 900
    assert repo.json("config", "editor.knowledge")["value"] == "off"


def test_a_broken_config_is_reported_and_defaults_apply(repo):
    repo.write(".waypost/config.toml", "[context\n")
    compiled = repo.json("compile", "x")
    assert compiled["budget"]["max_chars"] == 4000
    assert "config.toml is not valid TOML" in compiled["warnings"][0]
    assert repo.error("config", "context.max_chars", "9")["code"] == "bad-config"


@pytest.mark.parametrize(
    "words",
    [
        ["search", "retry", "--no-history"],
        ["compile", "retry", "--limit", "history=0"],
        ["why", "src/pay.py"],
    ],
)
def test_a_one_shot_read_imports_nothing_heavy(shop, words):
    shop.add("decision", "Retry with one key", "--at", "src/pay.py::Gateway.charge")
    shop.run("doctor")
    shop.run(*words)
    trace = shop.run(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = set(re.findall(r"\| +(\w+)$", trace, re.M))
    heavy = {"yaml", "cattrs", "attr", "rich", "git", "pathspec", "rapidfuzz", "ast_grep_py"}
    assert "lmdb" in imported
    assert imported & (heavy | {"dataclasses", "subprocess", "lsprotocol", "mcp"}) == set()


def test_the_demo_tells_its_whole_story(plain_repo, tmp_path):
    steps = plain_repo.json("demo", tmp_path / "demo")["steps"]
    said = {step["command"].split()[1]: step["output"] for step in steps}
    assert "Dead end: Cache tokens per thread. Leaks across tenants." in said["check"]
    assert "billing.py:1-7 (charge)" in said["why"]
    first_why = next(step["output"] for step in steps if " why " in step["command"])
    assert "30 cents short" in first_why and "formatter" not in first_why
    assert re.search(r"(?m)^ *\+ .*key=uuid4\(\)", said["review"])
    assert "NEEDS REVIEW" in said["compile"] and "in doubt" in said["has"]
    assert "refuses a key" in said["reads"] and "idempotency" not in said["reads"]
    assert plain_repo.error("demo", tmp_path / "demo")["code"] == "not-empty"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
class TestAtATerminal:
    def converse(self, repo, words, *turns, env=None):
        """Waits for each prompt, and answers it."""
        import pty

        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        screen = ""
        with subprocess.Popen([*WAYPOST, *words], cwd=repo.root, env=environment, **streams):
            os.close(theirs)
            for prompt, answer in turns:
                seen = len(screen)
                while prompt not in screen[seen:]:
                    screen += os.read(ours, 4096).decode()
                os.write(ours, answer.encode())
            try:
                while chunk := os.read(ours, 4096):
                    screen += chunk.decode()
            except OSError:
                pass  # Linux's way to say that the other end is closed
        os.close(ours)
        return screen

    def test_add_asks_whether_to_verify(self, repo):
        self.converse(repo, ["add", "risk", "Yes"], ("Verify it now?", "\n"))
        self.converse(repo, ["add", "risk", "Later"], ("Verify it now?", "n\n"))
        assert repo.titles("list", "--status", "verified") == ["Yes"]

    def test_review_is_answered_with_one_key(self, repo):
        for title in ("A", "B", "C"):
            repo.run("add", "risk", f"Risk {title}")
        screen = self.converse(repo, ["review"], ("quit", "v"), ("quit", "r"), ("quit", "s"))
        statuses = [record["status"] for record in repo.json("list")["records"]]
        assert statuses == ["verified", "rejected", "candidate"]
        assert "1 record left" in screen

    @pytest.fixture
    def mined(self, repo):
        repo.write("src/auth.py", PLAIN)
        repo.write("README.md", "Tokens.\n")
        repo.commit()
        repo.write("src/auth.py", CACHED)
        repo.write("README.md", "Tokens are cached.\n")
        repo.commit("Cache tokens")
        repo.git("revert", "--no-edit", "HEAD")
        return repo.json("mine")["records"][0]

    def test_review_shows_what_was_tried_and_asks_why_it_failed(self, repo, mined):
        listed = repo.run("review").stdout
        assert f"reverted on {mined['created']}" in listed
        assert "+++ b/src/auth.py" in listed
        assert "Tokens are cached" not in listed
        turns = ("quit", "d"), ("quit", "v"), ("Why did it fail?", "It leaks.\n")
        assert "+Tokens are cached." in self.converse(repo, ["review"], *turns)
        record = repo.json("show", mined["id"])
        assert (record["status"], record["body"]) == ("verified", "It leaks.")

    def test_a_card_is_edited_in_review_and_then_judged(self, repo, mined, tmp_path):
        script = tmp_path / "editor.py"
        script.write_text("import sys\nopen(sys.argv[1], 'a').write('It deadlocks.')")
        env = {"VISUAL": shlex.join([sys.executable, str(script)])}
        screen = self.converse(repo, ["review"], ("quit", "e"), ("quit", "v"), env=env)
        assert "All reviewed" in screen
        assert repo.json("show", mined["id"])["body"] == "It deadlocks."

    def test_colour_is_ours_alone_and_respects_no_color(self, repo):
        repo.card("loud", 'kind: risk\ntitle: "\\e]0;owned\\a"', "\x1b[2J\x9b2J")
        coloured = self.converse(repo, ["show", "loud"])
        assert "\x1b[1m" in coloured
        assert not re.search(r"\x1b(?!\[\d+m)|[\x07\x9b]", coloured)
        assert "\x1b" not in self.converse(repo, ["show", "loud"], env={"NO_COLOR": "1"})
        assert "\x1b" not in repo.run("show", "loud").stdout
