"""A page is about the reader's own rules, cards and players."""

import itertools
import math
import re
import tomllib
from pathlib import Path

import pytest
from matplotlib.colors import to_rgb

import unosim
from tests.report.pages import (
    DRAGON,
    HOSTILE,
    SHARES_REPORTS,
    blocks,
    drawn,
    first_section,
    made,
    shown,
    text_of,
    titles,
)
from unosim.charts.deck import BLACK, inks
from unosim.reporting.blocks import Command, DataTable, Lead, Listing, Note
from unosim.results.runs import record_of
from unosim.rules.expression import parse_rules
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import skill
from unosim.summaries.added import CHALLENGER, duel_jobs
from unosim.wording.numbers import of_100

pytestmark = SHARES_REPORTS


@pytest.fixture(autouse=True)
def dragon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dragon.toml").write_text(DRAGON, "utf-8")


def saved(*rules, **options):
    play = unosim.compare if len(rules) > 1 else unosim.simulate
    return unosim.report(play(*rules, players=4, games=300), **options)


def row(results, metric, group="all"):
    return Estimate.from_row(results.summary().set_index(["metric", "group"]).loc[metric, group])


@pytest.mark.parametrize(
    ("rules", "given", "title", "label"),
    [
        (["official+stacking"], None, "official+stacking", "official+stacking"),
        (["official", "official+stacking"], None, "official+stacking", "official+stacking"),
        (["official", "dragon.toml"], None, "Dragon UNO", "Dragon UNO"),
        (["dragon.toml", "dragon.toml+jump-in"], None, "Dragon UNO", "tang+jump-in with <b>龙</b>"),
        (["dragon.toml"], HOSTILE, HOSTILE, "tang with <b>龙</b>"),
    ],
)
def test_the_title(rules, given, title, label):
    report = saved(*rules, title=given)
    assert report._page.title == title
    assert f"a game of “{label}”" in blocks(report, Lead)[0].text


def test_with_a_baseline_the_page_is_about_the_other_rule_set():
    pair, alone = (titles(saved(*rules)) for rules in (["official", "tang+dragon.toml"], ["dragon.toml"]))
    assert alone.items() <= pair.items()
    assert pair["deck"] == f"The deck has {parse_rules('dragon.toml').rules.deck.size} cards"


def test_rule_files_are_shown_with_those_that_they_extend():
    Path("short.toml").write_text('extends = "dragon.toml"\n# Quicker\ndeal.cards = 5\n')
    listed = dict(blocks(saved("official", "short.toml"), Listing))
    assert listed == {name: Path(name).read_text("utf-8").strip() for name in ("short.toml", "dragon.toml")}


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: file.write_text("deal.cards = 3")])
def test_a_file_that_no_longer_holds_the_rules_is_written_out_from_the_results(spoil):
    played = parse_rules("dragon.toml").rules
    unosim.simulate("dragon.toml", players=2, games=10, out="results")
    spoil(Path("dragon.toml"))
    [listing] = blocks(unosim.report("results"), Listing)
    assert parse_rules(tomllib.loads(listing.text)).rules == played


@pytest.mark.parametrize("rules", ["crazy-eights", "all-wild+deck.wild4=0+deck.wild_draw2=0", "dragon.toml +stacking"])
def test_no_card_is_named_that_the_deck_lacks(rules):
    assert not re.search(r"\+[24](?![\d.±]| \()", text_of(unosim.report(rules.split(), players=3, games=300)))


def test_the_deck_is_drawn_with_the_users_own_names():
    figure = drawn(saved("dragon.toml"), "deck")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["fire", "$moss$", "ruby", "red"]
    assert "<b>龙</b>" in [text.get_text() for text in figure.axes[0].texts]
    assert {"deck", "deck_back"} <= titles(saved("flip")).keys()


@pytest.mark.parametrize("names", ["a b c d e f", "black white red Red RED scarlet", "sky blue azure 红 pink purple"])
def test_every_colour_gets_an_ink_of_its_own(names):
    colours = [to_rgb(ink) for ink in (*inks(names.split()).values(), BLACK, "white")]
    assert min(math.dist(*pair) for pair in itertools.combinations(colours, 2)) > 0.2


def test_knockouts_and_flips_are_told_only_where_they_happen():
    results = unosim.simulate("no-mercy", players=4, games=300)
    told = re.search(r"An average game has ([\d.]+) knockouts", text_of(unosim.report(results)))
    assert float(told[1]) == pytest.approx(row(results, "knockouts").estimate, abs=0.05)
    assert "Everything is turned over" in text_of(saved("flip"))
    assert not re.search("[Kk]nockout|Flips", text_of(made("ordinary")))


