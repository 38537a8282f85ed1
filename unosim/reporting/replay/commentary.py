"""A game's events, told as a commentator would. Cards and names are `painted` for the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from more_itertools import split_when

from unosim.cards.effects import Action
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.side import ROULETTE, UNTIL_COLOUR
from unosim.engine.table.sizes import Seat
from unosim.engine.tallies.counts import Cause
from unosim.errors import join_words, printable
from unosim.reporting.replay.open_table import OpenTable
from unosim.reporting.rulebook.cards import SIDE_NAMES
from unosim.reporting.rulebook.terms import Terms, only_reverses
from unosim.reporting.terminal import BLACK_CARD, colour_styles, painted
from unosim.rules.effects import condition_in_words, effect_clause
from unosim.rules.keys import Rules, StartCard
from unosim.strategy.language import Slip
from unosim.wording.phrases import many


class Act(NamedTuple):
    """A sentence that starts with a seat's name."""

    seat: Seat
    words: str
    mark: str = "."


class CardsLeft(NamedTuple):
    size: int


Remark = Act | CardsLeft | str

LAYS = {
    Way.PLAY: "plays",
    Way.ANSWER: "answers with",
    Way.RUN: "adds",
    Way.PAIR: "pairs it with another",
    Way.JUMP: "jumps in with",
    Way.SUM: "jumps in with the sum of",
}
JUMPS = (Way.JUMP, Way.SUM)
CHANGE_THE_HAND = (EventKind.LAID, EventKind.SWAPPED_HANDS, EventKind.GAVE, EventKind.DISCARDED)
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


def _continues(last: Event, event: Event) -> bool:
    """Tell whether two events belong in one sentence, such as the cards of one penalty."""
    if event.kind != last.kind:
        return event.kind == EventKind.TOOK and last.kind == EventKind.OWES
    match event.kind:
        case EventKind.LAID:
            return event.number == last.number and event.number in (Way.RUN, Way.SUM)
        case EventKind.GAVE:
            return {event.seat, event.number} == {last.seat, last.number}
        case EventKind.DISCARDED | EventKind.ROBBED:
            return event.seat == last.seat
    return event.kind in (EventKind.DEALT, EventKind.DREW, EventKind.TOOK)


