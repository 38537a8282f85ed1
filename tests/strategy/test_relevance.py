"""What is said not to matter does not: it is tried, on random rules and players."""

import random
from dataclasses import replace

import pytest

from tests.engine.random_jobs import job_of, random_job
from unosim.rules.definitions import bundled_cards
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import KEYS, makes_the_deck
from unosim.rules.mistakes import KeyMistake
from unosim.rules.relevance import Idle
from unosim.rules.seats import why_not_seated
from unosim.run.chunk import Order, play_chunk
from unosim.strategy.language import Decision, Fact
from unosim.strategy.lines import parse_line
from unosim.strategy.relevance import Given, Relevance

CARD_COUNTS = ["zero", "number", "skip", "reverse", "draw2", "wild", "wild4", "shuffle_hands", "swap_hands"]
ODD_CARDS = [
    {"black": True, "does": ("block", "penalty 1")},
    {"does": ("reflect", "penalty 3")},
    {"does": ("reverse", "next draws 1")},
    {"does": ("skip 2", "reverse")},
    {"does": ("give 1 to chosen",), "points": "black"},
    {"does": ("pass hands",), "points": "special"},
    {"black": True, "points": "action"},
    {"may_finish": False},
    {},
]


def relevance_of(job):
    return Relevance(job.rule_set.rules, (job.players,), frozenset(job.lineup.strategies), job.matches)


def with_keys(job, keys):
    """None if the rules cannot be played by the job's players."""
    try:
        rules = job.rule_set.rules.with_keys(keys)
    except KeyMistake:
        return None
    return None if why_not_seated(rules, job.players) else replace(job, rule_set=RuleSet("test", rules))


def sparse_jobs(seeds):
    """Random jobs, many with several kinds of card taken out, since most reasons need a deck that lacks some."""
    for seed in seeds:
        rng, job = random.Random(seed), random_job(seed, matches=seed % 4 == 0)
        job = replace(job, lineup=replace(job.lineup, handicap=()))  # it may not fit the smaller deal
        lacking = rng.sample(CARD_COUNTS, rng.choice([0, 2, 4, 6, 7]))
        keys = {f"deck.{card}": 0 for card in lacking} | {"deal.cards": rng.choice([2, 3]), "limits.turns": 100}
        if seed % 5 == 0:
            keys = {f"deck.{card}": 1 for card in CARD_COUNTS} | keys | {"deck.copies": 1}
        job = with_keys(job, keys) or job
        yield rng, (seed % 3 and with_keys(job, other_cards(rng, job))) or job


