"""What was tested: the rules, the players, the pace and the user's own rule files."""

from collections.abc import Iterable, Sequence

from unosim.errors import InputError, printable
from unosim.reporting.blocks import Blocks, Heading, Listing, Note, Paragraph, Point, Points, folded
from unosim.reporting.report_data import ReportData, own_parts
from unosim.reporting.rulebook import PACE, changed_cards, changed_rules, describe
from unosim.reporting.topics.balance import the_deal
from unosim.rules.expression import RuleSet, parse_rules, rule_file
from unosim.rules.parts import is_built_in, read_parts, user_files
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.script import Strategy
from unosim.wording.phrases import named


def section(data: ReportData) -> Blocks:
    subject = data.subject
    rule_sets = [subject.rule_set, *{job.rule_set.name: job.rule_set for job in data.plan.jobs}.values()]
    yield descriptions(rule_sets)
    handicap = f"As a handicap, they {the_deal(subject.job)}." if subject.job.lineup.handicap else ""
    yield Paragraph("The players are simulated, and", _players(subject.job.lineup), handicap)
    yield strategies(subject.job.lineup.strategies)
    assumed = "The pace is an assumption, not a measurement: a slower table takes more minutes, but no more turns."
    yield Paragraph(*reversed(describe(subject.rule_set.rules)[PACE]), assumed)
    yield from rules(subject.rule_set, subject.label)
    compared = f"How it differs from {named(data.baseline.label)}" if data.is_pair else "How the other rule sets differ"
    yield from folded(compared, _each_difference(data) if data.has_baseline else ())
    yield from rule_files(rule_sets)


def descriptions(rule_sets: Sequence[RuleSet]) -> Points:
    described = (part for rule_set in rule_sets for part in rule_set.descriptions if _applies(part[0], rule_set))
    return Points(dict.fromkeys(described))


def _applies(part: str, rule_set: RuleSet) -> bool:
    """A built-in base, or a house rule about penalties, is not described where its penalty cards are gone."""
    if not is_built_in(part):
        return True
    [alone] = read_parts(part)
    if not alone.base and not any(key.startswith(("stack.", "wild4.")) for key in alone.keys):
        return True
    cards = rule_set.rules.deck.cards
    return all(card.id in cards for card in parse_rules(part).rules.deck.cards.values() if card.has_penalty)


def _each_difference(data: ReportData) -> Blocks:
    for other in data.others:
        yield Heading("" if data.is_pair else named(data.short(other.name)))
        both = data.baseline.rule_set.rules, other.rule_set.rules
        found = sorted(dict.fromkeys([*changed_cards(*both), *changed_rules(*both)]), key=lambda it: it[0] != "New")
        yield Points(found) if found else Paragraph("It is played in just the same way.")


def rules(rule_set: RuleSet, label: str) -> Blocks:
    parts = [Point(heading, " ".join(text)) for heading, text in describe(rule_set.rules).items() if heading != PACE]
    return folded(f"The rules of {named(label)}, in full", [Points(parts)])


def strategies(scripts: Iterable[Strategy]) -> Points:
    return Points((it.name, it.description or "A script with no description.") for it in dict.fromkeys(scripts))


def _players(lineup: Lineup) -> str:
    if not lineup.names:
        return "all play the same way, so that only the cards and the seats set them apart."
    seated = "are seated afresh each time" if lineup.seating == Seating.SHUFFLE else "sit in this order"
    players = [
        script.name if name == str(place) else f"{name} ({script.name})"
        for place, (name, script) in enumerate(zip(lineup.names, lineup.strategies, strict=True), 1)
    ]
    return f"{seated}: {', '.join(players)}."


def rule_files(rule_sets: Sequence[RuleSet]) -> Blocks:
    texts, rewritten, seen = dict[str, str](), dict[str, str](), set[str]()
    for rule_set in sorted(rule_sets, key=lambda rule_set: len(rule_set.name)):
        if not own_parts(rule_set) <= seen:
            seen |= own_parts(rule_set)
            if files := _files(rule_set):
                texts |= files
            else:
                rewritten[rule_set.name] = rule_file(rule_set, rule_set.name)
    lines = {name: text.strip().expandtabs(4).splitlines() for name, text in (texts | rewritten).items()}
    listings = [Listing(name, "\n".join(map(printable, text))) for name, text in lines.items()]
    note = "Where no file still holds the rules that were played, they are written out from the results."
    yield from folded(f"The rule file{'s' if len(listings) > 1 else ''}", [*listings, Note(note if rewritten else "")])


def _files(rule_set: RuleSet) -> dict[str, str]:
    """Return the user's files, unless they are gone or say something else by the time a folder is reported on."""
    try:
        return user_files(rule_set.name) if parse_rules(rule_set.name).rules == rule_set.rules else {}
    except InputError:
        return {}
