"""Reads every file of every kept release, and says which are not as they were written."""

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.corrections import load_log
from ned_ops.lake.files import File, damage, files_of
from ned_ops.lake.forgotten import forgetting_key, load_items
from ned_ops.lake.parquet import count_sound_rows
from ned_ops.lake.releases import Release, load_release, release_numbers
from ned_ops.lake.storage import Storage
from ned_ops.progress import Progress
from ned_ops.quality.results import load_results
from ned_ops.queries.views import open_stored


class Verified(msgspec.Struct, kw_only=True):
    releases: int
    files: int
    bytes: int
    faults: list[str]


def verify(storage: Storage, progress: Progress) -> Verified:
    storage.require_lake()
    faults, releases = [], []
    for number in release_numbers(storage):
        try:
            releases.append(load_release(storage, number))
        except LakeError as error:
            faults.append(str(error))
    users: dict[File, list[int]] = {}
    for release in releases:
        for file in files_of(release.all_tables()):
            users.setdefault(file, []).append(release.number)

    progress.stage("verify", len(users))
    for file, numbers in users.items():
        if fault := damage(storage, file) or _unsound(storage, file):
            crawls = {
                c.id for r in releases for c in r.crawls.values() if file in files_of(c.tables)
            }
            remedy = f", or delete it and run crawl {min(crawls)} again" if crawls else ""
            faults.append(f"{fault} (releases {numbers[0]} to {numbers[-1]}): restore it{remedy}")
        progress.task_done()
    try:
        _read_logs(storage)
        if releases and not faults:
            faults += _count_faults(storage, releases[-1])
    except LakeError as error:
        faults.append(str(error))
    size = sum(file.size for file in users)
    return Verified(releases=len(releases), files=len(users), bytes=size, faults=faults)


def _unsound(storage: Storage, file: File) -> str | None:
    try:
        rows = count_sound_rows(storage, file)
    except LakeError:
        rows = None
    return (
        None
        if rows == file.rows
        else f"{storage.locate(file.path)} does not read as it was written"
    )


def _read_logs(storage: Storage) -> None:
    load_results(storage)
    if load_items(storage):
        forgetting_key(storage)
    load_log(storage)


def _count_faults(storage: Storage, release: Release) -> list[str]:
    with open_stored(storage, release) as database:
        (found,) = database.rows("views/totals")
    return [
        f"release {release.number} should have {release.counts[name]:,} {name} and has {count:,}"
        for name, count in found.items()
        if count != release.counts[name]
    ]
