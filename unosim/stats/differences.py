"""Differences between jobs that played the same seeds, and differences of such differences."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
import scipy  # its `sparse` loads on first use, which spares a plain run the wait
from numpy.typing import NDArray
from scipy import special

from unosim.engine.tallies.counts import COLUMNS
from unosim.engine.tallies.sheet import BATCHES
from unosim.run.job import Job, features_of
from unosim.run.tally import Tally
from unosim.stats.figures import RATES, Figure, FigureKind, FigureSource, Slot, figures, metric_of
from unosim.stats.intervals import TAIL, Estimate, Floats, Z, imbalance_leaving_out, ratios_leaving_out

MIN_BATCHES = 30
MIN_SAME_GAMES = 100  # fewer games than this can all go the same way by luck
CLEAR_OF_ZERO = 4  # standard errors; nearer to 0, seat_imbalance bends too sharply for the jackknife
ROUNDING = 1e-13
PLAY_COLUMNS = np.r_[
    tuple(span for name, span in COLUMNS.items() if name not in ("seconds", "points", "points_left_by_player"))
]
"""These tell how the games went. The pace and the cards' points can change the others and leave the games alone."""
SIGNS = {2: (-1, 1), 4: (1, -1, -1, 1)}

Label = TypeVar("Label")
Matrix: TypeAlias = "scipy.sparse.csr_array"
Arm: TypeAlias = tuple[Job, Tally]
Block: TypeAlias = tuple[int, ...]
"""A block lists arms by number: (without, with) for a change, and (neither, first, second, both) for an interaction."""
Contrast: TypeAlias = Sequence[Block]
"""A contrast is the average over its blocks."""


class Difference(NamedTuple):
    """For an interaction, `estimate` is with both changes, and `baseline` what it would be if they simply added up."""

    metric: str
    group: str
    kind: FigureKind
    step: float
    baseline: float
    estimate: float
    difference: float
    se: float
    low: float
    high: float
    p: float
    n: int
    played: int
    practised: bool = False
    """The luck of practice is part of its error, and more games leave that as it is."""

    @property
    def change(self) -> Estimate:
        return Estimate(self.difference, self.se, self.low, self.high, self.n)

    @property
    def exists(self) -> bool:
        """A side with no won game has no mean, and one with a single won game has no seat imbalance."""
        return not math.isnan(self.difference)

    @property
    def relative(self) -> float:
        return self.difference / abs(self.baseline) if self.baseline else math.nan


def contrast(
    tallies: Mapping[Job, Tally],
    contrasts: Mapping[Label, Iterable[Sequence[str]]],
    slot: Slot | None,
    metrics: Sequence[str] | None = None,
    source: FigureSource = figures,
) -> dict[Label, dict[int, list[Difference]]]:
    """Work out each contrast at each player count. A block names rule sets, and counts where all were seated."""
    found: dict[Label, dict[int, list[Difference]]] = {key: {} for key in contrasts}
    for players in sorted({job.players for job in tallies}):
        arms = [(job, tally) for job, tally in tallies.items() if job.players == players]
        numbers = {job.rule_set.name: number for number, (job, _) in enumerate(arms)}
        seated = {
            key: [tuple(numbers[name] for name in block) for block in blocks if all(name in numbers for name in block)]
            for key, blocks in contrasts.items()
        }
        if seated := {key: blocks for key, blocks in seated.items() if blocks}:
            design = Design(arms, list(seated.values()))
            for key, values in zip(seated, design.differences(slot, metrics, source), strict=True):
                found[key][players] = values
    return {key: by_players for key, by_players in found.items() if by_players}


