"""The position at one turn of a replay, as its seat then knew it."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unosim.advice.card_names import id_of
from unosim.advice.knowledge import Watcher
from unosim.advice.position import Claim, Position, Seen
from unosim.cards.deck import Side
from unosim.engine.positions.layout import MOST_CLAIMS
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.sizes import NOBODY
from unosim.engine.tallies.counts import Cause
from unosim.errors import InputError
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import Slip


class ReplayedTurn(NamedTuple):
    position: Position
    move: str | None
    """What the seat's script did, or None if a slip took the turn."""


def replayed_turn(game: WatchedGame, turn: int) -> ReplayedTurn:
    if turn > (turns := game.table.counts.turns):
        ending = f"ends with turn {turns:,}" if turns else "ends before its first turn"
        raise InputError(f"Game {game.number} {ending}, so `turn` cannot be {turn:,}.")
    table = game.table_before(turn)
    if table.winner != NOBODY:
        raise InputError(f"Seat {table.winner + 1} has gone out before turn {turn:,}, so no move can win the game.")
    side, events, starts = game.job.rule_set.rules.deck.sides[table.side_up], list[Event](), list[int]()
    for event in game.events():
        starts += [len(events)] if event.kind == EventKind.TURN else []
        if len(starts) > turn:
            break
        events.append(event)
    before, during = events[: starts[turn - 1]], events[starts[turn - 1] + 1 :]
    claimed = _claims_in_chain(before, side, table.in_chain)
    watcher = Watcher(table.to_play, game.job.players, game.job.rule_set.rules.deck)
    for place, event in enumerate(before):
        if place in claimed:
            watcher.note_claim(event.seat, claimed.index(place))
        watcher.see(event)
    cards = watcher.cards()
    claims = (
        _claim(game, sum(start < place for start in starts), before[place], _holding(cards, number), watcher.seat)
        for number, place in enumerate(claimed)
    )
    return ReplayedTurn(Position.at(table, cards, tuple(claims)), _move_made(during, watcher.seat, side))


def _claims_in_chain(events: Sequence[Event], side: Side, in_chain: int) -> list[int]:
    """The places of the events in which restricted cards were laid, since the last chain was settled."""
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
    return sorted(places[:MOST_CLAIMS])


def _holding(cards: Iterable[Seen], claim: int) -> set[int | None]:
    return {card.face for card in cards if (card.claims >> claim) & 1}


def _claim(game: WatchedGame, turn: int, laid: Event, held: set[int | None], asker: int) -> Claim:
    table = game.table_before(turn)
    pending = table.pending if laid.number == Way.ANSWER else 0
    faced = table.top, table.colours, table.matches, pending, table.last_penalty
    is_in_doubt = laid.seat != asker and None in held and laid.card in held
    return Claim(laid.seat, laid.card, *faced, was_drawn=laid.number == Way.DRAWN, follows_script=is_in_doubt)


def _move_made(events: Sequence[Event], seat: int, side: Side) -> str | None:
    for place, event in enumerate(events):
        if event.seat != seat:
            continue
        if event.kind == EventKind.SLIPPED and event.number == Slip.MISPLAY:
            return None
        if event.kind == EventKind.CHALLENGED:
            return "challenge"
        if event.kind == EventKind.DREW or (event.kind == EventKind.OWES and event.card == Cause.CHAIN):
            return "draw"
        if event.kind == EventKind.LAID:
            play = itertools.takewhile(
                lambda later: later.kind not in (EventKind.NEXT, EventKind.FLIPPED), events[place:]
            )
            named = [side.colour_names[later.number] for later in play if later.kind == EventKind.NAMED]
            return " ".join([id_of(side, event.card), *named[: bool(side.named("coloured"))]])
    return "draw" if any(event.kind == EventKind.NOTHING_TO_DRAW for event in events) else None
