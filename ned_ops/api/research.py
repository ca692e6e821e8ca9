"""The part of the Python API that builds gold and runs experiments."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ned_ops.api.reader import PathLike, Reader, as_paths
from ned_ops.progress import Progress

if TYPE_CHECKING:
    from ned_ops.queries.gold import GoldReport
    from ned_ops.settings import Settings
    from ned_ops.stages.experiment.job import Results

    SettingsLike = Settings | Mapping[str, Any] | None


class Research(Reader):
    progress: Progress

    def gold(
        self,
        dumps: PathLike | Sequence[PathLike] = (),
        output: PathLike | None = None,
        *,
        settings: SettingsLike = None,
    ) -> GoldReport:
        """Build the gold standard from MediaWiki dumps and the lake's crawls, and score the
        release. Without dumps, the last ones serve. `output` also writes it as a gold file."""
        from ned_ops.queries.gold import report, write_gold
        from ned_ops.stages.gold.job import begin_gold, finish_gold
        from ned_ops.stages.local import LocalRunner

        chosen = settings_from(settings)
        with LocalRunner(chosen, self.progress) as runner:
            run = runner.complete(begin_gold(self.storage, chosen, as_paths(dumps)))
        wikipedia = finish_gold(run)
        if output is not None:
            write_gold(self.storage, wikipedia, os.fspath(output))
        return report(self.storage, wikipedia, run.job)

    def experiment(
        self,
        gold: PathLike | Sequence[PathLike] = (),
        output: PathLike | None = None,
        *,
        preset: str | None = None,
        methods: Sequence[str] = (),
        sweep: Mapping[str, Sequence[Any]] | None = None,
        samples: Sequence[float] = (),
        seeds: Sequence[int] = (),
        reference: float | None = None,
        information: bool = True,
        settings: SettingsLike = None,
    ) -> Results:
        """Try methods and settings on samples of the release, which stays as it is.

        >>> lake.experiment("gold.tsv", "out", sweep={"linkgraph.s_min": [0.01, 0.05]})
        """
        from ned_ops.experiments.design import design
        from ned_ops.stages.experiment.job import begin_experiment, finish_experiment
        from ned_ops.stages.local import LocalRunner

        chosen, folder = settings_from(settings), None if output is None else os.fspath(output)
        plan = design(
            preset, methods=methods, sweep=sweep, samples=samples, seeds=seeds, reference=reference
        )
        run = begin_experiment(
            self.storage, self.manifest(), chosen, plan, as_paths(gold), folder, information
        )
        with LocalRunner(chosen, self.progress) as runner:
            return finish_experiment(runner.complete(run))


def settings_from(given: SettingsLike) -> Settings:
    from ned_ops.settings import Settings, load_settings

    return given if isinstance(given, Settings) else load_settings(overrides=given or {})
