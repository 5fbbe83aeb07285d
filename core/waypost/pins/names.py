"""The names that code gives itself, so that a rename alone is no change. Golden vectors freeze it.

Only a name declared in sight counts. Any other could be a different function or constant.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from waypost.pins.canonical import DEPTH, Line, flatten
from waypost.pins.outline import defined_name, is_word
from waypost.repo.tokens import TokenLine, token_set

_DECLARES = token_set("let const var val mut for as lambda def fn fun function class")
_NOT_NAMES = _DECLARES | token_set(
    "self this cls async final int long short char float double bool boolean void string "
    "struct unsigned signed byte error any null nil true false in of range"
)
_NOT_A_DECLARATION = token_set(". ( [ - ! < > + | & return")
_TYPE_FIRST = ("c", "cpp", "java", "csharp", "php")


def own_names(heading: TokenLine) -> list[str]:
    """What a heading defines, and the type that a Go or C++ method belongs to."""
    name = defined_name(heading)
    if name is None:
        return []
    before = heading[: heading.index(name)]
    if before[:2] == ("func", "("):
        return [name, *filter(is_word, before[2:])]
    return [name, before[-3]] if before[-2:] == (":", ":") and len(before) > 2 else [name]


def declared_names(lines: Sequence[Line], grammar: str | None, *, has_heading: bool) -> list[str]:
    """Parameters and local variables, in the order of their declarations."""
    flat = flatten(lines)
    names = list(_parameters(flat, grammar)) if has_heading else []
    depth, uses = 0, Counter(flat)
    for _, tokens in lines:
        names += [b for a, b in pairwise(tokens) if a in _DECLARES]
        if not depth and "=" in tokens:
            names += [name for name in _assigned(tokens, grammar) if uses[name] > 1]
        depth = max(0, depth + tokens.count("(") - tokens.count(")"))
    return [name for name in dict.fromkeys(names) if is_word(name) and name not in _NOT_NAMES]


def without_names(flat: list[str], numbers: Mapping[str, int], *, has_heading: bool) -> list[str]:
    """Each name as its number, except as another object's member, a keyword argument or a key."""
    result, brackets, in_heading = list(flat), [""], has_heading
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
        return flat[at - 2 - (before == ">")] not in ("self", "this", "cls", ".")
    is_label = (bracket, after) in (("(", "="), ("{", ":")) and flat[at + 2] not in ("=", ">")
    return is_label and before in ("(", "{", ",")


def _assigned(tokens: TokenLine, grammar: str | None) -> list[str]:
    at = tokens.index("=")
    target = tokens[:at]
    if tokens[at + 1 : at + 2] in (("=",), (">",)) or not _NOT_A_DECLARATION.isdisjoint(target):
        return []
    if grammar in _TYPE_FIRST:
        return list(target[-1:])
    target = target[: target.index(":")] if ":" in target else target
    return [name for name in target if name not in ("if", "switch")]


def _parameters(flat: list[str], grammar: str | None) -> Iterator[str]:
    depth, lists = 0, 2 if flat[:2] == ["func", "("] else 1
    for before, token, after in zip(("", *flat), flat, (*flat[1:], ""), strict=False):
        depth += DEPTH.get(token, 0)
        lists -= token in DEPTH and not depth
        if lists <= 0 or (depth == 1 and token == "{"):
            return
        if grammar in _TYPE_FIRST:
            is_name = after in (",", ")", "=", "[") and before not in ("=", ".")
        else:
            is_name = before in ("(", ",") or (before == "*" and grammar == "python")
        if depth == 1 and is_name and not token[0].isupper():
            yield token
