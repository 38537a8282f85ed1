"""The position at one turn of a replay, as its seat then knew it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from more_itertools import split_before

from unosim.advice.evidence import sample_deals
from unosim.advice.knowledge import Knowledge, Observation
from unosim.advice.position import Claim, Position
from unosim.advice.start import Move
from unosim.cards.deck import Side
from unosim.cards.effects import Action
from unosim.engine.positions.inference import DRAWS_AGAIN
from unosim.engine.positions.layout import MAX_CLAIMS, Choice
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.sizes import NOBODY
from unosim.engine.tallies.counts import Cause
from unosim.errors import InputError
from unosim.reporting.replay.open_table import OpenTable
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import Decision, Slip

DRAWING = (EventKind.DREW, EventKind.RESHUFFLED, EventKind.NOTHING_TO_DRAW)


def replayed_turn(game: WatchedGame, turn: int, games: int) -> tuple[Position, Move | None]:
    """Find the position, with deals of its hidden cards for so many games, and the move that was made there."""
    if turn > (turns := game.table.counts.turns):
        ending = f"ends with turn {turns:,}" if turns else "ends before its first turn"
        raise InputError(f"Game {game.number} {ending}, so `turn` cannot be {turn:,}.")
    table, rules = game.table_before(turn), game.job.rule_set.rules
    if table.winner != NOBODY:
        raise InputError(f"Seat {table.winner + 1} has gone out before turn {turn:,}, so no move can win the game.")
    by_turn = split_before(game.events(), lambda event: event.kind == EventKind.TURN)  # the deal comes first
    *before, during = itertools.islice(by_turn, turn + 1)
    side, claims = rules.deck.sides[table.side_up], list[Claim]()
    claimed = _claims_in_chain(list(itertools.chain(*before)), side, table.in_chain)
    knowledge = Knowledge(table.to_play, OpenTable(rules, game.job.players))
    for number, events in enumerate(before):
        decisions = dict(_decisions(events, knowledge.table.side)) if number else {}
        for following, event in enumerate(events, 1):
            if knowledge.time in claimed:
                knowledge.note_claim(event.seat, len(claims))
                then = game.table_before(number)
                claims.append(Claim(event.seat, event.card, then.top, then.colours, then.matches, follows_script=False))
            knowledge.see(event)
            if following in decisions:
                knowledge.observe(decisions[following])
    position = Position.at(rules.deck, table, knowledge.cards(), claims)
    position = replace(position, deals=sample_deals(game, position, knowledge, games))
    return position, _move_made(during, position)


def _decisions(events: list[Event], side: Side) -> Iterator[tuple[int, Observation]]:
    """Find what a seat decided in its turn, up to its first card. Each decision comes before the event at its place."""
    seat, draws, has_faced, colour = events[0].seat, 0, False, None
    slips = {event.number for event in events if event.kind == EventKind.SLIPPED and event.seat == seat}
    for place, event in enumerate(events if Slip.MISPLAY not in slips else ()):
        kind, following = event.kind, events[place + 1 : place + 2]
        if event.seat != seat:
            continue
        if kind == EventKind.LAID:
            if event.number in (Way.PLAY, Way.ANSWER):
                decision = Decision.PLAY if event.number == Way.PLAY else Decision.ANSWER
                yield place, Observation(seat, decision, event.card, colour=colour)
            is_named = following and following[0].kind == EventKind.NAMED
            if is_named and Action.REVERSE not in side.kinds[event.card].card.actions:  # which changes the next seat
                yield place + 1, Observation(seat, Decision.NAME_COLOUR, following[0].number, colour=colour)
            return
        if kind == EventKind.NAMED:
            colour = event.number
            yield place, Observation(seat, Decision.NAME_COLOUR, colour)
        elif not has_faced and (kind == EventKind.CHALLENGED or (kind == EventKind.OWES and event.card == Cause.CHAIN)):
            has_faced = True
            yield place, Observation(seat, Decision.ANSWER)
        elif not draws and (kind == EventKind.DREW or (kind == EventKind.NOTHING_TO_DRAW and place == 1)):
            fumbled = Slip.WRONG_CARD_AFTER_DRAW in slips
            yield place, Observation(seat, Decision.PLAY, had_legal_card=fumbled, colour=colour)
        if kind == EventKind.DREW:
            draws += 1
            after = following[0] if following else events[0]
            if after.kind not in (EventKind.SLIPPED, EventKind.REVEALED):
                decision_then = DRAWS_AGAIN if after.kind in DRAWING else Decision.PLAY_DRAWN
                laid = after.card if after.kind == EventKind.LAID else None
                yield place + 1, Observation(seat, decision_then, laid, draws, colour=colour)


def _claims_in_chain(events: Sequence[Event], side: Side, in_chain: int) -> list[int]:
    """Find the events in which restricted cards were laid since the last chain was settled."""
    places, was_settled = [], False
    for place in reversed(range(len(events)) if in_chain else ()):
        event = events[place]
        if event.kind == EventKind.LAID:
            if side.kinds[event.card].card.restricted and (in_chain >> event.seat) & 1:
                places.append(place)
            if was_settled or event.number in (Way.PLAY, Way.DRAWN):
                break
        was_settled |= event.kind in (EventKind.BLOCKED, EventKind.REFLECTED)
        if event.kind == EventKind.FLIPPED:
            break
    return sorted(places[:MAX_CLAIMS])


def _move_made(events: list[Event], position: Position) -> Move | None:
    """Return None if a slip took the turn."""
    side, kinds = position.side, [event.kind for event in events]
    decisions = [decision for _, decision in _decisions(events, side) if decision.decision != Decision.NAME_COLOUR]
    if not decisions:
        return Move(position, Choice.DRAW) if kinds[-1] == EventKind.NOTHING_TO_DRAW else None
    if decisions[0].chosen is None:
        return Move(position, Choice.CHALLENGE if EventKind.CHALLENGED in kinds else Choice.DRAW)
    play = itertools.takewhile(lambda event: event.kind not in (EventKind.NEXT, EventKind.FLIPPED), events)
    named = (event.number for event in play if event.kind == EventKind.NAMED and side.named("coloured"))
    return Move(position, decisions[0].chosen, next(named, None))
