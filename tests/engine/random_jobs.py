"""Seeded random jobs: any legal rule set, with any line-up of scripts and slips."""

import random
from dataclasses import replace
from functools import cache

from tests.engine.random_decks import random_deck
from unosim.cards.conditions import YES_OR_NO_FACTS
from unosim.errors import InputError
from unosim.rules.conditions import FACTS, SIGNS
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import KEYS, Rules
from unosim.run.job import Job
from unosim.strategy.language import MAY_DECLINE, OPTIONS, WORDS, Decision, Options, Slip
from unosim.strategy.lineup import Lineup, Seating, why_not_seated
from unosim.strategy.script import Strategy, find_strategy

# Sizes that keep games short enough for the referee. A key with no entry takes any value.
USUAL = {
    "deck.colours": [1, 2, 3, 4, 4, 4, 5, 6],
    "deck.highest_number": [1, 2, 3, 7, 9, 9],
    "deck.copies": [1, 1, 1, 1, 2, 3, 4],
    "deal.cards": [1, 2, 2, 3, 3, 4, 5, 7, 7, 12],
    "draw.limit": [0, 0, 1, 2, 5],
    "stack.limit": [0, 0, 2, 4, 8],
    "knockout.cards": [0, 0, 0, 0, 3, 4, 6, 8, 10, 15, 25],
    "play.black_on_black": [True, True, False],
    "draw.empty_stock": ["reshuffle", "reshuffle", "reshuffle", "void"],
    "draw.play_drawn": ["may", "may", "must", "never"],
    "jump.sum_only_to_win": [False, False, False, True],
    "teams.size": [1, 1, 1, 1, 2, 2, 3, 4, 5],
    "match.target": [1, 20, 100, 500],
    "match.games": [1, 2, 5],
    "match.reseat_every": [0, 1, 2, 3],
    "limits.turns": [1, 5, 30, 60, 60, 120, 120, 120, 300],
}
EDITIONS = ["no-mercy", "flip", "all-wild", "crazy-eights", "mau-mau"]
USUAL_BY_SECTION = {"deck": [0, 0, 1, 1, 2, 2, 3, 4, 9], "fines": [0, 0, 1, 1, 2, 3, 7], "score": [0, 1, 20, 10_000]}


def job_of(rules, strategies, players=None, seed=0, seating=Seating.FIXED, matches=False, handicap=(), **studies):
    """`strategies` is one for each player, or one for all of `players`."""
    listed = [strategies] * players if players else strategies
    lineup = Lineup("test", tuple(map(find_strategy, listed)), (), seating, handicap)
    return Job(parse_rules(rules), lineup, seed, matches, **studies)


def careless(rate, *slips, **decisions):
    return Strategy("careless", slips=dict.fromkeys(slips, rate), **decisions)


def _random_value(chance, name, key):
    if name in USUAL:
        return chance.choice(USUAL[name])
    if key.choices:
        return chance.choice(list(key.choices))
    if key.kind is bool:
        return chance.random() < 0.5
    usual = [value for value in USUAL_BY_SECTION.get(name.partition(".")[0], []) if key.low <= value <= key.high]
    return chance.choice(usual) if usual else chance.randint(key.low, key.high)


def random_rules(chance):
    """From one key in ten to every key differs from a base, since plain games may take paths of their own."""
    base = parse_rules(chance.choice(["tang", "official"] * 6 + EDITIONS))
    has_new_cards = base.name not in EDITIONS and chance.random() < 0.7
    while True:
        share = chance.choice([0.1, 0.3, 0.6, 1, 1])
        changed = {
            name: _random_value(chance, name, key)
            for name, key in KEYS.items()
            if (chance.random() < share or name == "limits.turns")
            and not (base.name in EDITIONS and name.startswith("deck."))
        }
        try:
            if has_new_cards:
                changed |= random_deck(chance, base.rules.by_key() | changed)
            rules = Rules.from_keys(base.rules.by_key() | changed)
        except InputError:
            continue
        return RuleSet("+".join([base.name, *(f"{name}={value}".lower() for name, value in changed.items())]), rules)


def _random_condition(chance):
    name, fact = chance.choice(list(FACTS.items()))
    if fact in YES_OR_NO_FACTS:
        return chance.choice([name, f"not {name}"])
    return f"{name} {chance.choice(SIGNS)} {chance.choice(['hand', 'next_hand', 1, 2, 4, 50])}"


def _random_line(chance, decision, ids):
    verb = chance.choice(["prefer", "avoid", "hold"] if decision in MAY_DECLINE else ["prefer", "avoid"])
    names_a_card = ids and OPTIONS[decision] == Options.CARDS and chance.random() < 0.2
    line = f"{verb} {chance.choice(ids if names_a_card else list(WORDS[OPTIONS[decision]]))}"
    conditions = [_random_condition(chance) for _ in range(chance.choice([0, 0, 1, 2]))]
    return f"{line} if {' and '.join(conditions)}" if conditions else line


def random_strategy(chance, slips, scripted, ids=()):
    rates = {slip.name: chance.choice([0, 0, 0.01, 0.01, 0.05, 0.05, 0.3, 0.3, 1]) for slip in slips}
    rates |= {slip.name: chance.choice([0, 0.5, 1]) for slip in slips if slip in (Slip.MISSED_UNO, Slip.OVERLOOK_UNO)}
    lines = {
        decision.name.lower(): [_random_line(chance, decision, ids) for _ in range(chance.randrange(4))]
        for decision in Decision
        if scripted and chance.random() < 0.7
    }
    return Strategy("test", extends=chance.choice(["random", "casual"]), slips=rates, **lines)


def _random_handicap(chance, rules, players):
    """None, if the one that comes up is not allowed."""
    handicap = tuple(chance.choice([0, 0, -1, -3, 1, 4]) for _ in range(players))
    hands = [rules.deal_cards + more for more in handicap]
    fits = min(hands) > 0 and sum(hands) < rules.deck.size and not 0 < rules.knockout_cards <= max(hands)
    return handicap if fits else ()


def random_job(seed, matches=False):
    return replace(_random_job(seed), matches=True, worth=False) if matches else _random_job(seed)


@cache  # most random rules are refused, so finding some takes longer than playing them
def _random_job(seed):
    chance = random.Random(seed)
    rule_set = random_rules(chance)
    rules = rule_set.rules
    players = chance.choice([n for n in (2, 2, 3, 3, 4, *range(4, 11)) if not why_not_seated(rules, n)])
    slips = chance.sample(list(Slip), chance.choice([0, 0, 1, 2, 4, len(Slip)]))
    scripted, ids = chance.choice([0, 0.5, 1]), list(rules.deck.cards)
    kinds = [random_strategy(chance, slips, chance.random() < scripted, ids) for _ in range(chance.choice([1, 2, 4]))]
    handicap = _random_handicap(chance, rules, players) if chance.random() < 0.3 else ()
    lineup = Lineup("test", tuple(chance.choices(kinds, k=players)), (), chance.choice(list(Seating)), handicap)
    drama, worth = chance.random() < 0.5, chance.random() < 0.3
    return Job(rule_set, lineup, chance.choice([0, seed, 2**63 - 1]), False, drama, worth)
