"""The page in a real browser: at a desk, on a phone and on paper."""

import pytest

import unosim
from tests.report.pages import LONG_RULES, MAKERS, SHARES_REPORTS, blocks, made
from unosim.reporting.blocks import Command

pytestmark = SHARES_REPORTS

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

PRINTED = """[...document.querySelectorAll('.command pre')].map(pre => ({
    fits: pre.scrollWidth <= pre.clientWidth,
    lines: new Set([...pre.querySelectorAll('span')].map(word => word.offsetTop)).size,
}))"""


@pytest.mark.parametrize("name", MAKERS)
def test_a_page_is_quiet_and_fits(name, new_tab, tmp_path):
    file = tmp_path / "report.html"
    made(name).save(file)
    page, noise, requests = new_tab(), [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: noise.append(what))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for width, media in ((DESKTOP, "screen"), (PHONE, "screen"), (PAPER, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        assert page.evaluate(SIDEWAYS) == 0, width
        assert page.evaluate(BAD_LABELS) == [], width
        assert page.evaluate(TOO_WIDE) == 0, width
    assert (noise, requests) == ([], [file.as_uri()])


@pytest.fixture
def page(new_tab, tmp_path, undrawn):
    report = unosim.report(unosim.simulate(f"official{LONG_RULES}", seats="mia=novice,dad=expert", games=300))
    report.save(tmp_path / "report.html")
    page = new_tab()
    page.set_viewport_size({"width": PAPER, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())
    page.commands = [command.text for command in blocks(report, Command)]
    return page


def test_paper_shows_what_is_folded_and_shrinks_a_command_before_it_wraps_it(page):
    assert not page.is_visible("#appendix table >> nth=0")
    page.emulate_media(media="print")
    assert page.evaluate("document.querySelector('#appendix table').checkVisibility()")
    for command, text in zip(page.evaluate(PRINTED), page.commands, strict=True):
        assert command["fits"]
        assert (command["lines"] > len(text.splitlines())) == (max(map(len, text.splitlines())) > 110)


def test_tab_stops_only_at_links_and_folds_and_each_section_leads_back(page):
    stops = []
    for _ in range(page.locator("a, summary").count()):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.tagName"))
    assert set(stops) == {"A", "SUMMARY"}
    assert page.locator("section a[href='#contents']").count() == page.locator("section").count() - 1
    page.click("#appendix a")
    assert page.evaluate("scrollY") == 0
