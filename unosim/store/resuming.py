"""Whether a folder can be carried on, or grown, so that the result is that of one unbroken run."""

import json
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from unosim.errors import quoted
from unosim.release import ENGINE
from unosim.request.plan import Plan
from unosim.request.precision import FIRST_LOOK
from unosim.rules.expression import RuleSet
from unosim.rules.keys import Rules
from unosim.rules.values import spelt
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import figures, metric_columns
from unosim.store.contents import Contents
from unosim.store.manifest import script_in_full
from unosim.store.schema import TALLY_NAMES, Schema
from unosim.strategy.language import Decision
from unosim.strategy.relevance import Given
from unosim.strategy.script import Strategy, lines_of, with_lines

MOST_LISTED = 9
ONLY_GROWS = "A folder grows only to a request that has all that it holds"


class Resumption:
    """Finds each job of a folder in a new request. The request's other jobs are new."""

    def __init__(self, contents: Contents, asked: Plan) -> None:
        self._manifest, self._held, self._asked = contents.manifest, contents.manifest.plan, asked
        self._script_texts: dict[tuple[int, Given], str] = {}
        unclaimed: dict[Hashable, deque[int]] = {}
        for job, number in zip(self._held.jobs, self._manifest.numbers, strict=True):
            unclaimed.setdefault(self._identity(job), deque()).append(number)
        self.numbers: list[int] = []
        """Each asked job's number in the folder's files. New jobs follow the old, so no file has to move."""
        self.new_jobs: list[Job] = []
        self.tallies = dict.fromkeys(asked.jobs, Tally())
        for job in asked.jobs:
            if found := unclaimed.get(self._identity(job)):
                self.numbers.append(found.popleft())
                self.tallies[job] = contents.tallies[self.numbers[-1]]
            else:
                self.numbers.append(len(self._held.jobs) + len(self.new_jobs))
                self.new_jobs.append(job)
        claimed, held = set(self.numbers), zip(self._held.jobs, self._manifest.numbers, strict=True)
        self._left_out = [job for job, number in held if number not in claimed]

    def _identity(self, job: Job) -> Hashable:
        """All that settles a job's games. Names do not, as when a file has moved, but saved games have the players'."""
        # By `id`, because a tournament has far more seats than scripts, and comparing scripts is slow.
        given = Given.of(job.rule_set.rules, (job.players,))
        for strategy in job.lineup.strategies:
            if (id(strategy), given) not in self._script_texts:
                self._script_texts[id(strategy), given] = json.dumps(_as_played(strategy, given, self._manifest.schema))
        scripts = tuple(self._script_texts[id(strategy), given] for strategy in job.lineup.strategies)
        return _table(job), scripts, (job.lineup.label, job.lineup.names) if self._held.saves_games else None

    def obstacle(self) -> str | None:
        """A clause to follow the folder's name, which names the first difference that matters."""
        return next(self._obstacles(), None)

    def _obstacles(self) -> Iterator[str]:
        manifest, held, asked = self._manifest, self._held, self._asked
        if held.command != asked.command:
            yield f"holds results of {quoted(held.command)}, not of `{asked.command}`"
        if manifest.engine != ENGINE or not set(manifest.schema.counted) <= set(TALLY_NAMES):
            yield f"was played by another engine (unosim {quoted(manifest.release)}), which deals or counts other games"
        if held.saves_games != asked.saves_games:
            yield f"was started {'with' if held.saves_games else 'without'} `--save-games`, unlike this run"
        if self._left_out:
            yield from _other_tables(held, asked)
            yield from _other_players(self._left_out[0], self.new_jobs, manifest.schema)
            job = self._left_out[0]
            lineup = f"{job.players} players ({quoted(job.lineup.label)})"
            yield f"also holds {quoted(job.rule_set.name)} with {lineup}. {ONLY_GROWS}"
        if repeated := [job for job in self.new_jobs if self.tallies[job].played]:
            yield f"cannot take {quoted(repeated[0].rule_set.name)} a second time"
        yield from _beyond_its_schema(held, asked, self.new_jobs, manifest.schema)
        most_played = max(tally.played for tally in self.tallies.values())
        if any(tally.played > asked.count_for(job) for job, tally in self.tallies.items()):
            things = asked.things
            yield f"already holds {most_played:,} {things}, more than the {asked.count:,} that `--{things}` asks for"
        if asked.precision and most_played > FIRST_LOOK:
            yield from _could_have_stopped(held, asked)


def _table(job: Job) -> Hashable:
    """A job without its names and scripts."""
    lineup = replace(job.lineup, typed="", strategies=(), names=())
    return job.players, replace(job, rule_set=RuleSet("", job.rule_set.rules), lineup=lineup)


def _as_played(strategy: Strategy, given: Given, schema: Schema) -> dict[str, object]:
    """Only the lines that can apply, so that a script may learn to play other decks and its folders still resume."""
    for decision in Decision:
        strategy = with_lines(strategy, decision, given.lines_that_can_apply(lines_of(strategy, decision)))
    return script_in_full(strategy, schema)


