import pytest

from tests.console.hosting import Console


@pytest.fixture
def console(lake):
    with Console(lake) as console:
        yield console
    console.watcher.close()
