import json
from pathlib import Path

import jsonschema
import pytest

from support.attempts import PASTED, REASON, TITLE

# Microsoft ships the standard's schema in this package; `make lint-extension` installs it.
SARIF_SCHEMA = (
    Path(__file__).parents[2]
    / "vscode-client/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
)


def test_text_reads_like_a_compiler_from_the_current_folder(warned):
    assert warned.run("check").stdout == "Nothing found; 0 files checked.\n"
    warned.write("src/b.py", PASTED)
    first, *rest = warned.run("check", status=1, cwd="src").stdout.splitlines()
    assert first == f"b.py:2:1: error: Dead end: {TITLE}. {REASON}. [deadend {warned.id}]"
    assert f"waypost: allow {warned.id} REASON" in rest[-1]


def test_a_card_or_a_file_name_cannot_write_its_own_github_command(warned):
    warned.replace(f".waypost/cards/{warned.id}.md", REASON, "100% bad\n::stop-commands::x")
    warned.write("a,b.py", PASTED)
    assert warned.run("check", "--format", "github", status=1).stdout == (
        f"::error file=a%2Cb.py,line=2,endLine=9,title=Waypost%3A {warned.id}"
        f"::Dead end: {TITLE}. 100%25 bad ::stop-commands::x.\n"
    )


@pytest.fixture
def sarif(warned):
    warned.write("src/é b.py", PASTED)
    warned.write(".waypost/cards/broken.md", "no frontmatter")
    return json.loads(warned.run("check", "--format", "sarif", status=1).stdout)


def test_sarif_places_each_finding(sarif):
    card, code = sarif["runs"][0]["results"]
    assert (card["ruleId"], code["ruleId"], code["level"]) == ("invalid-card", "deadend", "error")
    place = code["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "src/%C3%A9%20b.py"
    assert place["region"] == {"startLine": 2, "endLine": 9}


@pytest.mark.skipif(
    not SARIF_SCHEMA.exists(), reason="run `npm ci` in vscode-client for the schema"
)
def test_sarif_is_valid(sarif):
    schema = json.loads(SARIF_SCHEMA.read_text(encoding="utf-8"))
    jsonschema.validate(sarif, schema)
    sarif["runs"][0]["results"][0]["level"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(sarif, schema)


def test_sarif_text_makes_no_link_and_no_placeholder(shop):
    shop.add("deadend", r"See \[a\](b) [c](d) {0}", "--pattern", "eval($A)", "--scope", "*.py")
    shop.write("a.py", "eval(x)\n")
    log = json.loads(shop.run("check", "--format", "sarif", status=1).stdout)
    [result] = log["runs"][0]["results"]
    assert result["message"]["text"] == r"Dead end: See \\\[a\\\](b) \[c\](d) {{0}}."


def test_an_annotation_carries_the_records_reason(shop):
    at = ("--at", "src/pay.py::Gateway.refund")
    shop.add("decision", "Refund by id", *at, "--body", "Amounts repeat.")
    shop.commit()
    shop.write("src/pay.py", "import os\n")
    said = shop.run("check", "--format", "github").stdout
    assert "::Decision: Refund by id. Amounts repeat. Needs review: " in said
