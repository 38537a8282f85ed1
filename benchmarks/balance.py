"""`balance` on a family's handicaps and on a designer's targets, against playing every candidate in full.

Run `python -m benchmarks.balance`. The aim is under a minute for each on two cores.
"""

import time
from typing import Any

import unosim
from unosim.experiments.balancing.space import largest_hand
from unosim.results.runs import record_of
from unosim.summaries.standings import outcome_of

TAX = {"extends": "official", "cards": {"tax": {"does": ["others draw 1"]}}, "deck": {"tax": 2}}
REQUESTS: dict[str, dict[str, Any]] = {
    "even": {"rules": "official", "seats": "mia=novice,dad=expert,gran=casual", "even": True},
    "targets": {
        "rules": TAX,
        "players": "3-5",
        "vary": ["deck.tax=0-6", "deal.cards=5-9"],
        "toggle": "stacking,jump-in",
        "target": ["minutes_p50=6-9", "minutes_p90<15", "seat_imbalance<3%"],
    },
}


def main() -> None:
    for name, request in REQUESTS.items():
        unosim.balance(**request, games=10)  # compiling and imports do not count
        start, start_cpu = time.perf_counter(), time.process_time()
        found = unosim.balance(**request)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - start_cpu
        record = record_of(found)
        outcome, job = outcome_of(record), record.plan.jobs[0]
        handicaps = largest_hand(job.rule_set.rules, job.players) ** job.players if outcome.goals.even else 1
        candidates, played = outcome.rule_sets * handicaps, outcome.games_in_search + record.played
        in_full = candidates * len(outcome.winner.candidate.jobs) * record.plan.count
        print(f"{name}: {seconds:.1f} s ({cpu_seconds:.1f} s of CPU), meets: {found.meets}")
        print(f"  {played:,} games, on {outcome.candidates_tried:,} of {candidates:,} candidates")
        print(f"  a full sweep plays {in_full:,}, which is {in_full / played:,.1f} times as many")


if __name__ == "__main__":
    main()
