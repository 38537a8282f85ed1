"""How many players some rules can seat."""

from unosim.rules.keys import Rules

MIN_PLAYERS, USUAL_PLAYERS, MAX_PLAYERS = 2, 4, 10


def why_not_teamed(rules: Rules, players: int) -> str | None:
    if players % rules.teams_size or players == rules.teams_size:
        return f"they do not make two or more teams of {rules.teams_size} (`teams.size`)"
    return None


def why_not_seated(rules: Rules, players: int) -> str | None:
    """Say in a clause why these rules cannot seat so many players, or return None if they can."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        return f"a game has {MIN_PLAYERS} to {MAX_PLAYERS} players"
    if why := why_not_teamed(rules, players):
        return why
    if (needed := players * rules.deal_cards + 1) > rules.total_cards:
        return (
            f"`deal.cards={rules.deal_cards}` and a start card take {needed:,} cards, "
            f"and the deck has {rules.total_cards}"
        )
    return None
