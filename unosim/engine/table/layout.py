"""The table: everything that a game reads or changes, in one record, and the checks of what extras it has."""

import ctypes
from enum import IntEnum
from typing import Annotated, TypeAlias

from unosim.cards.conditions import MAX_CONDITIONS, Fact
from unosim.cards.effects import MAX_EFFECTS, MAX_OPTIONS
from unosim.engine.compiler.bits import rarely
from unosim.engine.compiler.kernels import false_if_plain
from unosim.engine.compiler.records import Access, Array, BySides, Byte, Record, Short
from unosim.engine.positions.layout import MAX_DEAL_BYTES, Setting
from unosim.engine.table.side import NUMBERS, SideRecord
from unosim.engine.table.sizes import CARD_IDS, KINDS, PILE, SIDES, ByColour, Card, Cards, Index, Piece, Seat, Seats
from unosim.engine.tallies.counts import SEATS, Counts
from unosim.rules.keys import Rules
from unosim.strategy.language import MAX_LINES, Decision, Slip

Pile: TypeAlias = Annotated[Array[Piece], PILE]
Faces: TypeAlias = Annotated[Array[Card], BySides(1, PILE)]  # by piece
ByTotal: TypeAlias = Annotated[Array[int], NUMBERS]

ROUND = (1 << 32) - 1
CERTAIN = 1 << 53  # a rate of 1
EVENT_WINDOW = 1 << 18
LINES = SEATS * len(Decision) * MAX_LINES

# The bits of `Table.extras`.
SLIPS = (1 << len(Slip)) - 1
WATCHED = 1 << len(Slip)  # events are recorded
FOLLOW_UPS = WATCHED << 1  # more can happen in a play than laying one card and passing on the turn
STUDIED = FOLLOW_UPS << 1  # drama is counted, or each card's worth


class Move(IntEnum):
    """How a card passes on the turn, as a shift in a word of `Game.turn_order`."""

    NEXT, SKIP, REVERSE, AGAIN = range(0, 32, 8)


class Freedom(IntEnum):
    """What a `hold` can do."""

    MUST_CHOOSE = 0  # no more than an `avoid`
    MAY_DECLINE = 1
    MAY_DRAW = 2  # it may decline where the rules let it draw
    TAKES_ALL = 3  # the seat uses every option that it does not hold back, so other lines say nothing


class Hand(Record):
    """A seat's cards, and what others know of them. It all moves together when hands are swapped."""

    size: Index
    uncalled_pair: bool
    shown: bool
    first_piece: Annotated[Array[Piece], BySides(1, KINDS)]  # of each kind; `Game.next_piece` has the others
    by_colour: ByColour
    cards: Cards
    twice: Cards  # those held twice or more; kept up only with jumps
    drew_on: Cards  # the colour on which it last drew
    could_be: ByColour  # how many of its cards could be of each colour, for all that its plays and draws have shown
    shown_to: Annotated[Array[Cards], SEATS]
    copies: Annotated[Array[Short], KINDS]


class Drama(Record):
    """What the drama metrics keep in mind from turn to turn."""

    leader: Seats  # at the last look, or none at a tie
    last_leader: Seats  # before anyone has led, everyone
    led_for: int  # looks in a row, up to the last
    on_one_card: Seats
    most_behind: Annotated[Array[Short], 16]  # by seat, and as long as a vector
    beyond_one: Annotated[Array[Short], 16]  # the cards held, less one: an empty hand wraps round to the largest
    last_laid: Annotated[Array[int], SEATS]  # the turn


class CardCounts(Record):
    """One card id in one game."""

    played: int
    left: int
    dealt: Annotated[Array[Short], SEATS]  # by seat


class ConditionRecord(Record):
    """Holds if the left fact less the right one is at most `span` above `low`, counting round in 32 bits."""

    left: Byte
    right: Byte
    low: Annotated[int, ctypes.c_int32]
    span: Index


class SimpleEffect(Record):
    cards: Cards
    number: Short
    spread: Byte
    action: Byte
    who: Byte
    same_colour: bool  # in place of `cards`


class EffectRecord(Record):
    action: Byte
    outcome_count: Byte
    condition_count: Byte
    outcomes: Annotated[Array[SimpleEffect], MAX_OPTIONS]
    conditions: Annotated[Array[ConditionRecord], MAX_CONDITIONS]


