"""A document is shown as it was written, whole, and its text stays text."""

import random
import re
from html.parser import HTMLParser

import pytest

from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.lsp import PAGES
from waypost.values.document import Syntax, WrittenText
from waypost_server.markdown import safe
from waypost_server.render.document import NOWHERE, render

MARKDOWN = """\
---
deciders: [Kim, Lee]
---
# ADR-0001: Choose a broker

| Owner | Reviewed |
|:-:|--|
| payments<br>billing | quarterly |

## Status

Accepted

## Details

> [!NOTE]
> Brokers differ.[^why] See https://example.com/brokers and [the log](0002-log.rst#context).

- [x] measured
- [ ] migrated

## Decision

We take Alder, with List<int> and __init__. ![flow](flow.svg)

### Status

```python
class Status: pass
```

## History

FILLER

[^why]: Polling overloaded everything.
"""
RST = """\
.. _the-log:

Keep a log
##########

:Status: Accepted

Context
*******

.. note:: After :doc:`the third <0003-ack>` and :ref:`the-log`, see `the docs`_ [1]_.

.. image:: flow.svg
   :width: 300

.. include:: ../../src/pay.py

.. raw:: html

   <script>alert(1)</script>

.. seealso:: Unknown directives keep their words.

======= ======
Broker  Speed
======= ======
Alder   fast
======= ======

Decision
********

term
    Its *definition*, with :class:`Gateway`.

.. code-block:: python
   :linenos:

   def append(): pass

.. [1] Measured twice.
.. _the docs: https://example.com/docs
"""
ASCIIDOC = """\
= ADR-0003: Ack late

== Status

Accepted, after link:0001-broker.md[the first].

== Decision

[cols="2,1"]
|===
|Criterion |__Alder__
|===

----
== not a heading
----

image::flow.svg[flow]
"""
FILES = {
    "0001-broker.md": MARKDOWN.replace("FILLER", "Long ago. " * 1500 + "Finally."),
    "0002-log.rst": RST,
    "0003-ack.adoc": ASCIIDOC,
}
# The words of markup, and of the targets of links.
UNSEEN = {
    "0001-broker.md": "br x why 0002 log rst context flow svg python",
    "0002-log.rst": "doc 0003 ack ref image flow svg width 300 class code block python linenos "
    "https example com",
    "0003-ack.adoc": "image flow svg",
}


