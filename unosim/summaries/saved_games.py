"""Saved games: a row a game, with all that `replay` needs to play it again."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unosim.engine.compiler.records import columns_of
from unosim.engine.tallies.counts import COLUMNS, METRICS_BY_NAME, Outcome
from unosim.engine.tallies.sheet import SavedGame
from unosim.request.plan import Plan
from unosim.run.job import JOB_COLUMNS, Job
from unosim.run.tally import Integers
from unosim.stats.figures import metric_columns
from unosim.summaries.arrow_arrays import choices, numbers

if TYPE_CHECKING:
    import pandas as pd

GAME_COLUMNS = (*JOB_COLUMNS, "seed", "game", "outcome", "winner_seat", "winner_player")
"""The metrics follow these."""
FIELDS = {name: columns.start for name, columns in columns_of(SavedGame).items()}


def saved_metrics(plan: Plan) -> tuple[str, ...]:
    """The metrics that each of the plan's games is saved with."""
    return tuple(metric_columns(plan.matches, plan.features)) if plan.saves_games else ()


def games_table(job: Job, first: int, games: Integers, metrics: Sequence[str]) -> Any:
    """The engine's records of games `first` and on, as an Arrow table."""
    outcome, zeros = games[:, FIELDS["outcome"]], np.zeros(len(games), np.int64)
    won = outcome == Outcome.WON
    names = job.lineup.names or [str(place + 1) for place in range(job.players)]
    columns = {
        "rules": choices([job.rule_set.name], zeros),
        "players": numbers(zeros + job.players),
        "lineup": choices([job.lineup.label], zeros),
        "seed": numbers(zeros + job.seed),
        "game": numbers(np.arange(first, first + len(games))),
        "outcome": choices([ending.name.lower() for ending in Outcome][Outcome.WON :], outcome - Outcome.WON),
        "winner_seat": numbers(games[:, FIELDS["winner_seat"]] + 1, won),
        "winner_player": choices(names, games[:, FIELDS["winner_player"]] * won, won),
    }
    for metric in metrics:
        column, unit = METRICS_BY_NAME[metric].column, METRICS_BY_NAME[metric].divisor
        values = games[:, FIELDS["metrics"] + COLUMNS[column].start]
        columns[metric] = numbers(values if unit == 1 else values / unit)
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def up_to_date(table: Any, rules: str, metrics: Sequence[str]) -> Any:
    """Saved games under their rule set's present name. A metric that they lack is one that they could not have."""
    zeros = np.zeros(len(table), np.int64)
    columns = {name: table[name] for name in table.schema.names} | {"rules": choices([rules], zeros)}
    names = [*GAME_COLUMNS, *metrics]
    return pa.Table.from_arrays([columns[name] if name in columns else numbers(zeros) for name in names], names)


def games_frame(tables: Iterable[Any], plan: Plan) -> "pd.DataFrame":
    """`plan` gives the columns when there is no game yet."""
    no_games = np.zeros((0, columns_of(SavedGame)["metrics"].stop), np.int64)
    table = pa.concat_tables(list(tables) or [games_table(plan.jobs[0], 0, no_games, saved_metrics(plan))])
    plain = [(field.name, pa.string() if pa.types.is_dictionary(field.type) else field.type) for field in table.schema]
    frame: pd.DataFrame = table.cast(pa.schema(plain)).to_pandas()
    return frame


def games_in_memory(plan: Plan, chunks: Mapping[Job, list[tuple[int, Integers]]]) -> "pd.DataFrame":
    metrics = saved_metrics(plan)
    return games_frame((games_table(job, *chunk, metrics) for job in chunks for chunk in chunks[job]), plan)
