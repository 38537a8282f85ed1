"""What does every combination do? And what does each change do, and which interact?"""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from unosim.errors import InputError, join_words, notify, quoted
from unosim.experiments.playing.execution import Progress, Setup, execute
from unosim.request.combinations import seat_combinations
from unosim.request.grid import Grid
from unosim.request.grid_options import MOST_RULE_SETS, ToggleLike, VaryLike, read_grid
from unosim.request.jobs import read_lineups
from unosim.request.metrics import read_view
from unosim.request.options import (
    USUAL_MARGIN,
    Count,
    Players,
    SlotLike,
    read_count,
    read_drama,
    read_margin,
    read_seed,
    read_slot,
    read_switch,
    read_threads,
)
from unosim.request.plan import Plan, SweepDetails
from unosim.request.precision import PrecisionLike, read_precision
from unosim.results.classes import Sweep
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.parts import RulesLike
from unosim.run.job import Job
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike

USUAL_GAMES = 100_000
MANY_GAMES = 10**7
MANY_RULE_SETS = 64


def sweep(
    rules: RulesLike = DEFAULT_BASE,
    *,
    toggle: ToggleLike | None = None,
    vary: VaryLike | None = None,
    players: Players | None = None,
    games: Count | None = None,
    matches: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    margin: float | str = USUAL_MARGIN,
    precision: PrecisionLike | None = None,
    save_games: bool = False,
    drama: bool = False,
    metric: str | Iterable[str] | None = None,
    best: Count | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Sweep:
    """Play `games` games (100,000), or `matches` whole matches, of every combination on top of `rules`.

    `toggle` lists house rules that are each off or on, and `vary` gives keys their values: `{"deal.cards": [5, 7]}`.
    `metric` and `best` choose the figures and the number of combinations that are shown, and change no DataFrame.
    """
    targets, minutes, share = read_precision(precision), read_slot(slot), read_margin(margin)
    saves_games = read_switch("save_games", save_games)
    count = read_count(games, matches, saves_games, targets, USUAL_GAMES)
    drama = read_drama(drama, matches)
    lineups = read_lineups(players, strategy, seats, seating, handicap)
    seed, threads = read_seed(seed), read_threads(threads)
    base = parse_rules(rules)
    grid = read_grid(base, toggle, vary)
    asked_for, yardsticks = grid.combinations(), grid.yardsticks()
    if len(yardsticks) > MOST_RULE_SETS:
        (base, grid), yardsticks = _from_first_values(base, grid), []
    seated, skipped = seat_combinations(base, grid, [*asked_for, *yardsticks], lineups)
    if not any(combination in seated for combination in asked_for):
        raise InputError(f"No combination can be played. {skipped[0]}")
    jobs = tuple(
        Job(rule_set, lineup, seed, matches is not None, drama)
        for rule_set, fitting in seated.values()
        for lineup in fitting
    )
    view = read_view(metric, best, jobs, minutes)
    details = SweepDetails(base.name, grid, share)
    for notice in skipped:
        notify(f"Skipped: {notice}")
    if extra := sum(combination in seated for combination in yardsticks):
        unlisted = join_words([f"`{factor.name}`" for factor in grid.factors if factor.unchanged is None], "and")
        notify(f"Effects are measured from the base's own {unlisted}. Rule sets played for that as well: {extra:,}.")
    if count * len(jobs) >= MANY_GAMES or len(seated) >= MANY_RULE_SETS:
        total = f"{'up to ' if targets else ''}{count * len(jobs):,} {'games' if matches is None else 'matches'}"
        notify(f"This sweep plays {total}: {count:,} for each of {len(seated):,} rule sets at each player count.")
    plan = Plan("sweep", jobs, count, minutes, targets, saves_games, details)
    return Sweep(execute(plan, Setup(threads, cluster, out, overwrite, progress)), view)


def _from_first_values(base: RuleSet, grid: Grid) -> tuple[RuleSet, Grid]:
    """Move the base onto the grid, where measuring from its own values would take too many more rule sets."""
    unlisted = [factor for factor in grid.factors if factor.unchanged is None]
    moved = parse_rules("+".join(factor.part(factor.values[0]) for factor in unlisted), on=base)
    notify(f"Effects are measured from {quoted(moved.name)}, since the base's own values are not among those listed.")
    factors = (replace(factor, unchanged=factor.values[0]) if factor in unlisted else factor for factor in grid.factors)
    return replace(moved, notices=base.notices), Grid(tuple(factors))
