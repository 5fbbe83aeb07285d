"""Secrets known by where they stand: after a name like `password`, in a URL or a header."""

import re
from collections.abc import Iterator
from functools import lru_cache

from waypost.privacy.token_formats import LONG_VALUE, NAME_PART, Found, is_opaque, without_terms

_KEY_LABEL = r"[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
_PASSWORD, _TOKEN = "a password", "a key or token"

# A hint in the lowered text, what it is, and a pattern whose group is the secret.
_SYNTAX = (
    (
        "-----begin",
        "a private key",
        rf"(-----BEGIN {_KEY_LABEL}"
        rf"(?:(?:(?!-----)[\s\S])*+-----END {_KEY_LABEL}|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{{16,}})+))",
    ),
    (
        "@",
        _PASSWORD,
        r"://[^\s/:@\"']{0,200}+:(?!\d+[?#,\"'])([^\s/\"]{1,200})@(?!sha\d+:)[\w\[$<{]",
    ),
    ("@", _TOKEN, r"://(\w{20,200})(?::x-oauth-basic)?@"),
    ("bearer ", _TOKEN, r"(?i)\bbearer ([\w.~+/-]{16,}=*)"),
    ("authorization", _TOKEN, r"(?i)authorization\W{1,8}[a-z-]{3,12} ([\w.~+/-]{12,}=*)"),
    (
        "identified ",
        _PASSWORD,
        r"(?i)\b(?:user|grant) .{1,200}? identified (?:with \w+ )?by '([^'\n]+)'",
    ),
    ("curl ", _PASSWORD, r"curl .{0,300}?(?<= )(?:-u|--user) ['\"]?[^\s:]+:([^\s'\"]+)"),
    ("mysql", _PASSWORD, r"mysql\w* .{0,200}?(?<= )-p['\"]?([^\s'\"`]{4,})"),
    (" -p ", _PASSWORD, r"(?:sshpass|docker login.{0,200}?) -p ['\"]?([^\s'\"`]+)"),
)

_NAME_END = r"(?i:pass|pwd|secret|token|key|credential|auth)[\w-]{0,40}+"
_TYPE = r"(?:: ?[&\w][\w.<>\[\]&'?| ]{0,30}?| (?i:string|as string))?"
_QUOTED = (
    r"[bru@]?\\?(?:\"{2}(?=\")|'{2}(?='))?"
    r"(?P<quote>[\"'`])(?P<quoted>(?:(?!(?P=quote)).){4,300}?)\\?(?P=quote)"
)
_BARE = r"(?P<bare>[^\s\"'`,;<>()\[\]{}\\]{6,2000}+)(?![(\[{]|<(?!/))"
_NEXT_LINE = r"[ \t]*+\r?\n[ \t]*+"
# A formatter leaves a bracket or a backslash behind when it moves a value to the next line. In
# YAML's block and between three quotes, that line is text.
_WRAP = (
    rf"(?:(?P<wrap>(?:(?P<block>[|>][-+\d]{{0,2}}|\"{{3}}\\?|'{{3}}\\?)|[(\\])?{_NEXT_LINE})"
    r"|\((?=[\"']))?"
)
_ASSIGNMENT = (
    r"(?:"
    rf"(?:\\?[\"'`]\]?|\[\d*\]|\*\*)?"
    rf"(?:{_TYPE}[ \t]*+[:?]?={{1,3}}>?|[ \t]*+(?::|<-))(?:\*\*)?[ \t]*+"
    r"|(?P<tag>>(?=\s{0,100}+[^<\n]{0,300}+\s{0,100}+</))"
    r"|[\"']?(?: |\n +)value[=:] ?|(?P<call>\(|[\"'], ?)|(?P<space> is | +)"
    rf"){_WRAP}(?:{_QUOTED}|{_BARE})"
)
# More of a value: another string that is joined to it, or another line of its block.
_JOINED = r"[\"'`][ \t]*+[+\\]?\s*+\+? ?[bru]?[\"'`]([^\s\"'`]{1,300}+)(?=[\"'`](?![ \t]*+[:=]))"
_BLOCK_LINE = r"\r?\n[ \t]++([\w+/=-]{1,300}+)(?=\r?$)"

