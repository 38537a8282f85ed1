"""Do the intervals cover, and do the verdicts err, as often as they claim?"""

import itertools
from collections import Counter

import numpy as np
import pytest

from tests.stats.pools import ARMS, RESAMPLES, SIZE, Pool, job, resampled
from unosim.request.options import read_precision
from unosim.request.plan import Plan
from unosim.run.tally import Tally
from unosim.stats import intervals
from unosim.stats.differences import Design
from unosim.stats.figures import figures
from unosim.stats.verdicts import Verdict, compare_tallies, judge
from unosim.summaries.commands import StopRule, look_at_or_after

QUANTILES = ("turns_p50", "turns_p90", "turns_p99")
AT_ONCE = 100
FIRST_LOOK = 2048  # an eighth of the real one, which only makes a lucky stop likelier


@pytest.fixture
def rng():
    return np.random.default_rng(2008)


@pytest.fixture
def early_looks(monkeypatch):
    monkeypatch.setattr("unosim.summaries.commands.FIRST_LOOK", FIRST_LOOK)


def contrasted(pools, blocks, games, rng, metrics=None):
    """For each resample, the differences of each block. Many go through at once, as a sweep's do."""
    resamples = resampled(pools, games, rng)
    while group := list(itertools.islice(resamples, AT_ONCE)):
        starts = range(0, len(group) * len(pools), len(pools))
        contrasts = [[tuple(start + arm for arm in block)] for start in starts for block in blocks]
        found = Design([arm for arms in group for arm in arms], contrasts).differences(metrics=metrics)
        yield from (found[at : at + len(blocks)] for at in range(0, len(found), len(blocks)))


def covering(values, truth):
    """The metrics whose interval holds the truth. Of a breakdown, the first seat stands for all."""
    own = (value for value in values if value.metric in truth and value.group in ("all", "1"))
    return [value.metric for value in own if value.low <= truth[value.metric] <= value.high]


def shares(counter):
    return Counter({key: count / RESAMPLES for key, count in counter.items()})


def test_means_shares_and_quantiles(rng):
    pool = Pool.made_up(rng, shares=(0.28, 0.26, 0.24, 0.22))
    truth, covered = pool.truth(), Counter()
    for [arm] in resampled([pool], 4096, rng):
        own = (one for one in figures(*arm, only=truth) if one.group in ("all", "1"))
        covered.update(one.metric for one in own if one.value.low <= truth[one.metric] <= one.value.high)
    covered = shares(covered)
    for metric in ("turns", "win_rate"):
        assert 0.935 <= covered[metric] <= 0.965, metric
    for metric in (*QUANTILES, "seat_imbalance", "void_rate"):
        assert covered[metric] >= 0.935, metric


@pytest.mark.parametrize("expected", [2, 3, 5, 10, 50])
def test_rare_shares(rng, expected):
    found = [intervals.share(count, 10_000) for count in rng.binomial(10_000, expected / 10_000, RESAMPLES).tolist()]
    assert np.mean([one.low <= expected / 10_000 <= one.high for one in found]) >= 0.91


@pytest.mark.parametrize(
    "chances",
    [[0.5, 0.5], [0.1] * 10, [0.51, 0.49], [0.26, 0.255, 0.245, 0.24], [0.2, *[0.8 / 9] * 9], [0.7, 0.1, 0.1, 0.1]],
    ids=["two fair", "ten fair", "two", "four", "an expert among ten", "one wins most"],
)
def test_seat_imbalance(rng, chances):
    truth = np.sqrt(np.mean((np.array(chances) * len(chances) - 1) ** 2))
    found = [intervals.imbalance(wins, 10_000) for wins in rng.multinomial(10_000, chances, RESAMPLES).tolist()]
    assert np.mean([one.low <= truth <= one.high for one in found]) >= 0.935


def test_differences_and_interactions(rng):
    neither = Pool.made_up(rng, shares=(0.32, 0.26, 0.22, 0.2))
    first = neither.mixed_with(Pool.made_up(rng, mean=40, shares=(0.4, 0.2, 0.2, 0.2)), 0.1, rng)
    second = neither.mixed_with(Pool.made_up(rng, mean=60, shares=(0.35, 0.25, 0.2, 0.2), void=0.1), 0.9, rng)
    both = second.mixed_with(Pool.made_up(rng, mean=70), 0.3, rng)
    pools = [neither, first, second, both]
    a, b, c, d = (pool.truth() for pool in pools)
    truths = [{m: b[m] - a[m] for m in a}, {m: c[m] - a[m] for m in a}, {m: d[m] - c[m] - b[m] + a[m] for m in a}]
    covered = [Counter() for _ in truths]
    for found in contrasted(pools, [(0, 1), (0, 2), (0, 1, 2, 3)], 4096, rng, a):
        for counter, values, truth in zip(covered, found, truths, strict=True):
            counter.update(covering(values, truth))
    for own in map(shares, covered):
        for metric in ("turns", "win_rate"):
            assert 0.935 <= own[metric] <= 0.965, metric
        for metric in (*QUANTILES, "seat_imbalance", "void_rate"):
            assert own[metric] >= 0.935, metric


