"""What a learner sees. It reads nothing that the seat cannot know.

Its situation is a few rows of its weights, and an option's features are numbers of about -1 to 3.
"""

from enum import IntEnum

from unosim.engine.compiler.bits import count, first, has, only_card, rarely, rest, select
from unosim.engine.compiler.blocks import HALF, ONE
from unosim.engine.compiler.kernels import kernel
from unosim.engine.game.legal import would_bluff
from unosim.engine.learning.layout import Aspect, Learner, Option, Step
from unosim.engine.scripts.words import backs_among, unseen_of_symbol
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import is_two_sided, side_in_play, side_number
from unosim.engine.table.seats import SEAT_MASK, fewest_held, next_seat, opponents, previous_seat
from unosim.engine.table.side import amount, reaching, total
from unosim.engine.table.sizes import NO_HAND, ByColour, Card, Seat
from unosim.engine.tallies.counts import SEATS

QUARTER = ONE // 4


@kernel
def add_row(step: Step, row: int) -> None:
    step.rows[step.row_count] = row
    step.row_count += 1


@kernel
def in_current_colour(table: Table, counts: ByColour) -> int:
    return amount(counts, side_in_play(table).colour_number[first(table.colours)]) if table.colours else 0


@kernel
def describe_situation(table: Table, learner: Learner, step: Step, moment: int) -> None:
    hand, coloured = table.hands[step.seat], total(table.hands[step.seat].by_colour)
    step.row_count = 0
    add_row(step, Aspect.MOMENT + moment)
    add_row(step, Aspect.PENDING + learner.size_bucket[min(max(table.pending, 0), NO_HAND)])
    add_row(step, Aspect.OWN_HAND + learner.size_bucket[hand.size])
    add_row(step, Aspect.OWN_BLACK + min(hand.size - coloured, 4))
    add_row(step, Aspect.OWN_COLOURED + min(coloured, 5))
    add_row(step, Aspect.OWN_COLOURS + count(reaching(hand.by_colour, 1)))
    add_row(step, Aspect.OWN_IN_COLOUR + min(in_current_colour(table, hand.by_colour), 3))
    _describe_others(table, learner, step)
    for of_class in range(1, learner.class_count):  # as many rows every time, or the processor would guess wrong
        holds = hand.cards & learner.in_class[side_number(table)][of_class] != 0
        add_row(step, Aspect.HOLDS + select(holds, of_class, 0))


@kernel
def _describe_others(table: Table, learner: Learner, step: Step) -> None:
    seat, following, bucket = step.seat, next_seat(table, step.seat), learner.size_bucket
    own, fewest = table.hands[seat].size, table.hands[step.leader].size
    add_row(step, Aspect.NEXT_HAND + bucket[table.hands[following].size])
    add_row(step, Aspect.NEXT_IN_COLOUR + min(in_current_colour(table, table.hands[following].could_be), 3))
    add_row(step, Aspect.OVER_LEADER + learner.gap_bucket[NO_HAND + own - fewest])
    if table.players > 2:
        previous = table.hands[previous_seat(table, seat)].size
        add_row(step, Aspect.LEADER_HAND + bucket[fewest])
        add_row(step, Aspect.SECOND_HAND + bucket[table.hands[next_seat(table, following)].size])
        add_row(step, Aspect.PREVIOUS_HAND + bucket[previous])
        add_row(step, Aspect.OVER_PREVIOUS + learner.gap_bucket[NO_HAND + own - previous])
    if table.partners[seat]:
        add_row(step, Aspect.PARTNER_HAND + bucket[fewest_held(table, table.partners[seat] & table.seated)])
    if is_two_sided(table) or table.knockout_at != NO_HAND or table.rules.play_to_last_place:
        add_row(step, Aspect.SIDE_AND_SEATS + side_number(table) * SEATS + count(table.seated) - 1)
    if is_two_sided(table):
        add_row(step, Aspect.BLACK_BACKS + min(_black_backs(table, seat), 4))


@kernel
def _black_backs(table: Table, seat: Seat) -> int:
    black, rivals = 0, opponents(table, seat)
    while rivals:
        black += backs_among(table, first(rivals), table.sides[table.side_up ^ 1].black)
        rivals = rest(rivals)
    return black


class OfCard(IntEnum):
    """The features of a card, or of a colour. The follower is the seat that would have to match it."""

    LEFT_OF_COLOUR, LAST_OF_COLOUR, LONGEST_COLOUR, CHANGES_COLOUR, UNSEEN_OF_COLOUR, ACTIONS_OF_COLOUR = range(6)
    FOLLOWS_ITSELF, FOLLOWER_OTHER_COLOURS, FOLLOWER_LACKS, FOLLOWER_HOLDS, LEADER_LACKS = range(6, 11)
    LINKED, UNSEEN_OF_SYMBOL, FOLLOWER_NEARLY_OUT, TWIN, BLUFF = range(11, 16)


class OfSeat(IntEnum):
    SIZE, ONE_CARD, TWO_CARDS, LEADS, IS_NEXT, IS_PREVIOUS, BEHIND_LEADER, KNOWN_BLACK, KNOWN = range(9)
    NEARLY_KNOCKED_OUT, LACKS_COLOUR, HOLDS_COLOUR, IS_PARTNER, SUSPECT, CLEARED = range(9, 15)


