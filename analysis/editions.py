"""The editions side by side, and how No Mercy's endings depend on who plays."""

from pathlib import Path
from typing import Any

import pandas as pd

import unosim
from analysis.figures import ENDS, column, not_won, number, pick, ranked, scaled, within
from analysis.page import Page
from analysis.skill import wins_among_random

EDITIONS = ("official", "no-mercy", "flip", "all-wild", "crazy-eights", "mau-mau")
PLAYERS, FAIR_SHARE = 4, 25
MERCY_STRATEGIES, MERCY_PLAYERS = ("random", "novice", "casual", "expert"), range(2, 7)
DRAMA = {
    "lead_changes": "lead changes",
    "comeback": "winner's comeback, in cards",
    "near_misses": "near misses",
    "longest_wait": "longest wait, in turns",
}
SHARES_OF_TURNS = {"choice_turns": "turns with a choice (%)", "stuck_turns": "turns with no legal card (%)"}


def study(folder: Path, scale: float) -> Page:
    games = scaled(500_000, scale)
    page = Page(
        folder,
        "editions",
        "How do the editions compare?",
        f"Each [edition](../docs/rules.md#editions) has {games:,} games between four `casual` players, unless other "
        "players are named.",
    )
    results = unosim.simulate(EDITIONS, players=PLAYERS, games=games, drama=True)
    length(page, results)
    luck(page, games)
    endings(page, scaled(100_000, scale))
    drama(page, results)
    cards(page, games)
    return page


