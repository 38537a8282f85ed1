"""Where a report lets `learned` play, and what it then says."""

from dataclasses import replace
from unittest.mock import patch

import pytest

import unosim
from tests.report.pages import blocks, text_of
from unosim.experiments.report_games import play_for_report
from unosim.reporting.blocks import Command, DataTable
from unosim.reporting.report_data import ReportData
from unosim.reporting.topics.skill import EXPERT, PRACTISED, best_wins
from unosim.run import practised

SWAPS = "official+deck.swap_hands=4"


def learners(rules, **options):
    run = play_for_report(rules, {"players": "2,4", "games": 200} | options)
    return run, {(job.rule_set.name, job.players, job.lineup.typed) for job in run.sides if job.practises}


def test_it_practises_at_one_count_and_unasked_only_with_enough_games(monkeypatch):
    assert not learners([SWAPS])[1]
    monkeypatch.setattr("unosim.summaries.added.MIN_GAMES_FOR_PRACTICE", 200)
    assert not learners([SWAPS], practised=False)[1]
    assert learners(["official"])[1] == {("official", 4, "learned among casual")}
    run, played = learners(["official", "+deck.swap_hands=4"])
    assert {
        ("official", 4, "learned among casual"),
        (SWAPS, 4, "learned among casual"),
        (SWAPS, 4, "learned"),
    } <= played
    assert {players for _, players, _ in played} == {4}
    two, four = ReportData(run).subject.main.values()
    assert best_wins(four).estimate == max(four.duels[it].estimate for it in (EXPERT, PRACTISED))
    assert best_wins(two) == two.duels[EXPERT]


def test_games_that_drag_by_drawing_on_purpose_are_played_again_with_forced_play():
    def stalling(*arguments, **options):
        return replace(practise(*arguments, **options), stalling=0.5)

    practise = practised.practise
    with patch.object(practised, "practise", stalling), patch("unosim.summaries.added.MIN_DRAG", 0):
        report = unosim.report("official+deal.cards=4", "+deck.swap_hands=4", players=3, games=500, practised=True)
    assert all(words in text_of(report) for words in ("forced-play", "five times in ten", "lays a Swap Hands"))
    assert "minutes among those who practised “official+deal.cards=4”" in text_of(report)


def test_where_practice_wins_no_game_the_other_figures_still_appear(monkeypatch, recwarn):
    monkeypatch.setattr("unosim.run.practice.HOPELESS", 1000)
    text = text_of(unosim.report("official+limits.turns=1", players=2, games=200, practised=True))
    assert "No player could practise" in text
    assert "too often ends with no winner" in text


def test_a_page_on_worth_keeps_the_table_of_learned_apart():
    result = unosim.worth(SWAPS, games=3000, practised=True)
    report, rows = unosim.report(result), result.summary().query("group == 'swap_hands'").set_index("metric")
    [table] = [table for table in blocks(report, DataTable) if "After\npractice" in table.headers]
    [row] = [row for row in table.rows if row[0] == "Swap Hands"]
    shown = [float(cell.partition("±")[0]) for cell in row[2:4]]
    assert shown == pytest.approx(list(100 * rows.estimate[["worth", "worth_practised"]]), abs=0.5)
    assert "--practised" in blocks(report, Command)[-1].text
    assert "--strategy" not in blocks(report, Command)[-1].text
