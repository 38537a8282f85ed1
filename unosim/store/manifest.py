"""`manifest.json`: a plan with every rule set and script resolved, so that a folder needs no other file."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import PositiveFloat, StrictBool, TypeAdapter, validate_call

from unosim.engine.tallies.counts import COLUMNS, Cause, Feature
from unosim.errors import InputError, quoted
from unosim.reading import bundled
from unosim.release import ENGINE, RELEASE
from unosim.request.options import Precision, read_games, read_seed, read_slot
from unosim.request.plan import Plan, details_from_json, details_to_json
from unosim.rules.expression import RuleSet
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.stats.figures import metric_columns
from unosim.stats.metrics import COUNTED_METRICS
from unosim.store import MANIFEST, Damage, reading
from unosim.strategy.behaviour import DECISIONS, SLIPS, Decider
from unosim.strategy.function import FUNCTION_MARK, StoredFunction
from unosim.strategy.lineup import Lineup, Seating, handicapped, why_not_dealt
from unosim.strategy.policy import Policy, Practice, policy_content, policy_from
from unosim.strategy.script import LEARNED, Strategy, deciders_of, lines_of, rate_of, with_decisions

FORMAT = "unosim results"
FORMAT_VERSION = 1
KEYS_OF_THE_GAMES = ("rule_sets", "scripts", "lineups", "jobs")
SWITCHES = ("matches", "drama", "worth", "pools_numbers")  # of a job
KEYS_IN_THE_CHECKSUM = ("run", "request", *KEYS_OF_THE_GAMES)
FIRST_SAVED_METRICS = [
    *("turns", "cards_played", "cards_drawn", "penalty_cards", "penalties_played", "reshuffles", "jumps", "points"),
    *("minutes", "biggest_hand", "biggest_penalty"),
]
TEXTS, TRUTHS = TypeAdapter(tuple[str, ...]), TypeAdapter(dict[str, StrictBool])
checks_types = validate_call(config={"strict": True})


def column_names(columns: Mapping[str, slice]) -> Iterator[str]:
    for name, span in columns.items():
        size = span.stop - span.start
        groups = [cause.name.lower() for cause in Cause] if name.endswith("_by_cause") else range(1, size + 1)
        yield from [name] if size == 1 else (f"{name}.{group}" for group in groups)


TALLY_NAMES = tuple(column_names(COLUMNS))
"""The files know each column of a tally by one of these names."""


def saved_metrics(plan: Plan) -> tuple[str, ...]:
    """Return the metrics that each of the plan's games is saved with."""
    return tuple(metric_columns(plan.matches, plan.features)) if plan.saves_games else ()


@dataclass(frozen=True)
class Manifest:
    """What a folder's files hold is settled when it is started, and stays so whichever release resumes it."""

    plan: Plan
    numbers: tuple[int, ...]
    """Each job of the plan has this number in the files, and keeps it when the folder grows."""
    saved_metrics: tuple[str, ...]
    counted: tuple[str, ...] = TALLY_NAMES
    script_keys: frozenset[str] = frozenset([*DECISIONS, *SLIPS])
    """Its scripts list these decisions and slips, and no other can arise in its games."""
    run: str = ""
    """The files that belong to this folder have this mark. It is given when the manifest is first encoded."""
    release: str = RELEASE
    engine: str = ENGINE

    @classmethod
    def for_new_folder(cls, plan: Plan) -> "Manifest":
        return cls(plan, tuple(range(len(plan.jobs))), saved_metrics(plan))

    @cached_property
    def jobs(self) -> list[Job]:
        """The jobs are listed here by their numbers."""
        return [job for _, job in sorted(zip(self.numbers, self.plan.jobs, strict=True))]

    @cached_property
    def uncounted(self) -> frozenset[int]:
        """The folder does not count these columns of a tally."""
        return frozenset(column for column, name in enumerate(TALLY_NAMES) if name not in self.counted)

    def script_in_full(self, strategy: Strategy) -> dict[str, Any]:
        """Spell a script out, with nothing left to `extends`, whose scripts may change."""
        decisions = {key: decision for key, decision in DECISIONS.items() if key in self.script_keys}
        lines = {key: list(map(str, lines_of(strategy, decision))) for key, decision in decisions.items()}
        slips = {key: rate_of(strategy, slip) for key, slip in SLIPS.items() if key in self.script_keys}
        deciders = {decision.name.lower(): decider.mark for decision, decider in sorted(deciders_of(strategy).items())}
        return {**lines, "slips": slips, **_if_any(deciders=deciders)}


