"""What a card does once it is laid, and who plays next."""

from tests.referee.cards import is_named
from tests.referee.choices import check_pick
from tests.referee.flips import flip
from tests.referee.hands import check_target, pass_hands, peek, shed, shuffle_hands, swap_hands, swap_three
from tests.referee.leaving import knocks_out
from tests.referee.scripts import is_true
from tests.referee.stock import pay
from tests.referee.top import name_colour
from tests.referee.words import ORDINALS, WILD_CHOICES, with_least, with_most
from unosim.engine.table.events import EventKind
from unosim.engine.tallies.counts import Cause

TOLD_BY_WHO_PLAYS_NEXT = ("skip", "skip all", "penalty", "penalty until colour", "roulette", "nothing")
ON_A_LAST_CARD = ("block", "reflect", "draw", "draw until", "draw up to", "draw for each")


def find_next_turn(table, seat, card, outcomes=()):
    """After the card's effects, from the seats then at the table. `outcomes` are what its branches came to."""
    effects = [*card.effects, *outcomes]
    seats = list(table.seats)
    # A lone Skip is worked out with its player still seated, as in the classic rules.
    is_lone_skip = [(effect.verb, effect.number) for effect in card.effects] == [("skip", 1)]
    if table.rules["play.to_last_place"] and not table.hands[seat] and not is_lone_skip:
        seats = table.others(seat)
    skips = sum(effect.number for effect in effects if effect.verb == "skip")
    if table.rules["play.two_player_reverse_skips"] and len(seats) == 2 and seat in seats:
        skips += sum(effect.verb == "reverse" for effect in effects)
    in_order = _in_order(table, seat, seats)
    if any(effect.verb == "skip all" for effect in effects):
        table.to_play = seat if seat in seats else in_order[0]
    else:
        table.to_play = in_order[skips % len(in_order)]


def _in_order(table, seat, seats):
    """In the direction of play from the next seat, this one last."""
    return sorted(seats, key=lambda other: ((other - seat) * table.step - 1) % len(table.scripts))