@kernel
def follower(table: Table, seat: Seat, card: Card, is_laid: bool) -> Seat:
    """Return the seat that next chooses a card after this one, if nobody answers it."""
    side, rules = side_in_play(table), table.rules
    symbol = side.symbols[side.symbol[card]]
    order = table.turn_order[table.backwards ^ (0 if is_laid else symbol.reverses & 1)]
    skips = symbol.skips + int((side.penalty[card] != 0) & rules.penalty_ends_turn)
    if rules.play_two_player_reverse_skips and count(table.seated) == 2:
        skips += symbol.reverses
    following = order[seat] & SEAT_MASK
    following = select(skips > 0, order[following] & SEAT_MASK, following)
    while rarely(skips > 1):
        following, skips = order[following] & SEAT_MASK, skips - 1
    return select(symbol.plays_again, seat, following)


@kernel
def _rivalry(table: Table, seat: Seat, other: Seat) -> int:
    """What hurts an opponent would hurt a partner too, and then counts the other way."""
    return ONE * (int(other != seat) - 2 * int(has(table.partners[seat], other)))


@kernel
def describe_colour(table: Table, step: Step, option: Option, colour: int, laid: int, following: Seat) -> None:
    """`laid` is how many cards of the colour the option takes from the hand."""
    side, hand, features = side_in_play(table), table.hands[step.seat], option.features
    cards, held, rivalry = side.colours[colour], amount(hand.by_colour, colour), _rivalry(table, step.seat, following)
    seen = hand.by_colour + table.discarded
    unseen = total(seen) // table.rules.deck_colours - amount(seen, colour)
    features[OfCard.LEFT_OF_COLOUR] = HALF * min(held - laid, 6)
    features[OfCard.LAST_OF_COLOUR] = ONE * int(held == laid)
    features[OfCard.LONGEST_COLOUR] = ONE * int(reaching(hand.by_colour, held + 1) == 0)
    features[OfCard.CHANGES_COLOUR] = ONE * int(cards & table.colours == 0)
    features[OfCard.UNSEEN_OF_COLOUR] = QUARTER * min(max(unseen, -8), 8)
    features[OfCard.ACTIONS_OF_COLOUR] = HALF * min(count(hand.cards & cards & ~side.plain), 3)
    features[OfCard.FOLLOWS_ITSELF] = ONE * int((following == step.seat) & (held > laid))

    other = table.hands[following]
    could_be = amount(other.could_be, colour)
    features[OfCard.FOLLOWER_OTHER_COLOURS] = rivalry * min(other.size - could_be, 4) >> 2
    features[OfCard.FOLLOWER_LACKS] = rivalry * int(could_be == 0)
    features[OfCard.FOLLOWER_HOLDS] = rivalry * int(other.shown_to[step.seat] & cards != 0)
    features[OfCard.FOLLOWER_NEARLY_OUT] = rivalry * int(other.size <= 2)

    leader = table.hands[step.leader]
    lacking = ONE // max(leader.size, 1) * (leader.size - amount(leader.could_be, colour))
    features[OfCard.LEADER_LACKS] = select(leader.shown_to[step.seat] & cards != 0, -ONE, lacking)


@kernel
def describe_card(table: Table, step: Step, option: Option, card: Card) -> None:
    side, hand, features = side_in_play(table), table.hands[step.seat], option.features
    following = follower(table, step.seat, card, False)
    features[OfCard.TWIN] = ONE * int(hand.copies[card] > 1)
    features[OfCard.BLUFF] = ONE * int(has(side.restricted, card) & would_bluff(table, hand))
    if has(side.black, card):
        is_nearly_out = table.hands[following].size <= 2
        features[OfCard.FOLLOWER_NEARLY_OUT] = _rivalry(table, step.seat, following) * int(is_nearly_out)
        return
    describe_colour(table, step, option, side.colour_number[card], 1, following)
    features[OfCard.LINKED] = ONE * int(hand.cards & side.same_symbol[card] != only_card(card))
    features[OfCard.UNSEEN_OF_SYMBOL] = QUARTER * min(unseen_of_symbol(table, hand, card), 12) - ONE


@kernel
def describe_seat(table: Table, step: Step, option: Option, other: Seat) -> None:
    seat, hand, fewest = step.seat, table.hands[other], table.hands[step.leader].size
    known, features = hand.shown_to[seat], option.features
    features[OfSeat.SIZE] = QUARTER * min(hand.size, 24)
    features[OfSeat.ONE_CARD] = ONE * int(hand.size == 1)
    features[OfSeat.TWO_CARDS] = ONE * int(hand.size == 2)
    features[OfSeat.LEADS] = ONE * int(hand.size == fewest)
    features[OfSeat.IS_NEXT] = ONE * int(other == next_seat(table, seat))
    features[OfSeat.IS_PREVIOUS] = ONE * int(other == previous_seat(table, seat))
    features[OfSeat.BEHIND_LEADER] = HALF * min(max(hand.size - fewest, -4), 4)
    features[OfSeat.KNOWN_BLACK] = ONE * min(count(known & side_in_play(table).black), 3)
    features[OfSeat.KNOWN] = ONE * int(known != 0)
    features[OfSeat.NEARLY_KNOCKED_OUT] = ONE * int(table.knockout_at - hand.size <= 4)
    features[OfSeat.LACKS_COLOUR] = ONE * int(in_current_colour(table, hand.could_be) == 0)
    features[OfSeat.HOLDS_COLOUR] = ONE * int(known & table.colours != 0)
    features[OfSeat.IS_PARTNER] = ONE * int(has(table.partners[seat], other))
    features[OfSeat.SUSPECT] = ONE * int(has(table.suspects[seat], other))
    features[OfSeat.CLEARED] = ONE * int(has(table.in_chain & ~table.doubted, other))
