"""Keeping the compiled engine between runs. Left alone, Numba's cache would serve stale code without a word."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import compress
from pathlib import Path
from typing import Any, cast

import llvmlite.binding
import numba
import platformdirs
from numba.core.codegen import get_host_cpu_features

from unosim.engine.compiler.calls import as_words
from unosim.engine.compiler.lowering import OPTIONS, Program, compiling
from unosim.engine.compiler.records import Build
from unosim.errors import notify

ONCE = "This happens once."
UNUSED_SECONDS = 30 * 24 * 3600


class Compiled:
    """An entry point as machine code. It takes records of its own build."""

    def __init__(self, dispatcher: Any) -> None:
        self.dispatcher = dispatcher
        self.run = dispatcher.get_overload(dispatcher.signatures[0])  # it takes addresses, and so is quicker to call

    def __call__(self, *arguments: Any) -> Any:
        return self.run(*as_words(arguments))

    @property
    def address(self) -> int:
        """Other compiled code calls it as a C function here."""
        [overload] = self.dispatcher.overloads.values()
        return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_cfunc_wrapper_name))


def compiled(function: Callable[..., Any], build: Build, name: str = "the engine", is_plain: bool = False) -> Compiled:
    """Take an entry point's machine code from the cache, or else compile it and tell the user its `name`."""
    if numba.config.DISABLE_JIT:
        return cast(Compiled, function)
    program = Program(function, build, name, is_plain)
    folder = cache_folder(program)
    if not _prepare(folder):
        return _compile_without_saving(program, folder)
    if not _is_saved(folder):
        return _compile(program, folder, ONCE)
    try:
        return _compile(program, folder, ONCE)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)  # a file was cut short, which can raise almost anything
        return _compile(program, folder if _prepare(folder) else None, ONCE)


def cache_folder(program: Program) -> Path:
    """Name a folder for the program in this installation and its settings, and then for its code."""
    config = numba.config
    processor = config.CPU_NAME, config.CPU_FEATURES, llvmlite.binding.get_host_cpu_name(), get_host_cpu_features()
    entry = program.entry.__code__.co_filename, program.entry.__qualname__
    setting = repr((entry, sys.version, processor, config.BOUNDSCHECK, int(config.OPT))).encode()
    root = Path(config.CACHE_DIR, "unosim") if config.CACHE_DIR else platformdirs.user_cache_path("unosim")
    return root / f"engine-{_digest(setting)}-{_digest(numba.__version__.encode(), *program.sources())}"


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def _prepare(folder: Path) -> bool:
    """Make the folder, and remove outdated ones. Returns whether it can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f"probe-{os.getpid()}"  # on Windows, `tempfile` all but hangs in a protected folder
        probe.write_bytes(b"")
        probe.unlink(missing_ok=True)
    except OSError:
        return False
    setting = folder.name.rpartition("-")[0]
    for other in folder.parent.glob("engine-*-*"):
        with contextlib.suppress(OSError):  # another run may be removing it too
            outdated = other != folder and other.name.startswith(setting)
            if outdated or time.time() - other.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(other)
    return True


def _is_saved(folder: Path) -> bool:
    return any(folder.glob("*/*.nbc"))


def _compile_without_saving(program: Program, folder: Path) -> Compiled:
    """Numba reads only a cache that it can write, so one that is filled but read-only is used through a copy."""
    why = "No cache folder can be written, so each run does this."
    with contextlib.suppress(Exception), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = list(folder.glob("*/*.nb?"))
        for file in files:
            Path(scratch, file.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(file, Path(scratch, file.parent.name, file.name))
        if files:
            return _compile(program, Path(scratch), why)
    return _compile(program, None, why)


def _compile(program: Program, folder: Path | None, why: str) -> Compiled:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # only while decorating, or the user's own cache would move too
    try:
        dispatcher = numba.njit(cache=folder is not None, **OPTIONS)(program.entry)
    finally:
        numba.config.CACHE_DIR = users_folder
    is_saved = folder is not None and _is_saved(folder)
    if not is_saved:
        decks = list(compress(("large", "two-sided"), (program.build.is_large, program.build.is_two_sided)))
        purpose = f" for {', '.join(decks)} decks" if decks else ""
        notify(f"Compiling {program.name}{purpose}. {why}")
    if not (is_saved and _load_quickly(dispatcher, program.signature)):
        try:
            with compiling():
                dispatcher.compile(program.signature)
        except OSError:
            if not dispatcher.signatures:  # otherwise only the saving failed, as on a full disk
                raise
    dispatcher.disable_compile()
    return Compiled(dispatcher)


def _load_quickly(dispatcher: Any, signature: Any) -> bool:
    """`compile` looks in the cache too, but only after importing all of Numba's library, which doubles the start."""
    from numba.core.compiler_lock import global_compiler_lock

    with global_compiler_lock:
        cached = dispatcher._cache._load_overload(signature, dispatcher.targetctx)  # noqa: SLF001
    if cached:
        dispatcher.add_overload(cached)
    return bool(cached)
