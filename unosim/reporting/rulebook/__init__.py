"""Any rule set in words that a family could play from. It is plain text, for terminals and pages alike."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from unosim.reporting.rulebook import cards, penalties, play
from unosim.reporting.rulebook.terms import Terms
from unosim.rules.keys import KEYS, Rules
from unosim.rules.values import Topic
from unosim.wording.phrases import many


class Chapter(NamedTuple):
    heading: str
    sentences: tuple[str, ...]


PROSE: dict[Topic, Callable[[Rules, Terms], Iterator[str]]] = {
    Topic.TABLE: play.table,
    Topic.START: play.start,
    Topic.TURN: play.turn,
    Topic.CARDS: cards.effects,
    Topic.PENALTIES: penalties.penalties,
    Topic.JUMPS: play.jumps,
    Topic.FINES: play.calls,
    Topic.KNOCKOUTS: play.knockouts,
    Topic.GOING_OUT: play.going_out,
    Topic.MATCH: play.match,
    Topic.SIMULATION: play.simulation,
}
"""These write what depends on the deck or on several keys. A single key's sentence is in its row, and comes after."""


def describe(rules: Rules) -> list[Chapter]:
    """Tell the rules in the order of play, less what cannot happen, such as the effect of a card not in the deck."""
    terms = Terms(rules)
    told = {topic: (*prose(rules, terms), *_from_rows(topic, rules, terms)) for topic, prose in PROSE.items()}
    return [Chapter(topic.value, sentences) for topic, sentences in told.items() if sentences]


def _from_rows(topic: Topic, rules: Rules, terms: Terms) -> Iterator[str]:
    for name, key in KEYS.items():
        if key.topic == topic and rules.meets_needs_of(name):
            value = rules.value(name)
            number = value if isinstance(value, int) else 0
            said = key.says if isinstance(key.says, str) else key.says.get(str(value), "")
            if said and (value != key.off or not isinstance(key.says, str)):
                yield said.format(cards=many(number, "card"), points=many(number, "point"), call=terms.call)
