"""Cards that git ignores, and that a teammate would therefore never get."""

from collections.abc import Collection

from waypost.errors import InputError, Notice, flag_hint, notice
from waypost.files import read_text, writable_path, write_atomically
from waypost.layout import CARDS, FOLDER
from waypost.privacy.display import one_line
from waypost.records.card.files import card_names
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.ignored import GitIgnored, ignoring_rules
from waypost.repo.git.sparse import SPARSE, checkout_hint, left_out

_CARDS_NAMED = 5


def ignored_cards(git: Git) -> list[Notice]:
    """A warning for each such card, or one for all when they are many."""
    try:
        listed = GitIgnored(git).listed
    except GitError:  # reported by whatever needed git
        return []
    names = card_names(git.root) if any(path.startswith(FOLDER) for path in listed) else []
    rules = ignoring_rules(git, [f"{CARDS}/{name}" for name in names])
    if len(rules) > _CARDS_NAMED:
        cause = f"Git ignores {len(rules):,} cards ({min(rules.items())[1]})"
        return [notice(f"{cause}, so nobody else gets them.", f"Run `git add -f {CARDS}`.")]
    return [
        notice(
            f"Git ignores {one_line(path)} ({rule}), so nobody else gets it.",
            f"Run `git add -f {one_line(path)}`.",
        )
        for path, rule in sorted(rules.items())
    ]


def takeable_id(git: Git, id: str, kind: str) -> str:
    """A new record's id, or if a rule such as `env*` matches its card, another."""
    choices = {f"{CARDS}/{c}.md": c for c in (id, f"{kind}-{id}", f"{kind}-{id[-6:]}")}
    ignored = ignoring_rules(git, choices)
    return next((choice for path, choice in choices.items() if path not in ignored), id)


def make_git_take(git: Git, paths: Collection[str]) -> None:
    """Except these new cards from the rules that match their names, or refuse to write them."""
    if paths and left_out(git, FOLDER):
        cause = f"{FOLDER} is {SPARSE}, so git would not take a new card."
        raise InputError("left-out", cause, checkout_hint(FOLDER))
    if not (ignored := ignoring_rules(git, paths)):
        return
    # Nothing can be excepted from an ignored folder, and excepting the folder would publish
    # whatever else someone keeps there.
    for folder, rule in ignoring_rules(git, [f"{FOLDER}/", f"{CARDS}/"]).items():
        raise InputError(
            "ignored-card",
            f"Git ignores {folder} ({rule}), so nobody else would get this card.",
            f"Remove that rule, or add `!{folder}` below it.",
            flag_hint("To keep a record to yourself, add it with --private."),
        )
    file = writable_path(git.root, f"{CARDS}/.gitignore")
    lines = read_text(git.root, f"{CARDS}/.gitignore").splitlines()
    lines += [f"!/{path.rpartition('/')[2]}" for path in sorted(ignored)]
    write_atomically(file, "".join(f"{line}\n" for line in lines).encode())
