"""Going out."""

from unosim.engine.compiler.bits import has, rest
from unosim.engine.compiler.kernels import hot_kernel, kernel
from unosim.engine.game.chain import draw_pending, end_chain
from unosim.engine.game.outcome import declare_winner, next_place
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.faces import side_in_play
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import end_turn, next_seat, others, sit_down
from unosim.engine.table.sizes import NO_CARD, NOBODY, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.rules.keys import EmptyStock


@hot_kernel
def go_out(table: Table, seat: Seat) -> None:
    rules = table.rules
    place = next_place(table)
    table.counts.place_by_seat[seat] = place
    record_event(table, EventKind.WENT_OUT, seat, NO_CARD, place)
    if rules.play_to_last_place and has(side_in_play(table).may_come_back, table.top) and not table.just_flipped:
        end_turn(table, seat)
    if table.pending:
        _draw_last_penalty(table, seat)
    if table.winner == NOBODY:
        declare_winner(table, seat)
    if rules.play_to_last_place:
        sit_down(table, others(table, seat))
    if not rules.play_to_last_place or not rest(table.seated):
        table.outcome = Outcome.WON


@kernel
def _draw_last_penalty(table: Table, gone: Seat) -> None:
    """Nobody may answer or challenge a last card."""
    drawer = table.to_play
    if table.rules.draw_empty_stock == EmptyStock.VOID:
        table.pending = min(table.pending, table.stock_size)
    if drawer != gone:
        table.after_last_card = True
        draw_pending(table, drawer)
        table.after_last_card = False
    end_chain(table)
    if table.rules.penalty_ends_turn:
        following = next_seat(table, drawer)
        table.to_play = next_seat(table, gone) if following == gone else following
