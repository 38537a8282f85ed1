"""Which handicaps of a rule set are tried. Ten players have 21¹⁰, so a model of the results so far picks them."""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from unosim.experiments.balancing.contest import AS_EVEN
from unosim.experiments.balancing.space import largest_hand
from unosim.request.metrics import EVEN, Goal
from unosim.run.job import Job
from unosim.run.tally import Integers
from unosim.stats.intervals import Floats
from unosim.summaries.standings import Standing

MAX_KNOTS = 24
BEND = 0.6  # how much a curve's slope is expected to drift, against the logarithm of the hand
MISFIT = 0.01  # the model's own error at the most even table
MISFIT_BY_UNEVENNESS = 0.15  # it need not fit tables that nobody would choose
SAFETY = 0.01  # the part of a target by which to stay inside it
AT_RANDOM = 32
EVENEST = 6  # so many of the most even tables are played after each guess
SMALLEST = 4  # and so many of the smallest, for each of the slacks
SLACKS = (0.5 * AS_EVEN, AS_EVEN, 1.5 * AS_EVEN, 2 * AS_EVEN)
KEPT_BY_SIZE = 4
STRIDES = (-8, -4, -2, -1, 1, 2, 4, 8)
MAX_STEPS = 40
MISS_WEIGHT = 3  # missing a target by 1% is as bad as this many points of unevenness


class HandicapModel:
    """A guess at the figures of handicaps that have not been played, fitted to one rule set's that have won games.

    Each player has a strength for each size of hand, and wins are shared by strength. The curves are smooth, but may
    rise and fall, since fewer cards do not help under all rules. A table of hands has a row for each handicap.
    """

    def __init__(self, standings: Sequence[Standing]) -> None:
        job = standings[0].candidate.jobs[0]
        rules, self._teams, self._players = job.rule_set.rules, job.teams, np.arange(job.players)
        self._basis, bends = _smooth_curves(largest_hand(rules, job.players))
        self._penalty = np.kron(np.eye(job.players), bends.T @ bends + 1e-4 * np.eye(bends.shape[1]))
        by_player = self._basis[hands_of(standings)]

        shares = [[reading.value for reading in standing.by_goal[EVEN]] for standing in standings]
        wins = np.array([[share.estimate * share.n for share in table] for table in shares]) + 0.5  # 0 has no logarithm
        spread = np.log(wins).std(axis=1)
        misfit = MISFIT + MISFIT_BY_UNEVENNESS * (spread - spread.min())
        self._strengths = self._fit_strengths(by_player, np.log(wins), 1 / (1 / wins + misfit[:, None] ** 2))

        self._targets: list[tuple[Goal, Floats]] = []
        for readings in zip(*(standing.readings for standing in standings), strict=True):
            goal = readings[0].goal
            if goal.name != EVEN and any(reading.gap() for reading in readings):
                values, errors = np.array([reading.value[:2] for reading in readings]).T / goal.scale
                weights = np.nan_to_num(1 / (errors**2 + misfit**2))
                curves = self._fit(by_player.reshape(len(standings), -1), np.nan_to_num(values), weights)
                self._targets.append((goal, curves * goal.scale))

    def _fit_strengths(self, by_player: Floats, log_wins: Floats, weights: Floats) -> Floats:
        """A team's strength is the sum of its players'. Only differences within a table tell anything."""
        in_team = self._players % self._teams == np.arange(self._teams)[:, None]
        design = (in_team[None, :, :, None] * by_player[:, None]).reshape(*log_wins.shape, -1)
        parts = weights / weights.sum(axis=1, keepdims=True)
        design -= (parts[:, :, None] * design).sum(axis=1, keepdims=True)
        centred = log_wins - (parts * log_wins).sum(axis=1, keepdims=True)
        return self._fit(design.reshape(log_wins.size, -1), centred.ravel(), weights.ravel())

    def _fit(self, design: Floats, values: Floats, weights: Floats) -> Floats:
        """Fit by penalised least squares. The result has a row for each player, and a column for each size of hand."""
        weighted = design.T * weights
        at_knots = np.linalg.solve(weighted @ design + self._penalty, weighted @ values)
        return np.asarray(at_knots.reshape(len(self._players), -1) @ self._basis.T)

    def distances(self, hands: Integers) -> Floats:
        """Predict how far each player or team is from an equal share."""
        strengths = self._strengths[self._players, hands].reshape(len(hands), -1, self._teams).sum(axis=1)
        odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        return np.asarray(np.abs(odds / odds.sum(axis=1, keepdims=True) - 1 / self._teams))

    def misses(self, hands: Integers) -> Floats:
        """Predict by how much the targets are missed, each as a part of its bound, added up."""
        total = np.zeros(len(hands))
        for goal, curves in self._targets:
            values = curves[self._players, hands].sum(axis=1)
            total += np.maximum(0, SAFETY + np.maximum(goal.least - values, values - goal.most) / goal.scale)
        return total


