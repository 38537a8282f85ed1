"""The end of a page: what was tested, the full tables, the methods, and the commands that make it again."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from unosim.errors import InputError, printable
from unosim.release import RELEASE
from unosim.reporting.blocks import Blocks, Command, Heading, Listing, Note, Paragraph, Points, folded
from unosim.reporting.commands import can_be_typed, command_line, flag, lineup_options, option, players_option, script
from unosim.reporting.displays import by_count, by_group, figure, outcome_columns, per_100, player_table
from unosim.reporting.report_data import ReportData, own_parts
from unosim.reporting.rulebook import PACE, changed_cards, changed_rules, describe
from unosim.reporting.samples import Sample, with_wins
from unosim.reporting.topics.verdict import full_table
from unosim.request.options import USUAL_MARGIN
from unosim.request.plan import Plan
from unosim.rules.expression import RuleSet, parse_rules, rule_file
from unosim.rules.parts import is_built_in, read_parts, user_files
from unosim.rules.values import spelt
from unosim.strategy.lineup import Seating
from unosim.strategy.script import LEARNED, Strategy, built_in_strategies, find_strategy
from unosim.summaries.added import ReportRun, practised_tables, with_practised_tables
from unosim.wording.numbers import exact_percent, percent_and_range, plus_minus
from unosim.wording.phrases import capital, least_to_most, named, one_line

LENGTHS = {"Typical": "_p50", "Long": "_p90", "1 in 100": "_p99"}
PLAYED = {"Played": lambda sample: f"{sample.count:,}", "Seat imbalance": figure("seat_imbalance", percent_and_range)}
MARGINS, DUELS, CHANGES = "Margins of error", "One player among others", "Changes"
METHODS = {
    MARGINS: "Simulated games are a sample, so every figure has a margin of error. These are 95% intervals: each is "
    "made so that it holds the true value 19 times in 20. They cover the luck of the sample, but not how real players "
    "differ from simulated ones.",
    "Verdicts": "An answer is yes or no only if the whole interval lies on one side of the line. Otherwise it is "
    "unclear. The intervals are widened by Bonferroni’s method, to allow for every rule set and player count.",
    "What is counted": "Lengths, wins and penalties are taken over won games, or finished matches, only.",
    "For the statistician": "Averages have t intervals, shares have Wilson intervals, and the typical and long lengths "
    "(the median and the 90th percentile) have intervals from binomial ranks. The seat imbalance is the root mean "
    "square of the seats’ relative distances from an equal share, with the sampling noise taken out; its interval "
    "inverts the noncentral χ² distribution.",
    DUELS: "Each deal is played with that player in every seat, and intervals come from a jackknife over batches of "
    "deals.",
    CHANGES: "All rule sets share their seeds. Intervals for a difference come from a jackknife over 128 batches of "
    "games, or from the two sides’ own intervals. A change is called real only after allowing, by Holm’s method, for "
    "the many figures that were compared, and in a large comparison for the many rule sets too.",
}


def what_was_tested(data: ReportData) -> Blocks:
    subject, lineup = data.subject, data.subject.job.lineup
    rule_sets = [subject.rule_set, *{job.rule_set.name: job.rule_set for job in data.plan.jobs}.values()]
    yield descriptions(rule_sets)
    who = "are seated afresh each time" if lineup.seating == Seating.SHUFFLE else "sit in this order"
    alike = "all play the same way, so that only the cards and the seats set them apart"
    yield Paragraph(f"The players are simulated, and {who if lineup.names else alike}.")
    yield from (player_table(subject.job, {}), strategies(lineup.strategies))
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
    parts = [(heading, " ".join(text)) for heading, text in describe(rule_set.rules).items() if heading != PACE]
    return folded(f"The rules of {named(label)}, in full", [Points(parts)])


def strategies(scripts: Iterable[Strategy]) -> Points:
    return Points((it.name, it.description or "A script with no description.") for it in dict.fromkeys(scripts))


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


def full_tables(data: ReportData) -> Blocks:
    yield Paragraph(
        "The number after ± is the margin of error, shown where it reaches the last digit, and so is a range in "
        "brackets. “1 in 100” is the length that one in a hundred outlasts. A column of void or unfinished "
        "games is left out if there were none."
    )
    for variant in data.in_full:
        name = f"{named(data.short(variant.name))}: " if len(data.names) > 1 else ""
        is_subject = variant is data.subject
        if not is_subject and len(variant.main) > 1:
            yield full_table(variant, data.slot, f"{name}the verdict")
        for things, by_players in {"games": variant.games, "matches": variant.matches}.items():
            samples = by_players.values()
            columns = PLAYED | outcome_columns(samples) | {"Penalty cards": figure("penalty_cards")}
            yield by_count(samples, columns, capital(f"{name}how {things} end"))
            for unit in ("minutes", "turns") if is_subject else ("minutes",):
                written = partial(plus_minus, most_decimals=1 if unit == "minutes" else 0)
                columns = {header: figure(unit + ending, written) for header, ending in LENGTHS.items()}
                caption = capital(f"{name}the length of {things}, in {unit}")
                yield by_count(with_wins(by_players).values(), columns | {"Average": figure(unit)}, caption)
            if is_subject:
                metric = "win_rate" if things == "games" else "match_win_rate_by_seat"
                caption = capital(f"{name}{things} won of 100, by seat")
                yield by_group(with_wins(by_players).values(), metric, per_100, "Seat {}", caption)


def methods(data: ReportData) -> Blocks:
    played: dict[str, Sequence[Sample]] = {"whole matches" if data.plan.matches else "single games": data.samples}
    if not data.is_saved:
        tables = [sample for it in data.variants for table in it.tables.values() for sample in table.values()]
        played["whole matches"] = [sample for variant in data.variants for sample in variant.matches.values()]
        played["games with each other kind of player"] = tables
    amounts = "; ".join(f"{kind}, {least_to_most(it.count for it in samples)}" for kind, samples in played.items())
    each = "rule set and player count" if len(data.names) > 1 else "player count"
    is_used = {DUELS: bool(data.sample.duels), CHANGES: len(data.names) > 1}
    used = [(label, text) for label, text in METHODS.items() if is_used.get(label, True)]
    yield Points([("What was played", f"For each {each}: {amounts}."), *used])


def how_to_reproduce(run: ReportRun, title: str | None, complete: bool, out: str) -> Blocks:
    jobs, made_by = run.record.plan.jobs, f"This report was made by unosim {RELEASE}."
    if can_be_typed(jobs):
        same = "gives the same figures on any computer" if complete else "plays the run to its end"
        files = " It needs the same rule files." if any(".toml" in job.rule_set.name for job in jobs) else ""
        commands = " && ".join(_commands(run, title, out))
        yield Command(f"{made_by} With that release, the following {same}.{files}", commands)
    else:
        yield Paragraph(f"{made_by} No command makes it again, as a command line cannot name its rules or players.")
    built_in = set(map(find_strategy, [*built_in_strategies(), LEARNED]))
    seated = dict.fromkeys(strategy for job in jobs for strategy in job.lineup.strategies)
    if others := [strategy for strategy in seated if strategy not in built_in]:
        files = " Each must be in a file of its name." if can_be_typed(jobs) else ""
        yield Paragraph(f"These strategies are not built in.{files}")
        yield from (Listing(named(strategy.name), script(strategy)) for strategy in others)


def _commands(run: ReportRun, title: str | None, out: str) -> Iterator[str]:
    """For saved results, the run that fills their folder comes first. It plays only what the folder lacks."""
    plan, shown = run.saved or run.record.plan, run.record.plan
    count = option(plan.things, plan.count if run.saved else run.request.games_given)
    practised = run.request.practised
    if plan.command == "worth":  # its folder shows only whether the deck would have settled that otherwise
        tables = practised_tables(plan.jobs)
        by_default = set(with_practised_tables(list(tables), plan.count, None)) == set(plan.jobs)
        practised = None if by_default else any(tables.values())
    asked = [*_what(plan), *count, *option("seed", plan.jobs[0].seed, 0), *option("slot", plan.slot)]
    asked += flag("practised" if practised else "no-practised", practised is not None)
    if run.saved:
        precision = [word for target in plan.precision for word in option("precision", target)]
        command = ["worth", "--without"] if plan.removals else [plan.command]
        drama = flag("drama", plan.jobs[0].drama and not plan.removals)
        folder = f"./{run.folder}" if run.folder.startswith("-") else run.folder
        yield command_line([*command, *asked, *precision, *drama, "--out", folder])
        asked = [folder, *(players_option(shown.jobs) if shown.jobs != plan.jobs else [])]
        asked += option("slot", shown.slot, plan.slot)
    margin = option("margin", exact_percent(run.margin, digits=12), USUAL_MARGIN)
    yield command_line(["report", *asked, *margin, *option("title", title and one_line(title)), "--out", out])


def _what(plan: Plan) -> Iterator[str]:
    if plan.command == "tournament":
        entrants, fields = (list(dict.fromkeys(job.lineup.strategies[at].name for job in plan.jobs)) for at in (0, 1))
        yield from [*entrants, "--rules", plan.jobs[0].rule_set.name, *players_option(plan.jobs)]
        yield from (word for field in fields if fields != entrants for word in option("field", field))
        return
    if plan.command == "sweep":
        yield plan.sweep.base
        for factor in plan.sweep.grid.factors:
            varied = f"{factor.name}={','.join(map(spelt, factor.values))}"
            yield from option("toggle", factor.name) if factor.toggled else option("vary", varied)
        yield from ("--metric", "worth") if plan.jobs[0].worth else ()
    elif plan.removals:
        yield plan.comparison.baseline
    else:
        yield from dict.fromkeys(job.rule_set.name for job in plan.jobs)
    yield from lineup_options(plan.jobs)