class Commentator:
    """It tells each event once the table has followed it."""

    def __init__(self, rules: Rules, names: Sequence[str], shows_hands: bool = False) -> None:
        self.rules, self.names, self.shows_hands = rules, list(map(painted, names)), shows_hands
        self.table, self._terms = OpenTable(rules, len(names)), Terms(rules)
        self._styles = [colour_styles(side.colour_names) for side in rules.deck.sides]
        self._backwards = False  # as last told
        self._foretold: list[Remark] = []  # what the last card does, unless it is jumped on

    def passages(self, events: Iterable[Event]) -> Iterator[tuple[int | None, list[Remark]]]:
        """Yield each passage as the turn that it opens, if any, and its remarks."""
        turn, remarks, last_kind = None, list[Remark](), None
        told = (event for event in events if event.kind != EventKind.TARGETED)
        for run in split_when(told, lambda last, event: not _continues(last, event)):
            kind, seat, _, number, _ = run[0]
            if kind == EventKind.LAID and number in (Way.JUMP, Way.PAIR):
                remarks = [remark for remark in remarks if remark not in self._foretold]
            jumps = kind == EventKind.LAID and number in JUMPS
            if remarks and (jumps or kind in (EventKind.TURN, EventKind.DEALT)):
                yield turn, remarks
                turn, remarks = None, []
            size = len(self.table.hands[seat]) if kind == EventKind.KNOCKED_OUT else 0
            for event in run:
                self.table.follow(event)
            if kind == EventKind.TURN:
                turn = self.table.turns
                if self.shows_hands:
                    yield turn, [Act(seat, f"holds {self.held(seat)}")]
                    turn = None
            elif kind == EventKind.DEALT:
                verb = "now holds" if last_kind == EventKind.FLIPPED else "is dealt"
                for holder in self.table.seated:
                    yield None, [Act(holder, f"{verb} {self.held(holder)}")]
            elif kind == EventKind.KNOCKED_OUT:
                remarks += Act(seat, f"is knocked out with {size} cards{self._in_place(number)}", "!"), CardsLeft(0)
            else:
                remarks += self._tell(run)
            last_kind = kind
        if remarks:
            yield turn, remarks

    def prose(self, remarks: Iterable[Remark]) -> str:
        """Join remarks. Two acts in a row by one seat become one sentence, followed by the cards that it has left."""
        prose, left, open_seat = "", "", None
        for remark in remarks:
            match remark:
                case CardsLeft(size):
                    note = painted("[last card]", "bold") if size == 1 else painted(f"[{size} left]", "dim")
                    left = f" {note}" if size else ""
                case Act(seat, words, mark) if seat == open_seat:
                    prose, open_seat = f"{prose.removesuffix('.')}, and {words}{mark}", None
                case Act(seat, words, mark):
                    prose += f"{left} {self.names[seat]} {words}{mark}"
                    left, open_seat = "", seat if mark == "." else None
                case _:
                    prose += f"{left} {remark}"
                    left, open_seat = "", None
        return (prose + left).lstrip()

    def held(self, seat: Seat) -> str:
        return self._listed(self.table.held(seat))

    def _card(self, card: int) -> str:
        colour, styles = self.table.side.kinds[card].colour, self._styles[self.table.side_number]
        return painted(self.table.side.name_of(card), BLACK_CARD if colour is None else styles[colour])

    def _colour(self, colour: int) -> str:
        return painted(self.table.side.colour_names[colour], self._styles[self.table.side_number][colour])

    def _listed(self, cards: Iterable[int]) -> str:
        counted = [f"{self._card(card)} (×{n})" if n > 1 else self._card(card) for card, n in Counter(cards).items()]
        return join_words(counted, "and") or "nothing"

    def _cards_of(self, events: Iterable[Event]) -> str:
        return self._listed(event.card for event in events)

    def _until_colour(self) -> str:
        if self.table.colour is None or not self.table.has_colours:
            return "until the stock runs out"
        return f"until {self._colour(self.table.colour)} comes up"

    def _tell(self, run: list[Event]) -> Iterator[Remark]:
        (kind, seat, card, number, _), table, names = run[0], self.table, self.names
        colour_stays = ". The colour stays" if table.has_colours else ""
        match kind:
            case EventKind.TURNED_UP:
                yield f"{names[-1]}, the dealer, turns up {self._card(card)}."
            case EventKind.PUT_BACK:
                yield "It goes back into the stock."
            case EventKind.LAID if number == Way.DRAWN:
                yield Act(seat, "plays it")
            case EventKind.LAID:
                yield Act(seat, f"{LAYS[Way(number)]} {self._cards_of(run)}", "!" if number in JUMPS else ".")
            case EventKind.NAMED if table.has_colours:
                yield Act(seat, f"names {self._colour(number)}")
            case EventKind.NEXT:
                yield from self._next(seat, number)
            case EventKind.DREW:
                before = f"{self._cards_of(run[:-1])}, and then " if len(run) > 1 else ""
                yield Act(seat, f"draws {before}{self._card(run[-1].card)}")
            case EventKind.OWES:
                yield Act(seat, self._owes(seat, card, number, taken=run[1:]))
            case EventKind.TOOK:
                yield Act(seat, f"goes on to take {self._cards_of(run)}")
            case EventKind.RESHUFFLED:
                yield f"The stock is empty, so the discards are shuffled into a new one of {many(number, 'card')}."
            case EventKind.NOTHING_TO_DRAW:
                yield f"The stock is empty, and {names[seat]} has nothing left to draw."
            case EventKind.CHALLENGED:
                yield Act(seat, f"challenges {names[number]}")
                yield "It was a bluff!" if card else "It was no bluff."
            case EventKind.BLOCKED:
                yield Act(seat, f"blocks the penalty of {many(number, 'card')}")
            case EventKind.REFLECTED:
                target = "themselves" if card == seat else names[card]
                gone = "" if card in table.seated else ", who has left the table"
                yield Act(seat, f"sends the penalty of {many(number, 'card')} back to {target}{gone}")
            case EventKind.SWAPPED_HANDS:
                yield Act(seat, f"swaps hands with {names[number]}")
            case EventKind.PASSED_HANDS:
                yield "Every hand passes to the next seat."
            case EventKind.SHUFFLED_HANDS:
                yield "All hands are shuffled together."
            case EventKind.FLIPPED:
                side = SIDE_NAMES[table.side_number]
                yield f"Everything is turned over to the {side}, with {self._card(card)} on top."
            case EventKind.PEEKED:
                yield Act(seat, f"peeks at the hand of {names[number]}{'' if table.card.does else colour_stays}")
            case EventKind.REVEALED:
                yield Act(seat, "must show it")
            case EventKind.BRANCHED:
                yield self._branched(run[0])
            case EventKind.ROLLED:
                yield f"The roll for {names[seat]} is {number}."
            case EventKind.ROBBED:
                yield Act(number, f"takes {self._cards_of(run)} from {names[seat]}")
                yield CardsLeft(len(table.hands[number]))
            case EventKind.GAVE:  # an effect gives cards one way, and a Wild's choice trades them
                given, taken = ([event for event in run if event.seat == giver] for giver in (seat, number))
                in_return = f", and takes {self._cards_of(taken)}{colour_stays}" if taken else ""
                yield Act(seat, f"gives {names[number]} {self._cards_of(given)}{in_return}")
            case EventKind.DISCARDED:
                yield Act(seat, f"discards {self._cards_of(run)}")
            case EventKind.SLIPPED:
                on_a_pair = number == Slip.MISSED_UNO and len(table.hands[seat]) == 2
                slip = SLIPS[Slip(number)].format(call=self._terms.call)
                yield Act(seat, f"{slip} on a pair, and cannot lay it as one" if on_a_pair else slip)
            case EventKind.WENT_OUT:
                yield Act(seat, f"is out{self._in_place(number)}", "!")
        if kind in CHANGE_THE_HAND or (kind == EventKind.OWES and card == Cause.CARD and seat == table.player):
            yield CardsLeft(len(table.hands[seat]))

    def _branched(self, event: Event) -> Remark:
        effect, names = self.table.branch(event), self._terms.names
        if effect.action == Action.IF:
            return f"The condition that {condition_in_words(effect)} {'fails' if event.number else 'is met'}."
        verb = "chooses" if effect.action == Action.CHOOSE else "rolls"
        return Act(event.seat, f'{verb} "{printable(effect_clause(effect.options[event.number], names))}"')

    def _next(self, seat: Seat, pending: int) -> Iterator[Remark]:
        table = self.table
        turned, self._backwards, self._foretold = self._backwards != table.backwards, table.backwards, []
        if table.is_over or (table.laid_last_card and not (self.rules.play_to_last_place and len(table.seated) > 2)):
            return
        if turned and len(table.seated) > 2:
            yield "The direction turns."
        self._foretold = list(self._who_is_skipped(seat))
        if pending and not table.laid_last_card:
            self._foretold.append(Act(seat, f"faces {self._penalty(pending)}"))
        yield from self._foretold

    def _penalty(self, pending: int) -> str:
        if pending == ROULETTE and self.table.has_colours:
            return "drawing for a colour of their choice"
        return f"drawing {self._until_colour()}" if pending < 0 else many(pending, "card")

    def _who_is_skipped(self, next_seat: Seat) -> Iterator[Remark]:
        table, card = self.table, replace(self.table.card, does=tuple(self.table.outcomes))
        skipped = table.skipped(next_seat)
        if not table.started and self.rules.start_card == StartCard.IGNORE:
            if table.card.does:
                yield "It has no effect."
        elif not table.started and self.rules.start_card == StartCard.OFFICIAL and only_reverses(card):
            yield "The dealer starts."
        elif card.skips >= len(table.seated) and Action.SKIP_ALL not in card.actions:
            yield f"{card.skips} turns are skipped, round the table, so {self.names[next_seat]} is next."
        elif len(skipped) > 1 and next_seat == table.player:
            yield "Everyone else is skipped."
        elif len(skipped) > 1:
            yield f"{join_words([self.names[seat] for seat in skipped], 'and')} are skipped."
        elif skipped:
            yield Act(skipped[0], "is skipped")

    def _owes(self, seat: Seat, cause: int, owed: int, taken: list[Event]) -> str:
        if owed == UNTIL_COLOUR:
            until = "until the right card comes up" if cause == Cause.CARD else self._until_colour()
            more = ", plus 2" if cause == Cause.CHALLENGE and seat != self.table.player else ""
            words, link = f"must draw {until}{more}", ":"
        else:
            verb, link = ("takes", ":") if len(taken) == owed else ("must take", ", starting with")
            words = f"{verb if cause in NOT_FINES else 'is fined'} {many(owed, 'card')}"
        return f"{words}{link} {self._cards_of(taken)}" if taken else words

    def _in_place(self, place: int) -> str:
        return f", in place {place}" if self.rules.play_to_last_place else ""
