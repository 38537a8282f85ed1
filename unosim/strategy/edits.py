"""Small random changes to a script, for tuning to try."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unosim.cards.conditions import MAX_CONDITIONS, YES_OR_NO_FACTS, Condition, Fact
from unosim.cards.effects import ORDINALS
from unosim.rules.keys import Rules
from unosim.strategy.language import MAX_LINES, MAY_DECLINE, OPTIONS, WORDS, Decision, Line, Options, Verb
from unosim.strategy.relevance import DeckContents, Given
from unosim.strategy.script import Strategy, built_in_strategies, find_strategy, lines_of, with_decisions, written_lines

HAND_SIZES = (1, 1, 2, 2, 2, 3, 3, 4, 5, 7)


def size_of(strategy: Strategy) -> int:
    """Count a script's lines and conditions."""
    return sum(1 + len(line.conditions) for lines in written_lines(strategy).values() for line in lines)


def decisions_asked(rules: Rules) -> dict[Decision, int]:
    """Weigh each decision that these rules ask for, by how much there is to find in it."""
    deck = DeckContents(rules)
    weighed = [
        (Decision.PLAY, 12, True),
        (Decision.NAME_COLOUR, 3, deck.has_black and deck.has_coloured),
        (Decision.PLAY_DRAWN, 1, True),
        (Decision.ANSWER, 2, deck.has_stacking or deck.has_deflections or deck.has_chain_enders),
        (Decision.JUMP, 1, rules.has_jumps),
        (Decision.CHALLENGE, 2, deck.has_challenges),
        (Decision.TARGET, 2, deck.has_targets or deck.has_wild_choices),
        (Decision.WILD, 2, deck.has_wild_choices),
        (Decision.GIVE, 1, deck.has_wild_choices or deck.has_shedding),
        (Decision.CHOOSE, 4, deck.most_choices > 0),
    ]
    return {decision: weight for decision, weight, is_asked in weighed if is_asked}


def useful_words(rules: Rules, decision: Decision) -> list[str]:
    """List the words that name something which is there, and which these rules set apart."""
    options, deck, contents = OPTIONS[decision], rules.deck, DeckContents(rules)
    sizes_differ = len(contents.penalty_sizes) > 2  # two sizes have their ids
    set_apart = {"seven": rules.play_seven_zero, "bluff": contents.has_challenges}
    set_apart |= dict.fromkeys(("biggest_penalty", "smallest_penalty"), sizes_differ)
    set_apart |= dict.fromkeys(ORDINALS[contents.most_choices :], False)
    set_apart |= dict.fromkeys(("partner", "opponent", "partner_colour"), rules.has_teams)
    named = [name for name, word in WORDS[options].items() if any(map(word.mask_on, deck.sides))]
    words = [name for name in named if set_apart.get(name, True)]
    ids = [card.id for card in deck.cards.values() if options == Options.CARDS and not card.is_plain]
    return list(dict.fromkeys([*words, *ids]))


