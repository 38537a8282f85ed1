"""Deals of the hidden cards, each as likely as it makes what the other seats were seen to do.

A Metropolis chain changes one deal in small steps. It swaps two hidden cards, or the moments at which two cards came
into a hand, and asks the scripts again what they would have done with the hands that they then held. Chances are kept
as costs, which are their negative logarithms.
"""

from typing import Annotated

from unosim.engine.compiler.bits import count, has, only_card, times
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.compiler.records import Array, Byte, Record, Short
from unosim.engine.game.legal import legal_cards, playable_cards
from unosim.engine.game.turn import draws_again, plays_drawn_card
from unosim.engine.positions.dealing import cards_preferred, freedom_to_lay, go_back_to
from unosim.engine.scripts.choices import may_decline, narrow
from unosim.engine.table.layout import Freedom, Game, Table
from unosim.engine.table.pieces import add_card, copies_among, side_in_play
from unosim.engine.table.rng import random_below
from unosim.engine.table.sizes import NO_CARD, PILE, Card, Cards, Seat
from unosim.strategy.language import Decision

MAX_OBSERVATIONS = 256
DRAWS_AGAIN, NO_DECISION = len(Decision), len(Decision) + 1  # in place of a Decision
ROLLS = 100  # the values of a script's `chance`
ROLL_STEP = 2**64 // ROLLS + 1  # between the random bits that give one roll and the next
MISFIT = 1 << 32  # the cost of a card that is not what was seen of it
SURE = 600 * ROLLS  # a chance of 1


class Place(Record):
    """Where one card lies. A card of a hidden hand is held at the observations from `since` up to `until`."""

    known_face: Card  # or NO_CARD
    known_back: Card
    is_not: Cards
    is_loose: bool  # no printed pair ties its face to its back
    since: Short
    until: Short
    was_drawn: bool  # it is the card that observation `since` is about
    first_mate: Short  # the stretch of `History.held` whose cards could have come in its stead
    mates: Short


class ObservationRecord(Record):
    game: Game  # as everyone saw it then, with no cards
    seat: Seat
    decision: Byte
    chosen: Cards  # a card, a colour, or nothing
    leaves: Card  # one that left the hand, where any of its copies could have
    draws: Short  # so far in this turn
    had_legal_card: bool
    follows_script: bool
    holdable: Cards  # what a seat might hold back, where its script is not followed
    next_roll: Annotated[Array[Byte], ROLLS]  # the next that can change what the script does
    first_held: Short  # the stretch of `History.held` that was ever in this hand
    held_end: Short
    cost: int
    new_cost: int


class History(Record):
    """The places of the cards that are dealt come first."""

    dealt: int
    held_count: int
    observation_count: int
    has_loose_backs: bool
    fault: int  # the cost of each card that rules out what was seen
    faces: Annotated[Array[Card], 2 * PILE]
    backs: Annotated[Array[Card], 2 * PILE]
    places: Annotated[Array[Place], 2 * PILE]
    held: Annotated[Array[Short], 2 * PILE]  # places, hand by hand
    costs: Annotated[Array[Short], SURE + 1]  # of each chance
    observations: Annotated[Array[ObservationRecord], MAX_OBSERVATIONS]


def stir(table: Table, history: History, fault: int) -> int:
    """Try one step for each card, at this cost of a fault. Returns how much is wrong with the deal then."""
    if fault != history.fault:
        history.fault = fault
        for number in range(history.observation_count):
            history.observations[number].cost = _cost(table, history, number)
    for place in range(history.dealt):
        _try_other_card(table, history, place)
    for number in range(history.held_count):
        _try_other_arrival(table, history, history.places[history.held[number]])
    wrong = 0
    for place in range(history.dealt):
        wrong += _misfits(history, history.places[place], place, place)
    for number in range(history.observation_count):
        wrong += history.observations[number].cost >= fault > 0
    return wrong


@kernel
def _try_other_card(table: Table, history: History, one: int) -> None:
    """Swap two cards, or only their faces or their backs where those are paired at random."""
    halves = random_below(table, 3) if history.has_loose_backs else 0
    faces, backs, first = halves != 1, halves != 2, history.places[one]
    for _ in range(8 * history.dealt):  # as many cards fit in every deal, so the way back is as likely
        other = random_below(table, history.dealt)
        if _misfits(history, first, other if faces else one, other if backs else one) == 0:
            break
    second = history.places[other]
    if one == other or (halves != 0 and not (first.is_loose and second.is_loose)):
        return
    misfits = _misfits(history, first, one, one) + _misfits(history, second, other, other)
    _swap_cards(history, one, other, faces, backs)
    misfits -= _misfits(history, first, one, one) + _misfits(history, second, other, other)
    end = max(first.until, second.until) if history.faces[one] != history.faces[other] else 0
    if not _is_kept(table, history, first, second, end, misfits * MISFIT):
        _swap_cards(history, one, other, faces, backs)


