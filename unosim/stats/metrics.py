"""The metrics, a row each. The engine counts a metric in the field of `Counts` that has its name."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from unosim.engine.tallies.counts import METRIC_NAMES, Feature


class Clauses(NamedTuple):
    """What a comparison says of a metric under each verdict. `by` is how much it changes, in percent."""

    higher: str
    lower: str
    same: str
    unclear: str

    @classmethod
    def of(cls, clause: str, higher: str, lower: str, same: str, unclear: str = "") -> "Clauses":
        """Put each of two words in the place of the clause's `*`."""
        return cls(clause.replace("*", higher), clause.replace("*", lower), same, unclear or same)

    @classmethod
    def of_count(cls, noun: str) -> "Clauses":
        same = f"{{things}} have as many {noun} as before"
        return cls.of(f"{{things}} have{{by}} * {noun}", "more", "fewer", same, f"the {noun} change")


@dataclass(frozen=True)
class Metric:
    """If the engine counts it, its mean, histogram, record game, comparison and saved column all follow from this."""

    name: str
    unit: str
    """It is a number of these. A share has none."""
    meaning: str
    """The manual says this of it."""
    label: str = ""
    """People call it this, if not by its name."""
    group: str = ""
    """It has a figure for each of these, such as each seat."""
    group_label: str = ""
    column: str = ""
    """It is read from this field of `Counts`, if not from that of its name."""
    divisor: int = 1
    """So many of what the engine counts make one unit."""
    has_quantiles: bool = False
    only_in_matches: bool = False
    needs: Feature = Feature.NONE
    more_is_better: bool = False
    clauses: Clauses | None = None
    """With these, it gets a sentence in a comparison. The sentences come in the order of the rows."""

    @property
    def field(self) -> str:
        return self.column or self.name


def _wins(name: str, meaning: str, label: str, group: str, group_label: str, only_in_matches: bool = False) -> Metric:
    return Metric(name, "", meaning, label, group, group_label, only_in_matches=only_in_matches, more_is_better=True)


_drama = partial(Metric, needs=Feature.DRAMA)

