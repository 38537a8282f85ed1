"""A learner in memory: its weights, the decisions of the game in play, and what they have taught."""

from enum import IntEnum
from typing import Annotated, TypeAlias

from unosim.cards.effects import MAX_EFFECTS, ORDINALS
from unosim.engine.compiler.blocks import Fixed
from unosim.engine.compiler.records import Array, Byte, Record, Short
from unosim.engine.table.sizes import KINDS, NO_HAND, SIDES, Cards, Seat
from unosim.engine.tallies.counts import SEATS
from unosim.strategy.policy import CLASSES

FEATURES = 16
PASSING = 0  # the class of declining
UNITS = 32  # in the critic's hidden layer
SIZE_LIMITS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 19)  # the largest hand in each bucket but the last
GAP_LIMITS = (-6, -3, -2, -1, 0, 1, 2, 3, 5, 9)  # likewise, for how many more cards one hand has than another
BUCKETS = len(SIZE_LIMITS) + 1
MAX_STEPS = 1 << 14  # that one game teaches; later decisions teach nothing
MAX_OPTIONS = 1 << 17


class Subject(IntEnum):
    """What is being chosen. Each has weights of its own."""

    CARD, GIFT, COLOUR, ROULETTE_COLOUR, TARGET, ACCUSED, EFFECT = range(7)


class Moment(IntEnum):
    """When a card is chosen."""

    TURN, DRAWN, ANSWER, JUMP, RUN, END_OF_RUN, SUM = range(7)


class Aspect(IntEnum):
    """A situation is a row from each of these stretches of rows, or several from HOLDS. Each value is a first row."""

    MOMENT = 0  # for other subjects than a card, the class of the top card
    OWN_HAND = MOMENT + CLASSES
    NEXT_HAND = OWN_HAND + BUCKETS
    SECOND_HAND = NEXT_HAND + BUCKETS
    PREVIOUS_HAND = SECOND_HAND + BUCKETS
    LEADER_HAND = PREVIOUS_HAND + BUCKETS
    PARTNER_HAND = LEADER_HAND + BUCKETS
    OVER_LEADER = PARTNER_HAND + BUCKETS
    OVER_PREVIOUS = OVER_LEADER + BUCKETS
    PENDING = OVER_PREVIOUS + BUCKETS
    OWN_BLACK = PENDING + BUCKETS
    OWN_COLOURED = OWN_BLACK + 5
    OWN_COLOURS = OWN_COLOURED + 6
    OWN_IN_COLOUR = OWN_COLOURS + 7
    NEXT_IN_COLOUR = OWN_IN_COLOUR + 4
    BLACK_BACKS = NEXT_IN_COLOUR + 4
    SIDE_AND_SEATS = BLACK_BACKS + 5
    HOLDS = SIDE_AND_SEATS + 2 * SEATS  # by class; the first row stands for each class that is not held
    # Only the critic has the rest.
    SUBJECT = HOLDS + CLASSES
    TOP = SUBJECT + len(Subject)
    HIDDEN_COLOUR = TOP + CLASSES
    HIDDEN_HANDS = HIDDEN_COLOUR + 9


ROWS = Aspect.SUBJECT.value
HAND_SHAPES = 15
CRITIC_ROWS = Aspect.HIDDEN_HANDS + (SEATS - 1) * HAND_SHAPES

ByFeature: TypeAlias = Annotated[Array[Fixed], FEATURES]
ByClass: TypeAlias = Annotated[Array[Fixed], CLASSES]
ByOutcome: TypeAlias = Annotated[Array[Annotated[Array[Byte], len(ORDINALS)]], MAX_EFFECTS]
ByUnit: TypeAlias = Annotated[Array[Fixed], UNITS]


class Scoring(Record):
    """An option's score is the weight of its class, and its features by their weights. The situation's rows add up."""

    classes_by_row: Annotated[Array[ByClass], ROWS]
    features_by_row: Annotated[Array[ByFeature], ROWS]
    features_by_class: Annotated[Array[ByFeature], CLASSES]


class Critic(Record):
    """It guesses a seat's chance of winning, so that practice can tell a good move from a good hand."""

    units_by_row: Annotated[Array[ByUnit], CRITIC_ROWS]
    output: ByUnit


class Weights(Record):
    critic: Critic
    scorings: Annotated[Array[Scoring], len(Subject)]


class Option(Record):
    features: ByFeature
    score: int
    chance: int
    member: Byte  # what the engine is told
    of_class: Byte


class Step(Record):
    """One decision."""

    units: ByUnit
    rows: Annotated[Array[Short], len(Aspect) + CLASSES + SEATS]
    row_count: int
    critic_row_count: int
    class_count: int  # that its options can be of
    first_option: int
    end_option: int
    chosen: int
    forecast: int  # the critic's
    seat: Seat
    leader: Seat  # of the opponents with the fewest cards, the one whose turn comes first
    subject: Byte


class Learner(Record):
    """One table's own. All the seats that play one policy share it."""

    practises: bool
    counts_habits: bool
    class_count: int
    class_of: Annotated[Array[Annotated[Array[Byte], KINDS]], SIDES]
    in_class: Annotated[Array[Annotated[Array[Cards], CLASSES]], SIDES]
    effect_classes: Annotated[Array[Annotated[Array[ByOutcome], KINDS]], SIDES]  # by card, of what it lets one choose
    size_bucket: Annotated[Array[Byte], NO_HAND + 1]
    gap_bucket: Annotated[Array[Byte], 2 * NO_HAND]  # from a gap of -NO_HAND
    weights: Weights

    # How often, on a turn, each class could be laid and was.
    offered: Annotated[Array[ByClass], ROWS]
    laid: Annotated[Array[ByClass], ROWS]

    # Practice.
    curiosity: int  # the weight of entropy
    decisions: int
    was_asked: Annotated[Array[bool], len(Subject)]
    gradient: Weights
    returns: Annotated[Array[int], SEATS]
    step_count: int
    option_count: int
    steps: Annotated[Array[Step], MAX_STEPS]
    options: Annotated[Array[Option], MAX_OPTIONS]