@kernel
def _misfits(history: History, place: Place, face_from: int, back_from: int) -> int:
    face, back = history.faces[face_from], history.backs[back_from]
    face_fits = (place.known_face == NO_CARD or place.known_face == face) and not has(place.is_not, face)
    return (0 if face_fits else 1) + (0 if place.known_back == NO_CARD or place.known_back == back else 1)


@kernel
def _swap_cards(history: History, one: int, other: int, faces: bool, backs: bool) -> None:
    first, second = history.places[one], history.places[other]
    first.is_loose, second.is_loose = second.is_loose, first.is_loose
    if faces:
        history.faces[one], history.faces[other] = history.faces[other], history.faces[one]
    if backs:
        history.backs[one], history.backs[other] = history.backs[other], history.backs[one]


@kernel
def _try_other_arrival(table: Table, history: History, first: Place) -> None:
    """Nobody saw whether a card that was laid had been held for long."""
    second = history.places[history.held[first.first_mate + random_below(table, first.mates)]]
    last = max(first.since, second.since)
    if last < min(first.until, second.until) and (first.since != second.since or first.was_drawn != second.was_drawn):
        _swap_arrivals(first, second)
        if not _is_kept(table, history, first, second, last + 1, 0):
            _swap_arrivals(first, second)


@kernel
def _swap_arrivals(first: Place, second: Place) -> None:
    first.since, second.since = second.since, first.since
    first.was_drawn, second.was_drawn = second.was_drawn, first.was_drawn


@hot_kernel
def _is_kept(table: Table, history: History, first: Place, second: Place, end: int, saved: int) -> bool:
    """Keep a step always if it makes the observations before `end` likelier, and otherwise in proportion."""
    start, allowance = min(first.since, second.since), saved + history.costs[1 + random_below(table, SURE)]
    for number in range(start, end):
        allowance += history.observations[number].cost if _is_held(first, number) or _is_held(second, number) else 0
    for number in range(start, end):
        observation = history.observations[number]
        observation.new_cost = observation.cost
        if allowance >= 0 and (_is_held(first, number) or _is_held(second, number)):
            observation.new_cost = _cost(table, history, number)
            allowance -= observation.new_cost
    for number in range(start, end if allowance >= 0 else 0):
        history.observations[number].cost = history.observations[number].new_cost
    return allowance >= 0


@kernel
def _is_held(place: Place, observation: int) -> bool:
    return place.since <= observation < place.until


@hot_kernel
def _cost(table: Table, history: History, number: int) -> int:
    """Go back to an observation with the hand of this deal, and weigh what the seat did."""
    observation, drawn = history.observations[number], NO_CARD
    go_back_to(table, observation.game)
    hand = table.hands[observation.seat]
    for member in range(observation.first_held, observation.held_end):
        place, face = history.places[history.held[member]], history.faces[history.held[member]]
        if _is_held(place, number):
            add_card(table, hand, face)
            drawn = face if place.was_drawn and place.since == number else drawn
    chance, roll, next_bits = 0, 0, table.next_bits
    while roll < ROLLS:
        table.next_bits = times(roll, ROLL_STEP)
        chance += (observation.next_roll[roll] - roll) * _chance(table, observation, drawn)
        roll = observation.next_roll[roll]
    table.next_bits = next_bits
    if chance == 0:
        return history.fault * (1 + copies_among(hand, playable_cards(table, hand) & ~observation.chosen))
    copies = 1 if observation.leaves == NO_CARD else hand.copies[observation.leaves]
    return history.costs[chance // ROLLS] + history.costs[SURE // copies]


@cold_kernel
def _chance(table: Table, observation: ObservationRecord, drawn: Card) -> int:
    seat, decision, hand = observation.seat, observation.decision, table.hands[observation.seat]
    if drawn != NO_CARD and has(side_in_play(table).act_when_drawn, drawn):
        return 0  # it would have been shown
    if decision == NO_DECISION:
        return SURE
    if decision == Decision.NAME_COLOUR:
        side = side_in_play(table)
        colours = narrow(table, seat, decision, side.all_colours, Freedom.MUST_CHOOSE)
        return _chance_among(colours & side.colour_marks, observation.chosen)
    if drawn != NO_CARD:
        is_legal = has(legal_cards(table, hand), drawn)
        must_draw = not is_legal and draws_again(table, observation.draws)
        if must_draw or decision == DRAWS_AGAIN:
            return SURE if must_draw and decision == DRAWS_AGAIN else 0
        is_played = is_legal and plays_drawn_card(table, seat, drawn)
        return _chance_among(only_card(drawn) if is_played else 0, observation.chosen)
    cards = playable_cards(table, hand)
    if not cards:
        return 0 if observation.chosen or observation.had_legal_card else SURE
    if observation.follows_script:
        return _chance_among(cards_preferred(table, seat, cards), observation.chosen)
    may_pass = cards & observation.holdable != 0 and may_decline(table, freedom_to_lay(table))
    return SURE if cards & observation.chosen or (may_pass and not observation.chosen) else 0


@kernel
def _chance_among(options: Cards, chosen: Cards) -> int:
    """A seat picks at random among the options that its script leaves."""
    if not options:
        return 0 if chosen else SURE
    return SURE // count(options) if options & chosen else 0
