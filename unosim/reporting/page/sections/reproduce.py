"""The commands that make the same report again."""

from collections.abc import Iterator

from unosim.release import RELEASE
from unosim.reporting.blocks import Blocks, Command, Listing, Paragraph
from unosim.reporting.commands import can_be_typed, command_line, lineup_options, option, players_option, script
from unosim.request.options import USUAL_MARGIN
from unosim.request.plan import Plan
from unosim.rules.values import spelt
from unosim.strategy.script import built_in_strategies, find_strategy
from unosim.summaries.report import ReportRun
from unosim.wording.numbers import exact_percent
from unosim.wording.phrases import named, one_line


def section(run: ReportRun, title: str | None, complete: bool) -> Blocks:
    jobs, made_by = run.record.plan.jobs, f"This report was made by unosim {RELEASE}."
    if can_be_typed(jobs):
        same = "gives the same figures on any computer" if complete else "plays the run to its end"
        files = " It needs the same rule files." * any(".toml" in job.rule_set.name for job in jobs)
        yield Command(f"{made_by} With that release, the following {same}.{files}", "\n".join(_commands(run, title)))
    else:
        yield Paragraph(f"{made_by} No command makes it again, as a command line cannot name its rules or players.")
    built_in = set(map(find_strategy, built_in_strategies()))
    seated = dict.fromkeys(strategy for job in jobs for strategy in job.lineup.strategies)
    if others := [strategy for strategy in seated if strategy not in built_in]:
        yield Paragraph(
            "These strategies are not built in." + " Each must be in a file of its name." * can_be_typed(jobs)
        )
        yield from (Listing(named(strategy.name), script(strategy)) for strategy in others)


def _commands(run: ReportRun, title: str | None) -> Iterator[str]:
    """For saved results, the run that fills a folder comes first."""
    plan = run.record.plan
    count = option(plan.things, run.games if run.sides else plan.count)
    played = [*_what(plan), *count, *option("seed", plan.jobs[0].seed, 0), *option("slot", plan.slot)]
    if not run.sides:
        precision = [word for target in plan.precision for word in option("precision", target)]
        command = ["worth", "--without"] if plan.removals else [plan.command]
        drama = ["--drama"] * (plan.jobs[0].drama and not plan.removals)
        yield command_line([*command, *played, *precision, *drama, "--out", "results"])
    margin = option("margin", exact_percent(run.margin, digits=12), USUAL_MARGIN)
    titled = option("title", title and one_line(title))
    yield command_line(["report", *(played if run.sides else ["results"]), *margin, *titled, "--out", "report.html"])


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
    elif plan.removals:
        yield plan.comparison.baseline
    else:
        yield from dict.fromkeys(job.rule_set.name for job in plan.jobs)
    yield from lineup_options(plan.jobs)
