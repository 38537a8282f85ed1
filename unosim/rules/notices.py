"""Notices on parts that change nothing, and on decks that were probably not meant. In doubt there is no notice."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from unosim.cards.deck import Card, Side
from unosim.cards.effects import PENALTIES, SAME_COLOUR, SKIPS, Action, Who
from unosim.errors import KeyMistake, join_words, near_miss, quoted
from unosim.rules.card_keys import bundled_cards, listed_effects
from unosim.rules.keys import KEYS, Rules, makes_the_deck
from unosim.rules.parts import RulePart
from unosim.rules.values import Value, spelt

MAX_KEYS_SHOWN = 5

told: set[str] = set()  # the notices that this process has had


class Change(NamedTuple):
    """What one part of an expression did."""

    part: str
    replaced: Mapping[str, Value | None]
    """It has the earlier value of each key that the part changed and no later part set again, or None if unset."""
    notice: str = ""
    """It says that the part changes nothing, whoever plays."""


def changes_and_notices(
    parts: Sequence[RulePart], start: Mapping[str, Value], earlier: Sequence[Change], rules: Rules
) -> tuple[tuple[Change, ...], list[str]]:
    """Return the `earlier` changes and those of the parts, and a notice for each part that changes nothing."""
    first, notices = parts[0], []
    if first.base:  # the user starts from it, so it is idle only if another base undoes it
        earlier, start, parts = [Change(first.name, _replaced(start, first.keys))], first.keys, parts[1:]
        last = [first, *(part for part in parts if part.base)][-1]
        if last.base != first.base or (first.changed_in and last.keys != first.keys):
            notices.append(idle_notice(first.name, _overridden(first.keys, [last])))
    later = list(_changes_by(parts, start, rules))
    gone = {key for change in later for key in change.replaced}
    kept = (it._replace(replaced={key: it.replaced[key] for key in it.replaced if key not in gone}) for it in earlier)
    notices += [change.notice for change in later if change.notice]
    return (*kept, *later), list(dict.fromkeys(notices))


def _replaced(before: Mapping[str, Value], after: Mapping[str, Value]) -> dict[str, Value | None]:
    return {key: before.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def _changes_by(parts: Sequence[RulePart], start: Mapping[str, Value], rules: Rules) -> Iterator[Change]:
    """Yield a change for each of the parts, which turn the keys `start` into `rules`."""
    values, replaced_by = dict(start), []
    for part in parts:
        before, values = values, dict(part.keys) if part.base else {**values, **part.keys}
        replaced_by.append(_replaced(before, values))
    # Of two parts that say the same, only the second is idle.
    last_word = {key: at for at, part in enumerate(parts) if replaced_by[at] for key in (*part.keys, *replaced_by[at])}

    for at, (part, replaced) in enumerate(zip(parts, replaced_by, strict=True)):
        lasting = {key: value for key, value in replaced.items() if last_word[key] == at}
        if not replaced:
            settings = _listed(f"{key}={spelt(value)}" for key, value in part.keys.items())
            reason = f"the rules before it already have {settings}" if part.keys else "it sets no key"
        elif not lasting:
            reason = _overridden(replaced, [parts[later] for later in sorted({last_word[key] for key in replaced})])
        else:
            reason = why_all_idle(lasting, idle_keys(rules, lasting))
        yield Change(part.name, lasting, idle_notice(part.name, reason) if reason else "")


def idle_keys(rules: Rules, replaced: Mapping[str, Value | None]) -> dict[str, str]:
    """Say why, for each key that could go back to its replaced value and change nothing, whoever plays."""
    reasons = {
        name: f"`{name}` needs {join_words([f'`{need}`' for need in KEYS[name].needs])}"
        for name in replaced
        if name in KEYS and not rules.meets_needs_of(name)
    }
    of_the_deck = {name: value for name, value in replaced.items() if makes_the_deck(name)}
    # A card without copies has a notice of its own, and a sweep or a comparison may yet give it some.
    defined = {name.split(".")[1] for name in of_the_deck if name.startswith("cards.")}
    with suppress(KeyMistake):
        if of_the_deck and defined <= rules.deck.cards.keys() and rules.with_keys(of_the_deck) == rules:
            reasons |= dict.fromkeys(of_the_deck, "the deck is the same without it")
    return reasons


def why_all_idle(keys: Mapping[str, object], reasons: Mapping[str, str]) -> str:
    """Join the reasons into one clause, which is empty unless each of the keys has a reason."""
    return ", and ".join(dict.fromkeys(reasons.values())) if keys.keys() <= reasons.keys() else ""


def not_yet_told(notices: Iterable[str]) -> list[str]:
    """Keep the notices that this process has not had before, so that a loop in a notebook does not repeat them."""
    new = [notice for notice in dict.fromkeys(notices) if notice not in told]
    told.update(new)
    return new


def idle_notice(part: str, reason: str) -> str:
    return f"{quoted(part)} changes nothing: {reason}."


def _overridden(keys: Mapping[str, object], later: Sequence[RulePart]) -> str:
    if later[0].base:
        return f"{quoted(later[0].name)} {later[0].base_in_words}, so it sets every key again"
    who = join_words([quoted(part.name) for part in later], "and")
    return f"{who} {'sets' if len(later) == 1 else 'set'} {_listed(keys)} again, and the later part wins"


def _listed(names: Iterable[str]) -> str:
    shown = list(map(quoted, names))
    return join_words(shown, "and") if len(shown) <= MAX_KEYS_SHOWN else "all of that"


def surprises(rules: Rules, changed_keys: Collection[str]) -> Iterator[str]:
    """Yield each notice on the deck. `changed_keys` are those that the user set, rather than took from a base."""
    deck, dropped = rules.deck, rules.deck_keys.dropped_pairs
    yield from _keys_that_add_no_card(rules, changed_keys)
    flips = [card.id for card in deck.sides[0].cards.values() if Action.FLIP in card.actions]
    if flips and not deck.is_two_sided:
        yield f"The card {quoted(flips[0])} turns nothing over, because the rules have no `[back]`."
    if deck.is_two_sided and not flips:
        yield "No card on the front does `flip`, so `[back]` never comes into play."
    if dropped:
        yield (
            f"{len(dropped)} of `back.pairs` {'is' if len(dropped) == 1 else 'are'} dropped because a face has run "
            f"out, starting with {quoted(dropped[0])}. Any faces left over are paired at random for each game."
        )
    for side in deck.sides:
        for card in side.cards.values():
            yield from _surprises_on(card, side, rules)
    if not any(card.may_finish for card in deck.cards.values()):
        yield "Every card has `may_finish = false`, so nobody can go out by laying one."


def _keys_that_add_no_card(rules: Rules, changed_keys: Collection[str]) -> Iterator[str]:
    """Tell of cards that are defined but never counted, and of colours left out. A count of 0 is taken as meant."""
    defined = dict.fromkeys(name.split(".")[1] for name in sorted(changed_keys) if name.startswith("cards."))
    counted = {name.rpartition(".")[2] for name in changed_keys if name.startswith(("deck.", "back."))}
    for card in defined:
        if card not in rules.deck.cards and card not in counted:
            hint = "" if card in bundled_cards() else near_miss(card, rules.deck.cards)
            yield f"The deck has no copies of the card {quoted(card)}, since {quoted(f'deck.{card}')} is 0.{hint}"
    in_use = f"`deck.colours` is {rules.deck_colours}"
    for side, colours in rules.deck_keys.colours.items():
        unused = tuple(f"{side}.{colour}." for colour in list(colours)[rules.deck_colours :])
        for name, copies in rules.deck_keys.keys.items():
            if copies and name.startswith(unused):
                yield f"{quoted(name)} adds no card: {in_use}, which leaves that colour out."
        if unused and f"{side}.colour_names" in changed_keys and "deck.colours" not in changed_keys:
            yield f"`{side}.colour_names` lists {len(colours)} colours, but {in_use}, so the rest are not in the deck."


def _surprises_on(card: Card, side: Side, rules: Rules) -> Iterator[str]:
    if rules.play_seven_zero and card.id in ("7", "0") and not card.is_plain:
        why, usual = "has an effect" if card.does else "is black", "swap" if card.id == "7" else "pass"
        yield (
            f"`play.seven_zero` takes only plain numbers, and the {card.id} {why}. "
            f"It will {usual} hands only if its `does` lists `{usual} hands`."
        )
    if card.has_penalty and card.actions & SKIPS:  # it reads like "draw two and miss a turn", which it is not
        both = listed_effects([effect for effect in card.does if effect.action in PENALTIES | SKIPS])
        who = "its own player" if Action.SKIP_ALL in card.actions else "whoever plays after the skip"
        yield (
            f"The card {quoted(card.id)} does {both}, so {who} faces the penalty. "
            "To make a skipped player draw, write `next draws N`."
        )
    namesakes = [quoted(it.id) for it in side.cards.values() if it.name == card.name and it.black == card.black]
    if len(namesakes) > 1:
        ids = join_words(namesakes, "and")
        yield f"The cards {ids} are each named {quoted(card.name)}, but their ids keep them apart."
    for effect in card.outcomes:
        if effect.cards not in ("", SAME_COLOUR) and not side.named(effect.cards):
            outcome = "that seat draws the whole stock" if effect.action == Action.DRAW_UNTIL else "nothing happens"
            does = listed_effects([effect])
            yield f"The card {quoted(card.id)} does {does}, but there are no such cards, so {outcome}."
        if effect.who == Who.PARTNER and not rules.has_teams:
            yield f"On the card {quoted(card.id)}, `partner` is nobody, because there are no teams."
