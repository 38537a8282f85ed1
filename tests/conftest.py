import subprocess
import sys

import pytest


@pytest.fixture
def unosim_cli(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "unosim", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300, **options)

    return run
