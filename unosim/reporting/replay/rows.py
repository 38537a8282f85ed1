"""Events as rows, worked out a column at a time for many games at once."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.cards.effects import MAX_EFFECTS, MAX_OPTIONS
from unosim.engine.table.events import EventKind, Way
from unosim.engine.table.sizes import NO_CARD, NOBODY
from unosim.engine.tallies.counts import Cause
from unosim.reporting.rulebook.cards import SIDE_NAMES
from unosim.rules.effects import effect_text
from unosim.run.chunk import Recording
from unosim.run.job import Job
from unosim.strategy.language import Slip
from unosim.summaries.record import Row

Columns: TypeAlias = dict[str, NDArray[Any]]
"""A column holds numbers, or for text the places of its words."""

EMPTY = -1
COLUMNS = (
    *("turn", "event", "seat", "card", "other_seat", "count", "detail"),
    *("game", "player", "card_id", "colour", "hand_size", "won"),
)
EVENTS = {kind.name.lower(): kind for kind in EventKind if kind != EventKind.TARGETED}


def _among(names: str) -> NDArray[np.bool_]:
    """Tell for each kind of event whether it is one of these."""
    return np.isin(list(EventKind), [EVENTS[name] for name in names.split()])


HAS_NO_CARD = _among("next owes challenged reflected branched")  # its `card` stands for something else
HAS_COUNT = _among("next owes reshuffled went_out knocked_out blocked reflected rolled branched")
HAS_OTHER_SEAT = _among("challenged swapped_hands peeked gave robbed")
TOPS_THE_PILE, ACTS = _among("laid turned_up flipped"), _among("laid revealed")
DETAILS = {
    EventKind.LAID: [way.name.lower() for way in Way],
    EventKind.NEXT: ["forwards", "backwards"],
    EventKind.OWES: [cause.name.lower() for cause in Cause],
    EventKind.TOOK: [cause.name.lower() for cause in Cause],
    EventKind.CHALLENGED: ["fair", "bluff"],
    EventKind.SLIPPED: [slip.name.lower() for slip in Slip],
}


class EventRows:
    """Turns a job's recorded events into columns, keeping `only` those of some kinds."""

    def __init__(self, job: Job, only: Iterable[str] = EVENTS) -> None:
        sides, self._teams = job.rule_set.rules.deck.sides, job.teams
        self.words: dict[str, list[str]] = {name: [] for name in ("event", "card", "detail", "card_id", "colour")}
        self.words["player"] = list(job.lineup.names or map(str, range(1, job.players + 1)))
        # The places of words, by the side in play and then by what an event holds.
        self._events = np.full((len(sides), len(EventKind)), EMPTY, np.int16)
        self._cards = {name: np.full((len(sides), NO_CARD + 1), EMPTY, np.int16) for name in ("card", "card_id")}
        self._own_colours, self._colours = np.full((2, len(sides), NO_CARD + 1), EMPTY, np.int16)
        self._details = np.full((len(sides), len(EventKind), NO_CARD + 1), EMPTY, np.int16)
        self._branches = np.full((len(sides), NO_CARD + 1, 2 * MAX_EFFECTS, MAX_OPTIONS), EMPTY, np.int16)
        for up, side in enumerate(sides):
            colours = side.colour_names if side.named("coloured") else ()
            kept = [name for name in only if colours or name != "named"]
            self._events[up, [EVENTS[name] for name in kept]] = self._places("event", kept)
            self._colours[up, : len(colours)] = self._places("colour", colours)
            for event, words in (DETAILS | {EventKind.NAMED: colours, EventKind.FLIPPED: [SIDE_NAMES[up]]}).items():
                self._details[up, event, : len(words)] = self._places("detail", words)
            for card, kind in enumerate(side.kinds):
                [self._cards["card"][up, card]] = self._places("card", [side.name_of(card)])
                [self._cards["card_id"][up, card]] = self._places("card_id", [kind.card.id])
                self._own_colours[up, card] = EMPTY if kind.colour is None else self._colours[up, kind.colour]
                for place, effect in enumerate((*kind.card.does, *kind.card.when_drawn)):
                    options = self._places("detail", map(effect_text, effect.options))
                    self._branches[up, card, place, : len(options)] = options

    def _places(self, column: str, words: Iterable[str]) -> list[int]:
        known, wanted = self.words[column], list(words)
        known += [word for word in dict.fromkeys(wanted) if word not in known]
        return list(map(known.index, wanted))

    def columns(self, recording: Recording) -> Columns:
        every = recording.events
        kept = np.flatnonzero(self._events[every["side"], every["kind"]] != EMPTY)
        events = every.take(kept)
        kind, side, seat, number = (events[name].astype(np.int32) for name in ("kind", "side", "seat", "number"))
        card, player = np.where(HAS_NO_CARD[kind], NO_CARD, events["card"]), events["player"].astype(np.int16)
        game, branched = np.searchsorted(recording.ends, kept, "right"), kind == EventKind.BRANCHED

        detail = self._details[side, kind, np.where(HAS_NO_CARD[kind], events["card"], number.astype(np.uint8))]
        if branched.any():
            acting = every[_last_before(ACTS[every["kind"]], kept[branched])]
            detail[branched] = self._branches[
                acting["side"], acting["card"], events["card"][branched], number[branched]
            ]
        other_seat = np.where(
            kind == EventKind.REFLECTED, events["card"], np.where(HAS_OTHER_SEAT[kind], number, EMPTY)
        )
        own, named = self._own_colours[side, card], self._colours[side, _colours_named(every)[kept]]
        of_seats: Columns = {
            "seat": seat + 1,
            "player": player,
            "hand_size": events["hand_size"].astype(np.int32),
            "won": (recording.winning_teams[game] >> player % self._teams & 1).astype(np.int8),
        }
        columns = {
            "turn": events["turn"].astype(np.int32),
            "event": self._events[side, kind],
            "other_seat": other_seat + (other_seat != EMPTY),
            # Cards that are drawn until a certain one comes up have a negative count.
            "count": np.where(HAS_COUNT[kind] & (number >= 0), number + branched, EMPTY),
            "detail": detail,
            "game": recording.games.start + game,
            "colour": np.where(own == EMPTY, named, own),
            **{name: places[side, card] for name, places in self._cards.items()},
            **{name: np.where(seat == NOBODY, EMPTY, values) for name, values in of_seats.items()},
        }
        return {name: columns[name] for name in COLUMNS}

    def rows(self, columns: Columns) -> Iterator[Row]:
        words, values = self.words | {"won": [False, True]}, []
        for name, column in columns.items():
            cells = np.array([*words[name], None], object)[column] if name in words else column.astype(object)
            cells[column == EMPTY] = None
            values.append(cells.tolist())
        return (dict(zip(COLUMNS, row, strict=True)) for row in zip(*values, strict=True))


def _last_before(marked: NDArray[np.bool_], places: NDArray[np.intp]) -> NDArray[np.intp]:
    marks = np.flatnonzero(marked)
    return marks[np.searchsorted(marks, places) - 1]


def _colours_named(events: NDArray[np.void]) -> NDArray[np.uint8]:
    """Give each naming its colour, and each card that came on top the first colour that was named for it."""
    colours, namings = np.full(len(events), NO_CARD, np.uint8), np.flatnonzero(events["kind"] == EventKind.NAMED)
    cards, firsts = np.unique(_last_before(TOPS_THE_PILE[events["kind"]], namings), return_index=True)
    colours[namings] = events["number"][namings]
    colours[cards] = colours[namings[firsts]]
    return colours
