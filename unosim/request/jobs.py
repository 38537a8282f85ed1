"""Telling which parts of the rules change nothing in the jobs that are about to be played."""

from collections.abc import Iterable
from itertools import chain

from unosim.rules.expression import RuleSet
from unosim.rules.notices import not_yet_told
from unosim.run.job import Job
from unosim.strategy.relevance import Relevance, check_card_ids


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
