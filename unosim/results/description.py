"""`describe`, and what it returns."""

from typing import TYPE_CHECKING

from unosim.errors import InputError
from unosim.reporting import description as words
from unosim.reporting.terminal import as_text
from unosim.results.base import frame
from unosim.rules.parts import RulesLike
from unosim.strategy.script import StrategyLike

if TYPE_CHECKING:
    import pandas as pd


class Description:
    """A description prints as words, and its methods return DataFrames."""

    def __init__(self, contents: words.Contents, cards: words.Contents | None = None) -> None:
        self._blocks, self._rows = contents
        self._cards = cards

    def summary(self) -> "pd.DataFrame":
        """Return a row for each key of the rules, line of the script, or entry of the list."""
        return frame(self._rows)

    def cards(self) -> "pd.DataFrame":
        """Return a row for each card of the deck or, with no rules, for each bundled card."""
        if self._cards is None:
            raise InputError("A strategy has no cards. Describe `rules` to see a deck.")
        return frame(self._cards[1])

    def __repr__(self) -> str:
        return as_text(self._blocks)


def describe(rules: RulesLike | None = None, *, strategy: StrategyLike | None = None) -> Description:
    """Explain `rules` in words, or show a `strategy`'s lines. With neither, list the bases and house rules.

    The strategy `all` lists the built-in ones.
    """
    if strategy is None:
        if rules is None:
            return Description(words.list_rules(), words.all_bundled_cards())
        rule_set = words.read_rules(rules)
        return Description(words.explain_rules(rule_set), words.deck_cards(rule_set))
    if rules is not None:
        raise InputError("A description is of `rules` or of a `strategy`, so only one of them can be given.")
    return Description(words.list_strategies() if strategy == "all" else words.explain_strategy(strategy))
