"""Each method against SciPy, or against doing it the slow way."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import unosim
from tests.stats.pools import ARMS, SIZE, Pool
from unosim.run.tally import Tally
from unosim.stats import intervals
from unosim.stats.differences import Design, Difference
from unosim.stats.figures import FigureKind, figures
from unosim.stats.verdicts import judge


@pytest.fixture
def rng():
    return np.random.default_rng(108)


def one(arms, metric, contrast=((0, 1),)):
    return Design(arms, [contrast]).differences(metrics=[metric])[0][0]


def test_a_mean_has_a_t_interval(rng):
    values = rng.integers(100, size=12)
    found = intervals.mean(int(values.sum()), int(values @ values), 12)
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize("count", [0, 1, 40, 100])
def test_a_share_has_wilsons_interval(count):
    found = intervals.share(count, 100)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(count, 100).proportion_ci(method="wilson"))


@pytest.mark.parametrize("n", [400, 1000, 54_321])
@pytest.mark.parametrize("q", [Fraction(1, 2), Fraction(9, 10), Fraction(99, 100)])
def test_a_quantile_lies_between_binomial_ranks(n, q):
    values = np.arange(1, n + 1)
    found = intervals.quantile(values, np.ones(n, np.int64), q)
    assert found.estimate == math.ceil(q * n)
    assert (found.low, found.high) == tuple(stats.quantile_test(values, p=float(q)).confidence_interval())


def test_a_quantile_past_the_histogram_is_empty():
    assert math.isnan(intervals.quantile(np.array([5, 9]), np.array([10, 90]), Fraction(1, 2), end=9).estimate)


def test_seat_imbalance_inverts_the_noncentral_chi_square():
    wins = [2700, 2550, 2400, 2350]
    chi2, found = stats.chisquare(wins).statistic, intervals.imbalance(wins, 10_000)
    assert found.estimate == pytest.approx(math.sqrt((chi2 - 3) / 9999))
    assert stats.ncx2.cdf(chi2, 3, 9999 * np.array([found.low, found.high]) ** 2) == pytest.approx([0.975, 0.025])


@pytest.mark.parametrize("games", [100, 3000])
def test_the_jackknife_leaves_each_batch_out_of_all_arms(rng, games):
    pools, picks = [Pool.made_up(rng, mean) for mean in (40, 45, 50, 70)], rng.integers(SIZE, size=games)

    def interaction(own):
        a, b, c, d = (pool.turns[own][~pool.void[own]].mean() for pool in pools)
        return (d - c) - (b - a)

    batches = min(games, 128)
    without = [interaction(picks[np.arange(games) % 128 != batch]) for batch in range(batches)]
    se, t = math.sqrt((batches - 1) * np.var(without)), stats.t(batches - 1)
    found = one([(arm, pool.tally(picks)) for arm, pool in zip(ARMS, pools, strict=False)], "turns", [(0, 1, 2, 3)])
    assert (found.difference, found.se) == pytest.approx((interaction(picks), se))
    assert found.estimate - found.baseline == pytest.approx(found.difference)
    assert found.high - found.difference == pytest.approx(t.ppf(0.975) * se)
    assert found.p == pytest.approx(2 * t.sf(abs(found.difference) / se))


@pytest.mark.parametrize(("changed", "paired"), [(1, False), (29, False), (30, True)])
def test_fewer_than_30_differing_batches_take_the_arms_own_intervals(rng, changed, paired):
    before = Pool.made_up(rng, void=0)
    after = Pool(before.turns + (np.arange(SIZE) < changed), before.winners, before.void)
    arms = [(ARMS[0], before.tally(np.arange(5000))), (ARMS[1], after.tally(np.arange(5000)))]
    a, b = (next(figure.value for figure in figures(*arm) if figure.metric == "turns") for arm in arms)
    found, unpaired = one(arms, "turns"), math.hypot(a.high - a.estimate, b.estimate - b.low)
    assert (
        found.difference - found.low < unpaired / 50
        if paired
        else found.difference - found.low == pytest.approx(unpaired)
    )


def test_averaging_blocks_that_err_alike_does_not_narrow_an_interval(rng):
    before, after = (Pool.made_up(rng, mean).tally(np.arange(2000)) for mean in (40, 50))
    arms = list(zip(ARMS, [before, after] * 3, strict=True))
    for metric in ("turns", "turns_p90"):
        assert one(arms, metric, [(0, 1), (2, 3), (4, 5)])[4:] == pytest.approx(one(arms, metric)[4:])


def test_arms_of_unequal_length_are_not_taken_for_equal(rng):
    """As in a folder that was interrupted. The games that only one arm has must widen the interval."""
    pool = Pool.made_up(rng, void=0)
    found = one([(ARMS[0], pool.tally(np.arange(4096))), (ARMS[1], pool.tally(np.arange(16_384)))], "turns")
    assert found.se == pytest.approx(pool.turns.std() * math.sqrt(1 / 4096 - 1 / 16_384), rel=0.25)
    assert found.n == 4096


def test_an_arm_without_games_gives_no_difference(rng):
    arms = [(ARMS[0], Pool.made_up(rng).tally(np.arange(500))), (ARMS[1], Tally())]
    [found] = Design(arms, [[(0, 1)]]).differences()
    assert all(math.isnan(value.difference) and math.isnan(value.p) for value in found)
    assert {finding.verdict for finding in judge(found, 0.02)} == {"unclear"}


def made_up(low, high, p, kind=FigureKind.MEAN, baseline=100.0, step=0.0):
    middle, se = (low + high) / 2, (high - low) / 3.92
    return Difference("turns", "all", kind, step, baseline, baseline + middle, middle, se, low, high, p, 1000, 1000)


def test_verdicts_come_in_their_order():
    family = [made_up(0.5, 1.9, 1e-9), made_up(1, 3, 1e-9), made_up(-3, -1, 1e-9), made_up(-1, 3, 0.3)]
    assert [finding.verdict for finding in judge(family, 0.02)] == ["same", "higher", "lower", "unclear"]


def test_a_p_that_stands_alone_falls_among_many():
    assert judge([made_up(1, 9, 0.02)], 0.02)[0].verdict == "higher"
    assert judge([made_up(1, 9, 0.02), made_up(-5, 5, 1), made_up(-5, 5, 1)], 0.02)[0].verdict == "unclear"


@pytest.mark.parametrize(
    ("kind", "baseline", "step", "margin"),
    [
        (FigureKind.MEAN, 50, 0, 2.5),
        (FigureKind.MEAN, 0.001, 0, 0.01),
        (FigureKind.WIN_RATE, 0.4, 0.25, 0.0125),
        (FigureKind.IMBALANCE, 0.3, 0, 0.05),
        (FigureKind.RATE, 0.5, 0, 0.001),
        (FigureKind.QUANTILE, 20, 1 / 60, 1),
        (FigureKind.QUANTILE, 12, 1, 1),
    ],
)
def test_margins(kind, baseline, step, margin):
    inside, outside = (made_up(0, margin * times, 1, kind, baseline, step) for times in (1, 1.01))
    assert [finding.verdict for finding in judge([inside, outside], 0.05)] == ["same", "unclear"]


@pytest.mark.parametrize(("low", "high"), [(-4, 4), (-3, 5), (-2, 10)])
def test_the_games_said_to_settle_a_difference_do(low, high):
    [finding] = judge([made_up(low, high, 0.3)], 0.02)
    middle = finding.value.difference

    def verdict(games):
        se = finding.value.se * math.sqrt(1000 / games)
        return judge([made_up(middle - 1.96 * se, middle + 1.96 * se, 2 * stats.norm.sf(middle / se))], 0.02)[0].verdict

    assert verdict(finding.games_to_settle()) != "unclear"
    assert verdict(finding.games_to_settle() / 3) == "unclear"


def test_from_never_to_always_is_no_certainty(rng):
    never, always = (Pool.made_up(rng, void=share).tally(np.arange(300)) for share in (0, 1))
    found = one([(ARMS[0], never), (ARMS[1], always)], "void_rate")
    assert found.difference == 1
    assert found.low < 0.99


def test_the_games_to_rule_out_what_never_happens(rng):
    pools = [Pool.made_up(rng, void=0) for _ in range(2)]

    def finding(games):
        arms = [(arm, pool.tally(np.arange(games))) for arm, pool in zip(ARMS, pools, strict=False)]
        return judge([one(arms, "void_rate")], 0.02)[0]

    games = round(finding(100).games_to_settle())
    assert [finding(games // 3).verdict, finding(games).verdict] == ["unclear", "same"]


@pytest.mark.parametrize("games", [2, 3, 5])
def test_intervals_stay_within_what_is_possible(games):
    options = {"players": [2, 6], "games": games, "slot": 5}
    rows = unosim.simulate("official+last-place+limits.turns=400", **options).summary().dropna()
    assert (rows["low"] >= 0).all()
    assert rows["estimate"].between(rows["low"], rows["high"]).all()
    highest = rows.groupby("metric")["high"].max()
    assert highest["turns"] <= 400
    lowest = rows.groupby("metric")["low"].min()
    assert lowest["turns"] >= 1
    assert lowest["minutes"] >= 65 / 60
    assert highest["place_by_seat"] <= 6
    assert highest["biggest_hand"] <= 108
    assert highest["seat_imbalance"] <= math.sqrt(5)
    assert rows.query("metric == 'place_by_seat'")["low"].min() == 1
    duels = unosim.tournament(["expert", "novice"], players=2, games=2 * games).summary()
    assert duels["low"].min() == 0
    assert duels.query("metric == 'win_rate'")["high"].max() <= 1


def test_cutting_a_mean_at_its_least_does_not_narrow_a_difference(rng):
    pools = [Pool.made_up(rng, mean, void=0) for mean in (40, 50)]
    arms = [(arm, pool.tally(np.arange(2))) for arm, pool in zip(ARMS, pools, strict=False)]
    means = [next(figure.value for figure in figures(*arm) if figure.metric == "turns") for arm in arms]
    assert 1 in [mean.low for mean in means]
    found = one(arms, "turns")
    reach = stats.t(1).ppf(0.975) * math.hypot(*(mean.se for mean in means))
    assert (found.difference - found.low, found.high - found.difference) == pytest.approx((reach, reach))
