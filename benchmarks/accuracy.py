"""B-cubed F of all three methods, and how `adaptive` holds up on text that it has not seen.

python -m benchmarks.accuracy --data FOLDER [--work FOLDER] [--seed N] [SECTION]...

Sections: methods, left-out, altered, divided, joined, commonest, tagged, features. All but the last
go through the whole pipeline, with default settings but for the model's file. `--work` keeps lakes
and models for the next call; empty it after changing the code.
"""

import argparse
import re
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.accuracy_bench import ROWS, SETS, Bench, calibration_error, interval, of_fold
from ned_ops import training
from ned_ops.arrays import frozen
from ned_ops.methods.adaptive import views
from ned_ops.methods.adaptive.conflicts import REGION
from ned_ops.methods.adaptive.lexicon import DIMENSIONS
from ned_ops.methods.adaptive.model import load_model
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.training import alterations as alter
from ned_ops.methods.adaptive.training import recipe
from ned_ops.metrics.evaluate import score
from ned_ops.names.folding import fold

NAMES = "Alex Rivera", "Zentrix"  # invented: a person's, and one that could be anything
COMMONEST = 100
RESERVED = 0  # the fold of names on which no design choice was made


def show(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def methods(bench: Bench) -> None:
    show("set", "adaptive", "reserved names", "calibration error", "linkgraph", "evidence")
    for corpus in SETS:
        found = bench.cross_validated(bench.lake(corpus))
        others = [bench.assign(bench.lake(corpus), method=m) for m in ("linkgraph", "evidence")]
        for row, gold in bench.golds(corpus):
            reserved = score(found, of_fold(gold, RESERVED))
            cells = interval(score(found, gold)), interval(reserved), calibration_error(found, gold)
            show(row, *cells, *(interval(score(other, gold)) for other in others))


def left_out(bench: Bench) -> None:
    show("set", "trained without it", "reserved names", "calibration error")
    for corpus in SETS:
        found = bench.assign(bench.lake(corpus), model=bench.model_without_set(corpus))
        for row, gold in bench.golds(corpus):
            reserved = score(found, of_fold(gold, RESERVED))
            show(
                row,
                interval(score(found, gold)),
                interval(reserved),
                calibration_error(found, gold),
            )


def altered(bench: Bench) -> None:
    """Cross-validated, like `methods`."""
    show("copy", "adaptive", "all together")
    changes: dict[str, Callable[[pa.Table], pa.Table]] = {
        "lower-cased": alter.lower_cased,
        "name only in the title": alter.name_in_title,
        "in a cipher": alter.enciphered,
    }
    pages = bench.lake("web-people").table("documents")
    copies = [("web-people", form, change(pages)) for form, change in changes.items()]

    wikipedia = bench.lake("wikipedia")
    mentions = bench.of_gold_names(wikipedia, "doc_id, name, starts, ends", "mentions")
    documents = wikipedia.table("documents")
    copies += [
        ("wikipedia", "snippets", alter.pages_of(documents, mentions, 110)),
        ("wikipedia", "in a cipher", alter.enciphered(alter.pages_of(documents, mentions, 600))),
    ]
    for corpus, form, pages in copies:
        ids = pc.binary_join_element_wise(pages["doc_id"], pages["query"], " ")
        path = bench.work / f"{corpus} {form}.parquet"
        kept = pages.select(["url", "title", "text", "links", "query"]).append_column("id", ids)
        pq.write_table(kept, path)
        found = bench.cross_validated(bench.lake(path.stem, [path]))
        original = pc.list_element(pc.split_pattern(found["doc_id"], " ", max_splits=1), 0)
        query = pc.list_element(pc.split_pattern(found["doc_id"], " ", max_splits=1), 1)
        found = found.set_column(0, "doc_id", original).filter(
            pc.equal(fold(query), fold(found["name"]))
        )
        golds = dict(bench.golds(corpus))
        if len(golds) > 1:
            golds[f"{corpus}, all names"] = pa.concat_tables(golds.values())
        for row, gold in golds.items():
            scores = score(found, gold)
            show(f"{row}, {form}", interval(scores), scores.summary["all_in_one_bcubed_f"])


def divided(bench: Bench) -> None:
    """Cross-validated, like `methods`."""
    show("set", "as it is", "parts of 50", "all sets in one crawl")
    mixed = bench.cross_validated(
        bench.lake("mixed", [file for corpus in SETS for file in bench.files(corpus)])
    )
    for corpus in SETS:
        runs = (
            bench.cross_validated(bench.lake(corpus)),
            bench.cross_validated(bench.lake(corpus), part_size=50),
            mixed,
        )
        for row, gold in bench.golds(corpus):
            show(row, *(score(found, gold).summary["bcubed_f"] for found in runs))


def joined(bench: Bench) -> None:
    """All of a set's names written as one, which then has hundreds of real entities."""
    keys = "bcubed_f bcubed_precision bcubed_recall all_in_one_bcubed_f one_in_one_bcubed_f"
    show("set", "name", "mentions", "entities", *keys.split(), "calibration error")
    for corpus, name in product(SETS[1:], NAMES):
        ((_, gold),) = bench.golds(corpus)
        gold = gold.group_by("doc_id", use_threads=False).aggregate(
            [("name", "first"), ("entity", "first")]
        )
        pages = bench.lake(corpus).table("documents")
        pages = pages.filter(pc.is_in(pages["doc_id"], gold["doc_id"].combine_chunks()))
        rows = pages.select(["doc_id", "url", "title", "text", "links", "query"]).to_pylist()
        for row in rows:
            words = "|".join(map(re.escape, row["query"].split()))
            own = re.compile(rf"(?i)\b(?:{words})\b(?:\s+(?:{words})\b)*")
            title, text = (own.sub(name, row[column] or "") for column in ("title", "text"))
            row.update(id=row.pop("doc_id"), title=title, text=text, query=name)
        path = bench.work / f"{corpus} as {name}.parquet"
        pq.write_table(pa.Table.from_pylist(rows), path)
        found = bench.lake(path.stem, [path]).table("assignments")
        entity = pc.binary_join_element_wise(gold["name_first"], gold["entity_first"], " ")
        gold = pa.table({"doc_id": gold["doc_id"], "name": [name] * len(gold), "entity": entity})
        figures = [score(found, gold).summary[key] for key in keys.split()]
        error = calibration_error(found, gold).split()[0]
        show(corpus, name, len(gold), len(pc.unique(entity)), *figures, error)


def commonest(bench: Bench) -> None:
    """Each of these is nearly always one entity, and gold has few as large. The shipped model."""
    show("name", "mentions", "share in its largest entity")
    lake = bench.lake("wikipedia")
    bench.assign(lake)
    counted = "SELECT name, count(*) AS n FROM assignments GROUP BY name, entity_id"
    query = f"SELECT name, sum(n), max(n) / sum(n) FROM ({counted}) GROUP BY 1 ORDER BY 2 DESC, 1"
    rows = [tuple(row.values()) for row in lake.sql(f"{query} LIMIT {COMMONEST}").to_pylist()]
    for row in sorted(rows, key=lambda row: row[2])[:5]:
        show(*row)
    show(f"all {COMMONEST}", sum(row[1] for row in rows), fmean(row[2] for row in rows))


def tagged(bench: Bench) -> None:
    """Wikipedia without its spans, so the built-in tagger finds the names. Cross-validated."""
    show("set", "gold mentions found", "adaptive, on those", "all together")
    path = bench.work / "wikipedia tagged.parquet"
    pages = bench.lake("wikipedia").sql("SELECT doc_id AS id, title, text FROM documents")
    pq.write_table(pages, path)
    found = bench.cross_validated(bench.lake(path.stem, [path]))
    for row, gold in bench.golds("wikipedia"):
        kept = gold.join(
            found.select(["doc_id", "name"]), ["doc_id", "name"], join_type="left semi"
        )
        scores = score(found, kept)
        baseline = scores.summary["all_in_one_bcubed_f"]
        show(f"{row}, tagged", len(kept) / len(gold), interval(scores), baseline)


def features(bench: Bench) -> None:
    """The fall in cross-validated F when views are blanked, in memory and without retraining."""
    show("blanked", *ROWS)
    models = [load_model(bench.model_without_fold(n)) for n in range(training.FOLDS)]

    def means(blanked: list[int]) -> list[float]:
        found = []
        for corpus, (whole, *_) in zip(SETS, bench.corpora, strict=True):
            whole = whole._replace(space=_blank(whole.space, blanked))
            for _, gold in bench.golds(corpus):
                scores = []
                for number, model in enumerate(models):
                    names = set(fold(of_fold(gold, number)["name"]).to_pylist())
                    groups = [group for group in whole.groups if group.name in names]
                    scores += recipe.scores(whole, groups, model) if groups else []
                found.append(float(np.mean(scores)))
        return found

    base = means([])
    show("nothing", *base)
    choices = {name: [view] for view, name in enumerate(views.DESCRIPTIONS)}
    for name, blanked in (choices | {"both topics": [views.TOPIC, views.CONTEXT]}).items():
        show(
            name,
            *(f"{before - after:+.3f}" for before, after in zip(base, means(blanked), strict=True)),
        )


def _blank(space: Space, blanked: list[int]) -> Space:
    """Without one embedding the other stands in for it."""
    kept = [view not in blanked for view in (views.TOPIC, views.CONTEXT)]
    halves = space.embedding[:, :DIMENSIONS], space.embedding[:, DIMENSIONS:]
    changed = {
        "embedding": np.hstack([halves[n if kept[n] else 1 - n] * any(kept) for n in (0, 1)])
    }
    if views.FULL_FORM in blanked:
        changed["identity"] = space.identity * (np.arange(space.identity.shape[1]) != REGION)
    for column in ("page_weights", "weights"):
        weights = getattr(space, column)
        changed[column] = np.where(np.isin(weights >> 8, blanked), weights & 0xFF00, weights)
    return space._replace(**{name: frozen(values) for name, values in changed.items()})


SECTIONS = {
    f.__name__.replace("_", "-"): f
    for f in (methods, left_out, altered, divided, joined, commonest, tagged, features)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--seed", type=int, default=0, help="Of the trainings.")
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        bench = Bench(arguments.data / "benchmarks", work, arguments.workers, arguments.seed)
        for section in arguments.sections or SECTIONS:
            print(f"\n{section}")
            SECTIONS[section](bench)


if __name__ == "__main__":
    main()
