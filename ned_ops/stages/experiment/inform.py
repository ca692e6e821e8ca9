"""Information: how much each kind of context says about the release's names."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.lake.files import count_rows
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.settings.names import NamesSettings
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.experiments.contexts import Tagger
    from ned_ops.lake.output import Output

MOST_DOCUMENTS = 50_000  # as in the paper; a larger release is sampled


class Information(Stage):
    name = "information"
    mapped = True

    def plan(self, run: Run) -> list[Unit]:
        return [Unit(self.name)] if run.job.request["information"] else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.experiments.contexts import gather, information
        from ned_ops.experiments.samples import in_sample
        from ned_ops.experiments.tables import INFORMATION
        from ned_ops.lake.slices import select

        tables = run.parent.all_tables()
        share = MOST_DOCUMENTS / count_rows(tables["documents"])
        tagger = _tagger(NamesSettings.model_validate(run.parent.settings["names"]))
        parts, seen = [], pa.array([], pa.string())
        # From the last crawl back, so that a document counts once.
        for files in reversed(list(zip(tables["documents"], tables["mentions"], strict=True))):
            documents = read_parquet(run.storage, files[0], ["doc_id", "text", "language"])
            columns = ["doc", "type", "standard_key", "starts", "ends"]
            mentions = read_parquet(run.storage, files[1], columns)
            chosen = in_sample(documents["doc_id"], share, 0)
            chosen &= ~pc.is_in(documents["doc_id"], seen).to_numpy()
            seen = pa.concat_arrays([seen, *documents["doc_id"].filter(chosen).chunks])
            if len(rows := np.flatnonzero(chosen[mentions["doc"].to_numpy()])):
                parts.append(gather(*select(documents, mentions, rows), tagger))
        joined = {
            name: pa.concat_tables(part[name] for part in parts) for name in (parts or [{}])[0]
        }
        found = information(**joined) if parts else []
        out.write("information", pa.Table.from_pylist(found, INFORMATION))


def _tagger(settings: NamesSettings) -> Tagger | None:
    """Of the taggers, only spaCy's give parts of speech."""
    from ned_ops.names.taggers import load_tagger

    if not any(name.startswith("spacy:") for name in (settings.tagger, *settings.taggers.values())):
        return None

    def tag(text: str, language: str | None) -> list[tuple[int, str]]:
        method = getattr(load_tagger(settings.tagger_for(language)), "parts_of_speech", None)
        return method(text) if method else []

    return tag
