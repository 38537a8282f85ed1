"""Made-up games whose true figures are known, tallied as the engine would. No test here depends on what it deals."""

from dataclasses import dataclass

import numpy as np

from unosim.engine.tallies.counts import COLUMNS, MEANS, METRICS, WIDTH
from unosim.engine.tallies.sheet import BATCHES
from unosim.request.arguments import Request
from unosim.rules.expression import parse_rules
from unosim.run.job import Job
from unosim.run.tally import Tally

SIZE = 50_000
RESAMPLES = 2_000


def job(rules="tang", players=4):
    return Job(parse_rules(rules), Request({"players": players}, 1).lineups[0], 0)


ARMS = [job(f"tang+deal.cards={cards}") for cards in range(3, 9)]


@dataclass(frozen=True)
class Pool:
    """A population of games. A resample picks from it with replacement, so its own figures are the truth."""

    turns: np.ndarray
    winners: np.ndarray
    void: np.ndarray

    @classmethod
    def made_up(cls, rng, mean=46.0, shares=(0.25,) * 4, void=0.02):
        turns = 10 + rng.negative_binomial(2, 2 / (2 + mean - 10), SIZE)  # as skewed as real games
        return cls(turns, rng.choice(len(shares), SIZE, p=shares), rng.random(SIZE) < void)

    def mixed_with(self, other, share, rng):
        """The same seeds under a rule that changes this share of the games."""
        changed = rng.random(SIZE) < share
        return Pool(*(np.where(changed, b, a) for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    def shuffled(self, share, rng):
        """Other games from the same seeds, but the very same population."""
        order, moved = np.arange(SIZE), np.flatnonzero(rng.random(SIZE) < share)
        order[moved] = rng.permutation(moved)
        return Pool(self.turns[order], self.winners[order], self.void[order])

    def truth(self):
        turns, winners = self.turns[~self.void], self.winners[~self.void]
        shares = np.bincount(winners) / len(winners)
        return {
            "turns": turns.mean(),
            "win_rate": shares[0],
            "void_rate": self.void.mean(),
            "seat_imbalance": np.sqrt(np.mean((shares * len(shares) - 1) ** 2)),
        } | {f"turns_p{q}": np.quantile(turns, q / 100, method="inverted_cdf") for q in (50, 90, 99)}

    def tally(self, picks):
        """Of these games, the first of which falls in batch 0."""
        void = self.void[picks]
        won = np.flatnonzero(~void)
        turns, winners, won = self.turns[picks[won]], self.winners[picks[won]], won % BATCHES
        batches, squares = np.zeros((BATCHES, WIDTH), np.int64), [0] * MEANS
        batches[:, COLUMNS["turns"].start] = np.bincount(won, turns, BATCHES)
        batches[:, COLUMNS["won"].start] = np.bincount(won, minlength=BATCHES)
        batches[:, COLUMNS["void"].start] = np.bincount(np.flatnonzero(void) % BATCHES, minlength=BATCHES)
        batches[:, COLUMNS["wins_by_seat"]] = np.bincount(10 * won + winners, minlength=10 * BATCHES).reshape(-1, 10)
        squares[COLUMNS["turns"].start] = int(turns @ turns)
        counts = np.bincount(turns)
        values = np.flatnonzero(counts)
        return Tally(batches, tuple(squares), values * METRICS + COLUMNS["turns"].start, counts[values])


def resampled(pools, games, rng, resamples=RESAMPLES):
    """For each resample, an arm for each pool, all on the same picks."""
    for _ in range(resamples):
        picks = rng.integers(SIZE, size=games)
        yield [(arm, pool.tally(picks)) for arm, pool in zip(ARMS, pools, strict=False)]
