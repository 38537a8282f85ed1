"""A game's events as rows."""

from collections.abc import Iterator

from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.sizes import NO_CARD, NOBODY
from unosim.engine.tallies.counts import Cause
from unosim.reporting.replay.onlooker import Onlooker
from unosim.reporting.rulebook.cards import SIDE_NAMES
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import Slip
from unosim.summaries.record import Row

HOLDS = "holds"


def event_rows(game: WatchedGame, hands: bool = False) -> Iterator[Row]:
    """With `hands`, each turn's row is followed by one for each card that its seat holds."""
    table = Onlooker(game.job.rule_set.rules, game.job.players)
    for event in game.events():
        table.watch(event)
        seat = None if event.seat == NOBODY else event.seat + 1
        row: Row = {"turn": table.turns, "event": EventKind(event.kind).name.lower(), "seat": seat}
        row |= dict.fromkeys(("card", "other_seat", "count", "detail"))
        if event.kind != EventKind.NAMED or table.has_colours:
            yield row | _particulars(event, table)
        if hands and event.kind == EventKind.TURN:
            yield from (row | {"event": HOLDS, "card": table.side.name_of(card)} for card in table.held(event.seat))


def _particulars(event: Event, table: Onlooker) -> Row:
    (kind, _, card, number, _), side = event, table.side
    cards_due = None if number < 0 else number  # they are drawn until a certain card comes up
    match kind:
        case EventKind.LAID:
            return {"card": side.name_of(card), "detail": Way(number).name.lower()}
        case EventKind.NAMED:
            return {"detail": side.colour_names[number]}
        case EventKind.NEXT:
            return {"count": cards_due, "detail": "backwards" if card else "forwards"}
        case EventKind.OWES:
            return {"count": cards_due, "detail": Cause(card).name.lower()}
        case EventKind.TOOK:
            return {"card": side.name_of(card), "detail": Cause(number).name.lower()}
        case EventKind.RESHUFFLED | EventKind.WENT_OUT | EventKind.KNOCKED_OUT | EventKind.BLOCKED:
            return {"count": number}
        case EventKind.CHALLENGED:
            return {"other_seat": number + 1, "detail": "bluff" if card else "fair"}
        case EventKind.SWAPPED_HANDS | EventKind.PEEKED:
            return {"other_seat": number + 1}
        case EventKind.GAVE:
            return {"card": side.name_of(card), "other_seat": number + 1}
        case EventKind.REFLECTED:
            return {"other_seat": card + 1, "count": number}
        case EventKind.FLIPPED:
            return {"card": side.name_of(card), "detail": SIDE_NAMES[table.side_number]}
        case EventKind.SLIPPED:
            return {"detail": Slip(number).name.lower()}
    return {} if card == NO_CARD else {"card": side.name_of(card)}
