"""A deck's definitions become the tables of a `SideRecord`, and a pile of pieces."""

import functools
import itertools
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from unosim.cards import deck as cards
from unosim.cards.effects import MOVES, SAME_COLOUR, Action
from unosim.engine.compiler.records import Build, as_numpy, blank
from unosim.engine.scripts.encoding import encode_conditions
from unosim.engine.table.layout import CardEffects, Move
from unosim.engine.table.side import LANE_BITS, NUMBERS, ROULETTE, UNTIL_COLOUR, SideRecord
from unosim.engine.table.sizes import COLOURS, KINDS
from unosim.rules.keys import Draw2OnWild4, Guilt, Rules, StartCard, StartWild4, SumJump


def build_for(deck: cards.Deck) -> Build:
    places = max(len(side.kinds) + len(_colours_without_cards(side)) for side in deck.sides)
    if places >= KINDS.small or len(deck.sides[0].colour_names) > COLOURS.small:
        return Build.LARGE_TWO_SIDED if deck.is_two_sided else Build.LARGE
    return Build.TWO_SIDED if deck.is_two_sided else Build.SMALL


def _colours_without_cards(side: cards.Side) -> list[int]:
    return sorted(set(range(len(side.colour_names))) - {kind.colour for kind in side.kinds})


@functools.lru_cache(maxsize=64)
def pieces_of(deck: cards.Deck) -> tuple[list[int], list[int]]:
    """List the fronts, and the backs if there are any. Those after the printed pairs are shuffled for each game."""
    faces = []
    for number, side in enumerate(deck.sides):
        printed = [pair[number] for pair in deck.pairs]
        loose = Counter({place: kind.copies for place, kind in enumerate(side.kinds)}) - Counter(printed)
        faces.append([*printed, *loose.elements()])
    return faces[0], faces[1] if deck.is_two_sided else []


def is_special(card: cards.Card) -> bool:
    """A special card does more than one Move and one penalty. A skip with a penalty depends on who has left."""
    moves = [effect for effect in card.does if effect.action in MOVES]
    others = len(card.does) - len(moves) - card.has_penalty
    skips = [effect.number for effect in moves if effect.action == Action.SKIP]
    is_roulette = Action.ROULETTE in card.actions  # its player names no colour
    return others > 0 or is_roulette or len(moves) > 1 or skips not in ([], [1]) or (bool(skips) and card.has_penalty)


def _move(card: cards.Card) -> Move:
    moves = {Action.SKIP: Move.SKIP, Action.REVERSE: Move.REVERSE, Action.SKIP_ALL: Move.AGAIN}
    found = [move for action, move in moves.items() if action in card.actions]
    return found[0] if found and not is_special(card) else Move.NEXT


def _penalty(card: cards.Card) -> int:
    if Action.ROULETTE in card.actions:
        return ROULETTE
    return UNTIL_COLOUR if Action.PENALTY_UNTIL_COLOUR in card.actions else card.penalty


@functools.lru_cache(maxsize=16)
def encode_side(rules: Rules, number: int) -> SideRecord:
    side, tables = rules.deck.sides[number], blank(SideRecord, build_for(rules.deck))
    _fill_sets(tables, side, rules)
    _fill_colours(tables, side)
    _fill_cards(tables, side, rules)
    _fill_answers(tables, side, rules)
    _fill_start(tables, side, rules)
    _fill_follow_ups(tables, side, rules)
    if rules.jump_sum != SumJump.OFF:
        _fill_sums(tables, side, rules)
    for symbol, card in zip(tables.symbols, side.cards.values(), strict=False):
        symbol.skips, symbol.reverses, symbol.plays_again = card.skips, card.reverses, Action.SKIP_ALL in card.actions
    return tables