class CardEffects(Record):
    """One card id's `does`, and then its `when_drawn`."""

    does_end: Byte
    end: Byte
    effects: Annotated[Array[EffectRecord], 2 * MAX_EFFECTS]


class LineRecord(Record):
    mask: Cards  # the options that its word can name, and for a FIXED word does
    inverts: Cards  # every bit set, where the line keeps the options that its word does not name
    then: Cards  # what a next line keeps that was merged into this one, being only a mask
    facts: Index  # the set of those that its conditions read, but for CHANCE
    look: Byte
    tiebreak: Byte  # the Look of a next line that was merged into this one, where both rank colours
    holds: bool
    goes_on: Byte  # even with one option left
    condition_count: Byte
    conditions: Annotated[Array[ConditionRecord], MAX_CONDITIONS]


class DecisionLines(Record):
    """One player's lines for one decision."""

    opening: Cards  # the options that a first line keeps, where it is simple enough to be a mask
    holdable: Cards  # the options that some line might hold back
    start: Index  # the other lines
    end: Index
    chance: Index  # the set of CHANCE, if a line reads it: it is rolled once in a decision
    only_ranks: bool  # its one line does no more than prefer colours by a count
    is_asked: bool  # the player's asker decides, and there are no lines
    decision: Byte


class Player(Record):
    decisions: Annotated[Array[Annotated[Array[DecisionLines], len(Decision)]], SIDES]
    slip_rates: Annotated[Array[int], len(Slip)]


class Asker(Record):
    """What decides for a player that is no script: see `scripts/choices.py`."""

    address: int
    argument: int


class Question(Record):
    options: Cards  # cards, a card for each colour, seats, or choices
    seat: Seat
    decision: Byte
    freedom: Byte
    may_pass: bool
    effect: Byte  # for `choose`: its place in the `does` of the top card


class EventRecord(Record):
    kind: Byte
    seat: Byte
    card: Byte
    back: Byte
    number: Annotated[int, ctypes.c_int32]
    turn: Index
    hand_size: Short  # the seat's, after the event
    player: Byte
    side: Byte


class Game(Record):
    """All that changes in one game."""

    rng_state: int
    next_bits: int
    outcome: Byte
    to_play: Index  # the seat whose turn is next
    backwards: Index
    top: int
    colours: Cards  # the current colour, or each of a sum's
    matches: Cards  # the cards that may follow
    pending: int  # a number of cards, UNTIL_COLOUR or ROULETTE
    stock_size: Index
    discard_size: Index
    set_aside_size: Index
    side_up: Index
    seated: Seats
    knocked_out: Seats
    winner: Seat
    last_penalty: int  # the N of the chain's last penalty card
    last_adder: Seat  # who laid it
    in_chain: Seats  # those that played a restricted card in this chain, where it can be challenged
    bluffers: Seats
    doubted: Seats  # those whose restricted card was not on a colour that they last drew on
    chosen: Seat  # by the card in progress
    after_last_card: bool  # draws void no game now, and knock nobody out
    just_flipped: bool
    hands_moved: bool
    sum_cards: Cards  # the top cards, after a sum
    sum_ended_at: int  # `cards_played` then
    may_sum: Seats  # those that might have a sum, at the last look for jumps
    looked_at: int  # `cards_played` then
    barred: Seat  # may not jump on its own card, having missed the call for that pair
    discarded: ByColour  # with the side's `head_start`, so that the highest is the scarcest

    counts: Counts
    turn_order: Annotated[Array[Annotated[Array[Index], 16]], 2]  # by direction and seat: see `sit_down`
    stock: Pile
    discards: Pile
    hands: Annotated[Array[Hand], SEATS]
    in_hands: Annotated[Array[Short], KINDS]  # at least the copies in all hands; kept up only with jumps
    chain: Annotated[Array[Seat], SEATS]  # in the order of their first restricted card
    suspects: Annotated[Array[Seats], SEATS]  # by the seat that could know of the bluff
    last_colour: Annotated[Array[Cards], SEATS]  # the colour that each seat last laid or named
    discarded_symbols: Annotated[Array[Short], KINDS]
    set_aside: Pile  # the hands of seats that were knocked out
    faces: Annotated[Array[Faces], SIDES]
    next_piece: Annotated[Array[Piece], BySides(1, PILE)]
    drama: Drama


