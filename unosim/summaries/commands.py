"""What sets each command's results apart: its rows, and how far it plays."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from unosim.request.plan import Plan
from unosim.summaries import advice, card_worth, contrasts, runs, standings, sweeps, tournaments
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.stopping import PairedStopRule, StopRule, WorthStopRule


class Command(NamedTuple):
    rows: Callable[[RunRecord], Iterator[Row]]
    """Those of `summary()`, of `--format csv` and of a folder's `summary.csv`."""
    stop_rule: type[StopRule] = StopRule


COMMANDS = {
    "run": Command(runs.run_rows),
    "match": Command(runs.run_rows),
    "compare": Command(contrasts.comparison_rows, PairedStopRule),
    "sweep": Command(sweeps.sweep_rows),
    "worth": Command(card_worth.worth_rows, WorthStopRule),
    "balance": Command(standings.balance_rows),
    "tournament": Command(tournaments.tournament_rows),
    "tune": Command(tournaments.tuning_rows),
    "advise": Command(advice.advice_rows),
}


def summary_rows(record: RunRecord) -> Iterator[Row]:
    return COMMANDS[record.plan.command].rows(record)


def stop_rule_of(plan: Plan) -> StopRule:
    return COMMANDS[plan.command].stop_rule(plan)


def is_complete(record: RunRecord) -> bool:
    return stop_rule_of(record.plan).is_complete(record.tallies)
