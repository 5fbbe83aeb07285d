import subprocess
import sys

import pytest

from support.attempts import CACHED, CACHING, PASTED, PLAIN, REASON, TITLE, checker, places, scan
from waypost.text.allow import allow_line
from waypost.text.source import SourceText
from waypost.values.finding import Finding

FILLER = "".join(f"def step_{n}(job):\n    return job.stage_{n}({n})\n\n\n" for n in range(200))


def test_the_attempt_warns_on_its_own_lines_with_title_and_reason(warned):
    guard = warned.open().guard
    [finding] = guard.scan(SourceText("src/auth.py", CACHED), guard.baseline("src/auth.py"))
    message = f"Dead end: {TITLE}. {REASON}."
    assert finding == Finding("deadend", warned.id, "src/auth.py", 5, 12, message)


def test_it_warns_in_another_file_despite_layout_comments_and_new_names(warned):
    rewritten = """\
        def credentials(who):
            # Saves a round trip.
            memo = getattr(
                LOCAL, 'token', None,
            )
            if (memo is not None
                    and memo.expires > time.time()):
                metrics.count(f'hit:{memo}')
                return memo
            issued = issuer.fetch(who, lifetime=TOKEN_SECONDS)  # slow
            LOCAL.token = issued
            log.debug('fetched a token', extra={'id': issued.id})
            return issued
    """
    assert scan(warned, "lib/other.py", rewritten) == [(3, 13)]
    assert scan(warned, "lib/other.py", PASTED.replace("\n", "\r\n")) == [(2, 9)]


def test_it_is_found_among_distant_edits_to_a_long_file(warned):
    before = FILLER + PLAIN + FILLER
    after = f"import os\n{FILLER}{CACHED}{FILLER}print(os.name)\n"
    assert scan(warned, "long.py", after, before) == [(806, 813)]


def test_it_is_found_just_below_a_docstring(warned):
    head = (
        'def credentials(tenant):\n    """Get them.\n\n' + "    And more words.\n" * 8 + '    """\n'
    )
    assert scan(warned, "a.py", head + CACHING, head + "    pass\n") == [(13, 20)]


def test_taking_it_out_of_a_comment_brings_it_back(auth):
    code = "".join(f"  pool.reserve{n}(size * {n}, Mode.Eager{n});\n" for n in range(40))
    auth.write("pool.js", f"function grow() {{\n{code}}}\n".encode())
    auth.open().abandoner.abandon("Reserve eagerly", "Thrashes", verified=True)
    before = f"function grow() {{\n/*\n{code}*/\n}}\n"
    assert scan(auth, "pool.js", before) == []
    assert len(scan(auth, "pool.js", f"function grow() {{\n{code}}}\n", before)) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/auth.py", PLAIN.replace("fetch(tenant)", "fetch(tenant, lifetime=TOKEN_SECONDS)")),
        ("src/note.py", "".join(f"# {line}\n" for line in PASTED.splitlines())),
        ("docs/adr/0001-tokens.md", f"We tried:\n\n```python\n{PASTED}```\n"),
        (".waypost/cards/quote.md", PASTED),
        ("node_modules/x/auth.py", PASTED),
    ],
)
def test_a_fragment_a_comment_or_a_quotation_is_quiet(warned, path, text):
    assert scan(warned, path, text) == []


def test_only_a_verified_dead_end_warns_even_in_a_running_process(warned):
    project, text = warned.open(), SourceText("a.py", PASTED)
    assert project.guard.scan(text, None)
    warned.replace(f".waypost/cards/{warned.id}.md", "status: verified", "status: retired")
    assert project.guard.scan(text, None) == []
    warned.replace(f".waypost/cards/{warned.id}.md", "status: retired", "status: verified")
    project.refresh(sweep=True)
    assert project.guard.scan(text, None)


def test_each_keystroke_is_judged_against_the_same_baseline(warned):
    guard, baseline = warned.open().guard, SourceText("a.py", PLAIN)
    typed = [CACHING[:end].rpartition("\n")[0] for end in (60, 120, None, None, 60)]
    texts = (SourceText("a.py", f"{PLAIN}def f():\n{text}\n") for text in typed)
    assert [len(guard.scan(text, baseline)) for text in texts] == [0, 0, 1, 1, 0]


def test_a_long_session_gives_the_same_answers(warned):
    guard = warned.open().guard
    for _ in range(20):
        assert guard.scan(SourceText("a.py", FILLER), None) == []
    assert [f.start for f in guard.scan(SourceText("a.py", FILLER + PASTED), None)] == [802]


def test_code_that_was_only_moved_raises_nothing(warned):
    warned.write("src/auth.py", CACHED)
    warned.commit("It slipped in")
    assert scan(warned, "src/auth.py", FILLER + CACHED, CACHED + FILLER) == []
    warned.git("mv", "src/auth.py", "src/tokens.py")
    assert places(checker(warned).changes()) == []
    assert places(checker(warned).files()) == ["src/tokens.py:5"]


def test_an_allow_comment_covers_one_copy_of_one_dead_end(warned):
    def allowed(id):
        return PASTED.replace("    cached =", f"    # waypost: allow {id} one tenant\n    cached =")

    assert scan(warned, "a.py", allowed(warned.id)) == []
    assert scan(warned, "a.py", allowed(f"{warned.id}-2")) == [(3, 10)]
    assert scan(warned, "a.py", allowed(warned.id) + FILLER + PASTED) == [(812, 819)]
    warned.write("a.py", allowed(warned.id))
    warned.commit("Allow it in one place")
    assert scan(warned, "b.py", PASTED) == [(2, 9)]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", "  # waypost: allow x-1 it is */ safe"),
        ("a.go", "  // waypost: allow x-1 it is */ safe"),
        ("a.sql", "  -- waypost: allow x-1 it is */ safe"),
        ("a.css", "  /* waypost: allow x-1 it is * / safe */"),
        ("a.json", None),
    ],
)
def test_the_allow_comment_is_one_line_in_the_files_own_syntax(path, line):
    assert allow_line(path, "x-1", "it is */\nsafe", "  ") == line


def test_an_ordinary_edit_starts_no_git_and_no_parser(warned):
    warned.add("deadend", "Pickled sessions", "--pattern", "pickle.loads($X)")
    script = (
        "import sys; from waypost.project import Project;"
        "from waypost.text.source import SourceText;"
        f"before = SourceText('a.py', {PLAIN!r});"
        "after = SourceText('a.py', before.text + 'x = json.dumps(1)');"
        "Project.open('.').guard.scan(after, before); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=warned.root, text=True)
    assert {"subprocess", "ast_grep_py", "waypost.tripwires.judge"} & {*modules.split()} == set()
