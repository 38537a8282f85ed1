"""`worth` as a metric of `sweep` and `balance`."""

import pytest

import unosim

GIFT = {"extends": "official", "cards.gift.does": ["give 1 to chosen"], "deck.gift": 1}
FEW = {"players": 2, "games": 4000}


def worth_rows(results):
    rows = results.summary()
    return rows[rows.metric == "worth"]


def test_a_sweep_has_the_figures_of_worth_and_their_effects():
    sweep = unosim.sweep(GIFT, vary="cards.gift.amount=1-3", metric="worth:gift", **FEW)
    gifts = worth_rows(sweep).query("group == 'gift'")
    alone = worth_rows(unosim.worth(GIFT | {"cards.gift.does": ["give 3 to chosen"]}, **FEW)).query("group == 'gift'")
    assert gifts["cards.gift.amount"].tolist() == [1, 2, 3]
    assert gifts.estimate.is_monotonic_increasing
    assert gifts[["estimate", "se"]].values[-1].tolist() == alone[["estimate", "se"]].values[0].tolist()
    effect = sweep.effects().query("metric == 'worth' and group == 'gift' and context == 'alone'").iloc[-1]
    assert (effect.verdict, effect.difference) == ("higher", gifts.estimate.iloc[2] - gifts.estimate.iloc[0])


def test_a_card_that_some_combinations_lack_and_a_worth_below_zero(unosim_cli):
    varied = ["official", "--vary", "deck.shield=2,0", "--players", 2, "--games", 2000]
    for more in ([], ["--effects"]):
        done = unosim_cli("sweep", *varied, "--metric", "worth:number,worth:shield", *more)
        assert done.returncode == 0, done.stderr
    assert worth_rows(unosim.sweep("official", vary="deck.shield=2,0", **FEW)).empty


def test_a_folder_keeps_the_worths_and_is_not_mixed_with_games_that_lack_them(tmp_path):
    options = {"vary": "deck.gift=1,2", "players": 2, "out": tmp_path / "kept"}
    unosim.sweep(GIFT, metric="worth", games=300, **options)
    grown = unosim.sweep(GIFT, metric="worth:gift", games=600, **options)
    whole = unosim.sweep(GIFT, metric="worth", games=600, **options | {"out": None})
    assert grown.summary().equals(whole.summary())
    assert unosim.load(options["out"]).summary().equals(whole.summary())
    with pytest.raises(unosim.InputError, match="--metric worth"):
        unosim.sweep(GIFT, games=900, **options)


def test_matches_have_no_worth():
    with pytest.raises(unosim.InputError, match="single games"):
        unosim.sweep(GIFT, vary="deck.gift=1,2", metric="worth:gift", matches=10)


def test_balance_finds_the_amount_that_has_a_worth():
    found = unosim.balance(GIFT, vary="cards.gift.amount=1-6", target="worth:gift=0.18-0.27,worth:number<-1%", **FEW)
    best = worth_rows(found).query("rank == 1 and group == 'gift'").iloc[0]
    assert (best.rules.rpartition("+")[2], best.meets) == ("cards.gift.amount=4", "yes")
