"""What is asked of an engine that was compiled in another way, in a process of its own."""

import hashlib
import re
from unittest.mock import patch

from tests.advice import fuzz
from tests.engine import extremes
from tests.engine.audit import played
from tests.engine.random_jobs import job_of, random_job
from unosim.engine.compiler.records import Build
from unosim.engine.series import play_series
from unosim.engine.table import deck_setup, setup
from unosim.engine.table.deck_setup import build_for
from unosim.run import machine_code
from unosim.run.chunk import WatchedGame, table_for
from unosim.run.machine_code import engine, engine_for

FLOATS = re.compile(r"(?<![\w.%@\"])(?:half|float|double|x86_fp80|fp128)(?![\w.:\"])")


def digest(tally):
    parts = (tally.batches.tobytes(), tally.squares, tally.bins.tobytes(), tally.bin_counts.tobytes(), tally.most)
    cards = None if tally.cards is None else tally.cards.tobytes()
    return hashlib.sha256(repr((*parts, tally.first_void, tally.first_unfinished, cards)).encode()).hexdigest()


def build_of_job(job):
    return build_for(job.rule_set.rules.deck)


def plain_trials():
    """Each is a job and a number of games."""
    return [(job_of(base, "casual", players), 2000) for base in ("tang", "official") for players in (2, 4, 10)]


def trials_of(*builds):
    trials = plain_trials() + [(random_job(seed), 100) for seed in range(250)]
    trials += [(random_job(seed, matches=True), 3) for seed in range(50)]
    trials += [(job, 3) for job in (*extremes.EXTREME_GAMES, extremes.MOST_POINTS)]
    return [(job, games) for job, games in trials if build_of_job(job) in builds]


def tallies(trials):
    return [digest(played(job, games).tally) for job, games in trials]


def event_counts(trials):
    """A watched game takes another copy of the turn."""
    return [WatchedGame(job, 0).table.event_count for job, _ in trials]


def compile_fewer_builds():
    """From here on the full engine plays plain games too, and the large build every two-sided deck."""

    def larger(deck):
        return Build.LARGE_TWO_SIDED if deck.is_two_sided else build_for(deck)

    patch.object(machine_code, "FALSE_IF_PLAIN", [lambda table: True]).start()
    for module in (setup, deck_setup):
        patch.object(module, "build_for", larger).start()


def advise(seeds):
    """Returns how many typed positions were not refused."""
    for seed in seeds:
        fuzz.check_random_replay(seed)
    return fuzz.advise_at_random(seeds)


def llvm_code(dispatcher):
    """Numba's own `inspect_llvm` has nothing to show of a function from the cache."""
    [overload] = dispatcher.overloads.values()
    return str(overload.library._get_module_for_linking())


def lines_with_floats(dispatcher):
    code = llvm_code(dispatcher)
    assert "define" in code
    return [line for line in code.splitlines() if FLOATS.search(line)]


def floats_in(build):
    return lines_with_floats(engine(build, play_series).dispatcher)


def plain_turn():
    """The size in LLVM instructions of the turns of plain games, and the kernels that they call."""
    code = llvm_code(engine_for(table_for(job_of("tang", "casual", 4))).dispatcher)
    body = re.search(r"^define [^\n]*game\._take_plain_turns_plain\(.*?^}", code, re.MULTILINE | re.DOTALL)[0]
    instructions = re.findall(r"^  \S.*", body, re.MULTILINE)
    calls = re.findall(r"call .*@unosim[\w.]*\.(\w+)_plain\(", body)
    slow = [line for line in instructions if re.search(r"\b(alloca|[su]div|[su]rem)\b", line)]
    return {"instructions": len(instructions), "calls": sorted(set(calls)), "slow": slow}