class Design:
    """A design has some contrasts among arms as matrices, so that a figure is worked out for all of them at once."""

    def __init__(self, arms: Sequence[Arm], contrasts: Sequence[Contrast]) -> None:
        blocks = [block for contrast in contrasts for block in contrast]
        self.sizes = np.array([len(contrast) for contrast in contrasts])
        self.signs = _matrix(blocks, [SIGNS[len(block)] for block in blocks], len(arms))
        self.owners = _marks(np.repeat(range(len(contrasts)), self.sizes), len(contrasts)).T.tocsr()
        self.changed = self.owners @ _marks([block[-1] for block in blocks], len(arms))
        self.unchanged = self.changed - self.owners @ self.signs
        self.members = self.owners @ _matrix(blocks, [[1] * len(block) for block in blocks], len(arms))
        self.practised = any(job.practises for job, _ in arms)
        self.arms = arms
        self.games = [_fingerprint(job, tally) for job, tally in arms]
        self.played = self._least(np.array([tally.played for _, tally in arms]))
        self.in_use = self.members @ np.array([tally.played_by_batch for _, tally in arms]) > 0

    def differences(
        self, slot: Slot | None = None, metrics: Collection[str] | None = None, source: FigureSource = figures
    ) -> list[list[Difference]]:
        """Return for each contrast the difference in each figure (of `metrics`) that all of its arms have."""
        panels: dict[Hashable, dict[int, Figure]] = {}
        features, found = features_of(job for job, _ in self.arms), [list[Difference]() for _ in self.sizes]
        for number, (job, tally) in enumerate(self.arms):
            for figure in source(job, tally, slot, metrics, features):
                # The step tells a team's share from that of the player with the same number.
                panels.setdefault((figure.metric, figure.group, figure.step), {})[number] = figure
        for panel in panels.values():
            for at, difference in self._of_figure(panel):
                found[at].append(difference)
        return found

    def _least(self, values: NDArray[np.generic]) -> NDArray[np.generic]:
        """Return for each contrast the least of its arms' values."""
        return np.minimum.reduceat(values[self.members.indices], self.members.indptr[:-1])

    def _of_figure(self, panel: dict[int, Figure]) -> Iterator[tuple[int, Difference]]:
        """Yield one figure's difference for each contrast, by its number, of which all arms have that figure."""
        first = next(iter(panel.values()))
        numbers = range(len(self.arms))
        by_arm = [panel.get(number, first) for number in numbers]
        estimates, errors, lows, highs, counts = np.array([figure.value for figure in by_arm]).T
        signs = self._cancelled(by_arm)
        weights = self.owners @ signs
        difference = weights @ estimates / self.sizes
        estimate, baseline = (arms @ estimates / self.sizes for arms in (self.changed, self.unchanged))
        with np.errstate(divide="ignore", invalid="ignore"):
            below, above = estimates - lows, highs - estimates
            if first.kind == FigureKind.MEAN:  # an interval that was cut to what is possible would make p too small
                uncut = special.stdtrit(counts - 1, 1 - TAIL) * errors
                below, above = (np.where(np.isclose(side, uncut), side, uncut) for side in (below, above))
            spread = self._combined(signs, difference, below, above, first)
            if all(figure.batches is not None for figure in by_arm):
                trusted, paired = self._jackknife(weights, difference, by_arm)
                spread = np.where(trusted, paired, spread)
        if first.kind in RATES:  # a share moves by 1 at most, and an interaction by 2
            farthest = self.owners @ self.signs.maximum(0).sum(axis=1) / self.sizes
            spread[1:3] = np.clip(spread[1:3], -farthest, farthest)
        columns = np.vstack([baseline, estimate, difference, spread]).T.tolist()
        shared = self._least(np.array([number in panel for number in numbers]))
        naming = first.metric, first.group, first.kind, first.step
        for at, (values, n, played) in enumerate(zip(columns, self._least(counts), self.played, strict=True)):
            if shared[at]:
                yield at, Difference._make((*naming, *values, int(n), int(played), self.practised))

    def _cancelled(self, by_arm: Sequence[Figure]) -> Matrix:
        """Return the blocks' signs. Arms with the same games and the same figure count as one, and cancel exactly."""
        field = metric_of(by_arm[0].metric).field
        firsts: dict[Hashable, int] = {}
        twins = []
        for number, (figure, games, (_, tally)) in enumerate(zip(by_arm, self.games, self.arms, strict=True)):
            sums = tally.by_batch(field).tobytes() if field in COLUMNS else None
            exists = not math.isnan(figure.value.estimate)
            twins.append(firsts.setdefault((games, sums, figure.value.estimate), number) if exists else number)
        signs: Matrix = self.signs @ _marks(twins, len(by_arm))
        signs.eliminate_zeros()
        return signs

    def _combined(self, signs: Matrix, difference: Floats, below: Floats, above: Floats, figure: Figure) -> Floats:
        """Combine the arms' own intervals by the MOVER method, into se, low, high and p."""
        added, taken = signs.maximum(0).power(2), signs.minimum(0).power(2)
        # Blocks share their seeds and can err alike, so averaging them must not narrow the interval.
        down, up = (
            self.owners @ np.sqrt(added @ near**2 + taken @ far**2) / self.sizes
            for near, far in ((below, above), (above, below))
        )
        towards_zero = np.where(difference > 0, down, up)
        if figure.kind == FigureKind.QUANTILE:  # an interval of one bin is no certainty
            towards_zero = np.maximum(towards_zero, figure.step / 2 / self.sizes)
        p = 2 * special.ndtr(-Z * _in_units_of(difference, towards_zero))
        return np.array([(down + up) / (2 * Z), difference - down, difference + up, p])

    def _jackknife(
        self, weights: Matrix, difference: Floats, by_arm: Sequence[Figure]
    ) -> tuple[NDArray[np.bool_], Floats]:
        """Leave each batch out of all arms in turn. Return where that can be trusted, and se, low, high and p."""
        sums, counts, shifts = np.array([_by_batch(figure) for figure in by_arm]).transpose(1, 0, 2)
        gaps = abs(weights @ sums)
        differing = (gaps > ROUNDING * (abs(weights) @ sums)).sum(axis=1)
        if by_arm[0].kind in RATES:  # from never to nearly always, it is agreement that is rare
            differing = np.minimum(differing, (2 * gaps < abs(weights) @ counts).sum(axis=1))
        batches = self.in_use.sum(axis=1)
        moved = np.where(self.in_use, weights @ shifts, 0) / self.sizes[:, None]
        deviations = np.where(self.in_use, moved - (moved.sum(axis=1) / batches)[:, None], 0)
        se = np.sqrt((batches - 1) / batches * (deviations**2).sum(axis=1))
        half_width = special.stdtrit(batches - 1, 1 - TAIL) * se
        p = 2 * special.stdtr(batches - 1, -_in_units_of(difference, se))
        trusted = (differing >= MIN_BATCHES) & np.isfinite(se)
        return trusted, np.array([se, difference - half_width, difference + half_width, p])


