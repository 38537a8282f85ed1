"""The terminal's tables show knockouts and flips where the rules have them."""

import pytest

import unosim
from unosim.reporting.blocks import DataTable, has_content
from unosim.reporting.samples import Sample
from unosim.reporting.topics.run import run_blocks
from unosim.reporting.topics.sweep import sweep_blocks
from unosim.results.runs import record_of
from unosim.wording.numbers import plus_minus, rare_percent

FEW = {"players": 3, "games": 300}


def rows_in(blocks):
    return [list(row) for block in filter(has_content, blocks) if isinstance(block, DataTable) for row in block.rows]


def new_figures(sample):
    return [plus_minus(sample["knockouts"]), rare_percent(sample["last_standing_rate"]), plus_minus(sample["flips"])]


def test_a_run_shows_them_only_for_the_rules_that_have_them():
    run = record_of(unosim.simulate(["flip+knockout.cards=12", "official"], **FEW))
    _, of_the_deck, _ = rows_in(run_blocks(run))
    assert of_the_deck == ["3", *new_figures(Sample(run, run.plan.jobs[0]))]


def test_a_match_has_no_last_standing_share():
    run = record_of(unosim.match("no-mercy", players=3, matches=20))
    assert rows_in(run_blocks(run))[1] == ["3", plus_minus(Sample(run, run.plan.jobs[0])["knockouts"])]


@pytest.mark.parametrize("cards", [0, 12])
def test_a_sweep_shows_them_if_any_combination_has_them(cards):
    run = record_of(unosim.sweep("flip", vary={"knockout.cards": [0, 12]}, **FEW))
    job = next(job for job in run.plan.jobs if job.rule_set.rules.knockout_cards == cards)
    row = next(row for row in rows_in(sweep_blocks(run)) if row[0] == f"knockout.cards={cards}")
    assert row[-3:] == new_figures(Sample(run, job))
