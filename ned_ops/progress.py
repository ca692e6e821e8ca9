"""How long work reports on itself. This base writes to the log; the command line draws bars."""

import logging

log = logging.getLogger("ned_ops")


class Progress:
    def stage(self, name: str, tasks: int | None = None) -> None:
        log.info("%s%s", name, f": {tasks} tasks" if tasks else "")

    def task_done(self) -> None:
        pass

    def note(self, message: str) -> None:
        log.info("%s", message)

    def warn(self, message: str) -> None:
        log.warning("%s", message)