_PASSWORD_WORDS = ("password", "passwd", "passphrase", "passcode", "pwd")
_TOKEN_WORDS = ("secret", "token", "apikey", "secretkey", "accesskey", "credential", "credentials")
# `cache_key` and `sort_key` hold no secret. These keys do.
_KEY_OWNERS = (
    "api access secret private account signing encryption master license client app application"
    " auth subscription admin service shared hmac jwt aes deploy"
)
# Words that may follow the telling one, as in `SECRET_KEY_BASE`. Any other, as in
# `password_file` or `token_type`, says that the value is something else.
_QUALIFIERS = "base value string str data prod production dev staging test live old new"
_NOT_YOURS = "page next continuation sync cancel cancellation lex design"  # as in `page_token`

_PLACEHOLDER = (
    r"(?i)^(?:[$<{\[(%#~^/.@:-](?![^\s]*\d[^\s]*[a-z].*[^\])}>$]$)|\$[A-Z_{(]|\$\w+$|\.{0,2}/)"
    r"|\$\{|\{\{|\{\w*\}|%[sv]\b|\.\.\.|…|\*\*\*|xxxx|redacted|\byour|example|placeholder"
    r"|\[\^?\w-\w|\\[dws]|\.[*+]|^\w+://|^sha\d+[:-]|^(?:arn|vault|env|file):"
)
_TELLING = r"(?i)pass|pwd|secret|token|key|cred"
_SWITCH = r"(?i)(?:en|dis)abled|default|prompt|random|generated?"
_NO_VALUE = r"(?i)none|null|nil|true|false|undefined|required|optional|string|hidden|empty|unset"


def in_known_syntax(text: str, lowered: str) -> Iterator[Found]:
    for hint, what, pattern in _SYNTAX:
        for found in re.finditer(pattern, text) if hint in lowered else ():
            value = found[1]
            is_secret = not _stands_in(value) if what == _PASSWORD else is_opaque(value)
            if is_secret or value.startswith("-----"):
                yield *found.span(1), what


def assigned(text: str, words_are_text: bool) -> Iterator[Found]:
    """Values that are given to a name such as `password`, in the common languages and formats."""
    at = 0
    while ending := re.compile(_NAME_END).search(text, at):
        start, at = ending.span()
        name = re.split(r"[^\w.-]", text[max(0, start - 40) : at])[-1]
        if (what := _named(name)) and (found := re.compile(_ASSIGNMENT).match(text, at)):
            if span := _secret_span(found, name, what, words_are_text):
                yield *span, what
                at = span[1]
                rest = re.compile(_JOINED if found["quoted"] else _BLOCK_LINE, re.M)
                while (found["quoted"] or found["block"]) and (more := rest.match(text, at)):
                    yield *more.span(1), what
                    at = more.end()
            elif len(found[0]) > LONG_VALUE:
                at = found.end()


@lru_cache(maxsize=1024)
def _named(name: str) -> str | None:
    """What a variable of this name holds, if that is a secret."""
    words = [word.lower() for word in re.findall(NAME_PART, name) if word.isalpha()]
    while len(words) > 1 and words[-1] in _QUALIFIERS.split():
        words.pop()
    owner, last = ["", "", *words][-2:]
    if last.endswith(_PASSWORD_WORDS) and name not in ("PWD", "OLDPWD"):
        return _PASSWORD
    if last == "pass":  # also of a compiler or a test, so alone it needs more evidence
        return _PASSWORD if name.isupper() and owner else _TOKEN
    is_key = last == "key" and owner in _KEY_OWNERS.split()
    is_token = last.endswith(_TOKEN_WORDS) and owner not in _NOT_YOURS.split()
    return _TOKEN if is_key or is_token or last == "auth" else None


