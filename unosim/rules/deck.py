"""The cards that a rule set plays with, what they score, and how many players they seat."""

from unosim.cards import (
    COLOUR_STRIDE,
    DRAW2,
    REVERSE,
    SHUFFLE_HANDS,
    SKIP,
    SWAP_HANDS,
    WILD,
    WILD4,
    Card,
    coloured_card,
)
from unosim.rules.keys import Rules

FEWEST_PLAYERS, MOST_PLAYERS = 2, 10


def deck(rules: Rules) -> list[Card]:
    """Every card, copies included, in rising order."""
    symbols = {0: rules.deck_zero, SKIP: rules.deck_skip, REVERSE: rules.deck_reverse, DRAW2: rules.deck_draw2}
    symbols |= dict.fromkeys(range(1, rules.deck_highest_number + 1), rules.deck_number)
    copies = {
        WILD: rules.deck_wild,
        WILD4: rules.deck_wild4,
        SHUFFLE_HANDS: rules.deck_shuffle_hands,
        SWAP_HANDS: rules.deck_swap_hands,
    }
    for colour in range(rules.deck_colours):
        copies |= {coloured_card(colour, symbol): count for symbol, count in symbols.items()}
    return [card for card in sorted(copies) for _ in range(copies[card] * rules.deck_copies)]


def card_points(rules: Rules, card: Card) -> int:
    if card in (WILD, WILD4):
        return rules.score_black
    if card in (SHUFFLE_HANDS, SWAP_HANDS):
        return rules.score_special
    symbol = card % COLOUR_STRIDE
    return symbol if symbol < SKIP else rules.score_action


def why_not_seated(rules: Rules, players: int) -> str | None:
    """A clause that says why these rules cannot seat so many players, or None if they can."""
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        return f"a game has {FEWEST_PLAYERS} to {MOST_PLAYERS} players"
    if players % rules.teams_size or players == rules.teams_size:
        return f"they do not make two or more teams of {rules.teams_size} (`teams.size`)"
    if (needed := players * rules.deal_cards + 1) > rules.total_cards:
        return (
            f"`deal.cards={rules.deal_cards}` and a start card take {needed:,} cards, "
            f"and the deck has {rules.total_cards}"
        )
    return None
