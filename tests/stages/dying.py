"""Runs a job in a process that SIGKILLs itself at one of its writes to the lake."""

import os
import signal
from contextlib import contextmanager

import ned_ops.quality.validation  # noqa: F401 (loaded once, before the processes fork)
from ned_ops import Lake
from ned_ops.lake.storage import Storage

SETTINGS = {"method": "linkgraph", "workers": 1, "part_size": 5, "shards": 2}


def job(url, path):
    lake = Lake(url)
    lake.run(path, "2026-02", settings=SETTINGS)
    lake.vacuum(keep=1, days=0, job_hours=0)


@contextmanager
def at_each_moment(action):
    """A moment is the middle of a file, or just before or after a file is named or deleted."""
    writing, create, delete = Storage.writing, Storage.create, Storage.delete

    @contextmanager
    def interrupted_writing(self, path, durable=True):
        with writing(self, path, durable) as file:
            yield file
            action(path)

    def interrupted_create(self, path, value):
        action(path)
        made = create(self, path, value)
        action(path)
        return made

    def interrupted_delete(self, paths):
        for path in paths:
            action(path)
            delete(self, [path])

    Storage.writing, Storage.create = interrupted_writing, interrupted_create
    Storage.delete = interrupted_delete
    try:
        yield
    finally:
        Storage.writing, Storage.create, Storage.delete = writing, create, delete


def die_at(moment, url, path):
    seen = iter(range(10**9))
    with at_each_moment(lambda _: next(seen) == moment and os.kill(os.getpid(), signal.SIGKILL)):
        job(url, path)
