"""The plugin in a real Airflow, as anonymous, viewer and admin, over HTTP and in Chromium."""

import re
import shutil
from urllib.parse import quote

import pytest

from ned_ops import Lake
from ned_ops.console.app import create_app
from ned_ops.orchestration.embedded import EmbeddedAirflow
from tests.console.hosting import HOSTILE, Alone, fill
from tests.corpus import NAME, ids

pytestmark = [pytest.mark.scheduler, pytest.mark.xdist_group("console")]

MENTIONS = [{"doc_id": doc_id, "name": NAME} for doc_id in ("potter-0", "pilot-0")]
MERGE = {"kind": "same", "mentions": MENTIONS, "reason": "a test"}
PATIENCE = 240_000  # milliseconds, for a busy machine


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    return fill(Lake(folder / "lake"), folder)


@pytest.fixture(scope="module")
def airflow(lake, tmp_path_factory):
    home, users = tmp_path_factory.mktemp("airflow"), {"admin": "admin", "eve": "viewer"}
    with EmbeddedAirflow(home, options={"lake": lake.storage.url}, users=users) as airflow:
        yield airflow


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("There is no Chromium on PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, airflow):
    """Opens an address as a user. No page may fail, or ask anything of another host."""
    context, faults = browser.new_context(viewport={"width": 1400, "height": 900}), []
    context.set_default_timeout(PATIENCE)
    context.route(
        lambda url: not url.startswith(airflow.url),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))

    def visit(address, user=None):
        page.goto(airflow.url + address)
        if user:
            page.locator("[name=username]").fill(user)
            page.locator("[name=password]").fill(airflow.passwords[user])
            page.keyboard.press("Enter")
            page.wait_for_url(lambda url: "/auth/" not in url)
        return page

    yield visit
    context.close()
    assert not faults


def expect(subject):
    from playwright.sync_api import expect

    return expect(subject)


def test_every_route_needs_a_login(airflow):
    anonymous, paths = airflow.login(None), create_app(Alone("")).openapi()["paths"]
    assert {"/static/{name}", "/corrections/{number}/undo", "/entity"} < paths.keys()
    for path, methods in paths.items():
        address = "/ned-ops" + path.format(name="console.css", number=1)
        for method in methods:
            assert anonymous.request(method, address, json=MERGE).status_code == 401, address
    for path in ("docs", "openapi.json"):
        assert anonymous.get(f"/ned-ops/{path}").status_code == 404


def test_a_viewer_reads_and_cannot_write(airflow, lake):
    viewer = airflow.login("eve")
    assert viewer.get("/ned-ops/?format=json").json()["status"]["crawls"] == ["2026-01", "2026-02"]
    before = lake.table("corrections")
    assert viewer.post("/ned-ops/corrections", json=MERGE).status_code == 403
    assert viewer.post("/ned-ops/corrections/1/undo", json={"reason": "r"}).status_code == 403
    assert lake.table("corrections") == before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_an_admins_cookie_is_no_use_to_another_site(airflow, lake, headers, status):
    token = airflow.api.headers["Authorization"].split()[1]
    client, before = airflow.login(None), lake.table("corrections")
    client.headers["Cookie"] = f"_token={token}"
    assert client.get("/ned-ops/").status_code == 200
    assert client.post("/ned-ops/corrections", json=MERGE, headers=headers).status_code == status
    assert lake.table("corrections") == before


def test_a_shared_link_leads_through_the_login_and_crawled_text_stays_text(visit):
    page = visit(f"/ned-ops/name?name={quote(HOSTILE)}", "eve")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    assert not page.locator("[data-post]").count()
    page.locator("td.label a").click()
    expect(page.locator("#mentions .source")).to_contain_text("javascript:window.ran=1")
    assert not page.locator("img, a[href^=javascript]").count()
    assert page.evaluate("window.ran") is None


def test_the_sidebar_page_works_by_keyboard_and_follows_the_theme(visit):
    page = visit("/", "eve")
    page.get_by_role("link", name="ned-ops").click()
    console = page.frame_locator("iframe")
    console.get_by_role("link", name="read stopped for 2026-03").press("Enter")
    expect(console.locator(".check.stopped")).to_contain_text("line 4")
    console.locator("main").press("/")
    page.keyboard.type("rivera\n")
    expect(console.get_by_role("link", name=NAME)).to_be_visible()
    expect(page).to_have_url(re.compile(r"/plugin/console/ned-ops/search\?q=rivera"))

    page.reload()  # the address in the bar is enough to come back
    expect(console.get_by_role("link", name=NAME)).to_be_visible()
    console.get_by_role("link", name="Trends").click()
    expect(console.locator("canvas[width]")).to_have_count(10)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(console.locator("html")).to_have_css("color-scheme", scheme)


def test_an_admin_merges_splits_and_undoes_from_the_page(visit, airflow, lake):
    before = ids(lake)
    page = visit(f"/ned-ops/name?name={quote(NAME)}", "admin")
    airflow.api.pause("ned_ops_resolve")  # so that one run publishes all of this

    def decide(button, said):
        page.get_by_label(f"Reason: {button}").fill("I know them")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("status")).to_contain_text(said)

    for doc_id in ("pilot-0", "judge-0"):
        page.locator(f"[value={before[doc_id]}]").check()
    page.get_by_role("button", name="Compare two").click()
    expect(page.locator("canvas[width]")).to_have_count(1)
    decide("Merge", "Correction 1 is recorded. It waits until")
    page.get_by_label("Reason: Keep apart").fill("second thoughts")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="contradicts correction 1")).to_be_visible()

    visit(f"/ned-ops/entity?id={before['potter-0']}")
    page.locator("#mentions").get_by_role("link", name="Explain or split").first.click()
    decide("Split", "Correction 2 is recorded")
    page.get_by_text("Undo", exact=True).click()
    page.get_by_label("Reason to undo 2").fill("a slip")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Correction 2 is undone")

    visit("/ned-ops/corrections")
    expect(page.locator(".badge")).to_have_text(["undone", "pending"])
    airflow.api.pause("ned_ops_resolve", False)
    expect(page.locator(".badge")).to_have_text(["undone", "in force"])
    airflow.wait_until_idle()
    assert ids(lake)["pilot-1"] == ids(lake)["judge-1"] != ids(lake)["potter-0"]
    assert lake.table("corrections")["author"].to_pylist() == ["admin", "admin"]

    (run,) = airflow.api.runs("ned_ops_resolve")
    visit(f"/dags/ned_ops_resolve/runs/{run['dag_run_id']}")
    page.get_by_role("link", name="Quality").click()
    tab = page.frame_locator("iframe")
    expect(tab.get_by_role("link", name="release 3")).to_be_visible()
    expect(tab.get_by_role("link", name="identify passed")).to_be_visible()
