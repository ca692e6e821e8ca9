"""Runs one `airflow` command, having imported first what each process that it forks will need."""

import sys
from importlib import import_module

from ned_ops.garbage import collect_garbage_rarely

_FOR_PARSING = ("ned_ops.orchestration.flow", "ned_ops.orchestration.defaults")

# Seconds of each task's time otherwise. None of them leaves a thread running, so a fork is safe.
_FOR_TASKS = (
    *_FOR_PARSING,
    "airflow.providers.standard.decorators.python",
    "airflow.sdk.execution_time.task_runner",
    "ned_ops.lake.output",
    "ned_ops.lake.tables",
    "ned_ops.quality.validation",
    "ned_ops.readers.batches",
)
PRELOADS = {"dag-processor": _FOR_PARSING, "scheduler": _FOR_TASKS}

if __name__ == "__main__":
    collect_garbage_rarely()

    from airflow.__main__ import main

    for module in PRELOADS.get(sys.argv[1], ()):
        import_module(module)
    main()
