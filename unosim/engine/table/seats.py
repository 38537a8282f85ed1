"""Who sits next to whom, and which player is in which seat.

With T teams, player p is of team p mod T, and partners sit T seats apart.
"""

from unosim.engine.compiler.bits import count, first, has, last, only, rest, select
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.table.layout import Move, Table, follows_up
from unosim.engine.table.rng import random_below
from unosim.engine.table.sizes import NO_HAND, Seat, Seats
from unosim.engine.tallies.counts import Outcome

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
def winners(table: Table) -> Seats:
    """The winner's partners win too."""
    return only(table.winner) | table.partners[table.winner] if table.outcome == Outcome.WON else 0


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


@cold_kernel
def seat_in_order(table: Table, first_player: int) -> None:
    for seat in range(table.players):
        table.player_at[seat] = (first_player + seat) % table.players
    _bring_scripts(table)


@cold_kernel
def seat_at_random(table: Table) -> None:
    """Take any of the seatings that keep partners evenly spaced, each as likely as another."""
    teams, size = table.teams, table.rules.teams_size
    order = table.spare_pile
    for team in range(teams):
        other = random_below(table, team + 1)
        order[team] = order[other]
        order[other] = team
    for seat in range(teams):
        for member in range(size):
            other = seat + teams * random_below(table, member + 1)
            table.player_at[seat + teams * member] = table.player_at[other]
            table.player_at[other] = order[seat] + teams * member
    _bring_scripts(table)


@cold_kernel
def pass_the_deal(table: Table, dealer: int) -> None:
    """Nobody moves, but seats are counted from the new dealer's left."""
    players = table.players
    for seat in range(players):
        table.spare_pile[seat] = table.player_at[(dealer + 1 + seat) % players]
    for seat in range(players):
        table.player_at[seat] = table.spare_pile[seat]
    _bring_scripts(table)


@cold_kernel
def _bring_scripts(table: Table) -> None:
    for seat in range(table.players):
        table.script_at[seat] = table.lineup[table.player_at[seat]]


@kernel
def team_of(table: Table, player: int) -> int:
    return player % table.teams
