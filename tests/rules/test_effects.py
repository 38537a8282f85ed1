import pytest

from unosim.cards.deck import GROUPS
from unosim.cards.effects import ALL_OF_THEM, SAME_COLOUR, Action, Effect, Who
from unosim.errors import InputError
from unosim.rules.conditions import SIGNS
from unosim.rules.effects import AT_OTHERS, FORMS, WITH_RANGES, effect_sentence, effect_text, read_effect


@pytest.mark.parametrize(
    ("typed", "effect"),
    [
        ("skip", Effect(Action.SKIP, 1)),
        ("skips 1", Effect(Action.SKIP, 1)),
        ("Skip-All", Effect(Action.SKIP_ALL)),
        ("penalty  １００", Effect(Action.PENALTY, 100)),
        ("penalty until color", Effect(Action.PENALTY_UNTIL_COLOUR)),
        ("others draws 1", Effect(Action.DRAW, 1, Who.OTHERS)),
        ("Next player draw 2 cards.", Effect(Action.DRAW, 2, Who.NEXT)),
        ("fewest cards draws until wild4", Effect(Action.DRAW_UNTIL, 0, Who.FEWEST_CARDS, "wild4")),
        ("self discards all same colour", Effect(Action.DISCARD, ALL_OF_THEM, Who.SELF, SAME_COLOUR)),
        ("all discard 2 7", Effect(Action.DISCARD, 2, Who.ALL, "7")),
        ("gives 3 to chosen", Effect(Action.GIVE, 3, Who.CHOSEN)),
        ("most-cards-draws-2", Effect(Action.DRAW, 2, Who.MOST_CARDS)),
        ("passes hands", Effect(Action.PASS_HANDS)),
        ("All players draw up to 24 cards", Effect(Action.DRAW_UP_TO, 24, Who.ALL)),
        ("next draws 1 card for each black card", Effect(Action.DRAW_FOR_EACH, 1, Who.NEXT, "black")),
        ("takes 2-2 from partner", Effect(Action.TAKE, 2, Who.PARTNER)),
        ("peek-at-next", Effect(Action.PEEK, 0, Who.NEXT)),
        ("Roll: skip OR nothing.", Effect(Action.ROLL, options=(Effect(Action.SKIP, 1), Effect(Action.NOTHING)))),
        ("skip if 2≥next-hand", read_effect("skip if next_hand <= 2")),
    ],
)
def test_spellings(typed, effect):
    assert read_effect(typed) == effect


@pytest.mark.parametrize("form", [form for form in FORMS if form.has_number], ids=lambda form: form.shown)
@pytest.mark.parametrize("joint", " _-")
def test_a_range_is_rolled_or_refused_and_never_read_as_one_number(form, joint):
    text = form.shown.replace("WHO", "next").replace("CARDS", "any").replace(" ", joint)
    for span in ("1-6", "1–2", "1..3", "1~3", "１－３", *(["1 - 3"] if joint == " " else [])):
        if form.action in WITH_RANGES:
            effect = read_effect(text.replace("N", span))
            assert (effect.number, effect.number + effect.spread) == (1, int(span[-1]))
        else:
            with pytest.raises(InputError, match="not a range"):
                read_effect(text.replace("N", span))
    for odd in ("1_3", "1 3", "1²", "1.3", "-1", "1..", "3-1", "0-0", "1-101", "1-5:2", "1-2-3", "1.5-2"):
        with pytest.raises(InputError):
            read_effect(text.replace("N", odd))


def test_every_effect_has_one_text_and_its_own_sentence():
    effects = {
        read_effect(form.shown.replace("WHO", who.name.lower()).replace("CARDS", cards).replace(" N", f" {number}"))
        for form in FORMS
        for who in Who
        for cards in (SAME_COLOUR, *GROUPS, "tax")
        for number in (1, 2)
        if form.action not in AT_OTHERS or who not in (Who.SELF, Who.ALL)  # giving to `all` is giving to `others`
        if form.action != Action.NOTHING
    }
    branches = ["choose skip or nothing", "roll skip or nothing", "roll skip or skip or nothing", "self draws 0-1"]
    branches += [f"skip if hand {sign} {right}" for sign in SIGNS for right in (1, 2, "players", "next_hand")]
    effects |= set(map(read_effect, branches))
    assert {effect.action for effect in effects} == set(Action) - {Action.NOTHING}
    assert all(read_effect(effect_text(effect)) == effect for effect in effects)
    assert len(set(map(effect_sentence, effects))) == len(effects)


def test_a_sentence_calls_a_card_by_its_name():
    sentence = effect_sentence(read_effect("next draws until tax"), {"tax": "The {Tax}"})
    assert sentence == "The next player draws at once, until a card called The {Tax} comes up."
