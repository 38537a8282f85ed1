"""What is counted in a game or a match. Tallies, saved games and summaries take their columns from here."""

from enum import Flag, IntEnum, auto
from typing import Annotated

from unosim.engine.compiler.records import Access, Array, Packed, columns_of

SEATS = 10


class Outcome(IntEnum):
    PLAYING, WON, VOID, UNFINISHED = range(4)


class Cause(IntEnum):
    """Why a penalty card was drawn. The fines are in the order of their slips."""

    CHAIN, CHALLENGE = range(2)
    MISSED_UNO, FALSE_UNO, WRONG_CARD_AFTER_DRAW, MISPLAY, SLOW_PLAY, FALSE_JUMP, ADVICE = range(2, 9)
    CARD = 9  # a `draws` effect


class Feature(Flag):
    """What a request must have for some metrics to be given."""

    NONE = 0
    KNOCKOUTS = auto()
    FLIPS = auto()
    CARD_DRAWS = auto()
    DRAMA = auto()


class Counts(Packed):
    # Metrics: each has a histogram, and a row in stats/metrics.py.
    turns: int
    cards_played: int
    cards_drawn: int
    penalty_cards: int
    penalties_played: int
    reshuffles: int
    jumps: int
    points: int
    seconds: int
    biggest_hand: int
    biggest_penalty: int
    games: int
    # Metrics that need a `Feature`, which most games do not tally.
    knockouts: int
    flips: int
    lead_changes: int
    comeback: int
    final_lead: int
    near_misses: int
    choice_turns: int
    stuck_turns: int
    challenges: int
    challenges_won: int
    bluffs: int
    longest_wait: int
    # Breakdowns: each has a mean.
    penalty_cards_by_cause: Annotated[Array[int], len(Cause)]
    penalty_cards_by_seat: Annotated[Array[int], SEATS]
    # Breakdowns that most runs have no use for.
    place_by_seat: Annotated[Array[int], SEATS]
    points_left_by_player: Annotated[Array[int], SEATS]
    # Shares: only their sums are kept. A match's wins are in WHOLE_WINs, and its seats those of its first game.
    wins_by_seat: Annotated[Array[int], SEATS]
    wins_by_player: Annotated[Array[int], SEATS]
    last_standing: int  # won by the last seat at the table
    won: int
    void: int
    unfinished: int


WHOLE_WIN = 2520  # any number of tied winners divides it

COLUMNS = columns_of(Counts)
HIGHEST_IN_A_MATCH = ("biggest_hand", "biggest_penalty", "comeback", "final_lead", "longest_wait")  # others add up
MAXIMA = sum(1 << COLUMNS[name].start for name in HIGHEST_IN_A_MATCH)

# How many columns can have histograms and usually do, how many usually have means and can, and how many there are.
METRICS = COLUMNS["penalty_cards_by_cause"].start
USUAL_METRICS = COLUMNS["knockouts"].start
USUAL_MEANS = COLUMNS["place_by_seat"].start
MEANS = COLUMNS["wins_by_seat"].start
WIDTH = COLUMNS["unfinished"].stop
METRIC_NAMES = tuple(COLUMNS)[:METRICS]


class CountsByNumber(Packed):
    """Counts, read by number instead of by name."""

    columns: Annotated[Array[int], WIDTH, Access.OVERLAID]
