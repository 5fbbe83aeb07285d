import pytest


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("Retries reuse their connection", "retrying"),
        ("Call getUserName once", "get_user_name"),
        ("Call get_user_name once", "getUserName"),
        ("Call parseHTTPHeader once", "http header"),
        ("The core stays in C++", "c++"),
        ("Never call foo.bar() twice", "foo.bar()"),
        ("调试标志来自环境缓存", "缓存"),
        ("キャッシュの設定は共有しない", "設定"),
        ("캐시는 테넌트별로 분리한다", "캐시"),
        ("Crème brûlée needs a torch", "creme"),
        ("ระบบแคชของเซิร์ฟเวอร์ถูกปิด", "แคช"),
        ("Płatność używa klucza", "platnosc"),
        ("Køen tømmes om natten", "koen"),
        ("Đơn hàng không bị xóa", "don"),
        ("भुगतान दोबारा नहीं होता", "भुगतान"),
        ("Кэш хранится отдельно", "кэш"),
    ],
)
def test_words_match_however_they_are_spelled(repo, title, query):
    repo.card("wanted", f"kind: knowledge\ntitle: {title}")
    repo.card("other", "kind: knowledge\ntitle: The shell stays in C")
    assert [hit.view.record.id for hit in repo.open().search.find(query)] == ["wanted"]


def test_an_exact_id_or_alias_comes_first(repo):
    repo.card("wordy", "kind: risk\ntitle: Cache cache, the cache policy")
    repo.card("cache", "kind: risk\ntitle: Something else\naliases: [Policy]")
    for query, reason in (("cache", "exact id"), ("policy", "exact alias")):
        first = repo.json("search", query)["records"][0]
        assert (first["id"], first["reasons"][0]) == ("cache", reason)


def test_words_places_and_neighbours_count_together_and_say_why(shop):
    shop.card("far", "kind: risk\ntitle: Timeouts in the mailer")
    shop.card("near", "kind: risk\ntitle: Timeouts happen\nat: [src/pay.py]\nrelated: [linked]")
    shop.card("linked", "kind: risk\ntitle: The bank is slow")
    found = shop.json("search", "timeout", "--at", "src/pay.py")["records"]
    assert [(record["id"], record["reasons"]) for record in found] == [
        ("near", ["pinned at src/pay.py", "words: timeout"]),
        ("far", ["words: timeout"]),
        ("linked", ["linked with near"]),
    ]


def test_a_pin_is_found_by_its_present_path_and_symbol(shop):
    shop.add("decision", "Three tries", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    shop.git("mv", "src/pay.py", "src/billing.py")
    shop.replace("src/billing.py", "def charge", "def capture")
    for args in (["billing"], ["capture"], ["--at", "src/billing.py"]):
        assert shop.titles("search", *args) == ["Three tries"]


def test_use_changes_the_order_and_nothing_else(repo):
    for id in "ab":
        repo.card(id, "kind: risk\ntitle: Clock skew")
    first, second = repo.json("search", "clock")["records"]
    repo.run("used", second["id"])
    assert repo.json("search", "clock")["records"] == [second, first]
    assert repo.titles("search", "unrelated") == []
