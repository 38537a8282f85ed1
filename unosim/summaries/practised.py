"""Where `learned` plays without being asked: beside a job, at a table of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from unosim.cards.effects import MOVES, PENALTIES
from unosim.rules.deck_contents import DeckContents
from unosim.rules.expression import parse_rules
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import LEARNED, find_strategy

MIN_GAMES_FOR_PRACTICE = 20_000  # whoever asks for fewer wants a quick answer
MAX_PRACTISED_GAMES = 200_000  # at an added table, where more would hardly narrow a worth and games can be long
MIN_STALLING = 0.05  # of the turns on which it could play
MIN_DRAG = 1.5  # times the usual length


def rewards_practice(rules: Rules) -> bool:
    """Say whether a card does more than skip, reverse or add a penalty, or the rules move hands."""
    deck, contents = rules.deck, DeckContents(rules)
    moves_hands = (rules.play_seven_zero and (contents.has_seven or contents.has_zero)) or rules.wild_choices
    return moves_hands or bool(deck.actions - MOVES - PENALTIES) or any(card.when_drawn for card in deck.cards.values())


def among_learned(job: Job) -> Job:
    """Return the job that counts the same cards with every seat `learned`."""
    lineup = Lineup(LEARNED, (find_strategy(LEARNED),) * job.players)
    return Job(job.rule_set, lineup, job.seed, worth=True, pools_numbers=job.pools_numbers)


def with_forced_play(job: Job) -> Job:
    """Return the table of `learned` at which nobody may draw on purpose."""
    return among_learned(replace(job, rule_set=parse_rules("forced-play", on=job.rule_set)))


def with_practised_tables(jobs: Sequence[Job], games: int, asked: bool | None) -> list[Job]:
    """Add a table of `learned` for each job, as asked, or else where it may change what a card is worth."""
    by_default = [job for job in jobs if games >= MIN_GAMES_FOR_PRACTICE and rewards_practice(job.rule_set.rules)]
    wanted = jobs if asked else by_default if asked is None else []
    return [
        *jobs,
        *(among_learned(job) for job in wanted if job.lineup.strategies != among_learned(job).lineup.strategies),
    ]


def practised_tables(jobs: Iterable[Job]) -> dict[Job, Job | None]:
    """Return the jobs that were asked for, each with the table of `learned` that was added for it, if any."""
    played = {job: job for job in jobs}  # an equal job may lack the policy
    added = {job: played.get(among_learned(job)) for job in played if job != among_learned(job)}
    tables = set(added.values())
    return {job: added.get(job) for job in played if job not in tables}


def drags_by_stalling(table: Job, turns: float, usual_turns: float) -> bool:
    """Tell whether games at a table of `learned` are much longer than usual, and its players draw on purpose."""
    return bool(table.policy and table.policy.stalling >= MIN_STALLING and turns >= MIN_DRAG * usual_turns)
