"""A designer's own cards: what each does, what it is worth and when to play it, and what they do to the game."""

from collections.abc import Iterator, Sequence

from unosim.charts.deck import inks
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, Caution, DataTable, DrawnCard, Heading, Lead, Note, Paragraph, Point, Points
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.rulebook.cards import card_sentence, deck_entries
from unosim.reporting.rulebook.differences import changed_cards, changed_rules
from unosim.reporting.samples import Sample, with_wins
from unosim.reporting.topics import drama
from unosim.reporting.topics.cards import face
from unosim.reporting.topics.practice import tip
from unosim.reporting.topics.ranking import IMBALANCE, TYPICAL, Changes, elsewhere, pick
from unosim.reporting.topics.skill import best_wins, typical_game
from unosim.reporting.topics.verdict import FAIR, by_answer
from unosim.reporting.topics.worth import CardStanding, in_points, practice_points, ranked_cards, unfinished_note
from unosim.stats.verdicts import Answer, Verdict
from unosim.wording.numbers import PLUS_MINUS_NOTE, duration, fair_share, known, of_100, typeset
from unosim.wording.phrases import MAX_NAMED, capital, counts, in_words, many, named, with_article

WELL_KNOWN = ("wild4", "wild", "draw2", "skip", "number")
MIN_YARDSTICKS = 4
AS_STRONG = 0.03  # as far apart as two worths may be


def section(data: ReportData, changes: Changes) -> Blocks:
    subject, rules = data.subject, data.subject.rule_set.rules
    for entry in (entry for entry in deck_entries(rules) if entry.card in subject.own_cards):
        colours = {name: ink for name, ink in inks(entry.by_colour).items() if entry.by_colour[name]}
        copies = f"{in_words(entry.copies)} {'copy' if entry.copies == 1 else 'copies'}"
        where = f"in {join_words(list(colours) or ['black'], 'and')}"
        side = f", on the {entry.side}" if rules.deck.is_two_sided else ""
        about = f"{capital(copies)}, {where}{side}"
        yield DrawnCard(
            capital(entry.card.name), face(entry.card), [*colours.values()], about, card_sentence(entry, rules)
        )
    counted = {players: sample for players, sample in with_wins(subject.games).items() if sample.job.worth}
    if focus := data.at_focus(counted):
        yield from _worth(data, list(counted.values()), focus)
    tips = [
        Point(capital(card.name), tip(habit._replace(cards=(card,)), "Practised players lay", "they hold"))
        for habit in data.habits
        for card in habit.cards
        if card in subject.own_cards
    ]
    if tips:
        yield from (Heading(f"When to play {_them(subject)}"), Points(tips))
        yield Note("That counts the turns on which the card could be laid, and there was another choice.")
    if data.is_pair and (effects := list(_effects(data, changes))):
        added = not data.baseline.own_cards
        yield Heading(f"What adding {_them(subject)} does" if added else "What this version does")
        yield Paragraph(f"The game before is {named(data.baseline.label)}, with the same players.")
        yield from _other_changes(data, added)
        yield Points(effects)


def _other_changes(data: ReportData, added: bool) -> Blocks:
    both = data.baseline.rule_set.rules, data.subject.rule_set.rules
    own = tuple(card.name for card in data.subject.own_cards if added)
    also = [text for _, text in changed_cards(*both) if not text.startswith(own)]
    also += [f"{label}: {text}" if label == "No longer holds" else text for label, text in changed_rules(*both)]
    if also:
        which = " ".join(also) if len(also) <= MAX_NAMED else "They are listed under “What was tested”."
        yield Caution(f"Other changes play a part too. {which}") if added else Paragraph(f"Some things differ. {which}")


def _them(variant: Variant) -> str:
    return "them" if len(variant.own_cards) > 1 else "it"


def _worth(data: ReportData, samples: Sequence[Sample], focus: Sample) -> Blocks:
    ids, ranking = {card.id for card in data.subject.own_cards}, [it for it in ranked_cards(focus) if known(it.worth)]
    own, others = [card for card in ranking if card.id in ids], [card for card in ranking if card.id not in ids]
    familiar = [card for card in others if card.id in WELL_KNOWN]
    familiar = familiar if len(familiar) >= MIN_YARDSTICKS else others
    if not own:
        return
    yield Heading(f"What {'they are' if len(ids) > 1 else 'it is'} worth")
    fair = fair_share(focus.job.teams)
    told = own if len(own) <= MAX_NAMED else [own[0], own[-1]]
    yield Lead(
        f"With {focus.players} players, "
        + " ".join(_beside(card, familiar, fair, not at) for at, card in enumerate(told))
    )
    clear = {card.id: card.worth.estimate for card in told if card.is_clear}
    for sample in samples:
        for card in (it for it in ranked_cards(sample) if it.is_clear and it.worth.estimate * clear.get(it.id, 0) < 0):
            yield Lead(f"But with {sample.players} players, {_beside(card, [], fair_share(sample.job.teams), True)}")
    lineup, practised = focus.job.lineup, data.subject.practised
    over = [("These players" if lineup.names else f"{capital(lineup.label)} players", len(samples))]
    if practised and practised.won:
        samples, over = [*samples, practised], [*over, ("Practised", 1)]
        for point in practice_points(data.subject.games[practised.players], practised, ids):
            yield Paragraph(point.text + unfinished_note(practised))
    cells = [{card.id: typeset(card.written) for card in ranked_cards(sample)} for sample in samples]
    rows = [
        [capital(card.name) + (" (new)" if card in own else ""), *(column[card.id] for column in cells)]
        for card in ranking
        if card in own or card in familiar
    ]
    rows.append(["Usual wins", *(fair_share(sample.job.teams) for sample in samples)])
    headers = ["Card", *(f"{sample.players} players" for sample in samples)]
    yield DataTable("Extra games won of 100, for being dealt the card", headers, rows, over=over)
    yield Note(
        "Each extra game won of 100 is a point. It is what one copy adds in place of a random card, so a weak card is "
        f"below 0. {PLUS_MINUS_NOTE}"
    )