ROWS = (
    Metric(
        "minutes",
        "minute",
        "The counts, at the pace of the `pace.*` keys, which is an assumption.",
        column="seconds",
        divisor=60,
        has_quantiles=True,
        clauses=Clauses.of(
            "{things} are{by} *",
            "longer",
            "shorter",
            "{things} take as long as before",
            "{things} get longer or shorter",
        ),
    ),
    Metric(
        "turns",
        "turn",
        "Times that play came to a seat. A skip or a jump is none, nor is going on after a penalty or challenge.",
        has_quantiles=True,
        clauses=Clauses.of_count("turns"),
    ),
    Metric(
        "within_slot_rate",
        "",
        "With `--slot`: won within that time, or that range.",
        "won in the slot",
        column="seconds",
        more_is_better=True,
        clauses=Clauses.of("* {things} are won in the slot", "more", "fewer", "as many {things} fit the slot"),
    ),
    _wins("win_rate", "It went out first.", "wins by seat", "seat", "seat {} wins"),
    _wins(
        "win_rate_by_player",
        "With `--seats`. Without a name, a player goes by its place in the list.",
        "wins by player",
        "player",
        "{} wins",
    ),
    _wins("win_rate_by_team", "Team 1 has the first player.", "wins by team", "team", "team {} wins"),
    Metric("place_by_seat", "place", "With `play.to_last_place`, from 1.", group="seat", group_label="seat {} place"),
    Metric(
        "seat_imbalance",
        "",
        "How far a seat's wins typically are from a fair share, as a part of that share, less the noise.",
        clauses=Clauses.of("seats are *", "less fair", "fairer", "seats are as fair as before"),
    ),
    Metric("cards_played", "card", "Cards laid from hands, so not the start card."),
    Metric("cards_drawn", "card", "Cards drawn in ordinary turns."),
    Metric(
        "penalty_cards",
        "penalty card",
        "Cards drawn for chains, challenges, fines and `draws` effects, also after the winning card. Gifts are none.",
        clauses=Clauses.of(
            "players draw{by} * penalty cards",
            "more",
            "fewer",
            "players draw as many penalty cards as before",
            "penalty cards change",
        ),
    ),
    Metric("penalty_cards_by_seat", "card", "Those that it drew.", group="seat", group_label="seat {} penalty cards"),
    Metric(
        "penalty_cards_by_cause",
        "card",
        "`chain`, `challenge` (whoever draws), each fine, and `card` for `draws` effects.",
        group="cause",
        group_label="cards for {}",
    ),
    Metric("penalties_played", "card", "Cards laid that have a penalty, such as +2s and +4s."),
    Metric("reshuffles", "reshuffle", "Times that the discards became the stock."),
    Metric("jumps", "jump", "Jumps in. A sum counts once, and so does a pair."),
    Metric(
        "knockouts",
        "knockout",
        "Seats knocked out by `knockout.cards`.",
        needs=Feature.KNOCKOUTS,
        clauses=Clauses.of_count("knockouts"),
    ),
    Metric(
        "flips", "flip", "Times that the deck was turned over.", needs=Feature.FLIPS, clauses=Clauses.of_count("flips")
    ),
    Metric("points", "point", "The value of the hands left when the first seat went out, and each `score.knockout`."),
    Metric("biggest_hand", "card", "The most cards that one seat held."),
    Metric("biggest_penalty", "card", "The most cards that one seat drew for one chain or challenge."),
    Metric("last_standing_rate", "", "Won because all other seats or teams were knocked out.", "won by knockouts"),
    Metric("void_rate", "", "Called off: see [the end](rules.md#the-end).", "void"),
    Metric("unfinished_rate", "", "Given up as too long.", "unfinished"),
    Metric(
        "games_per_match",
        "game",
        "Games dealt, void and unfinished ones too.",
        "games",
        column="games",
        has_quantiles=True,
        only_in_matches=True,
    ),
    _wins(
        "match_win_rate",
        "Its share of finished matches. Tied winners share a win.",
        "match wins",
        "player or team",
        "{} wins",
        only_in_matches=True,
    ),
    _wins(
        "match_win_rate_by_seat",
        "The same, by its seat in the first game. `seat_imbalance` is of these.",
        "wins by first seat",
        "seat",
        "seat {} wins",
        only_in_matches=True,
    ),
    _drama(
        "lead_changes",
        "lead change",
        "How often the lead passes to another seat. A tie in between does not count.",
        more_is_better=True,
        clauses=Clauses.of(
            "the lead changes hands{by} * often", "more", "less", "the lead changes hands as often as before"
        ),
    ),
    _drama(
        "comeback",
        "card",
        "The winner's largest distance from the smallest hand, in cards.",
        "winner's comeback",
        more_is_better=True,
        clauses=Clauses.of(
            "winners come from{by} * behind", "further", "less far", "winners come from as far behind as before"
        ),
    ),
    _drama(
        "final_lead",
        "turn",
        "Turns in a row that the winner led, just before it won. A tie ends the streak.",
        "winner's final lead",
    ),
    _drama("near_misses", "near miss", "How often a hand of one card is larger a turn later.", more_is_better=True),
    _drama(
        "choice_turns",
        "turn",
        "Turns that begin with two or more different legal cards, or answers to a penalty.",
        "turns with a choice",
        more_is_better=True,
    ),
    _drama(
        "stuck_turns", "turn", "Turns that begin with none. Both count after the win too.", "turns with no legal card"
    ),
    _drama("bluffs", "bluff", "`restricted` cards laid as bluffs."),
    _drama("challenges", "challenge", "Challenges made."),
    _drama("challenges_won", "challenge", "Those that found a bluff."),
    _drama(
        "longest_wait",
        "turn",
        "The most turns, anyone's, in which one seat at the table laid no card, over the whole game.",
        clauses=Clauses.of(
            "the longest wait to lay a card is{by} *", "longer", "shorter", "players wait as long as before"
        ),
    ),
    Metric(
        "worth",
        "",
        "What one copy in the dealt hand, in place of a card picked at random, adds to the chance of winning.",
        group="card",
        group_label="worth of {}",
        more_is_better=True,
    ),
    Metric(
        "worth_practised",
        "",
        "The same at a table of `learned`.",
        group="card",
        group_label="practised worth of {}",
        more_is_better=True,
    ),
    Metric("played", "card", "Copies laid from hands.", group="card", group_label="copies of {} played"),
    Metric(
        "left",
        "card",
        "Copies in the losers' hands at scoring. The winner's partners are no losers.",
        group="card",
        group_label="copies of {} left",
    ),
)
METRICS_BY_NAME = {metric.name: metric for metric in ROWS}
_BY_FIELD = {metric.field: metric for metric in ROWS if metric.unit}
COUNTED_METRICS = {_BY_FIELD[field].name: _BY_FIELD[field] for field in METRIC_NAMES}
"""Each game has a number for these. They are in the engine's order, and a `KeyError` here is a field without a row."""
