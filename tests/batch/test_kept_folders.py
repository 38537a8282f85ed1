"""Folders that an earlier release wrote must open, and give their rows. A later release may give more."""

import io
from pathlib import Path

import pandas as pd
import pytest

import unosim

KEPT = Path(__file__).parent / "format-1"
NAMING = ["rules", "players", "lineup", "strategy", "field", "metric", "group", "game"]


def assert_has_the_rows(frame, path):
    found, expected = (pd.read_csv(it, dtype={"group": str}) for it in (io.StringIO(frame.to_csv()), path))
    naming = [name for name in NAMING if name in expected]
    assert len(expected)
    pd.testing.assert_frame_equal(expected[naming].merge(found, how="left")[expected.columns], expected, rtol=1e-9)


@pytest.mark.parametrize("kind", ["run", "match", "compare", "sweep", "tournament"])
def test_a_complete_folder(kind):
    results = unosim.load(KEPT / kind)
    assert results.complete
    assert_has_the_rows(results.summary(), KEPT / kind / "summary.csv")


def test_a_partial_folder():
    results = unosim.load(KEPT / "partial")
    assert not results.complete
    assert_has_the_rows(results.summary(), KEPT / "partial.csv")


def test_saved_games():
    assert_has_the_rows(unosim.load(KEPT / "run").games(), KEPT / "games.csv")


def test_a_sweep_still_has_its_effects():
    assert "jump-in" in set(unosim.load(KEPT / "sweep").effects()["change"])