def _beside(card: CardStanding, familiar: Sequence[CardStanding], fair: str, is_first: bool) -> str:
    """Place a card between the nearest ones that are clearly stronger and weaker, or beside one that is neither."""
    name, wide = with_article(card.name), card.for_verdict
    start = f"{name} in your hand" if is_first else capital(name)
    if not card.is_clear:
        return f"{start} does not clearly change your chance of winning."
    above = [other for other in familiar if other.for_verdict.low > wide.high]
    below = [other for other in familiar if other.for_verdict.high < wide.low]
    places = [f"is weaker than {with_article(it.name)}" for it in above[-1:]]
    places += [f"{'' if above else 'is '}stronger than {with_article(it.name)}" for it in below[:1]]
    if alike := [other for other in familiar if other not in (*above, *below)]:
        nearest = min(alike, key=lambda other: abs(other.worth.estimate - card.worth.estimate))
        is_close = max(card.worth.high - nearest.worth.low, nearest.worth.high - card.worth.low) <= AS_STRONG
        how = "about as strong as" if is_close else "not clearly stronger or weaker than"
        places = [f"is {how} {with_article(nearest.name)}"]
    does = f"adds {in_points(card)} to" if card.worth.estimate > 0 else f"takes {in_points(card)} off"
    placed = f", and {join_words(places, 'and')}" if places else ""
    return f"{start} {does} {f'your {fair}% chance of winning' if is_first else 'it'}{placed}."


def _effects(data: ReportData, changes: Changes) -> Iterator[Point]:
    subject, baseline, players = data.subject, data.baseline, data.focus
    new, old = subject.main[players], baseline.main.get(players)
    if not (old and old.won and new.won):
        return
    if players in pick(changes[data.short(subject.name)], TYPICAL.metric):
        yield Point("Length", " ".join(_length(data, changes, old, new)))
    yield Point("Fairness", _fairness(data, changes))
    after, before = best_wins(subject, players), best_wins(baseline, players)
    if known(after) and known(before):
        wins = f"the best player tried wins {many(of_100(after, 0), 'game')} of 100"
        if after.low > before.high or after.high < before.low:
            way = "counts for more" if after.low > before.high else "counts for less"
            wins += f", and won {of_100(before, 0)} before"
        else:
            way = "is not clearly changed"
        yield Point("Skill", f"Skill {way}. At a casual table of {players}, {wins}.")
    if conclusion := drama.compared(data, new):
        yield Point("Drama", conclusion)


def _length(data: ReportData, changes: Changes, old: Sample, new: Sample) -> Iterator[str]:
    before, after = (duration(sample[TYPICAL.metric]) for sample in (old, new))
    yield f"A typical {new.thing} for {new.players} takes {after}, and took {before} before."
    by_players = pick(changes[data.short(data.subject.name)], TYPICAL.metric)
    difference = "is real" if by_players[new.players].real else "is too small to matter, or could be chance"
    yield f"That change {difference}{elsewhere(by_players, by_players[new.players])}."
    if (practised := data.subject.practised) and (forced := data.subject.forced):
        yield f"Practised players draw on purpose, so among them {typical_game(practised)}."
        yield f"If they must play whenever they can, {typical_game(forced)}."


def _fairness(data: ReportData, changes: Changes) -> str:
    """Two verdicts near the line can differ by chance, so the earlier one is told only beside a real change."""
    found = pick(changes[data.short(data.subject.name)], IMBALANCE.metric)
    ways = {Verdict.LOWER: "more even", Verdict.HIGHER: "less even"}
    tables = {way: [at for at in found if found[at].verdict == verdict] for verdict, way in ways.items()}
    if real := [f"{way} with {counts(where)} players" for way, where in tables.items() if where]:
        before = _favoured(data.baseline, "had", "had")
        return f"The seats become {', and '.join(real)}. {capital(_favoured(data.subject))}. Before, {before}."
    return f"The seats are not clearly more or less even than before. {capital(_favoured(data.subject))}."


def _favoured(variant: Variant, has: str = "has", have: str = "have") -> str:
    answers = by_answer(variant.main, FAIR)
    if Answer.NO in answers:
        return f"some seats {have} an unfair edge with {counts(answers[Answer.NO])} players"
    return f"no seat {'clearly ' if Answer.UNCLEAR in answers else ''}{has} an unfair edge"
