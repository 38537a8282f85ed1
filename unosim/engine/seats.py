"""Who sits next to whom."""

from unosim.engine.bits import count, has, only, wide
from unosim.engine.compiling import kernel, kernel_apart
from unosim.engine.table import Seat, Seats, Table


@kernel
def next_seat(table: Table, seat: Seat) -> Seat:
    return wide(table.ahead[table.backwards, 0, seat])


@kernel
def previous_seat(table: Table, seat: Seat) -> Seat:
    return wide(table.ahead[wide(table.backwards) ^ 1, 0, seat])


@kernel
def dealer(table: Table) -> Seat:
    return wide(table.players) - 1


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
def end_turn(table: Table, seat: Seat) -> None:
    table.seat = next_seat(table, seat)


@kernel_apart
def sit_down(table: Table, seated: Seats) -> None:
    """Work out the order of play among these seats."""
    table.seated = seated
    table.reverse_skips = table.rules.play_two_player_reverse_skips and count(seated) == 2
    players = wide(table.players)
    for backwards in range(2):
        step = players - 1 if backwards else 1
        for seat in range(players):
            ahead = seat
            for passed_over in range(2):
                ahead = (ahead + step) % players
                while not has(seated, ahead):
                    ahead = (ahead + step) % players
                table.ahead[backwards, passed_over, seat] = ahead
