"""What sets each command's results apart: its rows, and how far it plays."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from unosim.request.plan import Plan
from unosim.summaries import advice, contrasts, runs, standings, sweeps, tournaments
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.stopping import PairedStopRule, StopRule, WorthStopRule


class Summary(NamedTuple):
    rows: Callable[[RunRecord], Iterator[Row]]
    """These are the rows of `summary()`, of `--format csv` and of a folder's `summary.csv`."""
    stop_rule: type[StopRule] = StopRule


COMMANDS = {
    "run": Summary(runs.run_rows),
    "match": Summary(runs.run_rows),
    "compare": Summary(contrasts.comparison_rows, PairedStopRule),
    "sweep": Summary(sweeps.sweep_rows),
    "worth": Summary(runs.worth_rows, WorthStopRule),
    "balance": Summary(standings.balance_rows),
    "tournament": Summary(tournaments.tournament_rows),
    "tune": Summary(tournaments.tuning_rows),
    "advise": Summary(advice.advice_rows),
}


def summary_rows(record: RunRecord) -> Iterator[Row]:
    return COMMANDS[record.plan.command].rows(record)


def stop_rule_of(plan: Plan) -> StopRule:
    return COMMANDS[plan.command].stop_rule(plan)


def is_complete(record: RunRecord) -> bool:
    return stop_rule_of(record.plan).is_complete(record.tallies)
