import pytest

from tests.key_values import TRIED_WITH, values_to_try
from unosim.reporting.rulebook import describe
from unosim.reporting.rulebook.cards import describe_deck
from unosim.rules.expression import parse_rules
from unosim.rules.keys import KEYS
from unosim.rules.values import Key

EVERYTHING_MATTERS = "tang+deck-112+sum-jump"


def turned_on(need):
    return need if "=" in need else f"{need}={values_to_try(need)[1]}"


def words(expression: str) -> str:
    return " ".join(line for section in describe(parse_rules(expression).rules).values() for line in section)


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_each_value_of_each_key_reads_differently(key: Key) -> None:
    rules = "+".join(filter(None, [EVERYTHING_MATTERS, TRIED_WITH.get(key.name), *map(turned_on, key.needs[:1])]))
    values = values_to_try(key.name)
    assert len({words(f"{rules}+{key.name}={value}") for value in values}) == len(values)


@pytest.mark.parametrize(
    ("expression", "said", "unsaid"),
    [
        ("tang", "A Skip of the same colour answers a +2", "No card answers"),
        ("official", "No card answers a penalty", "any of the others"),
        ("official+stacking", "challenge any of the others", "A +4 answers a +2"),
        ("official+jump-in", "leaves the penalty as it is", "adds to the penalty"),
        ("forced-play", "You must play if you can", "would rather not"),
        ("partners", "4, 6, 8 or 10 can play", "With two players"),
        ("deck.wild4=0+challenge", "Any +2 answers a +2", "+4:"),
        ("seven-zero+deck.highest_number=6", "0: Every hand is passed", "7: The player swaps"),
        ("misplay-fine", "draw 1 card and", "five seconds"),
        ("official+fines.false_jump=1", "Call UNO", "jump in without"),
        ("all-wild", "Call UNO", '"last card"'),
        ("crazy-eights", 'Call "last card"', "UNO"),
        ("mau-mau+sum-jump+fines.false_uno=1", 'If you call "last card"', "UNO"),
        ("crazy-eights+sum-jump+fines.missed_uno=0", "Ace (as 1)", "UNO"),
    ],
)
def test_only_the_rules_in_force_are_told(expression: str, said: str, unsaid: str) -> None:
    assert said in words(expression)
    assert unsaid not in words(expression)


def test_the_deck_in_words() -> None:
    assert describe_deck(parse_rules("tang").rules) == [
        "The deck has 108 cards: in each of red, yellow, green and blue, one 0, two of each number from 1 to 9, "
        "two Skips, two Reverses and two +2s; in black, four Wilds and four +4s."
    ]
