"""The ways in which Numba's cache serves stale code or fails, tried on a tiny package that is laid out like unosim."""

import importlib
import os
import subprocess
import sys
import time
from pathlib import Path

import numba
import pytest

from unosim.engine.compiler import cache, lowering
from unosim.engine.compiler.records import Build, blank

FILES = {
    "__init__.py": "",
    "cards/__init__.py": "BONUS = 1\nSLOTS = 2\nMESSAGE = 'Hello'\n",
    "engine/__init__.py": "",
    "engine/helper.py": """
from unosim.engine.compiler.kernels import kernel

@kernel
def scaled(number: int) -> int:
    return number * 10
""",
    "engine/entry.py": """
from typing import Annotated

from toy.cards import BONUS, SLOTS
from toy.engine.helper import scaled
from unosim.engine.compiler.kernels import cold_kernel
from unosim.engine.compiler.records import Array, Mask, Record
from unosim.engine.compiler.bits import count, only_card

class Box(Record):
    slots: Annotated[Array[int], SLOTS]
    beyond: int
    members: Mask

def play(number: int) -> int:
    return scaled(number) + BONUS

@cold_kernel
def slot(box: Box, place: int) -> int:
    return box.slots[place]

@cold_kernel
def size(box: Box) -> int:
    return count(~box.members | only_card(3))

def measure(box: Box) -> int:
    return size(box)

def look(box: Box, place: int) -> int:
    return slot(box, place)
""",
}


class Toy:
    def __init__(self, folder):
        self.sources, self.cache = folder / "toy", folder / "cache"
        for name, text in FILES.items():
            (self.sources / name).parent.mkdir(exist_ok=True)
            (self.sources / name).write_text(text)

    def forget(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]

    def entry(self, name):
        """As a new run would find it."""
        self.forget()
        importlib.invalidate_caches()
        return getattr(importlib.import_module("toy.engine.entry"), name)

    def load(self):
        return cache.compiled(self.entry("play"), Build.SMALL)

    def folder_of(self, name):
        return cache.cache_folder(lowering.Program(self.entry(name), Build.SMALL))

    def edit(self, name, old, new):
        path = self.sources / name
        path.write_text(path.read_text().replace(old, new))

    def folders(self):
        return list(self.cache.glob("unosim/*"))


@pytest.fixture
def toy(tmp_path, monkeypatch):
    toy = Toy(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    # Numba reads its settings again when the environment has changed.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(toy.cache))
    numba.config.reload_config()
    yield toy
    toy.forget()
    monkeypatch.undo()
    numba.config.reload_config()


def was_cached(compiled):
    dispatcher = compiled.dispatcher
    return bool(dispatcher.signatures) and not dispatcher.stats.cache_misses


def test_a_second_run_compiles_nothing_and_says_nothing(toy, caplog):
    assert not was_cached(toy.load())
    again = toy.load()
    assert (was_cached(again), again(2)) == (True, 21)
    assert caplog.text.count("Compiling") == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [("cards/__init__.py", "BONUS = 1", "BONUS = 2", 22), ("engine/helper.py", "10", "30", 61)],
)
def test_a_change_in_another_file_is_noticed_and_the_old_folder_removed(toy, name, old, new, result):
    assert toy.load()(2) == 21
    [before] = toy.folders()
    toy.edit(name, old, new)
    assert toy.load()(2) == result
    [after] = toy.folders()
    assert after != before


@pytest.mark.parametrize(("old", "new", "compiles_again"), [("Hello", "Hi", False), ("SLOTS = 2", "SLOTS = 3", True)])
def test_outside_the_engine_only_what_kernels_read_is_part_of_the_key(toy, old, new, compiles_again):
    before = toy.folder_of("measure")
    toy.edit("cards/__init__.py", old, new)
    assert (toy.folder_of("measure") != before) == compiles_again


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [(numba, "__version__", "0.1"), (numba.config, "CPU_NAME", "other"), (numba.config, "BOUNDSCHECK", 7)],
)
def test_numbas_version_and_settings_are_part_of_the_key(toy, monkeypatch, owner, name, value):
    before = toy.folder_of("play")
    monkeypatch.setattr(owner, name, value)
    assert toy.folder_of("play") != before


def test_another_processor_of_the_same_name_says_that_it_compiles(toy, monkeypatch, caplog):
    toy.load()
    monkeypatch.setattr(cache, "get_host_cpu_features", lambda: "+sse2")
    toy.load()
    assert (caplog.text.count("Compiling"), len(toy.folders())) == (2, 2)


def test_bounds_checks_are_noticed_and_reach_into_kernels(toy):
    program = (
        "from toy.engine.entry import Box, look;"
        "from unosim.engine.compiler.cache import compiled; from unosim.engine.compiler.records import Build, blank;"
        "print(compiled(look, Build.SMALL)(blank(Box), 2))"
    )

    def run(checks):
        settings = os.environ | {"NUMBA_BOUNDSCHECK": checks}
        command = [sys.executable, "-c", program]
        return subprocess.run(command, cwd=toy.sources.parent, env=settings, capture_output=True, text=True)

    assert run("0").stdout == "0\n"
    assert "IndexError" in run("1").stderr


def test_a_folder_long_unused_is_removed_and_another_installations_is_kept(toy):
    old, recent, foreign = (toy.cache / "unosim" / name for name in ("engine-a-1", "engine-b-1", "notes"))
    for folder in (old, recent, foreign):
        folder.mkdir(parents=True)
    for folder in (old, foreign):
        os.utime(folder, (0, time.time() - 2 * cache.UNUSED_SECONDS))
    toy.load()
    assert (old.exists(), recent.exists(), foreign.exists()) == (False, True, True)


def test_the_cache_of_the_users_own_code_does_not_move(toy):
    toy.load()
    assert str(toy.cache) == numba.config.CACHE_DIR
    users = numba.njit(cache=True)(sys.modules["toy.engine.helper"].scaled)
    assert Path(users.stats.cache_path).parent == toy.cache


def test_an_unwritable_folder_means_no_cache_rather_than_an_unkeyed_one(toy, caplog):
    toy.cache.write_text("A file is in the way, which stops root too.")
    assert toy.load()(2) == 21
    assert "No cache folder" in caplog.text
    assert not list(toy.sources.parent.rglob("*.nb?"))
    toy.edit("cards/__init__.py", "BONUS = 1", "BONUS = 2")
    assert toy.load()(2) == 22


@pytest.mark.parametrize("kind", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_compiled_again(toy, kind, share):
    toy.load()
    [file] = toy.cache.rglob(kind)
    os.truncate(file, int(file.stat().st_size * share))
    assert toy.load()(2) == 21
    assert was_cached(toy.load())


def test_a_function_has_one_signature_and_so_one_file(toy):
    play = toy.load()
    assert play(True) == 11
    assert len(play.dispatcher.signatures) == len(list(toy.cache.rglob("*.nbc"))) == 1


def test_builds_in_one_process_each_run_their_own_code(toy):
    entry = importlib.import_module("toy.engine.entry")
    for _ in ("compiled", "from the cache"):
        sizes = [cache.compiled(entry.measure, build)(blank(entry.Box, build)) for build in Build]
        assert sizes == [64, 64, 128, 128]


def test_a_filled_cache_that_cannot_be_written_is_used(toy, monkeypatch, caplog):
    toy.load()
    caplog.clear()
    monkeypatch.setattr(cache, "_prepare", lambda folder: False)  # root may write anywhere
    again = toy.load()
    assert (was_cached(again), again(2), caplog.text) == (True, 21, "")
