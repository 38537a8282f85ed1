"""The metrics, a row each. The engine counts a metric in the field of `Counts` that has its name."""

import re
from dataclasses import dataclass, replace
from functools import partial

from unosim.engine.tallies.counts import METRIC_NAMES, Feature


def _clauses(change: str, same: str, unclear: str = "") -> dict[str, str]:
    """Return what a comparison says under each verdict. A `change` has `[higher/lower]` words, and `by` a percent."""
    start, more, less, end = re.split(r"[\[/\]]", change)
    return {"higher": start + more + end, "lower": start + less + end, "same": same, "unclear": unclear or same}


def _more_or_fewer(noun: str) -> dict[str, str]:
    same = f"{{things}} have as many {noun} as before"
    return _clauses(f"{{things}} have{{by}} [more/fewer] {noun}", same, f"the {noun} change")


@dataclass(frozen=True, eq=False)
class Metric:
    """If the engine counts it, its mean, histogram, record game, comparison and saved column all follow from this."""

    unit: str
    """It is a number of these. A share has none."""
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
    clauses: dict[str, str] | None = None
    """With these, it gets a sentence in a comparison. The sentences come in the order of the rows."""
    name: str = ""
    """It gets this from its row."""

    @property
    def field(self) -> str:
        return self.column or self.name


_share = partial(Metric, "")
_wins = partial(Metric, "", more_is_better=True)
_drama = partial(Metric, needs=Feature.DRAMA)


