"""A pending penalty: adding to it, drawing it, or challenging."""

from tests.referee.choices import check_choice, sets_left
from tests.referee.memory import RestrictedPlay
from tests.referee.stock import pay
from tests.referee.top import name_colour
from unosim.engine.table.events import EventKind
from unosim.engine.tallies.counts import Cause


def add_penalty(table, seat, card):
    if card.has_penalty:
        table.pending += card.penalty
        table.last_adder, table.last_penalty = seat, card.penalty
        [table.drawn_for] = card.verbs & {"penalty until colour", "roulette"} or [None]


def restricted_play(table, seat):
    """How things stand just before the seat lays a restricted card."""
    memory = table.memories[seat]
    knowing = {other for other in table.others(seat) if any(map(table.is_guilty, memory.known_to[other]))}
    return RestrictedPlay(seat, table.would_bluff(seat), knowing, bool(memory.drew_on & table.colours))


def end_chain(table):
    table.clear_chain()
    table.colour_only = table.rules["penalty.then_colour_only"]


def _pay_pending(table, seat, cause, cards, after_last_card=False):
    until = (lambda card: card.colour in table.colours) if table.drawn_for else None
    pay(table, seat, cause, cards, until, after_last_card)


def draw_penalty(table, seat, after_last_card=False):
    if table.drawn_for == "roulette":
        name_colour(table, seat)
    cards = table.pending
    if after_last_card and table.rules["draw.empty_stock"] == "void":
        cards = min(cards, table.stock.total())  # the rest is forgiven
    _pay_pending(table, seat, Cause.CHAIN, cards, after_last_card)
    end_chain(table)


def follow_unanswered(table, seat):
    """Returns whether the seat's turn goes on."""
    accused = _challenged(table, seat)
    guilty = [other for other, bluffed in _bluffed(table).items() if bluffed and other in accused]
    if accused:
        table.drama.challenges.append(bool(guilty))
    if guilty:
        share, odd = divmod(table.pending, len(guilty))
        for place, other in enumerate(guilty):
            _pay_pending(table, other, Cause.CHALLENGE, share + (place < odd))
    elif accused:
        _pay_pending(table, seat, Cause.CHALLENGE, table.pending + 2 * len(accused))
    else:
        draw_penalty(table, seat)
    end_chain(table)
    return seat in table.seats and (bool(guilty) or not table.rules["penalty.ends_turn"])


def _bluffed(table):
    """By seat, in the order of their first restricted card of the chain."""
    bluffers = {play.seat for play in table.restricted_plays if play.is_bluff}
    return {play.seat: play.seat in bluffers for play in table.restricted_plays}


def _challenged(table, seat):
    stream, bluffed, accused = table.stream, _bluffed(table), []
    may_challenge = table.rules["wild4.restriction"] == "challenge" and table.top.restricted
    open_to_it = [other for other in bluffed if other in table.others(seat) and may_challenge]
    choices = sets_left(table, seat, "challenge", open_to_it, may_hold=True)
    while event := stream.accept(EventKind.CHALLENGED, seat=seat):
        stream.require(event.number in open_to_it and event.number not in accused, "That seat cannot be challenged")
        stream.require(event.card == bluffed[event.number], "The verdict is wrong")
        table.memories[event.number].show(table.hands[event.number], seat)
        accused.append(event.number)
    chances = {tuple(sorted(seats)) or None: chance for seats, chance in choices.items()}
    check_choice(table, seat, "challenge", tuple(sorted(accused)) or None, chances)
    return accused