def ends(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The highest and the lowest."""
    return ranked(rows).iloc[0], ranked(rows).iloc[-1]


def length(page: Page, results: Any) -> None:
    rows = results.summary()
    editions = rows.set_index("rules")
    typical = ranked(pick(editions, "minutes_p50"))
    slowest, quickest = ends(typical)
    title = (
        f"A typical game takes from {number(quickest['estimate'])} minutes in {quickest.name} "
        f"to {number(slowest['estimate'])} in {slowest.name}"
    )
    page.findings.append(
        f"A typical game takes from {within(quickest)} minutes in `{quickest.name}` to {within(slowest)} in "
        f"`{slowest.name}`."
    )
    page.section("Length", f"Half of all games end by the typical length, and nine in ten by the long. {not_won(rows)}")
    page.chart("length", title, results.plot("minutes_p50"))
    page.table(
        {
            "typical minutes": column(typical),
            "long minutes": column(pick(editions, "minutes_p90")),
            "turns": column(pick(editions, "turns")),
            "penalty cards": column(pick(editions, "penalty_cards")),
            "biggest hand": column(pick(editions, "biggest_hand")),
        },
        "edition",
    )


def luck(page: Page, games: int) -> None:
    wins = ranked(pd.concat(wins_among_random(rules, [PLAYERS], games) for rules in EDITIONS).set_index("rules"))
    scores = (wins[ENDS] - FAIR_SHARE) * 100 / (100 - FAIR_SHARE)
    most, least = ends(scores)
    page.findings.append(
        f"An expert earns most in `{most.name}`, with a skill score of {within(most)} of 100, and least in "
        f"`{least.name}`, with {within(least)}."
    )
    page.section(
        "Luck and skill",
        "One expert meets three `random` players. The [skill score](skill.md) is 0 if it wins only its fair share, "
        "and 100 if it always wins. One script plays every edition, so a script made for one may score more.",
    )
    title = (
        f"Skill scores from {number(least['estimate'], 0)} of 100 in {least.name} "
        f"to {number(most['estimate'], 0)} in {most.name}"
    )
    page.chart("luck", title, unosim.plot(scores, "Skill score: 0 is pure luck, and 100 pure skill"))
    page.table({"skill score": column(scores), "the expert's wins (%)": column(wins)}, "edition")


def endings(page: Page, games: int) -> None:
    played = {
        strategy: unosim.simulate("no-mercy", players=MERCY_PLAYERS, strategy=strategy, games=games).summary()
        for strategy in MERCY_STRATEGIES
    }
    shares = {name: pick(rows, "last_standing_rate", times=100).set_index("players") for name, rows in played.items()}
    rows = pd.concat(played.values())
    at_four = rows[rows["players"] == PLAYERS].set_index("lineup")
    last_standing = pick(at_four, "last_standing_rate", times=100)
    blind, casual = (last_standing.loc[[name]].iloc[0] for name in ("random", "casual"))
    page.findings.append(
        f"How No Mercy ends depends on who plays. With four `random` players, {within(blind)}% of games end with "
        f"all but one knocked out. With four `casual` players, {within(casual)}% do."
    )
    page.section(
        "How No Mercy ends",
        "A game ends when someone goes out, or when all the others have been knocked out with 25 cards. A figure from "
        f"players who choose at random says little about a real table. Each point has {games:,} games, in which all "
        f"seats play alike. {not_won(rows)}",
    )
    title = (
        f"With four players, the last one standing wins {number(blind['estimate'], 0)}% of No Mercy games among "
        f"random players, and {number(casual['estimate'], 0)}% among casual ones"
    )
    page.chart("endings", title, unosim.plot(shares, "Of 100 games, those won by the last player at the table"))
    page.table(
        {
            "won by the last one standing (%)": column(last_standing),
            "knockouts": column(pick(at_four, "knockouts"), 2),
            "typical minutes": column(pick(at_four, "minutes_p50")),
        },
        "four players who are all",
    )


def drama(page: Page, results: Any) -> None:
    rows = results.summary().set_index("rules")
    changes = ranked(pick(rows, "lead_changes"))
    (most, least), (furthest, _) = ends(changes), ends(pick(rows, "comeback"))
    page.findings.append(
        f"The lead changes most in `{most.name}`, {within(most)} times a game, and least in `{least.name}`, "
        f"{within(least)} times. Winners come from furthest behind in `{furthest.name}`: {within(furthest)} cards."
    )
    page.section(
        "Drama",
        "A player leads who alone holds the fewest cards. The table has the means of the "
        "[drama metrics](../docs/drama-and-worth.md). A longer game has more room for most of them.",
    )
    title = (
        f"The lead changes hands from {number(least['estimate'])} times a game in {least.name} "
        f"to {number(most['estimate'])} in {most.name}"
    )
    page.chart("drama", title, results.plot("lead_changes"))
    turns = pick(rows, "turns")["estimate"]
    shares = {name: pick(rows, metric, times=100)["estimate"] / turns for metric, name in SHARES_OF_TURNS.items()}
    page.table(
        {name: column(pick(rows, metric).reindex(changes.index)) for metric, name in DRAMA.items()}
        | {name: share.map("{:.0f}".format) for name, share in shares.items()},
        "edition",
    )


def card_name(edition: str, card: str) -> str:
    deck = unosim.describe(edition).cards()
    return str(dict(zip(deck["id"], deck["name"], strict=True)).get(card, "number card"))


def cards(page: Page, games: int) -> None:
    rows = unosim.worth(EDITIONS, players=PLAYERS, games=games).summary()
    worth = ranked(rows[rows["metric"] == "worth"])
    worth = worth.assign(**{end: 100 * worth[end] for end in ENDS}).set_index("rules")
    worth["card"] = list(map(card_name, worth.index, worth["group"]))
    best = worth[~worth.index.duplicated()]
    top = best.iloc[0]
    page.findings.append(
        f"The strongest card of all is the {top['card']} in `{top.name}`: one more in the dealt hand is worth "
        f"{within(top)} points of win chance, where a fair share is {FAIR_SHARE}."
    )
    page.section(
        "The strongest cards",
        "A card's [worth](../docs/drama-and-worth.md) is what one more copy in the dealt hand, in place of another "
        "card, adds to the chance of winning. `unosim worth EDITION` ranks all of an edition's cards.",
    )
    points = number(top["estimate"], 0)
    title = f"The strongest card is the {top['card']} in {top.name}, worth {points} points of win chance"
    page.chart(
        "cards", title, unosim.plot(best.set_index(best.index + ": " + best["card"]), "Points of win chance", par=0)
    )
    page.table({"strongest card": best["card"], "its worth": column(best, signed=True)}, "edition")
