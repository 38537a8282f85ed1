"""What does this rule change, and is the change real?"""

from collections.abc import Iterable

from unosim.errors import InputError
from unosim.experiments.playing.execution import execute
from unosim.experiments.simulate import USUAL_GAMES
from unosim.reading import one_or_many
from unosim.request.arguments import HandicapLike, Progress, RulesLike, SeatsLike, read_request
from unosim.request.metrics import check_metrics
from unosim.request.options import USUAL_MARGIN, AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike
from unosim.results.runs import Comparison
from unosim.rules.expression import parse_rules
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.contrasts import comparison_rows
from unosim.summaries.record import RunRecord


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
) -> Comparison:
    """Play `base` and each of `others` on the same seeds: `games` games (a million), or `matches` whole matches.

    One of `others` with no base of its own, like `+stacking`, is applied to `base`.
    """
    request = read_request(locals(), USUAL_GAMES)
    baseline = parse_rules(base)
    listed = [rules for argument in others for rules in one_or_many(argument)]
    variants = {rule_set.name: rule_set for rule_set in (parse_rules(other, on=baseline) for other in listed)}
    if not variants:
        raise InputError("There is nothing to compare with. Name other rules after the first, like `+stacking`.")
    if baseline.name in variants:
        variants[baseline.name] = baseline
    plan = request.comparison(request.jobs([baseline]), list(variants.values()), {})
    if plan.precision:  # A figure that only one side has is no difference.
        compared = (row["metric"] for row in comparison_rows(RunRecord.unplayed(plan)))
        check_metrics("precision", (target.metric for target in plan.precision), compared)
    return Comparison(execute(plan, request.setup))
