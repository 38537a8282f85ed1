"""A designer's page, and sentences that must not mislead."""

from pathlib import Path

import pytest

import unosim
from tests.report.pages import blocks, first_section, text_of
from unosim.experiments.report_games import play_for_report
from unosim.reporting.blocks import DataTable, DrawnCard, Fold, Heading
from unosim.reporting.report_data import ReportData
from unosim.reporting.rulebook import changed_cards, changed_rules
from unosim.reporting.topics import drama, ranking, verdict
from unosim.results.runs import record_of
from unosim.rules.expression import extended_by, own_cards, parse_rules
from unosim.stats.verdicts import Answer

OURS = """extends = "official+stacking"
cards.storm = { name = "Storm", black = true, does = ["swap hands", "others draw 1"] }
deck.storm = 3
"""


@pytest.fixture(autouse=True)
def ours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ours.toml").write_text(OURS)


def test_a_page_leads_with_the_new_cards_beside_what_the_file_extends():
    report = unosim.report("ours.toml", players="2-4,6", games=1000)
    page, (card, *first) = report._page, first_section(report)
    assert (type(card), card.name, card.copies, card.does.count(".")) == (
        DrawnCard,
        "Storm",
        "Three copies, in black",
        1,
    )
    [table] = [block for block in first if isinstance(block, DataTable)]
    assert table.headers[1:] == ["2 players", "4 players", "6 players"]
    assert {"Storm (new)", "+4", "Skip"} <= {row[0] for row in table.rows}
    assert [label for label, _ in first[-1].points] == ["Length", "Fairness", "Skill", "Drama"]
    assert "Storm" in page.title
    assert page.subtitle.startswith("Compared with official+stacking.")
    folds = [block.summary for part in page.sections.values() for block in part if isinstance(block, Fold)]
    assert ".toml" not in " ".join([page.title, page.subtitle, *folds, *(it.text for it in blocks(report, Heading))])


@pytest.mark.parametrize(
    ("rules", "own", "extended"),
    [
        ("ours.toml+deal.cards=5+deck.storm=2", ["storm"], "official+stacking+deal.cards=5"),
        ("official+deck-112+deck.swap_hands=2", [], "official+deck-112+deck.swap_hands=2"),
        ("mau-mau", [], "mau-mau"),
        ({"extends": "flip", "cards": {"skip": {"does": ["skip 2"]}}}, ["skip"], "flip"),
    ],
)
def test_own_cards_and_their_baseline(rules, own, extended):
    assert [card.id for card in own_cards(parse_rules(rules))] == own
    assert extended_by(parse_rules(rules)).name == extended


@pytest.mark.parametrize(
    ("old", "new", "labels", "words"),
    [
        ("official+stacking", "ours.toml", ["New"], "Storm: 3 copies"),
        ("official", "official+deal.cards=5", ["Changed"], "5, in place of 7"),
        ("official", "official+draw.voluntary=false", ["No longer holds"], "although it could play"),
        ("official", "official+deck.skip=0", ["Taken out"], "Skip"),
        ("crazy-eights", "crazy-eights+stacking", [], ""),
    ],
)
def test_only_what_changed_is_told(old, new, labels, words):
    both = parse_rules(old).rules, parse_rules(new).rules
    told = [*changed_cards(*both), *changed_rules(*both)]
    assert [label for label, _ in told] == labels
    assert all(words in text for _, text in told)


def test_a_headline_tells_where_the_effect_is_the_opposite():
    found = record_of(unosim.compare("official+stacking", "ours.toml", players="2,6", games=20_000)).findings
    [by_players] = found.values()
    assert [it.verdict for it in ranking.pick(by_players, "minutes_p90").values()] == ["lower", "higher"]
    assert "but with 2 it takes" in ranking.headline(found, 6, ranking.LONG, "game")


def test_a_headline_tells_where_the_effect_is_far_larger():
    found = record_of(unosim.compare("official+stacking", "ours.toml", players="5,10", games=20_000)).findings
    assert "with 10 it adds" in ranking.headline(found, 5, ranking.LONG, "game")
    assert "with 5" not in ranking.headline(found, 10, ranking.LONG, "game")


def test_seats_are_judged_from_shuffled_games_and_matches_get_their_own_handicap():
    family = {"seats": "mia=novice,dad=expert,gran=casual", "games": 100_000, "practised": False}
    report = unosim.report("official", **family)
    assert all(name in report._page.title for name in ("mia", "dad", "gran"))
    [judged] = [table for table in blocks(report, DataTable) if table.headers[:2] == ["Players", verdict.FAIR]][:1]
    assert judged.rows[0][1].answer == Answer.YES
    for_games, for_matches = (table for table in blocks(report, DataTable) if "Matches won then" in table.headers)
    assert float(for_games.rows[0][-1].partition("±")[0]) > 42
    handicap = {row[0]: int(row[2]) - 7 for row in for_matches.rows}
    rows = unosim.match("official", seats=family["seats"], seating="shuffle", handicap=handicap, matches=3000, seed=5)
    assert list(rows.summary().query("metric == 'match_win_rate'").estimate) == pytest.approx([1 / 3] * 3, abs=0.07)


@pytest.mark.parametrize(
    ("rules", "conclusion"),
    [
        ("official+deal.cards=2", "calmer"),
        ("official+seven-zero", "more dramatic"),
        ("official+pace.turn=9", "about as"),
    ],
)
def test_drama_is_set_beside_classic_uno(rules, conclusion):
    data = ReportData(play_for_report([rules], {"players": 4, "games": 4000}))
    assert drama.compared(data).startswith(f"It is {conclusion}")


def test_the_command_that_makes_a_page_again_has_its_real_names(unosim_cli, undrawn):
    unosim.simulate("official", players="2,3", games=100, out="friday")
    unosim.report("friday", players=3, slot=9, out="night.md")
    [line] = [line for line in Path("night.md").read_text("utf-8").splitlines() if " && " in line]
    first, second = line.split(" && ")
    assert first.endswith("--players 2,3 --games 100 --out friday")
    assert second == "unosim report friday --players 3 --slot 9 --out night.md"
    before = Path("night.md").read_bytes()
    assert [unosim_cli(*command.split()[1:]).returncode for command in (first, second)] == [0, 0]
    assert Path("night.md").read_bytes() == before


def test_one_game_tells_no_length_before_or_after_practice():
    text = text_of(unosim.report("ours.toml", players=4, games=1, practised=True))
    assert "- minutes" not in text
    assert "As tested, it takes a time that so few" in text
