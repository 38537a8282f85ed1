"""Strategies: which wins at which table, what `tune` gained, and tips from what a practised player does."""

from collections.abc import Iterable, Iterator
from itertools import product

from unosim.charts import MARKERS, Bar
from unosim.engine.learning.layout import Aspect
from unosim.reporting.blocks import Blocks, Command, DataTable, Heading, Lead, Note, Paragraph, Picture, Points, folded
from unosim.reporting.commands import script
from unosim.reporting.displays import bar_chart, line_chart
from unosim.reporting.samples import how_many_played, samples_of, small_print
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import widened
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.strategies import GAPS, Habit
from unosim.wording import phrases
from unosim.wording.numbers import PLUS_MINUS_NOTE, fair_share, known, number, percent_plus_minus, plus_minus, tenths
from unosim.wording.phrases import brief, capital, counts, listed, many, named, nearest_count, span, with_article

MAX_COLUMNS = 7  # that fit on paper
SCALE = "Games won of 100"
TIPS_NOTE = "Tips count the turns on which the card could be laid, was not the last, and there was another choice."
TIP_COLUMNS = ("card", "rate", "when", "rate_then", "rate_otherwise", "n", "tip")
HOLDERS = {
    Aspect.OWN_HAND: "it holds",
    Aspect.NEXT_HAND: "the next player holds",
    Aspect.LEADER_HAND: "the opponent with the fewest holds",
    Aspect.OVER_LEADER: "the opponent with the fewest",
    Aspect.OVER_PREVIOUS: "the previous player",
}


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

    def wins(self, players: int, name: str, field: str = ALL) -> Estimate:
        """Return the games won of 100."""
        return self._figures[players, name, field, "win_rate"].per(0.01)

    def ratio(self, players: int, name: str) -> Estimate:
        """Return the wins against all fields, over a fair share."""
        return self._figures[players, name, ALL, "win_ratio"]

    def ranking(self, players: int) -> dict[str, Estimate]:
        """Return the wins over a fair share at one player count, the best first."""
        found = {name: ratio for name in self.names if known(ratio := self.ratio(players, name))}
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
    yield Heading(f"{job.rule_set.name}: {how_many_played(samples_of(run), ' for each pairing')}")
    against = f"a table of {fields[0]}" if len(fields) == 1 else "all fields"
    headers = [f"{count} players" for count in standings.counts]
    ratios = [[name, *(plus_minus(standings.ratio(count, name)) for count in standings.counts)] for name in order]
    yield DataTable(f"Wins over a fair share, against {against}", ["Strategy", *headers], ratios)
    caption, pairings = "Share of the games won", [(count, fields[0]) for count in standings.counts]
    if len(fields) > 1:
        caption += f" with {standings.focus} players, against a table of"
        headers, pairings = fields, [(standings.focus, field) for field in fields]
    rows = [[name, *(plus_minus(standings.wins(at, name, field), 1, "%") for at, field in pairings)] for name in order]
    yield DataTable(caption, ["Strategy", *headers], rows)
    yield from (Note("1 is a fair share, and 1.2 is a fifth more wins than that."), Note(PLUS_MINUS_NOTE))
    yield Note("Each deal is played with the strategy in every seat, so no seat favours it.")
    yield from small_print(samples_of(run))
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
    yield from (Heading(f"The best script is {found.name}"), Command("", script(found)))
    yield DataTable("", ["Players", "Wins", "Gain, in\npercentage points", ""], rows, words=0)
    yield Note("The gain is over the starting script, on games that the search never saw.")
    yield Note(PLUS_MINUS_NOTE)


def section(standings: Standings) -> Blocks:
    focus, teams, ratios = standings.focus, standings.teams, standings.ranking(standings.focus)
    title, more = "Too few games have been won to rank the strategies", ""
    if ratios:
        leader = next(iter(ratios))
        best, games = named(brief(leader)), many(tenths(standings.wins(focus, leader)), "game")
        won = f"wins {games} of 100, where {fair_share(teams[focus])} is a fair share"
        if len(standings.names) == 1:
            title = f"With {focus} players, {best} {won}"
        elif standings.leader(focus):
            title, more = f"With {focus} players, {best} does best", f", by more than luck can explain: it {won}"
        else:
            title = f"With {focus} players, no strategy is clearly ahead of all the others"
            more = f". {best} {won}, but its lead could be luck"
    yield Lead(f"{title}{more}.")
    fields = named(standings.fields[0]) if len(standings.fields) == 1 else "each of the strategies in turn"
    yield Paragraph(
        f"One player, or one team, uses the strategy, and the rest of the table plays {fields}. Every deal is played "
        "with the strategy in each seat, so no seat favours it. The number after ± is the margin of error."
    )
    if ratios:
        wins = {name: standings.wins(focus, name) for name in ratios}
        wide = {name: widened(ratio, len(ratios)) for name, ratio in ratios.items()}
        entries = [Bar(name, wins[name], tenths(wins[name]), it.low > 1 or it.high < 1) for name, it in wide.items()]
        hint = "Bars start at a fair share, and a grey one is not clearly off it."
        label = f"{SCALE}, where {fair_share(teams[focus])} is a fair share"
        yield bar_chart("strategies", title, label, entries, hint, par=100 / teams[focus])
    if len(standings.counts) > 1:
        order = standings.best_first([focus])
        rows = [[name, *(number(standings.wins(count, name), 1) for count in standings.counts)] for name in order]
        rows.append(["A fair share", *(fair_share(teams[count]) for count in standings.counts)])
        headers = list(map(str, standings.counts))
        yield DataTable(SCALE, ["Strategy", *headers], rows, over=[("Players", len(headers))])
        if ratios:
            yield _by_players(standings)
    yield Note("A tournament ranks strategies. It does not tell whether the rules are fair, or how long they take.")
    yield from folded("Against each kind of table", _against_each_field(standings))


