"""What a balance report rests on: the games asked for, whole matches, and the same rules with other players."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from unosim.request.plan import Plan
from unosim.rules.deck_contents import DeckContents
from unosim.rules.expression import parse_rules
from unosim.run.job import Job, duel
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.script import DEFAULT_STRATEGY, LEARNED, Strategy, find_strategy, playing_by
from unosim.summaries.practised import Habit
from unosim.summaries.record import RunRecord, Tallies

DUELS = (("novice", DEFAULT_STRATEGY), ("expert", DEFAULT_STRATEGY), ("expert", "random"))
CHALLENGER = "expert who always challenges", "random"  # random players bluff so often that this can beat `expert`
LEARNED_DUELS = ((LEARNED, DEFAULT_STRATEGY), (LEARNED, "random"))
CLASSIC = "official"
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
    """These are the games of named players with the handicap that a small search found, and its matches. Then come
    the same for the handicap that was found for matches."""
    practised: bool | None = None
    """This is what was asked for. None leaves it to the deck and the number of games."""
    habits: Sequence[Habit] = ()
    """The players at the subject's table of `learned` have these."""
    saved: Plan | None = None
    """Saved results were played to this plan, before the report picked its player counts or set a slot."""
    folder: str = "results"
    progress: Callable[[int, int], None] | None = None
    """Saved results play nothing, so this is told how many of their games the page has taken in."""


def subject_of(names: Sequence[str]) -> str:
    """Return the rule set that a report is about: the baseline, unless just one is compared with it."""
    return names[1] if len(names) == 2 else names[0]


def match_job(job: Job) -> Job:
    return Job(job.rule_set, job.lineup, job.seed, matches=True, policy=job.policy)


def seats_are_players(job: Job) -> bool:
    """Tell whether players of different kinds keep their seats, so that neither can be told from the other."""
    return job.lineup.is_mixed and not job.lineup.seating and not job.matches


def shuffled_job(job: Job) -> Job:
    return Job(job.rule_set, replace(job.lineup, seating=Seating.SHUFFLE), job.seed, policy=job.policy)


def classic_job(job: Job) -> Job:
    """Return the games of classic UNO that drama is set beside, where there is no baseline."""
    casual = Lineup(DEFAULT_STRATEGY, (find_strategy(DEFAULT_STRATEGY),) * job.players)
    return Job(parse_rules(CLASSIC), casual, job.seed, drama=True)


def duel_jobs(job: Job) -> dict[tuple[str, str], Job]:
    """Return the duels of one kind of player among another, by the names of both."""
    jobs = {pair: duel(job, *map(find_strategy, pair)) for pair in DUELS}
    if DeckContents(job.rule_set.rules).has_challenges:
        challenger = Strategy(CHALLENGER[0], extends="expert", challenge=["hold partner"])
        jobs[CHALLENGER] = duel(job, challenger, find_strategy(CHALLENGER[1]))
    return jobs


def practice_duel(job: Job) -> Job:
    return duel(job, *map(find_strategy, LEARNED_DUELS[0]))


def learned_duels(practised: Job) -> dict[tuple[str, str], Job]:
    """Return a `practice_duel`, and that same player among random ones, which saves a second practice."""
    if not (practised.policy and practised.policy.games):
        return {}
    among_random = duel(practised, playing_by(practised.policy, LEARNED), find_strategy(LEARNED_DUELS[1][1]))
    return dict(zip(LEARNED_DUELS, (practised, among_random), strict=True))


def table_jobs(job: Job) -> dict[str, Job]:
    """Return the same game with every player of one other kind."""
    lineups = [Lineup(name, (find_strategy(name),) * job.players) for name in OTHER_TABLES]
    others = [lineup for lineup in lineups if lineup.strategies != job.lineup.strategies or job.lineup.handicap]
    return {lineup.typed: Job(job.rule_set, lineup, job.seed) for lineup in others}
