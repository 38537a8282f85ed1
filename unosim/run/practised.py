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
from unosim.run.askers import has_functions
from unosim.run.job import Job
from unosim.run.practice import Progress, most_games, practise
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.policy import Policy, deck_mark, policy_content, read_policy
from unosim.strategy.script import behaviour_mark, deciders_of

PACKAGE = Path(__file__).parents[1]
SOURCES = ("engine/**/*.py", "run/askers.py", "run/practice.py", "strategy/policy.py")
"""What a policy comes to depends on this code."""

_in_memory: dict[str, Policy] = {}


def practised(
    jobs: Sequence[Job], threads: int, progress: Progress | None = None, or_else: str = "It plays without practice."
) -> list[Job]:
    """Return the jobs ready to play. Weights that were made for another deck are refused first."""
    for job in jobs:
        check_decks(job)
    keys = {job: _key(job) for job in jobs if job.practises and not job.policy}
    lacking = {key: practice_table(job) for job, key in keys.items() if not _kept(key)}
    if lacking:
        _practise_at(lacking, threads, progress)
    hopeless = (f"{cannot_practise(table)} {or_else}" for key, table in lacking.items() if not _in_memory[key].games)
    notify(*dict.fromkeys(hopeless))
    return [replace(job, policy=_in_memory[keys[job]]) if job in keys else job for job in jobs]


def _practise_at(tables: dict[str, Job], threads: int, progress: Progress | None) -> None:
    where = "its table" if len(tables) == 1 else f"each of {len(tables):,} tables"
    most = sum(map(most_games, tables.values()))
    kept = "is not kept, as a function takes part" if any(map(has_functions, tables.values())) else "is kept"
    notify(f"`learned` first practises at {where}, for up to {most:,} games in all. What it learns {kept}.")
    played: list[int] = []  # at each table so far

    def tell(done: int, total: int) -> None:
        played[-1] = done
        if progress:
            progress(sum(played), sum(played[:-1]) + total * (len(tables) - len(played) + 1))

    for key, table in tables.items():
        played.append(0)
        _in_memory[key] = policy = practise(table, threads, progress=tell)
        if policy.games and not has_functions(table):
            with suppress(OSError):  # a file that is cut short, or read while it is written, only counts as damaged
                _cache_file(key).parent.mkdir(parents=True, exist_ok=True)
                _cache_file(key).write_text(json.dumps(policy_content(policy)))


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


def _key(job: Job) -> str:
    rules, strategies = job.rule_set.rules, practice_table(job).lineup.strategies
    content = [_source_digest(), rules.by_key() | rules.definitions_by_key(), list(map(behaviour_mark, strategies))]
    key = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]
    if has_functions(job):  # they may depend on anything, so what is learned serves only the request that seated them
        key += f"-{id(job.lineup)}"
        weakref.finalize(job.lineup, _in_memory.pop, key, None)
    return key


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
