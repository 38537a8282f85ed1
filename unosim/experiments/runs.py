"""Runs, comparisons, sweeps and tournaments, and opening or going on with the results folders that they keep."""

from collections.abc import Iterable
from dataclasses import replace

from unosim.errors import InputError, join_words, notify, quoted
from unosim.experiments.playing import execute
from unosim.reading import one_or_many, whole_number
from unosim.request import options
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike, read_rule_sets
from unosim.request.grid import MAX_RULE_SETS, Grid, ToggleLike, VaryLike, read_grid, seat_combinations
from unosim.request.metrics import figures_on_offer, is_of_cards, metrics_named, read_metric
from unosim.request.options import USUAL_MARGIN, AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike
from unosim.request.plan import Plan, SweepDetails
from unosim.results.runs import IN_FOLDERS, Results, Sweep
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.run.job import duel
from unosim.stats.figures import ALL
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, StrategyLike, find_strategy

USUAL_GAMES = 1_000_000
USUAL_MATCHES = USUAL_DUELS = USUAL_SWEEP_GAMES = 100_000
MANY_GAMES, MANY_RULE_SETS = 10**7, 64  # a sweep says beforehand that it has so many
MAX_STRATEGIES = 64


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
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `games` games (a million) of each rule set at each count of `players` (2-10).

    `drama` also counts lead changes, comebacks, choices and waits. It changes no game.
    """
    request = Request(locals(), USUAL_GAMES)
    return Results(execute(request.plan("run", request.jobs(read_rule_sets(rules))), request))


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
    save_games: bool = False,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `matches` whole matches (100,000) of each rule set at each count of `players` (2-10)."""
    request = Request(locals(), USUAL_MATCHES, of_matches=True)
    return Results(execute(request.plan("match", request.jobs(read_rule_sets(rules))), request))


