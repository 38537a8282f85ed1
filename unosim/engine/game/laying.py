"""Laying one card, and what it does. Tables tell the usual effects, and effects/interpreter.py runs the rest."""

from unosim.engine.compiler.bits import has, rarely
from unosim.engine.compiler.kernels import kernel
from unosim.engine.game.effects.interpreter import run_effects
from unosim.engine.game.effects.moving import use_wild
from unosim.engine.game.matching import follow, follow_colour, name_colour
from unosim.engine.game.penalties import add_penalty, note_if_restricted
from unosim.engine.game.stock import discard
from unosim.engine.scripts.memory import remember_shed
from unosim.engine.table.events import EventKind, record_next, record_piece
from unosim.engine.table.layout import Table, counts_cards, counts_drama, follows_up
from unosim.engine.table.pieces import is_two_sided, remove_card, side_in_play
from unosim.engine.table.seats import move_on
from unosim.engine.table.sizes import Card, Seat
from unosim.engine.tallies.studied import end_wait


@kernel
def lay(table: Table, seat: Seat, card: Card, way: int) -> None:
    """Move a card from the hand to the top of the discards."""
    side, hand = side_in_play(table), table.hands[seat]
    piece = remove_card(table, hand, card)
    discard(table, piece, card)
    if is_two_sided(table):
        table.just_flipped = False
    table.counts.cards_played += 1
    table.counts.penalties_played += side.penalty[card] != 0
    if table.remembers:
        table.last_colour[seat] = side.colour_of[card]
        remember_shed(table, hand, card)
    if counts_drama(table):
        end_wait(table, seat)
    if counts_cards(table):
        table.card_counts[side.card_id[card]].played += 1
    record_piece(table, EventKind.LAID, seat, piece, way)


@kernel
def take_effect(table: Table, seat: Seat, card: Card) -> Seat:
    side = side_in_play(table)
    move_on(table, seat, side.move[card])
    if not rarely(has(side.unusual, card)):
        follow(table, card)
    elif follows_up(table) and has(side.special, card):
        run_effects(table, seat, card)
    else:
        _play_black(table, seat, card)
    add_penalty(table, seat, side.penalty[card])
    record_next(table)
    return table.to_play


@kernel
def _play_black(table: Table, seat: Seat, card: Card) -> None:
    note_if_restricted(table, seat, card)
    has_choices = follows_up(table) and table.rules.wild_choices and has(side_in_play(table).wilds, card)
    if has_choices and table.hands[seat].size and not use_wild(table, seat):
        follow_colour(table)
    else:
        name_colour(table, seat)
