import itertools
import os

import pytest
from hypothesis import HealthCheck, settings

from ned_ops import Lake
from tests import corpus

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("NED_OPS_")]:
    del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker: a file's, or all that share Airflow."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            shared = "airflow" in item.fixturenames
            item.add_marker(pytest.mark.xdist_group("airflow" if shared else item.path.stem))


@pytest.fixture
def lake(tmp_path):
    return Lake(tmp_path / "lake")


@pytest.fixture
def add(lake, tmp_path):
    """Runs documents as a crawl, with the method whose answers a test can foresee."""
    files = itertools.count()

    def add(documents, crawl="2026-01", into=lake, **settings):
        path = corpus.write(tmp_path / f"crawl-{next(files)}.jsonl", documents)
        return into.run(path, crawl, settings={"method": "linkgraph", "workers": 1} | settings)

    return add
