"""A game's events, told as a commentator would."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unosim.cards.effects import MOVES, Action
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.side import ROULETTE, UNTIL_COLOUR
from unosim.engine.table.sizes import Seat
from unosim.engine.tallies.counts import Cause
from unosim.reporting.replay.open_table import OpenTable
from unosim.reporting.replay.spans import BLACK_CARD, LOUD, QUIET, Prose, Span, colour_styles, in_a_list
from unosim.reporting.rulebook.cards import SIDE_NAMES
from unosim.reporting.rulebook.terms import last_card_call
from unosim.rules.keys import Rules, StartCard
from unosim.strategy.language import Slip
from unosim.wording.phrases import many


class Act(NamedTuple):
    """A sentence that starts with a seat's name."""

    seat: Seat
    words: Prose
    mark: str = "."


class CardsLeft(NamedTuple):
    size: int


Remark = Act | CardsLeft | Prose


class Passage(NamedTuple):
    turn: int | None
    """The turn that it opens, if any."""
    remarks: list[Remark]


LAYS = {
    Way.PLAY: "plays",
    Way.ANSWER: "answers with",
    Way.RUN: "adds",
    Way.PAIR: "pairs it with another",
    Way.JUMP: "jumps in with",
    Way.SUM: "jumps in with the sum of",
}
IS_SKIPPED: Prose = ["is skipped"]
NOT_FINES = (Cause.CHAIN, Cause.CHALLENGE, Cause.CARD)
SLIPS = {
    Slip.MISSED_UNO: "forgets to call {call}",
    Slip.OVERLOOK_UNO: "does not notice",
    Slip.FALSE_UNO: "calls {call} for no reason",
    Slip.WRONG_CARD_AFTER_DRAW: "tries to lay another card than the one drawn",
    Slip.MISPLAY: "tries a card that is not legal",
    Slip.SLOW_PLAY: "takes too long",
    Slip.FALSE_JUMP: "jumps in without the cards for it",
    Slip.ADVICE: "gives advice",
}


