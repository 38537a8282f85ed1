"""The situation in which a learner decides, as rows of its weights. It reads nothing that the seat cannot know."""

from unosim.engine.compiler.bits import count, first, has, rest, select
from unosim.engine.compiler.kernels import kernel
from unosim.engine.learning.layout import Aspect, Learner, Step
from unosim.engine.table.colours import amount, reaching, total
from unosim.engine.table.faces import back_of, is_two_sided, side_in_play, side_number
from unosim.engine.table.hands import list_hand
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import fewest_held, next_seat, opponents, previous_seat
from unosim.engine.table.sizes import NO_HAND, ByColour, Seat
from unosim.engine.tallies.counts import SEATS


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
        for place in range(list_hand(table, table.hands[first(rivals)], table.seen_backs, 0)):
            black += has(table.sides[table.side_up ^ 1].black, back_of(table, table.seen_backs[place]))
        rivals = rest(rivals)
    return black
