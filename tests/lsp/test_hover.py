import random
import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from waypost_server.markdown import html, literal, safe

PAY = "src/pay.py"


def active_parts(markdown):
    """What a renderer would run, load or link to, apart from links to the web."""
    parser = MarkdownIt("commonmark").enable("table")
    parser.validateLink = lambda _: True
    tokens = [part for token in parser.parse(markdown) for part in (token, *(token.children or ()))]
    return [
        token
        for token in tokens
        if token.type in ("image", "html_block", "html_inline")
        or (token.type == "link_open" and not token.attrs["href"].startswith("https://"))
    ]


def test_hover_shows_the_record_over_its_code_only(editor, retry):
    link = editor.uri(f".waypost/cards/{retry}.md")

    assert editor.hover(PAY, 5).split("\n\n") == [
        "**Decision: Retry with the same key**",
        "A new key charged twice.",
        f"[{retry}]({link})",
    ]
    assert editor.hover(PAY, 10) is None


def test_a_long_pin_answers_only_at_its_head(start, repo):
    repo.write("big.py", "class Big:\n" + "".join(f"    a{n} = {n}\n" for n in range(60)))
    repo.add("decision", "One class", "--at", "big.py::Big")
    editor = start(repo, capabilities={"textDocument": {"hover": {"contentFormat": ["plaintext"]}}})
    editor.open("big.py")

    assert editor.hover("big.py", 1) == "Decision: One class"
    assert editor.hover("big.py", 30) is None


def test_vs_code_is_not_told_twice_what_a_diagnostic_says(start, repo):
    repo.write("a.py", "x = 1\ny = 2\n")
    repo.card("short", "kind: knowledge\ntitle: Short\nat: a.py:1", "All of it.")
    repo.card("long", "kind: knowledge\ntitle: Long\nat: a.py:2", "Some of it.\n\nThe rest.")
    editor = start(repo, capabilities={"general": {"markdown": {"parser": "marked"}}})
    editor.open("a.py")

    assert editor.hover("a.py", 1) is None
    assert "The rest." in editor.hover("a.py", 2)


def test_a_cards_text_loads_nothing_and_runs_nothing(start, shop):
    title = "[Go](command:quit) <b>now</b>"
    body = "![pixel](https://example.com/p.png) <img src=x> [run](command:workbench.action.quit)"
    shop.card("loud", f"kind: risk\ntitle: '{title}'\nat: {PAY}:10", body)
    editor = start(shop)
    editor.open(PAY)

    *text, _own_link = editor.hover(PAY, 10).split("\n\n")
    assert active_parts("\n\n".join(text)) == []
    assert (
        text[1]
        == "[pixel](https://example.com/p.png) `<img` src=x> `[run](command:workbench.action.quit)`"
    )
    assert active_parts(editor.command("show", id="loud")["markdown"]) == []
    editor.command("retire", id="loud", show=True)
    assert "](" not in editor.messages()[-1]


@pytest.mark.parametrize(
    "text",
    [
        "Use **one** key: see `retry_with(key)` and [the docs](https://example.com/a?b=c).",
        "- a < b, and `List<int>` too\n- `items[0](x)`",
        "## Options\n\n1. One\n   - or _two_\n2. Three\n\n> Quoted\n\n| a | b |\n| --- | --- |",
        "Before\n\n```html\n<img src=x>\n```\n\nAfter",
    ],
)
def test_ordinary_markdown_is_left_as_it_is(text):
    assert safe(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Call handlers[kind](session) first.",
        "So does table[row](app.state).",
        "__init__ builds an <order>, or a List<int>.",
        "It is a*b*c, or f(*args, **kwargs).",
        r"Look in C:\temp for $(pwd) & _private.",
        "limits[tenant]: 5",
    ],
)
def test_code_in_prose_reads_as_it_was_written(text):
    for markdown in (safe(text), literal(text)):
        assert unescape(re.sub("<.*?>", "", html(markdown))).strip() == text
        assert markdown.replace("`", "") == text, "an editor may show Markdown as it is"


def test_links_keep_their_brackets_and_their_targets():
    text = "[RFC [7231]](https://e.com/a_(b)?q[]=1), [the old one](0005-keys.md) and [this][1]"

    assert html(safe(f"{text}\n\n[1]: https://e.com/1")).strip() == (
        '<p><a href="https://e.com/a_%28b%29?q%5B%5D=1">RFC [7231]</a>, the old one '
        '(<code>0005-keys.md</code>) and <a href="https://e.com/1">this</a></p>'
    )


@pytest.mark.parametrize(
    "text", ["*a " * 2000 + "end" + "*" * 2000, "> " * 30 + "end"], ids=["emphasis", "quotes"]
)
def test_text_that_is_nested_too_deeply_is_still_shown(text):
    assert "end" in html(safe(text))


def test_an_entity_cannot_reorder_text():
    assert "\u202e" not in safe("&#x202e;")


def test_no_mix_of_markup_gets_through(rounds):
    pieces = [
        *("`", "``", "```", "~~~", "\\", "\n", "\n\n", " ", "    ", "> ", "- ", "|", "\n|-|-|\n"),
        *("!", "[", "]", "(", ")", ":", "<", ">", "*", '"', "a", "[a]", "[a]: command:x"),
        *("<img src=x>", "<command:x>", "![a](https://e.com)", "[a](command:x)", "(command:x)"),
        *("&lt;", "&#96;", "img", "\\`", "\\<", "\\[", "\\]", "_", "1. ", "# ", "[a](b.md)"),
    ]
    chance = random.Random(7)
    for _ in range(rounds(2000)):
        first, second = ("".join(chance.choices(pieces, k=chance.randint(1, 12))) for _ in range(2))
        title = literal(" ".join(first.split()))
        assert active_parts(f"**{title}**\n\n{safe(first)}\n\n{safe(second)}") == [], (
            first,
            second,
        )
