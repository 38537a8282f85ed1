"""Rebuilds reports/. The same release gives the same bytes."""

import argparse
import logging
import shutil
import sys
import tempfile
from pathlib import Path

import matplotlib.style

import unosim
from analysis import balance, conventions, editions, house_rules, practice, skill
from analysis.page import STYLE, bullets

STUDIES = (balance, conventions, house_rules, skill, editions, practice)
REPORTS = Path(__file__).resolve().parents[1] / "reports"


def rebuild(folder: Path, scale: float) -> None:
    """Replaces all that the folder holds, but only once every study is done."""
    index = [
        "# Studies",
        f"What unosim {unosim.__version__} finds in UNO. Each study is a short pandas program in "
        "[analysis/](../analysis), and `make reports` plays them all again. Every finding is made from the figures. "
        "The players are [scripts](../docs/strategies.md), so your own table may differ.",
    ]
    with tempfile.TemporaryDirectory() as scratch, matplotlib.style.context(STYLE, after_reset=True):
        fresh = Path(scratch, "reports")
        fresh.mkdir()
        for study in STUDIES:
            print(f"Playing {study.__name__}", file=sys.stderr)
            page = study.study(fresh, scale)
            page.save()
            index += [f"## [{page.title}]({page.name}.md)", page.scope, bullets(page.findings[:3]), page.images[0]]
        (fresh / "README.md").write_text("\n\n".join(index) + "\n", encoding="utf-8", newline="\n")
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(fresh, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m analysis", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="the part of the games to play: 0.01 for a quick look")
    scale = parser.parse_args().scale
    if not 0 < scale <= 100:
        parser.error("--scale must be above 0 and at most 100")
    logging.getLogger("unosim").setLevel(logging.ERROR)  # the pages tell of games that nobody won
    rebuild(REPORTS, scale)
