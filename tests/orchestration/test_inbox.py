import os
import time
from datetime import UTC, date, datetime

import pytest

from ned_ops import InputError
from ned_ops.crawl_ids import check_id
from ned_ops.orchestration.inbox import arrivals
from tests.orchestration.driving import deliver


def versions(inbox):
    return {arrival.crawl: arrival.version for arrival in arrivals(str(inbox))}


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_a_date_comes_from_the_id_or_else_the_marker(tmp_path):
    for crawl in ("2026-11-03", "2026-10", "CC-MAIN-2026-44", "weekly"):
        deliver(tmp_path, crawl, ["{}"])
    marked = datetime(2026, 3, 4, 5, tzinfo=UTC).timestamp()
    for file in (tmp_path / "weekly").iterdir():
        os.utime(file, (marked, marked))
    assert [(a.crawl, str(a.date.date())) for a in arrivals(str(tmp_path))] == [
        ("weekly", "2026-03-04"),
        ("2026-10", "2026-10-01"),
        ("CC-MAIN-2026-44", "2026-10-26"),
        ("2026-11-03", "2026-11-03"),
    ]
    (only,) = arrivals(str(tmp_path), lambda day: day == date(2026, 3, 4))
    assert only.url == str(tmp_path / "weekly")


def test_only_complete_visible_folders_are_crawls(tmp_path):
    inbox = tmp_path / "inbox"
    deliver(inbox, "half", ["{}"], complete=False)
    deliver(inbox, ".copying", ["{}"])
    deliver(inbox, "_temporary", ["{}"])
    (inbox / "_SUCCESS").touch()
    (inbox / "linked").symlink_to(deliver(tmp_path, "elsewhere", ["{}"]))
    before = versions(inbox)
    assert list(before) == ["linked"]
    deliver(tmp_path, "elsewhere", ["{}", "{}"])
    assert versions(inbox)["linked"] != before["linked"]


def test_a_version_follows_the_files_and_not_the_inbox(tmp_path):
    crawl = deliver(tmp_path / "inbox", "a", ["{}"])
    first = versions(tmp_path / "inbox")
    (crawl / ".DS_Store").touch()
    moved = (tmp_path / "inbox").rename(tmp_path / "moved [1]")
    assert versions(moved) == first
    age(moved / "a" / "_SUCCESS", -5)
    assert versions(moved)["a"] != first["a"]


def test_files_that_are_arriving_under_an_old_marker_wait_until_they_settle(tmp_path):
    crawl = deliver(tmp_path, "a", ["{}"])
    age(crawl / "_SUCCESS", 3600)
    assert versions(tmp_path) == {}
    age(crawl / "pages.jsonl", 120)
    assert list(versions(tmp_path)) == ["a"]


def test_a_folder_whose_name_is_no_id_gets_one_that_lasts(tmp_path):
    for inbox in ("here", "there"):
        deliver(tmp_path / inbox, "2026-11-03 (copy)", ["{}"])
        deliver(tmp_path / inbox, "2026-11-03 [copy]", ["{}"])
    here = arrivals(str(tmp_path / "here"))
    assert len({check_id(arrival.crawl) for arrival in here}) == 2
    assert {arrival.date.date() for arrival in here} == {date(2026, 11, 3)}
    assert list(versions(tmp_path / "there")) == [arrival.crawl for arrival in here]


def test_a_missing_inbox_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no inbox"):
        arrivals(str(tmp_path / "typo"))
