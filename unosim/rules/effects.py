"""How each effect is written, and what it means in plain words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from unosim.cards.conditions import CARD_FACTS, Fact
from unosim.cards.effects import ALL_OF_THEM, MAX_NUMBER, MAX_OPTIONS, PENALTIES, SAME_COLOUR, Action, Effect, Who
from unosim.errors import InputError, join_words, near_miss_or_list, nearest, quoted
from unosim.reading import RANGE_SIGN, as_typed, plain_name, whole_number, whole_numbers
from unosim.rules.conditions import read_conditions


@dataclass(frozen=True)
class Form:
    """One way to write an effect. N, WHO and CARDS are blanks, and `(s)` is a verb's ending."""

    pattern: str
    action: Action
    sentence: str
    number: int = 0
    """This is the number of a form that has no N."""

    @property
    def has_number(self) -> bool:
        return "N" in self.pattern.split()

    @property
    def shown(self) -> str:
        return self.pattern.replace("(s)", "s")

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """It has a group for each blank, and lets any other word end in `s`."""
        words = self.pattern.replace("(s)", "").replace("colour", "colou?r").split()
        return re.compile(" ".join(rf"(?P<{word}>\S*)" if word.isupper() else f"{word}(e?s)?" for word in words))


NEXT_PLAYER = "The next player"
"""This is who faces a penalty, unless its card also skips."""
FORMS = (
    Form("skip", Action.SKIP, "The next player is skipped.", number=1),
    Form("skip all", Action.SKIP_ALL, "Everyone else is skipped, so the player goes again."),
    Form("skip N", Action.SKIP, "The next {N} players are skipped."),
    Form("reverse", Action.REVERSE, "Play changes direction."),
    Form("penalty N", Action.PENALTY, "{FACING} faces a penalty of {N} card{plural}."),
    Form(
        "penalty until colour",
        Action.PENALTY_UNTIL_COLOUR,
        "{FACING} faces a penalty of drawing until a card of the colour named comes up.",
    ),
    Form("roulette", Action.ROULETTE, "{FACING} names the colour, and draws until a card of it comes up."),
    Form("WHO draw(s) N", Action.DRAW, "{WHO} draws {N} card{plural} at once."),
    Form("WHO draw(s) until CARDS", Action.DRAW_UNTIL, "{WHO} draws at once, until a {CARDS} comes up."),
    Form("WHO draw(s) up to N", Action.DRAW_UP_TO, "{WHO} draws at once, until they hold {N} card{plural}."),
    Form(
        "WHO draw(s) N for each CARDS",
        Action.DRAW_FOR_EACH,
        "{WHO} draws {N} card{plural} at once for each {CARDS} that the player holds.",
    ),
    Form("WHO discard(s) all CARDS", Action.DISCARD, "{WHO} discards every {CARDS} in their hand.", ALL_OF_THEM),
    Form("WHO discard(s) N CARDS", Action.DISCARD, "{WHO} picks and discards {N} {CARDS}."),
    Form("give N to WHO", Action.GIVE, "The player gives {N} card{plural} to {WHO}."),
    Form("take N from WHO", Action.TAKE, "The player takes {N} card{plural} unseen from {WHO}, but never a last card."),
    Form("peek at WHO", Action.PEEK, "The player looks at the hand of {WHO}."),
    Form("swap hands", Action.SWAP_HANDS, "The player swaps hands with a player of their choice."),
    Form("pass hands", Action.PASS_HANDS, "Every hand is passed on in the direction of play."),
    Form("shuffle hands", Action.SHUFFLE_HANDS, "All hands are shuffled together and dealt out again."),
    Form("block", Action.BLOCK, "It answers a penalty, and cancels it."),
    Form("reflect", Action.REFLECT, "It answers a penalty, and whoever last added to that draws all of it."),
    Form("flip", Action.FLIP, "Every hand, the stock and the discard pile are turned over."),
    Form("nothing", Action.NOTHING, "Nothing happens."),
)
BRANCHES = {
    Action.CHOOSE: Form("choose A or B ...", Action.CHOOSE, "The player chooses one of these: {OPTIONS}."),
    Action.ROLL: Form("roll A or B ...", Action.ROLL, "One of these happens, each as likely as another: {OPTIONS}."),
    Action.IF: Form("EFFECT if CONDITION", Action.IF, "If {CONDITION}, {EFFECT}."),
}
SEATS_IN_WORDS = {
    Who.SELF: "the player",
    Who.NEXT: "the next player",
    Who.PREVIOUS: "the previous player",
    Who.CHOSEN: "a chosen opponent",
    Who.OTHERS: "every other player",
    Who.ALL: "every player",
    Who.FEWEST_CARDS: "whoever holds the fewest cards",
    Who.MOST_CARDS: "whoever holds the most cards",
    Who.PARTNER: "each partner",
}
FACTS_IN_WORDS = {
    Fact.HAND: "the player now holds",
    Fact.NEXT_HAND: "the next player holds",
    Fact.PREVIOUS_HAND: "the previous player holds",
    Fact.FEWEST_HAND: "the leading opponent holds",
    Fact.PLAYERS: "the table has",
}
SIGNS_IN_WORDS = {
    "<": "fewer than",
    "<=": "at most",
    "==": "exactly",
    "!=": "other than",
    ">=": "at least",
    ">": "more than",
}
CARDS_IN_WORDS = {
    SAME_COLOUR: "card{plural} of the current colour",
    "any": "card{plural}",
    "coloured": "coloured card{plural}",
    "black": "black card{plural}",
    "number": "plain card{plural}",
    "zero": "card{plural} numbered 0",
    "seven": "card{plural} numbered 7",
    "action": "coloured action card{plural}",
    "penalty": "penalty card{plural}",
}
SEATS = {who.name.lower(): who for who in Who}
TWO_WORD_NAMES = re.compile(r"\b(fewest|most|same) (cards|colou?r)\b")
SPACED_RANGE = re.compile(rf"(?<=\d) ?{RANGE_SIGN} ?(?=\d)")
JOINT = re.compile(r"(?<!\d)[-‐–—_]|[-‐–—_](?!\d)")  # as in `skip_all`, and never inside a number or a range
SPARE_WORDS = ("card", "cards", "player", "players", "seat", "seats")
WITH_RANGES = (Action.DRAW, Action.DISCARD, Action.GIVE, Action.TAKE)
AT_OTHERS = (Action.GIVE, Action.TAKE, Action.PEEK)
NEVER_IN_A_BRANCH = {*PENALTIES, Action.BLOCK, Action.REFLECT, Action.FLIP}


