import subprocess
import sys

import pytest

import unosim

OFTEN = "from unosim.store import saver; saver.SECONDS_BETWEEN_SAVES = 0.02"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def spawn():
    """Start Python in the background. Whatever is left of it is killed after the test."""
    processes = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        processes.append(subprocess.Popen([sys.executable, *map(str, arguments)], **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def start_unosim(spawn):
    """Start the command, saving often so that short runs have many moments. `setup` is Python that runs first."""
    unosim.simulate(games=1)  # so that no process has to compile it

    def start(*arguments, setup="", **options):
        # A shell's background job inherits an ignored SIGINT.
        hears = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        return spawn("-c", f"{hears}\n{OFTEN}\n{setup}\nfrom unosim.cli import main; main()", *arguments, **options)

    return start
