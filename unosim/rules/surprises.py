"""Notices for a deck that can be played, but is unlikely to do what its designer meant."""

from collections.abc import Collection, Iterator

from unosim.cards.deck import Side
from unosim.cards.effects import PENALTIES, SAME_COLOUR, SKIPS, Action, Who
from unosim.errors import join_words, near_miss, quoted
from unosim.rules.card_keys import bundled_cards
from unosim.rules.effects import effect_text
from unosim.rules.keys import Rules


def surprises(rules: Rules, changed_keys: Collection[str]) -> Iterator[str]:
    """Yield each notice. `changed_keys` are those that the user set, rather than took from a base."""
    yield from _cards_without_copies(rules, changed_keys)
    yield from _unused_colours(rules, changed_keys)
    yield from _sevens_and_zeros(rules)
    yield from _two_sides(rules)
    yield from _penalties_that_skip(rules)
    for side in rules.deck.sides:
        yield from _namesakes(side)
        yield from _effects_on_missing_cards(side)
    for card in () if rules.has_teams else rules.deck.cards.values():
        if any(effect.who == Who.PARTNER for effect in card.outcomes):
            yield f"On the card {quoted(card.id)}, `partner` is nobody, because there are no teams."
    if not any(card.may_finish for card in rules.deck.cards.values()):
        yield "Every card has `may_finish = false`, so nobody can go out by laying one."


def _cards_without_copies(rules: Rules, changed_keys: Collection[str]) -> Iterator[str]:
    """Tell of cards that are defined but never counted. A count of 0 is taken as meant."""
    defined = dict.fromkeys(name.split(".")[1] for name in sorted(changed_keys) if name.startswith("cards."))
    counted = {name.rpartition(".")[2] for name in changed_keys if name.startswith(("deck.", "back."))}
    for card in defined:
        if card not in rules.deck.cards and card not in counted:
            hint = "" if card in bundled_cards() else near_miss(card, rules.deck.cards)
            yield f"The deck has no copies of the card {quoted(card)}, since {quoted(f'deck.{card}')} is 0.{hint}"


def _unused_colours(rules: Rules, changed_keys: Collection[str]) -> Iterator[str]:
    in_use = f"`deck.colours` is {rules.deck_colours}"
    for side, colours in rules.deck_keys.colours.items():
        unused = list(colours)[rules.deck_colours :]
        for name, copies in sorted(rules.card_keys):
            if copies and name.startswith(tuple(f"{side}.{colour}." for colour in unused)):
                yield f"{quoted(name)} adds no card: {in_use}, which leaves that colour out."
        if unused and f"{side}.colour_names" in changed_keys and "deck.colours" not in changed_keys:
            yield f"`{side}.colour_names` lists {len(colours)} colours, but {in_use}, so the rest are not in the deck."


def _sevens_and_zeros(rules: Rules) -> Iterator[str]:
    for number, usual in {"7": "swap", "0": "pass"}.items():
        card = rules.deck.cards.get(number)
        if rules.play_seven_zero and card and not card.is_plain:
            yield (
                f"`play.seven_zero` takes only plain numbers, and the {number} "
                f"{'has an effect' if card.does else 'is black'}. It will {usual} hands only if its `does` lists "
                f"`{usual} hands`."
            )


def _two_sides(rules: Rules) -> Iterator[str]:
    deck, dropped = rules.deck, rules.deck_keys.dropped_pairs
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


def _penalties_that_skip(rules: Rules) -> Iterator[str]:
    """`penalty 2, skip` reads like "draw two and miss a turn", which it is not."""
    for card in rules.deck.cards.values():
        if card.has_penalty and card.actions & SKIPS:
            both = [quoted(effect_text(effect)) for effect in card.does if effect.action in PENALTIES | SKIPS]
            who = "its own player" if Action.SKIP_ALL in card.actions else "whoever plays after the skip"
            yield (
                f"The card {quoted(card.id)} does {join_words(both, 'and')}, so {who} faces the penalty. "
                "To make a skipped player draw, write `next draws N`."
            )


def _namesakes(side: Side) -> Iterator[str]:
    by_name: dict[tuple[str, bool], list[str]] = {}
    for card in side.cards.values():
        by_name.setdefault((card.name, card.black), []).append(quoted(card.id))
    for (name, _), ids in by_name.items():
        if len(ids) > 1:
            yield f"The cards {join_words(ids, 'and')} are each named {quoted(name)}, but their ids keep them apart."


def _effects_on_missing_cards(side: Side) -> Iterator[str]:
    for card in side.cards.values():
        for effect in card.outcomes:
            if effect.cards not in ("", SAME_COLOUR) and not side.named(effect.cards):
                outcome = "that seat draws the whole stock" if effect.action == Action.DRAW_UNTIL else "nothing happens"
                does = f"The card {quoted(card.id)} does {quoted(effect_text(effect))}"
                yield f"{does}, but there are no such cards, so {outcome}."
