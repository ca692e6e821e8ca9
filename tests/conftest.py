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
