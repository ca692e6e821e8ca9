"""Progress on stderr: bars on a terminal, and a line for each stage elsewhere."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console

from ned_ops.cli.output import printable
from ned_ops.progress import Progress


class Bars(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._began = time.monotonic()
        self._bars = bars.Progress(
            bars.TextColumn("{task.description:<16}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            refresh_per_second=4,
        )

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bars.stop()

    def stage(self, name: str, tasks: int | None = None) -> None:
        if self._bars.tasks:
            last = self._bars.tasks[-1]
            if last.description.endswith("gate"):
                self._bars.remove_task(last.id)
            else:
                self._bars.update(last.id, total=1, completed=1)
        self._bars.add_task(name, total=tasks if tasks and tasks > 1 else None)
        if not self._console.is_terminal and not name.endswith("gate"):
            count = f" ({tasks} tasks)" if tasks and tasks > 1 else ""
            self._console.print(f"[{time.monotonic() - self._began:5.1f}s] {name}{count}")

    def task_done(self) -> None:
        self._bars.advance(self._bars.tasks[-1].id)

    def note(self, message: str) -> None:
        self._console.print(message, style="dim")

    def warn(self, message: str) -> None:
        self._console.print(f"Warning: {printable(message, lines=True)}", style="yellow")