def _secret_span(
    found: re.Match[str], name: str, what: str, words_are_text: bool
) -> tuple[int, int] | None:
    if found["quoted"]:
        value, start = found["quoted"], found.start("quoted")
    else:
        value = re.split(r"&\w+=", found["bare"])[0].rstrip(".:")
        start = found.start("bare")
    if _stands_in(value) or (found["wrap"] and not _is_wrapped_value(found)):
        return None
    # Outside quotes, a word is a variable. In a shell's `NAME=word` and in XML, it is text.
    is_shell = name.isupper() and found[0].startswith(f"={value}")
    is_setting = (words_are_text or found["block"]) and _is_whole_setting(found, value)
    is_text = bool(found["quoted"] or is_shell or is_setting or found["tag"])
    is_loose = found["space"] or found["call"]  # such as prose, which assigns nothing
    if not found["quoted"] and (found["call"] or (is_loose and "=" in value.rstrip("="))):
        return None
    if what == _PASSWORD and is_text and not is_loose and found["quote"] != "`":
        is_secret = _is_mixed(value) or _could_be_chosen(value)
    elif not is_text and _is_code(value):
        is_secret = False
    elif what == _PASSWORD:
        is_secret = " " not in value and _is_mixed(value)
    else:
        is_secret = " " not in value and _is_token(value, is_loose=bool(is_loose))
    return (start, start + len(value)) if is_secret else None


def _is_wrapped_value(found: re.Match[str]) -> bool:
    """Whether the next line holds the name's value, and not a statement or a key of its own."""
    is_a_key = re.compile(r"[ \t]*+[:=]").match(found.string, found.end())
    if found["space"] or is_a_key:
        return False
    if found["quoted"] or found["tag"]:
        return True
    line = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    is_indented = len(found["wrap"].rpartition("\n")[2]) > len(line) - len(line.lstrip())
    is_between_quotes = (found["block"] or "").startswith(('"', "'"))
    return (is_indented or is_between_quotes) and not re.search(r":$|=[^=]", found["bare"])


def _is_whole_setting(found: re.Match[str], value: str) -> bool:
    ends_its_line = re.compile(r"(?m)[ \t\"']*+(?:$|\r|#)").match(found.string, found.end())
    return bool(ends_its_line) and not re.fullmatch(_SWITCH, value)


def _stands_in(value: str) -> bool:
    """A variable, a template, a pattern, a path or a word that only says what belongs here."""
    is_label = re.search(_TELLING, value) and re.fullmatch(r"[A-Za-z_. -]+\d?", value)
    return bool(
        (is_label and not is_opaque(value))
        or re.search(_PLACEHOLDER, value)
        or re.fullmatch(_NO_VALUE, value)
    )


def _is_code(value: str) -> bool:
    """A name such as `args.value2`, `self->v2` or `read_v2`, rather than a value."""
    is_path = re.fullmatch(r"[&*!]?[A-Za-z_]\w*(?:(?:\??\.|::|_)[A-Za-z_]\w*)+[-!?]?", value)
    return bool(is_path) and not is_opaque(value)


def _is_mixed(value: str) -> bool:
    """Letters with digits or signs among them, as people make passwords."""
    has_more = re.search(r"\d|\w[!@#$%^&*+]", without_terms(value))
    return bool(has_more and re.search(r"[A-Za-z]", value)) or is_opaque(value)


def _could_be_chosen(value: str) -> bool:
    """Plain words or digits can be a password. A sentence is a message about one."""
    is_words = re.fullmatch(r"[a-z]+(?: [a-z]+){3,}|[A-Za-z0-9_-]{6,}", value)
    return bool(is_words) and bool(without_terms(value).strip("_- "))


def _is_token(value: str, *, is_loose: bool) -> bool:
    if is_opaque(value):
        return len(value) >= 16 or not is_loose
    runs = re.findall(r"[A-Za-z0-9]{8,}", without_terms(value))
    return not is_loose and any(
        re.search(r"\d\d|\d[a-z]", run) and not run.isdigit() for run in runs
    )
