import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_brings_its_configs_and_templates(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    program = """
import unosim
print(unosim.__file__)
played = unosim.simulate("official+jump-in", players=2, strategy="expert", games=20)
unosim.report(played, out="report.html")
"""
    settings = {"PYTHONPATH": str(tmp_path / "site")}
    told = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | settings, text=True)
    assert told.startswith(str(tmp_path / "site"))
    assert "official+jump-in" in (tmp_path / "report.html").read_text(encoding="utf-8")
