"""One play: the cards laid, and going out."""

from collections import Counter

from tests.referee.chains import add_penalty, draw_penalty, end_chain, restricted_play
from tests.referee.choices import check_choice, check_pick, not_held_back, sets_left
from tests.referee.effects import Effects
from tests.referee.hands import check_target, pass_hands, shed, swap_hands
from tests.referee.leaving import declare_winner
from tests.referee.slips import follow_uno_calls
from tests.referee.table import GameOver
from tests.referee.top import put_on_top
from unosim.engine.table.events import EventKind, Way
from unosim.engine.table.side import ROULETTE, UNTIL_COLOUR
from unosim.engine.tallies.counts import Outcome


def expect_next(table, gone=None):
    """A seat that has `gone` out may be told as the next, since it leaves the table only after this event."""
    pending = {"penalty until colour": UNTIL_COLOUR, "roulette": ROULETTE}.get(table.drawn_for, table.pending)
    seat = gone if table.stream.next.seat == gone else table.to_play
    table.stream.expect(EventKind.NEXT, seat=seat, card=table.step < 0, number=pending)


def discard(table, seat, card, way):
    piece = table.stream.expect(EventKind.LAID, seat=seat, card=card, number=way).piece
    shed(table, seat, piece)
    table.discards.append(piece)
    table.last_colours[seat] = None if card.is_black else card.colour
    table.just_flipped = False
    table.laid_since_turn += 1
    table.drama.layers.add(seat)
    table.played[card] += 1
    table.counts["cards_played"] += 1
    table.counts["penalties_played"] += card.has_penalty


def _lay(table, seat, card, way):
    ended = table.pending, table.last_adder
    if card.verbs & {"block", "reflect"}:
        table.clear_chain()
    if card.restricted:
        table.restricted_plays.append(restricted_play(table, seat))
        table.drama.bluffs += table.would_bluff(seat)
    barred = table.barred_pairs & {seat}
    discard(table, seat, card, way)
    put_on_top(table, [card])
    table.barred_pairs |= barred  # the bar on a pair lasts until anything else changes the hand
    try:
        Effects(table, seat, card, ended).follow()
    except GameOver:
        table.stream.accept(EventKind.NEXT)
        raise
    table.twin_barred = seat in table.barred_pairs
    table.barred_pairs.discard(seat)
    if way not in (Way.JUMP, Way.PAIR) or table.rules["stack.draw2"]:
        add_penalty(table, seat, card)
    has_gone = table.rules["play.to_last_place"] and seat in table.seats and not table.hands[seat]
    expect_next(table, seat if has_gone else None)


def _lay_run(table, seat, card):
    """Returns the further cards of that number."""
    hand, run = table.hands[seat], table.stream.cards_ahead(seat, Way.RUN)
    runs = not_held_back(table, seat, "play", [held for held in hand if held.id == card.id])
    in_order = sorted(hand.elements())
    chances = {tuple(held for held in in_order if held in kept) or None: chance for kept, chance in runs.items()}
    whole_hand = chances.pop(tuple(in_order), None) if not card.may_finish else None
    if whole_hand and len(run) == len(in_order) - 1:
        pass  # it meant to lay them all, and keeps the last
    else:
        check_choice(table, seat, "run", tuple(sorted(run)) or None, chances)
        if run:
            _check_last_of_run(table, seat, run)
    if run:
        for laid in run:
            table.stream.require(laid.id == card.id, "A run is of one number")
            discard(table, seat, laid, Way.RUN)
        put_on_top(table, run[-1:])
        expect_next(table)
    return run


def _check_last_of_run(table, seat, run):
    hand, tops = table.hands[seat], Counter()
    for left, chance in sets_left(table, seat, "play", run).items():
        tops.update({top: chance * hand[top] / sum(map(hand.get, left)) for top in left})
    check_choice(table, seat, "last of a run", run[-1], tops)


def _lay_twin(table, seat, card):
    may_pair = table.rules["jump.pairs"] and not card.is_black and not table.twin_barred and not table.just_flipped
    twin = table.unless_forbidden(seat, {card} & set(table.hands[seat])) if may_pair else set()
    laid = table.stream.next.card if table.stream.comes(EventKind.LAID, number=Way.PAIR) else None
    check_pick(table, seat, "jump", laid, twin, may_hold=True)
    if laid:
        table.counts["jumps"] += 1
        _lay(table, seat, card, Way.PAIR)


def _seven_or_zero(table, seat, card):
    if card.id == "7":
        other = table.stream.next.number
        check_target(table, seat, other)
        swap_hands(table, seat, other)
    else:
        pass_hands(table, seat)
    table.twin_barred = False


def follow_play(table, seat, card, way):
    """A card with its run or twin, up to the moment for jumps. Returns whether it may be summed on."""
    table.kept_hand = True
    _lay(table, seat, card, way)
    run = way == Way.PLAY and card.is_plain and table.rules["play.same_number"] and _lay_run(table, seat, card)
    if not run:
        _lay_twin(table, seat, card)
    if table.rules["play.seven_zero"] and table.hands[seat] and card.is_number and card.id in ("7", "0"):
        _seven_or_zero(table, seat, card)
    finish_play(table, seat)
    return card.is_number and not run


def finish_play(table, seat):
    if table.hands[seat]:
        follow_uno_calls(table, seat)
    elif seat in table.seats:
        _go_out(table, seat)


def _go_out(table, seat):
    table.out.append(seat)
    table.stream.expect(EventKind.WENT_OUT, seat=seat, number=len(table.out))
    is_drawn = table.in_chain and table.to_play != seat
    if is_drawn:
        draw_penalty(table, table.to_play, after_last_card=True)
    elif table.in_chain:
        end_chain(table)
    table.seats.remove(seat)
    if is_drawn and table.rules["penalty.ends_turn"]:
        table.to_play = table.after(table.to_play)
    if table.winner is None:
        declare_winner(table, seat)
    if len(table.seats) == 1 or not table.rules["play.to_last_place"]:
        raise GameOver(Outcome.WON)
