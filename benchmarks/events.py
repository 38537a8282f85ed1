"""Events in bulk beside plain play, on one core. The two take turns, and the median round counts."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import unosim

ROUNDS, GAMES, REPLAYED = 5, 1_000_000, 50_000


def rate(games: int, play: Callable[[], object]) -> float:
    start = time.process_time()
    play()
    return games / (time.process_time() - start)


def simulate() -> None:
    unosim.simulate("official", players=4, games=GAMES, threads=1)


def main() -> None:
    replay = unosim.replay("official", players=4, game=range(REPLAYED))
    unosim.replay().events()
    with tempfile.TemporaryDirectory() as scratch, Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        ways: dict[str, Callable[[], object]] = {
            'events(only=["laid"])': lambda: replay.events(only=["laid"]),
            "events()": replay.events,
            "save() to Parquet": lambda: replay.save(Path(scratch, "events.parquet")),
            "--format csv": lambda: nowhere.writelines(replay._text(None, "csv", None)),  # noqa: SLF001
        }
        print(f"{'official, 4 players':<24}{'games a second':>16}{'of simulate':>14}")
        for name, way in ways.items():
            rounds = [(rate(REPLAYED, way), rate(GAMES, simulate)) for _ in range(ROUNDS)]
            speed, share = statistics.median(own for own, _ in rounds), statistics.median(a / b for a, b in rounds)
            print(f"{name:<24}{speed:>16,.0f}{share:>14.3f}", flush=True)


if __name__ == "__main__":
    main()
