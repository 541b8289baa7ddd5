"""Keeps other pages in the operator's browser from the view, which shows the camera's pictures.

A browser lets any page open a WebSocket to any address, and leaves the refusal to the server.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from unittest.mock import patch

from websockets.asyncio import server
from websockets.http11 import Request, Response

Handler = Callable[[server.ServerConnection, Request], Response | None]


@contextmanager
def guarding(own_host: str) -> Iterator[None]:
    """Start viser inside this. It has no option for a guard, so its call to `serve` gets one."""
    serve = server.serve

    def guarded_serve(*arguments: Any, process_request: Handler, **options: Any) -> server.serve:
        def check(connection: server.ServerConnection, request: Request) -> Response | None:
            if cause := _refusal(request, own_host):
                return connection.respond(HTTPStatus.FORBIDDEN, f"tripcore: {cause}\n")
            return process_request(connection, request)

        return serve(*arguments, process_request=check, **options)

    with patch.object(server, "serve", side_effect=guarded_serve) as patched:
        yield
    if not patched.called:
        raise RuntimeError("this version of viser cannot be kept from other pages")


def _refusal(request: Request, own_host: str) -> str | None:
    host, origin = (", ".join(request.headers.get_all(name)) for name in ("Host", "Origin"))
    # Whoever owns any other name can point it here. Any port will do, as a tunnel's may differ.
    names = rf"localhost|{re.escape(own_host)}|\d+(\.\d+){{3}}|\[[0-9a-f:]+\]"
    if not re.fullmatch(rf"({names})(:\d+)?", host, re.IGNORECASE):
        return "open the view by its IP address, or by the name in view.listen"
    if (origin or "Upgrade" in request.headers) and origin != f"http://{host}":
        return "only the view's own page may connect"
    # A query can send viser's page to another server, whose scripts it would then run as its own.
    if "?" in request.path:
        return "open the view with nothing after its address"
    return None
