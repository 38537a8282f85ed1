"""Figures that are read off the drama metrics: how often a count gets so far, and one count as a share of another."""

from unosim.run.tally import Tally
from unosim.stats import intervals
from unosim.stats.intervals import Estimate
from unosim.stats.jackknife import jackknife, ratios_leaving_out


def share_reaching(tally: Tally, column: str, least: int) -> Estimate:
    """Return the share of won games in which the count is `least` or more."""
    values, counts = tally.histogram(column)
    return intervals.share(int(counts[values >= least].sum()), tally.total("won"))


def share_of(tally: Tally, part: str, whole: str) -> Estimate:
    """Return one count as a share of another, such as the turns with a choice of all turns."""
    if not tally.total(whole):
        return Estimate()
    leaving_out = ratios_leaving_out(tally.by_batch(part) / 1, tally.by_batch(whole) / 1)[tally.by_batch("won") > 0]
    return jackknife(tally.total(part) / tally.total(whole), leaving_out, tally.total("won")).within(0.0, 1.0)
