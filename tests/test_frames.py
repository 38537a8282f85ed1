"""Every DataFrame that unosim returns takes ordinary filters, groupings and merges, on every pandas."""

import itertools

import pandas as pd
import pytest

import unosim

FEW = {"games": 60, "threads": 1}
SAVED = FEW | {"players": [2, 3], "save_games": True}
RESULTS = {
    "simulate": lambda: unosim.simulate(["official", "official+limits.turns=30"], **SAVED),
    "nobody wins": lambda: unosim.simulate("official+limits.turns=1", **SAVED),
    "match": lambda: unosim.match("official", players=2, matches=5),
    "compare": lambda: unosim.compare("official", "official+stacking", **SAVED),
    "sweep": lambda: unosim.sweep(
        "official", toggle="stacking", vary=["deal.cards=5,7", "jump.sum=off,any-colour"], **SAVED
    ),
    "worth": lambda: unosim.worth("official", **FEW),
    "tournament": lambda: unosim.tournament(["casual", "random"], players=2, **FEW),
    "balance": lambda: unosim.balance("official", target="turns=10-40", vary="deal.cards=3,7", players=2, **FEW),
    "tune": lambda: unosim.tune("random", rules="official+deal.cards=2", players=2, games=2, threads=1),
    "advise": lambda: unosim.advise(hand="red 5, wild", top="red 7", others=1, **FEW),
    "replay": lambda: unosim.replay("official", hands=True),
    "replay without a turn": lambda: unosim.replay("official+deal.cards=1+limits.turns=1"),
    "rules": lambda: unosim.describe("mau-mau"),
    "every rule": unosim.describe,
    "a strategy": lambda: unosim.describe(strategy="novice"),
    "every strategy": lambda: unosim.describe(strategy="all"),
}
FIGURES = ("estimate", "se", "low", "high", "n", "value", "count", "description")
METHODS = ("summary", "histogram", "extremes", "games", "effects", "events", "cards")


def frames_of(result):
    for method in (method for method in METHODS if hasattr(result, method)):
        try:
            yield getattr(result, method)().head(300)
        except unosim.InputError:  # this result has no such table
            continue


def use(frame):
    values = {name: column.dropna().iloc[-1] for name, column in frame.items() if column.notna().any()}
    rows = {name: [bool(pd.notna(cell) and cell == value) for cell in frame[name]] for name, value in values.items()}
    for one, other in itertools.combinations(list(values)[:10], 2):
        both = (frame[one] == values[one]) & (frame[other] == values[other])
        either = (frame[one] == values[one]) | (frame[other] == values[other])
        assert len(frame[both]) == sum(map(min, rows[one], rows[other]))
        assert len(frame[either]) == sum(map(max, rows[one], rows[other]))
    for name, value in values.items():
        assert frame[frame[name] != value][name].count() == frame[name].count() - sum(rows[name])
        assert len(frame.query(f"`{name}` == @value")) == len(frame[frame[name].isin([value])]) == sum(rows[name])
        assert frame.groupby(name).size()[value] == sum(rows[name])
        assert len(frame.merge(pd.DataFrame({name: [value]}), on=name)) == sum(rows[name])
    distinct = frame.drop_duplicates()
    assert len(distinct.merge(distinct)) == len(distinct)


@pytest.mark.parametrize("result", RESULTS)
def test_a_frame_takes_filters_groupings_and_merges(result, monkeypatch):
    monkeypatch.setattr("unosim.experiments.training.GENERATIONS", 1)
    frames = list(frames_of(RESULTS[result]()))
    assert frames
    for frame in frames:
        use(frame)
    for one, other in itertools.combinations(frames, 2):
        keys = [name for name in one if name in other and name not in FIGURES]
        shared = {*one[keys].itertuples(index=False)} & {*other[keys].itertuples(index=False)}
        assert len(one[keys].drop_duplicates().merge(other[keys].drop_duplicates())) == len(shared)


def test_events_are_filtered_by_seat_and_card():
    events = unosim.replay("official+deck.wild=30").events()
    wanted = [
        row.Index for row in events.dropna(subset=["seat", "card"]).itertuples() if (row.seat, row.card) == (1, "Wild")
    ]
    assert list(events[(events.seat == 1) & (events.card == "Wild")].index) == wanted != []
