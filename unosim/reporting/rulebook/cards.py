"""A deck in words: how many there are of each card, and each card's text, made from its effects."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.cards.deck import Card, Side
from unosim.cards.effects import DRAWS, MOVES, PENALTIES, SAME_COLOUR, SKIPS, Action, Effect, Who
from unosim.errors import join_words
from unosim.reporting.rulebook.terms import Terms, plural, reading_order
from unosim.rules.effects import BRANCHES, NEXT_PLAYER, effect_clause, effect_sentence
from unosim.rules.keys import Guilt, Restriction, Rules
from unosim.wording.phrases import capital, in_words

SIDE_NAMES = ("front", "back")
NAMES_A_COLOUR = "The player names a colour."
NAMED_EARLIER = "A colour is named earlier if an effect that happens needs it."
FINAL_DIRECTION = "Skips and penalties go in the direction that play has after the card."
WILD_CHOICES = (
    "The player names a colour, or looks at one other hand, or swaps three cards with another player. In a swap they "
    "choose what they give and take unseen, and fewer cards change hands if either has fewer. After a look or a swap "
    "the colour stays, and no number or symbol matches. As a last card it only names a colour."
)
COLOURLESS_WILD_CHOICES = (
    "The player may look at one other hand, or swap three cards with another player. In a swap they choose what they "
    "give and take unseen, and fewer cards change hands if either has fewer. As a last card it does nothing."
)
RESTRICTIONS = {
    Restriction.NONE: "It may be played whatever else its player holds.",
    Restriction.CHALLENGE: "If its player holds {guilty}, it is a bluff, open to challenge.",
    Restriction.ENFORCED: "It may not be played while its player holds {guilty}.",
}
GUILTY = {
    Guilt.COLOUR: "a card of the current colour",
    Guilt.COLOUR_OR_WILD: "a card of the current colour or a black card that may be played at any time",
    Guilt.ANY_MATCH: "a coloured card that matches the top card",
}
PICKS = {Action.CHOOSE: "The player chooses", Action.ROLL: "One thing happens at random, each as likely"}
SEVEN_ZERO = {"7": Effect(Action.SWAP_HANDS), "0": Effect(Action.PASS_HANDS)}


class CardEntry(NamedTuple):
    """One card of one side."""

    side: str
    """It is `front` or `back`. A deck with one side has only a front."""
    card: Card
    copies: int
    by_colour: dict[str, int]
    """It has every colour of the side, also those that lack the card. It is empty for a black card."""
    text: str
    """It tells what the card does under these rules, and is empty if that is nothing."""


def deck_entries(rules: Rules) -> list[CardEntry]:
    """List the front's cards and then the back's, the coloured ones first."""
    terms, entries = Terms(rules), []
    for side_name, side in zip(SIDE_NAMES, rules.deck.sides, strict=False):
        for card in sorted(side.cards.values(), key=reading_order):
            copies = {kind.colour: kind.copies for kind in side.kinds if kind.card.id == card.id}
            by_colour = {name: copies.get(colour, 0) for colour, name in enumerate(side.colour_names) if not card.black}
            entries.append(CardEntry(side_name, card, sum(copies.values()), by_colour, card_text(card, rules, terms)))
    return entries


def card_text(card: Card, rules: Rules, terms: Terms) -> str:
    does, sentences = _in_order_of_effect(card), _when_laid(card, rules, terms, effect_sentence)
    if _an_option_needs_the_colour(card):
        sentences.append(NAMED_EARLIER)
    if _reverses_afterwards(does):
        sentences.append(FINAL_DIRECTION)
    if any(effect.action == Action.DISCARD and effect.who != Who.SELF for effect in card.outcomes):
        sentences.append("Nobody but the player may discard their last card.")
    if card in terms.seven_zero.cards:
        sentences.append(effect_sentence(SEVEN_ZERO[card.id]))
    if sum(any(it.who == Who.CHOSEN or it.action == Action.SWAP_HANDS for it in one.outcomes) for one in does) > 1:
        sentences.append("One opponent is chosen for all of this.")
    if card.restricted and terms.deck.has_coloured:
        sentences.append(RESTRICTIONS[rules.wild4_restriction].format(guilty=GUILTY[rules.wild4_guilt]))
    if not card.may_finish:
        sentences.append("It cannot be played as a last card.")
    if others := [terms.names[other] for other in card.also_matches]:
        sentences.append(f"It also has the symbol of {join_words(others, 'and')}.")
    if card.when_drawn:
        sentences.append("A player who draws it for their turn shows it and keeps it, and the turn ends with this:")
        sentences += [effect_sentence(effect, terms.names) for effect in card.when_drawn]
    return " ".join(sentences)


def card_sentence(entry: CardEntry, rules: Rules) -> str:
    """Tell in one sentence what a card does, without the fine print of its `text`."""
    card, terms = entry.card, Terms(rules)
    then = "; after that, " if any(effect.options for effect in (*card.does, *card.when_drawn)) else ", then "
    laid = then.join(map(_as_clause, _when_laid(card, rules, terms, _either_or)))
    if _an_option_needs_the_colour(card) and not laid.startswith(_as_clause(NAMES_A_COLOUR)):
        laid += f" ({_as_clause(NAMED_EARLIER)})"
    if drawn := then.join(effect_clause(effect, terms.names) for effect in card.when_drawn):
        return f"When it is drawn for a turn, {drawn}" + (f"; when it is laid, {laid}." if laid else ".")
    return f"{capital(laid)}." if laid else entry.text


def _an_option_needs_the_colour(card: Card) -> bool:
    return card.black and any(it.cards == SAME_COLOUR for effect in card.does for it in effect.options)


def _either_or(effect: Effect, names: Mapping[str, str], facing: str) -> str:
    """Tell an effect without numbering its options."""
    if effect.action in PICKS:
        return f"{PICKS[effect.action]}: either {', or '.join(effect_clause(it, names) for it in effect.options)}."
    return effect_sentence(effect, names, facing)


def _as_clause(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:-1]


def _when_laid(card: Card, rules: Rules, terms: Terms, tell: Callable[..., str]) -> list[str]:
    """Write a sentence for each of the card's effects, and one for the naming of a colour in its place among them."""
    does, flips = _in_order_of_effect(card), Action.FLIP in card.actions
    sentences = [tell(effect, terms.names, _who_faces(card)) for effect in does]
    if flips and card in terms.cards and not rules.deck.is_two_sided:
        sentences[-1], flips = "Nothing is turned over, because the deck has one side.", False
    if card.black and not card.does and rules.wild_choices:
        return [WILD_CHOICES if terms.deck.has_coloured else COLOURLESS_WILD_CHOICES]
    if terms.deck.has_coloured and (place := _when_colour_is_named(card, does, flips)) is not None:
        sentences.insert(place, NAMES_A_COLOUR)
    return sentences