def _runs(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Group the events that make one sentence, such as the cards of one penalty."""
    run: list[Event] = []
    for event in events:
        if run and not _continues(run[-1], event):
            yield run
            run = []
        run.append(event)
    yield run


def _continues(last: Event, event: Event) -> bool:
    if event.kind != last.kind:
        return event.kind == EventKind.TOOK and last.kind == EventKind.OWES
    match event.kind:
        case EventKind.LAID:
            return event.number == last.number and event.number in (Way.RUN, Way.SUM)
        case EventKind.GAVE:
            return {event.seat, event.number} == {last.seat, last.number}
        case EventKind.DISCARDED:
            return event.seat == last.seat
    return event.kind in (EventKind.DEALT, EventKind.DREW, EventKind.TOOK)


class Commentator:
    """Each kind of event is told by the method of its name, once the table has followed it."""

    def __init__(self, rules: Rules, names: Sequence[str], shows_hands: bool = False) -> None:
        self.rules, self.names, self.shows_hands = rules, [Span(name) for name in names], shows_hands
        self.table = OpenTable(rules, len(names))
        self._styles = [colour_styles(side.colour_names) for side in rules.deck.sides]
        self._backwards = False  # as last told
        self._just_flipped = False
        self._foretold: list[Remark] = []  # what the last card does, unless it is jumped on

    def passages(self, events: Iterable[Event]) -> Iterator[Passage]:
        turn, remarks = None, list[Remark]()
        for run in _runs(events):
            kind, seat, _, number, _ = run[0]
            if kind == EventKind.LAID and number in (Way.JUMP, Way.PAIR):
                remarks = [remark for remark in remarks if remark not in self._foretold]
            jumps = kind == EventKind.LAID and number in (Way.JUMP, Way.SUM)
            if remarks and (jumps or kind in (EventKind.TURN, EventKind.DEALT)):
                yield Passage(turn, remarks)
                turn, remarks = None, []
            size_before = len(self.table.hands[seat]) if kind == EventKind.KNOCKED_OUT else 0
            for event in run:
                self.table.follow(event)
            if kind == EventKind.TURN:
                turn = self.table.turns
                if self.shows_hands:
                    yield Passage(turn, [Act(seat, ["holds ", *self.held(seat)])])
                    turn = None
            elif kind == EventKind.DEALT:
                verb = "now holds " if self._just_flipped else "is dealt "
                yield from (Passage(None, [Act(seat, [verb, *self.held(seat)])]) for seat in self.table.seated)
            elif kind == EventKind.KNOCKED_OUT:
                words: Prose = [f"is knocked out with {size_before} cards{self._in_place(number)}"]
                remarks += Act(seat, words, "!"), CardsLeft(0)
            else:
                remarks += getattr(self, f"_{EventKind(kind).name.lower()}")(run)
            self._just_flipped = kind == EventKind.FLIPPED
        if remarks:
            yield Passage(turn, remarks)

    def prose(self, remarks: Iterable[Remark]) -> Prose:
        """Join remarks. Two acts in a row by one seat become one sentence, followed by the cards that it has left."""
        prose: Prose = []
        left: Prose = []
        open_seat = None
        for remark in remarks:
            match remark:
                case CardsLeft(size):
                    note = Span("[last card]", LOUD) if size == 1 else Span(f"[{size} left]", QUIET)
                    left = [" ", note] if size else []
                case Act(seat, words, mark) if seat == open_seat:
                    prose[-1:], open_seat = [", and ", *words, mark], None
                case Act(seat, words, mark):
                    prose += [*left, " ", self.names[seat], " ", *words, mark]
                    left, open_seat = [], seat if mark == "." else None
                case _:
                    prose += [*left, " ", *remark]
                    left, open_seat = [], None
        return prose + left

    def held(self, seat: Seat) -> Prose:
        return self._listed(self.table.held(seat))

    def _card(self, card: int) -> Span:
        colour = self.table.side.kinds[card].colour
        return Span(self.table.side.name_of(card), BLACK_CARD if colour is None else self._colour(colour).style)

    def _colour(self, colour: int) -> Span:
        return Span(self.table.side.colour_names[colour], self._styles[self.table.side_number][colour])

    def _listed(self, cards: Iterable[int]) -> Prose:
        counted: list[Prose] = [
            [self._card(card), f" (×{copies})" if copies > 1 else ""] for card, copies in Counter(cards).items()
        ]
        return in_a_list(counted) or ["nothing"]

    def _cards_of(self, events: Iterable[Event]) -> Prose:
        return self._listed(event.card for event in events)

    def _left(self, seat: Seat) -> CardsLeft:
        return CardsLeft(len(self.table.hands[seat]))

    def _until_colour(self) -> Prose:
        if self.table.colour is None or not self.table.has_colours:
            return ["until the stock runs out"]
        return ["until ", self._colour(self.table.colour), " comes up"]

    def _turned_up(self, run: list[Event]) -> Iterator[Remark]:
        yield [self.names[-1], ", the dealer, turns up ", self._card(run[0].card), "."]

    def _put_back(self, _: list[Event]) -> Iterator[Remark]:
        yield ["It goes back into the stock."]

    def _laid(self, run: list[Event]) -> Iterator[Remark]:
        seat, way = run[0].seat, Way(run[0].number)
        words: Prose = ["plays it"] if way == Way.DRAWN else [f"{LAYS[way]} ", *self._cards_of(run)]
        yield Act(seat, words, "!" if way in (Way.JUMP, Way.SUM) else ".")
        yield self._left(seat)

    def _named(self, run: list[Event]) -> Iterator[Remark]:
        if self.table.has_colours:
            yield Act(run[0].seat, ["names ", self._colour(run[0].number)])

    def _next(self, run: list[Event]) -> Iterator[Remark]:
        table, (_, seat, _, pending, _) = self.table, run[0]
        turned, self._backwards, self._foretold = self._backwards != table.backwards, table.backwards, []
        if table.is_over or (table.laid_last_card and not (self.rules.play_to_last_place and len(table.seated) > 2)):
            return
        if turned and len(table.seated) > 2:
            yield ["The direction turns."]
        self._foretold = list(self._who_is_skipped(seat))
        if pending and not table.laid_last_card:
            self._foretold.append(Act(seat, ["faces ", *self._penalty(pending)]))
        yield from self._foretold

    def _penalty(self, pending: int) -> Prose:
        if pending == ROULETTE and self.table.has_colours:
            return ["drawing for a colour of their choice"]
        return ["drawing ", *self._until_colour()] if pending < 0 else [many(pending, "card")]

    def _who_is_skipped(self, next_seat: Seat) -> Iterator[Remark]:
        table, card = self.table, self.table.card
        skipped = table.skipped(next_seat)
        skips = sum(effect.number for effect in card.does if effect.action == Action.SKIP)
        only_turns = card.actions & MOVES == {Action.REVERSE} and not card.has_penalty
        if not table.started and self.rules.start_card == StartCard.IGNORE:
            if card.does:
                yield ["It has no effect."]
        elif not table.started and self.rules.start_card == StartCard.OFFICIAL and only_turns:
            yield ["The dealer starts."]
        elif skips >= len(table.seated) and Action.SKIP_ALL not in card.actions:
            yield [f"{skips} turns are skipped, round the table, so ", self.names[next_seat], " is next."]
        elif len(skipped) > 1 and next_seat == table.player:
            yield ["Everyone else is skipped."]
        elif len(skipped) > 1:
            yield [*in_a_list([[self.names[seat]] for seat in skipped]), " are skipped."]
        elif skipped:
            yield Act(skipped[0], IS_SKIPPED)

    def _drew(self, run: list[Event]) -> Iterator[Remark]:
        before = [*self._cards_of(run[:-1]), ", and then "] if len(run) > 1 else []
        yield Act(run[0].seat, ["draws ", *before, self._card(run[-1].card)])

    def _owes(self, run: list[Event]) -> Iterator[Remark]:
        (_, seat, cause, owed, _), taken = run[0], run[1:]
        words: Prose
        if owed == UNTIL_COLOUR:
            until = ["until the right card comes up"] if cause == Cause.CARD else self._until_colour()
            more = ", plus 2" if cause == Cause.CHALLENGE and seat != self.table.player else ""
            words, link = ["must draw ", *until, more], ":"
        else:
            verb, link = ("takes", ":") if len(taken) == owed else ("must take", ", starting with")
            words = [f"{verb if cause in NOT_FINES else 'is fined'} {many(owed, 'card')}"]
        yield Act(seat, [*words, f"{link} ", *self._cards_of(taken)] if taken else words)
        if cause == Cause.CARD and seat == self.table.player:
            yield self._left(seat)

    def _took(self, run: list[Event]) -> Iterator[Remark]:
        yield Act(run[0].seat, ["goes on to take ", *self._cards_of(run)])

    def _reshuffled(self, run: list[Event]) -> Iterator[Remark]:
        yield [f"The stock is empty, so the discards are shuffled into a new one of {many(run[0].number, 'card')}."]

    def _nothing_to_draw(self, run: list[Event]) -> Iterator[Remark]:
        yield ["The stock is empty, and ", self.names[run[0].seat], " has nothing left to draw."]

    def _challenged(self, run: list[Event]) -> Iterator[Remark]:
        _, seat, guilty, other, _ = run[0]
        yield Act(seat, ["challenges ", self.names[other]])
        yield ["It was a bluff!" if guilty else "It was no bluff."]

    def _blocked(self, run: list[Event]) -> Iterator[Remark]:
        yield Act(run[0].seat, [f"blocks the penalty of {many(run[0].number, 'card')}"])

    def _reflected(self, run: list[Event]) -> Iterator[Remark]:
        _, seat, adder, penalty, _ = run[0]
        target = "themselves" if adder == seat else self.names[adder]
        gone = "" if adder in self.table.seated else ", who has left the table"
        yield Act(seat, [f"sends the penalty of {many(penalty, 'card')} back to ", target, gone])

    def _swapped_hands(self, run: list[Event]) -> Iterator[Remark]:
        yield Act(run[0].seat, ["swaps hands with ", self.names[run[0].number]])
        yield self._left(run[0].seat)

    def _passed_hands(self, _: list[Event]) -> Iterator[Remark]:
        yield ["Every hand passes to the next seat."]

    def _shuffled_hands(self, _: list[Event]) -> Iterator[Remark]:
        yield ["All hands are shuffled together."]

    def _flipped(self, run: list[Event]) -> Iterator[Remark]:
        side = SIDE_NAMES[self.table.side_number]
        yield [f"Everything is turned over to the {side}, with ", self._card(run[0].card), " on top."]

    def _peeked(self, run: list[Event]) -> Iterator[Remark]:
        yield Act(run[0].seat, ["peeks at the hand of ", self.names[run[0].number], self._colour_stays()])

    def _colour_stays(self) -> str:
        return ". The colour stays" if self.table.has_colours else ""

    def _gave(self, run: list[Event]) -> Iterator[Remark]:
        """An effect gives cards one way, and a Wild's choice trades them."""
        seat, other = run[0].seat, run[0].number
        given, taken = ([event for event in run if event.seat == giver] for giver in (seat, other))
        in_return = [", and takes ", *self._cards_of(taken), self._colour_stays()] if taken else []
        yield Act(seat, ["gives ", self.names[other], " ", *self._cards_of(given), *in_return])
        yield self._left(seat)

    def _discarded(self, run: list[Event]) -> Iterator[Remark]:
        seat = run[0].seat
        yield Act(seat, ["discards ", *self._cards_of(run)])
        yield self._left(seat)

    def _slipped(self, run: list[Event]) -> Iterator[Remark]:
        seat, slip = run[0].seat, Slip(run[0].number)
        words = SLIPS[slip].format(call=last_card_call(self.rules.deck))
        if slip == Slip.MISSED_UNO and len(self.table.hands[seat]) == 2:
            words += " on a pair, and cannot lay it as one"
        yield Act(seat, [words])

    def _went_out(self, run: list[Event]) -> Iterator[Remark]:
        yield Act(run[0].seat, [f"is out{self._in_place(run[0].number)}"], "!")

    def _in_place(self, place: int) -> str:
        return f", in place {place}" if self.rules.play_to_last_place else ""
