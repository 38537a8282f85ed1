from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unosim.errors import InputError
from unosim.reporting.commands import can_be_typed
from unosim.rules.expression import parse_rules
from unosim.rules.keys import KEYS
from unosim.rules.parts import bases, house_rules
from unosim.run.job import Job
from unosim.strategy.lineup import Seating, read_seats

Save = Callable[[str, str | bytes], Path]
FRIDAY = 'description = "Fridays"\nextends = "official+stacking"\n[deal]\ncards = 5\n'


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("official", "official"),
        ("challenge", "tang+challenge"),
        (" + challenge ", "tang+challenge"),
        ("+official", "official"),
        ("OFFICIAL + Seven_Zero", "official+seven-zero"),
        ("jump in+JumpIn", "tang+jump-in+jump-in"),
        ("Deck.Colors = 3", "tang+deck.colours=3"),
        ("deck.highest-number=8", "tang+deck.highest_number=8"),
        ("jump.sum=“Same_Color”", "tang+jump.sum=same-colour"),
        ("stack.deflect=No", "tang+stack.deflect=false"),
        ("official＋deal.cards＝５", "official+deal.cards=5"),
        ("limits.turns=1,000+match.target=1e3", "tang+limits.turns=1000+match.target=1000"),
    ],
)
def test_any_spelling_gives_one_name(typed: str, name: str) -> None:
    assert parse_rules(typed).name == name
    assert parse_rules(typed).rules == parse_rules(name).rules


def test_the_later_part_wins() -> None:
    assert parse_rules("deal.cards=5+deal.cards=6").rules.deal_cards == 6
    assert parse_rules("tang+jump-in+official").rules == parse_rules("official").rules


def test_parts_without_a_base_go_on_the_given_rules() -> None:
    on = parse_rules("official+deal.cards=5+five-seconds")
    for typed in ("stacking", "+stacking"):
        assert parse_rules(typed, on) == parse_rules("official+deal.cards=5+five-seconds+stacking")
    assert parse_rules("tang", on) == parse_rules("tang")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "is empty"),
        ("tang+", "`+` with nothing after it"),
        ("tang++challenge", "`+` with nothing after it"),
        ("stackng", "Did you mean `stacking`?"),
        ("official stacking", "no base, house rule or file `official stacking`"),
        ("deal.card=5", "Did you mean `deal.cards`?"),
        ("stack.x=5", "`stack.deflect`"),
        ("deal.cards", "`deal.cards` needs a value"),
        ("deal.cards=", "`deal.cards` has no value"),
        ("deal.cards=true", "from 1 to 249, not `true`"),
        ("deal.cards=5.5", "not `5.5`"),
        ("deck.wild=2-8", "not a range"),
        ("pace.turn=5–8", "not a range"),
        ("deck.wild=2²", "not `2²`"),
        ("stacking=true", "Name it alone"),
        ("deck.everyone_draws=1", "Define it under"),
        ("deck.tax=1", "Define it under"),
        ("python-0123abcd", "a dict in Python"),
        ("deal.cards=1,5", "not `1,5`"),
        ("limits.turns=10.000", "read in two ways"),
        pytest.param("deal.cards=" + "9" * 5000, "from 1 to 249", id="huge"),
        ("stack.draw2=ture", "Did you mean `true`?"),
        ("start.card=numbr", "Did you mean `number`?"),
        ("missing.toml", "no rule file `missing.toml`"),
        pytest.param("x" * 5000, "no base, house rule or file", id="long"),
        ("a\0\x1b[31m", r"`a\x00\x1b[31m`"),
        (5, "not `5`"),
    ],
)
def test_a_bad_expression_is_explained(typed: str, message: str) -> None:
    with pytest.raises(InputError) as refusal:
        parse_rules(typed)
    assert message in str(refusal.value)
    assert len(str(refusal.value)) < 400


