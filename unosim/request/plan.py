"""A plan: everything that was asked for, checked and resolved. It settles every number of the results."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from unosim.engine.tallies.counts import Feature
from unosim.request.grid import Combination, Factor, Grid
from unosim.request.metrics import MetricChoice
from unosim.request.options import Precision
from unosim.run.job import Job, features_of
from unosim.stats.figures import Slot


@dataclass(frozen=True)
class ComparisonDetails:
    """What `compare` holds against what. Rule sets go by their names."""

    baseline: str
    others: tuple[str, ...]
    margin: float
    without: Mapping[str, str] = field(default_factory=dict)
    """For `worth --without`, this has the card that each of the others lacks."""


@dataclass(frozen=True)
class SweepDetails:
    """What `sweep` changes in the rule set that is named `base`."""

    base: str
    grid: Grid
    margin: float
    metrics: tuple[MetricChoice, ...] = field(default=(), compare=False)
    best: int | None = field(default=None, compare=False)
    """People are shown these figures, of so many rule sets. Neither changes a row, so a folder does not keep them."""

    def name_of(self, combination: Combination) -> str:
        return self.grid.expression(self.base, combination)

    @property
    def baseline(self) -> str:
        """The name of the combination that changes nothing, which spells out the keys that are varied."""
        return self.name_of(tuple(factor.unchanged for factor in self.grid.factors))

    @cached_property
    def combinations(self) -> dict[str, Combination]:
        """The combinations that were asked for, by the name of their rule set."""
        return {self.name_of(combination): combination for combination in self.grid.combinations()}


@dataclass(frozen=True)
class Plan:
    command: str
    jobs: tuple[Job, ...]
    count: int
    """Each job plays so many games or matches. With `precision`, this is a cap."""
    slot: Slot | None = None
    precision: tuple[Precision, ...] = ()
    saves_games: bool = False
    details: Any = None
    """A command that needs more to turn tallies into rows keeps it here, in a dataclass of its own."""

    @property
    def comparison(self) -> ComparisonDetails:
        assert isinstance(self.details, ComparisonDetails)
        return self.details

    @property
    def sweep(self) -> SweepDetails:
        assert isinstance(self.details, SweepDetails)
        return self.details

    @property
    def removals(self) -> Mapping[str, str]:
        """The card that each rule set of `worth --without` lacks. Any other plan has none."""
        return self.comparison.without if self.command == "compare" else {}

    @property
    def matches(self) -> bool:
        """Whether whole matches are played, and not single games."""
        return self.jobs[0].matches

    @property
    def things(self) -> str:
        return self.jobs[0].things

    @cached_property
    def features(self) -> Feature:
        return features_of(self.jobs)

    def count_for(self, job: Job) -> int:
        return job.in_whole_deals(self.count)


def details_to_json(plan: Plan) -> dict[str, Any]:
    """Return a plan's details as a results folder keeps them."""
    if plan.command == "sweep":
        factors = [asdict(factor) | {"values": list(factor.values)} for factor in plan.sweep.grid.factors]
        return {"base": plan.sweep.base, "factors": factors, "margin": plan.sweep.margin}
    stored = asdict(plan.comparison) if plan.command == "compare" else {}
    return {key: value for key, value in stored.items() if key != "without" or value}


def details_from_json(command: str, stored: Mapping[str, Any]) -> ComparisonDetails | SweepDetails | None:
    if command == "sweep":
        return SweepDetails(stored["base"], Grid(tuple(Factor(**keys) for keys in stored["factors"])), stored["margin"])
    if command == "compare":
        return ComparisonDetails(**{**stored, "others": tuple(stored["others"])})
    return None
