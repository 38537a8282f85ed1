"""`manifest.json`: a plan with every rule set and script resolved, so that a folder needs no other file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from unosim.engine.tallies.counts import Feature
from unosim.errors import InputError, quoted
from unosim.reading import bundled
from unosim.release import ENGINE, RELEASE
from unosim.request.options import MAX_GAMES, MAX_SEED, Precision, read_slot
from unosim.request.plan import Plan, details_from_json, details_to_json
from unosim.rules.expression import RuleSet
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.stats.metrics import COUNTED_METRICS
from unosim.store.schema import MANIFEST, Damage, Schema, reading
from unosim.strategy.behaviour import DECISIONS, SLIPS, Decider
from unosim.strategy.function import MARK, StoredFunction
from unosim.strategy.handicap import handicapped, why_not_dealt
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.policy import Policy, Practice, policy_content, policy_from
from unosim.strategy.script import LEARNED, Strategy, deciders_of, lines_of, rate_of, with_decisions

FORMAT = "unosim results"
FORMAT_VERSION = 1
PLAYED = ("rule_sets", "scripts", "lineups", "jobs")
REFERENCES = {"rule_set", "lineup", "policy"}  # a job has these only by their place or mark
CHECKED = ("run", "request", *PLAYED)
FIRST_SAVED_METRICS = [
    *("turns", "cards_played", "cards_drawn", "penalty_cards", "penalties_played", "reshuffles", "jumps", "points"),
    *("minutes", "biggest_hand", "biggest_penalty"),
]

Place = Annotated[int, Field(ge=0)]


class _Target(BaseModel):
    metric: str
    half_width: float = Field(gt=0)
    relative: bool


class _Request(BaseModel):
    command: str
    count: int = Field(ge=1, le=MAX_GAMES)
    slot: float | str | None
    precision: list[_Target]
    save_games: bool
    saved_metrics: list[str]
    order: list[Place] | None
    details: dict[str, Any]


class _RuleSet(BaseModel):
    name: str
    base: str
    descriptions: dict[str, str]
    notices: list[str]
    keys: dict[str, Any]


class _Lineup(BaseModel):
    typed: str
    scripts: list[Place]
    names: list[str]
    seating: Literal["fixed", "shuffle", "rotate"]
    handicap: list[int] = []


class _Job(BaseModel):
    rule_set: Place
    lineup: Place
    seed: int = Field(ge=0, le=MAX_SEED)
    matches: bool
    drama: bool
    worth: bool
    pools_numbers: bool
    policy: str | None = None
    trial: str = ""


class _Layout(BaseModel):
    release: str
    engine: str
    run: str
    counted: list[str]
    request: _Request
    rule_sets: list[_RuleSet]
    scripts: list[dict[str, Any]]
    lineups: list[_Lineup]
    jobs: list[_Job] = Field(min_length=1)
    policies: list[dict[str, Any]] = []


@dataclass(frozen=True)
class Manifest:
    plan: Plan
    release: str
    engine: str
    run: str
    """The files that belong to this folder have this mark."""
    schema: Schema
    numbers: tuple[int, ...]
    """Each job of the plan has this number in the files, and keeps it when the folder grows."""

    def jobs_by_number(self) -> list[Job]:
        return _by_number(self.plan, self.numbers)


def _by_number(plan: Plan, numbers: Sequence[int]) -> list[Job]:
    return [job for _, job in sorted(zip(numbers, plan.jobs, strict=True))]


def script_in_full(strategy: Strategy, schema: Schema) -> dict[str, Any]:
    """Spell a script out, with nothing left to `extends`, whose scripts may change."""
    listed = schema.script_keys
    lines = {key: list(map(str, lines_of(strategy, decision))) for key, decision in DECISIONS.items() if key in listed}
    slips = {key: rate_of(strategy, slip) for key, slip in SLIPS.items() if key in listed}
    deciders = {decision.name.lower(): decider.mark for decision, decider in sorted(deciders_of(strategy).items())}
    return {**lines, "slips": slips, **({"deciders": deciders} if deciders else {})}


def encode_manifest(plan: Plan, schema: Schema, numbers: Sequence[int], run: str | None) -> tuple[Manifest, bytes]:
    """Return a manifest and its file's bytes. A run that has no mark yet gets one from what it plays."""
    rule_sets: dict[RuleSet, int] = {}
    lineups: dict[Lineup, int] = {}
    scripts: dict[Strategy, int] = {}
    jobs = [
        {
            "rule_set": rule_sets.setdefault(job.rule_set, len(rule_sets)),
            "lineup": lineups.setdefault(job.lineup, len(lineups)),
            **{name: getattr(job, name) for name in _Job.model_fields if name not in {*REFERENCES, "trial"}},
            **({"trial": job.trial} if job.trial else {}),
            **({"policy": job.policy.mark} if job.policy else {}),
        }
        for job in _by_number(plan, numbers)
    ]
    seated = [
        {
            "typed": lineup.typed,
            "scripts": [scripts.setdefault(strategy, len(scripts)) for strategy in lineup.strategies],
            "names": lineup.names,
            "seating": lineup.seating.name.lower(),
            **({"handicap": lineup.handicap} if lineup.handicap else {}),
        }
        for lineup in lineups
    ]
    content: dict[str, Any] = {
        "request": {
            "command": plan.command,
            "count": plan.count,
            "slot": plan.slot and (str(plan.slot) if plan.slot.shortest else plan.slot.longest),
            "precision": [vars(target) for target in plan.precision],
            "save_games": plan.saves_games,
            "saved_metrics": schema.saved_metrics,
            "order": None if list(numbers) == sorted(numbers) else numbers,
            "details": json.loads(json.dumps(details_to_json(plan))),  # as they will be read
        },
        "rule_sets": list(map(_stored_rule_set, rule_sets)),
        "scripts": [
            {"name": script.name, "description": script.description, **script_in_full(script, schema)}
            for script in scripts
        ],
        "lineups": seated,
        "jobs": jobs,
        "counted": schema.counted,
    }
    deciders = (decider for script in scripts for decider in deciders_of(script).values())
    if policies := [found for found in (*deciders, *(job.policy for job in plan.jobs)) if isinstance(found, Policy)]:
        content["policies"] = list(map(policy_content, dict.fromkeys(policies)))
    run = run or _digest([ENGINE, *(content[key] for key in PLAYED)])
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "release": RELEASE, "engine": ENGINE, "run": run}
    text = json.dumps({**head, "checksum": checksum(head | content), **content}, indent=2, ensure_ascii=False)
    return Manifest(plan, RELEASE, ENGINE, run, schema, tuple(numbers)), f"{text}\n".encode(errors="backslashreplace")


