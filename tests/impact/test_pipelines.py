"""The Action, the GitLab job and pre-commit's hook, run on the clones that each really gets."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.repo import Repo

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the steps need bash")

ROOT, TOOLS = Path(__file__).parents[2], Path(sys.executable).parent
ACTION_FILE, JOB_FILE = ROOT / "action.yml", ROOT / "docs/gitlab-ci.yml"
ACTION = yaml.safe_load(ACTION_FILE.read_text(encoding="utf-8"))
STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]
JOB = yaml.safe_load(JOB_FILE.read_text(encoding="utf-8"))["waypost"]
[HOOK] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
EVENT = (
    "pull_request.number pull_request.base.sha pull_request.head.sha merge_group.base_sha before"
)
NO_COMMIT = "0" * 40


@pytest.fixture
def forge(repo):
    """`topic` brings a dead end back in `mine.py`, and `main` has since in `theirs.py`."""
    repo.card("eval", "kind: deadend\ntitle: Evaluate input\npatterns: ['eval($A)']", "It runs.")
    repo.write("old.py", "eval(old)\n")
    repo.fork = repo.commit()
    repo.git("switch", "--quiet", "--create", "topic")
    repo.write("mine.py", "eval(mine)\n")
    repo.topic = repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.write("theirs.py", "eval(theirs)\n")
    repo.main = repo.commit()
    repo.git("switch", "--quiet", "--detach")
    repo.git("merge", "--quiet", "--no-edit", "topic")
    repo.git("update-ref", "refs/pull/7/merge", "HEAD")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.pull = {"pull_request.base.sha": repo.fork, "pull_request.head.sha": repo.topic}
    return repo


def checkout(origin, ref, *options, folder="job"):
    """One commit and no branches, as actions/checkout leaves it."""
    job = Repo(origin.root.parent / folder)
    job.git("init", "--quiet")
    job.git("remote", "add", "origin", origin.root.as_uri())
    job.git("fetch", "--quiet", "--no-tags", "--depth=1", *options, "origin", ref)
    job.git("checkout", "--quiet", "--detach", "FETCH_HEAD")
    return job


def bash(script, folder, variables):
    path = {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | path | {key: str(value) for key, value in variables.items()},
        capture_output=True,
        text=True,
    )


def run_action(job, event, *, ref="refs/heads/main", workspace=None, **inputs):
    """The status, the log and the job's summary. An unknown expression is an error."""
    temp = job.root.parent
    summary, output, log = temp / "summary", temp / "output", ""
    summary.write_text("")
    inputs = {name: given["default"] for name, given in ACTION["inputs"].items()} | {
        "command": "waypost",
        **{name.replace("_", "-"): value for name, value in inputs.items()},
    }
    event = dict.fromkeys(EVENT.split(), "") | {"repository.default_branch": "main"} | event
    context = {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {f"github.event.{name}": value for name, value in event.items()}
    context |= {"steps.python.outputs.python-path": sys.executable}
    context |= {"steps.change.outputs.folder": "", "steps.change.outputs.base": ""}
    runner = {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary, "RUNNER_TEMP": temp}
    runner |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_REF": ref}
    runner["GITHUB_BASE_REF"] = "main" if event["pull_request.head.sha"] else ""
    for step in STEPS:
        output.write_text("")
        names = {k: re.fullmatch(r"\$\{\{ (\S+) }}", text)[1] for k, text in step["env"].items()}
        variables = {key: context[name] for key, name in names.items()} | runner
        done = bash(step["run"], workspace or job.root, variables)
        log += done.stdout + done.stderr
        if done.returncode:
            break
        for name, value in (line.split("=", 1) for line in output.read_text().splitlines()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
    return done.returncode, log, summary.read_text(encoding="utf-8")


def blamed(status, log, _summary=""):
    """The files in which a run found the dead end."""
    files = re.findall(r"(?m)^(?:::error file=)?(\w+)\.py(?:,|:\d+:1: error)", log)
    assert status == bool(files), log
    return files


@pytest.mark.parametrize(
    ("schema", "file"), [("vendor.github-actions", ACTION_FILE), ("vendor.gitlab-ci", JOB_FILE)]
)
def test_the_files_follow_their_forges_schemas(schema, file):
    subprocess.run([TOOLS / "check-jsonschema", "--builtin-schema", schema, file], check=True)


def test_the_scripts_pass_shellcheck_and_hold_no_expression():
    for script in (*(s["run"] for s in STEPS), "\n".join(JOB["before_script"] + JOB["script"])):
        assert "${{" not in script  # a branch's name would run as code
        subprocess.run(
            [TOOLS / "shellcheck", "--shell=bash", "-"], input=script.encode(), check=True
        )


def test_a_pull_request_in_a_shallow_blobless_checkout_in_a_subfolder(forge):
    job = checkout(forge, "refs/pull/7/merge", "--filter=blob:none", folder="space/app")
    result = run_action(job, forge.pull, workspace=job.root.parent, path="app")
    assert blamed(*result) == ["mine"]
    assert "It came back at `mine.py:1`" in result[2]
    assert job.git("rev-parse", "origin/HEAD") == forge.main
    assert run_action(job, forge.pull, workspace=job.root.parent)[0] == 2


def test_under_pull_request_target_the_head_is_judged_outside_the_workspace(forge):
    forge.git("update-ref", "refs/pull/7/head", "topic")
    forge.git("branch", "--delete", "--force", "topic")
    job = checkout(forge, "main")
    assert blamed(*run_action(job, forge.pull)) == ["mine"]
    assert (job.git("rev-parse", "HEAD"), job.git("status", "--porcelain")) == (forge.main, "")
    status, log, _ = run_action(job, forge.pull | {"pull_request.head.sha": "1" * 40})
    assert (status, "git fetch origin 1111" in log) == (2, True)


def test_a_fork_that_is_checked_out_has_a_stale_base_branch(forge):
    forge.git("branch", "--force", "topic", "HEAD")
    forge.git("commit", "--quiet", "--allow-empty", "--message", "More")
    forge.git("branch", "--force", "main", forge.fork)
    head = forge.git("rev-parse", "HEAD")
    pull = {"pull_request.base.sha": forge.main, "pull_request.head.sha": head}
    assert blamed(*run_action(checkout(forge, head), pull)) == ["mine"]


def test_a_merge_queue_of_another_branch(forge):
    forge.git("branch", "--force", "main", forge.fork)
    job = checkout(forge, "refs/pull/7/merge")
    assert blamed(*run_action(job, {"merge_group.base_sha": forge.main})) == ["mine"]


def test_pushes_to_the_default_branch(forge):
    job = checkout(forge, "main")
    assert blamed(*run_action(job, {"before": forge.fork})) == ["theirs"]
    assert blamed(*run_action(job, {"before": NO_COMMIT})) == ["old", "theirs"]
    dropped = forge.git("commit-tree", "-p", forge.fork, "-m", "Dropped", f"{forge.fork}^{{tree}}")
    assert blamed(*run_action(job, {"before": dropped})) == ["theirs"]
    status, log, _ = run_action(job, {"before": "1" * 40})
    assert (status, "git fetch origin 1111" in log) == (2, True)
    status, log, _ = run_action(job, {"before": NO_COMMIT}, ref="refs/tags/v1")
    assert (status, "no change to judge" in log) == (0, True)


def test_a_pushed_branch_is_not_blamed_for_the_main_line_that_it_took_in(forge):
    forge.write("later.py", "eval(later)\n")
    job = checkout(forge, forge.commit())
    assert blamed(*run_action(job, {"before": forge.topic}, ref="refs/heads/topic")) == ["later"]
    first_push = run_action(job, {"before": NO_COMMIT}, ref="refs/heads/topic")
    assert blamed(*first_push) == ["later", "mine"]


def test_a_record_that_needs_review_fails_the_action_only_if_asked(shop):
    shop.add("decision", "Refund by id", "--at", "src/pay.py::Gateway.refund", "--body", "Or else.")
    before = shop.commit()
    shop.write("src/pay.py", "import os\n")
    job = checkout(shop, shop.commit())
    status, log, summary = run_action(job, {}, since=before)
    assert (status, "Its code was removed" in summary) == (0, True)
    assert re.search(r"::warning file=src/pay.py,.*Refund by id\. Or else\.", log)
    assert run_action(job, {"before": before}, fail_on_needs_review="true")[0] == 1


@pytest.mark.skipif("WAYPOST_INSTALL" not in os.environ, reason="`make test-install` runs it")
def test_the_action_installs_its_own_version(forge):
    job = checkout(forge, "refs/pull/7/merge")
    assert blamed(*run_action(job, forge.pull, command="")) == ["mine"]


def run_job(job, **variables):
    done = bash("\n".join(JOB["script"]), job.root, {f"CI_{k}": v for k, v in variables.items()})
    return blamed(done.returncode, done.stdout + done.stderr)


def test_gitlabs_merged_results_and_pushes(forge):
    job = checkout(forge, "refs/pull/7/merge")
    shas = {
        "MERGE_REQUEST_TARGET_BRANCH_SHA": forge.main,
        "MERGE_REQUEST_DIFF_BASE_SHA": forge.fork,
    }
    assert run_job(job, **shas, COMMIT_BEFORE_SHA=NO_COMMIT) == ["mine"]
    [artifact] = JOB["artifacts"]["paths"]
    assert "It came back at `mine.py:1`" in job.read(artifact)
    job = checkout(forge, "main", folder="push")
    dropped = forge.git("commit-tree", "-p", forge.fork, "-m", "Dropped", f"{forge.fork}^{{tree}}")
    assert run_job(job, COMMIT_BEFORE_SHA=dropped) == ["theirs"]
    assert run_job(job, COMMIT_BEFORE_SHA=NO_COMMIT) == ["old", "theirs"]


def test_a_gitlab_forks_main_line_is_upstreams(forge):
    forge.clone("upstream.git", "--bare")
    forge.git("branch", "--force", "main", forge.fork)
    job = checkout(forge, "refs/pull/7/merge")
    assert run_job(
        job,
        MERGE_REQUEST_DIFF_BASE_SHA=forge.main,
        MERGE_REQUEST_PROJECT_URL=(forge.root.parent / "upstream").as_uri(),
        MERGE_REQUEST_SOURCE_PROJECT_URL=forge.root.as_uri(),
    ) == ["mine"]
    assert job.git("rev-parse", "upstream/HEAD") == forge.main


def test_pre_commit_gives_a_range_by_variables_and_all_files_by_their_names(forge):
    def run_hook(*files, **ends):
        variables = {f"PRE_COMMIT_{end}_REF": ref for end, ref in ends.items()}
        done = bash(f"{HOOK['entry']} {shlex.join(files)}", forge.root, variables)
        return blamed(done.returncode, done.stdout + done.stderr)

    assert HOOK.get("pass_filenames", True) and HOOK["require_serial"]
    forge.git("switch", "--quiet", "main")
    assert run_hook(FROM="main", TO="topic") == ["mine"]
    assert run_hook(*forge.git("ls-files").split()) == ["old", "theirs"]
    forge.write("old.py", "eval(old)\nlimit = 3\n")
    forge.git("add", "old.py")
    assert run_hook("old.py") == []
