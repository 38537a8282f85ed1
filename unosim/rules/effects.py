"""How each effect is written, what it means in plain words, and which effects can share a card."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from unosim.cards.effects import ALL_OF_THEM, MAX_EFFECTS, MAX_NUMBER, PENALTIES, SAME_COLOUR, Action, Effect, Who
from unosim.errors import InputError, join_words, near_miss_or_list, nearest, quoted
from unosim.reading import plain_name
from unosim.reading.numbers import RANGE_SIGN, as_typed, whole_number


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
    Form("WHO discard(s) all CARDS", Action.DISCARD, "{WHO} discards every {CARDS} in their hand.", ALL_OF_THEM),
    Form("WHO discard(s) N CARDS", Action.DISCARD, "{WHO} picks and discards {N} {CARDS}."),
    Form("give N to WHO", Action.GIVE, "The player gives {N} card{plural} to {WHO}."),
    Form("swap hands", Action.SWAP_HANDS, "The player swaps hands with a player of their choice."),
    Form("pass hands", Action.PASS_HANDS, "Every hand is passed on in the direction of play."),
    Form("shuffle hands", Action.SHUFFLE_HANDS, "All hands are shuffled together and dealt out again."),
    Form("block", Action.BLOCK, "It answers a penalty, and cancels it."),
    Form("reflect", Action.REFLECT, "It answers a penalty, and whoever last added to that draws all of it."),
    Form("flip", Action.FLIP, "Every hand, the stock and the discard pile are turned over."),
)
SEATS_IN_WORDS = {
    Who.SELF: "the player",
    Who.NEXT: "the next player",
    Who.PREVIOUS: "the previous player",
    Who.CHOSEN: "a chosen opponent",
    Who.OTHERS: "every other player",
    Who.ALL: "every player",
    Who.FEWEST_CARDS: "whoever holds the fewest cards",
    Who.MOST_CARDS: "whoever holds the most cards",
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
BLANKS = ("N", "WHO", "CARDS")
TWO_WORD_NAMES = re.compile(r"\b(fewest|most|same) (cards|colou?r)\b")
SPACED_RANGE = re.compile(rf"(?<=\d) ?{RANGE_SIGN} ?(?=\d)")
JOINT = re.compile(r"(?<!\d)[-‐–—_]|[-‐–—_](?!\d)")  # as in `skip_all`, and never inside a number or a range
SPARE_WORDS = ("card", "cards", "player", "players", "seat", "seats")
BLACK_ONLY = (Action.PENALTY_UNTIL_COLOUR, Action.ROULETTE)


@lru_cache(maxsize=1024)
def read_effect(typed: str) -> Effect:
    """Read an effect in any of its spellings.

    >>> effect_text(read_effect("Others draws 2 cards"))
    'others draw 2'
    """
    words = _words(typed)
    for kept in ([word for word in words if word not in SPARE_WORDS], words):
        for form in FORMS:
            if (blanks := _blanks(form, kept)) is not None:
                try:
                    return _filled_in(form, blanks)
                except InputError as error:
                    raise InputError(f"{quoted(typed)} is no effect: {error}") from None
    raise InputError(f"{quoted(typed)} is no effect. {_how_to_write(words)}")


def _words(typed: str) -> list[str]:
    """Split an effect before any word is taken for a name or a number. A range is one word.

    >>> _words("Most cards draws 1 – 3."), _words("penalty-1-3")
    (['most_cards', 'draws', '1-3'], ['penalty', '1-3'])
    """
    text = SPACED_RANGE.sub("-", re.sub(r"(?<!\.)\.$", "", " ".join(as_typed(typed).split())))
    return TWO_WORD_NAMES.sub(r"\1_\2", text if " " in text else JOINT.sub(" ", text)).split(" ")


def effect_text(effect: Effect) -> str:
    """Write an effect in its one spelling."""
    pattern = _form_of(effect).pattern.replace("(s)", "" if effect.who in (Who.OTHERS, Who.ALL) else "s")
    blanks = {"N": str(effect.number), "WHO": effect.who.name.lower(), "CARDS": effect.cards}
    return " ".join(blanks.get(word, word) for word in pattern.split())


def effect_sentence(effect: Effect, names: Mapping[str, str] | None = None, facing: str = NEXT_PLAYER) -> str:
    """Tell what an effect does. `names` has the name of each card id that it may speak of.

    >>> effect_sentence(read_effect("most_cards discards 2 black"))
    'Whoever holds the most cards picks and discards 2 black cards.'
    """
    form = _form_of(effect)
    plural = "s" if form.has_number and effect.number > 1 else ""
    if effect.cards in CARDS_IN_WORDS:
        cards = CARDS_IN_WORDS[effect.cards].format(plural=plural)
    else:
        cards = f"card{plural} called {(names or {}).get(effect.cards, effect.cards)}"
    gives_to_all = effect.action == Action.GIVE and effect.who == Who.ALL  # nobody gives to themselves
    who = SEATS_IN_WORDS[Who.OTHERS if gives_to_all else effect.who]
    sentence = form.sentence.format(N=effect.number, plural=plural, WHO=who, CARDS=cards, FACING=facing)
    return sentence[0].upper() + sentence[1:]


def check_together(effects: Sequence[Effect]) -> None:
    """Refuse effects that cannot share a card, or not in this order."""
    if len(effects) > MAX_EFFECTS:
        raise InputError(f"a card has at most {MAX_EFFECTS} effects, not {len(effects):,}.")
    rivals = [effect for effect in effects if effect.action in {*PENALTIES, Action.FLIP}]
    if len(rivals) > 1:
        raise InputError(
            f"{_listed(rivals[:2])} cannot share a card, which has at most one of `penalty N`, "
            "`penalty until colour`, `roulette` and `flip`."
        )
    answers = [effect for effect in effects if effect.action in (Action.BLOCK, Action.REFLECT)]
    if len(answers) > 1:
        raise InputError(f"{_listed(answers[:2])} cannot share a card, because each must come first.")
    if answers and effects[0] != answers[0]:
        raise InputError(f"{_listed(answers)} must come first.")
    actions = [effect.action for effect in effects]
    if Action.FLIP in actions[:-1]:
        raise InputError("`flip` must come last.")
    if Action.ROULETTE in actions and any(effect.cards == SAME_COLOUR for effect in effects):
        raise InputError("`roulette` and `same_colour` cannot share a card, because its player names no colour.")


def _listed(effects: Iterable[Effect]) -> str:
    return join_words([f"`{effect_text(effect)}`" for effect in effects], "and")


def _form_of(effect: Effect) -> Form:
    return next(
        form for form in FORMS if form.action == effect.action and (form.number == effect.number or form.has_number)
    )


def _blanks(form: Form, words: Sequence[str]) -> dict[str, str] | None:
    """Find what stands in each blank, if the other words are the form's."""
    expected = form.pattern.replace("(s)", "").split()
    if len(expected) != len(words):
        return None
    pairs = [(slot, word if slot == "N" else plain_name(word)) for slot, word in zip(expected, words, strict=True)]
    fits = all(slot in BLANKS or word in (slot, f"{slot}s", f"{slot}es") for slot, word in pairs)
    return {slot: word for slot, word in pairs if slot in BLANKS} if fits else None


def _filled_in(form: Form, blanks: Mapping[str, str]) -> Effect:
    effect = Effect(form.action, form.number, cards=blanks.get("CARDS", ""))
    if "WHO" in blanks:
        if (who := blanks["WHO"]) not in SEATS:
            raise InputError(f"{quoted(who)} is no word for WHO in `{form.shown}`.{near_miss_or_list(who, SEATS)}")
        effect = replace(effect, who=SEATS[who])
    if "N" in blanks:
        effect = replace(effect, number=whole_number("N", blanks["N"], 1, MAX_NUMBER))
    if effect.action == Action.GIVE and effect.who == Who.SELF:
        raise InputError("cards are given to other players.")
    return effect


def _how_to_write(words: Sequence[str]) -> str:
    """List the forms of the verb that was likely meant."""
    by_verb: dict[str, list[str]] = {}
    for form in FORMS:
        by_verb.setdefault(form.shown.removeprefix("WHO ").split()[0], []).append(f"`{form.shown}`")
    for word in words[:10]:
        if verb := nearest(word, by_verb):
            return f"Write {join_words(by_verb[verb])}."
    return "`unosim cards` lists the effects."
