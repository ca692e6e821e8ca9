"""Runs one `airflow` command, having loaded first what each process that it forks will need."""

import sys
from importlib import import_module

from ned_ops.garbage import collect_garbage_rarely

_FOR_PARSING = ("ned_ops.orchestration.flow", "ned_ops.orchestration.defaults")
_FOR_TASKS = (
    "airflow.providers.standard.decorators.python",
    "airflow.sdk.execution_time.task_runner",
    "ned_ops.lake.output",
    "ned_ops.lake.tables",
    "ned_ops.quality.validation",
    "ned_ops.readers.batches",
)


def preload(command: str) -> None:
    """Seconds of each task's time otherwise. It must leave no thread running, as forks follow."""
    if command in ("dag-processor", "scheduler"):
        for module in _FOR_PARSING:
            import_module(module)
    if command == "scheduler":
        import numba

        for module in _FOR_TASKS:
            import_module(module)
        numba.njit(lambda: 0)()  # starts the compiler, which even a cached kernel needs


if __name__ == "__main__":
    collect_garbage_rarely()

    from airflow.__main__ import main

    preload(sys.argv[1])
    main()
