"""What is said not to matter does not: it is tried, on random rules and players."""

import random
from dataclasses import replace

import pytest

from tests.engine.random_jobs import job_of, random_job
from tests.key_values import values_to_try
from unosim.cards.conditions import Fact
from unosim.errors import KeyMistake
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import KEYS, makes_the_deck
from unosim.rules.notices import idle_keys
from unosim.run.chunk import Order, play_chunk
from unosim.strategy.behaviour import parse_line
from unosim.strategy.edits import Editor, decisions_asked, useful_words
from unosim.strategy.language import Decision
from unosim.strategy.lineup import why_not_seated
from unosim.strategy.relevance import Given, Relevance


def relevance_of(job):
    return Relevance(job.rule_set.rules, (job.players,), frozenset(job.lineup.strategies), job.matches)


def with_keys(job, keys):
    """None if the rules cannot be played by the job's players."""
    try:
        rules = job.rule_set.rules.with_keys(keys)
    except KeyMistake:
        return None
    return None if why_not_seated(rules, job.players) else replace(job, rule_set=RuleSet("test", rules))


def tally_of(job):
    games = 4 if job.matches else 100
    return play_chunk(Order(replace(job, drama=not job.matches), 0, games, 2**62, saves_games=False)).tally


def test_keys_that_are_called_idle_deal_the_same_games():
    tried = set()
    for seed in range(120):
        chance, job = random.Random(seed), random_job(seed, matches=seed % 4 == 0)
        rules, relevance = job.rule_set.rules, relevance_of(job)
        others = {
            name: chance.choice([value for value in values_to_try(name) if value != rules.value(name)])
            for name, key in KEYS.items()
            if not makes_the_deck(name)
        }
        idle = {*idle_keys(rules, others), *(name for name in others if relevance.why_unused(name, others[name]))}
        if changed := with_keys(job, {name: others[name] for name in idle}):
            assert (tally_of(changed).batches == tally_of(job).batches).all(), (job, idle)
            tried |= idle
    assert tried >= {name for name, key in KEYS.items() if key.needs}
    assert tried >= {"draw.voluntary", "draw.play_drawn", "wild4.restriction", "wild.choices", "fines.advice"}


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
    asked = {decision.name.lower() for decision in decisions_asked(parse_rules(rules).rules)}
    assert asked == {"play", "play_drawn", *beyond_playing.split()}


def words(rules):
    return set(useful_words(parse_rules(rules).rules, Decision.PLAY))


def facts(rules, *players):
    return set(Editor(parse_rules(rules).rules, players, random.Random(0)).varying)


def test_words_and_facts_need_their_cards_and_teams():
    assert words("partners") - words("deck.skip=0") == {"skip", "partner_colour"}
    only_with_teams = {Fact.NEXT_IS_PARTNER, Fact.PREVIOUS_IS_PARTNER, Fact.PARTNER_HAND}
    assert facts("partners", 4, 6) - facts("tang", 4) == {Fact.PLAYERS, *only_with_teams}


def test_other_decks_bring_their_words_and_facts():
    assert {"wild10", "discard_all", "biggest_penalty"} <= words("no-mercy")
    assert words("flip") & {"draw5", "wild4"} == {"draw5"}
    assert facts("no-mercy", 4) - facts("tang", 4) == {Fact.ROOM, Fact.NEXT_ROOM, Fact.PLAYERS}
    assert facts("flip", 4) - facts("tang", 4) == {Fact.NEXT_BLACK_BACKS, Fact.NEXT_PENALTY_BACKS}


def test_knockouts_can_leave_two_players_at_any_table():
    key = "play.two_player_reverse_skips"
    assert relevance_of(job_of("partners", "casual", 6)).why_unused(key, True)
    assert not relevance_of(job_of("partners+knockout.cards=20", "casual", 6)).why_unused(key, True)


@pytest.mark.parametrize(
    ("conditions", "rules", "players", "left"),
    [
        ("players == 2 and hand > 1", "tang", (2,), ["hold any if hand > 1"]),
        ("players == 2 and hand > 1", "tang", (3, 4), []),
        ("players == 2", "tang", (2, 3), ["hold any if players == 2"]),
        ("players > 10", "last-place", (4,), ["hold any if players > 10"]),
        ("players > hand", "tang", (2,), ["hold any if players > hand"]),
        ("next_is_partner", "tang", (), []),
        ("knockouts and not two_sided", "no-mercy", (4,), ["hold any"]),
        ("next_black_backs > 0", "tang", (), []),
        ("not next_is_partner", "tang", (4,), ["hold any"]),
        ("next_is_partner", "partners", (4,), ["hold any if next_is_partner"]),
    ],
)
def test_lines_that_can_apply(conditions, rules, players, left):
    line = parse_line(f"hold any if {conditions}", Decision.PLAY)
    given = Given.of(parse_rules(rules).rules, players)
    assert list(map(str, given.lines_that_can_apply([line]))) == left