@lru_cache(maxsize=1024)
def read_effect(typed: str) -> Effect:
    """Read an effect in any of its spellings.

    >>> effect_text(read_effect("Others draws 2 cards"))
    'others draw 2'
    """
    words = _words(typed)
    try:
        effect = _branch(words) or _simple_effect(words)
    except InputError as error:
        raise InputError(f"{quoted(typed)} is no effect: {error}") from None
    if not effect:
        raise InputError(f"{quoted(typed)} is no effect. {_how_to_write(words)}")
    if effect.outcomes[0].action == Action.NOTHING and effect.action not in (Action.CHOOSE, Action.ROLL):
        raise InputError(f"{quoted(typed)} is no effect: `nothing` can only be an option of `choose` or `roll`.")
    return effect


def _simple_effect(words: Sequence[str]) -> Effect | None:
    for kept in ([word for word in words if word not in SPARE_WORDS], words):
        for form in FORMS:
            if found := form.regex.fullmatch(" ".join(kept)):
                return _filled_in(form, found.groupdict())
    return None


def _branch(words: Sequence[str]) -> Effect | None:
    """Read a `choose`, a `roll` or an `if`, if the words are one."""
    text, _, clause = f" {' '.join(words)} ".partition(" if ")
    verb = re.match(r" (choose|roll)s?:? ", f"{text} ")
    if not verb and "if" not in words:
        return None
    texts = re.split(r"\bor\b", text[verb.end() :]) if verb else [text]
    if (verb and "if" in words) or any(re.match(r" ?(choose|roll)s? ", option) for option in texts):
        raise InputError("`choose`, `roll` and `if` cannot hold each other.")
    if not verb:
        conditions = read_conditions(clause, CARD_FACTS)
        return Effect(Action.IF, options=(_option(text), Effect(Action.NOTHING)), conditions=conditions)
    if not 1 < len(texts) <= MAX_OPTIONS:
        raise InputError(f"`{verb[1]}` takes 2 to {MAX_OPTIONS} effects, with `or` between them.")
    return Effect(Action[verb[1].upper()], options=tuple(map(_option, texts)))


def _option(text: str) -> Effect:
    words = _words(text)
    if not (effect := _simple_effect(words)):
        cause = f"{quoted(text.strip())} in it cannot be read" if text.strip() else "an effect in it is missing"
        raise InputError(f"{cause}. {_how_to_write(words)}")
    if effect.action in NEVER_IN_A_BRANCH:
        raise InputError(f"`choose`, `roll` and `if` cannot hold `{effect_text(effect)}`.")
    return effect


def _words(typed: str) -> list[str]:
    """Split an effect before any word is taken for a name or a number. A range is one word.

    >>> _words("Most cards draws 1 – 3."), _words("penalty-1-3")
    (['most_cards', 'draws', '1-3'], ['penalty', '1-3'])
    """
    text = SPACED_RANGE.sub("-", re.sub(r"(?<!\.)\.$", "", " ".join(as_typed(typed).split())))
    return TWO_WORD_NAMES.sub(r"\1_\2", text if " " in text else JOINT.sub(" ", text)).split(" ")