def _in_order_of_effect(card: Card) -> list[Effect]:
    """List the card's effects, with all skips as one where the last stands, and no penalty before that."""
    places = [place for place, effect in enumerate(card.does) if effect.action in SKIPS]
    if not places:
        return list(card.does)
    skip = Effect(Action.SKIP_ALL) if Action.SKIP_ALL in card.actions else Effect(Action.SKIP, card.skips)
    before = [effect for effect in card.does[: places[-1]] if effect.action not in SKIPS]
    return [*sorted([*before, skip], key=lambda effect: effect.action in PENALTIES), *card.does[places[-1] + 1 :]]


def _who_faces(card: Card) -> str:
    """A penalty waits for whoever has the next turn, and a skip changes who that is."""
    if Action.SKIP_ALL in card.actions:
        return "The same player then"
    return "The player after that" if card.skips else NEXT_PLAYER


def _reverses_afterwards(does: Sequence[Effect]) -> bool:
    """Tell whether a text, read in order, would send a skip or a penalty the wrong way."""
    actions = [effect.action for effect in does]
    felt_later = {Action.SKIP, *PENALTIES}
    return any(action in felt_later and Action.REVERSE in actions[place:] for place, action in enumerate(actions))


def _when_colour_is_named(card: Card, does: Sequence[Effect], flips: bool) -> int | None:
    """Count the effects that come before the colour is named. Return None if the player names no colour."""
    if not card.black or Action.ROULETTE in card.actions:
        return None
    if needing_it := [place for place, effect in enumerate(does) if effect.cards == SAME_COLOUR]:
        return needing_it[0]
    if flips:
        return None
    # Skips and penalties are felt only once the colour is known, and read better after it.
    at_once = [place for place, effect in enumerate(does, 1) if effect.action not in MOVES | PENALTIES]
    return max(at_once, default=0)