class Table(Game):
    """The game in play, and what was settled before it."""

    extras: Annotated[int, Access.UNCHANGING]  # the SLIPS that some player can make, WATCHED, FOLLOW_UPS and STUDIED
    turn_limit: Annotated[int, Access.SHARED]  # another thread sets it to 0 to stop the game
    players: Byte
    teams: Byte
    seating: Byte
    seed: int
    plays_matches: bool
    remembers: bool
    guesses_colours: bool  # some script reads `Hand.could_be`
    restricts_cards: bool
    challenges: bool  # the rules allow them, and some player might make one
    jumps: Annotated[int, Access.UNCHANGING]
    weighs_jumps: bool  # a rule or a script might keep a seat from jumping in with an identical card
    traces_chains: bool  # a rule or a card asks for a chain's last penalty, or who added it
    has_handicap: bool
    has_position: bool  # games start from `known_game` and `setting`, and not with a deal
    breaks_down: bool  # places and points are counted for each seat
    counts_rare_metrics: bool
    counts_drama: bool
    saves_games: bool
    records_held: bool  # a turn's event is followed by one for each card of its seat
    card_ids: int  # how many `worth` counts, or 0
    knockout_at: int  # NO_HAND for never
    deck_size: int
    printed_pairs: int  # the first pieces, whose backs are the same in every game
    rules: Rules
    player_at: Annotated[Array[Byte], SEATS]
    script_at: Annotated[Array[Player], SEATS]
    partners: Annotated[Array[Seats], SEATS]
    handicap: Annotated[Array[int], SEATS]  # by player
    fines: Annotated[Array[int], len(Slip)]
    deck: Pile
    backs: Faces

    # Room to work in.
    facts: Annotated[Array[int], len(Fact)]
    asked: Seats  # whether they want to jump in; other seats that can, do
    offers: Annotated[Array[Cards], SEATS]  # what each of those wants to jump in with
    summing: Seats  # those whose offer is a sum
    spare_hand: Hand
    spare_pile: Pile
    seen_backs: Pile
    most_in_sum: Annotated[Array[ByTotal], KINDS]
    ways_to_sum: Annotated[Array[ByTotal], KINDS]

    # The match in play.
    match_counts: Counts
    scores: Annotated[Array[int], SEATS]  # by team
    first_seats: Annotated[Array[Seat], SEATS]  # by player

    sides: Annotated[Array[SideRecord], SIDES]
    lineup: Annotated[Array[Player], SEATS]
    askers: Annotated[Array[Annotated[Array[Asker], len(Decision)]], SEATS]  # by player
    question: Question
    card_counts: Annotated[Array[CardCounts], CARD_IDS]
    event_count: int
    first_event: int  # the number of the first event to record
    lines: Annotated[Array[LineRecord], BySides(LINES, 2 * LINES)]
    card_effects: Annotated[Array[Annotated[Array[CardEffects], KINDS]], SIDES]  # by symbol
    known_game: Game  # a position without its cards
    setting: Setting
    deals: Annotated[Array[Byte], MAX_DEAL_BYTES]
    events: Annotated[Array[EventRecord], EVENT_WINDOW]


# Each copy of the turn in `play_on` has these checks settled, as they would slow almost every step.
@false_if_plain
def has_extras(table: Table) -> bool:
    return table.extras != 0


@false_if_plain
def has_position(table: Table) -> bool:
    return rarely(table.has_position)


@false_if_plain
def is_watched(table: Table) -> bool:
    return rarely(table.extras & WATCHED != 0)


@false_if_plain
def has_slips(table: Table) -> bool:
    return rarely(table.extras & SLIPS != 0)


@false_if_plain
def follows_up(table: Table) -> bool:
    return table.extras & FOLLOW_UPS != 0


@false_if_plain
def has_jumps(table: Table) -> bool:
    return follows_up(table) and table.jumps != 0


@false_if_plain
def counts_drama(table: Table) -> bool:
    return table.extras & STUDIED != 0 and table.counts_drama


@false_if_plain
def counts_cards(table: Table) -> bool:
    return table.extras & STUDIED != 0 and table.card_ids != 0
