"""A designer's own cards: what each does, what it is worth and when to play it, and what they do to the game."""

from collections.abc import Sequence

from unosim.charts.deck import inks
from unosim.reporting.blocks import Blocks, Caution, DrawnCard, Heading, Lead, Note, Paragraph, Points, run_on
from unosim.reporting.displays import tabulate
from unosim.reporting.report_data import ReportData
from unosim.reporting.rulebook import changed_cards, changed_rules
from unosim.reporting.rulebook.cards import card_sentence, deck_entries
from unosim.reporting.samples import Sample, with_wins
from unosim.reporting.topics import drama
from unosim.reporting.topics.cards import WORTH_IS, CardStanding, after_practice, colours, face, ranked_cards, worth_in
from unosim.reporting.topics.comparison import by_verdict
from unosim.reporting.topics.ranking import IMBALANCE, TYPICAL, Changes, elsewhere, pick
from unosim.reporting.topics.skill import best_wins, length_after_practice
from unosim.reporting.topics.strategies import TIPS_NOTE, tip
from unosim.reporting.topics.verdict import FAIR, by_answer
from unosim.stats.verdicts import Answer, ByPlayers
from unosim.wording.numbers import PLUS_MINUS_NOTE, duration, fair_share, known, of_100, typeset
from unosim.wording.phrases import MAX_NAMED, capital, counts, in_words, listed, many, named, with_article

WELL_KNOWN = ("wild4", "wild", "draw2", "skip", "number")
MIN_YARDSTICKS = 4
AS_STRONG = 0.03  # as far apart as two worths may be


def section(data: ReportData, changes: Changes) -> Blocks:
    subject, rules = data.subject, data.sample.rules
    them = "them" if len(subject.own_cards) > 1 else "it"
    for entry in (entry for entry in deck_entries(rules) if entry.card in subject.own_cards):
        copies = f"{capital(in_words(entry.copies))} {'copy' if entry.copies == 1 else 'copies'}"
        copies += f", in {listed(colours(entry) or ['black'])}"
        copies += f", on the {entry.side}" if rules.deck.is_two_sided else ""
        its_inks = [inks(entry.by_colour)[colour] for colour in colours(entry)]
        yield DrawnCard(capital(entry.card.name), face(entry.card), its_inks, copies, card_sentence(entry, rules))
    if focus := data.at_focus(subject.counted):
        yield from _worth(data, focus)
    own = [habit._replace(cards=(card,)) for habit in data.habits for card in habit.cards if card in subject.own_cards]
    if tips := [(capital(habit.cards[0].name), tip(habit, "a practised player")) for habit in own]:
        yield from (Heading(f"When to play {them}"), Points(tips), Note(TIPS_NOTE))
    if data.is_pair and data.sample.won and data.focus in with_wins(data.baseline.main):
        added = not data.baseline.own_cards
        yield Heading(f"What adding {them} does" if added else "What this version does")
        yield Paragraph(f"The game before is {named(data.baseline.label)}, with the same players.")
        yield from _other_changes(data, added)
        [by_players] = changes.values()
        stalls = length_after_practice(data, subject.practised) if subject.practised and subject.forced else ""
        told = {"Length": _length(data, by_players), "Practice": stalls, "Fairness": _fairness(data, by_players)}
        yield Points([*told.items(), ("Skill", _skill(data)), ("Drama", drama.compared(data))])


def _other_changes(data: ReportData, added: bool) -> Blocks:
    both = data.baseline.rule_set.rules, data.subject.rule_set.rules
    own = tuple(card.name for card in data.subject.own_cards if added)
    also = [text for _, text in changed_cards(*both) if not text.startswith(own)]
    also += [f"{label}: {text}" if label == "No longer holds" else text for label, text in changed_rules(*both)]
    if also:
        which = " ".join(also) if len(also) <= MAX_NAMED else "They are listed under “What was tested”."
        yield Caution("Other changes play a part too.", which) if added else Paragraph("Some things differ.", which)