def effects(rules: Rules, terms: Terms) -> Iterator[str]:
    yield from (f"{card.name}: {text}" for card in terms.cards if (text := card_text(card, rules, terms)))
    if terms.can_have_two_players and (reverses := terms.doing([Action.REVERSE], "card that changes the direction")):
        if rules.play_two_player_reverse_skips:
            # An odd number of skips brings a penalty back to its player.
            backfires = terms.where(lambda it: it.has_penalty and it.reverses and (it.skips + it.reverses) % 2)
            own = f" So whoever lays {backfires.a} faces its penalty." if backfires else ""
            yield f"With two players, {reverses.a} also skips the other.{own}"
        else:
            yield "With two players, a change of direction skips nobody."
    if terms.doing(DRAWS):
        yield "Cards that are drawn at once cannot be passed on, and cost no turn."
    if branches := terms.doing(BRANCHES, "card with a choice, a roll or a condition"):
        yield f"{branches.opening} makes no choice or roll and tests no condition as a start card or a last card."
    if terms.doing([Action.DISCARD]):
        yield "Discarded cards go under the top card, and do nothing. Only the card's player may discard a last card."
    if terms.doing([Action.FLIP]) and rules.deck.is_two_sided:
        names = " If it is black, whoever flipped names a colour." if terms.black and terms.deck.has_coloured else ""
        yield f"After a flip, the bottom card of the discard pile is on top, and has no effect.{names}"


def describe_deck(rules: Rules) -> list[str]:
    """Write a sentence for each side, after one for the whole of a two-sided deck."""
    deck, packs = rules.deck, rules.deck_copies
    size = f"The deck has {deck.size} cards"
    if not deck.is_two_sided:
        from_packs = f", from {packs} packs that each hold" if packs > 1 else ""
        return [f"{size}{from_packs}: {_contents(deck.sides[0], packs)}."]
    the = f"In each of {packs} packs, the" if packs > 1 else "The"
    return [
        f"{size}, with a face on each side. Play starts on the front, and only the side in play counts. You see the "
        "backs of the other hands, but not of your own.",
        *(f"{the} {name} has: {_contents(side, packs)}." for name, side in zip(SIDE_NAMES, deck.sides, strict=True)),
    ]


def _contents(side: Side, packs: int) -> str:
    def held_in(colour: int | None) -> list[tuple[Card, int]]:
        kinds = sorted(side.kinds, key=lambda kind: reading_order(kind.card))
        return [(kind.card, kind.copies // packs) for kind in kinds if kind.colour == colour]

    alike: dict[str, list[str]] = {}
    for colour, name in enumerate(side.colour_names):
        alike.setdefault(_counted(held_in(colour)), []).append(name)
    groups = [
        f"in {'each of ' if len(names) > 1 else ''}{join_words(names, 'and')}, {cards or 'nothing'}"
        for cards, names in alike.items()
        if any(alike)
    ]
    if black := held_in(None):
        groups.append(f"{'in black' if len(black) > 1 else 'with no colour'}, {_counted(black)}")
    return "; ".join(groups)


def _counted(held: Sequence[tuple[Card, int]]) -> str:
    """Numbers in a row with equally many copies are told together."""

    def row_of(place_and_card: tuple[int, tuple[Card, int]]) -> object:
        place, (card, copies) = place_and_card
        return (int(card.name) - place, copies) if card.name.isdecimal() and not card.black else card.id

    parts = []
    for _, row in itertools.groupby(enumerate(held), row_of):
        cards, counts = zip(*(entry for _, entry in row), strict=True)
        # Cards are named by digits, so small counts of them are spelt out.
        count = in_words(counts[0])
        if len(cards) > 2:
            parts.append(f"{count} of each number from {cards[0].name} to {cards[-1].name}")
        else:
            parts += [f"{count} {card.name if counts[0] == 1 else plural(card.name)}" for card in cards]
    return join_words(parts, "and")
