"""Which sorts of card a deck has, and so which parts of the rules can come into play."""

from dataclasses import replace

from unosim.cards.deck import Card
from unosim.cards.effects import Action, Who
from unosim.rules.keys import Restriction, Rules


def plays_alike(one: Card, other: Card) -> bool:
    return replace(one, name=other.name, points=other.points) == other


class DeckContents:
    """The answers cover both sides of the deck. A classic card stands for all that act like it."""

    def __init__(self, rules: Rules) -> None:
        cards, actions = rules.deck.cards.values(), rules.deck.actions
        black = [card for card in cards if card.black]

        self.has_coloured, self.has_black = len(black) < len(cards), bool(black)
        self.has_plain = any(card.is_plain for card in cards)
        self.has_numbers = any(card.number is not None for card in cards)
        self.has_wild_choices = rules.wild_choices and any(not card.does for card in black)
        self.has_shedding = bool(actions & {Action.GIVE, Action.DISCARD})
        swaps_hands = Action.SWAP_HANDS in actions or any(card.id == "7" for card in rules.seven_zero_cards)
        self.has_targets = swaps_hands or any(effect.who == Who.CHOSEN for card in cards for effect in card.outcomes)
        choices = (effect for card in cards for effect in card.does if effect.action == Action.CHOOSE)
        self.most_choices = max((len(effect.options) for effect in choices), default=0)

        self.penalty_sizes = {card.penalty for card in cards if card.has_penalty}
        """A size of 0 stands for drawing until a colour."""
        has_draw2 = any(card.penalty and not card.black for card in cards)
        has_wild4 = any(card.penalty for card in black)
        mixes = rules.stack_wild4_on_draw2 or rules.is_on("stack.draw2_on_wild4")
        self.has_stacking = (
            (rules.stack_draw2 and has_draw2)
            or (rules.stack_wild4 and has_wild4)
            or (mixes and has_draw2 and has_wild4)
        )
        self.has_deflections = rules.stack_deflect and has_draw2 and any(card.deflects for card in cards)
        self.has_chain_enders = any(card.ends_chains for card in cards) and any(self.penalty_sizes)
        has_restricted = any(card.restricted for card in black)
        self.has_challenges = has_restricted and rules.wild4_restriction == Restriction.CHALLENGE
