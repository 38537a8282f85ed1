"""The notices at the end of a run: which figures are biased, and which fall short of the precision."""

from unosim.errors import notify, quoted
from unosim.summaries.commands import stop_rule_of
from unosim.summaries.record import RunRecord
from unosim.wording.bias import bias_warning, why_not_won
from unosim.wording.phrases import MAX_NAMED


def tell_shortcomings(record: RunRecord) -> None:
    plan = record.plan
    things, won = ("matches", "finished") if plan.matches else ("games", "won")
    causes = dict.fromkeys(why_not_won(job, tally) for job, tally in record.tallies.items())
    notify(*list(filter(None, [bias_warning(record.tallies), *causes]))[:MAX_NAMED])
    stop_rule, notices = stop_rule_of(plan), []
    for group in stop_rule.groups() if plan.precision else ():
        for job, missed in stop_rule.shortfalls(group, record.tallies).items():
            if missed > 1:
                never_won = any(not record.tallies[arm].total("won") for arm in (group[0], job))
                why = f"no {things} were {won}" if never_won else f"it stopped at the cap of {plan.count:,} {things}"
                notices.append(
                    f"With {job.players} players, {quoted(job.rule_set.name)} did not reach the precision: {why}."
                )
    notices = list(dict.fromkeys(notices))
    shown = notices if len(notices) <= MAX_NAMED + 1 else notices[:MAX_NAMED]
    notify(*shown)
    if len(shown) < len(notices):
        notify(f"The same goes for {len(notices) - len(shown):,} more rule sets or player counts.")
