"""A sweep's explorer in a real browser, held to the sweep's own rows."""

import functools
import itertools

import pytest

import unosim
from tests.report.pages import HOSTILE
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import plus_minus

pytestmark = pytest.mark.xdist_group("explorer")
METRICS = ("minutes_p50", "minutes_p90", "penalty_cards")
ROWS = """() => [...document.querySelectorAll('.combinations [data-number]')].filter(row => row.offsetHeight)
    .map(row => [...row.cells].map(cell => cell.textContent))"""
PANEL = """() => [...document.querySelectorAll('.explorer tbody tr')]
    .map(row => [...row.querySelectorAll('td')].map(cell => cell.textContent))"""


@functools.cache
def swept():
    grid = {"toggle": "draw-to-match,partners", "vary": "deal.cards=5,7,9"}
    return unosim.sweep("official", **grid, players="3,4", games=2000, slot=15)


@functools.cache
def reported():
    return unosim.report(swept())


@pytest.fixture
def opened(new_tab, tmp_path, undrawn):
    """Call it with a report, to get its page. A script that fails, or that the page's policy blocks, fails the test."""
    noise = []

    def open_page(report, viewport=None, tab=None):
        report.save(tmp_path / "sweep.html")
        page = tab or new_tab()
        if viewport:
            page.set_viewport_size(viewport)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: noise.append(what))
        page.goto((tmp_path / "sweep.html").as_uri())
        return page

    yield open_page
    assert noise == []


def label(rules):
    changes = rules.removesuffix("+deal.cards=7").replace("deal.cards=", "deal cards = ").split("+")[1:]
    return ", ".join(changes) or "official (the base)"


@functools.cache
def figures(rules, players):
    rows = swept().summary().query("rules == @rules and players == @players").set_index("metric")
    return [Estimate.from_row(rows.loc[metric].to_dict()) for metric in METRICS] if len(rows) else None


@pytest.mark.slow
def test_every_combination_shows_its_rows_of_the_summary(opened):
    page = opened(reported())
    for players, draws, partners, cards in itertools.product((3, 4), (False, True), (False, True), (5, 7, 9)):
        page.get_by_role("combobox", name="Players").select_option(str(players))
        page.get_by_role("switch", name="draw-to-match").set_checked(draws)
        page.get_by_role("switch", name="partners").set_checked(partners)
        page.get_by_role("combobox", name="deal cards").select_option(str(cards))
        rules = f"official{'+draw-to-match' * draws}{'+partners' * partners}+deal.cards={cards}"
        if expected := figures(rules, players):
            base = figures("official+deal.cards=7", players)
            both = [[plus_minus(value, 1) for value in pair] for pair in zip(expected, base, strict=True)]
            assert [row[:2] for row in page.evaluate(PANEL)] == both
            command = f"unosim run {rules} --players {players} --games 2000 --slot 15"
            assert page.inner_text(".explorer code") == command
        else:
            assert "cannot be played with 3 players" in page.inner_text(".explorer")
            assert not page.is_visible(".explorer code")


def test_the_change_and_the_verdict_are_those_of_compare(opened):
    page = opened(reported())
    page.get_by_role("switch", name="draw-to-match").check()
    rules = "official+draw-to-match+deal.cards=7"
    rows = unosim.compare("official", rules, players=4, games=2000, slot=15).summary().set_index("metric")
    for metric, (_, _, change) in zip(METRICS, page.evaluate(PANEL), strict=True):
        assert rows["verdict"][metric] == "higher"
        assert float(change) == round(rows["difference"][metric], len(change.partition(".")[2]))
    assert rows["estimate"]["within_slot_rate"] < 0.85
    assert page.locator(".answers .answer").all_inner_texts()[1:] == ["No", "Yes"]


