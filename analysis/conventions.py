"""What each of the eleven optional conventions in Tang's rulebook does, with players who use it or slip on it."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

import unosim
from analysis.figures import column, edge, listed, moves, not_won, number, pick, ranked, scaled
from analysis.page import Page

STUDY_SCRIPTS = {
    "dreamer": unosim.Strategy("dreamer", jump=["hold any"]),
    "planner": unosim.Strategy("planner", play=["avoid number if hand <= 3", "avoid black"]),
}
HABITS = {
    "bluffer": "bluffs with +4s and challenges them",
    "dreamer": "never jumps in",
    "expert": "counts cards",
    "hoarder": "saves its black cards",
    "novice": "plays at random and slips",
    "planner": "keeps its numbers for last",
    "trickster": "peeks and swaps when it may",
}


class Convention(NamedTuple):
    name: str
    meaning: str
    table: str  # every player, to see what it does to the game
    lone: str = ""  # one player among casual ones, to see whom it helps
    players: int = 4


CONVENTIONS = (
    Convention("challenge", "A +4 may be challenged", "bluffer", "bluffer"),
    Convention("jump-in", "An identical card may jump in", "casual", "dreamer"),
    Convention("misplay-fine", "A wrong card costs a card and the turn", "novice", "novice"),
    Convention("reseat", "Seats change every three games", ""),
    Convention("sum-jump", "Numbers that add up may jump in; a false jump costs a card", "casual", "novice"),
    Convention("finish-on-number", "The last card must be a number", "casual", "planner"),
    Convention("wild4-on-draw2", "A +4 may answer a +2", "casual", "hoarder"),
    Convention("partners", "Teams of two", "teammate"),
    Convention("two-player", "Between two, a Reverse skips", "casual", "expert", players=2),
    Convention("wild-choices", "A Wild may peek or swap instead", "trickster", "trickster"),
    Convention("five-seconds", "A slow turn costs a card", "novice", "novice"),
)
MIXED = {
    "expert": "expert",
    "casual after the expert": "casual",
    "novice": "novice",
    "casual after the novice": "casual",
}


def study(folder: Path, scale: float) -> Page:
    games = scaled(1_000_000, scale)
    page = Page(
        folder,
        "conventions",
        "What do the rulebook's eleven conventions do?",
        f"Each convention is added to `tang` by itself, for {games:,} games with it and as many without, on the same "
        "deals. There are four players unless another count is named.",
    )
    turns = the_game(page, games)
    the_player(page, games)
    reseat(page, scaled(400_000, scale))
    partners(page, games)
    page.section("One by one", "In the rulebook's order. [The rules](../docs/rules.md#house-rules) are exact.")
    effects = {
        name: f"With {row['players']} × `{row['lineup']}`, it {moves(row, 'the average game', ' turns')}."
        for name, row in turns.iterrows()
    } | {"reseat": "It leaves single games alone: see [changing seats](#changing-seats)."}
    page.body.append("\n".join(f"1. **`{rule.name}`: {rule.meaning}.** {effects[rule.name]}" for rule in CONVENTIONS))
    return page


def the_game(page: Page, games: int) -> pd.DataFrame:
    rows = pd.concat(
        unosim.compare("tang", f"+{rule.name}", players=rule.players, strategy=rule.table, games=games)
        .summary()
        .assign(name=rule.name)
        for rule in CONVENTIONS
        if rule.table
    ).set_index("name")
    turns, penalties = ranked(pick(rows, "turns")), ranked(pick(rows, "penalty_cards"))
    longest, shortest = turns.iloc[0], turns.iloc[-1]
    page.findings.append(
        f"`{longest.name}` adds most turns: among `{longest['lineup']}` players it "
        f"{moves(longest, 'the average game', ' turns')}. `{shortest.name}` saves most: among `{shortest['lineup']}` "
        f"players it {moves(shortest, 'the game', ' turns')}."
    )
    page.section(
        "What each does to the game",
        "A convention does nothing unless someone uses it or slips on it, so each has a table of "
        f"[players who do](../docs/strategies.md). The `novice`'s rates of slips are assumptions, and no fine "
        f"teaches it anything: under `five-seconds` it plays no faster. {not_won(rows)}",
    )
    title = (
        f"The conventions change a game's length by {number(shortest['estimate'], signed=True)} turns "
        f"({shortest.name}) to {number(longest['estimate'], signed=True)} ({longest.name})"
    )
    page.chart("length", title, unosim.plot(turns, "Change in the turns of an average game", par=0))
    page.table(
        {
            "table": turns["players"].astype(str) + " × `" + turns["lineup"] + "`",
            "turns without": turns["baseline"].map(number),
            "change in turns": column(turns, signed=True),
            "change in minutes": column(pick(rows, "minutes"), 2, True),
            "change in penalty cards": column(penalties, 2, True),
            "change in seat 1's wins of 100": column(pick(rows, "win_rate", "1", 100), 2, True),
        },
        "convention",
    )
    return turns


def the_player(page: Page, games: int) -> None:
    runs = []
    for rule in CONVENTIONS:
        if rule.lone:
            seats = [STUDY_SCRIPTS.get(rule.lone, rule.lone), *["casual"] * (rule.players - 1)]
            run = unosim.compare("tang", f"+{rule.name}", seats=seats, seating="shuffle", games=games).summary()
            runs.append(run.assign(name=rule.name, lone=rule.lone, label=f"{rule.lone}, under {rule.name}"))
    wins = ranked(pick(pd.concat(runs), "win_rate_by_player", "1", 100)).set_index("label")
    worst = wins.iloc[-1]
    tricks = wins[wins["name"].isin(["challenge", "wild-choices"])]
    for _, row in pd.concat([wins.iloc[[-1, 0]], tricks]).drop_duplicates("name").iterrows():
        whose = f"the wins of one player who {HABITS[row['lone']]}"
        page.findings.append(f"At a `casual` table, `{row['name']}` {moves(row, whose, '%')}.")
    page.section(
        "Whom each helps",
        "One player sits among `casual` ones, in a random seat. "
        f"{listed(STUDY_SCRIPTS, '`{}`')} are this study's own: each is `casual` with one habit changed.",
    )
    title = (
        f"Under {worst['name']}, a player who {HABITS[worst['lone']]} goes from {number(worst['baseline'])} wins in "
        f"100 to {number(worst['after'])}"
    )
    page.chart("players", title, unosim.plot(wins, "Change in that player's wins of 100 games", par=0))
    page.table({"who": wins["lone"].map(HABITS)} | before_and_after(wins), "player")


def reseat(page: Page, matches: int) -> None:
    comparison = unosim.compare("tang", "+reseat", seats=MIXED, matches=matches)
    rows = comparison.summary()
    wins = pd.concat(pick(rows, "match_win_rate", name, 100) for name in MIXED).set_index("group")
    casual = wins[wins.index.str.startswith("casual")]
    before, after = (number(casual[side].max() - casual[side].min()) for side in ("baseline", "after"))
    page.findings.append(
        f"`reseat` {moves(casual.iloc[0], 'the match wins of a `casual` player who follows an `expert`', '%')}, and "
        f"{moves(casual.iloc[1], 'those of its twin who follows a `novice`', '%')}."
    )
    page.section(
        "Changing seats",
        f"`reseat` shows only over a match, and only among unlike players. These are {matches:,} matches to 500 "
        f"points each way, which start with the players in this order: {listed(MIXED)}.",
    )
    title = f"In 100 matches, two equal players end {before} wins apart in fixed seats, and {after} apart with reseat"
    page.chart("reseat", title, comparison.plot("match_win_rate"))
    page.table(before_and_after(wins), "player")


def partners(page: Page, games: int) -> None:
    counts = (4, 6, 8, 10)
    rows = unosim.tournament(
        ["teammate", "expert"], rules="tang+partners", field="casual", players=counts, games=games // 2
    ).summary()
    ratios = pick(rows[rows["field"] == "casual"], "win_ratio", times=100).set_index("players")
    ratios[["estimate", "low", "high"]] -= 100
    teams = {f"two {name}s": ratios[ratios["strategy"] == name] for name in ("teammate", "expert")}
    helping, counting = (team.iloc[0] for team in teams.values())
    page.findings.append(
        f"Under `partners`, two `teammate`s who play for each other win {edge(helping)} against a `casual` team. "
        f"Two `expert`s who ignore each other win {edge(counting)}."
    )
    page.section(
        "Partners",
        f"One team meets teams of `casual` players, in every place, for at least {games // 2:,} games at each count.",
    )
    title = (
        f"With four players, a team's edge is {number(helping['estimate'], 0, True)}% if they play for each other, "
        f"and {number(counting['estimate'], 0, True)}% if each plays as an expert"
    )
    page.chart("partners", title, unosim.plot(teams, "The team's wins, in % above a fair share"))
    page.table({f"{name} (%)": column(team, signed=True) for name, team in teams.items()}, "players")


def before_and_after(wins: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "wins of 100 without": wins["baseline"].map(number),
        "with": wins["after"].map(number),
        "change": column(wins, signed=True),
    }
