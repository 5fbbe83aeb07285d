"""The static site in a real browser: from `file://` and a subpath, by keyboard, on a phone."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

PAY = "src/pay.py"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "No chromium. Run tests/editors/install.sh."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def folder(shop):
    long_line = "wide " * 60
    body = f"Use one key.\n\n```python\n{long_line}\n```\n\n<script>alert(1)</script>"
    shop.card("old", "kind: decision\ntitle: Never retry\nstatus: superseded")
    shop.card(
        "retry",
        "kind: decision\ntitle: Retry with one key\ntags: [money]\n"
        f"at: [{PAY}:2-8]\nsupersedes: [old]",
        body,
    )
    for number in range(130):
        shop.card(f"r{number}", f"kind: risk\ntitle: Risk {number}", "Mentions a retry.")
    shop.commit("Record what we know")
    shop.run("site", "../public/memory")
    return shop.root.parent / "public/memory"


@pytest.fixture(params=["file", "subpath"])
def url(request, folder):
    if request.param == "file":
        yield folder.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/memory"
        server.shutdown()


def test_a_colleague_finds_a_decision_without_a_mouse(browser, url):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.goto(f"{url}/index.html")

    page.keyboard.press("/")
    page.keyboard.type("retr")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("132 of 132 records")
    expect(page.locator("#rows > li")).to_have_count(100)
    expect(page.locator("#rows a").nth(1)).to_contain_text("etry")
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator("#rows > li")).to_have_count(132)

    page.get_by_label("Kind").select_option("decision")
    page.get_by_label("Status").select_option("verified")
    page.get_by_label("Tag").select_option("money")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("1 of 132 records")
    page.keyboard.press("/")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Retry with one key")
    expect(page.locator("details")).to_contain_text("def charge")
    page.locator(".picture").get_by_text("Never retry").click()
    expect(page.locator(".notice")).to_contain_text("replaced by Retry with one key")

    assert complaints == []
    assert [request for request in requests if not request.startswith(url)] == []


def test_it_fits_a_phone_and_follows_dark_mode(browser, folder):
    page = browser.new_page(viewport={"width": 340, "height": 700}, color_scheme="dark")
    for name in ("index", "timeline", "records", "records/retry"):
        page.goto((folder / f"{name}.html").as_uri())
        assert page.locator("html").evaluate("html => html.scrollWidth") == 340
    picture = page.locator("svg:visible").bounding_box()
    assert picture["x"] + picture["width"] <= 340
    assert page.locator(".box:visible").first.bounding_box()["width"] == 200, "it has not shrunk"
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 23, 21)")


def test_back_returns_to_where_the_reader_was(browser, url):
    page = browser.new_page()
    page.goto(f"{url}/records.html")
    page.get_by_role("button", name="Show more").click()
    row = page.locator("#rows a").nth(125)
    row.scroll_into_view_if_needed()
    place = row.bounding_box()
    with page.expect_navigation():
        row.click()
    page.go_back()
    expect(page.locator("#rows > li")).to_have_count(132)
    assert row.bounding_box() == place


def test_a_number_an_id_a_path_and_an_area_find_their_records(browser, shop):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9" onload="alert(1)"/>'
    shop.write("docs/adr/wide.svg", drawing)
    for number in (8, 18, 80):
        text = f"# {number}. Choice {number}\n\n## Filters\n\nADR-8, src and pay. ![](wide.svg)\n"
        shop.write(f"docs/adr/{number:04}-choice.md", text)
    for number in range(14):
        shop.write(path := f"src/{'web' if number % 2 else 'api'}/m{number}.py", "a = 1\n")
        shop.card(f"m{number}", f"kind: risk\ntitle: Module {number} of m1\nat: [{path}]")
    shop.card("pay", f"kind: risk\ntitle: Pinned\nat: [{PAY}]")
    shop.run("init", "--no-mine")
    shop.run("site", "../site")
    site, complaints = shop.root.parent / "site", []
    page = browser.new_page(viewport={"width": 340, "height": 700})
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))

    def found(query):
        page.goto(f"{(site / 'records.html').as_uri()}?{query}")
        return page.locator("#rows a").all_inner_texts()

    assert found("q=ADR-8")[0] == found("q=8")[0] == found("q=adr-0008")[0] == "Choice 8"
    assert found("q=m1")[0] == "Module 1 of m1"
    assert found("q=src/pay.py:3") == found("q=pay.py") == ["Pinned"]
    assert (len(found("area=src")), len(found("area=src/web")), len(found("q=src/web/"))) == (
        15,
        7,
        7,
    )
    found("q=8")
    page.locator("#rows a").first.click()
    expect(page.locator(".prose img")).to_have_js_property("naturalWidth", 900)
    assert page.locator("html").evaluate("html => html.scrollWidth") == 340
    page.goto(page.locator(".prose img").evaluate("image => image.src"))
    assert complaints == []