class Editor:
    """It proposes scripts that differ a little from one, in ways that can matter under these rules."""

    def __init__(self, rules: Rules, players: Sequence[int], chance: random.Random) -> None:
        self.players, self.chance = players, chance
        still_in = range(2, max(players) + 1) if rules.seats_can_leave else players
        self.given = Given.of(rules, ())._replace(players=tuple(still_in))
        self.decisions = decisions_asked(rules)
        self.words = {decision: useful_words(rules, decision) for decision in self.decisions}
        varies = {Fact.PLAYERS: len(still_in) > 1, Fact.PARTNER_HAND: rules.has_teams}
        varies |= dict.fromkeys((Fact.ROOM, Fact.NEXT_ROOM), rules.knockout_cards > 0)
        self.varying = [fact for fact in Fact if fact not in dict(self.given.settled) and varies.get(fact, True)]
        never_proposed = (Fact.CHANCE, Fact.PLAYERS) if len(players) == 1 else (Fact.CHANCE,)
        self.facts = [fact for fact in self.varying if fact not in never_proposed]
        self.built_in = [find_strategy(name) for name in built_in_strategies()]

    def borrowings(self, strategy: Strategy) -> list[Strategy]:
        """Return the script with each built-in one's ways: those of one decision, and those of all."""
        found = []
        for other in self.built_in:
            written = (decision for decision in written_lines(other) if decision in self.decisions)
            usable = {decision: tuple(self._fitted(other, decision)) for decision in written}
            found += [with_decisions(strategy, {decision: lines}) for decision, lines in usable.items()]
            found.append(with_decisions(strategy, usable))
        return found

    def _fitted(self, other: Strategy, decision: Decision) -> Iterator[Line]:
        """Yield those of another script's lines that can matter here, less the conditions that always hold."""
        for line in self.given.lines_that_can_apply(lines_of(other, decision)):
            if line.word in self.words[decision] and all(test.left in self.varying for test in line.conditions):
                yield line

    def shortenings(self, strategy: Strategy) -> list[Strategy]:
        """Return the script without each of its lines, and without each of its conditions."""
        found = []
        for decision, lines in written_lines(strategy).items():
            for place, line in enumerate(lines if decision in self.decisions else ()):
                looser = [[_with(line, _without(line.conditions, n))] for n in range(len(line.conditions))]
                before, after = lines[:place], lines[place + 1 :]
                found += [with_decisions(strategy, {decision: (*before, *new, *after)}) for new in [[], *looser]]
        return found

    def edit(self, strategy: Strategy) -> Strategy:
        [decision] = self.chance.choices(list(self.decisions), list(self.decisions.values()))
        lines = list(lines_of(strategy, decision))
        if decision not in written_lines(strategy):  # it follows `play`
            lines = [line for line in lines if line.verb == Verb.HOLD and self.chance.random() < 0.5]  # stay short
        [change] = self.chance.choices(("add", "drop", "move", "reword", "condition"), (8, 1, 2, 1, 7))
        if (change == "add" or not lines) and len(lines) < MAX_LINES:
            lines.insert(self.chance.randint(0, len(lines)), self._new_line(decision))
            return with_decisions(strategy, {decision: tuple(lines)})
        place = self.chance.randrange(len(lines))
        line = lines.pop(place)
        if change == "move":
            lines.insert(self.chance.randint(0, len(lines)), line)
        elif change == "reword":
            lines.insert(place, replace(self._new_line(decision), conditions=line.conditions))
        elif change == "condition":
            lines.insert(place, _with(line, self._other_conditions(decision, line.conditions)))
        return with_decisions(strategy, {decision: tuple(lines)})

    def _new_line(self, decision: Decision) -> Line:
        known = [line for other in self.built_in for line in self._fitted(other, decision)]
        if known and self.chance.random() < 0.2:
            return self.chance.choice(known)
        holds = decision == Decision.CHALLENGE or (decision in MAY_DECLINE and self.chance.random() < 0.12)
        verb = Verb.HOLD if holds else self.chance.choice((Verb.PREFER, Verb.PREFER, Verb.AVOID))
        word = self.chance.choice([word for word in self.words[decision] if holds or word != "any"])
        conditions = self.chance.choice((1, 1, 2) if holds else (0, 0, 1))
        return _with(Line(verb, word), [self._new_condition(decision) for _ in range(conditions)])

    def _other_conditions(self, decision: Decision, conditions: Sequence[Condition]) -> list[Condition]:
        if not conditions or (self.chance.random() < 0.4 and len(conditions) < MAX_CONDITIONS):
            return [*conditions, self._new_condition(decision)]
        place = self.chance.randrange(len(conditions))
        old = conditions[place]
        if old.right != Fact.ZERO or old.left in YES_OR_NO_FACTS or self.chance.random() < 0.25:
            return _without(conditions, place)
        new = replace(old, number=max(0, old.number + self.chance.choice((-2, -1, -1, 1, 1, 2))))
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


def _with(line: Line, conditions: Sequence[Condition]) -> Line:
    return replace(line, conditions=tuple(dict.fromkeys(conditions)))


def _without(conditions: Sequence[Condition], place: int) -> list[Condition]:
    return [*conditions[:place], *conditions[place + 1 :]]
