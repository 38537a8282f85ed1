"""Pages on many rule sets: their length, their baseline, their player counts, and a sweep's pairs."""

import re

import pytest

import unosim
from tests.report.pages import blocks, text_of, titles
from unosim.errors import InputError
from unosim.reporting.blocks import DataTable, Fold, Paragraph, Picture
from unosim.reporting.topics.explorer import Explorer
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import MISSING

FORTY = [f"official+deal.cards={cards}+deck.wild4={wilds}" for cards in range(3, 8) for wilds in range(5, 13)]


def names_listed(report):
    [explorer] = blocks(report, Explorer)
    return [explorer.labels[name] for name in explorer.names]


@pytest.mark.slow
def test_forty_rule_sets_make_one_table_and_a_short_page():
    report = unosim.report(unosim.compare("official", FORTY, games=100, slot=20))
    assert names_listed(report) == ["official (the base)", *(name.removeprefix("official") for name in FORTY)]
    assert len(text_of(report).split()) <= 12_000
    after_the_table = [block for section in list(report._page.sections.values())[1:] for block in section]
    assert sum(len(block.text.split()) for block in after_the_table if not isinstance(block, Fold)) < 100


@pytest.mark.parametrize("count", [2, 3])
def test_a_plain_run_has_no_baseline(count, tmp_path):
    first = tmp_path / "first.toml"
    first.write_text('description = "Only the first"\ndeal.cards = 5')
    rules = [f"official+{first}", "official+stacking", "official+jump-in"][:count]
    report = unosim.report(unosim.simulate(rules, players=4, games=300))
    assert names_listed(report) == rules
    assert report._page.title == f"{count} rule sets"
    assert not blocks(report, Explorer)[0].base
    assert not [name for name in titles(report) if name.startswith("change_in")]


PLAYED = {
    "run": lambda players: unosim.simulate("official", players=players, games=300),
    "compare": lambda players: unosim.compare("official", "+stacking", "+jump-in", players=players, games=300),
    "sweep": lambda players: unosim.sweep("official", toggle="stacking,jump-in", players=players, games=300),
    "tournament": lambda players: unosim.tournament(["novice", "expert"], players=players, games=300),
}


@pytest.mark.parametrize("kind", PLAYED)
def test_players_gives_the_page_of_a_run_with_only_those_counts(kind):
    picked, played = unosim.report(PLAYED[kind]("2,3,5"), players="2,5"), unosim.report(PLAYED[kind]("2,5"))
    assert text_of(picked).partition("Making this report")[0] == text_of(played).partition("Making this report")[0]


def test_player_counts_that_were_not_played_are_named(caplog):
    results = unosim.simulate(["official", "official+partners"], players="3,4", games=100)
    with pytest.raises(InputError, match=r"3 and 4 players.* 6"):
        unosim.report(results, players=6)
    caplog.clear()
    assert unosim.report(results, players="2,3")._page.title == "official"
    not_played, left_out = caplog.messages
    assert "with 2." in not_played
    assert "official+partners" in left_out


def test_the_words_name_the_pairs_that_the_chart_marks():
    toggles = "draw-to-match,seven-zero,finish-on-number,two-player"
    results = unosim.sweep("official", toggle=toggles, players="2,4", games=3000)
    rows = results.effects().query("players == 4 and metric == 'minutes' and context == 'average'")
    pairs = {change.replace("*", " with "): row for change, row in rows.set_index("change").iterrows() if "*" in change}
    real = {pair for pair, row in pairs.items() if row["verdict"] in ("higher", "lower")}
    assert 0 < len(real) < len(pairs)
    report = unosim.report(results)
    words = " ".join(paragraph.text for paragraph in blocks(report, Paragraph))
    [chart] = (picture for picture in blocks(report, Picture) if picture.name == "interactions")
    assert {pair for pair in pairs if pair in words} == real
    assert {bar.name for bar in chart.chart.args[0] if bar.clear} == real
    assert "Together," not in words


def test_a_large_sweep_tests_fewer_metrics_but_shows_the_same_figures(monkeypatch):
    results = unosim.sweep("no-mercy", toggle="jump-in", seats="a=novice,b=expert", games=300, drama=True, slot=9)
    whole = unosim.report(results)
    monkeypatch.setattr("unosim.reporting.report_data.MAX_TESTED_IN_FULL", 1)
    large = unosim.report(results)
    assert [table.headers for table in blocks(large, DataTable)] == [it.headers for it in blocks(whole, DataTable)]
    [explorer] = blocks(large, Explorer)
    figures = explorer.readings[explorer.names[1]][2].figures
    assert len(figures) == 7
    assert MISSING not in [text for figure in figures for text in figure]


def test_only_the_base_of_a_sweep_has_all_its_figures_worked_out(monkeypatch):
    asked, figures = set(), RunRecord.figures
    monkeypatch.setattr(RunRecord, "figures", lambda run, job: asked.add(job.rule_set.name) or figures(run, job))
    unosim.report(unosim.sweep("official", toggle="stacking,jump-in", players=4, games=300, slot=9, drama=True))
    assert asked == {"official"}


def test_progress_rises_to_the_end_while_a_sweep_is_put_on_a_page():
    calls = []
    unosim.report(PLAYED["sweep"](4), progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls)
    assert (calls[0], calls[-1]) == (0, 1)
    assert len(set(calls)) > 4


def test_a_sweep_that_lacks_its_base_names_the_rules_of_its_details_in_full():
    report = unosim.report(unosim.sweep("official", vary="deal.cards=5,9", players=4, games=100))
    assert names_listed(report) == ["deal cards = 5", "deal cards = 9"]
    assert "a game of “official" in text_of(report)


def test_a_sweeps_controls_are_in_the_words_of_its_rows():
    report = unosim.report(unosim.sweep("official", toggle="jump-in", vary="deal.cards=5,7", players=4, games=50))
    assert "jump-in, deal cards = 5" in names_listed(report)
    assert [label for label, _ in blocks(report, Explorer)[0].controls] == ["jump-in", "deal cards"]
    assert "deal cards 57" in text_of(report)


def test_one_combination_that_can_be_played_is_not_many():
    assert "1 combination can" in text_of(
        unosim.report(unosim.sweep("official", toggle="partners", players=[4, 3], games=50), players=3)
    )


def test_after_another_player_count_a_second_change_says_its_own():
    report = unosim.report(unosim.compare("official", "+knockout.cards=9", players="2,3", games=300))
    assert re.search(r"but with 2 it [^.]*\. With 3 players, “\+knockout.cards=9” takes", text_of(report))


def test_a_lone_combination_is_not_ranked_and_a_lone_game_is_not_many():
    text = text_of(unosim.report(unosim.sweep("official", vary="deal.cards=7", players=4, games=300)))
    assert "minutes under “official”." in text
    assert "shortest" not in text
    assert "In 1 game, none was void" in text_of(unosim.report(unosim.simulate("official", players=4, games=1)))


def test_a_handful_of_matches_does_not_promise_that_a_handful_more_will_do():
    seats = "a=novice,b=expert,c=novice,d=expert"
    told = " ".join(str(unosim.compare("official+partners", "+deal.cards=3", seats=seats, matches=3)).split())
    assert min(int(count.replace(",", "")) for count in re.findall(r"about ([\d,]+) matches each", told)) == 100
