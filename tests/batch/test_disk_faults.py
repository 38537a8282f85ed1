"""Faults of other systems, injected here."""

import errno
from pathlib import Path

import pytest

import unosim
from tests.batch.helpers import assert_same
from unosim.store import files, saver

OUT = Path("out")


@pytest.fixture
def hold_open(monkeypatch):
    """As on Windows, a file that a reader has open cannot be replaced."""
    refusals, replace = {}, Path.replace

    def refusing(draft, target):
        if refusals.get(target.name):
            refusals[target.name] -= 1
            raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files, "RETRY_PAUSES", (0, 0))
    return refusals


def test_a_reader_only_delays_a_save(hold_open, monkeypatch, caplog):
    monkeypatch.setattr(saver, "SECONDS_BETWEEN_SAVES", 0)
    hold_open.update({"manifest.json": 2, "summary.csv": 2, "jobs-000000.parquet": 7})
    unosim.simulate(games=100, threads=1, out=OUT)
    assert not any(hold_open.values())
    assert caplog.text.count("Cannot save to") == 1
    assert_same(unosim.load(OUT), unosim.simulate(games=100))


def test_a_file_that_stays_open_is_named(hold_open):
    hold_open["summary.csv"] = 99
    with pytest.raises(OSError, match=r"`summary\.csv`, which another program may have open"):
        unosim.simulate(players=2, games=100, out=OUT)
    assert unosim.load(OUT).complete
