"""What the referee knows of a game: where each card is, whose turn it is, and its own counts."""

from collections import Counter

from tests.referee.drama import Drama
from tests.referee.memory import Memory
from tests.referee.piles import Pile

COUNTED = (
    *("turns", "cards_played", "cards_drawn", "penalty_cards", "penalties_played", "jumps", "reshuffles"),
    *("biggest_hand", "biggest_penalty", "knockouts", "flips"),
)


class GameOver(Exception):
    def __init__(self, outcome):
        self.outcome = outcome


class Table:
    def __init__(self, rules, deck, scripts, stream, odds):
        self.rules, self.deck, self.scripts, self.stream, self.odds = rules, deck, scripts, stream, odds
        self.side = deck.sides[0]
        self.seats = list(range(len(scripts)))  # those still in
        self.dealer = self.seats[-1]
        self.hands = [Pile() for _ in scripts]
        self.memories = [Memory(self.side.colours) for _ in scripts]  # of each hand
        self.last_colours = {}  # what each seat last laid or named
        self.stock, self.discards, self.set_aside = deck.pile(), [], Pile()
        self.seen_discards = Counter()  # since the last reshuffle or flip

        self.tops, self.colours, self.colour_only, self.just_flipped = set(), set(), False, False
        self.step, self.to_play = 1, 0
        self.clear_chain()
        self.barred_pairs, self.twin_barred = set(), False  # the second is for the play under way
        self.kept_hand = True  # in the play under way
        self.laid_since_turn = 0

        self.counts, self.drama = dict.fromkeys(COUNTED, 0), Drama()
        self.by_cause, self.by_seat = Counter(), Counter()
        self.dealt, self.played, self.left = [], Counter(), Counter()  # cards: by seat, by all, to the losers
        self.out, self.knocked_out, self.points_left = [], [], [0] * len(scripts)
        self.winner, self.is_last_standing = None, False

    def clear_chain(self):
        self.pending, self.drawn_for = 0, None  # the second is `penalty until colour` or `roulette`
        self.last_adder, self.last_penalty, self.restricted_plays = None, 0, []

    @property
    def in_chain(self):
        return bool(self.pending or self.drawn_for)

    @property
    def top(self):
        return self.discards[-1].face

    def after(self, seat, sense=1):
        """The next seat that is still in."""
        seat = (seat + sense * self.step) % len(self.scripts)
        return seat if seat in self.seats else self.after(seat, sense)

    def before(self, seat):
        return self.after(seat, sense=-1)

    def others(self, seat):
        return [other for other in self.seats if other != seat]

    def opponents(self, seat):
        teams = len(self.scripts) // self.rules["teams.size"]
        return [other for other in self.seats if (other - seat) % teams]

    def partners(self, seat):
        return [other for other in self.others(seat) if other not in self.opponents(seat)]

    def size(self, seat):
        return self.hands[seat].total()

    def take_from(self, pile, piece, whose):
        self.stream.require(pile.holds(piece), f"There is no {piece} in {whose}")
        pile.remove(piece)

    def take_from_hand(self, seat, piece):
        """A seat cannot see its own backs, so of cards with one face each is as likely as another."""
        hand = self.hands[seat]
        if hand.holds(piece) and len(hand.backs[piece.face]) > 1:
            self.odds.blind("own backs", hand.backs[piece.face], piece.back)
        self.take_from(hand, piece, f"the hand of seat {seat}")
        self.barred_pairs.discard(seat)

    def give(self, seat, piece):
        self.hands[seat].add(piece)
        self.memories[seat].note_card_taken()
        self.barred_pairs.discard(seat)
        self.note_most("biggest_hand", self.size(seat))

    def note_most(self, metric, value):
        self.counts[metric] = max(self.counts[metric], value)

    def would_bluff(self, seat):
        return any(map(self.is_guilty, self.hands[seat]))

    def is_guilty(self, card):
        """Holding it makes a restricted card a bluff."""
        guilt = self.rules["wild4.guilt"]
        if card.is_black:
            return guilt == "colour-or-wild" and not card.restricted
        return self.matches(card) if guilt == "any-match" else card.colour in self.colours

    def may_finish_on(self, card):
        return card.may_finish and (card.is_plain or not self.rules["play.finish_on_number"])

    def unless_forbidden(self, seat, cards):
        """Without the cards that are taken out of turns, chains and jumps alike."""
        cards = set(cards)
        if self.size(seat) == 1:
            cards = set(filter(self.may_finish_on, cards))
        if self.rules["wild4.restriction"] == "enforced" and self.would_bluff(seat):
            cards = {card for card in cards if not card.restricted}
        return cards

    def legal(self, seat):
        """In a chain, the answers."""
        return self.unless_forbidden(seat, filter(self.answers if self.in_chain else self.matches, self.hands[seat]))

    def matches(self, card):
        if card.is_black:
            return self.rules["play.black_on_black"] or not self.top.is_black
        return card.colour in self.colours or (not self.colour_only and any(map(card.shares_symbol, self.tops)))

    def answers(self, card):
        if self.drawn_for:
            return False
        if card.verbs & {"block", "reflect"}:
            return card.is_black or self.matches(card) or (card.penalty and self._stacks(card))  # of any size
        if card.penalty:
            return self._stacks(card) and self._has_the_size(card)
        deflects = not card.is_black and card.verbs and card.verbs <= {"skip", "skip all", "reverse"}
        return deflects and self.rules["stack.deflect"] and not self.top.is_black and self.matches(card)

    def _stacks(self, card):
        rules = self.rules
        if card.is_black:
            return rules["stack.wild4" if self.top.is_black else "stack.wild4_on_draw2"]
        if self.top.is_black:
            allowed = rules["stack.draw2_on_wild4"]
            return allowed == "always" or (allowed == "named-colour" and card.colour in self.colours)
        return rules["stack.draw2"] and (rules["stack.any_colour"] or self.matches(card))

    def _has_the_size(self, card):
        if self.rules["stack.rising"] and card.penalty < self.last_penalty:
            return False
        return not self.rules["stack.limit"] or self.pending + card.penalty <= self.rules["stack.limit"]