def _smooth_curves(largest: int) -> tuple[Floats, Floats]:
    """Return what each size of hand takes from the value at each knot, and the bend at each knot in units of `BEND`."""
    knots = np.log(np.unique(np.geomspace(1, largest, MAX_KNOTS).round()))
    sizes = np.log(np.arange(largest + 1).clip(1))
    basis = np.array([np.interp(sizes, knots, unit) for unit in np.eye(len(knots))]).T
    widths = np.diff(knots)[:, None]
    slopes = np.diff(np.eye(len(knots)), axis=0) / widths
    return basis, np.diff(slopes, axis=0) / (BEND * np.sqrt((widths[1:] + widths[:-1]) / 2))


def hands_of(standings: Iterable[Standing]) -> Integers:
    return np.array([standing.candidate.jobs[0].hands for standing in standings])


class HandTables:
    """The tables of hands that a job's rules can deal. All the players of one strategy get the same hand."""

    def __init__(self, job: Job) -> None:
        self.rules, strategies = job.rule_set.rules, job.lineup.strategies
        self.largest = largest_hand(self.rules, job.players)
        self.alike = np.array([[own == kind for own in strategies] for kind in dict.fromkeys(strategies)], np.int64)
        """This has a row for each strategy, with a 1 for each of its players."""

    def at_random(self, chance: random.Random) -> Integers:
        """Give each strategy hands from the smallest to the largest. One card matters most in a small hand."""
        sizes = np.geomspace(1, self.largest, AT_RANDOM).round().astype(int).tolist()
        return np.asarray(np.transpose([chance.sample(sizes, len(sizes)) for _ in self.alike]) @ self.alike)

    def steps_from(self, tables: Integers, strides: Iterable[int]) -> Integers:
        """Return those in which the hands of one strategy are changed."""
        moves = np.concatenate([stride * self.alike for stride in strides])
        reached: Integers = (tables[:, None] + moves).reshape(-1, tables.shape[1])
        in_range = ((reached >= 1) & (reached <= self.largest)).all(axis=1)
        return reached.compress(in_range & (reached.sum(axis=1) < self.rules.deck.size), axis=0)

    def promising(self, played: Sequence[Standing]) -> Integers:
        """Guess the most even tables, and those that move the fewest cards among the ones that are nearly as even."""
        model = HandicapModel(played)
        tables = self._best_of_each_size(model, hands_of(played))
        scores = model.distances(tables).max(axis=1) + MISS_WEIGHT * model.misses(tables)
        by_size = np.lexsort((scores, np.abs(tables - self.rules.deal_cards).sum(axis=1)))
        smallest = (by_size[scores[by_size] <= scores.min() + slack][:SMALLEST] for slack in SLACKS)
        return tables.take(np.concatenate([*smallest, np.argsort(scores, kind="stable")[:EVENEST]]), axis=0)

    def _best_of_each_size(self, model: HandicapModel, start: Integers) -> Integers:
        """Search the model with a beam, which keeps a few tables for each number of cards moved."""
        beam = new = start
        for _ in range(MAX_STEPS):
            tables = np.concatenate([beam, self.steps_from(new, STRIDES)])
            distances, moved = model.distances(tables), np.abs(tables - self.rules.deal_cards).sum(axis=1)
            # The largest distance alone would not reward a step that helps any other player.
            scores = distances.max(axis=1) + np.linalg.norm(distances, axis=1) / 2 + MISS_WEIGHT * model.misses(tables)
            order = np.lexsort((scores, moved))
            order = order[np.diff(tables[order], axis=0, prepend=0).any(axis=1)]  # equal tables are side by side
            kept = order[np.arange(len(order)) - np.searchsorted(moved[order], moved[order]) < KEPT_BY_SIZE]
            beam, new = tables[kept], tables[kept[kept >= len(beam)]]
            if not len(new):
                break
        return beam
