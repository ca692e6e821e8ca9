"""The parent of Airflow's processes. It ends them all when its standard input closes, which
happens however its own parent ends, or when one of them fails."""

import ctypes
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

COMPONENTS = (["api-server"], ["dag-processor"], ["scheduler", "--skip-serve-logs"])
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":  # a task whose worker dies is then still ours to end
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        migration = _start(["db", "migrate"])
        if _watch({"db": migration}) and migration.returncode:
            sys.exit("db")
        if migration.returncode == 0:
            sys.exit(_watch({command[0]: _start(command) for command in COMPONENTS}))
    finally:
        _end_descendants()


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    with (Path(os.environ["AIRFLOW_HOME"]) / "logs" / f"{command[0]}.log").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "ned_ops.orchestration.embedded.component", *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _watch(processes: dict[str, subprocess.Popen[bytes]]) -> str | None:
    """The name of the first to end, or None if we are told to stop."""
    while not select.select([sys.stdin], [], [], 0.2)[0]:
        for name, process in processes.items():
            if process.poll() is not None:
                return name
    return None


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
