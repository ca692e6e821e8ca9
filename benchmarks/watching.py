"""What a command costs, with all the processes that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Watched(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float  # of the largest process


def watch(*command: object) -> Watched:
    began, before, peak = time.perf_counter(), os.times(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return Watched(time.perf_counter() - began, cpu, peak / 2**20)


def ned_ops(*arguments: object) -> Watched:
    return watch(sys.executable, "-m", "ned_ops", *arguments)
