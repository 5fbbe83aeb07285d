"""What a file's name says about its language: its grammar, and how it writes comments."""

from typing import NamedTuple


class Language(NamedTuple):
    grammar: str | None  # ast-grep's name for it
    line_comments: tuple[str, ...] = ()
    block_comment: tuple[str, str] | None = None
    long_quotes: tuple[str, ...] = ()  # quotes that may span lines
    quotes: str = "\"'"


_SLASHES, _STARS, _TRIPLE = ("//",), ("/*", "*/"), ('"""',)

PROSE = Language(None, quotes="")
PYTHON = Language("python", ("#",), None, ('"""', "'''"))
SCRIPT_GRAMMARS = ("javascript", "typescript", "tsx")

# Stored hashes depend on this table: an entry's comments and quotes are frozen with the tokenizer.
_LANGUAGES = {
    "py pyi pyw bzl": PYTHON,
    "js jsx mjs cjs": Language("javascript", _SLASHES, _STARS, ("`",)),
    "ts mts cts": Language("typescript", _SLASHES, _STARS, ("`",)),
    "tsx": Language("tsx", _SLASHES, _STARS, ("`",)),
    "go": Language("go", _SLASHES, _STARS, ("`",)),
    "rs": Language("rust", _SLASHES, _STARS, quotes='"'),
    "java": Language("java", _SLASHES, _STARS, _TRIPLE),
    "kt kts": Language("kotlin", _SLASHES, _STARS, _TRIPLE),
    "c": Language("c", _SLASHES, _STARS),
    "h cc cpp cxx hh hpp hxx": Language("cpp", _SLASHES, _STARS),
    "cs": Language("csharp", _SLASHES, _STARS, _TRIPLE),
    "rb rake gemspec gemfile rakefile": Language("ruby", ("#",)),
    "php": Language("php", ("//", "#"), _STARS),
    "swift": Language("swift", _SLASHES, _STARS, _TRIPLE),
    "scala": Language("scala", _SLASHES, _STARS, _TRIPLE),
    "dart groovy gradle m mm proto sol zig jsonc json5 scss less": Language(None, _SLASHES, _STARS),
    "vue svelte astro": Language(None, _SLASHES, ("<!--", "-->"), ("`",)),
    "css": Language("css", (), _STARS),
    "sh bash zsh": Language("bash", ("#",)),
    "ex exs": Language("elixir", ("#",), None, _TRIPLE),
    "yml yaml toml cfg conf r pl pm jl nix tcl ps1 cmake mk makefile dockerfile": Language(
        None, ("#",)
    ),
    "tf hcl": Language(None, ("#", "//"), _STARS),
    "lua": Language("lua", ("--",), ("--[[", "]]")),
    "sql": Language(None, ("--",), _STARS),
    "hs elm": Language(None, ("--",), ("{-", "-}"), quotes='"'),
    "el lisp clj cljs scm ini": Language(None, (";",), quotes='"'),
    "erl tex": Language(None, ("%",), quotes='"'),
    "html htm xml svg md markdown": Language(None, (), ("<!--", "-->"), quotes=""),
    "json": Language(None, quotes='"'),
}
_BY_SUFFIX = {name: language for names, language in _LANGUAGES.items() for name in names.split()}


def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(path.rpartition("/")[2].rpartition(".")[2].lower(), PROSE)


def comment_marks(language: Language) -> tuple[str, str] | None:
    """What opens and what closes a comment of one line."""
    return (language.line_comments[0], "") if language.line_comments else language.block_comment
