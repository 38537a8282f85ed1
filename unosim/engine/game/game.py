"""One game, from the deal to its counts."""

from unosim.engine.compiler.bits import first, rest
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.outcome import give_up, is_over, next_place
from unosim.engine.game.start import start_game
from unosim.engine.game.turn import take_any_turn, take_turn
from unosim.engine.positions.dealing import make_first_move
from unosim.engine.positions.layout import Choice
from unosim.engine.table.layout import FOLLOW_UPS, STUDIED, Table, counts_drama, has_extras, has_position
from unosim.engine.table.pieces import is_two_sided
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.studied import close_drama, look_at_hands


@hot_kernel
def play_game(table: Table) -> None:
    start_game(table)
    if has_position(table):
        make_first_move(table)
    play_on(table)
    close_counts(table)


@kernel
def play_on(table: Table) -> None:
    """The same turns are compiled several times, and each copy has only the checks that its own games need."""
    _take_plain_turns(table)
    if has_extras(table):
        _take_turns_with_follow_ups(table)
        _take_turns_with_jumps(table)
        _take_studied_turns(table)
        _take_studied_turns_with_follow_ups(table)
        _take_any_turns(table)
    if not is_over(table):
        give_up(table, Outcome.UNFINISHED)


@hot_kernel
def _take_plain_turns(table: Table) -> None:
    if not has_extras(table) and not is_two_sided(table):  # those builds have no such copy
        _take_turns(table)


@hot_kernel
def _take_turns_with_follow_ups(table: Table) -> None:
    if table.extras == FOLLOW_UPS and table.jumps == 0:
        _take_turns(table)


@hot_kernel
def _take_turns_with_jumps(table: Table) -> None:
    if table.extras == FOLLOW_UPS and table.jumps != 0:
        _take_turns(table)


@hot_kernel
def _take_studied_turns(table: Table) -> None:
    if table.extras == STUDIED and not is_two_sided(table):
        _take_turns(table)


@hot_kernel
def _take_studied_turns_with_follow_ups(table: Table) -> None:
    if table.extras == FOLLOW_UPS | STUDIED:
        _take_turns(table)


@cold_kernel
def _take_any_turns(table: Table) -> None:
    while _goes_on(table):
        seat = table.to_play
        take_any_turn(table, Choice.ANY)
        if counts_drama(table):
            look_at_hands(table, seat)


@kernel
def _goes_on(table: Table) -> bool:
    return not is_over(table) and table.counts.turns < table.turn_limit


@kernel
def _take_turns(table: Table) -> None:
    to_play = table.to_play
    while _goes_on(table):
        seat, to_play = to_play, take_turn(table, to_play, Choice.ANY)
        if counts_drama(table):
            look_at_hands(table, seat)


@kernel
def close_counts(table: Table) -> None:
    counts, rules = table.counts, table.rules
    counts.games = 1
    counts.seconds = rules.pace_deal + rules.pace_turn * counts.turns + rules.pace_reshuffle * counts.reshuffles
    counts.seconds += rules.pace_draw * (counts.cards_drawn + counts.penalty_cards)
    seats_left = table.seated if rules.play_to_last_place else 0
    while seats_left:
        counts.place_by_seat[first(seats_left)] = next_place(table)
        seats_left = rest(seats_left)
    if counts_drama(table):
        close_drama(table)
