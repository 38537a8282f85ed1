"""A turn: answer or face a penalty, or else play or draw."""

from unosim.engine.compiler.bits import has, only_card, rarely
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.effects.interpreter import act_when_drawn
from unosim.engine.game.legal import answers, legal_cards, playable_cards
from unosim.engine.game.outcome import holds_too_many, knock_out
from unosim.engine.game.penalties import face_penalty
from unosim.engine.game.play import play
from unosim.engine.game.slips import lays_wrong_card, loses_turn_to_slips
from unosim.engine.game.stock import has_card_for, take_from_stock
from unosim.engine.positions.layout import Choice
from unosim.engine.scripts.choices import narrow
from unosim.engine.scripts.memory import remember_draw
from unosim.engine.table.events import EventKind, Way, record_piece, record_turn
from unosim.engine.table.layout import Freedom, Table, counts_drama, follows_up, has_slips
from unosim.engine.table.pieces import add_card, side_in_play
from unosim.engine.table.rng import pick
from unosim.engine.table.seats import end_turn
from unosim.engine.table.sizes import NO_CARD, Card, Seat
from unosim.engine.tallies.studied import count_choices
from unosim.rules.keys import PlayDrawn
from unosim.strategy.language import Decision


@cold_kernel
def take_any_turn(table: Table, move: int) -> None:
    """This is the one copy of the turn that has every check, and that can be given a move."""
    take_turn(table, table.to_play, move)


@kernel
def take_turn(table: Table, seat: Seat, move: int) -> Seat:
    """`move` is a legal card or a Choice. A seat that is told its move does not slip before making it.

    Returns `table.to_play`, so that the next turn need not wait to read it from memory.
    """
    table.counts.turns += 1
    record_turn(table, seat)
    if counts_drama(table):
        count_choices(table, playable_cards(table, table.hands[seat]))
    if has_slips(table) and move == Choice.ANY and loses_turn_to_slips(table, seat):
        return end_turn(table, seat)
    card, way = NO_CARD, Way.ANSWER
    if table.pending:
        card = choose_answer(table, seat) if move == Choice.ANY else NO_CARD if move == Choice.CHALLENGE else move
        if card == NO_CARD and not face_penalty(table, seat, move):
            return end_turn(table, seat)
        move = Choice.ANY
    if card == NO_CARD:
        card, way = choose_card(table, seat) if move == Choice.ANY else move, Way.PLAY
    if card == NO_CARD:
        card, way = draw_instead(table, seat), Way.DRAWN
    if card == NO_CARD:
        return end_turn(table, seat)
    return play(table, seat, card, way)


@kernel
def choose_answer(table: Table, seat: Seat) -> Card:
    cards = narrow(table, seat, Decision.ANSWER, answers(table, table.hands[seat]), Freedom.MAY_DECLINE)
    return pick(table, cards) if cards else NO_CARD


@kernel
def choose_card(table: Table, seat: Seat) -> Card:
    cards = legal_cards(table, table.hands[seat])
    if not cards:
        return NO_CARD
    cards = narrow(table, seat, Decision.PLAY, cards, Freedom.MAY_DRAW)
    return pick(table, cards) if cards else NO_CARD


@kernel
def draw_instead(table: Table, seat: Seat) -> Card:
    """Draw for the turn. Returns the drawn card if the seat plays it at once."""
    hand, card, is_legal, drawn = table.hands[seat], NO_CARD, False, 0
    while has_card_for(table, seat):
        card = _draw_one(table, seat)
        drawn += 1
        if holds_too_many(table, hand):
            knock_out(table, seat)
            return NO_CARD
        if follows_up(table) and rarely(has(side_in_play(table).act_when_drawn, card)):
            act_when_drawn(table, seat, card)
            return NO_CARD
        is_legal = has(legal_cards(table, hand), card)
        if is_legal or not draws_again(table, drawn):
            break
    if has_slips(table) and drawn != 0 and lays_wrong_card(table, seat, card):
        return NO_CARD
    return card if is_legal and plays_drawn_card(table, seat, card) else NO_CARD


@kernel
def draws_again(table: Table, drawn: int) -> bool:
    """The last of the cards drawn could not be played."""
    return table.rules.draw_until_playable and not (follows_up(table) and drawn == table.rules.draw_limit)


@kernel
def plays_drawn_card(table: Table, seat: Seat, card: Card) -> bool:
    rule = table.rules.draw_play_drawn
    freedom = Freedom.MAY_DECLINE if rule == PlayDrawn.MAY else Freedom.MUST_CHOOSE
    return rule != PlayDrawn.NEVER and narrow(table, seat, Decision.PLAY_DRAWN, only_card(card), freedom) != 0


@kernel
def _draw_one(table: Table, seat: Seat) -> Card:
    hand, piece = table.hands[seat], take_from_stock(table)
    card = add_card(table, hand, piece)
    table.counts.cards_drawn += 1
    table.counts.biggest_hand = max(table.counts.biggest_hand, hand.size)
    record_piece(table, EventKind.DREW, seat, piece, 0)
    if table.remembers:
        remember_draw(table, hand)
    return card
