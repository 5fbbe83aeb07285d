import pytest

from waypost.values.record import Record

TRACEBACK = """Traceback (most recent call last):
  File "{folder}/app.py", line {line}, in handle
    raise RuntimeError(message)
RuntimeError: token {id} belongs to another tenant after {line} ms
"""


def fails_with(repo, error):
    repo.open().editor.add(Record("", "deadend", "Tried it", errors=(error,)))
    return lambda output: len(repo.open().guard.for_error(output)) == 1


@pytest.mark.parametrize(
    ("recorded", "again", "other"),
    [
        (
            TRACEBACK.format(folder="/srv", line=12, id="0x7f3a"),
            TRACEBACK.format(folder="C:\\work", line=340, id="0xbeef"),
            TRACEBACK.replace("belongs to another tenant", "has expired"),
        ),
        ("database is locked", "E   sqlite3.OperationalError: database is locked", "is locked"),
        (
            "TypeError: stream.pipe is not a function\n    at send (/app/a.js:1:2)",
            "\x1b[31mTypeError\x1b[0m: stream.pipe is not a function\n    at post (/b.js:9:9)",
            "TypeError: stream.end is not a function\n    at send (/app/a.js:1:2)",
        ),
        (
            "error[E0502]: cannot borrow `pool` as mutable\nerror: could not compile `shop`",
            "   Compiling shop\nerror[E0502]: cannot borrow `pool` as mutable",
            "error[E0308]: mismatched types\nerror: could not compile `shop`",
        ),
        ("ERR_REQUIRE_ESM", "Error [ERR_REQUIRE_ESM]: no", "Error [ERR_INVALID_URL]: no"),
    ],
)
def test_the_same_error_is_known_in_another_run(repo, recorded, again, other):
    is_known = fails_with(repo, recorded)
    assert (is_known(again), is_known(other)) == (True, False)


def test_a_word_that_every_failure_has_matches_nothing(repo):
    assert not fails_with(repo, "Error")("Error: 3 tests failed")


def test_search_finds_the_dead_end_from_a_pasted_traceback(auth):
    error = TRACEBACK.format(folder="/srv", line=12, id="0x7f3a")
    auth.run("abandon", "Cache per thread", "--reason", "Leaks", "--error", error, "--verified")
    pasted = TRACEBACK.format(folder="/home", line=7, id="0x1")
    assert auth.titles("search", pasted) == ["Cache per thread"]
    assert "Cache per thread" in auth.json("compile", pasted)["text"]
