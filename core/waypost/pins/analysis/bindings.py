"""The names that code gives itself, so that a rename alone is no change. Golden vectors freeze it.

Only a name declared in sight counts. Any other could be a different function or constant, so when
in doubt these rules say that a name is not declared.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from waypost.pins.analysis.normalize import DEPTH, NormalLine, flatten
from waypost.pins.analysis.outline import FUNCTION_WORDS, TYPE_WORDS, defined_name, is_word
from waypost.text.languages import SCRIPT_GRAMMARS
from waypost.text.tokens import TokenLine, token_set

_TYPE_FIRST = ("c", "cpp", "java", "csharp", "php")
_DECLARES = {
    **dict.fromkeys(SCRIPT_GRAMMARS, token_set("let const var function class")),
    "python": token_set("def class as lambda"),
    "go": token_set("var const"),
    "rust": token_set("let fn"),
    "kotlin": token_set("val var fun"),
    "ruby": token_set("def"),
    "swift": token_set("let var func"),
    "scala": token_set("val var def"),
    "lua": token_set("local"),
}
_NOT_NAMES = token_set(
    "self this cls mut function int long short char float double bool boolean void string "
    "unsigned signed byte error any null nil true false None True False"
)
_ONESELF = ("self", "this", "cls")


def is_function(heading: Sequence[NormalLine], grammar: str | None) -> bool:
    """Whether a block defines a function, rather than being a call that spans lines."""
    flat = flatten(heading)
    before = list(takewhile(lambda token: token != "(", heading[0].tokens))
    if not FUNCTION_WORDS.isdisjoint(before):
        return "." not in before[:2] or before[0] in FUNCTION_WORDS
    if grammar not in (*_TYPE_FIRST, *SCRIPT_GRAMMARS) or "." in before or "new" in before:
        return False
    depth = 0
    for token, after in pairwise(flat):
        if token == "=" and after == ">" and not depth:
            return True
        depth += DEPTH.get(token, 0)
        if token == ")" and not depth:
            return after in ("{", ":", "=", "throws", "const", "noexcept", "override", "where")
    return False


def is_type(heading: TokenLine) -> bool:
    return any(word in TYPE_WORDS for word in takewhile(is_word, heading))


def own_names(heading: TokenLine) -> list[str]:
    """What a heading defines, and the type that a Go, Rust or C++ method belongs to."""
    name = defined_name(heading)
    if name is None:
        return []
    if heading[0] == "impl" and "for" in heading[:-1]:
        return [heading[heading.index("for") + 1]]
    before = heading[: heading.index(name)]
    if before[:2] == ("func", "("):
        return [name, *filter(is_word, before[2:])]
    return [name, before[-3]] if before[-2:] == (":", ":") and len(before) > 2 else [name]


def declared_names(
    lines: Sequence[NormalLine], grammar: str | None, *, is_function: bool
) -> list[str]:
    """Parameters and local variables, in the order of their declarations."""
    flat = flatten(lines)
    names = list(_parameters(flat, grammar)) if is_function else []
    depth, uses = 0, Counter(flat)
    for _, tokens in lines if grammar else ():
        names += _introduced(tokens, grammar or "")
        if not depth and "=" in tokens:
            names += [name for name in _assigned(tokens, grammar) if uses[name] > 1]
        depth = max(0, depth + tokens.count("(") - tokens.count(")"))
    return [name for name in dict.fromkeys(names) if is_word(name) and name not in _NOT_NAMES]


def without_names(flat: list[str], numbers: Mapping[str, int], *, is_function: bool) -> list[str]:
    """The tokens with their names numbered.

    Each name as its number, except as another object's member, a keyword argument or a key.
    """
    result, brackets, in_heading = list(flat), [""], is_function
    padded = [*flat, "", "", ""]
    for at, token in enumerate(flat):
        if token in numbers:
            if in_heading or not _is_foreign(padded, at, brackets[-1]):
                result[at] = f"\1{numbers[token]}"
        elif DEPTH.get(token) == 1:
            brackets.append(token)
        elif token in DEPTH and len(brackets) > 1:
            brackets.pop()
            in_heading = in_heading and len(brackets) > 1
    return result


def _is_foreign(flat: list[str], at: int, bracket: str) -> bool:
    before, after = flat[at - 1], flat[at + 1]
    if before == "." or (before == ">" and flat[at - 2] == "-"):
        return flat[at - 2 - (before == ">")] not in (*_ONESELF, ".", flat[at])
    is_label = (bracket, after) in (("(", "="), ("{", ":")) and flat[at + 2] not in ("=", ">")
    return is_label and before in ("(", "{", ",")


def _introduced(tokens: TokenLine, grammar: str) -> Iterator[str]:
    """The names that a line introduces by `let` and its like, a loop, or a short closure."""
    declares = _DECLARES.get(grammar, frozenset())
    arrow = ("-", ">") if grammar in ("java", "kotlin") else ("=", ">")
    padded = ("", "", *tokens, "", "")
    for at, token in enumerate(tokens, 2):
        (earlier, before), after = padded[at - 2 : at], padded[at + 1 : at + 3]
        if (
            before in declares
            or (earlier, before) == ("let", "mut")
            or (
                "for" in (earlier, before)
                and after[0] in (",", "in")
                and grammar not in _TYPE_FIRST
            )
            or (before == "," and after[0] == "in" and padded[at - 3] == "for")
            or (before == "(" and after == arrow)
            or (before == "|" == after[0] and earlier in ("(", "{", "do"))
        ):
            yield token


def _assigned(tokens: TokenLine, grammar: str | None) -> TokenLine:
    at = tokens.index("=")
    target = tokens[:at]
    if tokens[at + 1 : at + 2] in (("=",), (">",)) or not target:
        return ()
    if grammar in _TYPE_FIRST:
        is_member = target[-2:-1] == (".",) or target[-3:-1] == ("-", ">")
        return () if is_member else target[-1:]
    if grammar == "go" and target[0] in ("if", "for", "switch"):
        target = target[1:]
    target = tuple(takewhile(lambda token: token != ":", target))
    return target[::2] if set(target[1::2]) <= {","} else ()


def _parameters(flat: list[str], grammar: str | None) -> Iterator[str]:
    depth, lists = 0, 2 if flat[:2] == ["func", "("] else 1
    for before, token, after in zip(("", *flat), flat, (*flat[1:], ""), strict=False):
        if not depth and (token == "{" or (token, after) == ("=", ">")):
            yield from [before] if token == "=" else []
            return
        depth += DEPTH.get(token, 0)
        lists -= token == ")" and not depth
        if not lists:
            return
        if grammar in _TYPE_FIRST:
            is_name = after in (",", ")", "=", "[") and before not in ("=", ".")
        else:
            is_name = before in ("(", ",") or (before == "*" and grammar == "python")
        if depth == 1 and is_name and not token[0].isupper():
            yield token
