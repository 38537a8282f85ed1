"""What the referee expects of a player. A baseline has no freedom but chance; another script may do anything legal."""

import functools
from dataclasses import dataclass

from tests.referee.cards import colours_of
from unosim.strategy.language import Decision, Slip
from unosim.strategy.script import find_strategy, lines_of, rate_of


@dataclass(frozen=True)
class Player:
    baseline: str | None
    """`random` or `casual` if it decides as they do, whatever its slips."""
    rates: dict


@functools.lru_cache(maxsize=64)
def player_of(strategy):
    def decides_like(name):
        return all(lines_of(strategy, decision) == lines_of(find_strategy(name), decision) for decision in Decision)

    baseline = next(filter(decides_like, ("random", "casual")), None)
    return Player(baseline, {slip: rate_of(strategy, slip) for slip in Slip})


def check_choice(table, seat, topic, chosen, allowed, casual=None):
    """`casual` narrows the options that the casual player picks from."""
    table.stream.require(chosen in allowed, f"Seat {seat} may not choose {chosen} as its {topic}, only {allowed}")
    if baseline := table.players[seat].baseline:
        options = casual if casual and baseline == "casual" else allowed
        table.stream.require(chosen in options, f"A {baseline} player's {topic} is one of {options}, not {chosen}")
        table.odds.even(f"{baseline} {topic}", options, chosen)


def check_card(table, seat, card, legal):
    check_choice(table, seat, "card", card, legal, {card for card in legal if not card.is_black})


def check_colour(table, seat, colour):
    held = dict.fromkeys(colours_of(table.rules), 0)
    for card, copies in table.hands[seat].items():
        if not card.is_black:
            held[card.colour] += copies
    check_choice(table, seat, "colour", colour, list(held), [it for it in held if held[it] == max(held.values())])


def check_target(table, seat, target):
    others = table.others(seat)
    fewest = min(map(table.size, others))
    check_choice(table, seat, "target", target, others, [other for other in others if table.size(other) == fewest])


def check_declined(table, seat, options, what):
    table.stream.require(not (options and table.players[seat].baseline), f"Seat {seat} should {what}: {options}")
