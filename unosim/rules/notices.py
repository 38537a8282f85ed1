"""Which parts of an expression can change nothing, and why. In doubt there is no notice."""

from collections.abc import Iterator, Mapping, Sequence

from unosim.errors import quoted
from unosim.rules.keys import KEYS, EmptyStock, MatchFormat, Rules, StartCard, SumJump
from unosim.rules.parts import Part
from unosim.rules.values import Value, either, spelt

MOST_KEYS_SHOWN = 5


def idle_parts(start: Mapping[str, Value], parts: Sequence[Part], rules: Rules) -> list[str]:
    """A notice for each part that could be left out, where `parts` turn the keys `start` into `rules`."""
    values = dict(start)
    changes = []
    for part in parts:
        changes.append({key: values[key] for key, value in part.keys.items() if values[key] != value})
        values |= part.keys
    # Of two parts that say the same, only the second is idle.
    last_word = {key: at for at, part in enumerate(parts) if changes[at] for key in part.keys}

    notices = []
    for at, (part, earlier) in enumerate(zip(parts, changes, strict=True)):
        lasting = {key: value for key, value in earlier.items() if last_word[key] == at}
        if not earlier:
            reason: str | None = _already_set(part)
        elif not lasting:
            reason = _overridden(earlier, [parts[later] for later in sorted({last_word[key] for key in earlier})])
        else:
            reason = _without_effect(lasting, rules)
        if reason:
            notices.append(_notice(part, reason))
    return notices


def replaced_base(first: Part, parts: Sequence[Part]) -> str:
    return _notice(first, _starts_afresh([part for part in parts if part.base][-1]))


def why_idle(rules: Rules, key: str) -> str | None:
    """Why the other keys leave `key` no effect, whatever its value."""
    return next((reason for keys, reason in _idle_keys(rules) if key in keys.split()), None)


def _notice(part: Part, reason: str) -> str:
    return f"{quoted(part.name)} changes nothing: {reason}."


def _already_set(part: Part) -> str:
    if not part.keys:
        return "it sets no key"
    if len(part.keys) > MOST_KEYS_SHOWN:
        return "the rules before it already have every value that it sets"
    settings = [f"`{key}={spelt(value)}`" for key, value in part.keys.items()]
    return f"the rules before it already have {either(settings, 'and')}"


def _overridden(keys: Mapping[str, Value], later: Sequence[Part]) -> str:
    if later[0].base:
        return _starts_afresh(later[0])
    what = either([f"`{key}`" for key in keys], "and") if len(keys) <= MOST_KEYS_SHOWN else "the same keys"
    who = either([quoted(part.name) for part in later], "and")
    return f"{who} {'sets' if len(later) == 1 else 'set'} {what} again, and the later part wins"


def _starts_afresh(part: Part) -> str:
    what = "is a base" if part.name == part.base else f"extends the base `{part.base}`"
    return f"{quoted(part.name)} {what}, so it sets every key again"


def _without_effect(earlier: Mapping[str, Value], rules: Rules) -> str | None:
    # Keys are undone one at a time, because two of them can each be idle only thanks to the other.
    reasons = []
    for name, value in earlier.items():
        reason = why_idle(rules, name)
        if reason is None:
            return None
        reasons.append(reason)
        key = KEYS[name]
        rules = rules.model_copy(update={key.field: key.choices[value] if isinstance(value, str) else value})
    return ", and ".join(dict.fromkeys(reasons))


def _idle_keys(rules: Rules) -> Iterator[tuple[str, str]]:
    yield from _idle_for_want_of_cards(rules)
    if rules.start_card == StartCard.NUMBER:
        yield "start.wild4", "with `start.card=number` a +4 never starts the game"
    if rules.draw_empty_stock == EmptyStock.VOID:
        yield "pace.reshuffle", "with `draw.empty_stock=void` nobody reshuffles"
    if not rules.draw_voluntary and not rules.play_finish_on_number:
        yield "fines.wrong_card_after_draw", "with `draw.voluntary=false` a seat that draws has no other legal card"
    if rules.jump_sum == SumJump.OFF:
        yield "jump.sum_only_to_win", "`jump.sum` is off"
    if not rules.has_jumps:
        yield "fines.false_jump", "no rule lets a seat jump in"
    if rules.teams_size == 1:
        yield "score.partner_hands", "there are no teams"
    elif not rules.play_to_last_place:
        yield "play.two_player_reverse_skips", "teams take at least four players"
    if rules.match_format == MatchFormat.CHIPS:
        yield "match.target", "a `chips` match ends after `match.games`, not at a target"
    else:
        yield "match.games", "only a match with `match.format=chips` ends after a set number of games"


def _idle_for_want_of_cards(rules: Rules) -> Iterator[tuple[str, str]]:
    both_penalties = "stack.wild4_on_draw2 stack.draw2_on_wild4"
    if not rules.deck_number:
        yield "deck.highest_number", "the deck has no numbers above 0"
    if not rules.deck_draw2:
        yield f"stack.draw2 stack.deflect {both_penalties}", "the deck has no +2"
    if not rules.deck_wild4:
        yield f"start.wild4 stack.wild4 wild4.restriction {both_penalties}", "the deck has no +4"
    if not rules.deck_draw2 and not rules.deck_wild4:
        yield "penalty.ends_turn penalty.then_colour_only", "the deck has no +2 or +4"
    if rules.deck_colours == 1:
        yield "penalty.then_colour_only", "the deck has one colour"
    if not rules.deck_wild:
        yield "wild.choices", "the deck has no Wild"
    if not rules.deck_wild and not rules.deck_wild4:
        yield "score.black", "the deck has no Wild or +4"
    if not rules.deck_shuffle_hands and not rules.deck_swap_hands:
        yield "score.special", "the deck has no Shuffle Hands or Swap Hands"
    if not rules.deck_reverse:
        yield "play.two_player_reverse_skips", "the deck has no Reverse"
    if not rules.deck_skip and not rules.deck_reverse:
        yield "stack.deflect", "the deck has no Skip or Reverse"
    if not rules.action_cards:
        yield "score.action", "the deck has no Skip, Reverse or +2"
    if rules.number_cards == rules.total_cards:
        yield "start.card play.finish_on_number", "the deck has only numbers"
    if not rules.deck_zero and not (rules.deck_number and rules.deck_highest_number >= 7):
        yield "play.seven_zero", "the deck has no 7 or 0"
    if not rules.number_cards:
        yield "play.same_number jump.sum_only_to_win", "the deck has no numbers"

    # A jump that nobody can make still puts the fine for a false one in force.
    if not rules.fines_false_jump:
        if not rules.number_cards:
            yield "jump.sum", "the deck has no numbers"
        most_copies = max(rules.deck_zero, rules.deck_number, rules.deck_skip, rules.deck_reverse, rules.deck_draw2)
        if most_copies * rules.deck_copies < 2 and rules.jump_sum == SumJump.OFF:
            yield "jump.identical jump.pairs", "the deck has no two identical coloured cards"
