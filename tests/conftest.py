import gc
import io
import os
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from unosim.cli.group import run_command
from unosim.rules.notices import told
from unosim.run import practice, practised

# Left to the end, one of these would keep one process busy and the others idle.
LONGEST = {"test_same_games.py", "test_docs.py", "test_studies.py", "test_signature.py", "test_every_command.py"}

# A shell ignores Ctrl-C in a background job, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in the command. Imports and collection make many objects that last, and each search would visit them.
gc.set_threshold(100_000)


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="Rewrite the snapshots with what the commands print.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests run in one process, so that what they share is made once."""
    items.sort(key=lambda item: item.path.name not in LONGEST)
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}.{item.path.stem}"))
    gc.freeze()


@pytest.fixture
def unosim_cli(tmp_path):
    """Run a command in a scratch folder, in this process. The result is shaped like that of `subprocess.run`."""

    def run(*arguments, env=()):
        typed, out, err = [*map(str, arguments)], io.StringIO(newline=None), io.StringIO(newline=None)
        told.clear()
        settings = patch.dict(os.environ, {"COLUMNS": "80"} | dict(env))
        with chdir(tmp_path), settings, redirect_stdout(out), redirect_stderr(err):
            status = run_command(typed)
        return subprocess.CompletedProcess(typed, status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def unosim_process(tmp_path):
    """Run a command in a process of its own. That costs a second or two, so keep it for what only a process shows."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "unosim", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300, **options)

    return run


@pytest.fixture(autouse=True)
def fresh_notices():
    """A notice that a part changes nothing comes once in a process, and each test stands for a process."""
    told.clear()


@pytest.fixture(autouse=True, scope="session")
def short_practice(tmp_path_factory):
    """`learned` practises only briefly, and so must not use the user's cache."""
    cache = tmp_path_factory.mktemp("learned")
    with patch.object(practice, "MAX_BATCHES", 20), patch.object(practised, "_cache_file", cache.joinpath):
        yield
