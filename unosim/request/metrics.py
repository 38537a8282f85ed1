"""Reading a metric that the user picks, with or without a group: `minutes_p50`, `win_rate_by_player:mia`."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from unosim.errors import InputError, join_words, near_miss, quoted
from unosim.reading import COMMA, one_or_many, plain_name
from unosim.run.job import Job, features_of
from unosim.run.tally import Tally
from unosim.stats.figures import DRAMA_METRICS, Figure, Slot
from unosim.stats.worth import CARD_METRICS, figures_with_cards

Offered = TypeVar("Offered", Figure, "MetricChoice")


class MetricChoice(NamedTuple):
    metric: str
    group: str | None = None
    """None stands for each of its groups."""

    def __str__(self) -> str:
        return self.metric if self.group is None else f"{self.metric}:{self.group}"

    def covers(self, figure: "Figure | MetricChoice") -> bool:
        return figure.metric == self.metric and self.group in (None, figure.group)


def figures_on_offer(jobs: Sequence[Job], slot: Slot | None, players: int | None = None) -> list[Figure]:
    """Return the figures that these jobs will have, at any count or with so many `players`."""
    kinds = {
        (job.players, job.teams, job.rule_set.rules.play_to_last_place, job.worth and job.worth_ids): job
        for job in jobs
    }
    features = features_of(jobs)
    asked = (job for job in kinds.values() if players in (None, job.players))
    return [figure for job in asked for figure in figures_with_cards(job, Tally(), slot, None, features)]


def is_drama(typed: str) -> bool:
    return plain_name(re.split("[:：]", typed)[0]) in DRAMA_METRICS


def is_of_cards(typed: str) -> bool:
    """Tell whether the games must count each card for this metric, which takes longer."""
    return plain_name(re.split("[:：]", typed)[0]) in CARD_METRICS


def read_metric(option: str, typed: str, on_offer: Sequence[Offered]) -> MetricChoice:
    name, *group = (piece.strip() for piece in re.split("[:：]", typed, maxsplit=1))
    metric = plain_name(name)
    check_metrics(option, [metric], (figure.metric for figure in on_offer))
    if not group:
        return MetricChoice(metric)
    groups = list(dict.fromkeys(str(figure.group) for figure in on_offer if figure.metric == metric))
    alike = group if group[0] in groups else [known for known in groups if plain_name(known) == plain_name(group[0])]
    if len(alike) != 1:
        hint = near_miss(group[0], groups) or f" It has {join_words([quoted(known) for known in groups], 'and')}."
        raise InputError(f"`{option}` names {quoted(typed.strip())}, and `{metric}` has no such group.{hint}")
    return MetricChoice(metric, alike[0])


def each_covered(choices: Iterable[MetricChoice], on_offer: Sequence[Offered]) -> list[Offered]:
    """Return each figure that is chosen, once."""
    found = (figure for choice in choices for figure in on_offer if choice.covers(figure))
    return list({(figure.metric, figure.group): figure for figure in found}.values())


def check_metrics(option: str, named: Iterable[str], metrics: Iterable[str]) -> None:
    known = list(dict.fromkeys(metrics))
    for metric in named:
        if metric not in known:
            hint = metric_hint(metric, known)
            raise InputError(f"`{option}` names {quoted(metric)}, which is not a metric of this run.{hint}")


def metric_hint(metric: str, known: Collection[str]) -> str:
    """Say which option would bring a metric that this run lacks, or else which metrics there are."""
    if "games_per_match" in known and (is_drama(metric) or is_of_cards(metric)):
        return " It is counted in single games, and not in whole matches."
    needs = {"within_slot_rate": "slot"} | ({"win_rate_by_player": "seats"} if "win_rate" in known else {})
    if needed := "drama" if is_drama(metric) else needs.get(metric):
        return f" It needs `{needed}`."
    return near_miss(metric, known) or f" They are: {', '.join(known)}."


def metrics_named(*lists: object) -> list[str]:
    texts = (str(text) for listed in lists for text in one_or_many(listed))
    if not (names := [name.strip() for text in texts for name in COMMA.split(text) if name.strip()]):
        raise InputError("`metric` names no metric. Write it like `minutes_p90` or `turns,win_rate:1`.")
    return names
