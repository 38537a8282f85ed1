"""What a folder's files hold. It is settled when the folder is started, so that later releases can carry it on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from unosim.engine.tallies.counts import COLUMNS, METRICS_BY_NAME, Cause, Feature
from unosim.request.plan import Plan
from unosim.rules.values import Value
from unosim.run.job import Job
from unosim.run.tally import CARD_COLUMNS
from unosim.strategy.behaviour import DECISIONS, SLIPS
from unosim.summaries.saved_games import saved_metrics

LATER_KEYS: dict[str, Value] = {
    "deck.colour_names": ("red", "yellow", "green", "blue", "purple", "orange"),
    "start.wild": "play",
    "draw.limit": 0,
    "stack.any_colour": False,
    "stack.rising": False,
    "stack.limit": 0,
    "play.black_on_black": True,
    "knockout.cards": 0,
    "score.knockout": 0,
}
"""Each rule key from after release 1.0.0, with the value that plays as if it did not exist. Never change one:
it is what a folder without the key means."""

FIRST_SAVED_METRICS = (
    *("turns", "cards_played", "cards_drawn", "penalty_cards", "penalties_played", "reshuffles", "jumps", "points"),
    *("minutes", "biggest_hand", "biggest_penalty"),
)
"""Release 1.0.0 saved these with each game, and did not list them."""


def _names(columns: Mapping[str, slice]) -> Iterator[str]:
    for name, span in columns.items():
        size = span.stop - span.start
        groups = [cause.name.lower() for cause in Cause] if name.endswith("_by_cause") else range(1, size + 1)
        yield from [name] if size == 1 else (f"{name}.{group}" for group in groups)


TALLY_NAMES = tuple(_names(COLUMNS))
"""A name for each column of this release's tallies."""

NEEDS = {metric.column: metric.needs for metric in METRICS_BY_NAME.values() if metric.needs}
NEEDS |= {"last_standing": Feature.KNOCKOUTS, "penalty_cards_by_cause.card": Feature.CARD_DRAWS}
"""The names that are 0 in every game without a feature, even if nobody counted them."""


def card_sum_names(job: Job) -> list[str]:
    """A name for each sum that `worth` keeps, card by card."""
    cards = job.rule_set.rules.deck.worth_ids if job.worth else ()
    return [f"cards.{card}.{name}" for card in cards for name in _names(CARD_COLUMNS)]


@dataclass(frozen=True)
class Schema:
    counted: tuple[str, ...]
    """The names in its tallies."""
    saved_metrics: tuple[str, ...]
    """The metrics in its saved games."""
    script_keys: frozenset[str]
    """The decisions and slips that its scripts list. One that came later cannot arise in its games."""

    @classmethod
    def for_new_folder(cls, plan: Plan) -> "Schema":
        return cls(TALLY_NAMES, saved_metrics(plan), frozenset([*DECISIONS, *SLIPS]))

    def with_known_zeros(self, plan: Plan) -> "Schema":
        zeros = [name for name, needs in NEEDS.items() if needs not in plan.features and name not in self.counted]
        return replace(self, counted=(*self.counted, *zeros))

    def grown(self, held: Plan, asked: Plan) -> "Schema":
        """New jobs may meet later decisions, and may bring saved columns that are 0 in the old games."""
        never_saved = set(saved_metrics(held)) - set(self.saved_metrics)
        fresh = Schema.for_new_folder(asked)
        columns = tuple(metric for metric in fresh.saved_metrics if metric not in never_saved)
        return replace(fresh, counted=self.counted, saved_metrics=columns)

    @cached_property
    def uncounted(self) -> frozenset[int]:
        """The columns of this release's tallies that the folder does not count."""
        counted = set(self.counted)
        return frozenset(column for column, name in enumerate(TALLY_NAMES) if name not in counted)
