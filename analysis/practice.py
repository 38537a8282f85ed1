"""How much skill each edition has for a player who has practised, and what that player does."""

from pathlib import Path

import pandas as pd

import unosim
from analysis.editions import EDITIONS, FAIR_SHARE, PLAYERS
from analysis.figures import ENDS, column, number, pick, ranked, scaled, within
from analysis.page import Page, bullets


def study(folder: Path, scale: float) -> Page:
    games = scaled(1_000_000, scale)
    page = Page(
        folder,
        "practice",
        "How much skill does each edition have?",
        f"In each [edition](../docs/rules.md#editions), [a player that learns](../docs/learning.md) practises for "
        f"{games:,} games against three `casual` players. It and `expert` then meet them in other games.",
    )
    learnings = {
        rules: unosim.learn(rules, players=PLAYERS, field="casual", games=games) for rules in ("tang", *EDITIONS)
    }
    rows = pd.concat(learning.summary() for learning in learnings.values()).set_index("rules")
    wins = pick(rows[rows["field"] == "casual"], "win_rate", times=100)
    practised, expert = ranked(wins[wins["strategy"] != "expert"]), wins[wins["strategy"] == "expert"]
    most, least = practised.iloc[0], practised.iloc[-1]
    expert = expert.reindex(practised.index)
    most_gained = int((practised["estimate"] - expert["estimate"]).argmax())
    after, before = practised.iloc[most_gained], expert.iloc[most_gained]
    page.findings += [
        f"Skill counts most in `{most.name}`, where a practised player wins {within(most)}% of games, and least in "
        f"`{least.name}`, where it wins {within(least)}%. A fair share is {FAIR_SHARE}%.",
        f"Practice adds most in `{after.name}`: {within(after)}% of games, where `expert` wins {within(before)}%.",
    ]
    page.section(
        "Wins",
        "The edge is 0 for a fair share of the wins, and 100 for all of them. It is not "
        "[the skill score](skill.md), which `expert` wins from `random` players. A better player may exist. "
        "The intervals are those of these very players: another practice would "
        "give [slightly other ones](../docs/learning.md#the-luck-of-practice).",
    )
    title = (
        f"A practised player wins from {number(least['estimate'], 0)}% of games in {least.name} "
        f"to {number(most['estimate'], 0)}% in {most.name}"
    )
    page.chart("wins", title, unosim.plot(practised, "Games won of 100, where 25 is a fair share", par=FAIR_SHARE))
    edge = 100 * (practised[ENDS] - FAIR_SHARE) / (100 - FAIR_SHARE)
    page.table({"practised (%)": column(practised), "`expert` (%)": column(expert), "edge": column(edge)}, "edition")
    for rules in practised.index:
        page.section(f"What it does in `{rules}`", bullets(learnings[rules].tips()["tip"].unique()))
    return page
