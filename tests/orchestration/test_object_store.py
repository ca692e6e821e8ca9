"""A lake and an inbox in S3, reached through an Airflow Connection."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests import corpus
from tests.orchestration.driving import ingests, releases_announced, run

pytestmark = pytest.mark.scheduler

KEY, SECRET = "dummy-key-for-the-store", "dummy-secret-for-the-store"


@pytest.fixture
def bucket(airflow, aws_environment, monkeypatch):
    for name, value in aws_environment.items():
        monkeypatch.setenv(name, value)
    import s3fs
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    connection = {
        "connection_id": "store",
        "conn_type": "aws",
        "login": KEY,
        "password": SECRET,
        "extra": json.dumps({"endpoint_url": endpoint, "region_name": "us-east-1"}),
    }
    airflow.api.call("PATCH", "connections/store", connection)
    fs = s3fs.S3FileSystem(endpoint_url=endpoint, use_listings_cache=False)
    fs.mkdir("crawls")
    yield fs
    server.stop()


def test_a_crawl_goes_from_bucket_to_bucket_and_no_credential_leaks(airflow, bucket):
    places = {"inbox": "s3://crawls/inbox", "lake": "s3://crawls/lake"}
    airflow.api.pause("ned_ops_inbox", False)
    assert run(airflow, "ned_ops_inbox", **places)["state"] == "success"  # it is empty, not missing

    lines = "\n".join(map(json.dumps, corpus.pages(range(3))))
    bucket.pipe_file("crawls/inbox/weekly/pages.jsonl", lines.encode())
    bucket.pipe_file("crawls/inbox/weekly/_SUCCESS", b"")
    run(airflow, "ned_ops_inbox", **places)
    airflow.wait_until_idle()
    run(airflow, "ned_ops_inbox", **places)
    airflow.api.pause("ned_ops_inbox")

    assert [ingest["state"] for ingest in ingests(airflow, "weekly")] == ["success"]
    (release,) = releases_announced(airflow, places["lake"])
    assert (release["reason"], release["documents"]) == ("added weekly", 9)

    written = [path.read_bytes() for path in (airflow.home / "logs").rglob("*.log")]
    written += bucket.cat(bucket.find("crawls/lake")).values()
    with closing(sqlite3.connect(airflow.home / "airflow.db")) as database:
        rows = (
            row for row in database.iterdump() if not row.startswith('INSERT INTO "connection"')
        )
        written += [row.encode() for row in rows if not row.startswith('INSERT INTO "log"')]
    assert not any(word.encode() in data for data in written for word in (KEY, SECRET))
