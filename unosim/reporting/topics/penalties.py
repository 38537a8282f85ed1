"""Penalty cards: how many, from what cause, and who takes them."""

from unosim.cards.effects import DRAWS
from unosim.reporting.blocks import Blocks, DataTable, Note, Paragraph, Picture, folded
from unosim.reporting.displays import line_chart, seat_chart
from unosim.reporting.report_data import MIN_SAMPLE, ReportData, Variant
from unosim.reporting.rulebook.terms import Term, Terms, plural
from unosim.reporting.samples import Sample, across
from unosim.reporting.topics.fairness import clearly_apart, two_seats
from unosim.rules.keys import Rules
from unosim.stats.figures import BY_CAUSE
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import number, rounded
from unosim.wording.phrases import MAX_NAMED, capital, listed, many

FINES = {
    "missed_uno": "not calling UNO",
    "false_uno": "calling UNO wrongly",
    "wrong_card_after_draw": "the wrong card after drawing",
    "misplay": "playing a card that does not fit",
    "slow_play": "playing slowly",
    "false_jump": "jumping in wrongly",
    "advice": "giving advice",
}


def cause_names(rules: Rules) -> dict[str, str]:
    """Name what a penalty card can be drawn for, by this deck's own cards."""
    terms = Terms(rules)

    def by_name(term: Term, in_general: str) -> str:
        names = list(dict.fromkeys(plural(card.name) for card in term.cards))
        return listed(names) if 0 < len(names) <= MAX_NAMED else in_general

    return {
        "chain": by_name(terms.where(lambda card: card.has_penalty), "cards that pass a penalty to the next player"),
        "challenge": f"challenges of {terms.restricted.a}" if terms.restricted else "challenges",
        **FINES,
        "card": by_name(terms.doing(DRAWS), "cards that make someone draw at once"),
    }


def finding(data: ReportData) -> str:
    focus, cards = data.sample, data.sample["penalty_cards"]
    if focus.won < 2:
        return ""
    if not cards.estimate:
        return f"With {focus.players} players nobody drew a penalty card in any {focus.thing} that was won."
    causes = {cause: value.estimate for cause, value in focus.by(BY_CAUSE).items() if value.estimate > 0}
    main = max(causes, key=causes.__getitem__)
    part = "all" if len(causes) == 1 else f"about {rounded(100 * min(0.99, causes[main] / cards.estimate), 0)}%"
    drawn = f"the table draws {many(number(cards, 1), 'penalty card')} in an average {focus.thing}"
    return f"With {focus.players} players {drawn}, {part} of them for {cause_names(focus.rules)[main]}."


def section(data: ReportData) -> Blocks:
    if how_many := finding(data):
        yield Paragraph(how_many, "Cards drawn because nothing fits are not penalties.")
        yield from folded("Who takes them, and what for", _details(data.subject, data.sample))


def _details(subject: Variant, focus: Sample) -> Blocks:
    drawn, lineup = across(subject.main, "penalty_cards"), subject.job.lineup
    if any(value.estimate for value in drawn.values()):
        yield _by_players(drawn, focus.thing)
    tables = {"These players" if lineup.names else lineup.label: focus}
    tables |= {name: at[focus.players] for name, at in subject.tables.items() if at[focus.players].won >= MIN_SAMPLE}
    rows = [
        [capital(name), *(_cards(sample.at(BY_CAUSE, cause)) for sample in tables.values())]
        for cause, name in cause_names(focus.rules).items()
        if any(sample.at(BY_CAUSE, cause).estimate > 0 for sample in tables.values())
    ]
    if len(rows) * len(tables) > 1:
        caption = f"Penalty cards in an average {focus.thing} with {focus.players} players, by cause"
        over = [] if lineup.names else [("If all players are", len(tables))]
        yield DataTable(caption, ["Cause", *tables], rows, over=over)
        yield Note("A fine counts only where the simulated players make that slip. How often they do is an assumption.")
    if focus["penalty_cards"].estimate and focus.by("penalty_cards_by_seat"):
        yield _by_seat(focus)


def _cards(value: Estimate) -> str:
    return "0" if not value.estimate else "under 0.1" if value.estimate < 0.05 else number(value, 1)


def _by_players(table: dict[int, Estimate], thing: str) -> Picture:
    per_player = {count: value.per(count) for count, value in table.items()}
    fewest, most = min(per_player), max(per_player)
    cards = many(number(per_player[fewest], 1), "penalty card")
    title = f"A player draws about {cards} a {thing} with {fewest} players"
    title += f", and {number(per_player[most], 1)} with {most}" if most > fewest else ""
    series = {"The whole table": table, "Each player": per_player}
    return line_chart("penalty_cards", title, f"Penalty cards in an average {thing}", series)


def _by_seat(sample: Sample) -> Picture:
    cards = list(sample.by("penalty_cards_by_seat").values())
    found = "no seat takes clearly more penalty cards than another"
    if pair := clearly_apart(cards):
        high, low = (number(cards[index], 2) for index in pair)
        found = two_seats(pair, sample.players, "takes", f"{many(high, 'penalty card')} a game", low)
    title, decimals = f"With {sample.players} players {found}", 2 if max(value.estimate for value in cards) < 10 else 0
    return seat_chart("penalty_seats", title, "Penalty cards in an average game", cards, decimals, sample.players)
