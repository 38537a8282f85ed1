"""Giving the `learned` seats of jobs their policies, from the user's cache or else by practice."""

import functools
import hashlib
import json
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from unosim.errors import InputError, notify, quoted
from unosim.run.functions import has_functions
from unosim.run.job import Job
from unosim.run.practice import Progress, most_games, practise
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.policy import Policy, deck_mark, policy_content, read_policy
from unosim.strategy.script import behaviour_mark, deciders_of

PACKAGE = Path(__file__).parents[1]
SOURCES = ("engine/**/*.py", "run/adam.py", "run/learners.py", "run/practice.py", "strategy/policy.py")
"""What a policy comes to depends on this code."""

_in_memory: dict[str, Policy] = {}


def practised(
    jobs: Sequence[Job], threads: int, progress: Progress | None = None, or_else: str = "It plays without practice."
) -> list[Job]:
    """Return the jobs ready to play. Weights that were made for another deck are refused first."""
    for job in jobs:
        check_decks(job)
    tables = {job: practice_table(job) for job in jobs if job.practises and not job.policy}
    keys = {job: _key(table) + _request_of(job) for job, table in tables.items()}
    policies = {key: _kept(key) for key in keys.values()}
    lacking = {key: tables[job] for job, key in keys.items() if not policies[key]}
    if lacking:
        where = "its table" if len(lacking) == 1 else f"each of {len(lacking):,} tables"
        most = sum(map(most_games, lacking.values()))
        kept = "is not kept, as a function takes part" if any(map(has_functions, lacking.values())) else "is kept"
        notify(f"`learned` first practises at {where}, for up to {most:,} games in all. What it learns {kept}.")
    finished = played = 0
    hopeless: dict[str, None] = {}

    def tell(done: int, total: int) -> None:
        nonlocal played
        played = done
        if progress:
            progress(finished + done, finished + total * len(lacking))

    for key, table in list(lacking.items()):
        policies[key] = _in_memory[key] = policy = practise(table, threads, progress=tell)
        finished += played
        del lacking[key]
        if not policy.games:
            hopeless[f"{cannot_practise(table)} {or_else}"] = None
        elif not has_functions(table):
            _save(key, policy)
    notify(*hopeless)
    return [replace(job, policy=policies[keys[job]]) if job in keys else job for job in jobs]


def cannot_practise(job: Job) -> str:
    return f"`learned` cannot practise under {quoted(job.rule_set.name)} with {job.players} players: no game was won."


def practice_table(job: Job, seed: int = 0) -> Job:
    """Leave out all that practice must not depend on, such as the order in which the players were listed."""
    strategies = job.lineup.strategies
    teams = [sorted(strategies[team :: job.teams], key=behaviour_mark) for team in range(job.teams)]
    teams.sort(key=lambda team: list(map(behaviour_mark, team)))
    in_order = tuple(strategy for members in zip(*teams, strict=True) for strategy in members)
    return Job(job.rule_set, Lineup("", in_order, seating=Seating.SHUFFLE), seed)


def check_decks(job: Job) -> None:
    for strategy in {id(strategy): strategy for strategy in job.lineup.strategies}.values():
        policies = (decider for decider in deciders_of(strategy).values() if isinstance(decider, Policy))
        if (policy := next(policies, None)) and policy.deck != deck_mark(job.rule_set.rules.deck):
            raise InputError(
                f"{quoted(strategy.name)} cannot play {quoted(job.rule_set.name)}: it has practised with another deck, "
                f"under {quoted(policy.table)}. Use `learned`, or make new weights with `unosim learn`."
            )


def _request_of(job: Job) -> str:
    """A function may depend on anything, so what is learned against one serves only the request that seated it."""
    if not has_functions(job):
        return ""
    weakref.finalize(job.lineup, _in_memory.pop, _key(practice_table(job)) + (own := f"-{id(job.lineup)}"), None)
    return own


def _key(table: Job) -> str:
    rules, strategies = table.rule_set.rules, table.lineup.strategies
    content = [_source_digest(), rules.by_key() | rules.definitions_by_key(), list(map(behaviour_mark, strategies))]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


@functools.cache
def _source_digest() -> str:
    code = (path.read_bytes() for pattern in SOURCES for path in sorted(PACKAGE.glob(pattern)))
    return hashlib.sha256(b"".join(code)).hexdigest()


def _cache_file(key: str) -> Path:
    return platformdirs.user_cache_path("unosim") / "learned" / f"{key}.json"


def _kept(key: str) -> Policy | None:
    with suppress(InputError):  # if its file is missing or damaged, it is learned again
        return _in_memory.get(key) or _in_memory.setdefault(key, read_policy(_cache_file(key)))
    return None


def _save(key: str, policy: Policy) -> None:
    """A file that is cut short, or read while it is written, only counts as damaged."""
    with suppress(OSError):
        _cache_file(key).parent.mkdir(parents=True, exist_ok=True)
        _cache_file(key).write_text(json.dumps(policy_content(policy)))
