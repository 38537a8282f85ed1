"""Which strategy wins, and how much of a game and of a match is luck."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

import unosim
from analysis.figures import ENDS, column, listed, number, pick, ranked, scaled, within
from analysis.page import Page

STRATEGIES = ("aggressive", "bluffer", "casual", "expert", "hoarder", "novice", "points-first", "random")
PLAYERS = range(2, 11)
EXPERTS = ("expert", unosim.Strategy("challenger", extends="expert", challenge=["hold partner"]))


def study(folder: Path, scale: float) -> Page:
    page = Page(
        folder,
        "skill",
        "Which strategy wins, and how much of UNO is luck?",
        "The built-in [strategies](../docs/strategies.md) play under `official` rules, unless `tang` is named. "
        f"The skill scores rest on {scaled(500_000, scale):,} games and {scaled(60_000, scale):,} matches at each "
        "player count.",
    )
    luck(page, scaled(500_000, scale), scaled(60_000, scale))
    strategies(page, scaled(400_000, scale))
    round_robin(page, scaled(200_000, scale))
    return page


def skill(wins: pd.DataFrame) -> pd.DataFrame:
    """(p − 1/N) / (1 − 1/N), from wins of 100 that are indexed by the player count N."""
    fair = 1 / wins.index.to_series()
    return wins[ENDS].sub(100 * fair, axis="index").div(1 - fair, axis="index")


def best_of(wins: pd.DataFrame) -> pd.DataFrame:
    """The highest row for each player count."""
    return ranked(wins).drop_duplicates("players").set_index("players").sort_index()


def wins_among_random(rules: str, players: Iterable[int], games: int) -> pd.DataFrame:
    """Those of the better expert, of 100 games."""
    rows = unosim.tournament(EXPERTS, rules=rules, field="random", players=list(players), games=games).summary()
    return best_of(pick(rows[rows["field"] == "random"], "win_rate", times=100))


def luck(page: Page, games: int, matches: int) -> None:
    played = pd.concat(
        unosim.match("official", seats=[expert, *["random"] * (n - 1)], seating="shuffle", matches=matches).summary()
        for n in PLAYERS
        for expert in EXPERTS
    )
    game, match = wins_among_random("official", PLAYERS, games), best_of(pick(played, "match_win_rate", "1", 100))
    lengths = pick(played[played["lineup"].isin(match["lineup"])], "games_per_match").set_index("players")
    scores = {"one game": skill(game), "a match to 500 points": skill(match)}
    in_game, in_match, four = *scores.values(), PLAYERS.index(4)
    page.findings += [
        f"With four players, a game is up to {number(100 - in_game.iloc[four]['estimate'], 0)}% luck and a match up to "
        f"{number(100 - in_match.iloc[four]['estimate'], 0)}%. Against three who play at random, an expert wins "
        f"{within(game.iloc[four])}% of games and {within(match.iloc[four])}% of matches, where a fair share is 25%.",
        f"Skill counts most with {in_game['estimate'].idxmax()} players, where a game scores "
        f"{within(ranked(in_game).iloc[0])} of 100, and least with {in_game['estimate'].idxmin()}, where it scores "
        f"{within(ranked(in_game).iloc[-1])}.",
    ]
    page.section(
        "Luck and skill",
        "One `expert` meets a table of `random` players, who play whenever they can and make no slips. They bluff so "
        "often that it can pay to challenge every +4, so the better of `expert` and one who does that counts. "
        "The skill score is 0 if it wins only its fair share, and 100 if it always wins. We call the rest luck. "
        "A better script may exist, so the true score is at least this.",
    )
    title = (
        f"With four players, skill scores {number(in_game.iloc[four]['estimate'], 0)} of 100 in one game of UNO, "
        f"and {number(in_match.iloc[four]['estimate'], 0)} over a match"
    )
    page.chart("luck", title, unosim.plot(scores, "Skill score: 0 is pure luck, and 100 pure skill"))
    page.table(
        {
            "games won (%)": column(game),
            "skill in a game": column(in_game),
            "the same under `tang`": column(skill(wins_among_random("tang", PLAYERS, games))),
            "matches won (%)": column(match),
            "skill in a match": column(in_match),
            "games in a match": column(lengths),
        },
        "players",
    )


def strategies(page: Page, games: int) -> None:
    tables = {}
    for rules, players in (("official", 4), ("official", 2), ("official", 8), ("tang", 4)):
        rows = unosim.tournament(STRATEGIES, rules=rules, field="casual", players=players, games=games).summary()
        wins = pick(rows[rows["field"] == "casual"], "win_rate", times=100)
        tables[f"`{rules}`, {players} players"] = ranked(wins.set_index("strategy"))
    wins = next(iter(tables.values()))
    first, second = wins.iloc[0], wins.iloc[1]
    lead = "ahead of" if first["low"] > second["high"] else "too close to call against"
    blind = wins.loc[["random"]].iloc[0]
    poor = wins.index[(wins["low"] <= blind["high"]) & (wins.index != "random")]
    page.findings.insert(
        1,
        f"Against three `casual` players, `{first.name}` wins {within(first)}% of games, {lead} `{second.name}` with "
        f"{within(second)}%. Playing at `random` wins {within(blind)}%. Not clearly better than that: "
        f"{listed(poor, '`{}`')}.",
    )
    page.section(
        "Among casual players",
        f"One player of each strategy meets a table of `casual`, for at least {games:,} games. Each deal is played "
        "with it in every seat, so `casual` itself gets exactly a fair share. The table has wins of 100 games.",
    )
    title = (
        f"Among three casual players, strategies win from {number(wins.iloc[-1]['estimate'], 0)} games in 100 "
        f"({wins.index[-1]}) to {number(first['estimate'], 0)} ({first.name})"
    )
    page.chart("strategies", title, unosim.plot(wins, "Wins of 100 games, where 25 is a fair share", par=25))
    page.table({name: column(its) for name, its in tables.items()}, "strategy")


def round_robin(page: Page, games: int) -> None:
    rows = unosim.tournament(STRATEGIES, rules="official", players=2, games=games).summary()
    wins = pick(rows, "win_rate", times=100).set_index("strategy")
    order = ranked(wins[wins["field"] == "all"]).index
    duels = wins[(wins.index == order[0]) & ~wins["field"].isin(["all", order[0]])]
    closest = ranked(duels).iloc[-1]
    page.findings.append(
        f"One against one, `{order[0]}` clearly beats {(duels['low'] > 50).sum()} of its {len(duels)} rivals. It does "
        f"worst against `{closest['field']}`, with {within(closest)}% of games."
    )
    page.section("One against one", f"The row's wins of 100 against the column, in {games:,} games for each cell.")
    page.table({name: column(wins[wins["field"] == name].reindex(order)) for name in order}, "strategy")
