"""Who wins, how long does it take, and how many penalty cards are drawn? In single games, and in whole matches."""

from collections.abc import Iterable

from unosim.experiments.playing.execution import execute
from unosim.request.arguments import HandicapLike, Progress, RulesLike, SeatsLike, read_request
from unosim.request.jobs import read_rule_sets
from unosim.request.options import AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike
from unosim.results.runs import Results
from unosim.rules.expression import DEFAULT_BASE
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
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Play `games` games (a million) of each rule set at each count of `players` (2-10).

    `drama` also counts lead changes, comebacks, choices and waits. It changes no game.
    """
    request = read_request(locals(), USUAL_GAMES)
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
    request = read_request(locals(), USUAL_MATCHES, of_matches=True)
    return Results(execute(request.plan("match", request.jobs(read_rule_sets(rules))), request.setup))
