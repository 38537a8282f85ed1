"""Which cards are strong, and which are dead? And what would the game be without each?"""

import math
from collections.abc import Iterable
from dataclasses import replace

from unosim.errors import InputError, join_words, notify, quoted
from unosim.experiments.playing.execution import execute
from unosim.experiments.simulate import USUAL_GAMES
from unosim.request.arguments import HandicapLike, Progress, RulesLike, SeatsLike, read_request
from unosim.request.jobs import read_rule_sets
from unosim.request.options import AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike, read_switch
from unosim.request.removals import without_each_card
from unosim.results.runs import CardWorth, Comparison, Results
from unosim.rules.expression import DEFAULT_BASE
from unosim.rules.seats import USUAL_PLAYERS
from unosim.stats.worth import WORTH, card_figures, hands_can_differ
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.practised import with_practised_tables
from unosim.summaries.record import RunRecord


def worth(
    rules: RulesLike | Iterable[RulesLike] = DEFAULT_BASE,
    *,
    without: bool = False,
    practised: bool | None = None,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    margin: float | str | None = None,
    precision: PrecisionLike | None = None,
    save_games: bool = False,
    drama: bool = False,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """What each card in a dealt hand adds to the chance of winning, from `games` games (a million) of `players` (4).

    With `without`, each card is taken out of the deck in turn instead, and the result is that of `compare`, with drama.
    `practised` adds the worth at a table of `learned`. By default the deck settles that.
    """
    players = USUAL_PLAYERS if players is None and seats is None else players
    request, without = read_request(locals(), USUAL_GAMES), read_switch("without", without)
    if margin is not None and not without:
        raise InputError("`margin` is for the verdicts of `without`, so it cannot be given alone.")
    asked = None if practised is None else read_switch("practised", practised)
    if asked and without:
        raise InputError(
            "`without` compares whole decks, so it cannot be `practised`. Give `learned` as the `strategy`."
        )
    request, rule_sets = replace(request, drama=request.drama or without), read_rule_sets(rules)
    if without and len(rule_sets) > 1:
        raise InputError(f"`without` takes cards out of one rule set, and {quoted(rule_sets[1].name)} is a second.")
    jobs = request.jobs(rule_sets)
    if without:
        removals = without_each_card(jobs)
        cards = {rule_set.name: card for card, rule_set in removals.items()}
        return Comparison(execute(request.comparison(jobs, list(removals.values()), cards), request.setup))
    jobs = with_practised_tables([replace(job, worth=True) for job in jobs], request.count, asked)
    record = execute(request.plan("worth", jobs), request.setup)
    _tell_doubts(record)
    return CardWorth(record)


def _tell_doubts(record: RunRecord) -> None:
    alike = [job.rule_set.name for job in record.tallies if not hands_can_differ(job)]
    if alike:
        names = join_words(list(map(quoted, dict.fromkeys(alike))), "and")
        notify(f"In {names}, every card that is dealt counts as the same one, so there is no `worth` to measure.")
    unsure = {
        quoted(figure.group): None
        for job, tally in record.tallies.items()
        if job.rule_set.name not in alike and tally.total("won")
        for figure in card_figures(job, tally)
        if figure.metric == WORTH and math.isnan(figure.value.se)
    }
    if unsure:
        notify(f"Too few won games dealt {join_words(list(unsure), 'or')} for a `worth` with an interval. Play more.")
