"""How two rule sets differ, in words. It goes by their keys and cards, so it tells nothing that they share."""

import re
from collections.abc import Iterator

from unosim.errors import InputError, join_words
from unosim.reporting.rulebook import describe
from unosim.reporting.rulebook.cards import CardEntry, deck_entries
from unosim.rules.deck_contents import plays_alike
from unosim.rules.keys import KEYS, Rules, makes_the_deck
from unosim.wording.phrases import capital, listed, many

EACH = "\0"  # it stands where a sentence on several cards says "each"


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
