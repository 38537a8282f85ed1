"""Small random changes to a script, for tuning to try."""

import dataclasses
import random
from collections.abc import Iterable, Iterator, Sequence

from unosim.cards.conditions import MAX_CONDITIONS, YES_OR_NO_FACTS, Condition, Fact
from unosim.cards.effects import ORDINALS
from unosim.rules.deck_contents import DeckContents
from unosim.rules.keys import Rules
from unosim.strategy import language
from unosim.strategy.language import FOLLOW_PLAY, MAY_DECLINE, Decision, Look, Options, Verb
from unosim.strategy.lines import Line
from unosim.strategy.relevance import Given
from unosim.strategy.script import Strategy, built_in_strategies, find_strategy, lines_of, with_lines, written_lines

TEAM_LOOKS = (Look.PARTNER, Look.OPPONENT, Look.PARTNER_COLOUR)
HAND_SIZES = (1, 1, 2, 2, 2, 3, 3, 4, 5, 7)
# How much there is to find in each decision.
WEIGHTS = {
    Decision.PLAY: 12,
    Decision.NAME_COLOUR: 3,
    Decision.PLAY_DRAWN: 1,
    Decision.ANSWER: 2,
    Decision.JUMP: 1,
    Decision.CHALLENGE: 2,
    Decision.TARGET: 2,
    Decision.WILD: 2,
    Decision.GIVE: 1,
    Decision.CHOOSE: 4,
}


def size_of(strategy: Strategy) -> int:
    """Count a script's lines and conditions."""
    return sum(1 + len(line.conditions) for lines in written_lines(strategy).values() for line in lines)


def decisions_asked(rules: Rules) -> list[Decision]:
    deck = DeckContents(rules)
    asked = {
        Decision.NAME_COLOUR: deck.has_black and deck.has_coloured,
        Decision.ANSWER: deck.has_stacking or deck.has_deflections or deck.has_chain_enders,
        Decision.JUMP: rules.has_jumps,
        Decision.CHALLENGE: deck.has_challenges,
        Decision.TARGET: (rules.play_seven_zero and deck.has_seven) or deck.has_targets or deck.has_wild_choices,
        Decision.WILD: deck.has_wild_choices,
        Decision.GIVE: deck.has_wild_choices or deck.has_shedding,
        Decision.CHOOSE: deck.most_choices > 0,
    }
    return [decision for decision in WEIGHTS if asked.get(decision, True)]


def useful_words(rules: Rules, decision: Decision) -> list[str]:
    """List the words that name something which is there, and which these rules set apart."""
    options, deck, contents = language.OPTIONS[decision], rules.deck, DeckContents(rules)
    sizes_differ = len(contents.penalty_sizes) > 2  # two sizes have their ids
    set_apart = {"seven": rules.play_seven_zero, "bluff": contents.has_challenges}
    set_apart |= dict.fromkeys(("biggest_penalty", "smallest_penalty"), sizes_differ)
    set_apart |= dict.fromkeys(ORDINALS[contents.most_choices :], False)
    words = [
        name
        for name, word in language.WORDS[options].items()
        if set_apart.get(name, True)
        and (rules.has_teams or word.look not in TEAM_LOOKS)
        and any(map(word.mask_on, deck.sides))
    ]
    ids = [card.id for card in deck.cards.values() if options == Options.CARDS and not card.is_plain]
    return list(dict.fromkeys([*words, *ids]))


def varying_facts(given: Given) -> list[Fact]:
    varies = {Fact.PLAYERS: len(given.players) > 1, Fact.PARTNER_HAND: given.has_teams}
    varies |= dict.fromkeys((Fact.ROOM, Fact.NEXT_ROOM), given.has_knockouts)
    return [fact for fact in Fact if fact not in given.settled and varies.get(fact, True)]


