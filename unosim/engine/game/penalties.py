"""Penalties: a chain is answered or drawn, or a restricted card in it, such as a +4, is challenged.

Cards are drawn alike for a chain, a challenge, a fine or an effect. What the stock cannot give is forgiven.
"""

from unosim.engine.compiler.bits import count, has, only, rarely, select
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.legal import guilty_cards, would_bluff
from unosim.engine.game.matching import name_colour_rarely
from unosim.engine.game.outcome import holds_too_many, is_over, knock_out
from unosim.engine.game.stock import has_card_for, take_from_stock
from unosim.engine.positions.layout import Choice
from unosim.engine.scripts.choices import narrow_seats
from unosim.engine.scripts.memory import remember_penalty, show
from unosim.engine.table.events import EventKind, record_event, record_piece
from unosim.engine.table.layout import Freedom, Table, counts_drama, follows_up
from unosim.engine.table.pieces import add_card, side_in_play
from unosim.engine.table.seats import has_left, others
from unosim.engine.table.side import ROULETTE, UNTIL_COLOUR
from unosim.engine.table.sizes import Card, Cards, Seat, Seats
from unosim.engine.tallies.counts import SEATS, Cause
from unosim.strategy.language import Decision

FAILED_CHALLENGE = 2


@kernel
def add_penalty(table: Table, seat: Seat, penalty: int) -> None:
    table.pending += penalty
    if follows_up(table) and rarely(table.traces_chains):
        table.last_penalty = select(penalty != 0, penalty, table.last_penalty)
        table.last_adder = select(penalty != 0, seat, table.last_adder)


@kernel
def face_penalty(table: Table, seat: Seat, move: int) -> bool:
    """Settle a chain that `seat` does not answer. Returns whether its turn goes on."""
    accused, upheld = choose_accused(table, seat, move), False
    if rarely(accused != 0):
        upheld = challenge(table, seat, accused)
    elif follows_up(table) and rarely(table.pending < 0):
        draw_pending(table, seat)
    else:
        draw_penalty(table, seat, table.pending, Cause.CHAIN)
    end_chain(table)
    return (upheld or not table.rules.penalty_ends_turn) and not is_over(table) and not has_left(table, seat)


@cold_kernel
def draw_pending(table: Table, seat: Seat) -> None:
    """Draw the pending penalty, whatever its kind."""
    if table.pending == ROULETTE:
        name_colour_rarely(table, seat)
    if table.pending < 0:
        draw_until(table, seat, table.colours, 0, Cause.CHAIN)
    else:
        draw_rare_penalty(table, seat, table.pending, Cause.CHAIN)


@kernel
def end_chain(table: Table) -> None:
    """Close a chain whose penalty has been drawn."""
    table.pending = 0
    close_challenges(table)
    if table.rules.penalty_then_colour_only:
        table.matches &= table.colours | side_in_play(table).black


@kernel
def note_if_restricted(table: Table, seat: Seat, card: Card) -> None:
    """This must come before the card has any effect."""
    if (table.challenges or counts_drama(table)) and has(side_in_play(table).restricted, card):
        _note_restricted(table, seat)


@cold_kernel
def _note_restricted(table: Table, seat: Seat) -> None:
    """Keep what a challenge will turn on."""
    hand = table.hands[seat]
    if counts_drama(table):
        table.counts.bluffs += would_bluff(table, hand)
    if not table.challenges:
        return
    if not has(table.in_chain, seat):
        table.chain[count(table.in_chain)] = seat
        table.in_chain |= only(seat)
    table.bluffers |= only(seat) if would_bluff(table, hand) else 0
    if table.remembers:
        table.doubted |= 0 if hand.drew_on & table.colours else only(seat)
        for other in range(SEATS):
            table.suspects[other] |= only(seat) if hand.shown_to[other] & guilty_cards(table) else 0


@kernel
def close_challenges(table: Table) -> None:
    table.in_chain = table.bluffers = table.doubted = 0
    if table.remembers:
        clear(table.suspects)


