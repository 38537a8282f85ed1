"""Write a tiny folder of each kind, with its rows, for later releases to open: python -m tests.batch.keep_folders

Run it once for each new format version. The folders of a version that was released are never written again.
"""

import contextlib
import shutil
from pathlib import Path

import unosim
from tests.batch.helpers import Interruption, interrupt
from unosim.experiments.folder.manifest import FORMAT_VERSION


def main():
    kept = Path(__file__).parent / f"format-{FORMAT_VERSION}"
    kept.mkdir()
    bold = unosim.Strategy(
        "bold", description="Attacks", play=["prefer penalty if hand > 2"], slips={"missed_uno": 0.5}
    )
    seated = {"seats": [("米娅", bold), "casual"], "seating": "shuffle"}
    unosim.simulate("limits.turns=50", **seated, games=40, seed=7, slot=4, save_games=True, out=kept / "run")
    unosim.match("official+partners", players=4, matches=8, out=kept / "match")
    unosim.compare("official", "+stacking", players=2, games=40, out=kept / "compare")
    unosim.sweep("official", toggle=["jump-in"], vary={"deal.cards": [7]}, players=2, games=40, out=kept / "sweep")
    unosim.tournament([bold, "random"], field="casual", players=2, games=40, out=kept / "tournament")
    unosim.simulate(players=[2, 3], games=20, out=kept / "partial")
    with contextlib.suppress(Interruption):
        unosim.simulate(players=[2, 3], games=40, threads=1, out=kept / "partial", progress=interrupt)
    for folder in list(kept.iterdir()):
        shutil.rmtree(folder / ".unosim")
        if not (folder / "summary.csv").exists():
            unosim.load(folder).summary().to_csv(kept / f"{folder.name}.csv", index=False)
    unosim.load(kept / "run").games().to_csv(kept / "games.csv", index=False)


if __name__ == "__main__":
    main()
