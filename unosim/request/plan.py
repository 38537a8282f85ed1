"""A plan: everything that was asked for, checked and resolved. It settles every number of the results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from unosim.engine.tallies.counts import Feature
from unosim.request.precision import Precision
from unosim.run.job import Job, features_of
from unosim.stats.slot import Slot


@dataclass(frozen=True)
class Plan:
    command: str
    jobs: tuple[Job, ...]
    count: int
    """Games or matches for each job. With `precision`, a cap."""
    slot: Slot | None = None
    precision: tuple[Precision, ...] = ()
    saves_games: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)
    """What else a command needs to turn tallies into rows, ready for JSON."""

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