def test_an_expression_has_at_most_256_parts() -> None:
    parse_rules("tang" + "+challenge" * 255)
    with pytest.raises(InputError, match="at most 256 parts"):
        parse_rules("tang" + "+challenge" * 256)


def test_a_file_with_a_base_shows_it(save: Save) -> None:
    friday = parse_rules(save("friday.toml", FRIDAY), on=parse_rules("jump-in"))
    assert friday.name == "official+friday.toml"
    assert friday.rules == parse_rules("official+stacking+deal.cards=5").rules
    assert friday.descriptions[-1] == ("friday.toml", "Fridays")
    assert parse_rules(friday.name) == friday


def test_a_file_that_extends_only_house_rules_fits_any_base(save: Save) -> None:
    save("ours.toml", 'extends = ["jump-in", "partners"]\ndeal.cards = 5')
    assert parse_rules("official+ours.toml").rules == parse_rules("official+jump-in+partners+deal.cards=5").rules
    assert parse_rules("ours.toml").name == "tang+ours.toml"


@pytest.mark.parametrize("name", ["周五 规则.toml", "a+b.toml", "c++/+x.toml", "deal.cards=5.toml", "~draft.toml"])
def test_awkward_file_names(save: Save, name: str) -> None:
    path = save(name, "deal.cards = 5")
    for expression in (f"official + {name} + jump-in", name, path):
        rule_set = parse_rules(expression)
        assert rule_set.rules.deal_cards == 5
        assert parse_rules(rule_set.name).rules == rule_set.rules


def test_a_built_in_name_wins_over_a_file(save: Save) -> None:
    path = save("official", "deal.cards = 5")
    assert parse_rules("official").rules.deal_cards == 7
    assert parse_rules(path).name == "tang+./official"


def test_a_plus_that_reads_two_ways_is_refused(save: Save) -> None:
    save("ours.toml", "deal.cards = 5")
    save("tang+ours.toml", "deal.cards = 6")
    with pytest.raises(InputError, match="both one file and several parts"):
        parse_rules("tang+ours.toml")
    assert parse_rules("tang + ours.toml").rules.deal_cards == 5
    assert parse_rules("./tang+ours.toml").rules.deal_cards == 6


def test_paths_start_from_their_file_or_from_home(save: Save, monkeypatch: pytest.MonkeyPatch) -> None:
    save("home/more/short.toml", "deal.cards = 5")
    save("home/ours.toml", r"extends = 'more\short.toml'")
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    assert parse_rules("tang+~/ours.toml").rules.deal_cards == 5


def test_each_convention_answers_to_the_rulebooks_name() -> None:
    named = {part.source.split(", ")[1]: part.name for part in house_rules() if part.source.startswith("Tang's")}
    assert len(named) == 11
    for typed, name in (named | {"完全抢牌": "jump-in", "碰牌": "jump-in"}).items():
        assert parse_rules(f"tang+{typed}") == parse_rules(f"tang+{name}")


@pytest.mark.parametrize(
    "text", ["deal.cards = 5", '"deal.cards" = 5', "[Deal]\nCARDS = '5'", "deal = { cards = 5.0 }\n[deck]"]
)
def test_keys_may_be_dotted_or_in_sections(save: Save, text: str) -> None:
    assert parse_rules(save("ours.toml", text)).rules == parse_rules("deal.cards=5").rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[deck]\ncolors = 3\ncolours = 2", "`deck.colours` is set twice, as `deck.colors` and as `deck.colours`"),
        ("[deal]\ncards = true", "`deal.cards` must be a whole number"),
        ("[deal]\ncards = [5]", "`deal.cards` must be a whole number"),
        ("[deal.cards]\nx = 1", "`deal.cards` must be a whole number"),
        ("[limits]\nturns = 10.000", "read in two ways"),
        ("[deal]\ncrads = 5", "Did you mean `deal.cards`?"),
        ("[deal]\nextends = 'official'", "before the first [section]"),
        ("extend = 'official'", "Did you mean `extends`?"),
        ("extends = 'oficial'", "Did you mean `official`?"),
        ("extends = 3", "`extends` must be text"),
        ("extends = './ours.toml'", "cycle: `ours.toml` extends `ours.toml`"),
        ("stacking = true", "under `extends`"),
        ("play = ['avoid black']", "no rule key `play`"),
        ("[a.b.c]\nd = [1]", "no rule key `a.b.c.d`"),
        ("[nonsense]", "no rule key `nonsense`"),
    ],
)
def test_a_bad_file_is_named_with_its_key(save: Save, text: str, message: str) -> None:
    with pytest.raises(InputError, match=r"^In `ours\.toml`") as refusal:
        parse_rules(save("ours.toml", text))
    assert message in str(refusal.value)


