"""Events as rows, worked out a column at a time for many games at once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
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
from unosim.summaries.rows import csv_cell, json_list, json_object

Columns: TypeAlias = dict[str, NDArray[Any]]
"""A column holds numbers, or for text the places of its words."""

EMPTY = -1
"""It has every bit set, so of two values, of which one at least is empty, `&` gives the other."""
BYTE = 256
MAX_SPELT = 1 << 18  # rows at a time
COLUMNS = (
    *("turn", "event", "seat", "card", "other_seat", "count", "detail"),
    *("game", "player", "card_id", "colour", "hand_size", "won"),
)
EVENTS = {kind.name.lower(): kind for kind in EventKind if kind != EventKind.TARGETED}


def _among(names: str) -> NDArray[np.bool_]:
    """Tell for each kind of event whether it is one of these."""
    return np.isin(list(EventKind), [EVENTS[name] for name in names.split()])


HAS_CARD = ~_among("next owes challenged reflected branched")  # in those, `card` stands for something else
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
        sides = job.rule_set.rules.deck.sides
        self.words: dict[str, list[str]] = {name: [] for name in ("event", "card", "detail", "card_id", "colour")}
        self.words["player"] = list(job.lineup.names or map(str, range(1, job.players + 1)))
        self._team_of = np.arange(NOBODY + 1, dtype=np.int16) % job.teams
        # The places of words, by the side in play, the kind of event, and then its card or its number.
        shape = len(sides), len(EventKind), BYTE
        self._events = np.full(shape[:2], EMPTY, np.int16)
        self._by_card = {name: np.full(shape, EMPTY, np.int16) for name in ("card", "card_id", "colour", "detail")}
        self._details, self._colours = np.full((2, *shape), EMPTY, np.int16)
        self._branches = np.full((len(sides), BYTE, 2 * MAX_EFFECTS, MAX_OPTIONS), EMPTY, np.int16)
        for up, side in enumerate(sides):
            colours = side.colour_names if side.named("coloured") else ()
            kept = [name for name in only if colours or name != "named"]
            self._events[up, [EVENTS[name] for name in kept]] = self._places("event", kept)
            self._colours[up, :, : len(colours)] = self._places("colour", colours)
            for event, words in (DETAILS | {EventKind.NAMED: colours, EventKind.FLIPPED: [SIDE_NAMES[up]]}).items():
                details = self._details if HAS_CARD[event] else self._by_card["detail"]
                details[up, event, : len(words)] = self._places("detail", words)
            for card, kind in enumerate(side.kinds):
                own = [] if kind.colour is None else [colours[kind.colour]]
                for name, words in {"card": [side.name_of(card)], "card_id": [kind.card.id], "colour": own}.items():
                    self._by_card[name][up, HAS_CARD, card] = self._places(name, words) or EMPTY
                for place, effect in enumerate((*kind.card.does, *kind.card.when_drawn)):
                    options = self._places("detail", map(effect_text, effect.options))
                    self._branches[up, card, place, : len(options)] = options

    def _places(self, column: str, words: Iterable[str]) -> list[int]:
        known, wanted = self.words[column], list(words)
        known += [word for word in dict.fromkeys(wanted) if word not in known]
        return list(map(known.index, wanted))

    def columns(self, recording: Recording) -> Columns:
        """Tables are read with `take` and one flat index, which is several times as fast as with one for each axis."""
        every = recording.events
        kinds = every["kind"].astype(np.intp)
        kept = np.flatnonzero((self._events != EMPTY).take(every["side"] * len(EventKind) + kinds))
        events, kind = every.take(kept), kinds.take(kept)
        seat, card, number = (events[name].astype(np.int32) for name in ("seat", "card", "number"))
        row = events["side"] * len(EventKind) + kind
        start, sizes = row * BYTE, np.diff(np.searchsorted(kept, recording.saved["events"]), prepend=0)

        by_card = start + card
        columns = {name: places.take(by_card) for name, places in self._by_card.items()}
        columns["detail"] &= self._details.take(start + number.astype(np.uint8))
        named = self._colours.take(start + _colours_named(every, kinds).take(kept))
        columns["colour"] &= _or_empty(named, columns["colour"] == EMPTY)
        if (branched := kind == EventKind.BRANCHED).any():
            acting = every[_last_before(ACTS.take(kinds), kept[branched])]
            columns["detail"][branched] = self._branches[
                acting["side"], acting["card"], card[branched], number[branched]
            ]
        other_seat = _or_empty(number + 1, HAS_OTHER_SEAT.take(kind)) & _or_empty(card + 1, kind == EventKind.REFLECTED)
        is_seated, player = seat != NOBODY, events["player"].astype(np.int16)
        won = np.repeat(recording.saved["winning_teams"].astype(np.int16), sizes) >> self._team_of.take(player) & 1
        return columns | {
            "turn": events["turn"].astype(np.int32),
            "event": self._events.take(row),
            "seat": _or_empty(seat + 1, is_seated),
            "other_seat": other_seat,
            # Cards that are drawn until a certain one comes up have a negative count.
            "count": _or_empty(number + branched, HAS_COUNT.take(kind) & (number >= 0)),
            "game": np.repeat(np.arange(recording.games.start, recording.games.stop), sizes),
            "player": _or_empty(player, is_seated),
            "hand_size": _or_empty(events["hand_size"].astype(np.int32), is_seated),
            "won": _or_empty(won.astype(np.int8), is_seated),
        }

    def text(self, parts: Iterable[Columns], format: str) -> Iterator[str]:
        """Give the parts as CSV or JSON."""
        pieces = (
            {name: column[start : start + MAX_SPELT] for name, column in part.items()}
            for part in parts
            for start in range(0, len(part["game"]), MAX_SPELT)
        )
        if format == "json":
            return json_list(self._lines(piece, _json_cell) for piece in pieces)
        return chain([",".join(COLUMNS) + "\n"], (self._lines(piece, _csv_cell) for piece in pieces))

    def _lines(self, columns: Columns, spell: Callable[[str, Any], str]) -> str:
        """Each value is spelt only once. The cells are then laid side by side, and their padding is taken out."""
        cells = []
        for name in COLUMNS:
            least = int(columns[name].min()) if name in ("game", "turn") else 0  # these two are never empty
            values = [False, True] if name == "won" else self.words.get(name, range(least, columns[name].max() + 1))
            texts = [spell(name, value).encode(errors="backslashreplace") for value in (*values, None)]
            cells.append(np.array(texts).take(columns[name] - least))
        return np.rec.fromarrays(cells).tobytes().translate(None, b"\0").decode()


def _csv_cell(name: str, value: Any) -> str:
    return csv_cell(value) + ("\n" if name == COLUMNS[-1] else ",")


def _json_cell(name: str, value: Any) -> str:
    before, after = ",\n  {" if name == COLUMNS[0] else ", ", "}" if name == COLUMNS[-1] else ""
    return before + json_object({name: value})[1:-1] + after


def _or_empty(values: NDArray[Any], applies: NDArray[np.bool_]) -> Any:
    """This is `np.where` without its branch, which the processor could not foresee."""
    return values | (applies.view(np.int8) - 1)


def _last_before(marked: NDArray[np.bool_], places: NDArray[np.intp]) -> NDArray[np.intp]:
    marks = np.flatnonzero(marked)
    return marks[np.searchsorted(marks, places) - 1]


def _colours_named(events: NDArray[np.void], kinds: NDArray[np.intp]) -> NDArray[np.uint8]:
    """Give each naming its colour, and each card that came on top the first colour that was named for it."""
    colours, namings = np.full(len(events), NO_CARD, np.uint8), np.flatnonzero(kinds == EventKind.NAMED)
    cards, firsts = np.unique(_last_before(TOPS_THE_PILE.take(kinds), namings), return_index=True)
    colours[namings] = events["number"][namings]
    colours[cards] = colours[namings[firsts]]
    return colours