def compare(
    base: RulesLike,
    *others: RulesLike | Iterable[RulesLike],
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
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `base` and each of `others` on the same seeds: `games` games (a million), or `matches` whole matches.

    One of `others` with no base of its own, like `+stacking`, is applied to `base`.
    """
    request = Request(locals(), USUAL_GAMES)
    baseline = parse_rules(base)
    listed = [rules for argument in others for rules in one_or_many(argument)]
    variants = {rule_set.name: rule_set for rule_set in (parse_rules(other, on=baseline) for other in listed)}
    if not variants:
        raise InputError("There is nothing to compare with. Name other rules after the first, like `+stacking`.")
    if baseline.name in variants:
        variants[baseline.name] = baseline
    plan = request.comparison(request.jobs([baseline]), list(variants.values()), {})
    return Results(execute(plan, request))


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
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Sweep:
    """Play `games` games (100,000), or `matches` whole matches, of every combination on top of `rules`.

    `toggle` lists house rules that are each off or on, and `vary` gives keys their values: `{"deal.cards": [5, 7]}`.
    `metric` and `best` choose the figures and the number of combinations that are shown. A metric of cards, such as
    `worth:wild4`, also adds the cards' rows.
    """
    request = Request(locals(), USUAL_SWEEP_GAMES)
    base = parse_rules(rules)
    grid = read_grid(base, toggle, vary)
    if not grid.factors:
        raise InputError("A sweep needs something to `toggle`, like `stacking`, or to `vary`, like `deal.cards=5,7`.")
    if grid.size > MAX_RULE_SETS:
        many = f"{grid.size:,}" if grid.size < 10**15 else "far more"
        raise InputError(f"A sweep has at most {MAX_RULE_SETS:,} rule sets, and this one would have {many}.")
    asked_for, yardsticks = grid.combinations(), grid.yardsticks()
    if len(yardsticks) > MAX_RULE_SETS:
        (base, grid), yardsticks = _from_first_values(base, grid), []
    seated, skipped = seat_combinations(base, grid, [*asked_for, *yardsticks], request.lineups)
    if not any(combination in seated for combination in asked_for):
        raise InputError(f"No combination can be played. {skipped[0]}")
    jobs = [job for rule_set, lineups in seated.values() for job in request.jobs([rule_set], lineups)]
    named = [] if metric is None else metrics_named(metric)
    if any(map(is_of_cards, [*named, *(target.metric for target in request.precision)])):
        if request.matches:
            raise InputError("`worth`, `played` and `left` are counted in single games, so not with `matches`.")
        jobs = [replace(job, worth=True) for job in jobs]
    on_offer = figures_on_offer(jobs, request.slot) if named else []
    shown = tuple(dict.fromkeys(read_metric("metric", name, on_offer) for name in named))
    best = None if best is None else whole_number("best", best, 1, options.MAX_GAMES)
    plan = request.plan("sweep", jobs, SweepDetails(base.name, grid, request.margin, shown, best))
    notify(*(f"Skipped: {cause}" for cause in skipped))
    if extra := sum(combination in seated for combination in yardsticks):
        unlisted = join_words([f"`{factor.name}`" for factor in grid.factors if factor.unchanged is None], "and")
        notify(f"Effects are measured from the base's own {unlisted}. Rule sets played for that as well: {extra:,}.")
    if plan.count * len(jobs) >= MANY_GAMES or len(seated) >= MANY_RULE_SETS:
        total = f"{'up to ' if plan.precision else ''}{plan.count * len(jobs):,} {plan.things}"
        notify(f"This sweep plays {total}: {plan.count:,} for each of {len(seated):,} rule sets at each player count.")
    return Sweep(execute(plan, request))


def _from_first_values(base: RuleSet, grid: Grid) -> tuple[RuleSet, Grid]:
    """Move the base onto the grid, where measuring from its own values would take too many more rule sets."""
    unlisted = [factor for factor in grid.factors if factor.unchanged is None]
    moved = parse_rules("+".join(factor.part(factor.values[0]) for factor in unlisted), on=base)
    notify(f"Effects are measured from {quoted(moved.name)}, since the base's own values are not among those listed.")
    factors = (replace(factor, unchanged=factor.values[0]) if factor in unlisted else factor for factor in grid.factors)
    return replace(moved, notices=base.notices), Grid(tuple(factors))


def tournament(
    strategies: Iterable[StrategyLike] | StrategyLike,
    *,
    rules: RulesLike = DEFAULT_BASE,
    field: Iterable[StrategyLike] | StrategyLike | None = None,
    players: Players | None = None,
    games: Count = USUAL_DUELS,
    seed: Count = 0,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play each strategy against a table of each, or of `field`: `games` for each pairing and player count.

    The lone player takes every seat on the same deals.
    """
    request = Request(locals(), USUAL_DUELS)
    entrants = _read_strategies(strategies)
    fields = entrants if field is None else _read_strategies(field)
    names = [ALL, *(strategy.name for strategy in dict.fromkeys([*entrants, *fields]))]
    if twice := [name for name in names if names.count(name) > 1]:
        other = "the field of all strategies" if twice[0] == ALL else "another strategy"
        raise InputError(f"The name {quoted(twice[0])} is taken by {other}. Give each a name of its own.")
    tables = request.jobs([parse_rules(rules)])
    jobs = (duel(table, entrant, opponents) for table in tables for entrant in entrants for opponents in fields)
    return Results(execute(request.plan("tournament", jobs), request))


def _read_strategies(typed: Iterable[StrategyLike] | StrategyLike) -> list[Strategy]:
    listed = list(one_or_many(typed))
    if not 1 <= len(listed) <= MAX_STRATEGIES:
        raise InputError(f"A tournament takes 1 to {MAX_STRATEGIES} strategies, and {len(listed):,} were given.")
    return list(dict.fromkeys(map(find_strategy, listed)))


def load(folder: AnyPath) -> Results:
    """Open the results in a folder that `out` made, as the function that made them returned them.

    The run may be under way or have been interrupted: `.complete` tells.
    """
    from unosim.store.folder import record_in  # late, like all that needs pyarrow

    record = record_in(folder)
    return _results_class(record.plan, folder)(record)


def resume(
    folder: AnyPath,
    *,
    games: Count | None = None,
    matches: Count | None = None,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    progress: Progress | None = None,
) -> Results:
    """Play what a folder still lacks, or up to a new total of `games` or `matches`. It needs no rule or script file."""
    from unosim.store.folder import UnfitFolder, plan_in

    plan = plan_in(folder)
    as_results = _results_class(plan, folder)
    if matches is not None and not plan.matches:
        raise InputError(f"{quoted(folder)} holds single games, so it takes `games` and not `matches`.")
    if plan.matches and games is not None and matches is None:
        notify(f"{quoted(folder)} holds whole matches, so `games` counts matches.")
        games, matches = None, games
    request = Request(locals() | {"out": folder}, plan.count)
    try:
        return as_results(execute(replace(plan, count=request.count), request))
    except UnfitFolder as refusal:
        raise InputError(refusal.cause) from None  # its advice is for the commands that have `overwrite`


def _results_class(plan: Plan, folder: AnyPath) -> type[Results]:
    if plan.command in IN_FOLDERS:
        return IN_FOLDERS[plan.command]
    raise InputError(f"{quoted(folder)} holds results of {quoted(plan.command)}, which this release does not have.")