def _fingerprint(job: Job, tally: Tally) -> int:
    """Return a number that is equal for arms whose games went the same way: equal batch sums, and equal lengths."""
    if tally.played < MIN_SAME_GAMES:
        return hash((job.rule_set.rules, job.lineup, tally.played))
    return hash(tuple(sums.tobytes() for sums in (tally.batches[:, PLAY_COLUMNS], *tally.histogram("turns"))))


def _by_batch(figure: Figure) -> tuple[Floats, Floats, Floats]:
    """Return each batch's sum and games, and how far the figure moves without it, or NaN if that would mislead."""
    assert figure.batches is not None
    (sums, counts), value = figure.batches(), figure.value
    smooth = figure.kind != FigureKind.IMBALANCE or value.estimate > CLEAR_OF_ZERO * value.se
    if not smooth or np.count_nonzero(counts) < MIN_BATCHES:
        return np.zeros(BATCHES), counts, np.full(BATCHES, math.nan)
    if figure.kind == FigureKind.IMBALANCE:
        return (sums**2).sum(axis=0), counts, imbalance_leaving_out(sums, counts) - value.estimate
    return sums, counts, ratios_leaving_out(sums, counts) - value.estimate


def _in_units_of(difference: Floats, unit: Floats) -> Floats:
    return np.where((difference == 0) & (unit == 0), 0, abs(difference) / unit)


def _matrix(columns: Sequence[Sequence[int]], values: Sequence[Sequence[int]], width: int) -> Matrix:
    rows = [row for row, entries in enumerate(columns) for _ in entries]
    return scipy.sparse.csr_array((np.concatenate(values) / 1, (rows, np.concatenate(columns))), (len(columns), width))


def _marks(columns: Sequence[int] | NDArray[np.int64], width: int) -> Matrix:
    """Return a row for each of `columns`, with a 1 there."""
    return scipy.sparse.csr_array((np.ones(len(columns)), (np.arange(len(columns)), columns)), (len(columns), width))
