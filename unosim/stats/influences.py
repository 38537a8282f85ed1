"""Which rule keys can move a figure. Jobs that agree on those have the same figure, however few games they played."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from unosim.rules.keys import Rules
from unosim.rules.notices import why_idle
from unosim.rules.values import Value
from unosim.run.job import Job
from unosim.strategy.language import Decision, Slip
from unosim.strategy.script import lines_of, rate_of

Settings = frozenset[tuple[str, Value]]


class Influences(NamedTuple):
    play: Hashable
    pace: Settings
    score: Settings

    def on(self, metric: str) -> Hashable:
        timed = metric.startswith(("minutes", "within_slot"))
        return self.play, self.pace if timed else None, self.score if metric == "points" else None


@lru_cache(maxsize=64)
def influences(job: Job) -> Influences:
    """In doubt, a key counts as one that changes the play."""
    rules, strategies = job.rule_set.rules, set(job.lineup.strategies)
    idle = [f"fines.{slip.name.lower()}" for slip in Slip if not any(rate_of(one, slip) for one in strategies)]
    if job.players > 2 and not rules.play_to_last_place:
        idle.append("play.two_player_reverse_skips")
    if not job.matches:
        idle += ["match.", "score.partner_hands"]
    settings = frozenset(setting for setting in _settings(rules) if not setting[0].startswith(tuple(idle)))
    pace, score = (frozenset(one for one in settings if one[0].startswith(part)) for part in ("pace.", "score."))
    lines = (line for strategy in strategies for decision in Decision for line in lines_of(strategy, decision))
    plays_for_points = job.matches or any("points" in str(line) for line in lines)
    play = settings - pace if plays_for_points else settings - pace - score
    return Influences((play, job.lineup.label, job.players, job.seed), pace, score)


@lru_cache(maxsize=4096)
def _settings(rules: Rules) -> Settings:
    return frozenset((key, value) for key, value in rules.by_key().items() if not why_idle(rules, key))
