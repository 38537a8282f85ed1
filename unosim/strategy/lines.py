"""One line of a script, from text to its parts and back: `VERB WORD if CONDITION and CONDITION`."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from unosim.cards.conditions import Condition
from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import plain_name, plain_signs
from unosim.rules.card_keys import ID, SCRIPT_WORDS, bundled_cards
from unosim.rules.conditions import TOKEN, read_conditions
from unosim.strategy.language import MAY_DECLINE, OPTIONS, WORDS, Decision, Options, Verb

VERBS = {verb.name.lower(): verb for verb in Verb}


@dataclass(frozen=True)
class Line:
    verb: Verb
    word: str
    conditions: tuple[Condition, ...] = ()
    place: str = field(default="", compare=False, repr=False)
    """If its word must be a card that the rules define, this says where it was written, to start a message."""

    def __str__(self) -> str:
        start = f"{self.verb.name.lower()} {self.word}"
        return f"{start} if {' and '.join(map(str, self.conditions))}" if self.conditions else start


def parse_line(text: str, decision: Decision) -> Line:
    """Read one line of a decision.

    >>> print(parse_line("Prefer longest-color if 3>=hand", Decision.PLAY))
    prefer longest_colour if hand <= 3
    """
    tokens = TOKEN.findall(plain_signs(text))
    if not tokens:
        raise InputError("The line is empty.")
    verb = _verb(tokens[0], decision)
    if len(tokens) == 1:
        raise InputError(f"{quoted(tokens[0])} needs a word after it, such as `any`.")
    word = _word(tokens[1], decision)
    if len(tokens) == 2:
        return Line(verb, word)
    if plain_name(tokens[2]) != "if":
        raise InputError(f"A line has one word and then `if`, but {quoted(tokens[2])} follows `{word}`.")
    return Line(verb, word, read_conditions(tokens[3:]))


def _verb(typed: str, decision: Decision) -> Verb:
    verb = VERBS.get(plain_name(typed))
    if verb is None:
        raise InputError(f"A line cannot start with {quoted(typed)}.{near_miss_or_list(typed, VERBS)}")
    if verb == Verb.HOLD and decision not in MAY_DECLINE:
        raise InputError(f"`{decision.name.lower()}` must choose something, so it cannot `hold`. Did you mean `avoid`?")
    return verb


def _word(typed: str, decision: Decision) -> str:
    options, word = OPTIONS[decision], plain_name(typed)
    could_be_an_id = options == Options.CARDS and ID.fullmatch(word) and word not in SCRIPT_WORDS
    if word in WORDS[options] or could_be_an_id:
        return word
    raise InputError(no_such_word(typed, options))


def needs_a_definition(line: Line, decision: Decision) -> bool:
    return line.word not in WORDS[OPTIONS[decision]] and line.word not in bundled_cards()


def no_such_word(typed: str, options: Options, ids: Iterable[str] = ()) -> str:
    known = [*WORDS[options], *([*ids, *bundled_cards()] if options == Options.CARDS else [])]
    return f"{quoted(typed)} is not a word for {options.value}.{near_miss_or_list(plain_name(typed), known)}"
