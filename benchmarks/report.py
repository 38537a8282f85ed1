"""How long a default report takes, practice included, over a default `unosim run`."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import click

from benchmarks.processes import command

NEW_DECK = """extends = "official"
cards.twist = { black = true, does = ["swap hands", "others draw 1"] }
deck.twist = 3
"""


@click.command()
@click.option("--rounds", default=3, show_default=True, help="Each ratio is the median of this many.")
def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        page, deck = Path(scratch, "report.html"), Path(scratch, "ours.toml")
        deck.write_text(NEW_DECK)
        command("report", "--out", page, "--games", "100")  # compiles the engine, and lets matplotlib find its fonts
        command("learn", "--games", "100")

        def seconds(rules: str) -> tuple[float, float]:
            shutil.rmtree(Path(scratch, "unosim", "learned"), ignore_errors=True)
            return command("report", rules, "--out", page).seconds, command("run", rules).seconds

        for name, rules in (("tang", "tang"), ("a new deck", str(deck))):
            pairs = [seconds(rules) for _ in range(rounds)]
            ratio = statistics.median(reporting / running for reporting, running in pairs)
            reporting, running = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name}: report {reporting:.1f} s, run {running:.1f} s, report / run {ratio:.2f}", flush=True)


if __name__ == "__main__":
    main()
