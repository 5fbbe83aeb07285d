"""Globs in gitignore's syntax, as regular expressions that can be stored and matched cheaply."""

import re
from contextlib import suppress
from functools import lru_cache

from waypost.errors import InputError

# Each star multiplies the worst case of a match, and a cloned glob is untrusted.
MAX_STARS = 5
MAX_GLOB_CHARS = 300


@lru_cache(maxsize=1024)
def glob_regex(glob: str) -> str:
    """A regular expression for `re.match` on paths from the root. Slow to import: store it."""
    from pathspec import GitIgnoreSpec

    if len(glob) > MAX_GLOB_CHARS or len(re.findall(r"\*+", glob)) > MAX_STARS:
        raise _bad(glob, f"it has over {MAX_STARS} wildcards or {MAX_GLOB_CHARS} characters")
    try:
        patterns = GitIgnoreSpec.from_lines([glob.removeprefix("./")], backend="simple").patterns
    except (ValueError, re.error) as error:
        raise _bad(glob, "its brackets or escapes are malformed") from error
    for pattern in patterns:
        if pattern.include and pattern.regex:
            regex = str(pattern.regex.pattern)
            return regex if regex.startswith("^") else f".*?(?:{regex})"
    raise _bad(glob, "it matches nothing")


@lru_cache(maxsize=1024)
def scope_regex(glob: str) -> str:
    """As `glob_regex`, but brackets also match themselves, as in the folder `pages/[slug]`."""
    if "[" not in glob or "\\" in glob:
        return glob_regex(glob)
    readings = [glob_regex(glob.replace("[", "\\[").replace("]", "\\]"))]
    with suppress(InputError):
        readings.append(glob_regex(glob))
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex) for regex in readings)


def _bad(glob: str, cause: str) -> InputError:
    message = f'Cannot use the glob "{glob[:80]}": {cause}.'
    return InputError("bad-glob", message, 'Write it like "src/pay/**".')
