"""A game's table with every hand open, followed from event to event."""

from typing import NamedTuple

from unosim.cards.deck import Card, Side
from unosim.cards.effects import MOVES, Effect
from unosim.engine.table.events import Event, EventKind
from unosim.engine.table.sizes import NO_CARD, Seat
from unosim.rules.keys import EmptyStock, Rules, StartCard


class Faces(NamedTuple):
    """Both faces of a card, as places in the `kinds` of the side in play and of the other side."""

    face: int
    back: int | None

    @classmethod
    def of(cls, event: Event) -> "Faces":
        return cls(event.card, None if event.back == NO_CARD else event.back)


class OpenTable:
    """The state of a game, which its events tell only by what changes."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players = rules, players
        self.hands = [list[Faces]() for _ in range(players)]
        self.seated = list(range(players))
        self.turns = self.flips = 0
        self.backwards = self.started = self.is_over = self._someone_went_out = False
        self.colour: int | None = None
        """The one that was last named."""
        self.player: Seat = players - 1
        self.card: Card = self.side.kinds[0].card
        """The last that was laid, or else turned up by the dealer."""
        self.acting = self.card
        """That card, or one that has acted on being drawn since."""
        self.outcomes: list[Effect] = []
        """The laid card's effects, and what its `choose`, `roll` and `if` have come to."""

    @property
    def side_number(self) -> int:
        return self.flips % len(self.rules.deck.sides)

    @property
    def side(self) -> Side:
        return self.rules.deck.sides[self.side_number]

    @property
    def has_colours(self) -> bool:
        """Where no card has a colour, naming one means nothing."""
        return self.side.named("coloured") != 0

    @property
    def laid_last_card(self) -> bool:
        return self.player in self.seated and not self.hands[self.player]

    def held(self, seat: Seat) -> list[int]:
        """List a seat's cards by colour, with the black ones last."""
        kinds = self.side.kinds
        return sorted((face for face, _ in self.hands[seat]), key=lambda card: (kinds[card].card.black, card))

    def follow(self, event: Event) -> None:
        kind, seat, card, number, _ = event
        match kind:
            case EventKind.DEALT | EventKind.DREW | EventKind.TOOK:
                self.hands[seat].append(Faces.of(event))
            case EventKind.TURNED_UP:
                self.card = self.side.kinds[card].card
                self.outcomes = list(self.card.does)
            case EventKind.TURN:
                self.turns, self.started = self.turns + 1, True
            case EventKind.LAID:
                self.hands[seat].remove(Faces.of(event))
                self.player, self.card, self.started = seat, self.side.kinds[card].card, True
                self.acting, self.outcomes = self.card, list(self.card.does)
            case EventKind.REVEALED:
                self.acting = self.side.kinds[card].card
            case EventKind.BRANCHED:
                self.outcomes.append(self.branch(event).options[number])
            case EventKind.NAMED:
                self.colour = number
            case EventKind.NEXT:
                self.backwards = bool(card)
            case EventKind.DISCARDED:
                self.hands[seat].remove(Faces.of(event))
            case EventKind.GAVE | EventKind.ROBBED:
                self.hands[seat].remove(Faces.of(event))
                self.hands[number].append(Faces.of(event))
            case EventKind.SWAPPED_HANDS | EventKind.PASSED_HANDS:
                givers = self.givers(event)
                self.hands = [self.hands[givers.get(taker, taker)] for taker in range(self.players)]
            case EventKind.SHUFFLED_HANDS | EventKind.FLIPPED:  # the new hands follow
                self.hands = [[] for _ in self.hands]
                self.flips += kind == EventKind.FLIPPED
            case EventKind.NOTHING_TO_DRAW:
                self.is_over |= self.rules.draw_empty_stock == EmptyStock.VOID and bool(self.hands[self.player])
            case EventKind.WENT_OUT:
                self.seated.remove(seat)
                self._someone_went_out = True
            case EventKind.KNOCKED_OUT:
                self.seated.remove(seat)
                self.hands[seat] = []
                teams_left = {other % (self.players // self.rules.teams_size) for other in self.seated}
                self.is_over |= len(self.seated) == 1 or (len(teams_left) == 1 and not self._someone_went_out)

    def branch(self, event: Event) -> Effect:
        """Return the `choose`, `roll` or `if` that an event settles."""
        return (*self.acting.does, *self.acting.when_drawn)[event.card]

    def givers(self, event: Event) -> dict[Seat, Seat]:
        """Tell whose hand each seat gets, when hands are swapped or passed."""
        if event.kind == EventKind.SWAPPED_HANDS:
            return {event.seat: event.number, event.number: event.seat}
        return {self._round_from(seat, bool(event.number))[0]: seat for seat in self.seated}

    def skipped(self, next_seat: Seat) -> list[Seat]:
        """List the seats that the last card passes over on the way to `next_seat`, each once."""
        has_effect = self.started or self.rules.start_card != StartCard.IGNORE
        if not (has_effect and any(effect.action in MOVES for effect in self.outcomes)):
            return []
        order = self._round_from(self.player, self.backwards)
        return order[: order.index(next_seat)] if next_seat in order else []

    def _round_from(self, seat: Seat, backwards: bool) -> list[Seat]:
        step = -1 if backwards else 1
        places = ((seat + step * distance) % self.players for distance in range(1, self.players + 1))
        return [place for place in places if place in self.seated]
