"""Which strategy wins, at which table and against whom, and what `tune` gained."""

from collections.abc import Callable, Iterable
from functools import partial

from unosim.charts.bars import Bar
from unosim.charts.lines import MARKERS
from unosim.reporting import pictures
from unosim.reporting.blocks import Blocks, Command, DataTable, Heading, Lead, Note, Paragraph, Picture, folded
from unosim.reporting.caveats import small_print
from unosim.reporting.commands import script
from unosim.reporting.pictures import MAX_BARS
from unosim.reporting.samples import Sample
from unosim.reporting.tables import tabulate
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import widened
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import (
    PLUS_MINUS_NOTE,
    fair_share,
    figure_and_error,
    known,
    number,
    percent_plus_minus,
    plus_minus,
    rounded,
    tenths,
)
from unosim.wording.phrases import brief, counts, many, named, nearest_count, span


class Standings:
    """A tournament's figures, by player count, strategy and field."""

    def __init__(self, record: RunRecord) -> None:
        rows, self.teams = summary_rows(record), {job.players: job.teams for job in record.plan.jobs}
        self._figures = {
            (row["players"], row["strategy"], row["field"], row["metric"]): Estimate.from_row(row) for row in rows
        }
        self.counts, self.names, fields = (list(dict.fromkeys(key[part] for key in self._figures)) for part in range(3))
        self.fields = [field for field in fields if field != ALL]
        self.focus = nearest_count([count for count in self.counts if self.ranking(count)] or self.counts)
        """This player count is looked at closely."""

    def figure(self, players: int, name: str, field: str = ALL, metric: str = "win_ratio") -> Estimate:
        return self._figures[players, name, field, metric]

    def ranking(self, players: int) -> dict[str, Estimate]:
        """Return the wins over a fair share at one player count, the best first."""
        found = {name: ratio for name in self.names if known(ratio := self.figure(players, name))}
        return dict(sorted(found.items(), key=lambda item: -item[1].estimate))

    def best_first(self, counts: Iterable[int]) -> list[str]:
        """Rank the strategies over these player counts together."""
        rankings = list(map(self.ranking, counts))
        return sorted(self.names, key=lambda name: -sum(ratios[name].estimate for ratios in rankings if name in ratios))

    def leader(self, players: int) -> str | None:
        """Return the strategy whose interval lies above every other's, if there is one."""
        ratios = {name: widened(ratio, len(self.counts)) for name, ratio in self.ranking(players).items()}
        if len(ratios) < max(2, len(self.names)):
            return None
        best, *rest = ratios
        return best if all(ratios[best].low > ratios[other].high for other in rest) else None


def tournament_blocks(run: RunRecord) -> Blocks:
    standings, job = Standings(run), run.plan.jobs[0]
    order = standings.best_first(standings.counts)
    fields = sorted(standings.fields, key=[*order, *standings.fields].index)
    yield Heading(f"{job.rule_set.name}: {many(run.plan.count, 'game')} for each pairing and player count")
    rows, counts = {name: name for name in order}, {f"{count} players": count for count in standings.counts}

    def ratio(players: int, name: str) -> str:
        return plus_minus(standings.figure(players, name))

    def wins(players: int, field: str, name: str) -> str:
        return percent_plus_minus(standings.figure(players, name, field, "win_rate"))

    against = f"a table of {fields[0]}" if len(fields) == 1 else "all fields"
    columns = {header: partial(ratio, count) for header, count in counts.items()}
    yield tabulate("Strategy", rows, columns, f"Wins over a fair share, against {against}")
    caption, columns = "Share of the games won", {header: partial(wins, at, fields[0]) for header, at in counts.items()}
    if len(fields) > 1:
        caption += f" with {standings.focus} players, against a table of"
        columns = {field: partial(wins, standings.focus, field) for field in fields}
    yield tabulate("Strategy", rows, columns, caption)
    yield from (Note("1 is a fair share, and 1.2 is a fifth more wins than that."), Note(PLUS_MINUS_NOTE))
    yield Note("Each deal is played with the strategy in every seat, so no seat favours it.")
    yield from small_print([Sample(run, job) for job in run.tallies])
    if job.in_teams:
        yield Note("Its partners play the same strategy, and the wins are the team's.")


