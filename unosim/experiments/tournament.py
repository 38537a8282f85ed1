"""Which strategy is best? One player of each meets a table of each, and takes every seat on the same deals."""

from collections.abc import Iterable, Sequence

from unosim.errors import InputError, quoted
from unosim.experiments.playing.execution import execute
from unosim.reading import one_or_many
from unosim.request.arguments import Progress, RulesLike, read_request
from unosim.request.options import AnyPath, ClusterLike, Count, Players
from unosim.results.runs import Tournament
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.run.job import duel
from unosim.stats.figures import ALL
from unosim.strategy.script import Strategy, StrategyLike, find_strategy

USUAL_GAMES = 100_000
MAX_STRATEGIES = 64


def tournament(
    strategies: Iterable[StrategyLike] | StrategyLike,
    *,
    rules: RulesLike = DEFAULT_BASE,
    field: Iterable[StrategyLike] | StrategyLike | None = None,
    players: Players | None = None,
    games: Count = USUAL_GAMES,
    seed: Count = 0,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Tournament:
    """Play each strategy against a table of each, or of `field`: `games` for each pairing and player count."""
    request = read_request(locals(), USUAL_GAMES)
    entrants = _read_strategies(strategies)
    fields = entrants if field is None else _read_strategies(field)
    _check_names([*entrants, *fields])
    tables = request.jobs([parse_rules(rules)])
    jobs = (duel(table, entrant, opponents) for table in tables for entrant in entrants for opponents in fields)
    return Tournament(execute(request.plan("tournament", jobs), request.setup))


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
