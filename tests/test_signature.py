"""The engine deals the games that it always dealt: `ENGINE` holds a few, and `digests.txt` each key, card and script.

`python -m tests.test_signature` records the cases that `digests.txt` lacks, such as those of a new key or script.
After a change that is meant to deal other games, delete the lines that it outdates, and record them again.
"""

import hashlib
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import pytest

import unosim
from tests.key_values import TRIED_WITH, values_to_try
from unosim.release import ENGINE
from unosim.results.runs import record_of
from unosim.rules.card_keys import bundled_cards
from unosim.rules.expression import parse_rules
from unosim.rules.keys import KEYS
from unosim.rules.parts import bases
from unosim.rules.values import spelt
from unosim.run.chunk import Order, play_chunk
from unosim.run.job import Job
from unosim.strategy.lineup import Lineup, Seating, why_not_seated
from unosim.strategy.script import built_in_strategies, find_strategy

DIGESTS = Path(__file__).with_name("digests.txt")

EVERY_OPTION = (
    "official+stack-anything+stack.deflect=true+jump-in+sum-jump+seven-zero+wild-choices+same-number+finish-on-number"
    "+deck.shuffle_hands=1+deck.wild=7+deck.swap_hands=1+partners+misplay-fine+five-seconds+fines.advice=1+fines.false_uno=1"
    "+fines.wrong_card_after_draw=1"
)

CROWDED = EVERY_OPTION.replace("+partners", "") + "+match.target=1000+limits.turns=400"
HOUSE_RULES = [
    "tang",
    "official+stacking+seven-zero+deck.shuffle_hands=1+deck.wild=7+deck.swap_hands=2",
    "tang+challenge+stack-anything+jump-in+sum-jump+wild-choices",
    "official+last-place+same-number+draw-to-match+misplay-fine+five-seconds",
    "tang+partners+challenge+seven-zero+wild-choices",
]
# Each column with its width. They are written out, so that a new metric leaves the digests alone.
COLUMNS = {
    **dict.fromkeys(("turns", "cards_played", "cards_drawn", "penalty_cards", "penalties_played", "reshuffles"), 1),
    **dict.fromkeys(("jumps", "points", "seconds", "biggest_hand", "biggest_penalty", "void", "unfinished"), 1),
    **dict.fromkeys(("penalty_cards_by_seat", "place_by_seat", "wins_by_seat", "wins_by_player"), 10),
    "penalty_cards_by_cause": 9,
}


@cache
def every_word():
    """Written out, so that a change to a built-in script or a new word leaves the signature alone."""
    cards = "bluff same_symbol most_points linked pair scarce_symbol"
    colours = (
        "same_colour longest_colour shortest_colour next_lacks next_holds next_unlikely scarce_colour partner_colour"
    )
    seats = "opponent partner next previous fewest_cards most_cards coin unseen suspect cleared"

    def lines(words):
        return [f"avoid {word} if chance < {100 - 6 * place}" for place, word in enumerate(words.split())]

    slips = "missed_uno overlook_uno false_uno wrong_card_after_draw misplay slow_play false_jump advice"
    return unosim.Strategy(
        "every word",
        play=["hold black if hand > fewest_hand and chance < 20", *lines(f"{cards} {colours}")],
        name_colour=lines(colours),
        challenge=lines(seats),
        target=lines(seats),
        give=lines(cards),
        wild=[],
        slips=dict.fromkeys(slips.split(), 0.02),
    )


def test_the_signature_stands_for_the_games_that_the_engine_deals():
    """If a change is meant to deal other games, put the new value in release.py."""
    rules = ["tang", "official", "official+last-place+draw-to-match+no-bluffing", "draw.empty_stock=void", EVERY_OPTION]
    seats = [every_word(), "casual", "random", "casual"]
    runs = [
        unosim.simulate(rules, players=[2, 4, 10], games=500),
        unosim.simulate(rules, seats=seats, seating="shuffle", games=500),
        unosim.match([*rules, "match.format=chips+reseat+match.dealer=random"], seats=seats, matches=50),
    ]
    digest = hashlib.sha256()
    for results in runs:
        for tally in record_of(results).tallies.values():
            for column in ("turns", "cards_played", "penalty_cards", "points", "wins_by_player", "void"):
                digest.update(repr(tally.by_batch(column).tolist()).encode())
    assert digest.hexdigest()[:16] == ENGINE


