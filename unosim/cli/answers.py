"""Printing a command's results: as its tables for people, or as its rows for programs."""

from unosim.cli.output import show
from unosim.cli.progress import tell
from unosim.errors import printable
from unosim.reporting.topics.sweep import effects_blocks
from unosim.results.base import Summarised, blocks_of, record_of
from unosim.results.plots import save_plot
from unosim.store.files import OutputFile
from unosim.summaries.commands import summary_rows
from unosim.summaries.sweeps import effect_rows


def show_results(format: str, results: Summarised, effects: bool, plot: OutputFile | None) -> None:
    record = record_of(results)
    try:
        if effects:
            show(format, effects_blocks(record), effect_rows(record))
        else:
            show(format, blocks_of(results), summary_rows(record))
    finally:  # a pipe that was closed, as by `head`, must not cost the plot
        if plot:
            save_plot(record, plot)
            tell(f"Wrote {printable(str(plot.path))}")
