"""The GitHub Action and the GitLab job: linted, and their steps run as a runner would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the steps need bash")

ROOT, TOOLS = Path(__file__).parents[2], Path(sys.executable).parent
ACTION_FILE, JOB_FILE = ROOT / "action.yml", ROOT / "docs/gitlab-ci.yml"
ACTION = yaml.safe_load(ACTION_FILE.read_text(encoding="utf-8"))
JOB = yaml.safe_load(JOB_FILE.read_text(encoding="utf-8"))["waypost"]


@pytest.fixture
def checkout(shop):
    """A runner's clone of a branch that takes a decision's code away."""
    shop.add("decision", "Refund by id", "--at", "src/pay.py::Gateway.refund", "--body", "Or else.")
    shop.add("deadend", "Evaluate input", "--pattern", "eval($A)", "--scope", "*.py")
    shop.commit()
    shop.git("switch", "--quiet", "--create", "topic")
    shop.write("src/pay.py", "import os\n")
    shop.commit()
    return shop.clone("checkout")


def bash(script, checkout, variables):
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=checkout.root,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )


def run_action(checkout, base_ref="main", before="", **inputs):
    """The last step that ran, and the job's summary. An unknown expression is an error."""
    temp = checkout.root.parent
    summary, output = temp / "summary", temp / "output"
    summary.write_text("")
    inputs = {name: given["default"] for name, given in ACTION["inputs"].items()} | {
        "command": str(TOOLS / "waypost"),
        **{name.replace("_", "-"): value for name, value in inputs.items()},
    }
    context = {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {"github.event.before": before, "github.event.repository.default_branch": "main"}
    runner = {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary, "RUNNER_TEMP": temp}
    runner |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_BASE_REF": base_ref}
    for step in ACTION["runs"]["steps"]:
        output.write_text("")
        names = {
            key: re.fullmatch(r"\$\{\{ (\S+) }}", text)[1] for key, text in step["env"].items()
        }
        variables = {key: context[name] for key, name in names.items()} | runner
        done = bash(step["run"], checkout, {key: str(value) for key, value in variables.items()})
        if done.returncode:
            break
        for name, value in (line.split("=", 1) for line in output.read_text().splitlines()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
    return done, summary.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("schema", "file"), [("vendor.github-actions", ACTION_FILE), ("vendor.gitlab-ci", JOB_FILE)]
)
def test_the_files_follow_their_forges_schemas(schema, file):
    subprocess.run([TOOLS / "check-jsonschema", "--builtin-schema", schema, file], check=True)


def test_the_scripts_pass_shellcheck_and_hold_no_expression():
    scripts = [step["run"] for step in ACTION["runs"]["steps"]]
    for script in (*scripts, "\n".join(JOB["before_script"] + JOB["script"])):
        assert "${{" not in script  # a branch's name would run as code
        subprocess.run(
            [TOOLS / "shellcheck", "--shell=bash", "-"], input=script.encode(), check=True
        )


def test_the_action_reports_and_fails_only_when_it_should(checkout):
    done, summary = run_action(checkout)
    assert (done.returncode, "Its code was removed" in summary) == (0, True)
    assert re.match(r"::warning file=src/pay.py,.*Refund by id\. Or else\.", done.stdout)
    assert run_action(checkout, fail_on_needs_review="true")[0].returncode == 1
    pushed_from = checkout.git("rev-parse", "HEAD")
    checkout.write("new.py", "eval(text)\n")
    checkout.commit()
    done, summary = run_action(checkout, base_ref="", before=pushed_from)
    assert (done.returncode, "It came back" in summary, "Refund" in summary) == (1, True, False)
    assert "Refund" in run_action(checkout, base_ref="", before="0" * 40)[1]


def test_the_action_refuses_a_shallow_checkout(checkout):
    done, _ = run_action(checkout.clone("shallow", "--depth", "1"))
    assert (done.returncode, "fetch-depth: 0" in done.stdout) == (2, True)


@pytest.mark.skipif("WAYPOST_INSTALL" not in os.environ, reason="`make test-install` runs it")
def test_the_action_installs_its_own_version(checkout):
    done, summary = run_action(checkout, command="")
    assert (done.returncode, "Refund by id" in summary) == (0, True), done.stderr


def test_the_gitlab_job_keeps_its_report_when_the_check_fails(checkout):
    path = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    assert bash("\n".join(JOB["script"]), checkout, variables).returncode == 0
    checkout.write("new.py", "eval(text)\n")
    assert bash("\n".join(JOB["script"]), checkout, variables).returncode == 1
    [artifact] = JOB["artifacts"]["paths"]
    assert "It came back at new.py:1" in checkout.read(artifact).replace("`", "")
