"""Who sits next to whom."""

from unosim.engine.compiler.bits import count, first, has, last, only, rest, select
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.table.extras import follows_up
from unosim.engine.table.layout import Move, Table
from unosim.engine.table.sizes import NO_HAND, Seat, Seats

SEAT_BITS = 4
SEAT_MASK = (1 << SEAT_BITS) - 1


@kernel
def next_seat(table: Table, seat: Seat) -> Seat:
    return table.turn_order[table.backwards][seat] & SEAT_MASK


@kernel
def previous_seat(table: Table, seat: Seat) -> Seat:
    return table.turn_order[table.backwards ^ 1][seat] & SEAT_MASK


@kernel
def move_on(table: Table, seat: Seat, move: int) -> None:
    """Find whose turn is next, and in which direction, after this seat made a Move."""
    step = table.turn_order[table.backwards][seat] >> move
    table.to_play, table.backwards = step & SEAT_MASK, (step >> SEAT_BITS) & 1


@kernel
def has_left(table: Table, seat: Seat) -> bool:
    """The seat was at the table when the turn began, and so can only have been knocked out."""
    return follows_up(table) and has(table.knocked_out, seat)


@kernel
def dealer(table: Table) -> Seat:
    return table.players - 1


@kernel
def everyone(table: Table) -> Seats:
    return only(table.players) - 1


@kernel
def others(table: Table, seat: Seat) -> Seats:
    return table.seated & ~only(seat)


@kernel
def opponents(table: Table, seat: Seat) -> Seats:
    return others(table, seat) & ~table.partners[seat]


@kernel
def end_turn(table: Table, seat: Seat) -> Seat:
    table.to_play = next_seat(table, seat)
    return table.to_play


@kernel
def fewest_held(table: Table, seats: Seats) -> int:
    fewest = NO_HAND
    while seats:
        fewest = min(fewest, table.hands[first(seats)].size)
        seats = rest(seats)
    return fewest


@cold_kernel
def by_hand_size(table: Table, seats: Seats, largest: bool) -> Seats:
    """Return those of the seats with the smallest hand, or the largest."""
    best, most = 0, -NO_HAND
    while seats:
        size = table.hands[first(seats)].size * (1 if largest else -1)
        best = select(size > most, 0, best) | select(size >= most, only(first(seats)), 0)
        most, seats = max(most, size), rest(seats)
    return best


@cold_kernel
def sit_down(table: Table, seated: Seats) -> None:
    """Work out the order of play among these seats: a byte for each Move, with the next seat and the direction."""
    table.seated = seated
    reverse_skips = table.rules.play_two_player_reverse_skips and count(seated) == 2
    for backwards in range(2):
        onwards, back = backwards << SEAT_BITS, (backwards ^ 1) << SEAT_BITS
        seats = everyone(table)
        while seats:  # LLVM would make slow vectors of a range
            seat, seats = first(seats), rest(seats)
            following, previous = beside(seated, seat, backwards), beside(seated, seat, backwards ^ 1)
            table.turn_order[backwards][seat] = (
                ((following | onwards) << Move.NEXT)
                | ((beside(seated, following, backwards) | onwards) << Move.SKIP)
                | (((seat if reverse_skips else previous) | back) << Move.REVERSE)
                | ((seat | onwards) << Move.AGAIN)
            )


@kernel
def beside(seats: Seats, seat: Seat, backwards: int) -> Seat:
    """Return the next of these seats in that direction."""
    lower, higher = seats & (only(seat) - 1), seats & -only(seat + 1)
    return last(lower if lower else seats) if backwards else first(higher if higher else seats)
