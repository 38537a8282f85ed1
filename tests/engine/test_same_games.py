"""Game i of a job is the same game however it is played, and no other job's."""

import multiprocessing
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

import numba
import numpy as np
import pytest
from numba.core import event

import unosim
from tests.engine.audit import played
from tests.engine.extremes import EXTREME_DECKS
from tests.engine.fingerprint import (
    advise,
    build_of_job,
    compile_fewer_builds,
    digest,
    event_counts,
    floats_in,
    lines_with_floats,
    plain_trials,
    plain_turn,
    tallies,
    trials_of,
)
from tests.engine.random_jobs import job_of, random_job
from tests.engine.tabletop import uncompiled
from unosim.engine.compiler.records import Build
from unosim.engine.series import play_series
from unosim.engine.table.events import EventKind
from unosim.engine.tallies.sheet import MAX_AT_ONCE
from unosim.run.chunk import Order, WatchedGame, play_chunk, table_for
from unosim.run.machine_code import engine, engine_for

MAX_PLAIN_INSTRUCTIONS = 1280  # a tenth above what it has


@contextmanager
def process_with(**settings):
    """Yields a way to call a function in a new process that has these settings."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with patch.dict(os.environ, settings):
            pool.submit(int).result()  # this starts it
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


@pytest.mark.slow
def test_a_generic_processor_plays_the_same_games_with_no_index_out_of_bounds_and_no_float():
    """Two builds have every kernel, and each size of every array. The other two are checked uncompiled."""
    builds = Build.SMALL, Build.TWO_SIDED, Build.LARGE_TWO_SIDED
    trials, seeds = trials_of(*builds), [seed for seed in range(100, 150) if build_of_job(random_job(seed)) in builds]
    with process_with(NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0", NUMBA_CPU_NAME="generic") as call:
        call(compile_fewer_builds)
        assert call(tallies, trials) == tallies(trials)
        assert call(event_counts, trials) == event_counts(trials)
        assert call(floats_in, Build.SMALL) == call(floats_in, Build.LARGE_TWO_SIDED) == []
        assert call(advise, seeds) > 5


@pytest.mark.slow
def test_the_plain_turn_stays_lean():
    """Speed is guarded by the code, since a clock would be too noisy. A generic processor's is the same everywhere."""
    with process_with(NUMBA_CPU_NAME="generic") as call:
        assert call(tallies, plain_trials()) == tallies(plain_trials())
        plain = call(plain_turn)
    assert plain["calls"] == ["_follow_lines", "_note_restricted", "_reshuffle", "challenge", "go_out"]
    assert plain["slow"] == []
    assert plain["instructions"] <= MAX_PLAIN_INSTRUCTIONS


def test_the_plain_engine_plays_the_games_of_the_full_one():
    full, trials = engine(Build.SMALL, play_series), plain_trials()
    assert all(engine_for(table_for(job)) is not full for job, _ in trials)
    plain = tallies(trials)
    with patch("unosim.run.chunk.engine_for", return_value=full):
        assert tallies(trials) == plain


def test_a_float_among_set_operations_would_be_seen():
    def mixed(mask, times):
        for _ in range(times):
            mask = times
        return mask

    assert lines_with_floats(numba.njit("int64(uint64, int64)")(mixed))


@pytest.mark.filterwarnings("error")  # NumPy warns where a small integer overflows
@pytest.mark.parametrize("first", range(0, 60, 20))
def test_the_uncompiled_kernels_play_the_same_games(first):
    games = (WatchedGame(random_job(seed), seed) for seed in range(first, first + 20))
    short_games = [game for game in games if game.table.event_count < 1000]
    assert len(short_games) >= 10
    for game in short_games:
        events, tally = list(game.events()), digest(played(game.job, 1, game.number).tally)
        with uncompiled():
            assert list(WatchedGame(game.job, game.number).events()) == events
            assert digest(played(game.job, 1, game.number).tally) == tally


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXTREME_DECKS)
def test_no_index_of_the_uncompiled_kernels_is_too_large_for_an_extreme_deck(name):
    tally = digest(played(EXTREME_DECKS[name], 1).tally)
    with uncompiled():
        assert digest(played(EXTREME_DECKS[name], 1).tally) == tally


@pytest.mark.parametrize("matches", [False, True])
def test_a_game_does_not_depend_on_those_played_before_it(matches):
    for seed in range(40):
        job, tallies, start = random_job(seed, matches), [], 0
        while start < 6:
            chunk = play_chunk(Order(job, start, 6, max_work=1))
            tallies, start = [*tallies, chunk.tally], chunk.end
        assert len(tallies) == 6
        assert digest(sum(tallies[1:], tallies[0])) == digest(played(job, 6).tally)


def test_a_chunk_longer_than_one_sheet():
    job = job_of("tang+deal.cards=1", "casual", 2)
    whole, tail = played(job, MAX_AT_ONCE + 50), played(job, 100, MAX_AT_ONCE - 50)
    assert np.array_equal(whole.games[-100:], tail.games)
    assert digest(whole.tally) == digest(played(job, MAX_AT_ONCE - 50).tally + tail.tally)


@pytest.mark.parametrize(("play", "size"), [("simulate", {"games": 60_000}), ("match", {"matches": 6000})])
def test_any_thread_count_gives_the_same_figures(play, size):
    options = {"seats": "novice,casual,random", "seating": "shuffle", "seed": 5, **size}
    one, *others = (getattr(unosim, play)("tang+jump-in", threads=n, **options).summary() for n in (1, 2, 7))
    assert all(one.equals(other) for other in others)


def test_neighbouring_seeds_and_game_numbers_share_no_deals():
    deals = Counter(
        tuple(event for event in WatchedGame(job, number).events() if event.kind == EventKind.DEALT)
        for seed in (0, 1, 2, 3, 2**32, 2**32 + 1, 2**63 - 2, 2**63 - 1)
        for job in [job_of("tang+limits.turns=1", "casual", 3, seed)]
        for number in (*range(30), 2**32, 2**32 + 1, 10**12 - 1)
    )
    assert set(deals.values()) == {1}


def test_neighbouring_seeds_share_no_games_further_on():
    """Games of ten seats are so varied that their counts alone nearly tell them apart."""
    games = np.concatenate([played(job_of("tang+seven-zero", "random", 10, seed), 5000).games for seed in range(4)])
    assert len(np.unique(games, axis=0)) > 0.999 * len(games)


def test_a_change_of_rules_cards_or_script_compiles_nothing():
    engines = [engine(build, play_series) for build in Build] + [engine(Build.SMALL, play_series, is_plain=True)]
    with event.install_recorder("numba:compile") as compilations:
        for seed in range(20):
            played(random_job(seed, matches=seed % 4 == 0), 1)
            WatchedGame(random_job(seed), 0)
    assert not compilations.buffer
    assert [len(compiled.dispatcher.signatures) for compiled in engines] == [1] * len(engines)
