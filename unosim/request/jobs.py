"""From the options that say what is played and by whom, to jobs."""

from collections.abc import Iterable
from itertools import chain

from unosim.errors import InputError
from unosim.reading import one_or_many
from unosim.request.options import ALL_PLAYERS, Players, read_players
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.notices import not_yet_told
from unosim.rules.parts import RulesLike
from unosim.run.job import Job
from unosim.strategy.handicap import HandicapLike, read_handicap
from unosim.strategy.lineup import Lineup, SeatsLike, read_seating, read_seats
from unosim.strategy.relevance import Relevance, check_card_ids
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike, find_strategy


def read_rule_sets(rules: RulesLike | Iterable[RulesLike]) -> list[RuleSet]:
    rule_sets = list(dict.fromkeys(map(parse_rules, one_or_many(rules))))
    if not rule_sets:
        raise InputError("The list of rules is empty.")
    return rule_sets


def read_lineups(
    players: Players | None,
    strategy: StrategyLike,
    seats: SeatsLike | None,
    seating: str,
    handicap: HandicapLike | None = None,
) -> list[Lineup]:
    """Return a line-up for each player count. Every request gets its players here."""
    counts, order = ALL_PLAYERS if players is None else read_players(players), read_seating(seating)
    if seats is None:
        if handicap is not None:
            raise InputError(
                "A `handicap` goes to players, so it needs `seats` to list them, like `mia=novice,expert`."
            )
        script = find_strategy(strategy)
        return [Lineup(script.name, (script,) * count, seating=order) for count in counts]
    if find_strategy(strategy) != find_strategy(DEFAULT_STRATEGY):
        raise InputError("`seats` gives each player a strategy, so `strategy` cannot be given too.")
    lineup = read_seats(seats, order)
    if players is not None and counts != (len(lineup.names),):
        raise InputError(f"`seats` lists {len(lineup.names)} players, but `players` is {','.join(map(str, counts))}.")
    return [lineup if handicap is None else read_handicap(handicap, lineup)]


def idle_notices(jobs: Iterable[Job], scripts_may_change: bool = False) -> list[str]:
    """Return a sentence for each part of the rules that changes nothing in these jobs, once in a process.

    Every request comes here whole before it is played, so a script that names no card of any rule set is refused too.
    """
    by_rules: dict[RuleSet, list[Job]] = {}
    for job in jobs:
        by_rules.setdefault(job.rule_set, []).append(job)
    seated = (strategy for its_jobs in by_rules.values() for job in its_jobs for strategy in job.lineup.strategies)
    check_card_ids(seated, (rule_set.rules for rule_set in by_rules))
    by_part: dict[str, list[str]] = {}
    for rule_set, its_jobs in by_rules.items():
        players = tuple({job.players for job in its_jobs})
        strategies = frozenset(strategy for job in its_jobs for strategy in job.lineup.strategies)
        matches = any(job.matches for job in its_jobs)
        relevance = Relevance(rule_set.rules, players, strategies, matches, scripts_may_change)
        for change in rule_set.changes:
            if change.replaced and not change.notice:  # A notice must hold in every rule set that the part changes.
                found = relevance.notices_on(change)
                by_part[change.part] = [notice for notice in by_part.get(change.part, found) if notice in found]
    return not_yet_told(chain(*(rule_set.notices for rule_set in by_rules), *by_part.values()))