def _worth(data: ReportData, focus: Sample) -> Blocks:
    ids, ranking = {card.id for card in data.subject.own_cards}, [it for it in ranked_cards(focus) if known(it.worth)]
    own, others = [card for card in ranking if card.id in ids], [card for card in ranking if card.id not in ids]
    familiar = [card for card in others if card.id in WELL_KNOWN]
    familiar = familiar if len(familiar) >= MIN_YARDSTICKS else others
    if not own:
        return
    yield Heading(f"What {'they are' if len(ids) > 1 else 'it is'} worth")
    told = own if len(own) <= MAX_NAMED else [own[0], own[-1]]
    yield Lead(f"With {focus.players} players,", *(_beside(card, familiar, focus, card is told[0]) for card in told))
    clear = {card.id: card.worth.estimate for card in told if card.is_clear}
    for sample in data.subject.counted.values():
        for card in (it for it in ranked_cards(sample) if it.is_clear and it.worth.estimate * clear.get(it.id, 0) < 0):
            yield Lead(f"But with {sample.players} players,", _beside(card, [], sample, True))
    lineup, practised = focus.job.lineup, data.subject.practised
    who = "These players" if lineup.names else f"{capital(lineup.label)} players"
    samples = {(who, f"{count} players"): sample for count, sample in data.subject.counted.items()}
    if practised and practised.won:
        samples["Practised", f"{practised.players} players"] = practised
        yield Paragraph(after_practice(data.subject.games[practised.players], practised, ids))
    cards = {capital(it.name) + (" (new)" if it in own else ""): it for it in ranking if it in (*own, *familiar)}
    columns = {header: worth_in(sample, typeset) for header, sample in samples.items()}
    table = tabulate("Card", cards, columns, "Extra games won of 100, for being dealt the card")
    yield table._replace(rows=[*table.rows, ["Usual wins", *(fair_share(it.job.teams) for it in samples.values())]])
    yield Note("Each extra game won of 100 is a point.", WORTH_IS, "So a weak card is below 0.", PLUS_MINUS_NOTE)


def _beside(card: CardStanding, familiar: Sequence[CardStanding], sample: Sample, is_first: bool) -> str:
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
    does = f"adds {card.in_points} to" if card.worth.estimate > 0 else f"takes {card.in_points} off"
    chance = f"your {fair_share(sample.job.teams)}% chance of winning" if is_first else "it"
    placed = f", and {listed(places)}" if places else ""
    return f"{start} {does} {chance}{placed}."


def _length(data: ReportData, by_players: ByPlayers) -> str:
    found, players = pick(by_players, TYPICAL.metric), data.focus
    before, after = (variant.main[players][TYPICAL.metric] for variant in data.variants)
    if not (players in found and known(before) and known(after)):
        return ""
    lengths = f"A typical {data.sample.thing} for {players} takes {duration(after)}, against {duration(before)} before."
    difference = "is real" if found[players].real else "is too small to matter, or could be chance"
    return f"{lengths} That change {difference}{elsewhere(found, found[players])}."


def _fairness(data: ReportData, by_players: ByPlayers) -> str:
    """Two verdicts near the line can differ by chance, so tell the change itself, and only the later verdict."""
    found, answers = pick(by_players, IMBALANCE.metric), by_answer(data.subject.main, FAIR)
    now = f"No seat {'clearly ' if Answer.UNCLEAR in answers else ''}has an unfair edge."
    if Answer.NO in answers:
        now = f"Some seats have an unfair edge with {counts(answers[Answer.NO])} players."
    changed = run_on(*by_verdict({at: found[at] for at in found if found[at].real}, data.sample.things))
    return run_on(changed or "The seats are not clearly more or less even than before.", now)


def _skill(data: ReportData) -> str:
    before, after = (best_wins(variant.main[data.focus]) for variant in data.variants)
    wins = f"At a casual table of {data.focus}, the best player tried wins {many(of_100(after, 0), 'game')} of 100"
    if after.low > before.high or after.high < before.low:
        way = "more" if after.low > before.high else "less"
        return f"Skill counts for {way}. {wins}, and won {of_100(before, 0)} before."
    return f"Skill is not clearly changed. {wins}." if known(after) and known(before) else ""
