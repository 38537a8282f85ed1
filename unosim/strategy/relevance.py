"""What can come into play: which rules with this deck, which lines of a script, and which rules with these scripts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from unosim.cards.conditions import NEIGHBOUR_FACTS, Condition, Fact
from unosim.cards.effects import ORDINALS, Action, Who
from unosim.errors import InputError, nearest, notify, quoted
from unosim.rules.card_keys import bundled_cards
from unosim.rules.conditions import COMPARE
from unosim.rules.keys import Restriction, Rules
from unosim.rules.notices import Change, idle_keys, idle_notice, why_all_idle
from unosim.rules.values import Value
from unosim.strategy.behaviour import SLIPS, no_such_word
from unosim.strategy.language import WORDS, Decision, Line, Options, Verb
from unosim.strategy.script import Strategy, deciders_of, lines_of, rate_of, written_lines

CLASSIC_WORDS = frozenset(word for words in WORDS.values() for word in words if word not in ORDINALS)
BACK_FACTS = (Fact.NEXT_BLACK_BACKS, Fact.NEXT_PENALTY_BACKS)
FINED_SLIPS = {f"fines.{name}": slip for name, slip in SLIPS.items()}


class DeckContents:
    """The answers cover both sides of the deck. A classic card stands for all that act like it."""

    def __init__(self, rules: Rules) -> None:
        cards, actions = rules.deck.cards.values(), rules.deck.actions
        black = [card for card in cards if card.black]

        self.has_coloured, self.has_black = len(black) < len(cards), bool(black)
        self.has_plain = any(card.is_plain for card in cards)
        self.has_numbers = any(card.number is not None for card in cards)
        self.has_wild_choices = rules.wild_choices and any(not card.does for card in black)
        self.has_shedding = bool(actions & {Action.GIVE, Action.DISCARD})
        swaps_hands = Action.SWAP_HANDS in actions or any(card.id == "7" for card in rules.seven_zero_cards)
        self.has_targets = swaps_hands or any(effect.who == Who.CHOSEN for card in cards for effect in card.outcomes)
        choices = (effect for card in cards for effect in card.does if effect.action == Action.CHOOSE)
        self.most_choices = max((len(effect.options) for effect in choices), default=0)

        self.penalty_sizes = {card.penalty for card in cards if card.has_penalty}
        """A size of 0 stands for drawing until a colour."""
        has_draw2 = any(card.penalty and not card.black for card in cards)
        has_wild4 = any(card.penalty for card in black)
        mixes = rules.stack_wild4_on_draw2 or rules.is_on("stack.draw2_on_wild4")
        self.has_stacking = (
            (rules.stack_draw2 and has_draw2)
            or (rules.stack_wild4 and has_wild4)
            or (mixes and has_draw2 and has_wild4)
        )
        self.has_deflections = rules.stack_deflect and has_draw2 and any(card.deflects for card in cards)
        self.has_chain_enders = any(card.ends_chains for card in cards) and any(self.penalty_sizes)
        has_restricted = any(card.restricted for card in black)
        self.has_challenges = has_restricted and rules.wild4_restriction == Restriction.CHALLENGE


class Given(NamedTuple):
    """What is known before the deal, so that no line needs to ask.

    A line that is dropped here draws no `chance`, so this decides the games:
    scripts that leave the same lines play alike.
    """

    players: tuple[int, ...]
    """These are the values that the fact `players` can take. With none, conditions on it are left open."""
    settled: tuple[tuple[Fact, int], ...]
    """These other facts never change in a game."""
    words: frozenset[str]
    """These can name something. The classic cards are always among them, so that seeds keep their games."""

    @classmethod
    @lru_cache(maxsize=256)
    def of(cls, rules: Rules, players: tuple[int, ...]) -> Self:
        contents, deck = DeckContents(rules), rules.deck
        absent = (*(() if rules.has_teams else NEIGHBOUR_FACTS), *(() if deck.is_two_sided else BACK_FACTS))
        settled = dict.fromkeys((Fact.ZERO, *absent), 0) | {
            Fact.KNOCKOUTS: rules.knockout_cards > 0,
            Fact.TWO_SIDED: deck.is_two_sided,
            Fact.SEVEN_ZERO: bool(rules.seven_zero_cards),
        }
        words = CLASSIC_WORDS.union(deck.cards, ORDINALS[: contents.most_choices])
        return cls(() if rules.seats_can_leave else players, tuple(settled.items()), words)

    def lines_that_can_apply(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield each less the conditions that always hold."""
        for line in lines:
            outcomes = {condition: self._outcomes(condition) for condition in line.conditions}
            if {False} not in outcomes.values() and line.word in self.words:
                still_open = (condition for condition in line.conditions if outcomes[condition] != {True})
                yield replace(line, conditions=tuple(still_open))

    def _outcomes(self, condition: Condition) -> set[bool]:
        """Return what the condition comes to at each player count, which is nothing if it depends on the game."""
        known = dict(self.settled)
        return {
            COMPARE[condition.sign](facts[condition.left], facts[condition.right] + condition.number)
            for facts in [known | {Fact.PLAYERS: count} for count in self.players] or [known]
            if condition.left in facts and condition.right in facts
        }


