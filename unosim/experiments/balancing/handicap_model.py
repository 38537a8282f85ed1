"""A guess at the figures of handicaps that have not been played, from those that have. It only picks what to play.

Each player has a strength for each size of hand, and wins are shared by strength. The curves are smooth, but may
rise and fall, since fewer cards do not help under all rules.
"""

from collections.abc import Sequence

import numpy as np

from unosim.experiments.balancing.space import largest_hand
from unosim.request.goals import EVEN, Goal
from unosim.run.tally import Integers
from unosim.stats.jackknife import Floats
from unosim.summaries.standings import Reading, Standing

MAX_KNOTS = 24
BEND = 0.6  # how much a curve's slope is expected to drift, against the logarithm of the hand
MISFIT = 0.01  # the model's own error at the most even table
MISFIT_BY_UNEVENNESS = 0.15  # it need not fit tables that nobody would choose
SAFETY = 0.01  # the part of a target by which to stay inside it


class HandicapModel:
    """It is fitted to standings of one rule set that have won games. A table of hands has a row for each handicap."""

    def __init__(self, standings: Sequence[Standing]) -> None:
        job = standings[0].candidate.jobs[0]
        rules, self._teams, self._players = job.rule_set.rules, job.teams, np.arange(job.players)
        self._basis, bends = _smooth_curves(largest_hand(rules, job.players))
        self._penalty = np.kron(np.eye(job.players), bends.T @ bends + 1e-4 * np.eye(bends.shape[1]))
        hands = np.array([standing.candidate.jobs[0].hands for standing in standings])
        by_player = self._basis[hands]

        wins = np.array([[_wins(reading) for reading in standing.by_goal[EVEN]] for standing in standings])
        spread = np.log(wins).std(axis=1)
        misfit = MISFIT + MISFIT_BY_UNEVENNESS * (spread - spread.min())
        self._strengths = self._fit_strengths(by_player, np.log(wins), 1 / (1 / wins + misfit[:, None] ** 2))

        self._targets: list[tuple[Goal, Floats]] = []
        for readings in zip(*(standing.readings for standing in standings), strict=True):
            goal = readings[0].goal
            if goal.name != EVEN and any(reading.gap() for reading in readings):
                values, errors = np.array([reading.value[:2] for reading in readings]).T / goal.scale
                weights = np.nan_to_num(1 / (errors**2 + misfit**2))
                curves = self._fit(by_player.reshape(len(hands), -1), np.nan_to_num(values), weights)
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
        curves: Floats = at_knots.reshape(len(self._players), -1) @ self._basis.T
        return curves

    def distances(self, hands: Integers) -> Floats:
        """Predict how far each player or team is from an equal share."""
        strengths = self._strengths[self._players, hands].reshape(len(hands), -1, self._teams).sum(axis=1)
        odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        distances: Floats = np.abs(odds / odds.sum(axis=1, keepdims=True) - 1 / self._teams)
        return distances

    def misses(self, hands: Integers) -> Floats:
        """Predict by how much the targets are missed, each as a part of its bound, added up."""
        total = np.zeros(len(hands))
        for goal, curves in self._targets:
            values = curves[self._players, hands].sum(axis=1)
            total += np.maximum(0, SAFETY + np.maximum(goal.least - values, values - goal.most) / goal.scale)
        return total


def _wins(reading: Reading) -> float:
    return reading.value.estimate * reading.value.n + 0.5  # so that a player without a win has a logarithm


def _smooth_curves(largest: int) -> tuple[Floats, Floats]:
    """Return what each size of hand takes from the value at each knot, and the bend at each knot in units of `BEND`."""
    knots = np.log(np.unique(np.geomspace(1, largest, MAX_KNOTS).round()))
    sizes = np.log(np.arange(largest + 1).clip(1))
    basis = np.array([np.interp(sizes, knots, unit) for unit in np.eye(len(knots))]).T
    widths = np.diff(knots)[:, None]
    slopes = np.diff(np.eye(len(knots)), axis=0) / widths
    return basis, np.diff(slopes, axis=0) / (BEND * np.sqrt((widths[1:] + widths[:-1]) / 2))