def _other_tables(held: Plan, asked: Plan) -> Iterator[str]:
    if held.matches != asked.matches:
        yield "holds matches, not single games" if held.matches else "holds single games, not matches"
    if held.jobs[0].drama != asked.jobs[0].drama:
        yield f"was started {'with' if held.jobs[0].drama else 'without'} `--drama`, unlike this run"
    yield from _lacking("the seed", *([job.seed for job in plan.jobs] for plan in (held, asked)))
    seatings = ([job.lineup.seating.name.lower() for job in plan.jobs] for plan in (held, asked))
    yield from _lacking("the seating", *seatings)
    if {job.lineup.handicap for job in held.jobs} != {job.lineup.handicap for job in asked.jobs}:
        handicaps = ([job.lineup.typed_handicap or "none" for job in plan.jobs] for plan in (held, asked))
        yield from _lacking("the handicap", *handicaps)
    before, after = ({job.rule_set.rules: job.rule_set.name for job in plan.jobs} for plan in (held, asked))
    gone, come = [rules for rules in before if rules not in after], [rules for rules in after if rules not in before]
    if gone and come:
        then = gone[0]
        now = next((rules for rules in come if after[rules] == before[then]), come[0])
        named = quoted(before[then]) + (f", not {quoted(after[now])}" if before[then] != after[now] else "")
        yield f"was played with other rules ({named}): {_changes(then, now)}"
    elif gone:
        yield f"was also played with the rules {quoted(before[gone[0]])}. {ONLY_GROWS}"
    yield from _lacking("the players", *([job.players for job in plan.jobs] for plan in (held, asked)))


def _other_players(held: Job, new_jobs: Iterable[Job], schema: Schema) -> Iterator[str]:
    """How a job that is left out differs from the new one that seems to have taken its place."""
    rivals = [job.lineup for job in new_jobs if _table(job) == _table(held)]
    given = Given.of(held.rule_set.rules, (held.players,))
    for lineup in sorted(rivals, key=lambda lineup: lineup.typed != held.lineup.typed)[:1]:
        for old, new in zip(held.lineup.strategies, lineup.strategies, strict=True):
            before, after = _as_played(old, given, schema), _as_played(new, given, schema)
            if changed := [key for key in before if before[key] != after[key]]:
                if old.name != new.name:
                    yield f"was played with the strategy {quoted(old.name)}, not {quoted(new.name)}"
                yield f"was played with another script {quoted(old.name)}: its `{changed[0]}` has changed"
        yield from _lacking("the line-up", [held.lineup.label], [lineup.label])


def _lacking(what: str, held: Iterable[object], asked: Iterable[object]) -> Iterator[str]:
    before, after = dict.fromkeys(held), dict.fromkeys(asked)
    if gone := [value for value in before if value not in after]:
        if len(before) == 1 and len(after) <= MOST_LISTED:
            yield f"was played with {what} {quoted(gone[0])}, not {', '.join(map(quoted, after))}"
        yield f"was also played with {what} {quoted(gone[0])}. {ONLY_GROWS}"


def _changes(before: Rules, after: Rules) -> str:
    changed = [
        f"`{key}` was {'not set' if old is None else spelt(old)}, not {'unset' if new is None else spelt(new)}"
        for key, (old, new) in before.differences(after).items()
    ]
    return "; ".join(changed[:3]) + (f"; and {len(changed) - 3} more" if len(changed) > 3 else "")


def _beyond_its_schema(held: Plan, asked: Plan, new_jobs: Sequence[Job], schema: Schema) -> Iterator[str]:
    """Other rules can bring metrics that the folder does not count."""
    if schema.uncounted and (new_jobs or asked.precision):
        blank = _uncounted_figures(held.jobs, schema)
        needed = (_uncounted_figures(new_jobs, schema) - blank) | (blank & {aim.metric for aim in asked.precision})
        if needed:
            yield f"was started before unosim counted `{min(needed)}`, which this run needs"


def _uncounted_figures(jobs: Iterable[Job], schema: Schema) -> set[str]:
    uncounted, found = {TALLY_NAMES[column] for column in schema.uncounted}, set()
    for job in {job.rule_set.rules: job for job in jobs}.values():
        columns = metric_columns(job.matches, job.features)
        for metric, group, *_ in figures(job, Tally()):
            if metric in columns and columns[metric][0] in uncounted:
                found.add(metric)
            found |= {f"{metric}.{group}"} & uncounted
    return found


def _could_have_stopped(held: Plan, asked: Plan) -> Iterator[str]:
    """An unbroken run stops at the first look that meets its precision, so none that is past may have met this one."""
    before, after = _narrowest(held), _narrowest(asked)
    if before.keys() != after.keys() or any(after[key] > before[key] for key in before):
        then = f"to the precision {quoted(','.join(map(str, held.precision)))}" if before else "without `--precision`"
        yield f"was played {then}, and a run to {quoted(','.join(map(str, asked.precision)))} might have stopped sooner"
    if held.slot != asked.slot and any(target.metric == "within_slot_rate" for target in asked.precision):
        yield "was played to a precision for another `--slot`"
    if held.command == "compare" and held.jobs[0].rule_set.rules != asked.jobs[0].rule_set.rules:
        yield f"was played to a precision against another baseline, {quoted(held.comparison.baseline)}"


def _narrowest(plan: Plan) -> dict[tuple[str, bool], float]:
    widest_first = sorted(plan.precision, key=lambda target: -target.half_width)
    return {(target.metric, target.relative): target.half_width for target in widest_first}
