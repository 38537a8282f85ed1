"""Moving on games that wait for a caller. For each step a game is played again, from its deal or a recent snapshot."""

from unosim.engine.compiler.bits import count, first, has, rest
from unosim.engine.compiler.blocks import clear, copy_items
from unosim.engine.compiler.kernels import kernel
from unosim.engine.interviews import Interview, Part, Room, Sitting, Stop, numbers_at
from unosim.engine.interviews.asking import write_observations
from unosim.engine.series import GO_ON, call_engine
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import winners
from unosim.engine.table.sizes import NO_CARD, NOBODY
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.sheet import Sheet

PASS_ACTION = 0
MAX_SNAPSHOT_AGE = 3  # turns
ANY_WORK = 1 << 62


def step_games(table: Table, sheet: Sheet, interview: Interview, room: Room, acts: int) -> int:
    """Take each game's action if `acts`, and play on to its next question. Returns the Stop that cut this short.

    Playing on changes nothing that is done already, so after a full log it is enough to call this without `acts`.
    """
    for game in range(room.game_count if acts else 0):
        interview.log = interview.logs + 2 * game * interview.log_size
        _take_action(interview, room, room.sittings[game])
    observations = interview.observations
    observation_size = 2 * count(interview.callers) * observations.starts[0][Part.SIGHT_SIZE]
    for game in range(room.game_count):
        sitting = room.sittings[game]
        interview.log = interview.logs + 2 * game * interview.log_size
        observations.address = room.observations + game * observation_size
        if not (sitting.terminated or sitting.truncated):
            _play_again(table, sheet, interview, room, sitting, room.snapshots + game * room.snapshot_size)
            if interview.stop > Stop.WAITS:
                room.failed_game = game
                return interview.stop
            _report(table, interview, room, sitting)
    return Stop.NONE


@kernel
def _take_action(interview: Interview, room: Room, sitting: Sitting) -> None:
    if sitting.terminated or sitting.truncated:
        sitting.number += room.game_count
        sitting.answer_count = sitting.answers_saved = sitting.stopped_in = 0
        sitting.terminated = sitting.truncated = sitting.forfeited = sitting.has_acted = sitting.is_saved = False
        clear(sitting.rewards)
    elif sitting.mask[sitting.action]:
        numbers_at(interview.log).cells[sitting.answer_count] = sitting.members[sitting.action]
        sitting.answer_count += 1
        sitting.has_acted = True
    else:
        sitting.terminated = sitting.forfeited = True
        sitting.rewards[sitting.player], room.masked_action = -1, sitting.action
        _allow_only_passing(sitting)


@kernel
def _allow_only_passing(sitting: Sitting) -> None:
    clear(sitting.mask)
    sitting.mask[PASS_ACTION], sitting.members[PASS_ACTION] = 1, NO_CARD


@kernel
def _play_again(table: Table, sheet: Sheet, interview: Interview, room: Room, sitting: Sitting, snapshot: int) -> None:
    interview.stop = Stop.NONE
    interview.answer_count, interview.answers_used = sitting.answer_count, sitting.answers_saved
    start, age = sitting.number, sitting.stopped_in
    if sitting.is_saved:
        _copy_game(room, snapshot, False)
        _sit_down_again(table, sitting)
        start, age = GO_ON, age - table.counts.turns
    if age > MAX_SNAPSHOT_AGE:
        table.turn_limit = sitting.stopped_in - 1
        call_engine(room.engine, table, sheet, start, start + 1, ANY_WORK)
        table.outcome = Outcome.PLAYING  # the engine gave it up at that limit
        _copy_game(room, snapshot, True)
        sitting.player_at = table.player_at
        sitting.is_saved, sitting.answers_saved, start = True, interview.answers_used, GO_ON
    table.turn_limit = table.rules.limits_turns
    call_engine(room.engine, table, sheet, start, start + 1, ANY_WORK)
    sitting.answer_count = interview.answer_count


@kernel
def _copy_game(room: Room, snapshot: int, saves: bool) -> None:
    for number in range(len(room.stretches)):
        start, size = room.stretches[number][0], room.stretches[number][1]
        target, source = (snapshot, room.table + start) if saves else (room.table + start, snapshot)
        copy_items(numbers_at(target).cells, numbers_at(source).cells, 0, size >> 1)
        snapshot += size


@kernel
def _sit_down_again(table: Table, sitting: Sitting) -> None:
    for seat in range(table.players):
        player = sitting.player_at[seat]
        if table.player_at[seat] != player:
            table.player_at[seat], table.script_at[seat] = player, table.lineup[player]


@kernel
def _report(table: Table, interview: Interview, room: Room, sitting: Sitting) -> None:
    _allow_only_passing(sitting)
    if interview.stop == Stop.WAITS:
        sitting.player, sitting.stopped_in = interview.player, interview.stopped_in
        sitting.mask[PASS_ACTION] = int(interview.may_pass)
        options = interview.options
        while options:
            action = room.action_of[interview.side][interview.decision][first(options)]
            sitting.mask[action], sitting.members[action] = 1, interview.members[interview.decision][first(options)]
            options = rest(options)
        return
    write_observations(table, interview, NOBODY)
    if not sitting.has_acted:  # to skip such a game would bias the rewards, so it waits for one `pass`
        sitting.player = first(interview.callers)
        return
    sitting.terminated, sitting.truncated = table.outcome == Outcome.WON, table.outcome != Outcome.WON
    for seat in range(table.players):
        sitting.rewards[table.player_at[seat]] = int(has(winners(table), seat))