class Html(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.text += " " if tag in ("br", "td", "th", "dd", "dt", "p", "pre", "h2") else ""

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


def words(text):
    return re.findall(r"[^\W_]+", text.lower())


def test_no_word_of_a_document_is_missing_from_its_page_on_the_site_or_in_the_editor(start, shop):
    for name, text in FILES.items():
        shop.write(f"docs/adr/{name}", text.replace("\n", "\r\n").encode("utf-8-sig"))
    shop.write("docs/adr/flow.svg", '<svg width="9" height="9"><script>alert(1)</script></svg>')
    shop.run("init", "--no-mine")
    shop.run("site", "../site")
    editor, site = start(shop, options=PAGES), shop.root.parent / "site"
    files = dict(zip(FILES, sorted(site.glob("records/*")), strict=True))

    shown = {}
    for name, file in files.items():
        in_editor = editor.page("record", id=file.stem)
        shown[name] = pages = [Html(file.read_text("utf-8")), Html(in_editor["html"])]
        for page in pages:
            assert set(words(FILES[name])) - set(words(page.text)) <= set(UNSEEN[name].split())
            assert [tag for tag, given in page.tags if tag == "script" and "src" not in given] == []
            assert "def charge" not in page.text.partition("The code today")[0]
        assert any(
            src.startswith("../assets/") and "icon" not in src for src in pages[0].values("src")
        )
        assert set(words(FILES[name])) - set(words(in_editor["markdown"])) <= set(
            UNSEEN[name].split()
        )
        assert pages[1].values("src")[0].startswith("data:image/svg+xml;base64,")
        assert pages[1].values("data-offer") == [str(n) for n in range(len(in_editor["offers"]))]
        opened = [
            offer["arguments"][0].get("id") for offer in in_editor["offers"] if offer["isLink"]
        ]
        assert {other.stem for other in files.values()} - {file.stem} & set(opened)

    broker, log, ack = (pages[0] for pages in shown.values())
    in_order = r"quarterly.*Accepted.*Brokers differ.*We take Alder, with List<int> and __init__"
    assert re.search(f"(?s){in_order}.*class Status.*Finally.*Polling", broker.text)
    wanted = {
        "#status-1",
        "#fn1",
        "https://example.com/brokers",
        f"{files['0002-log.rst'].name}#context",
    }
    assert wanted <= set(broker.values("href")) and "status-1" in broker.values("id")
    assert {"contents", "center", "k", "markdown-alert-title"} <= set(broker.values("class"))
    assert broker.values("type").count("checkbox") == 2 and "[" not in broker.text.replace(
        "[1]", ""
    )
    wanted = {files["0003-ack.adoc"].name, f"{files['0002-log.rst'].name}#the-log"}
    assert wanted | {"https://example.com/docs"} <= set(log.values("href"))
    assert {"context", "the-log"} <= set(log.values("id")) and ".. note" not in log.text
    assert "|Criterion |__Alder__" in ack.text and "not-a-heading" not in ack.values("id")
    assert all(b"script" not in image.read_bytes() for image in site.glob("assets/*.svg"))


def test_each_block_runs_its_own_way():
    text = "Kafka هو الذي اخترنا بدلا من `RabbitMQ`.\n\nWe say مرحبا to them.\n\n- שלום"
    tags = Html(render(WrittenText(text), "", NOWHERE).html).tags
    assert [(tag, given["dir"]) for tag, given in tags if given] == [
        *(("p", "rtl"), ("p", "ltr"), ("ul", "rtl"), ("li", "rtl"))
    ]


@pytest.mark.parametrize("code", ["__init__", "List<int>", "a*b*c"])
def test_code_inside_chinese_or_japanese_is_only_the_code(code):
    assert safe(f"请在{code}里初始化、それから。") == f"请在`{code}`里初始化、それから。"


@pytest.mark.parametrize("syntax", Syntax)
def test_no_mix_of_markup_runs_or_loads_anything(syntax, rounds):
    pieces = [
        *(
            "\n",
            "\n\n",
            "\n   ",
            " ",
            "a",
            "`",
            "```",
            "*",
            "> ",
            "- ",
            "|",
            "\n|-|-|\n",
            "\n====\n",
        ),
        *("<script>", "<img src=x onerror=y>", "<br>", "<!--", "-->", '"', "[^a]", "\n[^a]: "),
        *("[a](javascript:x)", "![a](https://e.com/a.png)", "[a](//e.com)", 'https://e.com/"x=y'),
        *("`a <javascript:x>`_", "\n.. raw:: html\n\n   ", "\n.. image:: //e.com/a\n", ":doc:`a`"),
        *(
            "\n.. role:: r(raw)\n   :format: html\n",
            ":r:`<b>`",
            "\n.. |a| image:: a\n",
            "|a|",
            "[1]_",
        ),
        *("\nimage::https://e.com/a[]\n", "link:javascript:x.md[a]", "\n== ", "\n# ", "שלום"),
    ]
    chance = random.Random(5)
    for _ in range(rounds(200)):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        page = Html(render(WrittenText(text, "a/b", syntax, True), "a", NOWHERE).html)
        assert not {"script", "img", "b"} & {tag for tag, _ in page.tags}, text
        names = {name for _, given in page.tags for name in given}
        assert names <= {"href", "rel", "class", "id", "dir", "tabindex", "title", "start"}, text
        assert all(re.match("https://|#", href) for href in page.values("href")), text


def test_the_editors_search_has_the_cores_stems_and_order(start, shop):
    shop.card("a", "kind: decision\ntitle: About logs", "One line is on handling an error.")
    shop.card("b", "kind: risk\ntitle: Error handling")
    shop.card("c", "kind: risk\ntitle: Old error handling\nstatus: retired")
    editor = start(shop, options=PAGES)

    rows = editor.command("internal.browse", query="errors handled")["rows"]

    assert shop.titles("search", "errors handled") == ["Error handling", "About logs"]
    assert [row["id"] for row in rows] == ["b", "a", "c"]


def test_a_dead_ends_page_says_what_it_will_recognise(start, shop):
    shop.write("auth.py", PLAIN)
    shop.commit()
    shop.write("auth.py", CACHED)
    id = shop.json("abandon", TITLE, "--reason", REASON)["id"]
    text = start(shop, options=PAGES).page("record", id=id)["markdown"]
    assert re.search(r"It recognises the \d+ lines of the attempt on auth.py, .* any file", text)
