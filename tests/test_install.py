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


def install(package, site):
    options = ["--python", sys.executable, "--no-deps", "--target", site]
    subprocess.run([*UV, "pip", "install", *options, package], check=True)
    return site


def build(source, folder):
    subprocess.run([*UV, "build", "--wheel", "-o", folder, source], check=True)
    return install(*folder.glob("*.whl"), folder / "site")


def test_a_wheel_runs_the_main_job(tmp_path):
    site = build(ROOT, tmp_path)

    def python(*arguments):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=env, text=True
        )

    dags = Path(python("-c", "import ned_ops.resources as r; print(r.DAGS)").strip())
    assert dags.is_relative_to(site)
    assert (dags / "ned_ops_ingest.py").exists()
    crawl = write(tmp_path / "crawl.jsonl", pages([0, 1]))
    python(site / "bin" / "ned-ops", "run", crawl, "--lake", "lake", "--workers", "1")
    assert (
        json.loads(python("-m", "ned_ops", "status", "--lake", "lake", "--json"))["mentions"] == 30
    )


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_git_url_installs_the_same_files_as_a_wheel(tmp_path):
    def files(site):
        found = (path for path in (site / "ned_ops").rglob("*") if path.is_file())
        return {path.relative_to(site): path.read_bytes() for path in found}

    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    from_git = files(install(f"git+{ROOT.as_uri()}", tmp_path / "git"))
    assert from_git == files(build(tmp_path / "clone", tmp_path / "wheel"))
    assert Path("ned_ops/methods/adaptive/data/model.json") in from_git
