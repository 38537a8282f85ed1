"""One turn, from its slips to the last jump after it."""

from collections import Counter

from tests.referee.chains import draw_penalty, follow_unanswered
from tests.referee.choices import check_pick
from tests.referee.effects import Effects
from tests.referee.jumps import follow_jumps
from tests.referee.leaving import knocks_out
from tests.referee.plays import follow_play
from tests.referee.slips import fine, fine_whoever_slips, slips
from tests.referee.stock import can_draw, draw
from unosim.engine.table.events import EventKind, Way
from unosim.strategy.language import Slip


def follow_turn(table):
    seat = table.to_play
    table.stream.expect(EventKind.TURN, seat=seat)
    table.counts["turns"] += 1
    table.laid_since_turn = 0
    table.drama.begin_turn(table.legal(seat))
    table.to_play = table.after(seat)

    fine_whoever_slips(table, table.others(seat), Slip.ADVICE)
    if slips(table, seat, Slip.SLOW_PLAY):
        fine(table, seat, Slip.SLOW_PLAY)
    if seat not in table.seats or (set(table.hands[seat]) - table.legal(seat) and slips(table, seat, Slip.MISPLAY)):
        if table.in_chain:  # a seat that has left is forgiven it, and any fine
            draw_penalty(table, seat)
        fine(table, seat, Slip.MISPLAY)
        return
    if table.in_chain and (_answers(table, seat) or not follow_unanswered(table, seat)):
        return
    may_draw = table.rules["draw.voluntary"] and can_draw(table)
    if not _plays(table, seat, "play", Way.PLAY, table.legal(seat), may_draw):
        _follow_draw(table, seat)


def _answers(table, seat):
    return _plays(table, seat, "answer", Way.ANSWER, table.legal(seat), may_hold=True)


def _plays(table, seat, decision, way, cards, may_hold):
    card = table.stream.next.card if table.stream.comes(EventKind.LAID) else None
    check_pick(table, seat, decision, card, cards, may_hold)
    if card:
        follow_jumps(table, seat, follow_play(table, seat, card, way))
    return bool(card)


def _follow_draw(table, seat):
    rules = table.rules
    last, drawn = None, 0
    while card := draw(table, seat, EventKind.DREW):
        last, drawn = card, drawn + 1
        table.memories[seat].note_draw_on(table.colours)
        table.counts["cards_drawn"] += 1
        if knocks_out(table, seat):
            return
        if card.when_drawn:
            Effects(table, seat, card).follow_draw()
            return
        if not rules["draw.until_playable"] or card in table.legal(seat) or drawn == rules["draw.limit"]:
            break
    if last is None:
        return
    legal = table.legal(seat)
    if legal & set(Counter(table.hands[seat]) - Counter([last])) and slips(table, seat, Slip.WRONG_CARD_AFTER_DRAW):
        fine(table, seat, Slip.WRONG_CARD_AFTER_DRAW)
        return
    if last in legal and rules["draw.play_drawn"] != "never":
        _plays(table, seat, "play_drawn", Way.DRAWN, [last], may_hold=rules["draw.play_drawn"] == "may")