def _stored_rule_set(rule_set: RuleSet) -> dict[str, Any]:
    return {
        "name": rule_set.name,
        "base": rule_set.base,
        "descriptions": dict(rule_set.descriptions),
        "notices": rule_set.notices,
        # With every card spelt out, so that editing a bundled card never changes what a folder means.
        "keys": dict(sorted((rule_set.rules.by_key() | rule_set.rules.definitions_by_key()).items())),
    }


def checksum(stored: dict[str, Any]) -> str:
    return _digest([stored[key] for key in CHECKED])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


def read_json(folder: Path) -> dict[str, Any] | None:
    """Return the manifest as it stands, or None if it is another program's."""
    with reading(folder / MANIFEST) as file:
        stored = json.load(file)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        return None
    if type(version := stored.get("format_version")) is int and version > FORMAT_VERSION:
        raise InputError(  # even with `overwrite`, since this release cannot tell which files are its own
            f"{quoted(folder)} has the newer `format_version` {quoted(version)}, and unosim {RELEASE} knows only "
            f"version {FORMAT_VERSION}. Upgrade unosim to use it."
        )
    return stored


def read_manifest(folder: Path) -> Manifest:
    stored = read_json(folder)
    if stored is None:
        raise Damage(f"`{MANIFEST}` is not unosim's")
    try:
        if stored["format_version"] != FORMAT_VERSION or stored["checksum"] != checksum(stored):
            raise Damage(f"`{MANIFEST}` has been changed since unosim wrote it")
        layout = _Layout.model_validate(_migrated(stored), strict=True)
        numbers = tuple(layout.request.order or range(len(layout.jobs)))
        if sorted(numbers) != list(range(len(layout.jobs))):
            raise Damage(f"the `order` in `{MANIFEST}` does not list each job once")
        plan = _plan(layout, numbers)
        return Manifest(plan, layout.release, layout.engine, layout.run, _schema(layout, plan), numbers)
    except InputError as error:
        if layout.release == RELEASE:
            raise Damage(f"in `{MANIFEST}`: {str(error).rstrip('.')}") from None
        raise InputError(
            f"{quoted(folder)} was written by unosim {quoted(layout.release)}, and holds what {RELEASE} does not know. "
            f"{error}"
        ) from None
    except (LookupError, TypeError, ValueError):
        raise Damage(f"`{MANIFEST}` lacks an entry, or has one of the wrong kind") from None


