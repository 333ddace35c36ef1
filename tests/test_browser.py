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
            viewport={"width": 375, "height": 800}, color_scheme="dark", bypass_csp=True
        ) as page:
            requests = []
            page.on("request", lambda request, requests=requests: requests.append(request.url))
            page.goto(path.as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, layout
            page.evaluate(Path(AXE).read_text(encoding="utf-8"))
            violations = page.evaluate(
                "axe.run({resultTypes: ['violations']}).then(found => found.violations)"
            )
            assert [(one["id"], one["nodes"][0]["html"][:120]) for one in violations] == [], layout
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, layout
