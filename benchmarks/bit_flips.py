"""Is damage ever served? Flip one bit of one store, keep the file's time, and ask again.

    python benchmarks/bit_flips.py [--flips 1000] [--records 20] [--seed 1]

A flip lands in a byte that is not zero, since most of a small store is empty. The commands run in
a fork of this process, which spares Python's start and still shows a crash. POSIX only.
"""

import argparse
import gc
import json
import os
import pkgutil
import random
import shutil
import sys
import tempfile
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import waypost as core
from harness import ENV, Scratch, scratch
from waypost.project import Project
from waypost_server.cli import app

READS = (
    ["list"],
    ["search", "retry gateway"],
    ["why", "pay3.py", "--no-history"],
    ["compile", "retry the ledger", "--limit", "history=0"],
    ["status"],
    ["note"],
    ["activity"],
)
WRITE = ["note", "Written after the damage"]
WORDS = ["retry", "gateway", "ledger", "refund", "token", "cache", "queue", "invoice", "tenant"]
VERDICTS = ("same", "reported", "wrong", "crash")  # from the best to the worst


class Run(NamedTuple):
    status: int
    answer: Any


def waypost(root: Path, *commands: list[str]) -> list[Run]:
    """Those from a crash on have no answer."""
    with tempfile.TemporaryFile() as output:
        if not (pid := os.fork()):
            os.dup2(output.fileno(), 1)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for words in commands:
                print(app.run([*words, "--json"], str(root)), flush=True)
            os._exit(0)
        os.waitpid(pid, 0)
        output.seek(0)
        lines = [json.loads(line) for line in output]
    runs = list(map(Run, lines[1::2], lines[::2]))
    return runs + [Run(-1, None)] * (len(commands) - len(runs))


def build(repo: Scratch, records: int, rng: random.Random) -> None:
    """Cards whose code has moved, private records, work, and activity: something in each store."""
    code = "def charge_{0}(card):\n    key = make_key(card, {0})\n    return post(card, key)\n"
    repo.commit({f"pay{n}.py": code.format(n).encode() for n in range(10)})
    repo.waypost("init", "--no-mine")
    repo.load(
        {
            "kind": "decision",
            "title": f"{' '.join(rng.sample(WORDS, 3))} {n}",
            "body": " ".join(rng.choices(WORDS, k=30)),
            "at": [f"pay{n % 10}.py:2-3"],
        }
        for n in range(records)
    )
    repo.commit({f"pay{n}.py": b"import os\n\n" + code.format(n).encode() for n in range(10)})
    for n, word in enumerate(WORDS[:4]):
        waypost(repo.root, ["add", "risk", f"Private {word}", "--private", "--verified"])
        waypost(repo.root, ["checkpoint", f"Mend the {word}", "--pending", "Test it"])
        waypost(repo.root, ["note", f"The {word} is slow", "--context", "side"])
        if not (pid := os.fork()):  # a store must not be open in a process that forks
            activity = Project.open(repo.root).activity
            for turn in range(records // 2):
                activity.record("turn", {"summary": f"Turn {turn}", "paths": [f"pay{n}.py"]})
            os._exit(0)
        os.waitpid(pid, 0)


def flip(file: Path, rng: random.Random) -> str:
    before, data = file.stat(), file.read_bytes()
    while not data[at := rng.randrange(len(data))]:
        pass
    bit = rng.randrange(8)
    with file.open("r+b") as opened:
        opened.seek(at)
        opened.write(bytes([data[at] ^ 1 << bit]))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    return f"byte {at} bit {bit}"


def judge(run: Run, expected: Run) -> str:
    error = run.answer and run.answer.get("error")
    if run == expected:
        return "same"
    if run.answer is None or (error and error["code"] != "store-damaged"):
        return "crash"
    said = error["message"] if error else " ".join(run.answer.get("warnings", ()))
    return "reported" if "damaged" in said else "wrong"


def answers(root: Path) -> list[Run]:
    """The reads, then a write, and whether the notes are all still there."""
    runs = waypost(root, *READS, WRITE, ["note"])
    written, after = (run.answer or {} for run in runs[-2:])
    for note in (written, *after.get("notes", ())):
        note.pop("time", None)
    return runs


def measure(repo: Scratch, flips: int, rng: random.Random) -> dict[str, Any]:
    git_dir, pristine = repo.root / ".git", repo.root.parent / "pristine"

    def copy_stores(source: Path, target: Path) -> None:
        shutil.rmtree(target / "waypost", ignore_errors=True)
        shutil.copytree(source / "waypost", target / "waypost")
        shutil.copy2(source / "waypost.seal", target)

    waypost(repo.root, *READS, *READS)
    copy_stores(git_dir, pristine)
    expected = answers(repo.root)
    stores = {f.parent.name.split(".")[-1].split("-")[0]: [f] for f in git_dir.rglob("data.mdb")}
    sizes = {name: files[0].stat().st_size >> 10 for name, files in stores.items()}
    stores["seals"] = sorted(git_dir.rglob("*.seal"))
    counts, failures = {name: Counter[str]() for name in sorted(stores)}, []
    for number in range(flips):
        copy_stores(pristine, git_dir)
        name = sorted(stores)[number % len(stores)]
        where = flip(rng.choice(stores[name]), rng)
        runs = answers(repo.root)
        verdicts = [judge(*pair) for pair in zip(runs, expected, strict=True)]
        if verdicts[-2] == "reported" and verdicts[-1] == "wrong":
            verdicts[-1] = "reported"  # the note was refused, so it is rightly missing
        counts[name][worst := max(verdicts, key=VERDICTS.index)] += 1
        if worst in ("wrong", "crash"):
            failures.append(f"{name}, {where}: {worst}, {runs[verdicts.index(worst)]}"[:300])
            print(failures[-1], file=sys.stderr)
        if number % 50 == 49:
            print(number + 1, dict(sum(counts.values(), Counter[str]())), file=sys.stderr)
    total = sum(counts.values(), Counter[str]())
    overall = {verdict: total[verdict] for verdict in VERDICTS}
    return {"flips": flips, **overall, "by_store": counts, "kilobytes": sizes, "failures": failures}


def import_everything() -> None:
    """Once, so that no fork has to."""
    for module in pkgutil.walk_packages(core.__path__, "waypost."):
        import_module(module.name)
    for words in (*READS, WRITE):
        app.command_named(words[0])
    import_module("yaml")
    gc.disable()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flips", type=int, default=1000)
    parser.add_argument("--records", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    os.environ.update(ENV)
    import_everything()
    rng = random.Random(args.seed)
    with scratch() as repo:
        build(repo, args.records, rng)
        print(json.dumps(measure(repo, args.flips, rng), indent=2))


if __name__ == "__main__":
    main()