class Metrics:
    """The manual's tables are made from these rows, and from the docstring under each."""

    minutes = Metric(
        "minute",
        column="seconds",
        divisor=60,
        has_quantiles=True,
        clauses=_clauses(
            "{things} are{by} [longer/shorter]", "{things} take as long as before", "{things} get longer or shorter"
        ),
    )
    """The counts, at the pace of the `pace.*` keys, which is an assumption."""
    turns = Metric("turn", has_quantiles=True, clauses=_more_or_fewer("turns"))
    """Times that play came to a seat. A skip or a jump is none, nor is going on after a penalty or challenge."""
    within_slot_rate = _share(
        "won in the slot",
        column="seconds",
        more_is_better=True,
        clauses=_clauses("[more/fewer] {things} are won in the slot", "as many {things} fit the slot"),
    )
    """With `--slot`: won within that time, or that range."""
    win_rate = _wins("wins by seat", "seat", "seat {} wins")
    """It went out first."""
    win_rate_by_player = _wins("wins by player", "player", "{} wins")
    """With `--seats`. Without a name, a player goes by its place in the list."""
    win_rate_by_team = _wins("wins by team", "team", "team {} wins")
    """Team 1 has the first player."""
    place_by_seat = Metric("place", group="seat", group_label="seat {} place")
    """With `play.to_last_place`, from 1."""
    seat_imbalance = _share(clauses=_clauses("seats are [less fair/fairer]", "seats are as fair as before"))
    """How far a seat's wins typically are from a fair share, as a part of that share, less the noise."""
    cards_played = Metric("card")
    """Cards laid from hands, so not the start card."""
    cards_drawn = Metric("card")
    """Cards drawn in ordinary turns."""
    penalty_cards = Metric(
        "penalty card",
        clauses=_clauses(
            "players draw{by} [more/fewer] penalty cards",
            "players draw as many penalty cards as before",
            "penalty cards change",
        ),
    )
    """Cards drawn for chains, challenges, fines and `draws` effects, also after the winning card. Gifts are none."""
    penalty_cards_by_seat = Metric("card", group="seat", group_label="seat {} penalty cards")
    """Those that it drew."""
    penalty_cards_by_cause = Metric("card", group="cause", group_label="cards for {}")
    """`chain`, `challenge` (whoever draws), each fine, and `card` for `draws` effects."""
    penalties_played = Metric("card")
    """Cards laid that have a penalty, such as +2s and +4s."""
    reshuffles = Metric("reshuffle")
    """Times that the discards became the stock."""
    jumps = Metric("jump")
    """Jumps in. A sum counts once, and so does a pair."""
    knockouts = Metric("knockout", needs=Feature.KNOCKOUTS, clauses=_more_or_fewer("knockouts"))
    """Seats knocked out by `knockout.cards`."""
    flips = Metric("flip", needs=Feature.FLIPS, clauses=_more_or_fewer("flips"))
    """Times that the deck was turned over."""
    points = Metric("point")
    """The value of the hands left when the first seat went out, and each `score.knockout`."""
    biggest_hand = Metric("card")
    """The most cards that one seat held."""
    biggest_penalty = Metric("card")
    """The most cards that one seat drew for one chain or challenge."""
    last_standing_rate = _share("won by knockouts")
    """Won because all other seats or teams were knocked out."""
    void_rate = _share("void")
    """Called off: see [the end](rules.md#the-end)."""
    unfinished_rate = _share("unfinished")
    """Given up as too long."""

    games_per_match = Metric("game", "games", column="games", has_quantiles=True, only_in_matches=True)
    """Games dealt, void and unfinished ones too."""
    match_win_rate = _wins("match wins", "player or team", "{} wins", only_in_matches=True)
    """Its share of finished matches. Tied winners share a win."""
    match_win_rate_by_seat = _wins("wins by first seat", "seat", "seat {} wins", only_in_matches=True)
    """The same, by its seat in the first game. `seat_imbalance` is of these."""

    lead_changes = _drama(
        "lead change",
        more_is_better=True,
        clauses=_clauses("the lead changes hands{by} [more/less] often", "the lead changes hands as often as before"),
    )
    """How often the lead passes to another seat. A tie in between does not count."""
    comeback = _drama(
        "card",
        "winner's comeback",
        more_is_better=True,
        clauses=_clauses(
            "winners come from{by} [further/less far] behind", "winners come from as far behind as before"
        ),
    )
    """The winner's largest distance from the smallest hand, in cards."""
    final_lead = _drama("turn", "winner's final lead")
    """Turns in a row that the winner led, just before it won. A tie ends the streak."""
    near_misses = _drama("near miss", more_is_better=True)
    """How often a hand of one card is larger a turn later."""
    choice_turns = _drama("turn", "turns with a choice", more_is_better=True)
    """Turns that begin with two or more different legal cards, or answers to a penalty."""
    stuck_turns = _drama("turn", "turns with no legal card")
    """Turns that begin with none. Both count after the win too."""
    bluffs = _drama("bluff")
    """`restricted` cards laid as bluffs."""
    challenges = _drama("challenge")
    """Challenges made."""
    challenges_won = _drama("challenge")
    """Those that found a bluff."""
    longest_wait = _drama(
        "turn",
        clauses=_clauses("the longest wait to lay a card is{by} [longer/shorter]", "players wait as long as before"),
    )
    """The most turns, anyone's, in which one seat at the table laid no card, over the whole game."""

    worth = _share(group="card", group_label="worth of {}", more_is_better=True)
    """What one copy in the dealt hand, in place of a card picked at random, adds to the chance of winning."""
    worth_practised = _share(group="card", group_label="practised worth of {}", more_is_better=True)
    """The same at a table of `learned`."""
    played = Metric("card", group="card", group_label="copies of {} played")
    """Copies laid from hands."""
    left = Metric("card", group="card", group_label="copies of {} left")
    """Copies in the losers' hands at scoring. The winner's partners are no losers."""


METRICS_BY_NAME = {name: replace(row, name=name) for name, row in vars(Metrics).items() if isinstance(row, Metric)}
_BY_FIELD = {metric.field: metric for metric in METRICS_BY_NAME.values() if metric.unit}
COUNTED_METRICS = {_BY_FIELD[field].name: _BY_FIELD[field] for field in METRIC_NAMES}
"""Each game has a number for these. They are in the engine's order, and a `KeyError` here is a field without a row."""
