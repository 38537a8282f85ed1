"""Figures cover won games only. When do the others matter?"""

import numpy as np

from unosim.run.job import Job
from unosim.run.tally import Tally

BIASING_SHARE = 0.005


def bias(job: Job, tally: Tally) -> str | None:
    """A clause that says how many games were not won, if leaving them out can move the other figures."""
    void, unfinished = tally.total("void"), tally.total("unfinished")
    hidden_turns = 0 if job.matches else unfinished * job.rule_set.rules.limits_turns  # a few long games weigh much
    if void + unfinished <= BIASING_SHARE * tally.played and hidden_turns <= BIASING_SHARE * tally.total("turns"):
        return None
    lost = {"void": void, "unfinished": unfinished}
    things = "matches" if job.matches else "games"
    return " and ".join(f"{_percent(n / tally.played)} of {things} were {name}" for name, n in lost.items() if n)


def _percent(share: float) -> str:
    digits = 2 if share < 0.99 else 8  # never round up to all
    return np.format_float_positional(100 * share, digits, fractional=False, trim="-") + "%"
