"""A bad card gets one message with its file, and a surprising one a notice."""

import pytest

import unosim
from unosim.errors import InputError
from unosim.rules.expression import parse_rules


def tax(fields):
    return f"[cards.tax]\n{fields}\n[deck]\ntax = 1\n"


def back(fields):
    return f"[deck]\nflip = 1\nwild4 = 0\n[back]\nnumber = 3\n{fields}\n"


MISTAKES = [
    (tax('does = ["skp"]'), "cards.tax.does", "Write `skip`"),
    (tax('does = ["dance"]'), "cards.tax.does", "`dance` is no effect"),
    (tax('does = ["draw 2"]'), "cards.tax.does", "`WHO draws N`"),
    (tax('does = ["penalty 0"]'), "cards.tax.does", "from 1 to 100"),
    (tax('does = ["skip 101"]'), "cards.tax.does", "from 1 to 100"),
    (tax('does = ["nxet draws 1"]'), "cards.tax.does", "Did you mean `next`?"),
    (tax('does = ["give 1 to self"]'), "cards.tax.does", "other players"),
    (tax('does = ["take 1 from self"]'), "`take 1 from self`", "other players"),
    (tax('does = ["peek at self"]'), "`peek at self`", "other players"),
    (tax('does = ["next draws 3-1"]'), "`next draws 3-1`", "backwards"),
    (tax('does = ["nothing"]'), "cards.tax.does", "only be an option"),
    (tax('does = ["nothing if hand < 2"]'), "cards.tax.does", "only be an option"),
    (tax('does = ["choose skip"]'), "`choose skip`", "2 to 6 effects"),
    (tax(f'does = ["roll {"skip or " * 6}skip"]'), "cards.tax.does", "2 to 6 effects"),
    (tax('does = ["roll skip or skp"]'), "`skp`", "Write `skip`"),
    (tax('does = ["roll skip or"]'), "cards.tax.does", "missing"),
    (tax('does = ["roll skip or penalty 2"]'), "cards.tax.does", "cannot hold `penalty 2`"),
    (tax('does = ["flip if hand < 2"]'), "cards.tax.does", "cannot hold `flip`"),
    (tax('does = ["roll skip or choose skip or reverse"]'), "cards.tax.does", "each other"),
    (tax('does = ["roll skip or reverse if hand < 2"]'), "cards.tax.does", "each other"),
    (tax('does = ["skip if hand < 2 if hand > 0"]'), "cards.tax.does", "not a comparison"),
    (tax('does = ["skip if"]'), "cards.tax.does", "condition is missing"),
    (tax('does = ["skip if chance < 50"]'), "`chance`", "cannot read"),
    (tax('does = ["roll skip or next draws until wilds"]'), "`tax`", "Did you mean `wild`?"),
    (tax('black = true\ndoes = ["roulette", "roll skip or self discards 1 same_colour"]'), "tax", "names no colour"),
    (tax('when_drawn = ["skip"]'), "cards.tax.when_drawn", "Only `draws`"),
    (tax('when_drawn = ["roll self draws 1 or nothing"]'), "cards.tax.when_drawn", "Only `draws`"),
    (tax('when_drawn = ["self draws 1 for each wilds"]'), "`tax`", "Did you mean `wild`?"),
    (tax('also_matches = ["revrse"]'), "`tax`", "Did you mean `reverse`?"),
    (tax('also_matches = ["wild"]'), "`tax`", "`wild` is black"),
    (tax('black = true\nalso_matches = ["skip"]'), "also_matches", "`tax` is black"),
    (tax('does = ["skip if hand < 2", "self discards all 7"]\namount = 2'), "`tax`", "no number"),
    (tax('does = ["next draws 1"]\namount = "1-3"'), "cards.tax.amount", "not a range"),
    (tax("does = [2]"), "cards.tax.does", "texts in quotes"),
    (tax(f"does = {['skip'] * 9}"), "cards.tax.does", "at most 8"),
    (tax(f'does = ["{"skip," * 9}"]'), "cards.tax.does", "at most 8"),
    (tax('does = ["penalty 1", "penalty 2"]'), "cards.tax.does", "cannot share a card"),
    (tax('does = ["penalty 1", "flip"]'), "cards.tax.does", "cannot share a card"),
    (tax('does = ["block", "reflect"]'), "cards.tax.does", "cannot share a card"),
    (tax('does = ["skip", "reflect"]'), "cards.tax.does", "must come first"),
    (tax('does = ["flip", "skip"]'), "cards.tax.does", "must come last"),
    (tax('black = true\ndoes = ["roulette", "self discards 1 same_colour"]'), "cards.tax.does", "names no colour"),
    (tax('does = ["roulette"]'), "`tax`", "needs `black = true`"),
    (tax('does = ["penalty until colour"]'), "`tax`", "needs `black = true`"),
    (tax('does = ["self discards 1 most_points"]'), "`tax`", "names no cards"),
    (tax('does = ["next draws until wilds"]'), "`tax`", "Did you mean `wild`?"),
    (tax('does = ["penalty 2"]\nrestricted = true'), "`tax`", "only for a black card"),
    (tax('black = true\ndoes = ["roulette"]\nrestricted = true'), "`tax`", "only for a black card"),
    ('[cards.wild4]\ndoes = ["skip"]', "`wild4`", "restricted = false"),
    (tax("points = 10001"), "cards.tax.points", "0 to 10,000"),
    (tax('points = "blak"'), "cards.tax.points", "Did you mean `black`?"),
    (tax('name = ""'), "cards.tax.name", "text of 1 to 200"),
    (tax("count = 2"), "cards.tax.count", "`points`"),
    (tax("pionts = 2"), "cards.tax.pionts", "Did you mean `points`?"),
    ('[cards."a+b"]\nblack = true', "a+b", "letters, digits"),
    ("[cards.any]\nblack = true", "`any`", "word in strategy scripts"),
    ("[cards.next]\nblack = true", "`next`", "word in strategy scripts"),
    ("[cards.copies]\nblack = true", "`copies`", "a key of `[deck]`"),
    ("[cards.pairs]\nblack = true", "`pairs`", "a key of `[deck]`"),
    ("[cards.red]\nblack = true", "`red`", "and a colour have the same name"),
    ('[deck]\ncolour_names = ["Skip", "b", "c", "d"]', "`skip`", "and a colour have the same name"),
    ('[deck]\ncolour_names = ["number", "b", "c", "d"]', "`number`", "cannot be called"),
    ('[deck]\ncolour_names = ["a", "A", "c", "d"]', "deck.colour_names", "two colours"),
    ('[deck]\ncolour_names = ["a", "b"]', "deck.colour_names", "2 of the 4"),
    ("[deck]\nsheild = 1", "`sheild`", "Did you mean `shield`?"),
    ("[deck]\nzebra = 1", "`zebra`", "is defined. Define it under"),
    ("[deck]\nred = 1", "deck.red", "no card `red`"),
    ("[deck.gren]\n7 = 1", "deck.gren.7", "Did you mean `green`?"),
    ("[deck.red]\nwild = 1", "deck.red.wild", "black card"),
    ("[back]\nnumber = 2", "108 cards", "equally many"),
    ('extends = "flip"\n[deck]\nshield = 2', "`deck.shield=2`", "equally many"),
    ("[deck]\nskip = 99\nwild = 9", "`deck.skip=99`", "at most 500"),
    ("[back]\ncolours = 2", "back.colours", "no rule key"),
    (back('pairs = ["red 1"]'), "`red 1`", "is no pair"),
    (back('pairs = ["red 1 / pink 1"]'), "`pink`", "is no colour"),
    (back('pairs = ["red skp / red 1"]'), "`skp`", "Did you mean `skip`?"),
    (back('pairs = ["red wild / red 1"]'), "`wild`", "black card"),
    (back('pairs = ["1 / red 1"]'), "`1`", "no colour"),
    ("[knockout]\ncards = 7", "knockout.cards", "above `deal.cards=7`"),
]


