"""Reading the arguments that the public functions share: who plays, how much, and where."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from unosim.errors import InputError
from unosim.request.jobs import read_lineups, seat_jobs
from unosim.request.options import (
    USUAL_MARGIN,
    Count,
    read_count,
    read_margin,
    read_seed,
    read_slot,
    read_switch,
    read_threads,
)
from unosim.request.plan import Plan
from unosim.request.precision import USUAL_CAP, Precision, read_precision
from unosim.rules.expression import RuleSet
from unosim.run.cluster import cluster_workers, read_cluster
from unosim.run.job import Job
from unosim.run.schedule import Threads, Workers
from unosim.stats.figures import Slot
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import DEFAULT_STRATEGY

Progress: TypeAlias = Callable[[int, int], None]


@dataclass(frozen=True)
class Setup:
    """Where a plan is played and kept, as the user gave it. None of it changes a number."""

    threads: Count | None = None
    cluster: Any = None
    out: str | os.PathLike[str] | None = None
    overwrite: bool = False
    progress: Progress | None = None
    """This is called with the games played so far, and about how many there will be."""

    def __post_init__(self) -> None:
        read_threads(self.threads)
        if self.cluster is not None:
            read_cluster(self.cluster)
        if self.progress and not callable(self.progress):
            raise InputError("`progress` must be a function, which is called with the games played and their total.")

    def workers(self) -> AbstractContextManager[Workers]:
        threads = read_threads(self.threads)
        if self.cluster is None:
            return closing(Threads(threads))
        return cluster_workers(read_cluster(self.cluster), threads)


@dataclass(frozen=True)
class Request:
    """The shared arguments, checked. With a command's rule sets they make its jobs and its plan."""

    lineups: list[Lineup]
    seed: int
    count: int
    matches: bool
    drama: bool
    slot: Slot | None
    margin: float
    precision: tuple[Precision, ...]
    saves_games: bool
    setup: Setup

    def jobs(self, rule_sets: Sequence[RuleSet], lineups: Sequence[Lineup] | None = None) -> list[Job]:
        return seat_jobs(rule_sets, lineups or self.lineups, self.seed, self.matches, self.drama)

    def plan(self, command: str, jobs: Iterable[Job], details: object = None) -> Plan:
        return Plan(command, tuple(jobs), self.count, self.slot, self.precision, self.saves_games, details)


def read_request(arguments: Mapping[str, Any], usual_count: int, *, of_matches: bool = False) -> Request:
    """Check the shared arguments among a public function's `locals()`. One that it lacks has its usual value."""
    given = arguments.get
    precision, saves_games = read_precision(given("precision")), read_switch("save_games", given("save_games"))
    matches, drama = given("matches"), read_switch("drama", given("drama"))
    if drama and matches is not None:
        raise InputError("Drama is counted in single games, so `drama` cannot go with `matches`.")
    strategy, seating = given("strategy", DEFAULT_STRATEGY), given("seating", "fixed")
    return Request(
        lineups=read_lineups(given("players"), strategy, given("seats"), seating, given("handicap")),
        seed=read_seed(given("seed", 0)),
        count=read_count(given("games"), matches, saves_games, USUAL_CAP if precision else usual_count),
        matches=of_matches or matches is not None,
        drama=drama,
        slot=read_slot(given("slot")),
        margin=read_margin(USUAL_MARGIN if given("margin") is None else arguments["margin"]),
        precision=precision,
        saves_games=saves_games,
        setup=Setup(**{field.name: arguments[field.name] for field in fields(Setup) if field.name in arguments}),
    )
