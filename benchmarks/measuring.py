"""What one `ned-ops` command costs."""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

# A child's ru_maxrss starts at its parent's, so the command reports its own high-water mark.
_REPORTING = """
import atexit, sys, time
from ned_ops.cli import main
peak = lambda: next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
atexit.register(lambda: print(time.process_time(), peak(), file=sys.stderr))
main()
"""


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, of its main process
    megabytes: float  # the most that was resident there at once, in MiB
    output: str


def measure(*arguments: object) -> Cost:
    """Linux only."""
    began = time.perf_counter()
    command = [sys.executable, "-c", _REPORTING, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    cpu, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(time.perf_counter() - began, cpu, kilobytes / 1024, done.stdout)


def in_own_process(function: Callable[..., None], *arguments: object) -> None:
    """For preparing large inputs, so that their memory is free again afterwards."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(function, arguments)