def encode_manifest(manifest: Manifest) -> tuple[Manifest, bytes]:
    """Return the manifest with its mark, and its file's bytes. A new folder's mark follows from what it plays."""
    plan, numbers = manifest.plan, manifest.numbers
    rule_sets = _numbered(job.rule_set for job in manifest.jobs)
    lineups = _numbered(job.lineup for job in manifest.jobs)
    scripts = _numbered(strategy for lineup in lineups for strategy in lineup.strategies)
    deciders = (decider for script in scripts for decider in deciders_of(script).values())
    policies = _numbered(it for it in (*deciders, *(job.policy for job in plan.jobs)) if isinstance(it, Policy))
    content: dict[str, Any] = {
        "request": {
            "command": plan.command,
            "count": plan.count,
            "slot": plan.slot and (str(plan.slot) if plan.slot.shortest else plan.slot.longest),
            "precision": [vars(target) for target in plan.precision],
            "save_games": plan.saves_games,
            "saved_metrics": manifest.saved_metrics,
            "order": None if list(numbers) == sorted(numbers) else numbers,
            "details": json.loads(json.dumps(details_to_json(plan))),  # as they will be read
        },
        "rule_sets": [
            {
                "name": rule_set.name,
                "base": rule_set.base,
                "descriptions": dict(rule_set.descriptions),
                "notices": rule_set.notices,
                # With every card spelt out, so that editing a bundled card never changes what a folder means.
                "keys": dict(sorted((rule_set.rules.by_key() | rule_set.rules.definitions_by_key()).items())),
            }
            for rule_set in rule_sets
        ],
        "scripts": [{"name": it.name, "description": it.description, **manifest.script_in_full(it)} for it in scripts],
        "lineups": [
            {
                "typed": lineup.typed,
                "scripts": [scripts[strategy] for strategy in lineup.strategies],
                "names": lineup.names,
                "seating": lineup.seating.name.lower(),
                **_if_any(handicap=lineup.handicap),
            }
            for lineup in lineups
        ],
        "jobs": [
            {
                "rule_set": rule_sets[job.rule_set],
                "lineup": lineups[job.lineup],
                **{name: getattr(job, name) for name in ("seed", *SWITCHES)},
                **_if_any(trial=job.trial, policy=job.policy and job.policy.mark),
            }
            for job in manifest.jobs
        ],
        "counted": manifest.counted,
        **_if_any(policies=list(map(policy_content, policies))),
    }
    run = manifest.run or _digest([ENGINE, *(content[key] for key in KEYS_OF_THE_GAMES)])
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "release": RELEASE, "engine": ENGINE, "run": run}
    text = json.dumps({**head, "checksum": checksum(head | content), **content}, indent=2, ensure_ascii=False)
    return replace(manifest, run=run), f"{text}\n".encode(errors="backslashreplace")


def _numbered(things: Iterable[Any]) -> dict[Any, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}


def _if_any(**entries: object) -> dict[str, object]:
    return {key: value for key, value in entries.items() if value}


def checksum(stored: dict[str, Any]) -> str:
    return _digest([stored[key] for key in KEYS_IN_THE_CHECKSUM])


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
        return _manifest(stored)
    except InputError as error:
        if (release := stored.get("release")) == RELEASE:
            raise Damage(f"in `{MANIFEST}`: {str(error).rstrip('.')}") from None
        raise InputError(
            f"{quoted(folder)} was written by unosim {quoted(release)}, and holds what {RELEASE} does not know. {error}"
        ) from None
    except (LookupError, TypeError, ValueError):
        raise Damage(f"`{MANIFEST}` lacks an entry, or has one of the wrong kind") from None


