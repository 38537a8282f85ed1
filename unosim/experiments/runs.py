"""Who wins, and how long does it take? What does a rule change, and which strategy is best?"""

from collections.abc import Iterable, Sequence

from unosim.errors import InputError, quoted
from unosim.experiments.playing import execute
from unosim.reading import one_or_many
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike
from unosim.request.jobs import read_rule_sets
from unosim.request.options import USUAL_MARGIN, AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike
from unosim.results.runs import Results
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.run.job import duel
from unosim.stats.figures import ALL
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, StrategyLike, find_strategy

USUAL_GAMES = 1_000_000
USUAL_MATCHES = 100_000
USUAL_DUELS = 100_000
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
    return Results(execute(request.plan("run", request.jobs(read_rule_sets(rules))), request.setup))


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
    return Results(execute(request.plan("match", request.jobs(read_rule_sets(rules))), request.setup))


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
    return Results(execute(plan, request.setup))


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
    _check_names([*entrants, *fields])
    tables = request.jobs([parse_rules(rules)])
    jobs = (duel(table, entrant, opponents) for table in tables for entrant in entrants for opponents in fields)
    return Results(execute(request.plan("tournament", jobs), request.setup))


def _read_strategies(typed: Iterable[StrategyLike] | StrategyLike) -> list[Strategy]:
    listed = list(one_or_many(typed))
    if not 1 <= len(listed) <= MAX_STRATEGIES:
        raise InputError(f"A tournament takes 1 to {MAX_STRATEGIES} strategies, and {len(listed):,} were given.")
    return list(dict.fromkeys(map(find_strategy, listed)))


def _check_names(strategies: Sequence[Strategy]) -> None:
    names = [ALL, *(strategy.name for strategy in dict.fromkeys(strategies))]
    for name in names:
        if names.count(name) > 1:
            other = "the field of all strategies" if name == ALL else "another strategy"
            raise InputError(f"The name {quoted(name)} is taken by {other}. Give each a name of its own.")
