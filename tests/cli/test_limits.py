"""Input past a stated limit is refused, and input just within it is handled, in little memory."""

import json
import sys

import pytest

from support.sandbox import capped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def test_a_huge_line_of_an_import_is_refused(repo):
    repo.write(
        "../huge.jsonl", json.dumps({"kind": "risk", "title": "T", "tags": ["x"] * 8_000_000})
    )
    assert repo.error("import", "../huge.jsonl", before=capped)["code"] == "too-large"


def test_a_minified_line_takes_no_pin_but_its_file_does(repo):
    repo.write("app.js", "var a=1," + ",".join(f"b{n}=f({n})" for n in range(100_000)) + ";\n")
    refusal = repo.error("add", "risk", "T", "--at", "app.js:1", before=capped)
    assert refusal["code"] == "too-large" and "20,000" in refusal["message"]
    assert repo.json("add", "risk", "T", "--at", "app.js", before=capped)["pins"]


def test_a_very_long_file_takes_a_pin_and_is_checked(repo):
    repo.write("long.py", "".join(f"def f{n}(x):\n    return x * {n} + 1\n" for n in range(20_000)))
    repo.run("add", "risk", "Multiplies", "--at", "long.py::f9000", "--verified", before=capped)
    repo.commit()
    repo.replace("long.py", "x * 9000 + 1", "divide(x)")
    [finding] = repo.json("check", before=capped)["findings"]
    assert (finding["rule"], finding["start"]) == ("needs-review", 18_001)
