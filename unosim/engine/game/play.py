"""One play, from its first card to the last jump on it, and going out by it."""

from unosim.engine.compiler.bits import first, has, only_card, rarely, rest
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.effects.moving import seven_zero
from unosim.engine.game.jumps import jump, lay_pair, might_be_jumped, race_to_jump
from unosim.engine.game.laying import lay, take_effect
from unosim.engine.game.legal import allowed
from unosim.engine.game.matching import follow
from unosim.engine.game.outcome import declare_winner, give_up, is_over, next_place
from unosim.engine.game.penalties import draw_pending, end_chain
from unosim.engine.game.slips import call_uno
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.events import EventKind, Way, record_event, record_next
from unosim.engine.table.layout import FOLLOW_UPS, Freedom, Table, follows_up, has_jumps, has_slips
from unosim.engine.table.pieces import is_two_sided, pull_at_random, side_in_play
from unosim.engine.table.seats import end_turn, has_left, next_seat, others, sit_down
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.rules.keys import EmptyStock
from unosim.strategy.language import Decision

MAX_CARDS_WITHOUT_A_TURN = 1000
START_CARD = -1  # in place of a Way


@kernel
def play(table: Table, seat: Seat, card: Card, way: int) -> Seat:
    is_followed_up = has(side_in_play(table).followed_up, card) or has_slips(table)
    lay(table, seat, card, way)
    to_play = take_effect(table, seat, card)
    if follows_up(table) and (is_followed_up or (has_jumps(table) and might_be_jumped(table, seat))):
        if table.extras == FOLLOW_UPS:  # in that copy of the turn, it loses its checks too
            _follow_up(table, seat, way)
        else:
            follow_up(table, seat, way)
    elif rarely(table.hands[seat].size == 0):
        go_out(table, seat)
    else:
        return to_play
    return table.to_play


@hot_kernel
def follow_up(table: Table, seat: Seat, way: int) -> None:
    _follow_up(table, seat, way)


@kernel
def _follow_up(table: Table, seat: Seat, way: int) -> None:
    """Do all that house rules add once a card is down."""
    laid_before = table.counts.cards_played - (0 if way == START_CARD else 1)
    while True:
        if way != START_CARD:
            way = _finish_play(table, seat, way)
        if rarely(table.hands[seat].size == 0):
            return None if has_left(table, seat) else go_out(table, seat)
        if not has_jumps(table) or not _may_be_followed(table):
            return None
        if table.counts.cards_played - laid_before >= MAX_CARDS_WITHOUT_A_TURN:
            return give_up(table, Outcome.UNFINISHED)
        needs_look = table.looked_at != table.counts.cards_played and way != Way.SUM
        if needs_look and not might_be_jumped(table, seat):
            return None
        jumper = race_to_jump(table, seat, way)
        if jumper == NOBODY or is_over(table) or has_left(table, seat):
            return None
        seat, way = jumper, jump(table, jumper)


@kernel
def _may_be_followed(table: Table) -> bool:
    """After a flip, the top card is not the one that was played."""
    return not is_over(table) and not (is_two_sided(table) and table.just_flipped)


@kernel
def _finish_play(table: Table, seat: Seat, way: int) -> int:
    """Lay more cards of the same play, act on a 7 or 0, and call UNO. Returns the Way of the card now on top."""
    rules, side = table.rules, side_in_play(table)
    if rules.play_same_number and way == Way.PLAY and _may_be_followed(table) and _lay_run(table, seat):
        way = Way.RUN
    elif rules.jump_pairs and way != Way.SUM and _may_be_followed(table) and lay_pair(table, seat):
        way = Way.PAIR
    if table.hands[seat].size:
        moves_hands = rules.play_seven_zero and way != Way.SUM and has(side.sevens | side.zeros, table.top)
        if moves_hands and _may_be_followed(table):
            seven_zero(table, seat, table.top)
        if has_slips(table):
            if way == Way.RUN or way == Way.PAIR or way == Way.SUM:
                table.hands[seat].uncalled_pair = False  # it held three cards or more, so the hand had changed
            call_uno(table, seat)
    table.hands_moved = False
    return way


@cold_kernel
def _lay_run(table: Table, seat: Seat) -> bool:
    """Lay the other cards of the number just played, but for those held back. The script picks the last."""
    side, hand, laid_before = side_in_play(table), table.hands[seat], table.counts.cards_played
    run = narrow(table, seat, Decision.PLAY, hand.cards & side.same_id[table.top] & side.plain, Freedom.TAKES_ALL)
    if not run:
        return False
    last = pull_at_random(table, hand, narrow(table, seat, Decision.PLAY, run, Freedom.MUST_CHOOSE))
    while run:
        card = first(run)
        for _ in range(hand.copies[card] - (1 if card == last else 0)):
            lay(table, seat, card, Way.RUN)
        run = rest(run)
    if allowed(table, hand, only_card(last)):
        lay(table, seat, last, Way.RUN)
    if table.counts.cards_played == laid_before:
        return False
    follow(table, table.top)
    record_next(table)
    return True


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
