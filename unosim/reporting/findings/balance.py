"""What `balance` found, as sentences that one can act on."""

import math
from collections.abc import Iterator, Sequence

from unosim.errors import join_words
from unosim.request.goals import EVEN, EVEN_ENOUGH, HAS_A_WINNER, MOST_WITHOUT_WINNER
from unosim.rules.keys import known_key
from unosim.run.job import Job
from unosim.stats.balance import Answer
from unosim.stats.figures import ALL
from unosim.summaries.standings import Reading, SearchOutcome, Standing, worst_answer
from unosim.wording.labels import unit_of
from unosim.wording.numbers import (
    MISSING,
    about,
    decimals,
    exact_percent,
    give_or_take,
    known,
    percent_plus_minus,
    plus_minus,
    rounded,
)
from unosim.wording.phrases import capital, many, player

NO_CHANGE = "change nothing"


def sentences(outcome: SearchOutcome) -> Iterator[str]:
    """The answer, and then what stands in its way."""
    winner, goals = outcome.winner, outcome.goals
    to_do, count = advice(outcome, winner), len(goals.targets) + goals.even
    targets = "the target" if count == 1 else "every target"
    if winner.meets == Answer.NO:
        tried = f" among the {outcome.rule_sets_tried:,} rule sets tried" * (
            outcome.rule_sets_tried < outcome.rule_sets
        )
        shares = f": {_shares(winner)}" if goals.even and winner.unevenness() <= 1 else ""
        yield f"Nothing meets {targets}{tried}. The nearest is to {to_do}{shares}."
    else:
        results = [_shares(winner, "already" if to_do == NO_CHANGE else "then")] if goals.even else []
        if goals.targets:
            meets = "may meet" if winner.meets == Answer.UNCLEAR else "already meets" if to_do == NO_CHANGE else "meets"
            results.append(f"{'the game' if to_do == NO_CHANGE else 'that'} {meets} {targets}")
        yield f"{capital(to_do)}: {', and '.join(results)}."
    for readings in winner.by_goal.values():
        if (answer := worst_answer(readings)) == Answer.NO:
            yield _miss(max(readings, key=Reading.gap), len(winner.candidate.jobs) > 1)
        elif answer == Answer.UNCLEAR and winner.meets == Answer.UNCLEAR:
            yield f"The games cannot yet tell whether {_demand(readings[0])}. More `--games` may settle it."


def advice(outcome: SearchOutcome, standing: Standing) -> str:
    """Like `add stacking and set deal.cards to 5`."""
    steps = list(map(_step, outcome.changes[standing.candidate.combination]))
    job = standing.candidate.jobs[0]
    if outcome.goals.even and job.lineup.handicap:
        return f"{', '.join(steps)}, then " * bool(steps) + f"deal {_hands(job)}"
    return join_words(steps, "and") or NO_CHANGE


def _hands(job: Job) -> str:
    """Like `mia 4 cards, dad 8 and gran the usual 7`. A name that ends in a digit must not stand before a number."""
    usual, names = job.rule_set.rules.deal_cards, [player(name, "player") for name in job.lineup.names]
    hands = dict(zip(names, job.lineup.hands(usual), strict=True))
    (first, cards), *rest = ((name, hand) for name, hand in hands.items() if hand != usual)
    dealt = [(first, many(cards, "card")), *((name, str(hand)) for name, hand in rest)]
    if unmoved := [name for name, hand in hands.items() if hand == usual]:
        dealt.append((unmoved[0] if len(unmoved) == 1 else "the others", f"the usual {usual}"))
    number_first = any(name[-1].isdigit() for name in names)
    return join_words([f"{hand} to {name}" if number_first else f"{name} {hand}" for name, hand in dealt], "and")


def _step(part: str) -> str:
    key, equals, value = part.partition("=")
    return f"set {key} to {value}" if equals and known_key(key) and "+" not in value else f"add {part}"


def _shares(standing: Standing, when: str = "then") -> str:
    job, wins = standing.candidate.jobs[0], [reading.value.estimate for reading in standing.by_goal[EVEN]]
    least, most = (rounded(100 * share, 0) for share in (min(wins), max(wins)))
    between = least if least == most else f"{least}-{most}"
    return f"each{' team' * job.in_teams} {when} wins {between}% of games"


def _demand(reading: Reading) -> str:
    if reading.goal == HAS_A_WINNER:
        return f"at most {exact_percent(MOST_WITHOUT_WINNER)} of games have no winner"
    if reading.goal.name == EVEN:
        return f"everyone is within {100 * EVEN_ENOUGH:g} points of an equal share"
    return f"{reading.goal.name} is met"


def _miss(reading: Reading, says_count: bool) -> str:
    goal, where = reading.goal, f" with {reading.players} players" * says_count
    if goal == HAS_A_WINNER:
        return f"It does not qualify, since {figure([reading])} of its games{where} have no winner."
    if not known(reading.value):
        return f"It has no figure for {'even shares' if goal.name == EVEN else goal.name}{where}."
    gap = reading.gap() * (100 if goal.is_share else 1)
    by = "a hair" if gap < 1e-9 else many(about(gap), "point" if goal.is_share else unit_of(goal.choice.metric))
    if goal.name == EVEN:
        who = player(reading.group, "team" if goal.choice.metric == "win_rate_by_team" else "player")
        allowed = f"the {100 * EVEN_ENOUGH:g} points that an even game allows"
        return f"It is not even: {who} wins {figure([reading])}, which is {by} beyond {allowed}."
    whose = f" for {reading.group}" * (reading.group != ALL and goal.choice.group is None)
    return f"It misses {goal.name} by {by}: the figure{whose}{where} is {figure([reading])}."


def figure(readings: Sequence[Reading]) -> str:
    """One with its error, or the least and the most of several."""
    is_share, values = readings[0].goal.is_share, [reading.value for reading in readings]
    if any(math.isnan(value.estimate) for value in values):
        return MISSING
    if len(values) == 1:
        return percent_plus_minus(values[0]) if is_share else plus_minus(values[0])
    ends = [value.per(0.01 if is_share else 1) for value in (min(values), max(values))]
    places = max(0, *(decimals(give_or_take(end), 1 if is_share else 2) for end in ends))
    return "-".join(dict.fromkeys(rounded(end.estimate, places) for end in ends)) + "%" * is_share
