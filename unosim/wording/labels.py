"""What figures, causes and the cards of `worth` are called. A metric's own words are in its row."""

from collections import Counter

from unosim.run.job import Job
from unosim.stats.differences import Difference
from unosim.stats.figures import Figure, metric_of
from unosim.wording.phrases import player

TAILS = {"p50": "typical", "p90": "long", "p99": "very long"}


def short_cause(cause: str) -> str:
    """Name a cause of penalty cards.

    >>> short_cause("missed_uno"), short_cause("wrong_card_after_draw")
    ('missed UNO', 'wrong card')
    """
    return "effects" if cause == "card" else cause.replace("_", " ").replace("uno", "UNO").removesuffix(" after draw")


def metric_name(metric: str) -> str:
    """Name a metric for people.

    >>> metric_name("turns_p90"), metric_name("biggest_hand")
    ('turns (long)', 'biggest hand')
    """
    row = metric_of(metric)
    label = row.label or row.name.replace("_", " ")
    return label if metric == row.name else f"{label} ({TAILS[metric.rpartition('_')[2]]})"


def figure_name(value: Difference | Figure, teams: bool = False) -> str:
    row, group = metric_of(value.metric), value.group
    if row.group == "cause":
        group = short_cause(group)
    elif row.group.startswith("player"):
        group = player(group, "team" if teams and row.only_in_matches else "player")
    return row.group_label.format(group) if row.group_label else metric_name(value.metric)


def unit_of(metric: str) -> str:
    return metric_of(metric).unit


def worth_names(job: Job) -> dict[str, str]:
    """Name each group of `worth`, by its id. Cards with the same name are told apart by their ids."""
    cards = job.rule_set.rules.deck.cards
    names = {"number": "number card"} | {group: cards[group].name for group in job.worth_ids if group != "number"}
    uses = Counter(names.values())
    return {group: name if uses[name] == 1 else f"{name} ({group})" for group, name in names.items()}
