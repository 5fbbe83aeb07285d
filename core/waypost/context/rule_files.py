"""Agents' own rule files, found as each host finds them.

Context names those that apply, and may quote one section.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from waypost.errors import InputError
from waypost.privacy.globs import scope_regex
from waypost.records.index.schema import folders_of
from waypost.repo.worktree import Worktree


class _Host(NamedTuple):
    """A folder of rules, each of which may say in its frontmatter what it is for."""

    folder: str
    suffixes: tuple[str, ...]
    key: str  # that lists its globs
    is_anchored: bool  # whether `*.py` means only the files at the top


_CLAUDE = _Host(".claude/rules", (".md",), "paths", True)
_CURSOR = _Host(".cursor/rules", (".mdc", ".md"), "globs", False)
_COPILOT = _Host(".github/instructions", (".instructions.md",), "applyTo", True)
# These govern their whole folder.
_NAMES = (
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
)
_IMPORT_HOPS = 4  # as in Claude Code
_PROSE = r"(?i)(?:.*/)?[^.]+|.*\.(?:md|mdc|mdx|markdown|txt|rst|adoc)"
_MAX_NAMED, _MAX_RULES, _MAX_IMPORTS, _MAX_GLOBS = 6, 100, 50, 200
_READ_CHARS = 60_000


def rule_files(tree: Worktree, paths: Sequence[str]) -> tuple[str, ...]:
    """Those that govern any of the paths: the nearest first, and imports last."""
    governing = [file for file, applies in _rules(tree, paths) if applies]
    if len(governing) < _MAX_NAMED:
        governing += _imports(tree, governing)
    return tuple(governing[:_MAX_NAMED])


def quotable_files(tree: Worktree, paths: Sequence[str]) -> list[str]:
    """All of those, and then the rules that are not meant for other paths only."""
    rules = dict(_rules(tree, paths))
    governing = [file for file in rules if rules[file]]
    return list(dict.fromkeys([*governing, *_imports(tree, governing), *rules]))


def _rules(tree: Worktree, paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each, and whether its host would load it unasked."""
    folders = {f"{folder}/" for path in paths for folder in folders_of(f"{path}/")} - {"/"}
    bases = [*sorted(folders, key=lambda folder: (-len(folder), folder)), ""]
    for file in (base + name for base in bases for name in _NAMES):
        if os.path.isfile(os.path.join(tree.root, file)) and tree.exists(file):
            yield file, True
    for base, host in ((base, host) for base in bases for host in (_CLAUDE, _CURSOR, _COPILOT)):
        inside = [path for path in paths if f"{path}/".startswith(base)]
        for file, head in _frontmatters(tree, base + host.folder, host.suffixes):
            globs = _globs(head, host.key)
            if host == _CURSOR and re.search(r"(?im)^alwaysApply: *true", head):
                yield file, True
            elif not globs:
                yield file, host == _CLAUDE or (host == _CURSOR and bool(base))
            elif not paths:
                yield file, bool({"**", "**/*"} & set(globs))
            elif any(_matches(globs, host, path, base) for path in inside):
                yield file, True


def _frontmatters(tree: Worktree, top: str, suffixes: tuple[str, ...]) -> list[tuple[str, str]]:
    real = tree.file(top) if os.path.isdir(os.path.join(tree.root, top)) else None
    rules = []
    for folder, _, names in os.walk(real) if real else ():
        below = os.path.relpath(folder, real).replace(os.sep, "/")
        rules += [posixpath.normpath(f"{top}/{below}/{n}") for n in names if n.endswith(suffixes)]
    sources = filter(None, map(tree.read, sorted(rules)[:_MAX_RULES]))
    return [
        (source.path, source.text[:4000].split("\n---")[0] if source.text[:3] == "---" else "")
        for source in sources
    ]


def _globs(head: str, key: str) -> list[str]:
    """Frontmatter is often not valid YAML (`globs: *.ts`), so it is read by lines."""
    listed = re.search(rf"(?m)^{key}:(.*(?:\n(?:[ \t#-].*|$))*)", head)
    value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- ", "", listed[1]).strip() if listed else ""
    if value[:1] + value[-1:] == "[]":
        value = value[1:-1]
    written = (glob.strip("\"' \t") for glob in re.findall(r"(?:\{[^{}]*\}|[^,\n])+", value))
    globs = (each for glob in written if glob not in ("", "null") for each in _expanded(glob))
    return list(islice(globs, _MAX_GLOBS))


def _expanded(glob: str) -> Iterator[str]:
    """`*.{ts,tsx}` is two globs."""
    if not (braces := re.search(r"\{([^{}]*)\}", glob[:300])) or glob.count("{") > 9:
        yield glob
        return
    for option in braces[1].split(","):
        yield from _expanded(glob[: braces.start()] + option.strip() + glob[braces.end() :])


def _matches(globs: list[str], host: _Host, path: str, base: str) -> bool:
    """A nested rule's globs may start from its own folder, or from the root."""
    spellings = {path.removeprefix(base), path}
    is_in = False
    for glob in globs:
        bare = glob.removeprefix("!").removeprefix("./")
        anchored = f"/{bare.lstrip('/')}" if host.is_anchored and bare != "*" else bare
        with suppress(InputError):
            if any(re.match(scope_regex(anchored), spelling) for spelling in spellings):
                is_in = not glob.startswith("!")
    return is_in


def _imports(tree: Worktree, files: list[str]) -> list[str]:
    """What Claude Code's files bring in with `@path`, unless it is outside the root or ignored."""
    found: list[str] = []
    last = [file for file in files if file.endswith("CLAUDE.md") or f"{_CLAUDE.folder}/" in file]
    for _ in range(_IMPORT_HOPS):
        named = dict.fromkeys(path for file in last for path in _named_in(tree, file))
        new = (path for path in named if path not in found and path not in last)
        if not (last := list(islice(filter(tree.read, new), _MAX_IMPORTS - len(found)))):
            break
        last = _not_ignored(tree, last)
        found += last
    return [path for path in found if path not in files]


def _named_in(tree: Worktree, file: str) -> Iterator[str]:
    source = tree.read(file)
    text = source.text[:_READ_CHARS] if source and "@" in source.text else ""
    code = r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|<!--.*?(?:-->|\Z)|(`+)[^\n]*?\2"
    for written in re.findall(r"(?<![^\s*_(])@((?:\\ |[^\s*#])+)", re.sub(code, " ", text)):
        name = written.replace("\\ ", " ").rstrip(".,;:!?)_")
        if re.fullmatch(_PROSE, name) and not name.startswith(("~", "/")) and name.isprintable():
            yield posixpath.normpath(posixpath.join(posixpath.dirname(file), name))


def _not_ignored(tree: Worktree, paths: list[str]) -> list[str]:
    """By git, whether under its own name or that of the file which it links to."""
    from waypost.repo.git.ignored import GitIgnored

    ignored = GitIgnored(tree.git)
    real = {path: file.relative_to(tree.root) for path in paths if (file := tree.file(path))}
    return [path for path in real if path not in ignored and real[path].as_posix() not in ignored]
