"""A worked example, from events to an answer and a plot: does keeping a Wild for last pay?

Run it with `python -m analysis.wild_for_last`.
"""

from pathlib import Path

import pandas as pd
from matplotlib import pyplot

import unosim


def main(games: int = 50_000, out: Path = Path("wild-for-last.png")) -> pd.DataFrame:
    # Players who pick at random keep a Wild by chance, and not because they are better in other ways.
    events = unosim.replay("official", strategy="random", game=range(games), hands=True).events(only=["holds"])

    # In each game, take the first turn that begins with one card. Every row is then a game of its own.
    last_cards = events[events["hand_size"] == 1].drop_duplicates("game")
    kept = last_cards["colour"].isna().map({True: "a Wild", False: "a coloured card"})
    wins = (100 * last_cards["won"].astype(float)).groupby(kept)
    rows = pd.DataFrame({"estimate": wins.mean(), "low": wins.mean() - 1.96 * wins.sem()})
    rows["high"] = wins.mean() + 1.96 * wins.sem()

    for card, row in rows.iterrows():
        print(f"The first player to start a turn with only {card} wins {row['estimate']:.0f}% of games.")
    unosim.plot(rows, "Games won, in %").set_title("The first to be down to one card, who holds...")
    pyplot.savefig(out)
    pyplot.close()
    return rows


if __name__ == "__main__":
    main()