def _manifest(stored: dict[str, Any]) -> Manifest:
    """Everything goes through the checks that a user's input meets. What an earlier release lacked is filled in."""
    policies = {policy.mark: policy for policy in map(policy_from, stored.get("policies", ()))}
    rule_sets = dict(enumerate(_rule_set(**entry) for entry in stored["rule_sets"]))
    scripts = dict(enumerate(_script(entry, policies) for entry in stored["scripts"]))
    lineups = dict(enumerate(_lineup([scripts[at] for at in entry["scripts"]], **entry) for entry in stored["lineups"]))
    jobs = [_job(entry, rule_sets[entry["rule_set"]], lineups[entry["lineup"]], policies) for entry in stored["jobs"]]
    request = dict(stored["request"])
    numbers = tuple(request.get("order") or range(len(jobs)))
    if not jobs or sorted(numbers) != list(range(len(jobs))):
        raise Damage(f"the `order` in `{MANIFEST}` does not list each job once")
    plan = _plan([jobs[number] for number in numbers], **request)
    saved = TEXTS.validate_python(request.get("saved_metrics", FIRST_SAVED_METRICS if plan.saves_games else ()))
    counted = tuple(dict.fromkeys([*TEXTS.validate_python(stored["counted"]), *_always_zero(plan)]))
    script_keys = frozenset([*stored["scripts"][0], *stored["scripts"][0]["slips"]])
    marks = TEXTS.validate_python([stored["run"], stored["release"], stored["engine"]])
    return Manifest(plan, numbers, saved, counted, script_keys, *marks)


def _always_zero(plan: Plan) -> list[str]:
    """What needs a feature that the plan lacks was 0 in every game, so it counts as counted."""
    needs = {metric.field: metric.needs for metric in COUNTED_METRICS.values() if metric.needs}
    needs |= {"last_standing": Feature.KNOCKOUTS, "penalty_cards_by_cause.card": Feature.CARD_DRAWS}
    return [name for name in needs if needs[name] not in plan.features]


@checks_types
def _plan(jobs: list[Any], command: str, count: int, save_games: bool, **request: Any) -> Plan:
    targets = tuple(_target(**entry) for entry in request["precision"])
    details = details_from_json(command, request["details"])
    return Plan(command, tuple(jobs), read_games(count), read_slot(request["slot"]), targets, save_games, details)


@checks_types
def _target(metric: str, half_width: PositiveFloat, relative: bool, **_: Any) -> Precision:
    return Precision(metric, half_width, relative)


def _job(stored: dict[str, Any], rule_set: RuleSet, lineup: Lineup, policies: Mapping[str, Policy]) -> Job:
    if why_not_dealt(rule_set.rules, lineup) or len(lineup.names) not in (0, len(lineup.strategies)):
        raise InputError(f"{quoted(rule_set.name)} cannot seat the line-up {quoted(lineup.label)}.")
    stored = {"drama": False, "worth": False, "pools_numbers": "worth" in stored, "trial": "", **stored}
    switches: dict[str, Any] = TRUTHS.validate_python({name: stored[name] for name in SWITCHES})
    [trial] = TEXTS.validate_python([stored["trial"]])
    policy = policies[stored["policy"]] if "policy" in stored else None
    return Job(rule_set, lineup, read_seed(stored["seed"]), policy=policy, trial=trial, **switches)


def _script(stored: dict[str, Any], policies: Mapping[str, Policy]) -> Strategy:
    keys = {**stored, "extends": "casual"}
    known: dict[str, Decider] = {LEARNED: Practice.AT_THE_TABLE, **policies}
    marks = keys.pop("deciders", {})
    known |= {mark: StoredFunction(mark) for mark in marks.values() if str(mark).startswith(FUNCTION_MARK)}
    deciders = {DECISIONS[key]: known[mark] for key, mark in marks.items()}
    return with_decisions(Strategy(**keys), deciders)


@checks_types
def _rule_set(name: str, base: str, descriptions: dict[str, str], notices: list[str], **rest: Any) -> RuleSet:
    if base not in bundled("rules"):
        raise InputError(f"There is no base {quoted(base)}.")
    rules = Rules.from_keys({**rest["keys"]})  # each key that it lacks is off
    return RuleSet(name, rules, descriptions=tuple(descriptions.items()), notices=tuple(notices), base=base)


@checks_types
def _lineup(
    seated: list[Any], typed: str, names: list[str], seating: str, handicap: Sequence[int] = (), **_: Any
) -> Lineup:
    if handicap and not len(handicap) == len(names) == len(seated):
        raise InputError(f"The handicap of {quoted(typed)} does not have one number for each player.")
    return handicapped(Lineup(typed, tuple(seated), tuple(names), Seating[seating.upper()]), tuple(handicap))
