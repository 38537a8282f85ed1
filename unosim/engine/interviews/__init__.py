"""Asking functions, and the caller of an environment. Here are the records that this works on."""

import ctypes
from enum import IntEnum
from typing import Annotated, TypeAlias, cast

from unosim.engine.compiler.kernels import instruction
from unosim.engine.compiler.records import Array, Build, Byte, Record, struct_of
from unosim.engine.table.layout import Asker
from unosim.engine.table.sizes import KINDS, Cards
from unosim.engine.tallies.counts import SEATS
from unosim.strategy.language import Decision

Small: TypeAlias = Annotated[int, ctypes.c_int16]

MAX_SMALL = 2**15 - 1
MAX_ACTIONS = 320
MAX_SITTINGS = 1 << 16
CHANCES = 1 << 53
RAISED = -(1 << 62)  # in place of a function's answer


class Part(IntEnum):
    """A view, like an observation, is a row of small numbers. These are its parts."""

    # The details, which take the longest to write.
    DISCARDS, TOPS, COLOURS, KNOWN, BACKS, LACKS, COULD_BE, LAST_COLOURS, IN_CHAIN, SUSPECTS, CLEARED = range(11)
    # What a seat sees at a glance, and what it is asked.
    HAND, HAND_SIZES, PARTNERS, PENDING, STOCK, SIDE, ASKED, JOINS, ENDS_RUN, EFFECT = range(11, 21)
    # Only a view has those that follow.
    DECISION, OPTIONS, OPTION_COUNT, MAY_PASS, TOP, COLOUR, DREW_ON, SEATED = range(21, 29)
    # These never change.
    KNOCKOUT, SEVEN_ZERO, COLOUR_OF, SYMBOL_OF, NUMBER_OF, PENALTY_OF, POINTS_OF = range(29, 36)
    COPIES, PLAIN, RESTRICTED, BACK_COLOUR_OF, BACK_PENALTY_OF = range(36, 41)
    # In place of a start, these have a length.
    CARD_COUNT, BACK_COUNT, COLOUR_COUNT, SIGHT_SIZE = range(41, 45)


EVERY_PART = (1 << Part.CARD_COUNT) - 1
OBSERVED = (1 << Part.DECISION) - 1

Starts: TypeAlias = Annotated[Array[int], len(Part)]
ByOption: TypeAlias = Annotated[Array[Small], KINDS]


class Numbers(Record):
    """This lies over a NumPy array, of any length."""

    cells: Annotated[Array[Small], 1 << 40]


@instruction(lambda e, address: e.builder.inttoptr(address, e.result_type))
def numbers_at(address: int) -> Numbers:
    return cast(Numbers, struct_of(Numbers, Build.SMALL).from_address(address))


class Stop(IntEnum):
    """Why a game was stopped at a question."""

    NONE, WAITS, LOG_IS_FULL, FAILED = range(4)


class Sight(Record):
    """Where a view or an observation is written."""

    address: int
    parts: int  # the set of those that someone reads
    starts: Annotated[Array[Starts], 2]  # by side


class Interview(Record):
    """All the asking at one table. Where there is a log, a game that is played again takes its answers from there."""

    chance: int  # out of CHANCES. It comes first, so that a view finds it at the record's address.
    side: int
    view: Sight
    observations: Sight  # a row for each caller
    callers: int  # a set of players
    logs: int  # the address of all the games'
    log: int  # and of the one in play
    log_size: int
    answer_count: int
    answers_used: int

    stop: int
    stopped_in: int  # the turn
    events_before: int  # those that follow come of made-up answers
    player: int  # the last to be asked
    decision: int
    answer: int
    may_pass: bool
    options: Cards  # cards, colours, places on, or choices
    members: Annotated[Array[ByOption], len(Decision)]  # the engine knows colours and seats by other numbers
    functions: Annotated[Array[Annotated[Array[Asker], len(Decision)]], SEATS]  # by player; a caller has none


class Sitting(Record):
    """A game that waits for an action. It is its number and its answers so far, with a snapshot to save time."""

    number: int
    action: int
    terminated: bool
    truncated: bool
    forfeited: bool
    has_acted: bool
    is_saved: bool
    player: int  # whose action is awaited
    answer_count: int
    answers_saved: int  # those that came before the snapshot
    stopped_in: int
    rewards: Annotated[Array[Small], SEATS]  # by player
    player_at: Annotated[Array[Byte], SEATS]
    mask: Annotated[Array[Byte], MAX_ACTIONS]
    members: Annotated[Array[Byte], MAX_ACTIONS]  # by action


class Room(Record):
    """The games of one environment."""

    engine: int  # these four are addresses
    table: int
    snapshots: int
    observations: int
    game_count: int
    action_of: Annotated[Array[Annotated[Array[ByOption], len(Decision)]], 2]  # by side, decision and option
    failed_game: int
    masked_action: int  # one that was taken, or -1
    snapshot_size: int
    stretches: Annotated[Array[Annotated[Array[int], 2]], 5]  # of the table, in a snapshot: each start and size
    sittings: Annotated[Array[Sitting], MAX_SITTINGS]
