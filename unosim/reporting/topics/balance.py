"""What `balance` found: what to change, the finalists, and the command that checks it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from unosim.errors import join_words, printable
from unosim.reporting.blocks import Blocks, Command, DataTable, Lead, Note, Paragraph, run_on
from unosim.reporting.commands import can_be_typed, command_line, flag, lineup_options, option, shell_word
from unosim.reporting.displays import player_table
from unosim.reporting.samples import fixed_seats
from unosim.request.metrics import EVEN, EVEN_ENOUGH, HAS_A_WINNER, MAX_WITHOUT_WINNER
from unosim.rules.expression import parse_rules, rule_file
from unosim.rules.keys import known_key
from unosim.run.job import Job
from unosim.stats.figures import ALL
from unosim.stats.verdicts import Answer
from unosim.stats.worth import WORTH
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import Reading, SearchOutcome, Standing, outcome_of, worst_answer
from unosim.wording import numbers
from unosim.wording.labels import unit_of
from unosim.wording.numbers import about, exact_percent, known, rounded
from unosim.wording.phrases import brief, capital, counts, many, one_line, player

NO_CHANGE = "change nothing"
MARKS = {Answer.YES: "  ", Answer.UNCLEAR: " ?", Answer.NO: " x"}
DEMANDS = {
    HAS_A_WINNER.name: f"at most {exact_percent(MAX_WITHOUT_WINNER)} of {{things}} have no winner",
    EVEN: f"everyone is within {100 * EVEN_ENOUGH:g} points of an equal share",
}


def sentences(outcome: SearchOutcome) -> Iterator[str]:
    """Give the answer, and then what stands in its way."""
    winner, goals = outcome.winner, outcome.goals
    to_do, count = advice(outcome), len(goals.targets) + goals.even
    things = winner.candidate.jobs[0].things
    targets = "the target" if count == 1 else "every target"
    if winner.meets == Answer.NO:
        searched_all = outcome.rule_sets_tried == outcome.rule_sets
        tried = "" if searched_all else f" among the {outcome.rule_sets_tried:,} rule sets tried"
        shares = f": {_shares(winner)}" if goals.even and winner.unevenness() <= 1 else ""
        yield f"Nothing meets {targets}{tried}. The nearest is to {to_do}{shares}."
    else:
        results = [_shares(winner, "already" if to_do == NO_CHANGE else "then")] if goals.even else []
        if goals.targets:
            meets = "may meet" if winner.meets == Answer.UNCLEAR else "already meets" if to_do == NO_CHANGE else "meets"
            results.append(f"{'the game' if to_do == NO_CHANGE else 'that'} {meets} {targets}")
        yield f"{capital(to_do)}: {', and '.join(results)}."
    for name, readings in winner.by_goal.items():
        if (answer := worst_answer(readings)) == Answer.NO:
            yield _miss(max(readings, key=Reading.gap), winner.candidate.jobs)
        elif answer == Answer.UNCLEAR and winner.meets == Answer.UNCLEAR:
            demand = DEMANDS.get(name, "{name} is met").format(name=name, things=things)
            yield f"The {things} cannot yet tell whether {demand}. More `--{things}` may settle it."


def advice(outcome: SearchOutcome) -> str:
    """Say what to do, like `add stacking and set deal.cards to 5`."""
    steps, job = [], outcome.winner.candidate.jobs[0]
    for part in outcome.winner.candidate.parts:
        key, equals, value = part.partition("=")
        steps.append(f"set {key} to {value}" if equals and known_key(key) and "+" not in value else f"add {part}")
    if outcome.goals.even and job.lineup.handicap:
        return (f"{', '.join(steps)}, then " if steps else "") + the_deal(job)
    return join_words(steps, "and") or NO_CHANGE


def the_deal(job: Job) -> str:
    """Write a handicap like `deal mia 4 cards and dad 8`. A name that ends in a digit stands after its number."""
    usual, names = job.rule_set.rules.deal_cards, [brief(player(name, "player")) for name in job.lineup.names]
    hands = list(zip(names, job.hands, strict=True))
    (first, cards), *rest = ((name, hand) for name, hand in hands if hand != usual)
    dealt = [(first, many(cards, "card")), *((name, str(hand)) for name, hand in rest)]
    if unmoved := [name for name, hand in hands if hand == usual]:
        dealt.append((unmoved[0] if len(unmoved) == 1 else "the others", f"the usual {usual}"))
    form = "{1} to {0}" if any(name[-1].isdigit() for name in names) else "{0} {1}"
    return f"deal {join_words([form.format(*hand) for hand in dealt], 'and')}"


def _shares(standing: Standing, when: str = "then") -> str:
    job, wins = standing.candidate.jobs[0], [reading.value.estimate for reading in standing.by_goal[EVEN]]
    least, most = (rounded(100 * share, 0) for share in (min(wins), max(wins)))
    between = least if least == most else f"{least}-{most}"
    return f"each{' team' if job.in_teams else ''} {when} wins {between}% of {job.things}"


def _miss(reading: Reading, jobs: Sequence[Job]) -> str:
    goal, where = reading.goal, f" with {reading.players} players" if len(jobs) > 1 else ""
    if goal == HAS_A_WINNER:
        return f"It does not qualify, since {figure([reading])} of its {jobs[0].things}{where} have no winner."
    if not known(reading.value):
        return f"It has no figure for {'even shares' if goal.name == EVEN else goal.name}{where}."
    gap = reading.gap() * (100 if goal.is_share else 1)
    by = "a hair" if gap < 1e-9 else many(about(gap), "point" if goal.is_share else unit_of(goal.choice.metric))
    if goal.name == EVEN:
        who = player(reading.group, "team" if jobs[0].in_teams else "player")
        allowed = f"the {100 * EVEN_ENOUGH:g} points that an even {jobs[0].thing} allows"
        return f"It is not even: {who} wins {figure([reading])}, which is {by} beyond {allowed}."
    whose = f" for {reading.group}" if reading.group != ALL and goal.choice.group is None else ""
    return f"It misses {goal.name} by {by}: the figure{whose}{where} is {figure([reading])}."


def figure(readings: Sequence[Reading]) -> str:
    """Write one reading with its error, or the least and the most of several."""
    is_share, values = readings[0].goal.is_share, [reading.value for reading in readings]
    if not all(map(known, values)):
        return numbers.MISSING
    is_worth = readings[0].goal.choice.metric == WORTH
    if len(values) == 1:
        written = numbers.points_plus_minus if is_worth else numbers.percent_plus_minus
        return written(values[0]) if is_share else numbers.plus_minus(values[0])
    ends = [value.per(0.01 if is_share else 1) for value in (min(values), max(values))]
    places = max(0, *(numbers.decimals(numbers.give_or_take(end), 1 if is_share else 2) for end in ends))
    dash, unit = (" to ", " pt") if is_worth else ("-", "%" if is_share else "")
    return dash.join(dict.fromkeys(rounded(end.estimate, places) for end in ends)) + unit


def balance_blocks(run: RunRecord) -> Blocks:
    outcome = outcome_of(run)
    first, *more = sentences(outcome)
    yield from (Lead(first), *map(Paragraph, more))
    if outcome.goals.even:
        yield _by_player(outcome)
    yield _finalists(outcome)
    yield from map(Note, _notes(outcome, run.plan.count))
    settings = option(run.plan.things, run.plan.count) + option("seed", run.plan.jobs[0].seed, 0)
    if command := run_command(outcome, settings):
        yield Command(f"To play these very {run.plan.things}:", command)


def _by_player(outcome: SearchOutcome) -> DataTable:
    job = outcome.winner.candidate.jobs[0]
    shown = {"Team wins" if job.in_teams else "Wins": outcome.winner}
    for finalist in outcome.finalists:
        if finalist is not outcome.winner and not (finalist.candidate.cost.changes or finalist.candidate.handicap):
            shown.setdefault("With no\nchange", finalist)
    shares = {header: [figure([reading]) for reading in standing.by_goal[EVEN]] for header, standing in shown.items()}
    return player_table(job, {"Dealt": job.hands, **shares})


def _finalists(outcome: SearchOutcome) -> DataTable:
    headers = {EVEN: "Wins"} if outcome.goals.even else {}
    headers |= {it.name: f"{it.choice}\n{it.name.removeprefix(str(it.choice))}" for it in outcome.goals.targets}
    if any(worst_answer(finalist.by_goal[HAS_A_WINNER.name]) != Answer.YES for finalist in outcome.finalists):
        headers[HAS_A_WINNER.name] = "No\nwinner"
    rows = []
    for finalist in outcome.finalists:
        handicap = finalist.candidate.jobs[0].lineup.typed_handicap.replace(",", ", ") if outcome.goals.even else ""
        change = " with ".join(filter(None, (" + ".join(finalist.candidate.parts), handicap)))
        cells = (figure(finalist.by_goal[name]) + MARKS[worst_answer(finalist.by_goal[name])] for name in headers)
        rows.append([change or "(no change)", *cells, finalist.meets.value])
    return DataTable("", ["Best first", *headers.values(), "Meets"], rows)


def _notes(outcome: SearchOutcome, games: int) -> Iterator[str]:
    jobs = outcome.winner.candidate.jobs
    tried = f"{outcome.rule_sets_tried:,} of {outcome.rule_sets:,} rule sets"
    if outcome.goals.even:
        tried = many(outcome.candidates_tried, "handicap") + (f" and {tried}" if outcome.rule_sets > 1 else "")
    thing, things, table = jobs[0].thing, jobs[0].things, counts((job.players for job in jobs), "and")
    searched = f"The search looked at {tried} on {outcome.base.name}, in {many(outcome.games_in_search, thing, things)}"
    fresh = many(games, f"fresh {thing}", f"fresh {things}") + (" each at each count" if len(jobs) > 1 else " each")
    who = "shuffled seats" if outcome.goals.even else f"{table} players ({jobs[0].lineup.label})"
    yield f"{searched}. The figures are from {fresh}, with {who}."
    if outcome.goals.even:
        as_even = "Of the handicaps within a point of the most even, or too close to it to tell"
        yield f"{as_even}, the one that moves the fewest cards is best."
    yield f"A range is from the least to the most. An x misses its target, and a ? may. {numbers.PLUS_MINUS_NOTE}"
    yield from fixed_seats(jobs[0])
    if outcome.file:
        yield f"The rules are written to {outcome.file}."


def run_command(outcome: SearchOutcome, settings: Sequence[str] = ()) -> str | None:
    """Return the command that plays the winner, from its file if it has one. Rules made in Python may have none."""
    jobs, slot, file = outcome.winner.candidate.jobs, outcome.goals.slot, outcome.file
    rule_set = parse_rules(file) if file else jobs[0].rule_set
    if not can_be_typed(replace(job, rule_set=rule_set) for job in jobs):
        return None
    rules = rule_set.name.removeprefix(f"{rule_set.base}+") if file else rule_set.name
    command = "worth" if jobs[0].worth else "match" if jobs[0].matches else "run"
    options = lineup_options(jobs) + option("slot", slot) + flag("drama", jobs[0].drama)
    return command_line([command, f"./{rules}" if rules.startswith("-") else rules, *options, *settings])


def rule_file_text(outcome: SearchOutcome, is_final: bool) -> str:
    job = outcome.winner.candidate.jobs[0]
    untested = f"The best of a stopped search: {advice(outcome)}. It has had no final test."
    comments = [next(sentences(outcome)) if is_final else untested]
    if job.lineup.handicap:
        options = " ".join(map(shell_word, lineup_options([job])))
        comments.append(f"A handicap is no rule, so give it with the command: {options}")
    description = f"{job.rule_set.name}, as found by unosim balance."
    return "".join(f"# {one_line(comment)}\n" for comment in comments) + rule_file(job.rule_set, printable(description))


def stopped_notice(outcome: SearchOutcome) -> str:
    misses = "It misses a target." if outcome.winner.meets == Answer.NO else ""
    kept, command = f"It is in {outcome.file}." if outcome.file else "", run_command(outcome)
    best = f"The best so far is to {advice(outcome)}. It has had no final test."
    return run_on(best, misses, kept, f"To test it: {command}" if command else "")
