"""What a balance report rests on: the games asked for, whole matches, and the same rules with other players."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from unosim.rules.deck_contents import DeckContents
from unosim.run.job import Job, duel
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, find_strategy
from unosim.summaries.record import RunRecord, Tallies

DUELS = (("novice", DEFAULT_STRATEGY), ("expert", DEFAULT_STRATEGY), ("expert", "random"))
CHALLENGER = "expert who always challenges", "random"  # random players bluff so often that this can beat `expert`
OTHER_TABLES = ("novice", DEFAULT_STRATEGY, "expert")


@dataclass(frozen=True)
class ReportRun:
    record: RunRecord
    """The verdict rests on this."""
    margin: float
    sides: Tallies = field(default_factory=dict)
    """These are matches, and games with other players. Saved results have none."""
    games: int | None = None
    """So many were asked for. Without it, rules whose games are very long are played less often."""
    evened: Tallies = field(default_factory=dict)
    """These are the games of named players with the handicap that a small search found."""


def subject_of(names: Sequence[str]) -> str:
    """Return the rule set that a report is about: the baseline, unless just one is compared with it."""
    return names[1] if len(names) == 2 else names[0]


def match_job(job: Job) -> Job:
    return Job(job.rule_set, job.lineup, job.seed, matches=True)


def duel_jobs(job: Job) -> dict[tuple[str, str], Job]:
    """Return the duels of one kind of player among another, by the names of both."""
    jobs = {pair: duel(job, *map(find_strategy, pair)) for pair in DUELS}
    if DeckContents(job.rule_set.rules).has_challenges:
        challenger = Strategy(CHALLENGER[0], extends="expert", challenge=["hold partner"])
        jobs[CHALLENGER] = duel(job, challenger, find_strategy(CHALLENGER[1]))
    return jobs


def table_jobs(job: Job) -> dict[str, Job]:
    """Return the same game with every player of one other kind."""
    lineups = [Lineup(name, (find_strategy(name),) * job.players) for name in OTHER_TABLES]
    others = [lineup for lineup in lineups if lineup.strategies != job.lineup.strategies or job.lineup.handicap]
    return {lineup.typed: Job(job.rule_set, lineup, job.seed) for lineup in others}


def side_jobs(job: Job) -> Iterator[Job]:
    yield match_job(job)
    yield from duel_jobs(job).values()
    yield from table_jobs(job).values()
