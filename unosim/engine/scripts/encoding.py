"""A script, as the numbers that kernels read."""

import functools
from typing import NamedTuple

from unosim.cards.conditions import Condition, Fact
from unosim.cards.deck import Deck, Side
from unosim.engine.compiler.records import Build, blank
from unosim.engine.table import layout
from unosim.strategy.language import EVERYTHING, OPTIONS, Decision, Line, Look, Verb, Word, word_for
from unosim.strategy.relevance import Given
from unosim.strategy.script import Strategy, lines_of

COLOUR_RANKINGS = range(Look.LONGEST_COLOUR, Look.SCARCE_COLOUR + 1)
CHANCE = 1 << Fact.CHANCE
FAR = 2**31 - 1


class EncodedScript(NamedTuple):
    decisions: list[layout.DecisionLines]
    lines: list[layout.LineRecord]
    remembers: bool
    looks: frozenset[Look]


@functools.lru_cache(maxsize=256)
def encode_script(
    strategy: Strategy, given: Given, deck: Deck, side: int, build: Build, first_line: int
) -> EncodedScript:
    """Encode a script for one side of the deck, with its lines to stand from `first_line` on."""
    decisions, records, used = [], list[layout.LineRecord](), list[Word]()
    for decision in Decision:
        lines = list(given.lines_that_can_apply(lines_of(strategy, decision)))
        words = [word_for(OPTIONS[decision], line.word, deck) for line in lines]
        summary, encoded = _encode_decision(lines, words, deck.sides[side], build)
        summary.start = first_line + len(records)
        summary.end = summary.start + len(encoded) if encoded else 0
        decisions.append(summary)
        records += encoded
        used += words
    remembers = any(word.remembers for word in used)
    return EncodedScript(decisions, records, remembers, frozenset(word.look for word in used))


def _encode_decision(
    lines: list[Line], words: list[Word], side: Side, build: Build
) -> tuple[layout.DecisionLines, list[layout.LineRecord]]:
    """Where it can, a line is merged into the record before it, since each record costs time."""
    summary, records = blank(layout.DecisionLines, build), list[layout.LineRecord]()
    summary.opening, takes_mask, takes_tiebreak = EVERYTHING, False, False
    for number, (line, word) in enumerate(zip(lines, words, strict=True)):
        record = _encode_line(line, word, side, build)
        is_mask = word.look == Look.FIXED and not record.holds and not line.conditions
        prefers_by_rank = _prefers_by_rank(line, word)
        if is_mask and number == 0:
            summary.opening = record.mask ^ record.inverts
            continue
        if is_mask and takes_mask:
            records[-1].then, takes_mask, takes_tiebreak = record.mask ^ record.inverts, False, False
        elif prefers_by_rank and takes_tiebreak:
            records[-1].tiebreak, takes_tiebreak = word.look, False
        else:
            records.append(record)
            takes_mask, takes_tiebreak = record.mask == EVERYTHING and not record.holds, prefers_by_rank
        # Only a `hold` can take away a last option, and after the last line there is nothing to save.
        records[-1].goes_on = number + 1 == len(lines) or any(later.verb == Verb.HOLD for later in lines[number + 1 :])
        summary.holdable |= record.mask if record.holds else 0
        summary.chance |= _facts_of(line) & CHANCE
    summary.only_ranks = len(records) == 1 and all(map(_prefers_by_rank, lines, words))
    return summary, records


def _prefers_by_rank(line: Line, word: Word) -> bool:
    return line.verb == Verb.PREFER and word.look in COLOUR_RANKINGS and not line.conditions


def _encode_line(line: Line, word: Word, side: Side, build: Build) -> layout.LineRecord:
    record = blank(layout.LineRecord, build)
    record.mask, record.look, record.then = word.mask_on(side), word.look, EVERYTHING
    record.inverts, record.holds = (0 if line.verb == Verb.PREFER else EVERYTHING), line.verb == Verb.HOLD
    record.facts = _facts_of(line) & ~CHANCE
    encode_conditions(record, line.conditions)
    return record


def encode_conditions(record: layout.LineRecord | layout.EffectRecord, conditions: tuple[Condition, ...]) -> None:
    record.condition_count = len(conditions)
    for encoded, condition in zip(record.conditions, conditions, strict=False):
        encoded.left, encoded.right, encoded.low, encoded.span = _as_range(condition)


def _facts_of(line: Line) -> int:
    return sum({1 << fact for condition in line.conditions for fact in (condition.left, condition.right)})


def _as_range(condition: Condition) -> tuple[Fact, Fact, int, int]:
    number = condition.number
    low, high = {
        "<": (-FAR, number - 1),
        "<=": (-FAR, number),
        "==": (number, number),
        "!=": (number + 1, number - 1),
        ">=": (number, FAR),
        ">": (number + 1, FAR),
    }[condition.sign]
    return condition.left, condition.right, low, (high - low) & layout.ROUND
