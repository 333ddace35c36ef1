"""The pages in real Chromium. .ci/run installs what these need."""

import os
import shutil
from pathlib import Path

import pytest
from datasets import EVERY, layouts_for, report_for

playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
AXE = os.environ.get("AXE_CORE_JS")
pytestmark = pytest.mark.skipif(
    not (CHROMIUM and AXE), reason="needs Chromium, and axe.min.js in AXE_CORE_JS"
)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.mark.parametrize("name", EVERY)
def test_offline_narrow_and_accessible(browser, name):
    for layout in layouts_for(name):
        path = report_for(name).save(f"{layout}.html", layout).absolute()
        with browser.new_page(
            viewport={"width": 360, "height": 800}, color_scheme="dark", bypass_csp=True
        ) as page:
            requests = []
            page.on("request", lambda request, requests=requests: requests.append(request.url))
            page.goto(path.as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, layout
            page.evaluate(Path(AXE).read_text(encoding="utf-8"))
            violations = page.evaluate(
                "axe.run({resultTypes: ['violations']}).then(found => found.violations)"
            )
            assert [(one["id"], one["nodes"][0]["html"][:120]) for one in violations] == [], layout
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, layout


def test_a_term_opens_in_place_and_the_contents_stay_in_view(browser, dogs):
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(dogs.save("a.html").absolute().as_uri())
        page.locator("[popovertarget=term-recall]").first.press("Enter")
        assert 0 <= page.locator("#term-recall").bounding_box()["y"] < 800
        assert page.evaluate("scrollY") == 0
        page.keyboard.press("Escape")
        page.locator("#term-recall").scroll_into_view_if_needed()
        assert page.evaluate("scrollY") > 800
        assert 0 <= page.locator("nav").bounding_box()["y"] < 100


@pytest.mark.parametrize("name", ["scores", "comparison", "multiclass"])
def test_no_table_is_scrolled_out_of_sight_on_a_phone(browser, name):
    with browser.new_page(viewport={"width": 360, "height": 800}) as page:
        page.goto(report_for(name).save("a.html").absolute().as_uri())
        right_edges = (
            "[...document.querySelectorAll('td')].map(one => one.getBoundingClientRect().right)"
        )
        assert max(page.evaluate(right_edges)) <= 360


def test_slides_turn_one_at_a_time_by_keyboard(browser, dogs):
    with browser.new_page(viewport={"width": 1280, "height": 720}, bypass_csp=True) as page:
        page.goto(dogs.save("a.html", "slides").absolute().as_uri())
        assert page.evaluate("document.documentElement.scrollHeight") == 14 * 720
        for key, slide in (("PageDown", 1), ("ArrowDown", 2), ("Space", 3), ("ArrowUp", 2)):
            page.keyboard.press(key)
            page.wait_for_function(f"() => scrollY == {slide * 720}")


def test_a_notebook_and_a_report_keep_their_styles_apart(browser, dogs):
    notebook = "<style>.cell p { color: red }</style><h1>Mine</h1><div class=cell>"
    with browser.new_page() as page:
        page.set_content(notebook + dogs._repr_html_())
        style = "([query, name]) => getComputedStyle(document.querySelector(query))[name]"
        assert page.evaluate(style, ["h1", "fontSize"]) == "32px"
        assert page.evaluate(style, [".verdict", "color"]) == "rgb(27, 35, 48)"
        assert page.evaluate(style, [".tiles", "display"]) == "grid"
