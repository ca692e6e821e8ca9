"""The parent of Airflow's processes. It ends them all when its standard input closes, which
happens however its own parent ends, or when one of them cannot start."""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

COMMANDS = {
    "db": ["migrate"],
    "api-server": [],
    "dag-processor": [],
    "scheduler": ["--skip-serve-logs"],  # that server would listen on every address
}
_SETTLED_SECONDS = 120
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":  # a task whose worker dies is then still ours to end
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        migration = _start("db")
        _first_to_end({"db": migration})
        sys.exit("db" if migration.returncode else _keep_running())
    finally:
        _end_descendants()


def _keep_running() -> str:
    """Restarts a component that crashes, unless it has only just started. Then, gives its name."""
    processes = {name: _start(name) for name in COMMANDS if name != "db"}
    started = dict.fromkeys(processes, time.monotonic())
    while True:
        name = _first_to_end(processes)
        if time.monotonic() - started[name] < _SETTLED_SECONDS:
            return name
        processes[name], started[name] = _start(name, mode="ab"), time.monotonic()


def _start(name: str, mode: str = "wb") -> subprocess.Popen[bytes]:
    command = [name, *COMMANDS[name]]
    with (Path(os.environ["AIRFLOW_HOME"]) / "logs" / f"{name}.log").open(mode) as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "ned_ops.orchestration.embedded.component", *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _first_to_end(processes: dict[str, subprocess.Popen[bytes]]) -> str:
    """Exits instead if we are told to stop."""
    while not select.select([sys.stdin], [], [], 0.2)[0]:
        for name, process in processes.items():
            if process.poll() is not None:
                return name
    sys.exit()


def _end_descendants() -> None:
    """Tasks are killed outright: the lake is safe from that, and Airflow then tries them again,
    whereas it fails for good a task that is asked to stop."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    me = psutil.Process()
    components, everyone = me.children(), me.children(recursive=True)
    for process in everyone:
        with suppress(psutil.NoSuchProcess):
            process.terminate() if process in components else process.kill()
    psutil.wait_procs(components, timeout=8)
    for _ in range(10):
        left = me.children(recursive=True)
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, timeout=1)


if __name__ == "__main__":
    main()
