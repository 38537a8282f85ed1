"""What `unosim balance` prints and writes: what to change, the finalists, and the command that checks it."""

from collections.abc import Sequence
from dataclasses import replace

from unosim.errors import printable
from unosim.reporting.blocks import Blocks, Command, Lead, Note, Paragraph, Table
from unosim.reporting.commands import can_be_typed, command_line, lineup_options, option, shell_word
from unosim.reporting.findings.balance import advice, figure, sentences
from unosim.request.goals import EVEN, HAS_A_WINNER
from unosim.rules.expression import parse_rules
from unosim.rules.writing import rule_file
from unosim.stats.balance import Answer
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import Reading, SearchOutcome, Standing, outcome_of, worst_answer
from unosim.wording.numbers import PLUS_MINUS_NOTE
from unosim.wording.phrases import many, one_line, players_in_words

MARKS = {Answer.YES: "", Answer.UNCLEAR: " ?", Answer.NO: " x"}


def balance_blocks(run: RunRecord) -> Blocks:
    outcome = outcome_of(run)
    first, *more = sentences(outcome)
    yield Lead(first)
    yield from map(Paragraph, more)
    if outcome.goals.even:
        yield _by_player(outcome)
    yield _finalists(outcome)
    yield from _notes(outcome, run.plan.count)
    if outcome.file:
        yield Note(f"The rules are written to {outcome.file}.")
    settings = option("games", run.plan.count) + option("seed", run.plan.jobs[0].seed, 0)
    if command := run_command(outcome, settings):
        yield Command("To play these very games:", command)


def _as_it_is(outcome: SearchOutcome) -> Standing | None:
    unchanged = (finalist for finalist in outcome.finalists if not finalist.candidate.cost.changes)
    return next((finalist for finalist in unchanged if not finalist.candidate.handicap), None)


def _by_player(outcome: SearchOutcome) -> Table:
    winner, before = outcome.winner, _as_it_is(outcome)
    job = winner.candidate.jobs[0]
    wins = "Team wins" if job.in_teams else "Wins"

    def shares(standing: Standing) -> list[str]:
        readings = standing.by_goal[EVEN]
        return [figure([readings[player % len(readings)]]) for player in range(job.players)]

    columns = {"Player": list(job.lineup.names), "Strategy": [strategy.name for strategy in job.lineup.strategies]}
    if job.in_teams:
        columns["Team"] = [str(player % job.teams + 1) for player in range(job.players)]
    columns |= {"Dealt": list(map(str, job.hands)), wins: shares(winner)}
    if before and before is not winner:
        columns["With no\nchange"] = shares(before)
    return Table("", list(columns), list(zip(*columns.values(), strict=True)), words=2)


def _finalists(outcome: SearchOutcome) -> Table:
    headers = {EVEN: "Wins"} if outcome.goals.even else {}
    for goal in outcome.goals.targets:
        headers[goal.name] = f"{goal.choice}\n{goal.name.removeprefix(str(goal.choice))}"
    if any(worst_answer(finalist.by_goal[HAS_A_WINNER.name]) != Answer.YES for finalist in outcome.finalists):
        headers[HAS_A_WINNER.name] = "No\nwinner"
    rows = [
        [_change(outcome, finalist), *(_cell(finalist.by_goal[name]) for name in headers), finalist.meets.value]
        for finalist in outcome.finalists
    ]
    return Table("", ["Best first", *headers.values(), "Meets"], rows)


def _change(outcome: SearchOutcome, finalist: Standing) -> str:
    handicap = finalist.candidate.jobs[0].lineup.typed_handicap.replace(",", ", ") * outcome.goals.even
    parts = " + ".join(outcome.changes[finalist.candidate.combination])
    return " with ".join(filter(None, (parts, handicap))) or "(no change)"


def _cell(readings: Sequence[Reading]) -> str:
    return f"{figure(readings)}{MARKS[worst_answer(readings)]:2}"


def _notes(outcome: SearchOutcome, games: int) -> Blocks:
    jobs = outcome.winner.candidate.jobs
    tried = f"{outcome.rule_sets_tried:,} of {outcome.rule_sets:,} rule sets"
    if outcome.goals.even:
        tried = many(outcome.candidates_tried, "handicap") + f" and {tried}" * (outcome.rule_sets > 1)
    lineup = jobs[0].lineup
    table = players_in_words((job.players for job in jobs), "and")
    who = "shuffled seats" if outcome.goals.even else f"{table} ({lineup.label})"
    yield Note(
        f"The search looked at {tried} on {outcome.base.name}, in {many(outcome.games_in_search, 'game')}. "
        f"The figures are from {many(games, 'fresh game')} each{' at each count' * (len(jobs) > 1)}, with {who}."
    )
    if outcome.goals.even:
        yield Note(
            "Of the handicaps within a point of the most even, or too close to it to tell, "
            "the one that moves the fewest cards is best."
        )
    yield Note(f"A range is from the least to the most. An x misses its target, and a ? may. {PLUS_MINUS_NOTE}")


def run_command(outcome: SearchOutcome, settings: Sequence[str] = ()) -> str | None:
    """That plays the winner, from its file if it has one. What was made in Python may have no command."""
    jobs, slot, file = outcome.winner.candidate.jobs, outcome.goals.slot, outcome.file
    rule_set = parse_rules(file) if file else jobs[0].rule_set
    if not can_be_typed(replace(job, rule_set=rule_set) for job in jobs):
        return None
    rules = rule_set.name.removeprefix(f"{rule_set.base}+") if file else rule_set.name
    counted = option("slot", slot) + ["--drama"] * jobs[0].drama
    return command_line(
        ["run", f"./{rules}" if rules.startswith("-") else rules, *lineup_options(jobs), *counted, *settings]
    )


def rule_file_text(outcome: SearchOutcome, is_final: bool) -> str:
    job = outcome.winner.candidate.jobs[0]
    comments = [next(sentences(outcome)) if is_final else f"The best of a stopped search: {_untested(outcome)}"]
    if job.lineup.handicap:
        options = " ".join(map(shell_word, lineup_options([job])))
        comments.append(f"A handicap is no rule, so give it with the command: {options}")
    description = f"{job.rule_set.name}, as found by unosim balance."
    return "".join(f"# {one_line(comment)}\n" for comment in comments) + rule_file(job.rule_set, printable(description))


def _untested(outcome: SearchOutcome) -> str:
    return f"{advice(outcome, outcome.winner)}. It has had no final test."


def stopped_notice(outcome: SearchOutcome) -> str:
    misses = " It misses a target." * (outcome.winner.meets == Answer.NO)
    kept = f" It is in {outcome.file}." if outcome.file else ""
    command = run_command(outcome)
    return f"The best so far is to {_untested(outcome)}{misses}{kept}" + (f" To test it: {command}" if command else "")
