"""Runs jobs on this machine: the same steps as the DAGs, with a process pool for the tasks."""

from contextlib import suppress
from functools import partial
from typing import Self

from ned_ops.errors import LakeError
from ned_ops.lake.jobs import Change
from ned_ops.lake.releases import RaceLost, Release, current_number
from ned_ops.lake.storage import Storage
from ned_ops.progress import Progress
from ned_ops.settings import Settings
from ned_ops.stages.cleanup import close_job, leave_job
from ned_ops.stages.pool import Pool, count_workers
from ned_ops.stages.resolve import begin_resolve, publish_release
from ned_ops.stages.stage import Run
from ned_ops.stages.steps import Step, advance, run_task


class LocalRunner:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.warnings: list[str] = []
        self._pool = Pool(count_workers(settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def complete(self, run: Run) -> Run:
        """Take a job through all its stages and gates."""
        try:
            while (step := advance(run, self.progress)).stage:
                self._do_tasks(run, step)
        except BaseException:
            with suppress(OSError):
                leave_job(run)
            raise
        self.warnings += run.job.warnings
        for warning in run.job.warnings:
            self.progress.warn(warning)
        return run

    def resolve(self, storage: Storage, change: Change) -> Release | None:
        """Publish the change, on top of whatever others publish meanwhile. None: no need to."""
        while run := begin_resolve(storage, self.settings, change):
            try:
                return publish_release(self.complete(run))
            except RaceLost, LakeError:
                # The winner of a race may also have cleared away files that both jobs shared.
                if current_number(storage) == run.job.parent:
                    raise
                close_job(run)
        return None

    def _do_tasks(self, run: Run, step: Step) -> None:
        if step.stage and step.tasks:
            self.progress.stage(step.stage, len(step.tasks))
            do = partial(run_task, run.storage.url, step.job)
            self._pool.do(
                (partial(do, t.first, t.last) for t in step.tasks), self.progress.task_done
            )