@pytest.mark.parametrize(("text", "subject", "cause"), MISTAKES)
def test_a_mistake_names_its_file_its_card_and_its_cause(save, text, subject, cause):
    save("inner.toml", text)
    with pytest.raises(InputError) as error:
        parse_rules(save("outer.toml", 'extends = "official+inner.toml"\n[deal]\ncards = 7'))
    assert [part for part in ("In `inner.toml`", subject, cause) if part not in str(error.value)] == []


def test_a_side_has_at_most_120_kinds():
    full = "deck.colours=6+deck.wild4=0+deck.wild=0+" + "+".join(f"cards.c{n}.points=1+deck.c{n}=1" for n in range(7))
    assert len(parse_rules(full).rules.deck.sides[0].kinds) == 120
    with pytest.raises(InputError, match="121 kinds"):
        parse_rules(f"{full}+deck.wild=1")


def test_a_list_is_set_only_in_files():
    with pytest.raises(InputError, match="only in a rule file"):
        parse_rules("cards.7.does=skip")
    with pytest.raises(InputError, match="only in a rule file"):
        unosim.sweep(vary="deck.colour_names=a,b")


def test_a_count_may_come_before_its_card(save):
    save("tax.toml", "[cards.tax]\nblack = true")
    assert parse_rules("deck.tax=2+tax.toml").rules.deck.size == 110


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ('extends = "seven-zero"\n[cards.7]\ndoes = ["skip"]', "the 7 has an effect"),
        ('extends = "seven-zero"\n[cards.0]\nblack = true', "the 0 is black"),
        ("[cards.tax]\nblack = true", "no copies of the card `tax`"),
        ("[cards.wlid]\npoints = 1", "Did you mean `wild`?"),
        ("[deck]\nflip = 1", "no `[back]`"),
        ("[back]\nnumber = 3", "never comes into play"),
        (back('pairs = ["red 0 / red 1", "red 0 / red 2"]'), "1 of `back.pairs` is dropped"),
        ("[deck]\nwild = 5\npurple.7 = 1", "adds no card"),
        ('[deck]\ncolour_names = ["a", "b", "c", "d", "e"]', "lists 5 colours"),
        (tax('name = "Skip"'), "each named `Skip`"),
        (tax('does = ["next draws until shield"]'), "the whole stock"),
        (tax('does = ["penalty 2", "skip"]'), "whoever plays after the skip faces the penalty"),
        (tax('does = ["skip all", "penalty 2"]'), "its own player faces the penalty"),
        (tax('does = ["give 1 to partner"]'), "no teams"),
        ("[deck]\n7 = 2", "the deck is the same without it"),
        ("[draw]\nlimit = 2", "needs `draw.until_playable`"),
    ],
)
def test_a_surprise_gets_one_notice(save, text, notice):
    [found] = parse_rules(save("ours.toml", text)).notices
    assert notice in found


@pytest.mark.parametrize("text", [tax('does = ["skip 2"]'), "[cards.tax]\nblack = true\n[deck]\ntax = 0", back("")])
def test_a_sound_deck_gets_none(save, text):
    assert parse_rules(save("ours.toml", text)).notices == ()


def test_a_sweep_gives_a_card_its_copies_and_tells_of_surprises(save, caplog):
    save("tax.toml", '[cards.tax]\nblack = true\n[cards.7]\ndoes = ["skip"]')
    sweep = unosim.sweep("tax.toml", toggle="seven-zero", vary="deck.tax=0,2", players=2, games=10)
    assert set(sweep.summary()["deck.tax"]) == {0, 2}
    [notice] = [message for message in caplog.messages if "Compiling" not in message]
    assert "the 7 has an effect" in notice
