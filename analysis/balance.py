"""The balance reports of the two rulebooks, and a page that sets them side by side."""

import re
from pathlib import Path

import pandas as pd

import unosim
from analysis.figures import ENDS, column, edge, listed, moves, not_won, number, pick, ranked, scaled, within
from analysis.page import Page

BOOKS, PLAYERS, SLOT, FAIR = ("official", "tang"), range(2, 11), 20, 5


def seat_verdicts(report: Path) -> pd.Series:
    """Read whether no seat is favoured at each player count. A report's answers allow for their number."""
    return pd.Series(dict(re.findall(r"^\| (\d+) \| \*\*(\w+)", report.read_text(encoding="utf-8"), re.MULTILINE)))


def study(folder: Path, scale: float) -> Page:
    games = scaled(1_000_000, scale)
    for book in BOOKS:
        unosim.report(book, players=PLAYERS, games=games, slot=SLOT, out=folder / f"{book}.md")
    results = unosim.simulate(BOOKS, players=PLAYERS, games=games, slot=SLOT)
    rows = results.summary()
    books = {book: rows[rows["rules"] == book].set_index("players") for book in BOOKS}
    page = Page(
        folder,
        "balance",
        "Are the two rulebooks fair, and how long do they take?",
        f"The full balance reports: [Mattel's rules, `official`](official.md) and [Tang Jinfang's, `tang`](tang.md). "
        f"Each has {games:,} games between `casual` players at every count from {PLAYERS[0]} to {PLAYERS[-1]}.",
    )

    edges, imbalance = {}, {book: pick(its, "seat_imbalance", times=100) for book, its in books.items()}
    for book, its in books.items():
        edges[book] = pick(its, "win_rate", "1", 100)[ENDS].mul(list(PLAYERS), axis="index") - 100
        best, said = ranked(edges[book]).iloc[0], seat_verdicts(folder / f"{book}.md")
        answers = {"fair": said == "Yes", "unfair": said == "No", "too close to call": said == "Unclear"}
        verdicts = [
            f"{word} at {'every player count' if where.all() else listed(said.index[where]) + ' players'}"
            for word, where in answers.items()
            if where.any()
        ]
        page.findings.append(
            f"Under `{book}` the seats are {'; '.join(verdicts)}. "
            f"The first seat does best with {best.name} players, where it wins {edge(best)}."
        )
    book = max(BOOKS, key=lambda book: edges[book]["estimate"].max())
    page.section(
        "Fairness",
        f"Seats count as fair if their imbalance is under {FAIR}%. That is how far a typical seat's wins lie from a "
        "fair share, as a part of that share.",
    )
    title = f"Playing first is worth up to {number(edges[book]['estimate'].max())}% more wins, under {book} rules"
    page.chart("first-seat", title, unosim.plot(edges, "The first seat's wins, in % above a fair share"))
    page.table(
        {f"first seat's edge, `{book}` (%)": column(edges[book], signed=True) for book in BOOKS}
        | {f"imbalance, `{book}` (%)": column(imbalance[book]) for book in BOOKS},
        "players",
    )

    minutes = {book: pick(its, "minutes_p50") for book, its in books.items()}
    fits = {book: pick(its, "within_slot_rate", times=100) for book, its in books.items()}
    slowest, quickest = (ranked(pick(rows, "minutes_p50")).iloc[end] for end in (0, -1))
    worst = ranked(pick(rows, "within_slot_rate", times=100)).iloc[-1]
    title = (
        f"The typical game takes from {number(quickest['estimate'])} minutes with {quickest['players']} players "
        f"to {number(slowest['estimate'])} with {slowest['players']}"
    )
    change = unosim.compare(*BOOKS, players=4, games=games).summary()
    page.findings += [
        f"{title}. The slot of {SLOT} minutes is tightest for `{worst['rules']}` with {worst['players']} players, "
        f"where {within(worst, 2)}% of games fit.",
        f"With four players, going from `official` to `tang` "
        f"{moves(pick(change, 'biggest_penalty').iloc[0], 'the worst penalty of an average game', ' cards', 2)}, and "
        f"{moves(pick(change, 'turns').iloc[0], 'its length', ' turns')}.",
    ]
    page.section("Length", not_won(rows))
    page.chart("length", title, results.plot("minutes_p50"))
    page.table(
        {f"typical minutes, `{book}`": column(minutes[book]) for book in BOOKS}
        | {f"within {SLOT} minutes, `{book}` (%)": column(fits[book], 2) for book in BOOKS},
        "players",
    )
    return page
