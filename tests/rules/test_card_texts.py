"""A deck in words, and `unosim cards`."""

import json

import pytest
from click.testing import CliRunner

import unosim
from unosim.cli.commands import COMMANDS
from unosim.reporting.rulebook import describe
from unosim.reporting.rulebook.cards import FINAL_DIRECTION, NAMES_A_COLOUR, card_sentence, deck_entries
from unosim.rules.card_keys import bundled_cards
from unosim.rules.effects import FORMS, effect_sentence, read_effect
from unosim.rules.expression import parse_rules
from unosim.rules.parts import bases, house_rules

BASES = [part.name for part in bases()]


def with_card(**fields):
    return {"extends": "official", "cards": {"mine": fields}, "deck": {"mine": 2}}


def words(rules):
    return " ".join(line for section in describe(parse_rules(rules).rules).values() for line in section)


def printed(*arguments):
    return CliRunner().invoke(COMMANDS["cards"], arguments, env={"COLUMNS": "80"}, catch_exceptions=False).stdout


@pytest.mark.parametrize("base", BASES)
def test_the_counts_add_up_on_each_side(base):
    deck = parse_rules(base).rules.deck
    assert list(unosim.describe(base).cards().groupby("side")["count"].sum()) == [deck.size] * len(deck.sides)
    assert max(map(len, printed(base).splitlines())) <= 80


def test_a_row_has_the_count_and_the_points():
    rows = {row["id"]: row for row in json.loads(printed("no-mercy+deck.red.7=0", "--format", "json"))}
    assert [rows["wild10"][column] for column in ("name", "count", "points", "does")] == [
        "Wild Draw 10",
        4,
        50,
        "penalty 10",
    ]
    assert (rows["7"]["count"], rows["7"]["colours"]) == (6, "yellow 2, green 2, blue 2")


def test_with_no_rules_every_bundled_card_and_effect_is_listed():
    assert list(unosim.describe().cards()["id"]) == list(bundled_cards())
    assert all(form.shown in printed() for form in FORMS)


def test_a_strategy_has_no_cards():
    with pytest.raises(unosim.InputError, match="no cards"):
        unosim.describe(strategy="expert").cards()


@pytest.mark.parametrize(
    ("does", "named_after"),
    [
        (["reverse", "penalty 3"], 0),
        (["others draw 1", "skip"], 1),
        (["all draw 1", "self discards 1 same_colour", "next draws 1"], 1),
        (["roulette"], None),
    ],
)
def test_a_text_follows_the_effects_and_names_the_colour_in_its_place(does, named_after):
    sentences = [effect_sentence(read_effect(effect)) for effect in does]
    if named_after is not None:
        sentences.insert(named_after, NAMES_A_COLOUR)
    texts = {entry.card.id: entry.text for entry in deck_entries(parse_rules(with_card(black=True, does=does)).rules)}
    assert texts["mine"] == " ".join(sentences)


@pytest.mark.parametrize(
    ("does", "text"),
    [
        ("penalty 2, skip", "The next player is skipped. The player after that faces a penalty of 2 cards."),
        ("skip, penalty 1, skip 2", "The next 3 players are skipped. The player after that faces a penalty of 1 card."),
        ("skip 2, skip all", "Everyone else is skipped, so the player goes again."),
        ("penalty 1, skip all", "Everyone else is skipped, so the player goes again. The same player then faces a"),
        ("give 2 to all", "The player gives 2 cards to every other player."),
        ("all discard all any", "Every player discards every card in their hand. Nobody but the player may discard"),
    ],
)
def test_a_text_tells_what_the_effects_do_together(does, text):
    rules = parse_rules(with_card(does=does)).rules
    assert next(entry.text for entry in deck_entries(rules) if entry.card.id == "mine").startswith(text)


def test_the_rules_tell_when_a_penalty_comes_back_with_two_players():
    own = "So whoever lays a Wild Reverse Draw 4 faces its penalty."
    assert own in words("no-mercy")
    assert "faces its penalty" not in words("no-mercy+play.two_player_reverse_skips=false") + words("official")