def _by_players(standings: Standings) -> Picture:
    rankings = {count: standings.ranking(count) for count in standings.counts}
    series = {
        name: {count: ratios[name].per(0.01) for count, ratios in rankings.items() if name in ratios}
        for name in list(rankings[standings.focus])[: len(MARKERS)]
    }
    best = next(iter(series))
    scores = span(number(min(series[best].values())), number(max(series[best].values())))
    title = f"{named(brief(best))} wins about {scores}% of a fair share over these table sizes"
    if leads := [count for count in standings.counts if standings.leader(count) == best]:
        title = f"{named(brief(best))} is clearly ahead with {counts(leads)} players"
    hint = "At 120, a strategy wins a fifth more than its fair share."
    hint += " Only the leading strategies are shown." if len(standings.names) > len(MARKERS) else ""
    label, mark = "Wins, where a fair share is 100", ("Fair share", 100)
    return line_chart("strategies_by_players", title, label, series, number, hint, mark=mark, close=True)


def _against_each_field(standings: Standings) -> Blocks:
    order = standings.best_first([standings.focus])
    yield Note("Against itself, a strategy wins just its fair share. ± is shown where it reaches the last digit.")
    for players, start in product(standings.counts, range(0, len(standings.fields), MAX_COLUMNS)):
        caption = f"{SCALE} with {players} players, where {fair_share(standings.teams[players])} is a fair share"
        fields = standings.fields[start : start + MAX_COLUMNS]
        rows = [[name, *(tenths(standings.wins(players, name, field)) for field in fields)] for name in order]
        over = [("Against a table of", len(fields))]
        yield DataTable("" if start else caption, ["Strategy", *fields], rows, over=over)


def learn_blocks(run: RunRecord) -> Blocks:
    yield from tournament_blocks(run)
    yield Heading("Tips from what it does")
    yield Points(("-", tip(habit)) for habit in run.plan.details)
    yield Note(TIPS_NOTE)


def tip(habit: Habit, who: str = "it") -> str:
    names = listed(dict.fromkeys(with_article(card.name) for card in habit.cards), "or")
    start, does = (capital(who), f"lays {names}") if habit.cards else (f"When it could play, {who}", "draws on purpose")
    condition, when, otherwise = _more_often(habit)
    often = times_in(when)
    told = f"{start} {does} {often}" if "time" in often else f"{start} {often} {does}"
    return f"{told} when {condition}, and otherwise {times_in(otherwise)}." if condition else f"{told}."


def tip_rows(habits: Iterable[Habit]) -> Iterator[Row]:
    for habit in habits:
        for card in [card.id for card in habit.cards] or ["pass"]:
            row = card, habit.rate.estimate, *_more_often(habit), habit.rate.n, tip(habit)
            yield dict(zip(TIP_COLUMNS, row, strict=True))


def _more_often(habit: Habit) -> tuple[str, float, float]:
    """Say when the card is laid more often, if anything tells. Return that, the share then, and the share otherwise."""
    if not (split := habit.split):
        return "", habit.rate.estimate, habit.rate.estimate
    is_low, who = split.up_to.estimate > split.above.estimate, HOLDERS[split.aspect]
    bound = split.at_most if is_low else split.at_most + 1
    when, otherwise = sorted((split.up_to.estimate, split.above.estimate), reverse=True)
    cards = many(phrases.in_words(abs(bound)), "card") if abs(bound) != 1 else "one card"
    if split.aspect not in GAPS:
        return f"{who} {cards}{'' if is_low and bound == 1 else ' or fewer' if is_low else ' or more'}", when, otherwise
    if bound == 0:
        return f"it holds no {'more' if is_low else 'fewer'} cards than {who}", when, otherwise
    limit, way = "at most" if is_low == (bound > 0) else "at least", "more" if bound > 0 else "fewer"
    return f"it holds {limit} {cards} {way} than {who}", when, otherwise


def times_in(share: float) -> str:
    """Say a share as a player would.

    >>> [times_in(share) for share in (0, 0.004, 0.14, 0.88, 0.97, 1)]
    ['never', 'hardly ever', 'one time in seven', 'nine times in ten', 'nearly always', 'always']
    """
    if share < 0.01:
        return "hardly ever" if share else "never"
    if share >= 0.95:
        return "nearly always" if share < 1 else "always"
    if share < 0.28:
        return f"one time in {phrases.in_words(round(1 / share))}"
    return f"{phrases.in_words(round(10 * share))} times in ten"