def check_card_ids(strategies: Iterable[Strategy], all_rules: Iterable[Rules] = ()) -> None:
    """Refuse a card's id that none of the rule sets defines. Without rules, refuse only a slip of the pen."""
    distinct = {id(strategy): strategy for strategy in strategies}.values()  # comparing scripts is slow
    with_ids = [line for it in distinct for lines in written_lines(it).values() for line in lines if line.place]
    defined = {card: None for rules in all_rules for card in rules.deck_keys.cards} if with_ids else {}
    for line in (line for line in with_ids if line.word not in defined):
        if defined or nearest(line.word, [*WORDS[Options.CARDS], *bundled_cards()]):
            raise InputError(line.place + no_such_word(line.word, Options.CARDS, defined))
        notify(f"{line.place}{quoted(line.word)} is no built-in word, so the rules must define a card with that id.")


@dataclass(frozen=True)
class Relevance:
    """It finds the keys that these players never use. An answer covers each player count, and any mix of scripts."""

    rules: Rules
    players: tuple[int, ...]
    strategies: frozenset[Strategy]
    matches: bool = False
    scripts_may_change: bool = False

    def notices_on(self, change: Change) -> list[str]:
        """Say what of a part changes nothing with these players, although the rules alone leave it an effect."""
        idle = idle_keys(self.rules, change.replaced)
        others = {key: value for key, value in change.replaced.items() if key not in idle}
        unused = {key: why for key, value in others.items() if (why := self.why_unused(key, value))}
        if why := why_all_idle(change.replaced, idle | unused):
            return [idle_notice(change.part, why)]
        return [f"In {quoted(change.part)}, `{key}` changes nothing: {why}." for key, why in unused.items()]

    def why_unused(self, key: str, other: Value | None) -> str:
        """Say why this other value of the key would deal the same games. In doubt, say nothing."""
        if not self.matches and (key.startswith("match.") or key == "score.partner_hands"):
            return "it matters only over whole matches, and these are single games"
        if key == "play.two_player_reverse_skips" and 2 not in self.players and not self.rules.seats_can_leave:
            return "there are more than two players"
        if key in FINED_SLIPS and not any(rate_of(strategy, FINED_SLIPS[key]) for strategy in self.strategies):
            return "no seated strategy makes that slip (`novice` does)"
        if key == "play.last_card_flips" and not self.rules.deck.is_two_sided:
            return "the deck has one side"
        if self.scripts_may_change:
            return ""
        values = {self.rules.value(key), other}
        if key == "draw.voluntary" and self._nobody_holds(Decision.PLAY):
            return "every seated strategy plays whenever it can (`hoarder` does not)"
        if key == "draw.play_drawn" and values == {"may", "must"} and self._nobody_holds(Decision.PLAY_DRAWN):
            return "every seated strategy plays a drawn card anyway"
        between_trust_and_challenge = key == "wild4.restriction" and values == {"none", "challenge"}
        if between_trust_and_challenge and self._all_begin(Decision.CHALLENGE, Line(Verb.HOLD, "any")):
            return "no seated strategy challenges a +4 (`bluffer` does)"
        if key == "wild.choices" and self._all_begin(Decision.WILD, Line(Verb.PREFER, "colour")):
            return "with a Wild, every seated strategy only names a colour (`trickster` does more)"
        return ""

    def _scripts(self, decision: Decision) -> list[list[Line]]:
        given = Given.of(self.rules, self.players)
        return [list(given.lines_that_can_apply(lines_of(strategy, decision))) for strategy in self.strategies]

    def _nobody_holds(self, decision: Decision) -> bool:
        if any(decision in deciders_of(strategy) for strategy in self.strategies):
            return False
        return all(line.verb != Verb.HOLD for lines in self._scripts(decision) for line in lines)

    def _all_begin(self, decision: Decision, first: Line) -> bool:
        return all(lines[:1] == [first] for lines in self._scripts(decision))