def _migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """Bring a manifest of an earlier release to today's form. `Rules.from_keys` switches off each key that it lacks."""
    request = {"saved_metrics": FIRST_SAVED_METRICS if stored["request"]["save_games"] else [], "order": None}
    jobs = [{"drama": False, "worth": False, "pools_numbers": "worth" in job} | job for job in stored["jobs"]]
    return stored | {"request": request | stored["request"], "jobs": jobs}


def _schema(layout: _Layout, plan: Plan) -> Schema:
    """What needs a feature that the plan lacks was 0 in every game, so it counts as counted."""
    needs = {metric.field: metric.needs for metric in COUNTED_METRICS.values() if metric.needs}
    needs |= {"last_standing": Feature.KNOCKOUTS, "penalty_cards_by_cause.card": Feature.CARD_DRAWS}
    counted = dict.fromkeys([*layout.counted, *(name for name in needs if needs[name] not in plan.features)])
    script = layout.scripts[0]
    return Schema(tuple(counted), tuple(layout.request.saved_metrics), frozenset([*script, *script["slips"]]))


def _plan(layout: _Layout, numbers: Sequence[int]) -> Plan:
    """Everything goes through the checks that a user's input meets."""
    rule_sets = list(map(_rule_set, layout.rule_sets))
    policies = {policy.mark: policy for policy in map(policy_from, layout.policies)}
    scripts = [_script(keys, policies) for keys in layout.scripts]
    lineups = [_lineup(stored, scripts) for stored in layout.lineups]
    jobs = tuple(
        Job(
            rule_sets[job.rule_set],
            lineups[job.lineup],
            policy=policies[job.policy] if job.policy else None,
            **job.model_dump(exclude=REFERENCES),
        )
        for job in (layout.jobs[number] for number in numbers)
    )
    for job in jobs:
        if why_not_dealt(job.rule_set.rules, job.lineup) or len(job.lineup.names) not in (0, job.players):
            raise InputError(f"{quoted(job.rule_set.name)} cannot seat the line-up {quoted(job.lineup.label)}.")
    request = layout.request
    targets = tuple(Precision(target.metric, target.half_width, target.relative) for target in request.precision)
    slot = read_slot(request.slot)
    details = details_from_json(request.command, request.details)
    return Plan(request.command, jobs, request.count, slot, targets, request.save_games, details)


def _script(stored: dict[str, Any], policies: Mapping[str, Policy]) -> Strategy:
    keys = {**stored, "extends": "casual"}
    known: dict[str, Decider] = {LEARNED: Practice.AT_THE_TABLE, **policies}
    marks = keys.pop("deciders", {})
    known |= {mark: StoredFunction(mark) for mark in marks.values() if str(mark).startswith(MARK)}
    deciders = {DECISIONS[key]: known[mark] for key, mark in marks.items()}
    return with_decisions(Strategy(**keys), deciders)


def _rule_set(stored: _RuleSet) -> RuleSet:
    if stored.base not in bundled("rules"):
        raise InputError(f"There is no base {quoted(stored.base)}.")
    rules, descriptions = Rules.from_keys(stored.keys), tuple(stored.descriptions.items())
    return RuleSet(stored.name, rules, descriptions=descriptions, notices=tuple(stored.notices), base=stored.base)


def _lineup(stored: _Lineup, scripts: list[Strategy]) -> Lineup:
    strategies = tuple(scripts[place] for place in stored.scripts)
    if stored.handicap and not len(stored.handicap) == len(stored.names) == len(strategies):
        raise InputError(f"The handicap of {quoted(stored.typed)} does not have one number for each player.")
    lineup = Lineup(stored.typed, strategies, tuple(stored.names), Seating[stored.seating.upper()])
    return handicapped(lineup, tuple(stored.handicap))
