"""Opens lakes inside a task. Credentials stay in that process's memory."""

import fsspec.config
from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException
from airflow.sdk.log import mask_secret

from ned_ops.errors import UsageError
from ned_ops.lake.storage import Storage
from ned_ops.orchestration.deployment import deployment


def open_storage(lake: str | None) -> Storage:
    """Also readies the credentials for every other s3:// URL that the task opens."""
    options = deployment()
    url = lake or options.lake
    if not url:
        raise UsageError("No lake is set. Give the run one, or set [ned_ops] lake.")
    if options.connection:
        _use_connection(options.connection)
    return Storage(url)


def _use_connection(conn_id: str) -> None:
    """Its fields are those of the Amazon provider's connections, which need not be installed."""
    try:
        connection = Connection.get(conn_id)
    except AirflowNotFoundException:
        raise UsageError(f"[ned_ops] connection names {conn_id!r}, which does not exist.") from None
    extra = connection.extra_dejson
    credentials = {
        "key": connection.login or extra.get("aws_access_key_id"),
        "secret": connection.password or extra.get("aws_secret_access_key"),
        "token": extra.get("aws_session_token"),
    }
    if extra.get("role_arn"):
        raise UsageError(
            f"The connection {conn_id!r} assumes a role, which ned-ops cannot do for it. Give it "
            "keys, or unset [ned_ops] connection and give the role to the workers."
        )
    for value in filter(None, credentials.values()):
        mask_secret(value)
    region = extra.get("region_name")
    options = credentials | {
        "endpoint_url": extra.get("endpoint_url"),
        "client_kwargs": region and {"region_name": region},
    }
    for protocol in ("s3", "s3a"):
        fsspec.config.conf.setdefault(protocol, {}).update({k: v for k, v in options.items() if v})
