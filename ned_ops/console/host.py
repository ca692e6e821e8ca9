"""All that the console asks of the server that it runs in."""

from typing import Any, NamedTuple, Protocol

from ned_ops.api import Lake


class User(NamedTuple):
    name: str
    may_write: bool


class RunJobs(NamedTuple):
    """What one DAG run did."""

    lakes: list[str]
    jobs: list[str]
    release: int | None  # the one that it published


class Host(Protocol):
    @property
    def user(self) -> Any:
        """A FastAPI dependency that gives a `User`, or raises 401 or 403."""

    def open_lake(self) -> Lake: ...

    def publish(self, user: User) -> str:
        """Have pending corrections published elsewhere, and say in a sentence how that stands."""

    def jobs_of(self, dag_id: str, run_id: str) -> RunJobs: ...