def cases():
    yield from (f"base {base.name}" for base in bases())
    yield from (f"seating {seating.name.lower()}" for seating in Seating)
    for name in KEYS:
        yield from (f"key {name}={spelt(value)}" for value in values_to_try(name))
    yield from (f"card {card}" for card in bundled_cards() if f"deck.{card}" not in KEYS and not card.isdigit())
    yield from (f"script {name}" for name in built_in_strategies())


rule_set_of = cache(parse_rules)


def seated(rules, scripts, counts, seating=Seating.FIXED, matches=False):
    """A job at each of the counts that the rules can seat, with the scripts dealt round the table."""
    rule_set = rule_set_of(rules)
    counts = [count for count in counts if not why_not_seated(rule_set.rules, count)]
    lineups = (Lineup("test", tuple(map(find_strategy, islice(cycle(scripts), n))), (), seating) for n in counts)
    return [Job(rule_set, lineup, 0, matches) for lineup in lineups]


def jobs_of(case):
    """Plain players and careless ones, since they are played by different copies of the engine."""
    kind, name = case.split()
    plain, mixed = ["casual", "random"], [every_word(), "casual", "random"]
    if kind == "script":
        return [job for rules in HOUSE_RULES for job in seated(rules, [name, name, "random"], (2, 3, 4, 10))]
    if kind == "seating":
        seating = Seating[name.upper()]
        return [job for rules in HOUSE_RULES for job in seated(rules, mixed, (2, 3, 6), seating=seating)]
    if kind == "base":
        return [
            *seated(name, plain, range(2, 11)),
            *seated(name, mixed, (2, 5)),
            *seated(name, plain, [3], matches=True),
        ]
    parts = [f"deck.{name}=3"] if kind == "card" else [TRIED_WITH.get(name.partition("=")[0]), name]
    change = "".join(f"+{part}" for part in parts if part)
    counts = (2, 6, 8, 10)
    return [
        *seated(f"tang{change}", plain, counts)[:1],
        *seated(f"official{change}", plain, counts[1:])[:1],
        *seated(f"tang{change}", mixed, counts[1:])[:1],
        *seated(f"{CROWDED}{change}", mixed, counts)[:2],
        *seated(f"{CROWDED}+teams.size=2{change}", mixed, counts, matches=True)[:1],
    ]


def digest_of(case):
    digest = hashlib.sha256()
    for job in jobs_of(case):
        tally = play_chunk(Order(job, 0, 8 if job.matches else 64, 2**62, saves_games=False)).tally
        for column, width in COLUMNS.items():
            if column == "place_by_seat" and (job.matches or not job.rule_set.rules.play_to_last_place):
                continue  # no figure comes from it
            for index in range(width):
                digest.update(tally.by_batch(column, index).astype("<i8").tobytes())
    return digest.hexdigest()[:10]


def recorded():
    return {case: digest for digest, case in (line.split(" ", 1) for line in DIGESTS.read_text().splitlines())}


@pytest.mark.parametrize("kind", ["base", "seating", "key", "card", "script"])
def test_each_case_deals_the_games_that_were_recorded(kind):
    digests = {case: digest for case, digest in recorded().items() if case.startswith(kind)}
    assert digests
    assert [case for case, digest in digests.items() if digest_of(case) != digest] == []


def test_every_case_is_recorded():
    assert set(cases()) <= set(recorded()), "Run `python -m tests.test_signature`."


def test_the_digests_tell_the_values_of_a_key_apart():
    """If not, the key never came into play, and its digests guard nothing. Give it an entry in `TRIED_WITH`."""
    seen = {}
    for case, digest in recorded().items():
        assert seen.setdefault((case.partition("=")[0], digest), case) == case


if __name__ == "__main__":
    digests = recorded()
    digests |= {case: digest_of(case) for case in cases() if case not in digests}
    DIGESTS.write_text("".join(f"{digest} {case}\n" for case, digest in digests.items()))
