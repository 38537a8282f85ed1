"""A tournament's sections: which strategy wins, at which table, and against whom."""

from collections.abc import Callable, Mapping
from functools import partial

from unosim.charts.bars import Bar
from unosim.charts.lines import MARKERS
from unosim.reporting.blocks import Blocks, Lead, Note, Paragraph, Picture, Table, folded
from unosim.reporting.findings.tournament import Standings
from unosim.reporting.page import pictures
from unosim.reporting.page.pictures import MOST_BARS
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import fair_share, figure_and_error, number, plus_minus, rounded
from unosim.wording.phrases import brief, counts, many, named, span

MOST_COLUMNS = 7  # that fit on paper
SCALE = "Games won of 100"
TENTHS = partial(plus_minus, most_decimals=1)


def _wins(standings: Standings, players: int, name: str, field: str = ALL) -> Estimate:
    return standings.figure(players, name, field, "win_rate").per(0.01)


def _headline(standings: Standings, teams: int) -> tuple[str, str]:
    """A title, and what the lead adds to it."""
    ratios, start = standings.ranking(standings.focus), f"With {standings.focus} players"
    if not ratios:
        return "Too few games have been won to rank the strategies", ""
    best = next(iter(ratios))
    figure, margin = figure_and_error(_wins(standings, standings.focus, best), 1)
    wins = f"wins {many(figure, 'game')} of 100, where {fair_share(teams)} is a fair share"
    doubt = "" if margin in (None, "?") else f". The margin of error is {margin or 'under 0.1'}"
    if len(standings.names) == 1:
        return f"{start}, {named(brief(best))} {wins}", doubt
    if standings.leader(standings.focus):
        return f"{start}, {named(brief(best))} does best", f": it {wins}{doubt}"
    return f"{start}, no strategy is clearly ahead of all the others", f". {named(brief(best))} {wins}{doubt}"


def section(standings: Standings, teams: Mapping[int, int]) -> Blocks:
    """`teams` has their number at each player count."""
    focus = standings.focus
    title, more = _headline(standings, teams[focus])
    yield Lead(f"{title}{more}.")
    fields = named(standings.fields[0]) if len(standings.fields) == 1 else "each of the strategies in turn"
    yield Paragraph(
        f"One player, or one team, uses the strategy, and the rest of the table plays {fields}. Every deal is played "
        "with the strategy in each seat, so no seat favours it."
    )
    if ratios := standings.ranking(focus):
        wins = {name: _wins(standings, focus, name) for name in ratios}
        entries = [
            Bar(name, wins[name], TENTHS(wins[name]), ratio.low > 1 or ratio.high < 1) for name, ratio in ratios.items()
        ]
        hint = "Bars start at a fair share, and a grey one is not clearly off it."
        hint += f" Of {len(entries)}, the best {MOST_BARS} are shown." * (len(entries) > MOST_BARS)
        label = f"{SCALE}, where {fair_share(teams[focus])} is a fair share"
        yield pictures.bars("strategies", title, label, entries[:MOST_BARS], hint, par=100 / teams[focus])
    if len(standings.counts) > 1:
        order = standings.best_first([focus])
        rows = [[name, *(number(_wins(standings, count, name), 1) for count in standings.counts)] for name in order]
        rows.append(["A fair share", *(rounded(100 / teams[count], 1) for count in standings.counts)])
        yield Table(SCALE, ["Strategy", *map(str, standings.counts)], rows, over=[("Players", len(standings.counts))])
        if ratios:
            yield _by_players(standings)
    yield Note("A tournament ranks strategies. It does not tell whether the rules are fair, or how long they take.")
    if len(standings.fields) > 1:
        against = _against(standings, focus, teams[focus], partial(number, most_decimals=1))
        yield from folded(
            "Against each kind of table", [*against, Note("Against itself, a strategy wins just its fair share.")]
        )


def _by_players(standings: Standings) -> Picture:
    rankings = {count: standings.ranking(count) for count in standings.counts}
    series = {
        name: {count: ratios[name].per(0.01) for count, ratios in rankings.items() if name in ratios}
        for name in list(rankings[standings.focus])[: len(MARKERS)]
    }
    best = next(iter(series))
    if leads := [count for count in standings.counts if standings.leader(count) == best]:
        title = f"{named(brief(best))} is clearly ahead with {counts(leads)} players"
    else:
        scores = span(number(min(series[best].values())), number(max(series[best].values())))
        title = f"{named(brief(best))} wins about {scores}% of a fair share over these table sizes"
    hint = "At 120, a strategy wins a fifth more than its fair share."
    hint += " Only the leading strategies are shown." * (len(standings.names) > len(MARKERS))
    label, mark = "Wins, where a fair share is 100", ("Fair share", 100)
    return pictures.by_players("strategies_by_players", title, label, series, number, hint, mark=mark, close=True)


def _against(standings: Standings, players: int, teams: int, written: Callable[[Estimate], str]) -> Blocks:
    caption = f"{SCALE} with {players} players, where {fair_share(teams)} is a fair share"
    for start in range(0, len(standings.fields), MOST_COLUMNS):
        fields = standings.fields[start : start + MOST_COLUMNS]
        rows = [
            [name, *(written(_wins(standings, players, name, field)) for field in fields)]
            for name in standings.best_first([standings.focus])
        ]
        yield Table("" if start else caption, ["Strategy", *fields], rows, over=[("Against a table of", len(fields))])


def full_tables(standings: Standings, teams: Mapping[int, int]) -> Blocks:
    yield Paragraph("The number after ± is the margin of error, shown where it reaches the last digit.")
    for count in standings.counts:
        yield from _against(standings, count, teams[count], TENTHS)
