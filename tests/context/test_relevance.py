"""When words are enough: for someone who asks, and for a prompt that asked nothing of Waypost."""

import json

import pytest

from waypost.agents.nearby import records_at
from waypost.context.filler import content_words
from waypost.values.pin import Place
from waypost.values.request import Request

CARDS = {
    "key": ("Retry a charge with the same idempotency key", "A fresh key charged people twice."),
    "tokens": ("Cache OAuth tokens for each tenant", "The cache key must hold the tenant."),
    "signing": ("Signing keys rotate monthly", "Old ones stay valid for a week."),
    "es": ("El inventario se guarda en una base de datos", "Es lo que usa el equipo, por eso no."),
    "de": ("Das Lager wird nachts gezählt", "Das ist nicht das, was der Kunde sieht."),
    "ru": ("Кэш хранится отдельно", "Это не то, что нужно клиенту, но так хорошо."),
    "zh": ("缩略图在上传时生成", "这样做可以省去一次读取。失败后继续。"),
    "ja": ("キャッシュの設定は共有しない", "それでいいです。確認をお願いします。"),
    "th": ("ระบบแคชของเซิร์ฟเวอร์ถูกปิด", "ทำแบบนี้ได้เลย ไม่ใช่ปัญหา"),
    "long": (
        "Webhooks go through a queue",
        "The gateway sends webhooks in bursts, so a queue takes them. "
        + " ".join(f"Worker{n} drains partition{n}." for n in range(150))
        + " The dashboard has a logo, and a button that empties it.",
    ),
}


@pytest.fixture
def store(shop):
    for id, (title, body) in CARDS.items():
        shop.card(id, f"kind: decision\ntitle: {title}", body)
    return shop


def said(project, query, *, unasked):
    return [found.id for found in project.compiler.compile(Request(query, strict=unasked)).selected]


def test_a_prompt_gets_the_record_that_bears_on_it_and_nothing_for_a_stray_word(store):
    prompts = {
        "the charge call times out, add a retry with backoff": ["key"],
        "handle the webhooks inline and drop the queue": ["long"],
        "quiero guardar el inventario en otra base de datos": ["es"],
        "把缩略图改成读取时再生成": ["zh"],
        "キャッシュの設定を共有したい": ["ja"],
        "เปิดระบบแคชของเซิร์ฟเวอร์หน่อย": ["th"],
        "the logo on the dashboard button is blurry": [],
        "fix the typo in the docstring of the signing helper": [],
        "セッションのタイムアウトを延ばしたい": [],
    }
    project = store.open()
    assert {prompt: said(project, prompt, unasked=True) for prompt in prompts} == prompts


@pytest.mark.parametrize("unasked", [True, False])
def test_small_talk_in_any_language_gets_nothing(store, unasked):
    talk = [
        "no, eso no es lo que te pedí",
        "nein, das ist nicht das, was ich wollte",
        "нет, это не то, что нужно",
        "хорошо",
        "可以\uff0c就这样做",
        "继续",
        "それでお願いします",
        "ได้เลย ทำแบบนี้ครับ",
    ]
    project = store.open()
    assert [prompt for prompt in talk if said(project, prompt, unasked=unasked)] == []


@pytest.mark.parametrize("query", ["pod", "restart pod on os upgrade", "die on a bad net mask"])
def test_another_languages_stop_word_still_tells_in_english(query):
    assert {"pod", "die"} & set(content_words(query))


def test_at_most_three_records_come_unasked(repo):
    for number in range(6):
        repo.card(f"r{number}", "kind: risk\ntitle: Clock skew breaks leases")
    project = repo.open()
    assert len(said(project, "leases and clock skew", unasked=True)) == 3
    assert len(said(project, "leases and clock skew", unasked=False)) == 6


@pytest.mark.parametrize("unasked", [True, False])
def test_a_phrase_finds_a_record_in_words_that_its_text_lacks(store, unasked):
    prompts = ("a customer was billed double after a timeout", "sidekiq jobs pile up overnight")
    assert [said(store.open(), prompt, unasked=unasked) for prompt in prompts] == [[], []]
    store.run("edit", "key", "--when", "double billing", "--when", "handling a gateway timeout")
    store.run("edit", "long", "--when", "Sidekiq jobs pile up")
    project = store.open()
    assert [said(project, prompt, unasked=unasked) for prompt in prompts] == [["key"], ["long"]]
    assert said(project, "double the padding of the sidebar header", unasked=unasked) == []
    assert [hit.view.record.id for hit in project.search.find("sidekiq")] == ["long"]


