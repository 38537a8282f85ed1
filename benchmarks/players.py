"""Functions and environments, beside four `casual` players and beside RLCard's environment. Needs `rlcard`.

All is `official` with four players on one thread. The sides take turns, and the median round counts, by processor time.
"""

import logging
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import unosim
from unosim.envs import AECEnv, Env, VectorEnv

ROUNDS = 5
OTHERS = ["casual"] * 3
PEAK = """
import resource, unosim
{}
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
PLAIN_RUN = "unosim.simulate('official', players=4, games=100_000, threads=1)"
VECTOR_RUN = """
import unosim.envs
env = unosim.envs.VectorEnv('official', ['you', 'casual', 'casual', 'casual'])
env.reset(seed=0)
for _ in range(500):
    env.step(env.action_masks().argmax(1))
"""


def play(view: Any) -> Any:
    for card in view.options:
        if view.colour_of[card] >= 0:
            return card
    return view.options[0]


def most_seen(view: Any) -> Any:
    best = view.options[0]
    for card in view.options:
        if view.discards[card] + view.known[1, card] > view.discards[best]:
            best = card
    return best


def games(strategy: Any, count: int = 300_000) -> float:
    start = time.process_time()
    unosim.simulate("official", seats=[strategy, *OTHERS], games=count, threads=1)
    return count / (time.process_time() - start)


def interpreted() -> float:
    decisions = 0

    def counted(view: Any) -> Any:
        nonlocal decisions
        decisions += 1
        return play(view)

    rate = games(unosim.Strategy("mine", play=counted), 5000)
    return rate * decisions / 5000


def rlcard() -> float:
    import rlcard

    env, chance, steps = rlcard.make("uno", {"seed": 0}), np.random.default_rng(0), 0
    env.game.num_players = env.num_players = 4  # its settings offer only two
    start = time.process_time()
    for _ in range(200):
        state, _ = env.reset()
        while not env.is_over():
            legal = list(state["legal_actions"])
            state, _ = env.step(legal[int(chance.random() * len(legal))])
            steps += 1
    return steps / (time.process_time() - start)


def turn_by_turn() -> float:
    env, chance, steps = AECEnv("official", ["you"] * 4), np.random.default_rng(0), 0
    start = time.process_time()
    for seed in range(200):
        env.reset(seed)
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            legal = observation["action_mask"].nonzero()[0]
            steps += len(legal) > 0
            env.step(None if terminated or truncated else legal[int(chance.random() * len(legal))])
    return steps / (time.process_time() - start)


def single(steps: int = 30_000) -> float:
    env, chance = Env("official", ["you", *OTHERS]), np.random.default_rng(0)
    env.reset(seed=0)
    start = time.process_time()
    for _ in range(steps):
        legal = env.action_masks().nonzero()[0]
        if any(env.step(legal[int(chance.random() * len(legal))])[2:4]):
            env.reset()
    return steps / (time.process_time() - start)


def vector() -> float:
    """Time only the environment, as choosing 1,024 random actions takes about as long. A new deal is no step."""
    env, chance, steps, seconds = VectorEnv("official", ["you", *OTHERS]), np.random.default_rng(0), 0, 0.0
    masks = env.reset(seed=0)[1]["action_mask"]
    for _ in range(200):
        actions, start = (masks * chance.random(masks.shape)).argmax(1), time.process_time()
        _, _, terminated, truncated, info = env.step(actions)
        seconds += time.process_time() - start
        masks, steps = info["action_mask"], steps + int((~terminated & ~truncated).sum())
    return steps / seconds


def compare(what: str, measured: Callable[[], float], yardstick: Callable[[], float]) -> None:
    measured()  # which may compile
    rates = [(measured(), yardstick()) for _ in range(ROUNDS)]
    own, ratio = statistics.median(rate for rate, _ in rates), statistics.median(a / b for a, b in rates)
    print(f"{what:<64}{own:>11,.0f}{ratio:>8.2f}", flush=True)


def peak_megabytes(program: str) -> float:
    return int(subprocess.check_output([sys.executable, "-c", PEAK.format(program)])) / 1024


def main() -> None:
    # This comes first, because a process starts with its parent's peak.
    print(f"VectorEnv takes {peak_megabytes(VECTOR_RUN) - peak_megabytes(PLAIN_RUN):.0f} MB more than a plain run.")
    fast = unosim.Strategy("fast", play=unosim.compiled(play))
    compare("a compiled function: games a second, and times casual's", lambda: games(fast), lambda: games("casual"))
    seeing = unosim.Strategy("seeing", play=unosim.compiled(most_seen))
    compare("one that reads `discards` and `known`, likewise", lambda: games(seeing), lambda: games("casual"))
    compare("an interpreted function: decisions a second, and times RLCard's", interpreted, rlcard)
    compare("AECEnv, likewise", turn_by_turn, rlcard)
    compare("Env, likewise", single, rlcard)
    compare("VectorEnv with 1,024 games, likewise", vector, rlcard)


if __name__ == "__main__":
    logging.getLogger("unosim").setLevel(logging.ERROR)
    main()
