"""The jobs that are added to those asked for: tables of `learned`, and for a report matches and other players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from unosim.cards.effects import MOVES, PENALTIES
from unosim.request.arguments import Request
from unosim.request.plan import Plan
from unosim.rules.expression import parse_rules
from unosim.rules.keys import Rules
from unosim.run.job import Job, duel
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.relevance import DeckContents
from unosim.strategy.script import DEFAULT_STRATEGY, LEARNED, Strategy, find_strategy, playing_by
from unosim.summaries.record import RunRecord, Tallies
from unosim.summaries.strategies import Habit

DUELS = (("novice", DEFAULT_STRATEGY), ("expert", DEFAULT_STRATEGY), ("expert", "random"))
CHALLENGER = "expert who always challenges", "random"  # random players bluff so often that this can beat `expert`
LEARNED_DUELS = ((LEARNED, DEFAULT_STRATEGY), (LEARNED, "random"))
CLASSIC = "official"
OTHER_TABLES = ("novice", DEFAULT_STRATEGY, "expert")

MIN_GAMES_FOR_PRACTICE = 20_000  # whoever asks for fewer wants a quick answer
MAX_PRACTISED_GAMES = 200_000  # at an added table, where more would hardly narrow a worth and games can be long
MIN_STALLING = 0.05  # of the turns on which it could play
MIN_DRAG = 1.5  # times the usual length


@dataclass(frozen=True)
class ReportRun:
    record: RunRecord
    """The verdict rests on this."""
    request: Request
    margin: float
    sides: Tallies = field(default_factory=dict)
    """These are matches, and games with other players. Saved results have none."""
    evened: Tallies = field(default_factory=dict)
    """These are the games of named players with the handicap that a small search found, and its matches. Then come
    the same for the handicap that was found for matches."""
    habits: Sequence[Habit] = ()
    """The players at the subject's table of `learned` have these."""
    saved: Plan | None = None
    """Saved results were played to this plan, before the report picked its player counts or set a slot."""
    folder: str = "results"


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


def rewards_practice(rules: Rules) -> bool:
    """Say whether a card does more than skip, reverse or add a penalty, or the rules move hands."""
    deck, moves_hands = rules.deck, bool(rules.seven_zero_cards) or rules.wild_choices
    return moves_hands or bool(deck.actions - MOVES - PENALTIES) or any(card.when_drawn for card in deck.cards.values())


def among_learned(job: Job) -> Job:
    """Return the job that counts the same cards with every seat `learned`."""
    lineup = Lineup(LEARNED, (find_strategy(LEARNED),) * job.players)
    return Job(job.rule_set, lineup, job.seed, worth=True, pools_numbers=job.pools_numbers)


def with_forced_play(job: Job) -> Job:
    """Return the table of `learned` at which nobody may draw on purpose."""
    return among_learned(replace(job, rule_set=parse_rules("forced-play", on=job.rule_set)))


def may_practise(games: int, asked: bool | None) -> bool:
    return games >= MIN_GAMES_FOR_PRACTICE if asked is None else asked


def with_practised_tables(jobs: Sequence[Job], games: int, asked: bool | None) -> list[Job]:
    """Add a table of `learned` for each job, as asked, or else where it may change what a card is worth."""
    wanted = [job for job in jobs if may_practise(games, asked) and (asked or rewards_practice(job.rule_set.rules))]
    return [*jobs, *(among_learned(job) for job in wanted if set(job.lineup.strategies) != {find_strategy(LEARNED)})]


def practised_tables(jobs: Iterable[Job]) -> dict[Job, Job | None]:
    """Return the jobs that were asked for, each with the table of `learned` that was added for it, if any."""
    played = {job: job for job in jobs}  # an equal job may lack the policy
    added = {job: played.get(among_learned(job)) for job in played if job != among_learned(job)}
    tables = set(added.values())
    return {job: added.get(job) for job in played if job not in tables}


def is_added(job: Job, jobs: Iterable[Job]) -> bool:
    return job.practises and job not in practised_tables(jobs)


def drags_by_stalling(table: Job, turns: float, usual_turns: float) -> bool:
    """Tell whether games at a table of `learned` are much longer than usual, and its players draw on purpose."""
    return bool(table.policy and table.policy.stalling >= MIN_STALLING and turns >= MIN_DRAG * usual_turns)
