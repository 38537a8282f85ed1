"""The engine beside hard-wired C, beside RLCard, on two threads, and with a strong script or many options.

The two sides of each ratio take turns, and the median round counts. Needs `cc`, an x86 with BMI2, and `rlcard`.
"""

import functools
import logging
import math
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import unosim

ROUNDS = 7
GAMES = 1_000_000
RLCARD_GAMES = 2_000
COUNTS = (2, 4, 10)
MANY_OPTIONS = "tang+challenge+jump-in+sum-jump+finish-on-number+wild4-on-draw2"


class Speed(NamedTuple):
    games: float  # a second
    turns_per_game: float


def engine(players: int, rules: str = "tang", strategy: str = "casual", threads: int = 1) -> Speed:
    """With every tally and the summary."""
    start = time.perf_counter()
    rows = unosim.simulate(rules, players=players, strategy=strategy, games=threads * GAMES, threads=threads).summary()
    return Speed(threads * GAMES / (time.perf_counter() - start), rows.query("metric == 'turns'")["estimate"].iloc[0])


def hardwired(program: Path, players: int) -> Speed:
    seconds, turns = map(float, subprocess.check_output([program, str(players), str(GAMES)]).split())
    return Speed(GAMES / seconds, turns)


def rlcard(players: int) -> Speed:
    """Its bare game with random legal moves: no environment, agents or encoding of states."""
    from rlcard.games.uno.game import UnoGame

    game, chance, turns, start = UnoGame(num_players=players), random.Random(0), 0, time.perf_counter()
    game.np_random.seed(0)
    for _ in range(RLCARD_GAMES):
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(chance.choice(state["legal_actions"]))
            turns += 1
    return Speed(RLCARD_GAMES / (time.perf_counter() - start), turns / RLCARD_GAMES)


def ratios(what: str, one: Callable[[int], Speed], other: Callable[[int], Speed], per_turn: bool = False) -> None:
    def rate(speed: Speed) -> float:
        return speed.games * (speed.turns_per_game if per_turn else 1)

    medians = [statistics.median(rate(one(n)) / rate(other(n)) for _ in range(ROUNDS)) for n in COUNTS]
    print(f"{what:<44}" + "".join(f"{ratio:>11,.2f}" for ratio in medians), flush=True)


def main() -> None:
    unosim.simulate(games=1)
    print(f"{'players':<44}" + "".join(f"{players:>11}" for players in COUNTS))
    rates = [statistics.median(engine(players).games for _ in range(ROUNDS)) for players in COUNTS]
    print(f"{'games a second on one thread':<44}" + "".join(f"{rate:>11,.0f}" for rate in rates))
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "hardwired")
        subprocess.run(
            ["cc", "-O3", "-march=native", Path(__file__).with_name("hardwired.c"), "-o", program], check=True
        )
        if not math.isclose(hardwired(program, 4).turns_per_game, engine(4).turns_per_game, rel_tol=0.005):
            raise SystemExit("The C program and the engine do not play the same game.")
        ratios("games a second, over hard-wired C", engine, functools.partial(hardwired, program))
    ratios("games a second, over RLCard", engine, rlcard)
    ratios("two threads over one", functools.partial(engine, threads=2), engine)
    ratios("turns a second, expert over casual", functools.partial(engine, strategy="expert"), engine, per_turn=True)
    ratios(
        "turns a second, five conventions over none",
        functools.partial(engine, rules=MANY_OPTIONS),
        engine,
        per_turn=True,
    )


if __name__ == "__main__":
    logging.getLogger("unosim").setLevel(logging.ERROR)
    main()
