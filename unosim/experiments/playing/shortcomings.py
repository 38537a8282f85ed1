"""The notices at the end of a run: which figures are biased, and which fall short of the precision."""

from unosim.errors import notify, quoted
from unosim.summaries.commands import stop_rule_of
from unosim.summaries.record import RunRecord
from unosim.summaries.runs import biases
from unosim.wording.bias import why_not_won

MOST_NOTICES = 3  # of one kind


def tell_shortcomings(record: RunRecord) -> None:
    plan = record.plan
    things, won = ("matches", "finished") if plan.matches else ("games", "won")
    _notify_some(
        [
            f"In {quoted(job.rule_set.name)} with {job.players} players, {clause}. "
            f"The other figures cover {won} {things} only, "
            + ("and so are biased." if record.tallies[job].total("won") else "so there are none.")
            for job, clause in biases(record).items()
        ]
    )
    causes = dict.fromkeys(why_not_won(job, tally) for job, tally in record.tallies.items())
    notify(*list(filter(None, causes))[:MOST_NOTICES])
    stop_rule, notices = stop_rule_of(plan), []
    for group in stop_rule.groups() if plan.precision else ():
        for job, missed in stop_rule.shortfalls(group, record.tallies).items():
            if missed > 1:
                never_won = any(not record.tallies[arm].total("won") for arm in (group[0], job))
                why = f"no {things} were {won}" if never_won else f"it stopped at the cap of {plan.count:,} {things}"
                notices.append(
                    f"With {job.players} players, {quoted(job.rule_set.name)} did not reach the precision: {why}."
                )
    _notify_some(notices)


def _notify_some(notices: list[str]) -> None:
    notices = list(dict.fromkeys(notices))
    shown = notices if len(notices) <= MOST_NOTICES + 1 else notices[:MOST_NOTICES]
    notify(*shown)
    if len(shown) < len(notices):
        notify(f"The same goes for {len(notices) - len(shown):,} more rule sets or player counts.")