def test_with_no_clear_match_compile_says_so_and_names_near_misses_by_title(store):
    task = "show the tenant's avatar in the header"
    manifest = store.json("compile", task)
    assert manifest["selected"] == []
    assert manifest["near_misses"] == [{"id": "tokens", "title": CARDS["tokens"][0]}]
    assert "No record clearly matches the task." in manifest["text"]
    assert CARDS["tokens"][0] in manifest["text"]
    assert CARDS["tokens"][1] not in manifest["text"]
    nothing = store.run("compile", "why is lint failing on the build?")
    assert (nothing.stdout, nothing.stderr) == ("", "Nothing recorded bears on that.\n")


def test_someone_who_asks_sees_the_branchs_proposals_and_a_prompt_does_not(shop):
    head = "kind: decision\nstatus: candidate\non-merge: verified\ntitle: "
    shop.add("decision", "Something else")
    shop.commit()
    clone = shop.clone("agent")
    clone.card("pinned", f"{head}Retry with one idempotency key\nat: ['src/pay.py:3-4']")
    clone.card("scoped", f"{head}Amounts are cents\nscope: [src/**]")
    clone.card("waiting", "kind: decision\nstatus: candidate\ntitle: Drop the idempotency key")
    project, task = clone.open(), "retry with an idempotency key"

    def at(place):
        return {found.id for found in project.compiler.compile(Request(at=(place,))).selected}

    assert said(project, task, unasked=True) == []
    assert said(project, task, unasked=False) == ["pinned"]
    assert "proposed in this change" in clone.run("compile", task).stdout
    assert "proposed" in clone.run("search", task, "--no-history").stdout
    assert at(Place("src/pay.py", None, 3, 3)) == at(Place("src")) == {"pinned", "scoped"}
    assert at(Place("README.md")) == set()


def test_any_kind_of_record_is_found_by_its_error(repo):
    error = "OSError: [Errno 24] Too many open files"
    id = repo.add("knowledge", "Raise the limit in CI", "--error", error)
    output = f"collecting ...\n{error}: '/tmp/x1'\n"
    project = repo.open()
    assert [entry.record.id for entry in project.guard.for_error(output)] == [id]
    assert project.guard.for_error("OSError: [Errno 2] No such file") == []


def test_one_word_of_a_moved_pins_path_is_no_match(shop):
    id = shop.add("decision", "Three tries", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    shop.git("mv", "src/pay.py", "src/build_invoice.py")
    assert id in shop.run("compile", "build_invoice").stdout
    assert shop.run("compile", "the docs build is broken").stdout == ""
    assert said(shop.open(), "the docs build is broken", unasked=True) == []


def test_someone_who_asks_gets_a_lone_word_but_no_padding(store):
    project = store.open()
    assert said(project, "logo", unasked=False) == ["long"]
    assert sorted(said(project, "key", unasked=False)) == ["key", "signing", "tokens"]
    assert said(project, "which idempotency key does a retry send", unasked=False) == ["key"]


def test_compile_says_when_only_the_place_matched(shop):
    shop.add("decision", "Retry with the same key", "--at", "src/pay.py")

    def text(query):
        return shop.run("compile", query, "--at", "src/pay.py").stdout

    assert "No record matches the task" in text("support gift vouchers")
    assert "No record matches" not in text("retry twice") + text("")


def test_a_read_leaves_out_what_tells_nothing(repo):
    repo.write("src/small.py", "x = 1\n")
    repo.write("src/large.py", "x = 1\n" * 3_000)
    mined = "kind: deadend\ntitle: Pool it\norigin: " + json.dumps({"type": "revert"})
    repo.card("mined", f"{mined}\nat: [src/small.py, src/large.py]", "It leaked.")
    repo.card("written", "kind: deadend\ntitle: Share it\nat: [src/large.py]")
    repo.card("label", "kind: module\ntitle: The src module\nscope: [src/**]")
    repo.card("described", "kind: module\ntitle: 'src: Talks to the bank'\nscope: [src/**]")

    def on_reading(path):
        return [view.record.id for view in records_at(repo.open(), [Place(path, None, 1, 1)])]

    assert on_reading("src/small.py") == ["mined", "described"]
    assert on_reading("src/large.py") == ["written", "described"]
