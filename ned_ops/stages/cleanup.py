"""Removes what a finished job no longer needs. A failed one keeps its receipts, to resume from."""

from ned_ops.lake.files import files_of
from ned_ops.lake.receipts import receipt_path
from ned_ops.stages.stage import Run


def close_job(run: Run) -> None:
    job, storage = run.job, run.storage
    storage.delete(receipt_path(key) for key in job.receipts)
    storage.delete(file.path for file in files_of(job.tables) if file.path.startswith("scratch/"))
    leave_job(run)


def leave_job(run: Run) -> None:
    """Tell vacuum that the job is no longer running."""
    run.storage.delete(entry.path for entry in run.storage.entries(f"jobs/{run.job.id}"))