def test_the_cards_are_worth_what_worth_says():
    worth = unosim.worth("official+stacking", games=4000)
    rows = worth.summary().query("metric == 'worth'")
    for report in (made("ordinary"), unosim.report(worth)):
        bars = drawn(report, "card_worth").axes[0].patches
        assert [bar.get_width() for bar in bars] == pytest.approx(sorted(100 * rows["estimate"], reverse=True))
    assert next(iter(report._page.sections)) == "The cards"


def test_named_players_lead_with_their_chances_and_a_handicap_that_evens_them():
    family = {"seats": "mia=novice,dad=expert", "seating": "shuffle"}
    report = unosim.report("official", **family, games=2000)
    games, matches = unosim.simulate("official", **family, games=2000), unosim.match("official", **family, matches=200)
    wins = [
        of_100(row(results, metric, name), 0)
        for results, metric in ((games, "win_rate_by_player"), (matches, "match_win_rate"))
        for name in ("dad", "mia")
    ]
    lead = "Of 100 games, dad wins about {} and mia {}. Of 100 matches, dad wins about {} and mia {}."
    assert first_section(report)[0] == Lead(lead.format(*wins))
    dealt = re.search(r"chances in a game, deal (.*?), and draw", text_of(report))[1]
    mia, dad = (int(re.search(rf"{name} (?:the usual )?(\d+)", dealt)[1]) for name in ("mia", "dad"))
    evened = unosim.simulate("official", **family, handicap={"mia": mia - 7, "dad": dad - 7}, games=10_000, seed=1)
    assert row(evened, "win_rate_by_player", "mia").estimate == pytest.approx(0.5, abs=0.05)
    assert (
        blocks(unosim.report(games), Command)[0].text == "unosim balance official --seats mia=novice,dad=expert --even"
    )


def test_players_in_fixed_seats_are_not_taken_for_a_seats_edge():
    text = text_of(unosim.report(unosim.simulate(seats="novice,expert", games=5000)))
    assert "favours some seats" not in text
    assert "players keep their seats" in text


def test_records_cover_every_rule_set():
    results = unosim.sweep("official", toggle="draw-to-match,jump-in", players="2,4", games=300)
    most = results.extremes().query("metric == 'turns'").nlargest(1, "value").iloc[0]
    [record] = [command for command in blocks(unosim.report(results), Command) if "longest game" in command.caption]
    assert most["rules"] != "official"
    assert f"took {most['value']:,.0f} turns" in record.caption
    assert record.text == f"unosim replay {most['rules']} --players {most['players']} --game {most['game']}"


def test_the_skill_score_takes_the_better_expert():
    challenger = unosim.Strategy("challenger", extends="expert", challenge=["hold partner"])
    rows = unosim.tournament(["expert", challenger], rules="official", field="random", players=2, games=2000).summary()
    plain, better = map(Estimate.from_row, rows.query("field == 'random' and metric == 'win_rate'").to_dict("records"))
    assert of_100(skill(plain, 2), 0) < of_100(skill(better, 2), 0)
    assert f"scores about {of_100(skill(better, 2), 0)}." in text_of(unosim.report("official", players=2, games=20_000))
    assert CHALLENGER not in duel_jobs(record_of(unosim.simulate("tang", players=2, games=1)).plan.jobs[0])


def test_about_the_same_is_told_by_the_margin_that_was_used():
    results = unosim.sweep("official", toggle="stacking", vary="pace.deal=60,62", players=4, games=4000, margin="10%")
    page = list(unosim.report(results)._page.blocks)
    [place] = [at for at, block in enumerate(page) if isinstance(block, DataTable) and "Added last" in block.headers]
    assert "about the same" in page[place].rows[0]
    assert "“Added last” adds it when" in page[place - 1].text
    seconds = int(re.search(r"at most (\d+) seconds in an average game", page[place + 1].text)[1])
    assert isinstance(page[place + 1], Note)
    assert seconds == pytest.approx(0.1 * 60 * results.summary().query("metric == 'minutes'")["estimate"].max(), abs=1)


def test_a_tournament_tells_games_won_of_100():
    results = unosim.tournament(["expert", "novice"], field="casual", players=4, games=4000)
    wins = results.summary().query("strategy == 'expert' and field == 'all' and metric == 'win_rate'").iloc[0]
    told = re.search(r"wins ([\d.]+)±([\d.]+) games of 100, where 25 is a fair", text_of(unosim.report(results)))
    assert float(told[1]) == pytest.approx(100 * wins["estimate"], abs=0.5)
    assert 0 <= float(told[2]) - 100 * (wins["high"] - wins["estimate"]) < 1


def test_one_player_count_gets_no_chart_by_player_count_but_keeps_the_figure():
    by_count = {"game_length_by_players", "match_length_by_players", "seat_imbalance", "penalty_cards", "skill"}
    assert by_count <= titles(made("names")).keys()
    assert not by_count & set(shown(made("names")))
    assert by_count <= set(shown(made("ordinary")))
