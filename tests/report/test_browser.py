"""The page in a real browser: at a desk, on a phone and on paper."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.pages import MAKERS, made

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
DESKTOP, PHONE, PAPER = 1280, 360, 660

SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
TOO_WIDE = "[...document.querySelectorAll('.scroll')].filter(it => it.scrollWidth > it.clientWidth + 1).length"
BAD_LABELS = """[...document.querySelectorAll('svg')].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), scale = frame.width / svg.viewBox.baseVal.width;
    const labels = [...svg.querySelectorAll('text')].map(it => [it, it.getBoundingClientRect()]);
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
    const meet = (a, b) => shared(a, b, 'left', 'right') > 0 && shared(a, b, 'top', 'bottom') > 3 * scale;
    return labels.flatMap(([label, box], at) => [
        ...(shared(box, frame, 'left', 'right') < box.width - 1 || shared(box, frame, 'top', 'bottom') < box.height - 1
            ? [`cut off: ${label.textContent}`] : []),
        ...(parseFloat(getComputedStyle(label).fontSize) * scale < 8.5 ? [`too small: ${label.textContent}`] : []),
        ...labels.slice(at + 1).filter(([_, other]) => meet(box, other))
            .map(([other]) => `overlap: ${label.textContent}, ${other.textContent}`),
    ]);
})"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed, so no page was opened in a browser.")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.mark.parametrize("name", MAKERS)
def test_a_page_is_quiet_and_fits(name, browser, tmp_path):
    file = tmp_path / "report.html"
    made(name).save(file)
    page, noise, requests = browser.new_context(offline=True).new_page(), [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: noise.append(what))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    for width, media in ((DESKTOP, "screen"), (PHONE, "screen"), (PAPER, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        assert page.evaluate(SIDEWAYS) == 0, width
        assert page.evaluate(BAD_LABELS) == [], width
        assert width == PHONE or page.evaluate(TOO_WIDE) == 0, width
    assert (noise, requests) == ([], [file.as_uri()])
    page.context.close()
