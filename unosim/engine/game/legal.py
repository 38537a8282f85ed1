"""Which cards a seat may lay."""

from unosim.cards.effects import MAX_NUMBER
from unosim.engine.compiler.bits import rarely
from unosim.engine.compiler.kernels import kernel
from unosim.engine.table.layout import Hand, Table, follows_up
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.sizes import Cards
from unosim.rules.keys import Restriction


@kernel
def guilty_cards(table: Table) -> Cards:
    """Return the cards that make a restricted card a bluff for a seat that holds one."""
    side = side_in_play(table)
    return table.colours | (side.always_guilty | (table.matches & side.guilty_if_matching) if follows_up(table) else 0)


@kernel
def would_bluff(table: Table, hand: Hand) -> bool:
    return hand.cards & guilty_cards(table) != 0


@kernel
def allowed(table: Table, hand: Hand, cards: Cards) -> Cards:
    """Return the held cards among these, less those that a rule bars in turns, chains and jumps alike."""
    cards &= hand.cards
    if rarely(table.restricts_cards):
        if hand.size == 1:
            cards &= side_in_play(table).finishers
        if table.rules.wild4_restriction == Restriction.ENFORCED and would_bluff(table, hand):
            cards &= ~side_in_play(table).restricted
    return cards


@kernel
def legal_cards(table: Table, hand: Hand) -> Cards:
    return allowed(table, hand, table.matches)


@kernel
def answers(table: Table, hand: Hand) -> Cards:
    """Return the cards that pass on a pending penalty, or end it."""
    side = side_in_play(table)
    cards = allowed(table, hand, side.answers[table.top] | (side.answers_in_colour[table.top] & table.colours))
    if follows_up(table) and (table.rules.stack_rising or table.rules.stack_limit):
        return _of_the_right_size(table, cards)
    return cards


@kernel
def playable_cards(table: Table, hand: Hand) -> Cards:
    return answers(table, hand) if table.pending else legal_cards(table, hand)


@kernel
def _of_the_right_size(table: Table, cards: Cards) -> Cards:
    """Leave out the penalty cards that `stack.rising` or `stack.limit` bars."""
    up_to, rules = side_in_play(table).penalties_up_to, table.rules
    too_small = up_to[max(table.last_penalty - 1, 0)] if rules.stack_rising else 0
    room = min(max(rules.stack_limit - table.pending, 0), MAX_NUMBER) if rules.stack_limit else MAX_NUMBER
    return cards & ~too_small & (up_to[room] | ~up_to[MAX_NUMBER])
