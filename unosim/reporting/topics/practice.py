"""What practice comes to: the new player's wins, and tips from what it does."""

from collections.abc import Iterable, Iterator

from unosim.engine.learning.layout import Aspect
from unosim.reporting.blocks import Blocks, Heading, Note, Points
from unosim.reporting.topics.tournament import tournament_blocks
from unosim.summaries.practised import GAPS, Habit
from unosim.summaries.record import Row, RunRecord
from unosim.wording.phrases import capital, in_words, listed, many, with_article

TIPS_NOTE = "Tips count the turns on which the card could be laid, was not the last, and there was another choice."
TIP_COLUMNS = ("card", "rate", "when", "rate_then", "rate_otherwise", "n", "tip")
HOLDERS = {
    Aspect.OWN_HAND: "it holds",
    Aspect.NEXT_HAND: "the next player holds",
    Aspect.LEADER_HAND: "the opponent with the fewest holds",
    Aspect.OVER_LEADER: "the opponent with the fewest",
    Aspect.OVER_PREVIOUS: "the previous player",
}


def learn_blocks(run: RunRecord) -> Blocks:
    yield from tournament_blocks(run)
    yield Heading("Tips from what it does")
    yield Points(("-", tip(habit)) for habit in run.plan.details)
    yield Note(TIPS_NOTE)


def tip(habit: Habit, who: str = "it") -> str:
    names = listed(dict.fromkeys(with_article(card.name) for card in habit.cards), "or")
    start, does = (capital(who), f"lays {names}") if habit.cards else (f"When it could play, {who}", "draws on purpose")
    condition, when, otherwise = _more_often(habit)
    often = times_in(when)
    told = f"{start} {does} {often}" if "time" in often else f"{start} {often} {does}"
    return f"{told} when {condition}, and otherwise {times_in(otherwise)}." if condition else f"{told}."


def tip_rows(habits: Iterable[Habit]) -> Iterator[Row]:
    for habit in habits:
        for card in [card.id for card in habit.cards] or ["pass"]:
            row = card, habit.rate.estimate, *_more_often(habit), habit.rate.n, tip(habit)
            yield dict(zip(TIP_COLUMNS, row, strict=True))


def _more_often(habit: Habit) -> tuple[str, float, float]:
    """Say when the card is laid more often, if anything tells. Return that, the share then, and the share otherwise."""
    if not (split := habit.split):
        return "", habit.rate.estimate, habit.rate.estimate
    is_low, who = split.up_to.estimate > split.above.estimate, HOLDERS[split.aspect]
    bound = split.at_most if is_low else split.at_most + 1
    when, otherwise = sorted((split.up_to.estimate, split.above.estimate), reverse=True)
    cards = many(in_words(abs(bound)), "card") if abs(bound) != 1 else "one card"
    if split.aspect not in GAPS:
        return f"{who} {cards}{'' if is_low and bound == 1 else ' or fewer' if is_low else ' or more'}", when, otherwise
    if bound == 0:
        return f"it holds no {'more' if is_low else 'fewer'} cards than {who}", when, otherwise
    limit, way = "at most" if is_low == (bound > 0) else "at least", "more" if bound > 0 else "fewer"
    return f"it holds {limit} {cards} {way} than {who}", when, otherwise


def times_in(share: float) -> str:
    """Say a share as a player would.

    >>> [times_in(share) for share in (0, 0.004, 0.14, 0.88, 0.97, 1)]
    ['never', 'hardly ever', 'one time in seven', 'nine times in ten', 'nearly always', 'always']
    """
    if share < 0.01:
        return "hardly ever" if share else "never"
    if share >= 0.95:
        return "nearly always" if share < 1 else "always"
    if share < 0.28:
        return f"one time in {in_words(round(1 / share))}"
    return f"{in_words(round(10 * share))} times in ten"
