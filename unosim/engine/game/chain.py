"""Chains: a pending penalty is answered or drawn, or a restricted card in it, such as a +4, is challenged."""

from unosim.engine.compiler.bits import count, has, only, rarely, select
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.legal import guilty_cards, would_bluff
from unosim.engine.game.matching import name_colour_rarely
from unosim.engine.game.outcome import is_over
from unosim.engine.game.penalties import draw_penalty, draw_rare_penalty, draw_until
from unosim.engine.positions.layout import Choice
from unosim.engine.scripts.choices import narrow_seats
from unosim.engine.scripts.memory import show
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.extras import counts_drama, follows_up
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.seats import has_left, others
from unosim.engine.table.side import ROULETTE
from unosim.engine.table.sizes import Card, Seat, Seats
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
