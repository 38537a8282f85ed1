"""Chains: a pending penalty is answered, challenged or drawn."""

from unosim.engine.compiler.bits import rarely, select
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.challenge import challenge, choose_accused, close_challenges
from unosim.engine.game.matching import name_colour_rarely
from unosim.engine.game.outcome import is_over
from unosim.engine.game.penalties import draw_penalty, draw_rare_penalty, draw_until
from unosim.engine.table.extras import follows_up
from unosim.engine.table.faces import side_in_play
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import has_left
from unosim.engine.table.side import ROULETTE
from unosim.engine.table.sizes import Seat
from unosim.engine.tallies.counts import Cause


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
