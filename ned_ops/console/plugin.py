"""What Airflow finds through the package's entry point. Every task imports it, so it is light."""

import asyncio
from functools import cache
from typing import Any, ClassVar
from urllib.parse import quote

from airflow.plugins_manager import AirflowPlugin

PREFIX = "ned-ops"
# In a colour that shows in both themes, selected or not.
_ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#e8890c" '
    'stroke-width="2.2"><circle cx="5" cy="6" r="3"/><circle cx="5" cy="18" r="3"/>'
    '<circle cx="18" cy="12" r="4"/><path d="M8 7.5l6.5 3M8 16.5l6.5-3"/></svg>'
)


@cache
def _console() -> Any:
    from ned_ops.console.airflow_host import AirflowHost
    from ned_ops.console.app import create_app

    return create_app(AirflowHost())


class LazyConsole:
    """An ASGI app that imports the real one on the first request."""

    def __init__(self) -> None:
        self._app: Any = None
        self._loading = asyncio.Lock()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async with self._loading:
            self._app = self._app or await asyncio.to_thread(_console)
        await self._app(scope, receive, send)


class Console(AirflowPlugin):
    name = "ned_ops"
    fastapi_apps: ClassVar[list[Any]] = [  # type: ignore[misc]
        {"name": "ned-ops", "app": LazyConsole(), "url_prefix": f"/{PREFIX}"}
    ]
    # The addresses are relative, so that they follow Airflow under any base URL.
    external_views: ClassVar[list[Any]] = [  # type: ignore[misc]
        {
            "name": "ned-ops",
            "destination": "nav",
            "href": f"{PREFIX}/",
            "url_route": "console",
            "nav_top_level": True,
            "icon": _ICON,
        },
        {
            "name": "Quality",
            "destination": "dag_run",
            "href": f"{PREFIX}/run?dag={{DAG_ID}}&run={{RUN_ID}}",
            "url_route": "quality",
            "applies_to": {"dag.tags.name": ["ned-ops"]},
            "icon": _ICON,
        },
    ]
