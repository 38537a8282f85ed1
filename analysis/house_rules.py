"""The popular house rules: which make games drag, and which do more, or less, together than apart."""

from pathlib import Path

import pandas as pd

import unosim
from analysis.figures import column, listed, moves, not_won, number, pick, ranked, scaled, within
from analysis.page import Page

MIXED = ("draw-to-match", "finish-on-number", "jump-in", "same-number", "seven-zero", "stacking")
ALL = {
    "draw-to-match": "draw until a card fits",
    "finish-on-number": "go out only on a number",
    "jump-in": "play an identical card out of turn",
    "same-number": "lay several of one number",
    "seven-zero": "7 swaps hands, 0 passes them on",
    "stacking": "+2 on +2, +4 on +4",
    "deck-112": "Mattel's 112-card deck",
    "forced-play": "play if you can",
    "last-place": "play on for places",
    "no-bluffing": "no +4 while holding the colour",
    "stack-anything": "any +2 or +4 on any other",
}


def study(folder: Path, scale: float) -> Page:
    page = Page(
        folder,
        "house-rules",
        "Which house rules make UNO drag?",
        f"Popular [house rules](../docs/rules.md#house-rules) on top of `official`, between `casual` players: four of "
        f"them for {scaled(1_000_000, scale):,} games a rule, unless other counts are named.",
    )
    alone(page, scaled(1_000_000, scale))
    together(page, scaled(300_000, scale))
    by_players(page, scaled(200_000, scale))
    return page


def alone(page: Page, games: int) -> None:
    comparison = unosim.compare("official", [f"+{rule}" for rule in ALL], players=4, games=games)
    rows = comparison.summary()
    rows = rows.set_index(rows["rules"].str.removeprefix("official+").rename("rule"))
    long, typical, turns = ranked(pick(rows, "minutes_p90")), pick(rows, "minutes_p50"), pick(rows, "turns")
    worst, best = long.iloc[0], long.iloc[-1]
    idle = turns.index[turns["estimate"] == 0]
    page.findings += [
        f"`{worst.name}` drags most. It {moves(worst, 'the length that one game in ten outlasts', ' minutes')}, and "
        f"{moves(typical.reindex(long.index).iloc[0], 'the typical game', ' minutes')}. At the other end, "
        f"`{best.name}` {moves(best, 'that long game', ' minutes')}.",
        f"`stacking` {moves(turns.loc[['stacking']].iloc[0], 'the average game', ' turns')}, and "
        f"{moves(pick(rows, 'biggest_penalty').loc[['stacking']].iloc[0], 'its worst penalty', ' cards', 2)}.",
    ]
    page.section(
        "One rule at a time",
        "A *long game* is the length that one game in ten outlasts. A `casual` player plays whenever it can and keeps "
        f"its +4s for last, so a rule that forbids something else may never bind. Those that changed nothing at all: "
        f"{listed(idle, '`{}`')}. {not_won(rows)}",
    )
    title = (
        f"One game of UNO in ten outlasts {number(worst['baseline'])} minutes. "
        f"Under {worst.name}, one in ten outlasts {number(worst['after'])}"
    )
    page.chart("drag", title, comparison.plot("minutes_p90"))
    page.table(
        {
            "meaning": pd.Series(ALL)[long.index],
            "long game, minutes": long["after"].map(number),
            "change": column(long, signed=True),
            "change in the typical game, minutes": column(typical, signed=True),
            "change in average turns": column(turns, signed=True),
            "change in penalty cards": column(pick(rows, "penalty_cards"), 2, True),
        },
        "rule",
    )


def together(page: Page, games: int) -> None:
    sweep = unosim.sweep("official", toggle=MIXED, players=4, games=games)
    effects, rows = pick(sweep.effects(), "turns"), sweep.summary()
    pairs = effects[effects["change"].str.contains("*", regex=False) & (effects["context"] == "alone")]
    pairs = ranked(pairs.set_index(pairs["change"].str.replace("*", " + ")))
    most, real = pairs.iloc[pairs["estimate"].abs().argmax()], pairs["verdict"].isin(["higher", "lower"])
    other = pairs.iloc[-1 if most["estimate"] > 0 else 0]
    first, second = most["change"].split("*")
    long = ranked(pick(rows, "minutes_p90"))
    mixes = long.set_index(long["rules"].str.replace("+", " + "))
    page.findings += [
        f"{real.sum()} of {len(pairs)} pairs of rules clearly interact. Added up, `{first}` and `{second}` would give "
        f"games of {number(most['baseline'])} turns, and together they give {number(most['after'])} "
        f"({within(most, signed=True)}). At the other end, {listed(other['change'].split('*'), '`{}`')} would give "
        f"{number(other['baseline'])}, and give {number(other['after'])} ({within(other, signed=True)}).",
        f"Of {len(mixes)} mixes of rules, the slowest is `{long.iloc[0]['rules']}`, where one game in ten outlasts "
        f"{within(long.iloc[0])} minutes. The quickest is `{long.iloc[-1]['rules']}`, at {within(long.iloc[-1])}.",
    ]
    page.section(
        "Rules together",
        f"Every mix of {listed(MIXED, '`{}`')} was played for {games:,} games. Two rules *interact* if the pair, with "
        f"no other house rule, does not give the sum of their effects. {not_won(rows)}",
    )
    title = (
        f"Added up, {first} and {second} would give {number(most['baseline'], 0)} turns a game. "
        f"Together they give {number(most['after'], 0)}"
    )
    page.chart("pairs", title, sweep.plot("turns", kind="pairs"))
    verdicts = {"higher": "longer", "lower": "shorter", "same": "adds up", "unclear": "unclear"}
    page.table(
        {
            "turns if they added up": pairs["baseline"].map(number),
            "turns together": pairs["after"].map(number),
            "difference": column(pairs, signed=True),
            "verdict": pairs["verdict"].map(verdicts),
        },
        "pair",
    )
    page.body.append("The three slowest mixes, and the three quickest:")
    page.table({"long game, minutes": column(mixes.iloc[[0, 1, 2, -3, -2, -1]])}, "rules")


def by_players(page: Page, games: int) -> None:
    sets = ["official", *(f"official+{rule}" for rule in ("draw-to-match", "seven-zero", "jump-in"))]
    results = unosim.simulate(sets, players=range(2, 11), games=games)
    rows = results.summary()
    long = pick(rows, "minutes_p90").set_index("players")
    series = {rules.removeprefix("official+"): long[long["rules"] == rules] for rules in sets}
    plain, jumping = (
        " to ".join(map(number, series[name]["estimate"].iloc[[0, -1]])) for name in ("official", "jump-in")
    )
    title = f"From 2 players to 10, a long game goes from {plain} minutes, and under jump-in from {jumping}"
    page.findings.append(f"{title.replace('jump-in', '`jump-in`')}.")
    page.section(
        "Small and large tables",
        f"{games:,} games for each rule and player count. The assumed pace gives a jump no time of its own, which "
        f"flatters `jump-in`. {not_won(rows)}",
    )
    page.chart("players", title, results.plot("minutes_p90"))
    page.table({f"`{name}`, minutes": column(its) for name, its in series.items()}, "players")
