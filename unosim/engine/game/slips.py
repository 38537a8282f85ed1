"""Human slips, and their fines. A slip whose fine is 0 has the rate 0 here."""

from unosim.engine.compiler.bits import count, first, has, only, only_card, rest
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.legal import legal_cards, playable_cards
from unosim.engine.game.outcome import is_over
from unosim.engine.game.penalties import draw_pending, draw_rare_penalty, end_chain
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.rng import happens
from unosim.engine.table.seats import has_left, next_seat, opponents, others
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Seat, Seats
from unosim.engine.tallies.counts import Cause
from unosim.strategy.language import Slip


@cold_kernel
def slips(table: Table, seat: Seat, slip: int) -> bool:
    """Roll for one chance to slip."""
    if is_over(table) or not happens(table, table.script_at[seat].slip_rates[slip]):
        return False
    record_event(table, EventKind.SLIPPED, seat, NO_CARD, slip)
    return True


@kernel
def fine(table: Table, seat: Seat, slip: int) -> None:
    draw_rare_penalty(table, seat, table.fines[slip], Cause.MISSED_UNO + slip)


@cold_kernel
def fine_those_who_slip(table: Table, seats: Seats, slip: int, last: Seat) -> None:
    """Each of these seats has a chance, in the order of play, ending with `last`."""
    if not has(table.extras, slip):
        return
    seat = last
    for _ in range(count(table.seated)):
        seat = next_seat(table, seat)
        if has(seats, seat) and slips(table, seat, slip):
            fine(table, seat, slip)


@cold_kernel
def loses_turn_to_slips(table: Table, seat: Seat) -> bool:
    """Roll for advice, slow play and a misplay, in that order."""
    fine_those_who_slip(table, others(table, seat), Slip.ADVICE, seat)
    fine_those_who_slip(table, only(seat), Slip.SLOW_PLAY, seat)
    hand = table.hands[seat]
    if not has_left(table, seat) and (
        hand.cards == playable_cards(table, hand) or not slips(table, seat, Slip.MISPLAY)
    ):
        return is_over(table)
    if table.pending and not is_over(table):
        draw_pending(table, seat)  # a seat that has left draws nothing, so its penalty is forgiven
        end_chain(table)
    fine(table, seat, Slip.MISPLAY)
    return True


@cold_kernel
def lays_wrong_card(table: Table, seat: Seat, drawn: Card) -> bool:
    """After drawing, a seat that holds another legal card may try to lay that one."""
    hand = table.hands[seat]
    other_cards = legal_cards(table, hand) & ~(only_card(drawn) if hand.copies[drawn] == 1 else 0)
    if not other_cards or not slips(table, seat, Slip.WRONG_CARD_AFTER_DRAW):
        return False
    fine(table, seat, Slip.WRONG_CARD_AFTER_DRAW)
    return True


@cold_kernel
def call_uno(table: Table, seat: Seat) -> None:
    """After a play, a call that is due may be missed, and false ones may be made."""
    hand = table.hands[seat]
    table.barred = seat if hand.uncalled_pair and hand.size == 1 else NOBODY
    hand.uncalled_pair = False
    is_pair = hand.size == 2 and not rest(hand.cards) and hand.cards & side_in_play(table).coloured != 0
    down_to_pair = table.rules.jump_pairs and is_pair
    if table.hands_moved or not (hand.size == 1 or down_to_pair):
        fine_those_who_slip(table, table.seated, Slip.FALSE_UNO, seat)
    elif slips(table, seat, Slip.MISSED_UNO):
        if down_to_pair:
            hand.uncalled_pair = True
        elif _is_caught(table, seat):
            fine(table, seat, Slip.MISSED_UNO)


@kernel
def _is_caught(table: Table, seat: Seat) -> bool:
    watching = opponents(table, seat)
    while watching and slips(table, first(watching), Slip.OVERLOOK_UNO):
        watching = rest(watching)
    return watching != 0