class Effects:
    """Those of one card that `seat` has laid or drawn. `ended` is the penalty and last adder of a chain it ends."""

    def __init__(self, table, seat, card, ended=None):
        self.table, self.seat, self.card, self.ended = table, seat, card, ended
        self.chosen, self.outcomes = None, []
        self.needs_colour = card.is_black and "roulette" not in card.verbs

    @property
    def is_last_card(self):
        return not self.table.hands[self.seat]

    def follow(self):
        table, seat = self.table, self.seat
        if self.card.is_black and not self.card.effects and not self.is_last_card and table.rules["wild.choices"]:
            self._use_wild()
        for place, written in enumerate(self.card.effects):
            effect = self._outcome(written, place)
            if effect.verb == "reverse":
                table.step = -table.step
            elif self._happens(effect):
                if effect.cards == "same_colour":
                    self._name_colour()
                self._apply(effect)
        if not table.just_flipped:
            self._name_colour()
        find_next_turn(table, seat, self.card, self.outcomes)

    def follow_draw(self):
        self.table.stream.expect(EventKind.REVEALED, seat=self.seat, card=self.card)
        for other in range(len(self.table.scripts)):
            self.table.memories[self.seat].known_to[other].add(self.card)
        for place, written in enumerate(self.card.when_drawn, len(self.card.effects)):
            if self._happens(effect := self._outcome(written, place)):
                self._apply(effect)

    def _outcome(self, effect, place):
        table, seat, options = self.table, self.seat, range(len(effect.options))
        if not options or not self._happens(effect):
            return effect
        picked = table.stream.expect(EventKind.BRANCHED, seat=seat, card=place).number
        table.stream.require(picked in options, "The effect has no such option")
        if effect.verb == "choose":
            check_pick(table, seat, "choose", ORDINALS[picked], ORDINALS[: len(options)])
        elif effect.verb == "roll":
            table.odds.even("roll", options, picked)
        else:
            holds = all(is_true(table, seat, condition, roll=None) for condition in effect.conditions)
            table.stream.require(picked == (not holds), "The condition is misjudged")
        self.outcomes.append(effect.options[picked])
        return effect.options[picked]

    def _use_wild(self):
        table, seat = self.table, self.seat
        choice = {EventKind.PEEKED: "peek", EventKind.GAVE: "swap"}.get(table.stream.next.kind, "colour")
        check_pick(table, seat, "wild", choice, WILD_CHOICES)
        if choice != "colour":
            (peek if choice == "peek" else swap_three)(table, seat)
            self.needs_colour = False

    def _name_colour(self):
        if self.needs_colour:
            name_colour(self.table, self.seat)
            self.needs_colour = False

    def _happens(self, effect):
        if effect.verb in TOLD_BY_WHO_PLAYS_NEXT or self.seat not in self.table.seats:
            return False
        flips_anyway = effect.verb == "flip" and self.table.rules["play.last_card_flips"]
        return not self.is_last_card or effect.verb in ON_A_LAST_CARD or flips_anyway

    def _apply(self, effect):
        table, seat = self.table, self.seat
        match effect.verb:
            case "block" | "reflect":
                self._end_chain(effect.verb, *self.ended)
            case "swap hands":
                for other in self._group("chosen"):
                    swap_hands(table, seat, other)
            case "pass hands":
                pass_hands(table, seat)
            case "shuffle hands":
                shuffle_hands(table, seat)
            case "flip":
                flip(table, seat)
            case _:
                self._apply_to_each(effect)

    def _apply_to_each(self, effect):
        table, seat = self.table, self.seat
        acts = {"discard": self._discard, "give": self._give, "take": self._take, "peek": self._peek}
        spares_player = self.is_last_card or effect.verb in ("give", "take", "peek")
        if effect.verb == "draw for each":
            held = sum(map(self._test_for(effect.cards), table.hands[seat].elements()))
            effect = effect._replace(number=effect.number * held, cards="")
        for member in self._group(effect.who):
            if seat in table.seats and not (member == seat and spares_player):
                acts.get(effect.verb, self._draw)(member, self._rolled(member, effect))

    def _rolled(self, member, effect):
        if effect.highest is None:
            return effect
        numbers = range(effect.number, effect.highest + 1)
        number = self.table.stream.expect(EventKind.ROLLED, seat=member).number
        self.table.stream.require(number in numbers, "That number is not in the range")
        self.table.odds.even("range", numbers, number)
        return effect._replace(number=number)

    def _end_chain(self, verb, penalty, adder):
        table = self.table
        if penalty and verb == "block":
            table.stream.expect(EventKind.BLOCKED, seat=self.seat, number=penalty)
        elif penalty:
            table.stream.expect(EventKind.REFLECTED, seat=self.seat, card=adder, number=penalty)
            if adder != self.seat or not self.is_last_card:
                pay(table, adder, Cause.CHAIN, penalty, after_last_card=self.is_last_card)

    def _group(self, who):
        table, seat = self.table, self.seat
        if who == "chosen":
            return self._chosen()
        seats = {
            "self": [seat],
            "next": [table.after(seat)],
            "previous": [table.before(seat)],
            "others": table.others(seat),
            "all": table.seats,
            "partner": table.partners(seat),
            "fewest_cards": with_least(table.seats, table.size),
            "most_cards": with_most(table.seats, table.size),
        }
        return _in_order(table, seat, seats[who])

    def _chosen(self):
        table = self.table
        if self.chosen is None:
            self.chosen = table.stream.expect(EventKind.TARGETED, seat=self.seat).number
            check_target(table, self.seat, self.chosen)
        return [self.chosen] if self.chosen in table.seats else []

    def _test_for(self, word):
        if word == "same_colour":
            return lambda card: card.colour in self.table.colours
        return lambda card: is_named(card, word)

    def _draw(self, member, effect):
        cards, until = (0, self._test_for(effect.cards)) if effect.cards else (effect.number, None)
        if effect.verb == "draw up to":
            cards -= self.table.size(member)
        if until or cards > 0:
            pay(self.table, member, Cause.CARD, cards, until, self.is_last_card)

    def _due(self, member, effect):
        """The cards that it discards. Only the card's player may discard its last."""
        hand = self.table.hands[member]
        wanted = sum(map(self._test_for(effect.cards), hand.elements()))
        return min(effect.number, wanted, hand.total() - (member != self.seat))

    def _discard(self, member, effect):
        table, hand, is_wanted = self.table, self.table.hands[member], self._test_for(effect.cards)
        due = self._due(member, effect)
        has_choice = due < sum(map(is_wanted, hand.elements()))
        for _ in range(due):
            event, options = table.stream.expect(EventKind.DISCARDED, seat=member), set(filter(is_wanted, hand))
            table.stream.require(event.card in options, "That card is not one to discard")
            if has_choice:
                check_pick(table, member, "give", event.card, options)
            shed(table, member, event.piece)
            table.discards.insert(-1, event.piece)

    def _give(self, member, effect):
        table, seat = self.table, self.seat
        for _ in range(min(effect.number, table.size(seat))):
            event = table.stream.expect(EventKind.GAVE, seat=seat, number=member)
            check_pick(table, seat, "give", event.card, table.hands[seat])
            self._hand_over(event)
            if not self.is_last_card and knocks_out(table, member):
                return

    def _take(self, member, effect):
        table = self.table
        for _ in range(min(effect.number, table.size(member) - 1)):
            event = table.stream.expect(EventKind.ROBBED, seat=member, number=self.seat)
            table.odds.blind("take", table.hands[member], event.card)
            self._hand_over(event)
            if knocks_out(table, self.seat):
                return

    def _hand_over(self, event):
        table, loser, gainer = self.table, event.seat, event.number
        table.take_from_hand(loser, event.piece)
        table.give(gainer, event.piece)
        table.memories[loser].note_gift_lost(event.card, gainer, table.size(loser))
        table.memories[gainer].known_to[loser].add(event.card)

    def _peek(self, member, effect):
        self.table.stream.expect(EventKind.PEEKED, seat=self.seat, number=member)
        self.table.memories[member].show(self.table.hands[member], self.seat)
