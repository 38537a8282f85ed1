"""`worth` is the least-squares slope against the whole deck, and its interval covers as often as it claims."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from tests.stats.pools import RESAMPLES, SIZE, job
from unosim.engine.tallies.counts import COLUMNS, WIDTH
from unosim.engine.tallies.sheet import BATCHES
from unosim.run.job import Job
from unosim.run.tally import CARD_COLUMNS, Tally
from unosim.stats.worth import CARD_WIDTH, card_figures

ONE_CARD = "all-wild" + "".join(
    f"+deck.{card}=0"
    for card in ("wild_reverse", "wild_skip", "wild_skip2", "wild_draw2", "wild4", "targeted2", "swap_hands")
)
ONE_IN_TEN = f"{ONE_CARD}+deck.wild=10+deck.wild_skip=90"
TABLES = {
    "plain": (1, ()),
    "handicaps": (1, (-4, 0, 0, 5)),
    "teams": (2, ()),
    "teams with handicaps": (2, (-4, 0, 5, 5)),
}


@dataclass(frozen=True)
class Deals:
    """A population of four-player games with one card, which helps. So does a small hand, which holds fewer of it."""

    job: Job
    dealt: np.ndarray
    first_out: np.ndarray

    @classmethod
    def made_up(cls, team_size, handicap, rng, share=0.1):
        plain = job(f"{ONE_IN_TEN}+teams.size={team_size}")
        sizes = 7 + np.array(handicap or [0] * 4)
        dealt = rng.binomial(sizes, share, (SIZE, 4))
        first_out = (0.6 * dealt - 0.3 * sizes + rng.gumbel(size=dealt.shape)).argmax(axis=1)
        return cls(replace(plain, lineup=replace(plain.lineup, handicap=handicap), worth=True), dealt, first_out)

    def wins(self, picks):
        return self.first_out[picks, None] % self.job.teams == np.arange(4) % self.job.teams

    def worth(self, picks):
        """By a general solver, with an intercept for each hand size. A random card is another one 9 times in 10."""
        handicaps = np.tile(self.job.lineup.handicap or [0] * 4, len(picks))
        design = np.column_stack([self.dealt[picks].ravel(), handicaps[:, None] == np.unique(handicaps)])
        return 0.9 * np.linalg.lstsq(design, self.wins(picks).ravel() / 1, rcond=None)[0][0]

    def figure(self, picks):
        """Of a whole number of games for each batch."""
        dealt = self.dealt[picks].reshape(-1, BATCHES, 4)
        batches, card = np.zeros((BATCHES, WIDTH), np.int64), np.zeros((BATCHES, CARD_WIDTH), np.int64)
        batches[:, COLUMNS["won"]] = len(dealt)
        first_out = self.first_out[picks].reshape(-1, BATCHES, 1) == np.arange(4)
        batches[:, COLUMNS["wins_by_player"]][:, :4] = first_out.sum(axis=0)
        card[:, CARD_COLUMNS["dealt_by_player"]][:, :4] = dealt.sum(axis=0)
        card[:, CARD_COLUMNS["dealt_squares"].start] = (dealt**2).sum(axis=(0, 2))
        to_winners = dealt * self.wins(picks).reshape(dealt.shape)
        card[:, CARD_COLUMNS["dealt_to_winners"].start] = to_winners.sum(axis=(0, 2))
        *_, worth, _ = card_figures(self.job, Tally(batches, cards=np.stack([card, 0 * card], axis=1)))
        assert worth.group == "wild"
        return worth.value


@pytest.mark.parametrize("table", TABLES)
def test_the_slope_is_that_of_least_squares_within_hand_sizes(table):
    deals, picks = Deals.made_up(*TABLES[table], np.random.default_rng(1)), np.arange(8 * BATCHES)
    assert deals.figure(picks).estimate == pytest.approx(deals.worth(picks), rel=1e-9)


@pytest.mark.parametrize("table", ["plain", "teams with handicaps"])
def test_its_interval_covers(table):
    rng = np.random.default_rng(2008)
    deals = Deals.made_up(*TABLES[table], rng)
    truth = deals.worth(np.arange(SIZE))
    found = [deals.figure(rng.integers(SIZE, size=8 * BATCHES)) for _ in range(RESAMPLES)]
    assert 0.935 <= np.mean([value.low <= truth <= value.high for value in found]) <= 0.965


def test_a_card_that_was_hardly_ever_dealt_has_no_interval():
    deals = Deals.made_up(1, (), np.random.default_rng(1), share=0.002)
    value = deals.figure(np.arange(BATCHES))
    assert np.isfinite(value.estimate)
    assert np.isnan([value.se, value.low, value.high]).all()
