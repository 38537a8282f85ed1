"""Who wins, how long does it take, and how many penalty cards are drawn? In single games, and in whole matches."""

import os
from collections.abc import Iterable
from typing import Any

from unosim.experiments.playing.execution import Progress, Setup, execute
from unosim.request.jobs import read_lineups, read_rule_sets, seat_jobs
from unosim.request.options import (
    Count,
    Players,
    SlotLike,
    read_count,
    read_matches,
    read_slot,
    read_switch,
)
from unosim.request.plan import Plan
from unosim.request.precision import USUAL_CAP, PrecisionLike, read_precision
from unosim.results.classes import Results
from unosim.rules.expression import DEFAULT_BASE
from unosim.rules.parts import RulesLike
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike

USUAL_GAMES = 1_000_000
USUAL_MATCHES = 100_000


def simulate(
    rules: RulesLike | Iterable[RulesLike] = DEFAULT_BASE,
    *,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    precision: PrecisionLike | None = None,
    save_games: bool = False,
    drama: bool = False,
    threads: Count | None = None,
    cluster: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `games` games (a million) of each rule set at each count of `players` (2-10).

    `drama` also counts lead changes, comebacks, choices and waits. It changes no game.
    """
    targets, minutes = read_precision(precision), read_slot(slot)
    count = read_count(games, None, save_games, targets, USUAL_GAMES)
    rule_sets, lineups = read_rule_sets(rules), read_lineups(players, strategy, seats, seating, handicap)
    jobs = seat_jobs(rule_sets, lineups, seed, drama=read_switch("drama", drama))
    plan = Plan("run", tuple(jobs), count, minutes, targets, read_switch("save_games", save_games))
    return Results(execute(plan, Setup(threads, cluster, out, overwrite, progress)))


def match(
    rules: RulesLike | Iterable[RulesLike] = DEFAULT_BASE,
    *,
    players: Players | None = None,
    matches: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    precision: PrecisionLike | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `matches` whole matches (100,000) of each rule set at each count of `players` (2-10)."""
    targets, minutes = read_precision(precision), read_slot(slot)
    count = read_matches(matches) if matches is not None else USUAL_CAP if targets else USUAL_MATCHES
    jobs = seat_jobs(
        read_rule_sets(rules), read_lineups(players, strategy, seats, seating, handicap), seed, matches=True
    )
    plan = Plan("match", tuple(jobs), count, minutes, targets)
    return Results(execute(plan, Setup(threads, cluster, out, overwrite, progress)))