def test_where_nothing_differs(rng):
    """With fair seats, so that seat_imbalance is at 0. The last rule hardly ever changes a game."""
    pool = Pool.made_up(rng)
    pools = [pool, pool.shuffled(0.9, rng), pool.shuffled(0.003, rng)]
    zeros, alarms, covered = dict.fromkeys(pool.truth(), 0), Counter(), Counter()
    for found in contrasted(pools, [(0, 1), (0, 2)], 2048, rng, zeros):  # rows that cannot err would only help
        for at, values in enumerate(found):
            alarms[at] += any(finding.real for finding in judge(values, margin=0))
            covered.update((at, metric) for metric in covering(values, zeros))
    assert 0 < shares(alarms)[0] <= 0.065
    assert shares(alarms)[1] <= 0.065
    assert min(shares(covered)[at, metric] for at in (0, 1) for metric in zeros) >= 0.935


def test_among_many_rule_sets_that_change_nothing_hardly_any_is_called_real(rng):
    pool, jobs = Pool.made_up(rng), [job(f"tang+pace.deal={seconds}") for seconds in range(13)]
    pools, alarms = [pool, *(pool.shuffled(1, rng) for _ in jobs[1:])], []
    baseline, *others = (job.rule_set.name for job in jobs)
    for picks in rng.integers(SIZE, size=(100, 1024)):
        tallies = {job: pool.tally(picks) for job, pool in zip(jobs, pools, strict=True)}
        found = compare_tallies(tallies, baseline, others, None, margin=0, metrics=["turns"])
        alarms.append(any(judged[4][0].real for judged in found.values()))
    assert np.mean(alarms) <= 0.1  # judged one by one, about a third would be


def test_an_effect_at_the_margin_is_seldom_called_the_same(rng):
    before = Pool.made_up(rng)
    after = before.mixed_with(Pool.made_up(rng, mean=56, shares=(0.4, 0.2, 0.2, 0.2)), 0.1, rng)
    a, b = before.truth(), after.truth()
    margins = {"turns": b["turns"] / a["turns"] - 1, "win_rate": (b["win_rate"] - a["win_rate"]) * 4}
    same = Counter()
    for [values] in contrasted([before, after], [(0, 1)], 2048, rng, margins):
        own = (value for value in values if value.group in ("all", "1"))
        same.update(value.metric for value in own if judge([value], margins[value.metric])[0].verdict == Verdict.SAME)
    for metric in margins:
        assert 0 < shares(same)[metric] <= 0.04, metric


def test_runs_stopped_by_precision(rng, early_looks):
    """The target is one that the first look meets half of the time, which is where stopping could flatter most."""
    pool, job = Pool.made_up(rng), ARMS[0]
    truth, width = pool.truth()["turns"], 1.96 * pool.turns.std() / np.sqrt(0.98 * FIRST_LOOK)
    plan, values = Plan("run", (job,), 10**9, precision=read_precision({"turns": width})), []
    for _ in range(RESAMPLES):
        tallies = {job: Tally()}
        while stop := StopRule(plan).next_stop((job,), tallies):
            tallies[job] += pool.tally(rng.integers(SIZE, size=stop - tallies[job].played))
        values += [figure.value for figure in figures(job, tallies[job], only=["turns"])]
    assert 0.2 < np.mean([value.n > FIRST_LOOK for value in values]) < 0.8
    assert 0.935 <= np.mean([value.low <= truth <= value.high for value in values]) <= 0.965


def test_comparisons_stopped_by_precision(rng, early_looks):
    """The jackknife's width is noisier than a mean's, so stopping at a lucky one matters more."""
    before = Pool.made_up(rng, void=0)
    pools = [before, before.mixed_with(Pool.made_up(rng, mean=50, void=0), 0.5, rng)]
    changes = pools[1].turns - before.turns
    width, values = 1.98 * changes.std() / np.sqrt(FIRST_LOOK), []
    for _ in range(RESAMPLES // AT_ONCE):
        going, played = [[Tally(), Tally()] for _ in range(AT_ONCE)], 0
        while going:
            look = look_at_or_after(played + 1)
            for tallies in going:
                picks = rng.integers(SIZE, size=look - played)
                tallies[:] = [tally + pool.tally(picks) for tally, pool in zip(tallies, pools, strict=True)]
            arms = [arm for tallies in going for arm in zip(ARMS, tallies, strict=False)]
            found = Design(arms, [[(at, at + 1)] for at in range(0, len(arms), 2)]).differences(metrics=["turns"])
            values += [value for [value] in found if value.high - value.difference <= width]
            going = [own for own, [value] in zip(going, found, strict=True) if value.high - value.difference > width]
            played = look
    assert 0.2 < np.mean([value.n > FIRST_LOOK for value in values]) < 0.8
    assert 0.935 <= np.mean([value.low <= changes.mean() <= value.high for value in values]) <= 0.965