def tune_blocks(run: RunRecord) -> Blocks:
    figures = {(row["players"], row["metric"]): Estimate.from_row(row) for row in summary_rows(run)}
    rows, counts = [], dict.fromkeys(players for players, _ in figures)
    for players in counts:
        wins, gain = figures[players, "win_rate"], figures[players, "win_rate_gain"].per(0.01)
        wide = widened(gain, len(counts))
        verdict = "better" if wide.low > 0 else "worse" if wide.high < 0 else "unclear"
        verdict = "same" if gain.low == gain.high == 0 else verdict
        rows.append([str(players), percent_plus_minus(wins), plus_minus(gain, 1, signed=True), verdict])
    found = run.plan.jobs[0].lineup.strategies[0]
    yield from (Heading(f"Written to {found.name}"), Command("", script(found)))
    yield DataTable("", ["Players", "Wins", "Gain, in\npercentage points", ""], rows, words=0)
    yield from (
        Note("The gain is over the starting script, on games that the search never saw."),
        Note(PLUS_MINUS_NOTE),
    )


MAX_COLUMNS = 7  # that fit on paper
SCALE = "Games won of 100"


def _wins(standings: Standings, players: int, name: str, field: str = ALL) -> Estimate:
    return standings.figure(players, name, field, "win_rate").per(0.01)


def _headline(standings: Standings) -> tuple[str, str]:
    """Return a title, and what the lead adds to it."""
    ratios, start = standings.ranking(standings.focus), f"With {standings.focus} players"
    if not ratios:
        return "Too few games have been won to rank the strategies", ""
    best = next(iter(ratios))
    figure, margin = figure_and_error(_wins(standings, standings.focus, best), 1)
    wins = f"wins {many(figure, 'game')} of 100, where {fair_share(standings.teams[standings.focus])} is a fair share"
    doubt = "" if margin in (None, "?") else f". The margin of error is {margin or 'under 0.1'}"
    if len(standings.names) == 1:
        return f"{start}, {named(brief(best))} {wins}", doubt
    if standings.leader(standings.focus):
        return f"{start}, {named(brief(best))} does best", f": it {wins}{doubt}"
    return f"{start}, no strategy is clearly ahead of all the others", f". {named(brief(best))} {wins}{doubt}"


def section(standings: Standings) -> Blocks:
    focus, teams = standings.focus, standings.teams
    title, more = _headline(standings)
    yield Lead(f"{title}{more}.")
    fields = named(standings.fields[0]) if len(standings.fields) == 1 else "each of the strategies in turn"
    yield Paragraph(
        f"One player, or one team, uses the strategy, and the rest of the table plays {fields}. Every deal is played "
        "with the strategy in each seat, so no seat favours it."
    )
    if ratios := standings.ranking(focus):
        wins = {name: _wins(standings, focus, name) for name in ratios}
        wide = {name: widened(ratio, len(ratios)) for name, ratio in ratios.items()}
        entries = [Bar(name, wins[name], tenths(wins[name]), it.low > 1 or it.high < 1) for name, it in wide.items()]
        hint = "Bars start at a fair share, and a grey one is not clearly off it."
        hint += f" Of {len(entries)}, the best {MAX_BARS} are shown." if len(entries) > MAX_BARS else ""
        label = f"{SCALE}, where {fair_share(teams[focus])} is a fair share"
        yield pictures.bars("strategies", title, label, entries[:MAX_BARS], hint, par=100 / teams[focus])
    if len(standings.counts) > 1:
        order = standings.best_first([focus])
        rows = [[name, *(number(_wins(standings, count, name), 1) for count in standings.counts)] for name in order]
        rows.append(["A fair share", *(rounded(100 / teams[count], 1) for count in standings.counts)])
        yield DataTable(
            SCALE, ["Strategy", *map(str, standings.counts)], rows, over=[("Players", len(standings.counts))]
        )
        if ratios:
            yield _by_players(standings)
    yield Note("A tournament ranks strategies. It does not tell whether the rules are fair, or how long they take.")
    if len(standings.fields) > 1:
        against = _against(standings, focus, partial(number, most_decimals=1))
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
    hint += " Only the leading strategies are shown." if len(standings.names) > len(MARKERS) else ""
    label, mark = "Wins, where a fair share is 100", ("Fair share", 100)
    return pictures.by_players("strategies_by_players", title, label, series, number, hint, mark=mark, close=True)


def _against(standings: Standings, players: int, written: Callable[[Estimate], str]) -> Blocks:
    caption = f"{SCALE} with {players} players, where {fair_share(standings.teams[players])} is a fair share"
    for start in range(0, len(standings.fields), MAX_COLUMNS):
        fields = standings.fields[start : start + MAX_COLUMNS]
        rows = [
            [name, *(written(_wins(standings, players, name, field)) for field in fields)]
            for name in standings.best_first([standings.focus])
        ]
        yield DataTable(
            "" if start else caption, ["Strategy", *fields], rows, over=[("Against a table of", len(fields))]
        )


def full_tables(standings: Standings) -> Blocks:
    yield Paragraph("The number after ± is the margin of error, shown where it reaches the last digit.")
    for count in standings.counts:
        yield from _against(standings, count, tenths)
