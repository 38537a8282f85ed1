"""Printing a command's results: as its tables for people, or as its rows for programs."""

from collections.abc import Callable, Iterable

from unosim.advice.terminal import advice_blocks
from unosim.cli.output import show
from unosim.cli.progress import tell
from unosim.errors import printable
from unosim.reporting.blocks import Block
from unosim.reporting.topics.balance import balance_blocks
from unosim.reporting.topics.comparison import comparison_blocks
from unosim.reporting.topics.practice import learn_blocks
from unosim.reporting.topics.run import run_blocks
from unosim.reporting.topics.sweep import effects_blocks, sweep_blocks
from unosim.reporting.topics.tournament import tournament_blocks, tune_blocks
from unosim.reporting.topics.worth import removal_blocks, worth_blocks
from unosim.results.base import Summarised, record_of
from unosim.results.plots import save_plot
from unosim.store.output_file import OutputFile
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import effect_rows

BLOCKS: dict[str, Callable[[RunRecord], Iterable[Block]]] = {
    "run": run_blocks,
    "match": run_blocks,
    "advise": advice_blocks,
    "compare": lambda record: removal_blocks(record) if record.plan.removals else comparison_blocks(record),
    "sweep": lambda record: sweep_blocks(record, record.view),
    "balance": balance_blocks,
    "worth": worth_blocks,
    "tournament": tournament_blocks,
    "tune": tune_blocks,
    "learn": learn_blocks,
}


def show_results(format: str, results: Summarised, effects: bool, plot: OutputFile | None) -> None:
    record = record_of(results)
    try:
        if effects:
            show(format, effects_blocks(record, record.view), effect_rows(record))
        else:
            show(format, BLOCKS[record.plan.command](record), summary_rows(record))
    finally:  # a pipe that was closed, as by `head`, must not cost the plot
        if plot:
            save_plot(record, plot)
            tell(f"Wrote {printable(str(plot.path))}")
