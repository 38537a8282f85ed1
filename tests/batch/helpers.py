import time

import pandas as pd

import unosim
from unosim.results.runs import record_of

PATIENCE = 300  # seconds; only a test that is failing waits so long


class Interruption(Exception):
    pass


def interrupt(*_):
    """As `progress`, ends a run after its first chunk."""
    raise Interruption


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def played(folder):
    """The most games that a job has saved."""
    if not (folder / "manifest.json").exists():
        return 0
    return max(tally.played for tally in record_of(unosim.load(folder)).tallies.values())


def snapshot(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def assert_same(results, expected):
    """Every figure, to the last digit."""
    assert type(results) is type(expected)
    assert_same_frame(results.summary(), expected.summary())
    assert_same_frame(results.histogram("minutes"), expected.histogram("minutes"))
    if record_of(expected).plan.command != "tournament":
        assert_same_frame(results.extremes(), expected.extremes())
    if record_of(expected).plan.saves_games:
        assert_same_frame(results.games(), expected.games())


def assert_same_frame(frame, expected):
    pd.testing.assert_frame_equal(frame, expected, check_exact=True)
