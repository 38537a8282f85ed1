"""The manual's tables of metrics are made from their rows. Run this file to write them anew."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import unosim
from unosim.engine.tallies.counts import Feature
from unosim.stats.figures import metric_of
from unosim.stats.metrics import METRICS_BY_NAME, Metrics
from unosim.wording.labels import metric_name, unit_of
from unosim.wording.phrases import many

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {"game": "commands.md", "match": "commands.md", "drama": "drama-and-worth.md", "card": "drama-and-worth.md"}
ROWS = METRICS_BY_NAME.values()
_, *TABLE = ast.parse(inspect.getsource(Metrics)).body[0].body
MEANINGS = {row.targets[0].id: docstring.value.value for row, docstring in zip(TABLE[::2], TABLE[1::2], strict=True)}


def topic(metric):
    if metric.group == "card":
        return "card"
    return "drama" if metric.needs == Feature.DRAMA else "match" if metric.only_in_matches else "game"


def line(metric):
    quantiles = ", ".join(f"`{metric.name}_p{q}`" for q in (50, 90, 99) if metric.has_quantiles)
    group = f" for each {metric.group}" if metric.group not in ("", "card") else ""
    return f"| `{metric.name}`{quantiles and f'; {quantiles}'}{group} | {MEANINGS[metric.name]} |\n"


def current(name):
    page = (DOCS / name).read_text(encoding="utf-8")
    for kind in (kind for kind, where in PAGES.items() if where == name):
        mark = f"<!-- generated: {kind} metrics -->\n"
        header = f"| metric | in one {'match' if kind == 'match' else 'game'} |\n|---|---|\n"
        before, after = page.split(mark)
        rows = "".join(line(metric) for metric in ROWS if topic(metric) == kind)
        page = before + mark + header + rows + re.sub(r"\A(\|.*\n)*", "", after)
    return page


@pytest.mark.parametrize("name", sorted(set(PAGES.values())))
def test_the_tables_are_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == current(name), "Run: python tests/stats/test_metrics.py"


def test_the_rows_are_the_metrics_that_commands_give():
    rules, how = "flip+knockout.cards=20+teams.size=2", {"seats": "casual,casual,casual,casual"}
    results = [
        unosim.simulate([rules, "last-place"], games=1, slot=5, drama=True, **how),
        unosim.match(rules, matches=1, **how),
        unosim.worth(games=1, practised=True),
    ]
    assert {metric_of(name) for each in results for name in each.summary()["metric"]} == set(ROWS)


def test_a_quantile_takes_its_words_from_its_metric():
    assert (metric_name("games_per_match_p90"), many(2, unit_of("minutes_p50"))) == ("games (long)", "2 minutes")
    assert many(2, unit_of("cards_played")) == "2 cards"


if __name__ == "__main__":
    for name in set(PAGES.values()):
        (DOCS / name).write_text(current(name), encoding="utf-8")