def _fill_sets(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    tables.black, tables.coloured, tables.plain = side.named("black"), side.named("coloured"), side.named("number")
    tables.sevens, tables.zeros = side.named("7") & tables.plain, side.named("0") & tables.plain
    tables.wilds = side.where(lambda card: card.black and not card.does)
    tables.penalising = side.where(_penalty)
    tables.restricted = side.where(lambda card: card.restricted)
    tables.always_guilty = tables.black & ~tables.restricted if rules.wild4_guilt == Guilt.COLOUR_OR_WILD else 0
    tables.guilty_if_matching = tables.coloured if rules.wild4_guilt == Guilt.ANY_MATCH else 0
    tables.act_when_drawn = side.where(lambda card: card.when_drawn)
    tables.special = side.where(is_special)
    tables.unusual = tables.black | tables.special
    tables.chain_enders = side.where(lambda card: card.ends_chains)
    tables.flips = side.where(lambda card: Action.FLIP in card.actions)
    tables.may_come_back = side.where(lambda card: _move(card) in (Move.REVERSE, Move.AGAIN))
    tables.finishers = side.where(lambda card: card.may_finish and (card.is_plain or not rules.play_finish_on_number))


def _fill_colours(tables: SideRecord, side: cards.Side) -> None:
    """A colour is the set of its cards, so one without cards gets a place of its own after theirs."""
    colour_at = [*(kind.colour for kind in side.kinds), *_colours_without_cards(side)]
    sizes = [sum(kind.copies for kind in side.kinds if kind.colour == c) for c in range(len(side.colour_names))]
    for colour, size in enumerate(sizes):
        tables.head_start |= (max(sizes) - size) << (LANE_BITS * colour)
        places = [place for place, found in enumerate(colour_at) if found == colour]
        tables.colours[colour] = sum(1 << place for place in places)
        tables.all_colours |= tables.colours[colour]
        tables.colour_marks |= 1 << places[0]
        for place in places:
            tables.colour_of[place], tables.colour_number[place] = tables.colours[colour], colour
            tables.one_of[place] = 1 << (LANE_BITS * colour)


def _fill_cards(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    no_card, has_shared_symbols = len(tables.move) - 1, any(card.also_matches for card in side.cards.values())
    for symbol, card in enumerate(side.cards.values()):
        kinds = {place: kind for place, kind in enumerate(side.kinds) if kind.card.id == card.id}
        same_id, by_colour = side.named(card.id), {kind.colour: place for place, kind in kinds.items()}
        same_symbol = side.where(card.shares_symbol) if has_shared_symbols else same_id
        black = tables.black if rules.play_black_on_black or not card.black else 0
        for place in kinds:
            tables.matches[place] = black if card.black else black | same_symbol | tables.colour_of[place]
            tables.penalty[place], tables.move[place], tables.points[place] = _penalty(card), _move(card), card.points
            tables.symbol[place], tables.number[place] = symbol, card.number or 0
            tables.same_id[place], tables.same_symbol[place] = same_id, same_symbol
            tables.symbol_copies[place] = sum(kind.copies for kind in kinds.values())
            tables.in_each_colour[place][:] = [by_colour.get(colour, no_card) for colour in range(len(tables.colours))]


def _fill_answers(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    """The classic rules' +2 is any coloured card with `penalty N`, and their +4 any black one."""
    draw2s, wild4s = (side.where(lambda card: card.penalty) & kinds for kinds in (tables.coloured, tables.black))
    deflectors, enders = side.where(lambda card: card.deflects), tables.chain_enders
    on_wild4, by_penalty = rules.stack_draw2_on_wild4, [0] * len(tables.penalties_up_to)
    for place, kind in enumerate(side.kinds):
        by_penalty[kind.card.penalty] |= (1 << place) & (draw2s | wild4s) & ~enders
    tables.penalties_up_to[:] = list(itertools.accumulate(by_penalty))
    for place, kind in enumerate(side.kinds):
        if not kind.card.black:
            matching = (draw2s * rules.stack_draw2 | deflectors * rules.stack_deflect | enders) & tables.matches[place]
            any_colour = draw2s * (rules.stack_draw2 and rules.stack_any_colour)
            tables.answers[place] = matching | any_colour | wild4s * rules.stack_wild4_on_draw2
        elif kind.card.penalty:
            always = draw2s * (on_wild4 == Draw2OnWild4.ALWAYS)
            tables.answers[place] = wild4s * rules.stack_wild4 | always | (enders & tables.black)
            tables.answers_in_colour[place] = draw2s * (on_wild4 == Draw2OnWild4.NAMED_COLOUR) | enders


def _fill_start(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    def fate(card: cards.Card) -> StartWild4:
        if rules.start_card == StartCard.NUMBER:
            return StartWild4.PLAY if card.is_plain else StartWild4.DISCARD
        return StartWild4.PLAY if not card.black else rules.start_wild4 if card.has_penalty else rules.start_wild

    tables.starters = side.where(lambda card: fate(card) == StartWild4.PLAY)
    tables.reinserted = side.where(lambda card: fate(card) == StartWild4.REINSERT)
    reverses = side.where(lambda card: card.actions & MOVES == {Action.REVERSE} and not card.has_penalty)
    tables.dealer_starts = reverses if rules.start_card == StartCard.OFFICIAL else 0


def _fill_follow_ups(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    tables.jumpable = tables.coloured * (rules.jump_identical or rules.jump_pairs)
    tables.followed_up = (
        tables.special
        | (tables.sevens | tables.zeros) * rules.play_seven_zero
        | tables.plain * rules.play_same_number
        | tables.wilds * rules.wild_choices
    )


def _fill_sums(tables: SideRecord, side: cards.Side, rules: Rules) -> None:
    numbered = {1 << place: kind.card.number for place, kind in enumerate(side.kinds) if kind.card.number is not None}
    up_to = [sum(card for card, number in numbered.items() if number <= most) for most in range(NUMBERS)]
    for place, kind in enumerate(side.kinds):
        if kind.card.number is not None:
            colours = tables.colour_of[place] if rules.jump_sum == SumJump.SAME_COLOUR else tables.coloured
            tables.summands[place] = up_to[kind.card.number] & colours
            tables.double_summands[place] = up_to[kind.card.number // 2] & colours
    for colour in range(len(side.colour_names)):
        numbers = [kind.card.number for kind in side.kinds if kind.colour == colour]  # they come first in a colour
        as_numpy(tables.sums_of[colour], np.uint16)[:] = _sums_of(tuple([*numbers, *[None] * NUMBERS][:NUMBERS]))


@functools.lru_cache(maxsize=64)
def _sums_of(numbers: tuple[int | None, ...]) -> NDArray[np.int64]:
    """For each set of these places, find the set of totals that two or more of their numbers make."""
    of_one, of_several = np.zeros((2, 1), np.int64)
    for number in numbers:
        single, added = (0, 0) if number is None else (1 << number, (of_one | of_several) << number)
        of_one = np.concatenate([of_one, of_one | single])
        of_several = np.concatenate([of_several, (of_several | added) & ((1 << NUMBERS) - 1)])
    return np.asarray(of_several)


@functools.lru_cache(maxsize=16)
def encode_effects(side: cards.Side, build: Build) -> dict[int, CardEffects]:
    """Return the effects of each card that the interpreter runs, by its symbol."""
    run = {symbol: card for symbol, card in enumerate(side.cards.values()) if is_special(card) or card.when_drawn}
    return {symbol: _encode_card(card, side, build) for symbol, card in run.items()}


def _encode_card(card: cards.Card, side: cards.Side, build: Build) -> CardEffects:
    encoded, effects = blank(CardEffects, build), (*card.does, *card.when_drawn)
    encoded.does_end, encoded.end = len(card.does), len(effects)
    for record, effect in zip(encoded.effects, effects, strict=False):
        record.action, record.outcome_count = effect.action, len(effect.outcomes)
        encode_conditions(record, effect.conditions)
        for simple, outcome in zip(record.outcomes, effect.outcomes, strict=False):
            simple.action, simple.who = outcome.action, outcome.who
            simple.number, simple.spread = outcome.number, outcome.spread
            simple.cards, simple.same_colour = side.named(outcome.cards), outcome.cards == SAME_COLOUR
    return encoded