@pytest.mark.parametrize("base", ["no-mercy", "flip", "all-wild", "crazy-eights", "mau-mau"])
def test_the_rules_speak_only_of_the_decks_own_cards_and_colours(base):
    deck = parse_rules(base).rules.deck
    colours = deck.sides[0].colour_names if deck.sides[0].named("coloured") else ()
    present = " ".join([*(card.name for card in deck.cards.values()), *colours])
    absent = [name for name in ("+2", "+4", "Skip", "Reverse", "Wild", "yellow") if name not in present]
    assert absent
    # One adds cards of its own, and the other needs the numbers that `all-wild` lacks.
    left_out = {"deck-112", "finish-on-number"} if base == "all-wild" else {"deck-112"}
    for house_rule in {part.name for part in house_rules()} - left_out:
        text = words(f"{base}+{house_rule}")
        assert [name for name in absent if name in text] == [], house_rule


def test_a_deck_without_coloured_cards_has_no_word_of_colour():
    assert "colour" not in words("all-wild+stacking+jump-in+wild-choices+challenge")


@pytest.mark.parametrize(("does", "told"), [(["skip", "reverse"], True), (["reverse", "penalty 4"], False)])
def test_a_reverse_after_a_skip_is_said_to_turn_it(does, told):
    assert (FINAL_DIRECTION in words(with_card(does=does))) == told


def test_a_long_name_leaves_room_for_the_text(save):
    path = save("long.toml", f'[cards.skip]\nname = "{"long " * 11}name"\n[deck.red]\nskip = 1')
    assert "The player names a colour." in printed(str(path))


def test_a_cards_name_stays_text(save):
    path = save("odd.toml", '[cards.odd]\nname = "[red]{x}"\ndoes = ["penalty 1"]\n[deck]\nodd = 1')
    assert printed(str(path)).count("[red]{x}") == 2
    assert "[red]{x}" in words(str(path))


def test_a_text_tells_of_amount_symbols_and_draws():
    fields = {"does": ["take 1-2 from next"], "amount": 3, "also_matches": ["draw2"], "when_drawn": ["self draws 7"]}
    [text] = [entry.text for entry in deck_entries(parse_rules(with_card(**fields)).rules) if entry.card.id == "mine"]
    assert [part for part in ("takes 3 cards", "symbol of +2", "draws 7 cards") if part not in text] == []


def test_a_text_says_what_makes_a_bluff():
    assert len({words(f"official+wild4.guilt={guilt}") for guilt in ("colour", "colour-or-wild", "any-match")}) == 3


@pytest.mark.parametrize(
    ("card", "sentence"),
    [
        ({"does": ["skip", "flip"]}, "The next player is skipped, then nothing is turned over, because the deck has"),
        ({"black": True, "does": ["choose skip or reverse"]}, "The player chooses: either the next player is skipped"),
        ({"black": True, "when_drawn": ["self draws 1"]}, "When it is drawn for a turn, the player draws 1 card"),
    ],
)
def test_a_cards_one_sentence_agrees_with_its_text(card, sentence):
    rules = parse_rules({"extends": "official", "cards": {"mine": card}, "deck": {"mine": 1}}).rules
    [entry] = [entry for entry in deck_entries(rules) if entry.card.id == "mine"]
    told = card_sentence(entry, rules)
    assert told.startswith(sentence)
    assert (told.count("."), "names a colour" in told) == (1, NAMES_A_COLOUR in entry.text)


@pytest.mark.parametrize(("before", "told"), [([], True), (["next draws until same_colour"], False)])
def test_a_cards_one_sentence_says_when_an_option_needs_the_colour_earlier(before, told):
    rules = parse_rules(with_card(black=True, does=[*before, "choose self discards all same_colour or skip"])).rules
    [entry] = [entry for entry in deck_entries(rules) if entry.card.id == "mine"]
    assert ("named earlier" in card_sentence(entry, rules)) == told
