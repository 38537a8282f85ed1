"""A digest of many tallies, for comparing ways to compile the engine.

As a program it prints those of the builds named, as JSON.
"""

import hashlib
import json
import re
import sys

import numba

from tests.engine import extremes
from tests.engine.audit import played
from tests.engine.random_jobs import job_of, random_job
from unosim.engine.compiler.records import Build
from unosim.engine.table.deck_setup import build_for
from unosim.run.machine_code import engine

FLOATS = re.compile(r"(?<![\w.%@\"])(?:half|float|double|x86_fp80|fp128)(?![\w.:\"])")


def digest(tally):
    parts = (tally.batches.tolist(), tally.squares, tally.bins.tolist(), tally.bin_counts.tolist(), tally.most)
    cards = None if tally.cards is None else tally.cards.tolist()
    return hashlib.sha256(repr((*parts, tally.first_void, tally.first_unfinished, cards)).encode()).hexdigest()


def fingerprint(builds):
    jobs = [(job_of(base, "casual", players), 2000) for base in ("tang", "official") for players in (2, 4, 10)]
    jobs += [(random_job(seed), 100) for seed in range(300)]
    jobs += [(random_job(seed, matches=True), 3) for seed in range(300, 350)]
    jobs += [(job, 3) for job in (*extremes.EXTREME_GAMES, extremes.MOST_POINTS)]
    return [digest(played(job, games).tally) for job, games in jobs if build_for(job.rule_set.rules.deck) in builds]


def llvm_code(dispatcher):
    """Numba's own `inspect_llvm` has nothing to show of a function from the cache."""
    [overload] = dispatcher.overloads.values()
    return str(overload.library._get_module_for_linking())


def lines_with_floats(dispatcher):
    code = llvm_code(dispatcher)
    assert "define" in code
    return [line for line in code.splitlines() if FLOATS.search(line)]


def plain_copy(dispatcher):
    """The size in LLVM instructions of the turns of plain games, and the kernels that they call."""
    code = llvm_code(dispatcher)
    body = re.search(r"^define [^\n]*game\._take_plain_turns_small\(.*?^}", code, re.MULTILINE | re.DOTALL)[0]
    instructions = re.findall(r"^  \S.*", body, re.MULTILINE)
    calls = re.findall(r"call .*@unosim[\w.]*\.(\w+)_small\(", body)
    slow = [line for line in instructions if re.search(r"\b(alloca|[su]div|[su]rem)\b", line)]
    return {"instructions": len(instructions), "calls": sorted(set(calls)), "slow": slow}


if __name__ == "__main__":
    builds = [Build[name] for name in sys.argv[1:]]
    floats = [line for build in builds for line in lines_with_floats(engine(build).dispatcher)]
    hot = {} if numba.config.BOUNDSCHECK else {"plain": plain_copy(engine().dispatcher)}
    print(json.dumps({"tallies": fingerprint(builds), "floats": floats} | hot))