def other_cards(rng, job):
    """Keys for a few cards that the classic deck lacks, and perhaps for a back."""
    keys = {f"deck.{card}": rng.choice([1, 2]) for card in rng.sample(list(bundled_cards()), rng.randrange(4))}
    for card in rng.sample(["7", "0", "odd"], rng.randrange(3)):
        fields = {"name": card} | rng.choice(ODD_CARDS)
        keys |= {f"cards.{card}.{field}": value for field, value in fields.items()} | {f"deck.{card}": 2}
    if rng.random() < 0.3 and (one_sided := with_keys(job, keys := keys | {"deck.flip": 2})):
        rules = one_sided.rule_set.rules
        keys |= {f"back.{card}": 1 for card in ["flip", *rng.sample(list(bundled_cards()), 3)] if card != "wild6"}
        counted = [rules.deck_keys.cards[name[5:]] for name in keys if name.startswith("back.")]
        size = sum(1 if card.black else rules.deck_colours for card in counted)
        keys["back.wild6"] = max(0, rules.total_cards // rules.deck_copies - size)
    return keys


def another_value(rng, job, name):
    key = KEYS[name]
    values = list(key.choices) or ([False, True] if key.kind is bool else range(key.low, key.low + 4))
    now = job.rule_set.rules.by_key()[name]
    return rng.choice([value for value in values if value != now])


def tally_of(job):
    return play_chunk(
        Order(replace(job, drama=not job.matches), 0, 4 if job.matches else 100, 2**62, saves_games=False)
    ).tally


def test_keys_that_are_called_idle_deal_the_same_games():
    tried = set()
    for rng, job in sparse_jobs(range(400)):
        others = {name: another_value(rng, job, name) for name in rng.sample(list(KEYS), len(KEYS))}
        if rng.random() < 0.3:  # of the deck's keys, only one that leaves it as it is
            others = {name: others[name] for name in others if not makes_the_deck(name)}
            others["deck.red.5"] = job.rule_set.rules.value("deck.red.5")
        idle = relevance_of(job).idle_among(others)
        if changed := with_keys(job, {name: others[name] for name in idle}):
            assert (tally_of(changed).batches == tally_of(job).batches).all(), (job, idle)
            tried |= set(idle.values())
    assert tried == set(Idle)


@pytest.mark.parametrize(
    ("rules", "beyond_playing"),
    [
        ("tang", "name_colour answer"),
        ("official", "name_colour challenge"),
        ("official+stacking+deck.draw2=0+deck.wild4=0+deck.wild=0", ""),
        ("official+seven-zero+deck.highest_number=6+jump-in", "name_colour challenge jump"),
        ("tang+no-stacking+wild-choices", "name_colour target wild give"),
        ("official+deck.shield=1+deck.discard_all=1", "name_colour challenge answer give"),
        ("all-wild", "target"),
    ],
)
def test_the_decisions_that_rules_ask_for(rules, beyond_playing):
    asked = {decision.name.lower() for decision in relevance_of(job_of(rules, "casual", 4)).decisions}
    assert asked == {"play", "play_drawn", *beyond_playing.split()}


def test_words_and_facts_need_their_cards_and_teams():
    alone = Relevance(parse_rules("deck.skip=0").rules, (4,))
    teams = Relevance(parse_rules("partners").rules, (4, 6))
    assert set(teams.words(Decision.PLAY)) - set(alone.words(Decision.PLAY)) == {"skip", "partner_colour"}
    only_with_teams = {Fact.NEXT_IS_PARTNER, Fact.PREVIOUS_IS_PARTNER, Fact.PARTNER_HAND}
    assert set(teams.facts) - set(alone.facts) == {Fact.PLAYERS, *only_with_teams}


def test_other_decks_bring_their_words_and_facts():
    classic, no_mercy, flip = (Relevance(parse_rules(name).rules, (4,)) for name in ("tang", "no-mercy", "flip"))
    assert {"wild10", "discard_all", "biggest_penalty"} <= set(no_mercy.words(Decision.PLAY))
    assert "draw5" in flip.words(Decision.PLAY)
    assert "wild4" not in flip.words(Decision.PLAY)
    assert set(no_mercy.facts) - set(classic.facts) == {Fact.PLAYERS, Fact.ROOM, Fact.NEXT_ROOM}
    assert set(flip.facts) - set(classic.facts) == {Fact.NEXT_BLACK_BACKS, Fact.NEXT_PENALTY_BACKS}


def test_knockouts_can_leave_two_players_at_any_table():
    key = "play.two_player_reverse_skips"
    assert Relevance(parse_rules("partners").rules, (6,)).why_idle(key)
    assert not Relevance(parse_rules("partners+knockout.cards=20").rules, (6,)).why_idle(key)


@pytest.mark.parametrize(
    ("conditions", "given", "left"),
    [
        ("players == 2 and hand > 1", Given((2,), False), ["hold any if hand > 1"]),
        ("players == 2 and hand > 1", Given((3, 4), False), []),
        ("players == 2", Given((2, 3), False), ["hold any if players == 2"]),
        ("players > 10", Given((), False), ["hold any if players > 10"]),
        ("players > hand", Given((2,), False), ["hold any if players > hand"]),
        ("next_is_partner", Given((), False), []),
        ("knockouts and not two_sided", Given((), False, has_knockouts=True), ["hold any"]),
        ("next_black_backs > 0", Given((), False), []),
        ("not next_is_partner", Given((4,), False), ["hold any"]),
        ("next_is_partner", Given((4,), True), ["hold any if next_is_partner"]),
    ],
)
def test_lines_that_can_apply(conditions, given, left):
    line = parse_line(f"hold any if {conditions}", Decision.PLAY)
    assert list(map(str, given.lines_that_can_apply([line]))) == left