def test_it_works_by_keyboard(opened):
    page = opened(reported())
    page.locator("nav a").last.focus()
    for key in ("Tab", "Tab", "Space", "Tab", "Tab", "ArrowDown", "Tab", "ArrowUp"):
        page.keyboard.press(key)
    assert page.inner_text(".explorer h3") == "draw-to-match, deal cards = 9, with 3 players"
    assert page.inner_text("[aria-current] th") == "draw-to-match, deal cards = 9"
    for key in ("Tab", "Tab", "Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("[aria-sort=descending]") == "Long, in minutes"
    rows = swept().summary().query("players == 3 and metric == 'minutes_p90'").sort_values("estimate", ascending=False)
    listed = page.evaluate(ROWS)
    assert [row[0] for row in listed[:6]] == list(map(label, rows["rules"]))
    assert [float(row[2]) for row in listed[:6]] == pytest.approx(list(rows["estimate"]), abs=0.5)
    assert [row[1] for row in listed[6:]] == ["cannot be played"] * 6


def test_the_address_keeps_the_choices(opened):
    page = opened(reported())
    page.get_by_role("switch", name="draw-to-match").check()
    page.get_by_role("combobox", name="deal cards").select_option("9")
    page.get_by_role("combobox", name="Players").select_option("3")
    page.get_by_role("button", name="Penalty cards").dblclick()
    chosen = page.url, page.inner_text(".explorer"), page.evaluate(ROWS)
    assert page.url.endswith("#draw-to-match=on&deal.cards=9&players=3&sort=-3")
    page.click("nav a >> nth=-1")
    page.wait_for_url(chosen[0])
    assert page.evaluate("document.querySelector('#appendix').getBoundingClientRect().top < innerHeight")
    page.reload()
    assert (page.url, page.inner_text(".explorer"), page.evaluate(ROWS)) == chosen
    page.evaluate("location.hash = 'deal.cards=5&players=99&sort=x&partners=<b>'")
    page.get_by_role("heading", name="deal cards = 5, with 4 players").wait_for()


def test_it_works_in_a_notebooks_frame(opened):
    page = opened(reported())
    page.goto("about:blank")
    page.set_content(reported()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("switch", name="draw-to-match").check()
    assert frame.locator(".explorer h3").inner_text() == "draw-to-match, with 4 players"


@pytest.mark.parametrize("width", [360, 1280])
def test_the_headers_and_the_player_count_stay_in_view(opened, width):
    page = opened(reported(), viewport={"width": width, "height": 300})
    page.get_by_role("combobox", name="Players").select_option("3")
    page.evaluate("document.querySelector('.chosen tr:nth-child(8)').scrollIntoView()")
    assert page.locator(".combinations thead").bounding_box()["y"] == pytest.approx(0, abs=1)
    assert page.inner_text(".combinations thead th") == "Combination, with 3 players"


def test_a_comparison_of_several_leads_with_a_table_that_sorts_by_keyboard(opened):
    results = unosim.compare("official", "+draw-to-match", "+deal.cards=3", "+deal.cards=12", players="2,4", games=2000)
    page = opened(unosim.report(results), viewport={"width": 360, "height": 800})
    page.locator("nav a").last.focus()
    for key in ("Tab", "ArrowUp", *["Tab"] * 5, "Enter", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("[aria-sort=descending]") == "Change in typical"
    rows = results.summary().query("players == 2 and metric == 'minutes_p50'").sort_values("difference")[::-1]
    listed = [row for row in page.evaluate(ROWS) if row[0] != "official (the base)"]
    assert [f"official{row[0]}" for row in listed] == list(rows["rules"])
    assert [float(row[4].replace("−", "-")) for row in listed] == pytest.approx(list(rows["difference"]), abs=0.1)


def test_the_largest_effect_leads_and_then_the_shortest_and_the_longest(opened):
    typical = swept().summary().query("players == 4 and metric == 'minutes_p50'").set_index("rules")["estimate"]
    shortest, longest = label(typical.idxmin()), label(typical.idxmax())
    page = opened(reported())
    assert "“draw-to-match” adds" in page.inner_text(".lead")
    told = page.inner_text(".lead + p")
    assert told.index(f"“{shortest}”") < told.index("longest") < told.index(f"“{longest}”")
    assert page.evaluate(ROWS)[0][0] == shortest


def test_the_table_stands_without_scripts_in_print_and_in_markdown(opened, window, tmp_path):
    without_scripts = window.browser.new_page(offline=True, java_script_enabled=False)
    plain, printed = opened(reported(), tab=without_scripts), opened(reported())
    printed.emulate_media(media="print")
    assert not plain.is_visible(".explorer")
    assert not printed.is_visible(".explorer")
    assert "Show all" not in printed.inner_text(".combinations")
    assert plain.evaluate(ROWS) == printed.evaluate(ROWS)
    reported().save(tmp_path / "sweep.md")
    markdown = (tmp_path / "sweep.md").read_text("utf-8").replace("\\", "")
    rows = plain.evaluate(ROWS)
    assert len(rows) == 2 * 12
    for place, (name, typical, *_) in enumerate(rows):
        assert f"| {name} | {3 + place // 12} | {typical} |" in markdown


@pytest.mark.slow
def test_a_large_sweep_lists_one_player_count_and_its_script_the_others(opened, monkeypatch):
    results = unosim.sweep("official", vary={"deal.cards": "1-11", "pace.deal": "0-5"}, players="2,4", games=50)
    whole = opened(unosim.report(results))
    monkeypatch.setattr("unosim.reporting.topics.explorer.MAX_ROWS", 100)
    large = opened(unosim.report(results))
    assert [page.locator("[data-number]").count() for page in (whole, large)] == [132, 66]
    for page in (whole, large):
        page.get_by_role("combobox", name="Players").select_option("2")
        assert len(page.evaluate(ROWS)) == 64
        page.get_by_role("button", name="Show all 66").click()
    assert len(large.evaluate(ROWS)) == 66
    assert large.evaluate(ROWS) == whole.evaluate(ROWS)


def test_users_text_stays_text(opened, tmp_path):
    file = tmp_path / "<b>&'.toml"
    file.write_text("deal.cards = 5")
    results = unosim.sweep(toggle=[file], seats=[(f"</script>{HOSTILE}", "novice"), "casual"], games=100)
    page = opened(unosim.report(results))
    page.get_by_role("switch").check()
    assert file.name in page.inner_text(".explorer h3")
    assert HOSTILE in page.inner_text(".explorer")
    assert page.locator("script").count() == 2
