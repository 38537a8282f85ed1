"""The requests of the kept folders. `python tests/batch/kept.py FOLDER [NAME...]` writes them there.

Run it once for each release, with that release installed. A release's folders are never written again.
"""

import contextlib
import shutil
import sys
from pathlib import Path

import unosim

BOLD = unosim.Strategy("bold", description="Attacks", play=["prefer penalty if hand > 2"], slips={"missed_uno": 0.5})
SEATED = {"seats": [("米娅", BOLD), "expert"], "seating": "shuffle", "seed": 7, "slot": 4, "save_games": True}
GRID = {"toggle": ["jump-in"], "vary": {"deal.cards": [5]}}
OWN_CARDS = {
    "extends": "official",
    "cards": {"gift": {"black": False, "does": ["give 2 to chosen"]}, "7": {"does": ["penalty 3"]}},
    "deck": {"gift": 1},
}
UNEVEN = {"seats": "mia=novice,dad=expert", "handicap": {"mia": -2}, "drama": True, "save_games": True}
COUNT = 40
REQUESTS = {
    "run": lambda n, **more: unosim.simulate("limits.turns=50", **SEATED, games=n, **more),
    "match": lambda n, **more: unosim.match("official+partners", players=4, matches=n, **more),
    "compare": lambda n, **more: unosim.compare("official", "+stacking", players=2, games=n, **more),
    "sweep": lambda n, **more: unosim.sweep("official", **GRID, players=2, games=n, **more),
    "tournament": lambda n, **more: unosim.tournament([BOLD, "novice"], field="casual", players=2, games=n, **more),
    "precision": lambda n, **more: unosim.simulate(players=2, precision="turns=0.7%", games=500 * n, **more),
    "partial": lambda n, **more: unosim.simulate(players=[2, 3], games=n, save_games=True, threads=1, **more),
    "worth": lambda n, **more: unosim.worth(OWN_CARDS, players=2, games=10 * n, **more),
    "handicap": lambda n, **more: unosim.simulate("no-mercy", **UNEVEN, games=n, **more),
    "two-sided": lambda n, **more: unosim.simulate("flip", players=3, games=n, save_games=True, **more),
    "blank-cards": lambda n, **more: unosim.simulate("official+deck-112", players=2, games=n, **more),
}
TABLES = {"partial": "summary", "run": "games", "handicap": "games", "sweep": "effects"}
"""What else is kept of a folder, beside it."""


def _interrupt(*_):
    raise KeyboardInterrupt


def keep(kept, names):
    kept.mkdir()
    for name in names:
        with contextlib.suppress(KeyboardInterrupt):
            REQUESTS[name](COUNT, out=kept / name, progress=_interrupt if name == "partial" else None)
        shutil.rmtree(kept / name / ".unosim")
        if table := TABLES.get(name):
            getattr(unosim.load(kept / name), table)().to_csv(kept / f"{name}-{table}.csv", index=False)


if __name__ == "__main__":
    keep(Path(sys.argv[1]), sys.argv[2:] or REQUESTS)
