"""Reports that several tests read, each made once."""

import functools
from html import escape
from html.parser import HTMLParser
from unittest.mock import patch

import numpy as np
import pytest

import unosim
from unosim.engine.tallies.counts import COLUMNS, METRICS, WIDTH
from unosim.engine.tallies.sheet import BATCHES
from unosim.reporting.blocks import Picture
from unosim.reporting.page.html import as_html
from unosim.request.arguments import Request
from unosim.rules.expression import parse_rules
from unosim.run.job import Job
from unosim.run.tally import Tally

HOSTILE = "<script>alert(1)</script> $\\frac$ a|b *c* [d](e) 周五"
LONG_RULES = "+seven-zero+jump-in+same-number+finish-on-number+deal.cards=9+deck.wild4=8+deck.draw2=3+pace.turn=6"
ELEVEN = [LONG_RULES, "+stacking", "+jump-in", "+draw-to-match", "+partners", "+teams.size=3", "+last-place"]
ELEVEN += ["+limits.turns=1", "+deal.cards=5", "+seven-zero", "tang"]
DRAGON = """description = "Dragon UNO"

[cards.dragon]  # the reason for this deck
name = "<b>龙</b>"
black = true
does = ["others draw 2", "skip"]

[deck]
colour_names = ["fire", "$moss$", "ruby", "red"]
dragon = 3
draw2 = 0
wild4 = 0
draw5 = 1
"""


def hostile_seats():
    odd = unosim.Strategy("我们家的$策略$", description=HOSTILE, extends="novice")
    return [(HOSTILE, odd), ("小明" * 30, "expert"), ("_" + "W" * 70, "casual"), "casual"]


SHARES_REPORTS = pytest.mark.xdist_group("reports")
"""Tests with this mark run in one worker, so that each of these reports is played and drawn once."""
MAKERS = {
    "ordinary": lambda: unosim.report("official", "+stacking", players="2,4,10", games=4000, slot=12),
    "twelve": lambda: unosim.report("official", ELEVEN, players=[4, 6], games=1000, slot=10),
    "names": lambda: unosim.report("tang+last-place", seats=hostile_seats(), games=3000),
    "teams": lambda: unosim.report("tang+partners", players="4,6", games=2000, threads=1),
    "never won": lambda: unosim.report("tang+limits.turns=1", players="2,10", games=2000, slot=20),
    "one game": lambda: unosim.report("tang", "+deal.cards=1", players=2, games=1, slot=5),
    "sweep": lambda: unosim.report(
        unosim.sweep("official", toggle="jump-in,draw-to-match", vary={"deal.cards": [5, 7]}, players=4, games=5000)
    ),
    "two sides": lambda: unosim.report(unosim.worth(["flip", "no-mercy"], players="2,4", games=500, drama=True)),
    "tournament": lambda: unosim.report(
        unosim.tournament(["casual", "novice", unosim.Strategy(HOSTILE, play=["prefer black"])], games=600)
    ),
}


@functools.cache
def made(name):
    with short_search():
        return MAKERS[name]()


def short_search():
    """For a page whose handicap need not be a good one."""
    return patch("unosim.experiments.report_games.MIN_IN_A_SEARCH", 5000)


def without_drawing():
    """Let each figure's words stand in for it on a page. They hold its numbers."""
    return patch.object(Picture, "svg", property(lambda it: escape(f"{it.title} {it.description}")))


def html_of(report):
    return as_html(report._page)


def blocks(report, kind):
    return [block for block in report._page.blocks if isinstance(block, kind)]


def first_section(report):
    return next(iter(report._page.sections.values()))


def shown(report):
    return [picture.name for picture in report._page.pictures if picture.on_page]


def drawn(report, name):
    return next(picture.draw() for picture in report._page.pictures if picture.name == name)


def titles(report):
    return {picture.name: picture.title for picture in report._page.pictures}


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += "" if self.lasttag in ("style", "script") else data


def text_of(report):
    with without_drawing():
        return Parsed(html_of(report)).text


SLOT = 20


def job_for(players, seed=0):
    return Job(parse_rules("tang"), Request({"players": players}, 1).lineups[0], seed)


def tally_of(wins, late=0, unfinished=0):
    """Make up a tally in which every game takes exactly the slot, but the late ones a second more."""
    batches = np.zeros((BATCHES, WIDTH), np.int64)
    batches[0, COLUMNS["wins_by_seat"]][: len(wins)] = wins
    batches[0, COLUMNS["won"]], batches[0, COLUMNS["unfinished"]] = sum(wins), unfinished
    bins = np.array([60 * SLOT, 60 * SLOT + 1]) * METRICS + COLUMNS["seconds"].start
    return Tally(batches, bins=bins, bin_counts=np.array([sum(wins) - late, late]))
