"""Starts and stops an embedded Airflow."""

import fcntl
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import httpx

from ned_ops.errors import NedOpsError
from ned_ops.orchestration.embedded import home as homes
from ned_ops.orchestration.embedded.client import Client
from ned_ops.resources import DAGS


class EmbeddedAirflow:
    """Airflow with our DAGs, running for as long as the `with` block does.

    >>> with EmbeddedAirflow("home", options={"lake": "/data/lake"}) as airflow:
    ...     airflow.api.trigger("ned_ops_ingest", inputs=["/data/crawl"])
    ...     airflow.wait_until_idle()

    `options` go in the section `[ned_ops]`, and `config` in any. `users` maps each name to its
    role; the first must be an admin. Port 0 is any that is free.
    """

    def __init__(
        self,
        home: str | Path,
        *,
        port: int = 0,
        options: Mapping[str, object] = {},
        users: Mapping[str, str] = {"admin": "admin"},
        config: Mapping[str, Mapping[str, object]] = {},
        env: Mapping[str, str] = {},
    ) -> None:
        self.home = Path(home).expanduser().resolve()
        self.port, self.users = port, users
        self.env = homes.environment(self.home, env)
        for name in options:  # a variable would outrank it
            self.env.pop(f"AIRFLOW__NED_OPS__{name.upper()}", None)
        self._config = {**config, "ned_ops": options}
        self._cleanup = ExitStack()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def claim(self) -> None:
        homes.claim(self.home)

    def __enter__(self) -> Self:
        with self._cleanup as cleanup:
            self.claim()
            lock = self._lock()
            self.port = free_port(self.port)
            self.passwords = homes.prepare(self.home, self.port, self.users, self._config)
            (self.home / "logs").mkdir(exist_ok=True)
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "ned_ops.orchestration.embedded.keeper"],
                stdin=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self.env,
                pass_fds=[lock],
                start_new_session=True,  # Ctrl-C reaches us alone, and we stop it in order
                text=True,
            )
            cleanup.callback(self.process.communicate)
            began = time.time()
            self.api = self.wait_for(self._first_login, "Airflow to start")
            self.api.get("/execution/health")  # built on first use, which the first task would pay
            self.wait_for(lambda: self._is_ready(began), "Airflow to load the DAGs")
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def login(self, user: str | None) -> Client:
        """A client of the REST API with that user's rights. None is an anonymous one."""
        client = self._cleanup.enter_context(Client(self.url))
        if user:
            client.log_in(user, self.passwords[user])
        return client

    def command(self, *arguments: str) -> str:
        """Run Airflow's own command line on this Airflow, and give its output."""
        command = [sys.executable, "-P", "-m", "airflow", *arguments]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if done.returncode:
            raise NedOpsError(f"`airflow {' '.join(arguments)}` failed: {done.stderr[-2000:]}")
        return done.stdout

    def wait_for[Value](
        self, found: Callable[[], Value | None], what: str, seconds: float = 600
    ) -> Value:
        """The first true value that `found` gives."""
        deadline = time.monotonic() + seconds
        while not (value := found()):
            self.check_running()
            if time.monotonic() > deadline:
                raise NedOpsError(f"Gave up waiting for {what}. See {self.home / 'logs'}.")
            time.sleep(0.5)
        return value

    def wait_until_idle(self, seconds: float = 600) -> None:
        self.wait_for(self.api.is_idle, "the runs to finish", seconds)

    def check_running(self) -> None:
        if self.process.poll() is not None:
            assert self.process.stderr
            name = self.process.stderr.read().strip()
            log = self.home / "logs" / f"{name}.log"
            if name.replace("-", "").isalpha() and log.exists():
                last = log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise NedOpsError(f"Airflow's {name} has stopped. See {log}, which ends: {last}")
            raise NedOpsError(f"Airflow has stopped. {name}")

    def _lock(self) -> int:
        lock = os.open(self.home / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        self._cleanup.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise NedOpsError(
                f"Airflow is already running in {self.home}. Stop it, or give another --home."
            ) from None
        return lock

    def _first_login(self) -> Client | None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", self.port)):
                return None
        try:
            return self.login(next(iter(self.users)))
        except httpx.TransportError:
            return None

    def _is_ready(self, began: float) -> bool:
        """Whether this start, and not some earlier one, has parsed every DAG and can run it."""
        if errors := self.api.import_errors(began):
            raise NedOpsError(f"Airflow cannot load the DAGs. {errors[0]}")
        wanted = {path.stem for path in DAGS.glob("ned_ops_*.py")}
        return wanted <= self.api.dags_parsed(began) and self.api.scheduler_beat(began)


def free_port(port: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # as the server will
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            raise NedOpsError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        return int(probe.getsockname()[1])
