"""What a shell command does, as far as its words tell. Codex reads files no other way."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from waypost.values.pin import Place

Pipeline = list[list[str]]

_READERS = frozenset({"cat", "nl", "sed", "head", "tail", "bat", "type", "get-content", "gc"})
_FILTERS = frozenset({"rg", "grep", "wc", "sort", "uniq", "cut", "tr", "awk", "jq", "diff"})
_POWERSHELL_FILTERS = frozenset({"select-string", "select-object", "findstr"})
# An error's text in the output of these is text that was looked at, not an error.
_LOOKERS = _READERS | _FILTERS | _POWERSHELL_FILTERS
_LOOKERS |= {"ls", "find", "echo", "printf", "cd", "pwd", "true", "waypost"}
_LOOKING_GIT = frozenset({"diff", "show", "log", "grep", "blame", "status"})
# A longer command is a script, and `shlex` is slow.
_MAX_COMMAND_CHARS = 4_000

_PIPES = ("|", "|&")
# After these, a command runs whether or not the last one failed, and its status is the one kept.
_REGARDLESS = (*_PIPES, ";", "||", "&")
_COMMIT = r"\bgit(?: +-[cC] +(?:\"[^\"]*\"|\S+)| +--\S+){0,9} +commit(?![\w-])"
# A comment line, a line's continuation, or sending errors elsewhere.
_NO_WORD = r"(?m)^[ \t]*#.*\n|\\\n| 2> ?(?:&1|/dev/null|\$null)"
# Outside quotes, a backslash before a name is part of a Windows path. Group 1 finds those.
_BACKSLASH = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\[^\w.@\\]|(\\)"""


class ShellCommand:
    """One that cannot be split into words reads nothing, and may do anything."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = _words(text)
        self._pipelines = list(_pipelines(self._words))

    @property
    def only_looks(self) -> bool:
        steps = [words for pipeline in self._pipelines for words in pipeline]
        return bool(steps) and all(map(_only_looks, steps))

    @property
    def hides_failure(self) -> bool:
        """Whether it can exit 0 though a part of it failed, as `pytest | tail` does."""
        return any(word in _REGARDLESS for word in self._words[:-1])

    @property
    def commits(self) -> bool:
        """Found in the text, since a message in a here-document cannot be split into words."""
        return bool(re.search(_COMMIT, self._text))

    def reads(self, cwd: str) -> tuple[Place, ...]:
        """The places that it prints, with their paths from `cwd`."""
        places: list[Place] = []
        folder = ""
        for pipeline in self._pipelines:
            match pipeline[0]:
                case ["cd", target] if not re.match(r"[-~]|\.\.|.*[$\0]", target):
                    folder = posixpath.join(folder, target.replace("\\", "/")).rstrip("/")
                case ["cd", *_]:
                    break  # later paths are from somewhere unknown
            # Claude Code gives the folder in which the command ended, and others where it began.
            base = "" if cwd.replace("\\", "/").endswith(f"/{folder}") else folder
            places += [p._replace(path=posixpath.join(base, p.path)) for p in _printed(pipeline)]
        return tuple(places)


def _words(command: str) -> list[str]:
    if len(command) > _MAX_COMMAND_CHARS:
        return []
    command = re.sub(_NO_WORD, " ", command).strip()
    command = re.sub(_BACKSLASH, lambda found: found[0] + (found[1] or ""), command)
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return []


def _pipelines(words: list[str]) -> Iterator[Pipeline]:
    pipeline: Pipeline = [[]]
    for word in (*words, ";"):
        if word in _PIPES:
            pipeline.append([])
        elif word in (*_REGARDLESS, "&&"):
            if all(pipeline):
                yield pipeline
            pipeline = [[]]
        else:
            pipeline[-1].append(word)


def _printed(pipeline: Pipeline) -> list[Place]:
    """Any word may be a file: those that are not will match nothing."""
    program, *arguments = pipeline[0]
    if program.lower() not in _READERS or not {">", ">>", "<<", "-i"}.isdisjoint(arguments):
        return []
    start = end = None
    for words in pipeline:
        line = " ".join(words)
        if lines := re.match(r"sed -n ([0-9]{1,9})(?:,([0-9]{1,9}))?p(?: |$)", line):
            start, end = int(lines[1]), int(lines[2] or lines[1])
        elif lines := re.match(r"head -(?:n ?)?([0-9]{1,9})(?: |$)", line):
            start, end = 1, int(lines[1])
    files = [word for word in arguments if word and word[0] != "-" and "\0" not in word]
    return [Place(file, None, start, end) for file in files]


def _only_looks(words: list[str]) -> bool:
    if words[0] == "git":
        return not _LOOKING_GIT.isdisjoint(words[1:3])
    return words[0].lower() in _LOOKERS
