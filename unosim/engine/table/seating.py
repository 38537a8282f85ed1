"""Which player sits in which seat. With T teams, player p is of team p mod T, and partners sit T seats apart."""

from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.table.layout import Table
from unosim.engine.table.rng import random_below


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
