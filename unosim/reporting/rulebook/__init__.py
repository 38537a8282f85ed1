"""Any rule set in words that a family could play from. It is plain text, for terminals and pages alike."""

from unosim.reporting.rulebook import cards, penalties, play
from unosim.reporting.rulebook.terms import Terms
from unosim.rules.keys import KEYS, Rules
from unosim.wording.phrases import many

PACE = "In the simulation"
CHAPTERS = {
    "Cards and players": play.table,
    "The start": play.start,
    "Your turn": play.turn,
    "What the cards do": cards.effects,
    "Penalties": penalties.penalties,
    "Jumping in": play.jumps,
    "Calls and fines": play.calls,
    "Knockouts": play.knockouts,
    "Going out": play.going_out,
    "A match": play.match,
    PACE: play.simulation,
}
"""These write what depends on the deck or on several keys. A single key's sentence is in its row, and comes after."""


def describe(rules: Rules) -> dict[str, list[str]]:
    """Tell the rules under their headings, less what cannot happen, such as the effect of a card not in the deck."""
    terms = Terms(rules)
    chapters = {heading: list(prose(rules, terms)) for heading, prose in CHAPTERS.items()}
    for name, key in KEYS.items():
        value, is_lone = rules.value(name), isinstance(key.says, str)
        said = key.says if isinstance(key.says, str) else key.says.get(str(value), "")
        if said and rules.meets_needs_of(name) and not (is_lone and value == key.off):
            number = value if isinstance(value, int) else 0
            sentence = said.format(cards=many(number, "card"), points=many(number, "point"), call=terms.call)
            chapters[key.topic].append(sentence)
    return {heading: sentences for heading, sentences in chapters.items() if sentences}
