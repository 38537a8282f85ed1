"""Verdicts allow for their number, and each caveat is given once, where it belongs."""

import numpy as np
import pytest

import unosim
from tests.report.pages import blocks, job_for, tally_of, text_of
from unosim.reporting.blocks import Caution
from unosim.reporting.samples import Sample
from unosim.reporting.topics import verdict
from unosim.request.plan import Plan
from unosim.summaries.record import RunRecord
from unosim.wording.bias import bias

ALIKE = "a=casual,b=casual,c=casual"


def fair_tables(how_many, games, seed):
    """Make up a run of many jobs at which no seat is favoured."""
    wins = np.random.default_rng(seed).multinomial(games, [0.25] * 4, how_many)
    tallies = {job_for(4, seed=number): tally_of(row) for number, row in enumerate(wins)}
    record = RunRecord(Plan("run", tuple(tallies), games), tallies)
    return [Sample(record, job) for job in tallies]


def test_among_many_fair_tables_none_is_said_to_favour_a_seat():
    samples = fair_tables(256, 20, seed=1)
    assert sum(sample["seat_imbalance"].low >= 0.05 for sample in samples) > 2  # each by its own interval
    assert not any(sample.seats_differ for sample in samples)
    assert {verdict.judged(sample)[verdict.FAIR].answer for sample in samples} == {"unclear"}


@pytest.mark.parametrize(("jobs", "answer"), [(1, "no"), (100, "unclear")])
def test_a_few_lost_games_prove_less_among_many_jobs(jobs, answer):
    """At the line of 1%, one job in 1,000 loses three games of 20. That is too often to be proof among 100."""
    tallies = {job_for(2, seed): tally_of([9, 8], unfinished=3) for seed in range(jobs)}
    sample = Sample(RunRecord(Plan("run", tuple(tallies), 20), tallies), job_for(2))
    assert verdict.judged(sample)[verdict.FINISHES].answer == answer


def test_a_sweep_of_few_games_names_no_favoured_seat_and_no_shortest_combination():
    results = unosim.sweep("official", vary={"limits.turns": "2001-2040"}, players=4, games=20, seed=3)
    text = text_of(unosim.report(results))
    assert "No seat is favoured: unclear for all." in text
    assert "no combination is clearly the shortest" in text


def test_a_real_edge_is_still_found_among_many():
    samples = unosim.report(unosim.sweep("official", vary="deal.cards=1-7", players=4, games=2000))
    assert "No seat is favoured: no for" in text_of(samples)


@pytest.mark.parametrize(
    "command",
    [
        "run",
        "compare tang +jump-in",
        "sweep --toggle jump-in",
        "sweep --toggle jump-in --effects",
        "worth",
        "worth mau-mau --without",
        "balance --target turns=1-900 --toggle jump-in",
    ],
)
@pytest.mark.parametrize(("seating", "times"), [("fixed", 1), ("shuffle", 0)])
def test_named_players_who_keep_their_seats_are_told_so(command, seating, times, unosim_cli):
    done = unosim_cli(*command.split(), "--seats", ALIKE, "--games", "100", "--seating", seating)
    assert " ".join(done.stdout.split()).count("`--seating shuffle`") == times, done.stderr


@pytest.mark.parametrize("seats", [ALIKE, "a=novice,b=expert"])
@pytest.mark.parametrize("play", [unosim.simulate, unosim.worth, lambda **how: unosim.sweep(toggle="jump-in", **how)])
def test_a_page_says_so_in_its_verdict(seats, play):
    fixed, shuffled = (unosim.report(play(seats=seats, games=50, seating=way)) for way in ("fixed", "shuffle"))
    assert "--seating shuffle" in fixed._page.sections["The verdict"][1].text
    assert not any("--seating" in caution.text for caution in blocks(shuffled, Caution))


@pytest.mark.parametrize(("lost", "warns"), [(3, False), (50, False), (51, True)])
def test_bias_takes_more_than_one_game_in_a_thousand(lost, warns):
    assert bool(bias(job_for(2), tally_of([25_000, 25_000 - lost], unfinished=lost))) == warns


def test_a_few_games_with_no_winner_are_only_counted(unosim_cli):
    done = unosim_cli("worth", "crazy-eights", "--games", "50k")
    assert "bias" not in done.stdout + done.stderr
    assert "3 of 50,000 games" in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "run limits.turns=40",
        "worth limits.turns=40",
        "compare tang +limits.turns=40",
        "sweep --vary limits.turns=30,35,40,45,50",
        "tournament casual novice --rules limits.turns=40",
    ],
)
def test_a_command_warns_of_bias_once(command, unosim_cli):
    done = unosim_cli(*command.split(), "--players", "2,4", "--games", "200")
    assert (done.stdout + done.stderr).lower().count("biased") == 1


@pytest.mark.parametrize(
    ("play", "section"),
    [
        (lambda **how: unosim.simulate("official+limits.turns=40", **how), "The verdict"),
        (lambda **how: unosim.compare("official", "+limits.turns=40", **how), "The verdict"),
        (lambda **how: unosim.compare("official+limits.turns=40", "official", **how), "What it changes"),
        (lambda **how: unosim.worth(["official+limits.turns=40", "official"], **how), "The cards"),
        (lambda **how: unosim.worth(["official", "official+limits.turns=40"], **how), "The verdict"),
        (lambda **how: unosim.compare("official", "+stacking", "+limits.turns=40", **how), "The verdict"),
        (lambda **how: unosim.sweep("official", vary="limits.turns=40,9000", **how), "The verdict"),
        (lambda **how: unosim.tournament(["novice"], rules="official+limits.turns=40", **how), "Which strategy wins"),
    ],
)
def test_a_page_warns_of_bias_once_and_not_under_another_rule_set(play, section):
    page = unosim.report(play(players=4, games=100))._page
    [(title, warning)] = [
        (title, block.text)
        for title, inside in page.sections.items()
        for block in inside
        if isinstance(block, Caution) and "biased" in block.text
    ]
    assert title == section
    assert warning.startswith("In “official+limits.turns=40” with 4 players")
