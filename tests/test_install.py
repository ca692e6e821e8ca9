"""Installed outside the checkout, the package has all that it needs for the main job."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpus import pages, write

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed_from(source, tmp_path):
    if source == "wheel":
        subprocess.run([*UV, "build", "--wheel", "-o", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target", site]
    subprocess.run([*UV, *install, package], check=True)

    def python(*arguments):
        # Interpreted kernels spare the test a compilation, which other tests cover.
        env = os.environ | {"PYTHONPATH": str(site), "NUMBA_DISABLE_JIT": "1"}
        command = [sys.executable, "-W", "ignore", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    dags = Path(python("-c", "import ned_ops.resources as r; print(r.DAGS)").strip())
    assert dags.is_relative_to(site)
    assert (dags / "ned_ops_ingest.py").exists()
    crawl = write(tmp_path / "crawl.jsonl", pages([0, 1]))
    python(site / "bin" / "ned-ops", "run", crawl, "--lake", "lake", "--workers", "1")
    assert (
        json.loads(python("-m", "ned_ops", "status", "--lake", "lake", "--json"))["mentions"] == 30
    )