def effect_text(effect: Effect, as_written: bool = False) -> str:
    """Write an effect in its one spelling. If `as_written`, `skip 1` keeps its number."""
    options = [effect_text(option, as_written) for option in effect.options]
    if effect.conditions:
        return f"{options[0]} if {' and '.join(map(str, effect.conditions))}"
    if options:
        return f"{effect.action.name.lower()} {' or '.join(options)}"
    form = _form_of(effect, as_written)
    pattern = form.pattern.replace("(s)", "" if effect.who in (Who.OTHERS, Who.ALL) else "s")
    number = f"{effect.number}-{effect.number + effect.spread}" if effect.spread else str(effect.number)
    blanks = {"N": number, "WHO": effect.who.name.lower(), "CARDS": effect.cards}
    return " ".join(blanks.get(word, word) for word in pattern.split())


def effect_sentence(effect: Effect, names: Mapping[str, str] | None = None, facing: str = NEXT_PLAYER) -> str:
    """Tell what an effect does. `names` has the name of each card id that it may speak of.

    >>> effect_sentence(read_effect("most_cards discards 2 black"))
    'Whoever holds the most cards picks and discards 2 black cards.'
    """
    if effect.options:
        options = [effect_clause(option, names) for option in effect.options]
        listed = "; ".join(f"({number}) {option}" for number, option in enumerate(options, 1))
        condition = condition_in_words(effect)
        return BRANCHES[effect.action].sentence.format(OPTIONS=listed, CONDITION=condition, EFFECT=options[0])
    form, most = _form_of(effect), effect.number + effect.spread
    plural = "s" if form.has_number and (most > 1 or effect.spread) else ""
    of_cards = "" if effect.action == Action.DRAW_FOR_EACH else plural
    if effect.cards in CARDS_IN_WORDS:
        cards = CARDS_IN_WORDS[effect.cards].format(plural=of_cards)
    else:
        cards = f"card{of_cards} called {(names or {}).get(effect.cards, effect.cards)}"
    who = SEATS_IN_WORDS[Who.OTHERS if effect.action in AT_OTHERS and effect.who == Who.ALL else effect.who]
    number = f"a random {effect.number} to {most}" if effect.spread else most
    sentence = form.sentence.format(N=number, plural=plural, WHO=who, CARDS=cards, FACING=facing)
    return sentence[0].upper() + sentence[1:]


def effect_clause(effect: Effect, names: Mapping[str, str] | None) -> str:
    sentence = effect_sentence(effect, names)
    return sentence[0].lower() + sentence[1:-1]


def condition_in_words(effect: Effect) -> str:
    """Tell when an `if` holds.

    >>> condition_in_words(read_effect("skip if next_hand < 2 and hand > fewest_hand"))
    'the next player holds fewer than 2 cards and the player now holds more than the leading opponent holds'
    """
    clauses = []
    for test in effect.conditions:
        unit = ("player" if test.left == Fact.PLAYERS else "card") + ("" if test.number == 1 else "s")
        right = f"{test.number} {unit}"
        if test.right != Fact.ZERO:
            right = ("as many as " if "=" in test.sign else "") + FACTS_IN_WORDS[test.right]
        clauses.append(f"{FACTS_IN_WORDS[test.left]} {SIGNS_IN_WORDS[test.sign]} {right}")
    return " and ".join(clauses)


def _form_of(effect: Effect, as_written: bool = False) -> Form:
    forms = [form for form in FORMS if form.action == effect.action]
    needs_number = effect.spread or (as_written and effect.shows_number)
    return next(form for form in forms if form.has_number or (form.number == effect.number and not needs_number))


def _filled_in(form: Form, blanks: Mapping[str, str]) -> Effect:
    who, cards = plain_name(blanks.get("WHO", "self")), plain_name(blanks.get("CARDS", ""))
    if who not in SEATS:
        raise InputError(f"{quoted(who)} is no word for WHO in `{form.shown}`.{near_miss_or_list(who, SEATS)}")
    if form.action in WITH_RANGES and "-" in blanks.get("N", "")[1:] and ":" not in blanks["N"]:
        numbers = list(whole_numbers("N", blanks["N"], 0, MAX_NUMBER))
        if not numbers[-1]:
            raise InputError("a range must reach 1 or more.")
    else:
        numbers = [whole_number("N", blanks["N"], 1, MAX_NUMBER) if form.has_number else form.number]
    if form.action in AT_OTHERS and who == "self":
        raise InputError(f"WHO in `{form.shown}` must be other players.")
    return Effect(form.action, numbers[0], SEATS[who], cards, spread=len(numbers) - 1, shows_number=form.has_number)


def _how_to_write(words: Sequence[str]) -> str:
    """List the forms of the verb that was likely meant."""
    by_verb: dict[str, list[str]] = {}
    for form in (*FORMS, BRANCHES[Action.CHOOSE], BRANCHES[Action.ROLL]):
        by_verb.setdefault(form.shown.removeprefix("WHO ").split()[0], []).append(f"`{form.shown}`")
    for word in words[:10]:
        if verb := nearest(word, by_verb):
            return f"Write {join_words(by_verb[verb])}."
    return "`unosim cards` lists the effects."