def test_extends_goes_32_deep(save: Save) -> None:
    save("0.toml", "extends = 'official'")
    for depth in range(1, 34):
        save(f"{depth}.toml", f"extends = '{depth - 1}.toml'")
    assert parse_rules("31.toml").base == "official"
    with pytest.raises(InputError, match="more than 32"):
        parse_rules("32.toml")


def test_extends_takes_in_256_files(save: Save) -> None:
    save("leaf.toml", "deal.cards = 5")
    parse_rules(save("wide.toml", f"extends = '{'+leaf.toml' * 255}'"))
    with pytest.raises(InputError, match="more than 256 files"):
        parse_rules("wide.toml+leaf.toml")


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ({}, "tang"),
        ({"extends": "official"}, "official"),
        ({"deal": {"cards": 5}, "jump.sum": "Same_Color"}, "tang+deal.cards=5+jump.sum=same-colour"),
        ({"extends": ["official", "stacking"], "deal.cards": 5.0}, "official+stacking+deal.cards=5"),
        ({"extends": Path("friday.toml"), "deck": {"wild": 2}}, "official+friday.toml+deck.wild=2"),
    ],
)
def test_a_dict_is_named_by_the_expression_that_says_the_same(save: Save, table: dict, name: str) -> None:
    save("friday.toml", FRIDAY)
    rule_set = parse_rules(table)
    assert (rule_set.name, rule_set.rules) == (name, parse_rules(name).rules)
    assert can_be_typed([Job(rule_set, read_seats("casual,casual", Seating.FIXED), 0)])


def test_a_dict_that_no_expression_can_say_gets_a_digest(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("unosim.rules.parts._can_be_set_in_expression", lambda *_: False)
    five, six = (parse_rules({"extends": "official", "deal": {"cards": cards}}) for cards in (5, 6))
    assert five.name.startswith("python-")
    assert six.name != five.name == parse_rules({"deal.cards": "5", "extends": "official"}).name
    assert five.rules == parse_rules(five.name).rules == parse_rules("official+deal.cards=5").rules
    assert not can_be_typed([Job(five, read_seats("casual,casual", Seating.FIXED), 0)])
    assert not can_be_typed([Job(parse_rules("jump-in", on=five), read_seats("casual,casual", Seating.FIXED), 0)])


def test_a_dict_that_holds_itself_is_refused() -> None:
    table: dict = {}
    table["deal"] = table
    with pytest.raises(InputError, match="no rule key"):
        parse_rules(table)


def test_rules_cannot_be_typed_once_their_file_has_changed(save: Save) -> None:
    rule_set = parse_rules(save("ours.toml", "deal.cards = 5"))
    save("ours.toml", "deal.cards = 6")
    assert not can_be_typed([Job(rule_set, read_seats("casual,casual", Seating.FIXED), 0)])


WORDS = [*KEYS, *(part.name for part in bases() + house_rules()), *"++++==. 0159", "true", "never"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8).map("".join))
def test_any_text_gives_rules_or_an_input_error(text: str) -> None:
    try:
        rule_set = parse_rules(text)
    except InputError as error:
        message = str(error)
    else:
        assert parse_rules(rule_set.name).rules == rule_set.rules
        message = rule_set.name
    assert message.replace("\u3000", " ").isprintable()