class Editor:
    """It proposes scripts that differ a little from one, in ways that can matter under these rules."""

    def __init__(self, rules: Rules, players: Sequence[int], chance: random.Random) -> None:
        self.players, self.chance = players, chance
        still_in = range(2, max(players) + 1) if rules.seats_can_leave else players
        self.given = Given.of(rules, ())._replace(players=tuple(still_in))
        self.decisions = {decision: WEIGHTS[decision] for decision in decisions_asked(rules)}
        self.words = {decision: useful_words(rules, decision) for decision in self.decisions}
        self.varying = varying_facts(self.given)
        never_proposed = (Fact.CHANCE, Fact.PLAYERS) if len(players) == 1 else (Fact.CHANCE,)
        self.facts = [fact for fact in self.varying if fact not in never_proposed]
        self.built_in = [find_strategy(name) for name in built_in_strategies()]

    def borrowings(self, strategy: Strategy) -> list[Strategy]:
        """Return the script with each built-in one's ways: those of one decision, and those of all."""
        found = []
        for other in self.built_in:
            whole = strategy
            for decision, lines in written_lines(other).items():
                if decision in self.decisions:
                    usable = list(self._fitted(decision, lines))
                    found.append(with_lines(strategy, decision, usable))
                    whole = with_lines(whole, decision, usable)
            found.append(whole)
        return found

    def _fitted(self, decision: Decision, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield those of another script's lines that can matter here, less the conditions that always hold."""
        for line in self.given.lines_that_can_apply(lines):
            if line.word in self.words[decision] and all(test.left in self.varying for test in line.conditions):
                yield line

    def shortenings(self, strategy: Strategy) -> list[Strategy]:
        """Return the script without each of its lines, and without each of its conditions."""
        found = []
        for decision, lines in written_lines(strategy).items():
            for place, line in enumerate(lines if decision in self.decisions else ()):
                looser = [[self._with(line, _without(line.conditions, n))] for n in range(len(line.conditions))]
                before, after = lines[:place], lines[place + 1 :]
                found += [with_lines(strategy, decision, (*before, *instead, *after)) for instead in [[], *looser]]
        return found

    def edit(self, strategy: Strategy) -> Strategy:
        [decision] = self.chance.choices(list(self.decisions), list(self.decisions.values()))
        lines = list(lines_of(strategy, decision))
        if decision in FOLLOW_PLAY and decision not in written_lines(strategy):
            lines = [line for line in lines if line.verb == Verb.HOLD and self.chance.random() < 0.5]  # stay short
        [change] = self.chance.choices(("add", "drop", "move", "reword", "condition"), (8, 1, 2, 1, 7))
        if (change == "add" or not lines) and len(lines) < language.MAX_LINES:
            lines.insert(self.chance.randint(0, len(lines)), self._new_line(decision))
            return with_lines(strategy, decision, lines)
        place = self.chance.randrange(len(lines))
        line = lines.pop(place)
        if change == "move":
            lines.insert(self.chance.randint(0, len(lines)), line)
        elif change == "reword":
            lines.insert(place, dataclasses.replace(self._new_line(decision), conditions=line.conditions))
        elif change == "condition":
            lines.insert(place, self._with(line, self._other_conditions(decision, line.conditions)))
        return with_lines(strategy, decision, lines)

    def _new_line(self, decision: Decision) -> Line:
        known = [line for other in self.built_in for line in self._fitted(decision, lines_of(other, decision))]
        if known and self.chance.random() < 0.2:
            return self.chance.choice(known)
        holds = decision == Decision.CHALLENGE or (decision in MAY_DECLINE and self.chance.random() < 0.12)
        verb = Verb.HOLD if holds else self.chance.choice((Verb.PREFER, Verb.PREFER, Verb.AVOID))
        word = self.chance.choice([word for word in self.words[decision] if holds or word != "any"])
        conditions = self.chance.choice((1, 1, 2) if holds else (0, 0, 1))
        return self._with(Line(verb, word), [self._new_condition(decision) for _ in range(conditions)])

    def _other_conditions(self, decision: Decision, conditions: Sequence[Condition]) -> list[Condition]:
        if not conditions or (self.chance.random() < 0.4 and len(conditions) < MAX_CONDITIONS):
            return [*conditions, self._new_condition(decision)]
        place = self.chance.randrange(len(conditions))
        old = conditions[place]
        if old.right != Fact.ZERO or old.left in YES_OR_NO_FACTS or self.chance.random() < 0.25:
            return _without(conditions, place)
        new = dataclasses.replace(old, number=max(0, old.number + self.chance.choice((-2, -1, -1, 1, 1, 2))))
        return [*conditions[:place], new, *conditions[place + 1 :]]

    def _new_condition(self, decision: Decision) -> Condition:
        in_chain = decision in (Decision.ANSWER, Decision.CHALLENGE)
        fact = self.chance.choice([fact for fact in self.facts if in_chain or fact != Fact.PENDING])
        if fact in YES_OR_NO_FACTS:
            return Condition(fact, self.chance.choice(("==", "!=")))
        sign = self.chance.choice(("<=", ">"))
        if fact == Fact.PLAYERS:
            return Condition(fact, sign, number=self.chance.choice(self.players[:-1]))
        if fact in (Fact.NEXT_HAND, Fact.FEWEST_HAND) and self.chance.random() < 0.3:
            return Condition(fact, sign, self.chance.choice((Fact.HAND, Fact.COLOURED_HAND, Fact.PREVIOUS_HAND)))
        return Condition(fact, sign, number=self.chance.choice(HAND_SIZES))

    @staticmethod
    def _with(line: Line, conditions: Sequence[Condition]) -> Line:
        return dataclasses.replace(line, conditions=tuple(dict.fromkeys(conditions)))


def _without(conditions: Sequence[Condition], place: int) -> list[Condition]:
    return [*conditions[:place], *conditions[place + 1 :]]
