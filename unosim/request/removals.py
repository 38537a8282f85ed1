"""Taking each card out of a deck in turn."""

from collections.abc import Sequence
from dataclasses import replace

from unosim.cards.deck import NUMBER_IDS
from unosim.errors import InputError, join_words, notify, quoted
from unosim.rules.card_keys import SIDES
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import Rules
from unosim.rules.mistakes import UnplayableRules
from unosim.strategy.handicap import why_not_dealt
from unosim.strategy.lineup import Lineup


def without_each_card(base: RuleSet, lineups: Sequence[Lineup]) -> dict[str, RuleSet]:
    """By the id that `worth` gives the card. A removal that leaves no game for any of the line-ups is skipped."""
    rule_sets, skipped = {}, dict[str, list[str]]()
    for card in base.rules.deck.worth_ids:
        try:
            rule_sets[card] = _without(base, card, lineups)
        except InputError as refusal:
            skipped.setdefault(str(refusal), []).append(quoted(card))
    causes = [f"{join_words(cards, 'or')} cannot be taken out. {why}" for why, cards in skipped.items()]
    if not rule_sets:
        raise InputError(f"{quoted(base.name)} can spare no card: {causes[0]}")
    for cause in causes:
        notify(f"Skipped: {cause}")
    return rule_sets


def _without(base: RuleSet, card: str, lineups: Sequence[Lineup]) -> RuleSet:
    removal = "+".join(f"{key}=0" for key in _counts_of(base.rules, card))
    try:
        rule_set = parse_rules(removal, on=base)
    except UnplayableRules as conflict:
        raise InputError(conflict.cause) from None
    causes = [why_not_dealt(rule_set.rules, lineup) for lineup in lineups]
    if all(causes):
        raise InputError(f"The rest cannot seat {len(lineups[0].strategies)} players: {causes[0]}.")
    return replace(rule_set, notices=base.notices)  # what would be a surprise in a designer's deck is meant here


def _counts_of(rules: Rules, card: str) -> list[str]:
    """Every key that gives the card copies: on either side, and in single colours."""
    words = ("zero", "number", *NUMBER_IDS) if card == "number" else (card,)
    counts = {key: key.split(".") for key, copies in rules.by_key().items() if copies}
    return [key for key, parts in counts.items() if parts[0] in SIDES and parts[-1] in words]
