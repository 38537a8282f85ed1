"""What `tune` and `balance` share: rivals play the same deals in growing rounds, and ever fewer of them go on."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from unosim.request.arguments import Progress
from unosim.request.options import MAX_SEED
from unosim.run.job import Job
from unosim.run.schedule import Workers, play
from unosim.run.tally import Tally

Rival = TypeVar("Rival")


class Arena:
    """An arena plays a search's games, and counts them. The seed that was asked for is kept for the final test."""

    def __init__(self, workers: Workers, seed: int, progress: Progress | None, expected: int, final: int = 0) -> None:
        self.played, self.expected, self.final = 0, expected, final
        """For the progress bar: the search takes about `expected` games, and `final` more follow it."""
        self._workers, self._progress = workers, progress
        self._final_seed, self._seeds = seed, random.Random(f"seeds {seed}")

    def search_seed(self) -> int:
        """Return another seed each time, and never that of the final test."""
        return (self._final_seed + self._seeds.randint(1, MAX_SEED)) % (MAX_SEED + 1)

    def play(self, ranges: Mapping[Job, range]) -> dict[Job, Tally]:
        tallies: dict[Job, Tally] = {}
        for job, chunk in play(ranges, self._workers):
            tallies[job] = tallies[job] + chunk.tally if job in tallies else chunk.tally
            self.played += chunk.end - chunk.start
            if self._progress:
                self._progress(self.played, max(self.played, self.expected) + self.final)
        return tallies


def doubling(last_round: int, rounds: int) -> list[int]:
    """
    >>> doubling(1000, 4)
    [125, 250, 500, 1000]
    """
    return [max(1, last_round >> before) for before in reversed(range(rounds))]


def race(
    rivals: list[Rival],
    heat: Callable[[list[Rival], int], list[Rival]],
    rounds: Sequence[int],
    places: int,
    fewest_places: int = 1,
) -> list[Rival]:
    """Halve the rivals round by round. `heat` plays so many games, and gives those still in it, the best first."""
    for games in rounds:
        places = max(fewest_places, places // 2)
        rivals = heat(rivals, games)[:places]
    return rivals
