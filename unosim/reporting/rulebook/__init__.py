"""Any rule set in words that a family could play from, and how two differ. It is plain text."""

import re
from collections.abc import Iterator

from unosim.errors import InputError, join_words
from unosim.reporting.rulebook import cards, penalties, play
from unosim.reporting.rulebook.cards import CardEntry, deck_entries
from unosim.reporting.rulebook.terms import Terms
from unosim.rules.deck_keys import plays_alike
from unosim.rules.keys import KEYS, Rules, makes_the_deck
from unosim.wording.phrases import capital, listed, many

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
EACH = "\0"  # it stands where a sentence on several cards says "each"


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


def changed_rules(old: Rules, new: Rules) -> Iterator[tuple[str, str]]:
    """Yield a label and a sentence for each key that is not about the deck, unless it does nothing in these rules."""
    held = _sentences(old)
    said = set(held)
    for name, (before, after) in old.differences(new).items():
        if makes_the_deck(name) or not new.meets_needs_of(name):
            continue
        key, (gained, lost) = KEYS[name], _told_by(name, old, new)
        if gained == lost == []:
            continue
        words = re.sub(r"\b([Aa]|each|one|another) seat\b", r"\1 player", key.description)
        words = capital(re.sub(r"^With `.*?`, |; . is .*|\.$", "", words))
        if isinstance(after, bool) and not (after and gained and "+" in words):  # the deck may call a +2 otherwise
            yield "New" if after else "No longer holds", f"{words}."
        elif gained and (isinstance(after, bool | str) or key.off in (before, after)):
            if fresh := [sentence for sentence in gained if sentence not in said]:
                yield "New" if before == key.off else "Changed", " ".join(fresh)
            said.update(gained)
        elif gone := [sentence for sentence in lost or () if sentence in held and not gained]:
            yield "No longer holds", " ".join(gone)
        else:
            yield "Changed", f"{words}: {after}, in place of {before}."


def _told_by(name: str, old: Rules, new: Rules) -> tuple[list[str] | None, list[str] | None]:
    """Return what the rulebook gains and loses by this key alone, or None if it cannot be changed alone."""
    try:
        own, other = _sentences(new), _sentences(new.with_keys({name: old.value(name)}))
    except InputError:
        return None, None
    return [it for it in own if it not in other], [it for it in other if it not in own]


def _sentences(rules: Rules) -> list[str]:
    """List the rulebook's single sentences. Each of a card's text has the card's name before it."""
    texts = {f"{entry.card.name}: {entry.text}": f"{entry.card.name}: " for entry in deck_entries(rules)}
    passages = ((texts.get(passage, ""), passage) for part in describe(rules).values() for passage in part)
    return [name + it for name, passage in passages for it in re.split(r"(?<=\.) ", passage.removeprefix(name))]


def changed_cards(old: Rules, new: Rules) -> Iterator[tuple[str, str]]:
    """Yield a label and a sentence for each change to the deck. Cards that change alike are told together."""
    before, after = ({(entry.side, entry.card.id): entry for entry in deck_entries(rules)} for rules in (old, new))
    found: dict[tuple[str, str], list[str]] = {}
    for place, entry in (before | after).items():
        for change in _changes(before.get(place), after.get(place)):
            found.setdefault(change, []).append(entry.card.name + (" on the back" if entry.side == "back" else ""))
    for (label, text), names in found.items():
        yield label, f"{listed(names)}: {text.replace(EACH, ' each' if len(names) > 1 else '')}"
    colours = [join_words(rules.deck.sides[0].colour_names, "and") for rules in (old, new)]
    if colours[0] != colours[1]:
        yield "Changed", f"The colours are {colours[1]}, in place of {colours[0]}."


def _changes(old: CardEntry | None, new: CardEntry | None) -> Iterator[tuple[str, str]]:
    if old and new:
        if old.copies != new.copies:
            yield "Changed", f"{many(new.copies, 'copy', 'copies')}{EACH}, in place of {old.copies}."
        elif [*old.by_colour.values()] != [*new.by_colour.values()]:
            yield "Changed", "spread otherwise over the colours."
        if old.card.points != new.card.points:
            yield "Changed", f"{many(new.card.points, 'point')}{EACH}, in place of {old.card.points}."
        if old.card.name != new.card.name:
            yield "Changed", f"a new name for {old.card.name}."
        if not plays_alike(old.card, new.card):
            yield "Changed", new.text or "no effect."
    elif new:
        yield "New", f"{many(new.copies, 'copy', 'copies')}{EACH}. {new.text}".strip()
    else:
        yield "Taken out", "no copies are left."