@kernel
def choose_accused(table: Table, seat: Seat, move: int) -> Seats:
    if not table.in_chain or move == Choice.DRAW or not has(side_in_play(table).restricted, table.top):
        return 0
    freedom = Freedom.MUST_CHOOSE if move == Choice.CHALLENGE else Freedom.MAY_DECLINE
    return narrow_seats(table, seat, Decision.CHALLENGE, table.in_chain & others(table, seat), freedom)


@cold_kernel
def challenge(table: Table, seat: Seat, accused: Seats) -> bool:
    """Settle the chain by looking at the accused seats' hands. Returns whether any was guilty."""
    guilty = accused & table.bluffers
    for place in range(count(table.in_chain)):
        other = table.chain[place]
        if has(accused, other):
            show(table.hands[other], seat)
            record_event(table, EventKind.CHALLENGED, seat, has(guilty, other), other)
    if counts_drama(table):
        table.counts.challenges += 1
        table.counts.challenges_won += guilty != 0
    more = 0 if guilty else FAILED_CHALLENGE * count(accused)
    if table.pending < 0:  # nothing stacks on such a card, so there is one seat to challenge
        draw_until(table, table.chain[0] if guilty else seat, table.colours, more, Cause.CHALLENGE)
    elif guilty:
        _share_penalty(table, guilty)
    else:
        draw_rare_penalty(table, seat, table.pending + more, Cause.CHALLENGE)
    return guilty != 0


@kernel
def _share_penalty(table: Table, guilty: Seats) -> None:
    share, odd_cards = table.pending // count(guilty), table.pending % count(guilty)
    for place in range(count(table.in_chain)):
        seat = table.chain[place]
        if has(guilty, seat):
            draw_rare_penalty(table, seat, share + (1 if odd_cards > 0 else 0), Cause.CHALLENGE)
            odd_cards -= 1


@kernel
def draw_penalty(table: Table, seat: Seat, owed: int, cause: int) -> None:
    record_event(table, EventKind.OWES, seat, cause, owed)
    drawn = 0
    while drawn < owed and _can_take(table, seat, drawn):
        _take(table, seat, cause)
        drawn += 1
    _count_penalty(table, seat, drawn, cause)


@cold_kernel
def draw_rare_penalty(table: Table, seat: Seat, owed: int, cause: int) -> None:
    if not is_over(table) and not has_left(table, seat):
        draw_penalty(table, seat, owed, cause)


@cold_kernel
def draw_until(table: Table, seat: Seat, wanted: Cards, more: int, cause: int) -> None:
    """Draw until one of these cards has come, and then `more`."""
    if is_over(table) or has_left(table, seat):
        return
    record_event(table, EventKind.OWES, seat, cause, UNTIL_COLOUR)
    drawn, has_come = 0, False
    while (not has_come or more > 0) and _can_take(table, seat, drawn):
        more -= has_come
        has_come |= has(wanted, _take(table, seat, cause))
        drawn += 1
    _count_penalty(table, seat, drawn, cause)


@kernel
def _can_take(table: Table, seat: Seat, drawn: int) -> bool:
    """A last card may have left the seat with too many already. It is knocked out only by taking another."""
    return not (holds_too_many(table, table.hands[seat]) and drawn != 0) and has_card_for(table, seat)


@kernel
def _take(table: Table, seat: Seat, cause: int) -> Card:
    piece = take_from_stock(table)
    card = add_card(table, table.hands[seat], piece)
    record_piece(table, EventKind.TOOK, seat, piece, cause)
    return card


@kernel
def _count_penalty(table: Table, seat: Seat, drawn: int, cause: int) -> None:
    counts, hand = table.counts, table.hands[seat]
    counts.biggest_hand = max(counts.biggest_hand, hand.size)
    counts.penalty_cards += drawn
    counts.penalty_cards_by_seat[seat] += drawn
    counts.penalty_cards_by_cause[cause] += drawn
    if cause <= Cause.CHALLENGE:
        counts.biggest_penalty = max(counts.biggest_penalty, drawn)
    if table.remembers:
        remember_penalty(hand, drawn)
    if drawn and holds_too_many(table, hand):
        knock_out(table, seat)
