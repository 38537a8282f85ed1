"""Which cards a seat may lay."""

from unosim.cards import DRAW2S, NUMBERS, REVERSES, SKIPS, WILD4, WILD4S, Cards
from unosim.engine.bits import rarely
from unosim.engine.compiling import kernel
from unosim.engine.table import Hand, Table
from unosim.rules.keys import Draw2OnWild4, Restriction


@kernel
def would_bluff(table: Table, hand: Hand) -> bool:
    return hand.cards & table.colours != 0


@kernel
def allowed(table: Table, hand: Hand, cards: Cards) -> Cards:
    """The held cards among these, less those that a rule bars in turns, chains and jumps alike."""
    cards &= hand.cards
    if rarely(table.restricts_cards):
        if table.rules.play_finish_on_number and hand.size == 1:
            cards &= NUMBERS
        if table.rules.wild4_restriction == Restriction.ENFORCED and would_bluff(table, hand):
            cards &= ~WILD4S
    return cards


@kernel
def legal_cards(table: Table, hand: Hand) -> Cards:
    return allowed(table, hand, table.matches)


@kernel
def answers(table: Table, hand: Hand) -> Cards:
    """The cards that pass on a pending penalty."""
    rules = table.rules
    to_wild4 = WILD4S if rules.stack_wild4 else 0
    to_wild4 |= DRAW2S if rules.stack_draw2_on_wild4 == Draw2OnWild4.ALWAYS else 0
    to_wild4 |= DRAW2S & table.colours if rules.stack_draw2_on_wild4 == Draw2OnWild4.NAMED_COLOUR else 0
    to_draw2 = DRAW2S if rules.stack_draw2 else 0
    to_draw2 |= SKIPS | REVERSES if rules.stack_deflect else 0
    to_draw2 |= WILD4S if rules.stack_wild4_on_draw2 else 0
    return allowed(table, hand, to_wild4 if table.top == WILD4 else to_draw2 & table.matches)
