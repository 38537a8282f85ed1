"""A tally of games or matches: integers that merge by addition, in memory that does not grow with the games."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.engine.compiler.records import as_numpy, columns_of
from unosim.engine.table.sizes import CARD_IDS
from unosim.engine.tallies.counts import COLUMNS, MEANS, METRICS, WIDTH
from unosim.engine.tallies.sheet import BATCHES, DIGIT_BITS, Sheet
from unosim.engine.tallies.studied import CardSums

Integers: TypeAlias = NDArray[np.int64]
NONE = -1
CARD_COLUMNS = columns_of(CardSums)
NO_VALUES = np.zeros(0, np.int64)
NO_BATCHES = np.broadcast_to(np.int64(0), (BATCHES, WIDTH))


def narrowed(sums: Integers) -> NDArray[np.signedinteger[Any]]:
    """Copy these numbers, none of which is negative, into the narrowest type that holds them."""
    most = sums.max()
    return sums.astype(next(kind for kind in (np.int16, np.int32, np.int64) if most <= np.iinfo(kind).max))


def summed_bins(bins: Sequence[Integers], counts: Sequence[Integers]) -> tuple[Integers, Integers]:
    """Join histograms. Each bin that is not empty is then listed once, in rising order."""
    all_bins, all_counts = np.concatenate(bins), np.concatenate(counts)
    order = np.argsort(all_bins, kind="stable")
    order = order[all_counts[order] > 0]
    starts = np.flatnonzero(np.diff(all_bins[order], prepend=-1))
    return all_bins[order[starts]], np.add.reduceat(all_counts[order], starts)


@dataclass(frozen=True, eq=False)
class Tally:
    stored_batches: NDArray[np.signedinteger[Any]] = field(default_factory=lambda: NO_BATCHES)
    """The batches are kept in a narrow type, since they are most of a large sweep's memory."""
    squares: tuple[int, ...] = (0,) * MEANS
    bins: Integers = field(default_factory=lambda: NO_VALUES)
    """The histograms' bins that are not empty are listed as value × METRICS + metric, in rising order."""
    bin_counts: Integers = field(default_factory=lambda: NO_VALUES)
    most: tuple[tuple[int, int], ...] = ((NONE, NONE),) * METRICS
    """Each metric has its highest value here, and the first game that reached it."""
    first_void: int = NONE
    first_unfinished: int = NONE
    uncounted: frozenset[int] = frozenset()
    """These columns have no figures, because the tally's folder does not count them."""
    cards: Integers | None = None
    """For `worth`, these are the sums by batch, by place in the job's `worth_ids`, and by column of `CARD_COLUMNS`."""

    @classmethod
    def from_sheet(cls, sheet: Sheet, card_ids: int = 0) -> "Tally":
        batches = as_numpy(sheet.batches).reshape(BATCHES, WIDTH)
        histograms = as_numpy(sheet.histogram, np.uint32).reshape(METRICS, -1)
        found = [histogram[: most + 1].nonzero()[0] for histogram, most in zip(histograms, sheet.most, strict=True)]
        metrics, values = np.repeat(range(METRICS), list(map(len, found))), np.concatenate(found)
        counts = histograms[metrics, values]
        # The engine does not add up the metrics that are always 0.
        zeros = batches[:, COLUMNS["won"]].sum() - np.bincount(metrics, counts, METRICS).astype(np.int64)
        card_sums = as_numpy(sheet.card_batches).reshape(BATCHES, CARD_IDS, -1)[:, :card_ids]
        return cls(
            narrowed(batches),
            tuple(
                sum(digit << DIGIT_BITS * place for place, digit in enumerate(digits) if digit)
                for digits in as_numpy(sheet.squares).reshape(-1, MEANS).T.tolist()
            ),
            *summed_bins([values * METRICS + metrics, np.arange(METRICS)], [counts, zeros]),
            tuple(zip(sheet.most, sheet.most_at, strict=True)),
            int(sheet.first_void),
            int(sheet.first_unfinished),
            cards=card_sums.copy() if card_ids else None,
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            narrowed(self.batches + other.batches),
            tuple(a + b for a, b in zip(self.squares, other.squares, strict=True)),
            *summed_bins([self.bins, other.bins], [self.bin_counts, other.bin_counts]),
            tuple(max(pair, key=lambda most: (most[0], -most[1])) for pair in zip(self.most, other.most, strict=True)),
            _earlier(self.first_void, other.first_void),
            _earlier(self.first_unfinished, other.first_unfinished),
            self.uncounted | other.uncounted,
            other.cards if self.cards is None else self.cards if other.cards is None else self.cards + other.cards,
        )

    def without(self, uncounted: frozenset[int]) -> "Tally":
        """Blank the columns that a folder does not count. A figure of only some games would pass for one of all."""
        if not uncounted:
            return self
        batches, kept = self.batches, ~np.isin(self.bins % METRICS, list(uncounted))
        batches[:, list(uncounted)] = 0
        return replace(
            self,
            stored_batches=narrowed(batches),
            squares=tuple(0 if place in uncounted else total for place, total in enumerate(self.squares)),
            bins=self.bins[kept],
            bin_counts=self.bin_counts[kept],
            most=tuple((NONE, NONE) if place in uncounted else most for place, most in enumerate(self.most)),
            uncounted=uncounted,
        )

    @property
    def batches(self) -> Integers:
        """The sums over won games have a row a batch, and a column for each of `COLUMNS`."""
        return self.stored_batches.astype(np.int64)

    def by_batch(self, name: str, index: int = 0) -> Integers:
        """Return a column of `Counts`, or one entry of a breakdown."""
        return self.stored_batches[:, COLUMNS[name].start + index].astype(np.int64)

    def total(self, name: str, index: int = 0) -> int:
        return sum(self.by_batch(name, index).tolist())

    @property
    def played_by_batch(self) -> Integers:
        return self.by_batch("won") + self.by_batch("void") + self.by_batch("unfinished")

    @property
    def played(self) -> int:
        return int(self.played_by_batch.sum())

    def histogram(self, name: str) -> tuple[Integers, Integers]:
        """Return a metric's values in rising order, and the games with each. BINS - 1 stands for that or more."""
        is_metric = self.bins % METRICS == COLUMNS[name].start
        return self.bins[is_metric] // METRICS, self.bin_counts[is_metric]


def _earlier(a: int, b: int) -> int:
    return max(a, b) if NONE in (a, b) else min(a, b)
