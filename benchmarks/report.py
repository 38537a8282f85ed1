"""How long a default report on one rule set takes, over a default `unosim run`."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

MOST = 3


def seconds(*arguments: str | Path) -> float:
    """The whole command, with its start."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "unosim", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


@click.command()
@click.argument("rules", default="tang")
@click.option("--rounds", default=3, show_default=True, help="The ratio is the median of this many.")
def main(rules: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = "report", rules, "--out", Path(scratch, "report.html")
        seconds(*report, "--games", "100")  # compiles the engine, and lets matplotlib find its fonts
        pairs = [(seconds(*report), seconds("run", rules)) for _ in range(rounds)]
    ratio = statistics.median(reporting / running for reporting, running in pairs)
    reporting, running = map(statistics.median, zip(*pairs, strict=True))
    print(f"report {reporting:.1f} s, run {running:.1f} s, median of {rounds}")
    print(f"report / run: {ratio:.2f}  (aim: {MOST} or less)")


if __name__ == "__main__":
    main()
