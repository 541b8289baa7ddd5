"""The viser server and what it shows."""

import contextlib
import io
import socket
import time
from typing import Any

import numpy as np
import viser
from numpy.typing import NDArray

from bridge.address import Address
from bridge.rings.journal import Snapshot
from tripcore import InputError
from tripcore_cli.view.guard import guarding
from tripcore_cli.view.panel import panel_html
from tripcore_cli.view.stage import Stage

FRAME_SECONDS = 0.1


class _PrivateServer(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Refused: viser would let any browser publish the page through an outside host."""


class Page:
    def __init__(self, listen: Address) -> None:
        try:  # viser would try port after port, for ever on an address that is not ours
            socket.create_server(listen).close()
        except OSError as error:
            raise InputError(f"cannot show the view on {listen}: {error.strerror}") from error
        # Its banner ignores `verbose`.
        with guarding(listen.host), contextlib.redirect_stdout(io.StringIO()):
            self._server = server = _PrivateServer(*listen, label="tripcore", verbose=False)
        self.url = f"http://{listen.host}:{server.get_port()}"
        server.gui.configure_theme(
            control_layout="fixed", control_width="large", show_logo=False, show_share_button=False
        )
        server.initial_camera.position = (-0.35, -1.0, 0.85)
        server.initial_camera.look_at = (0.45, 0.0, 0.0)
        self._panel = server.gui.add_html(panel_html(None, None))
        self._picture = server.gui.add_image(np.zeros((9, 16, 3), np.uint8), format="jpeg")
        self._stage = Stage(server.scene)

    def wait_for_browser(self) -> None:
        while not self._server.get_clients():
            time.sleep(FRAME_SECONDS)

    def show(
        self,
        verdict: dict[str, Any] | None,
        health: dict[str, Any] | None = None,
        snapshot: Snapshot | None = None,
        picture: NDArray[np.uint8] | None = None,
    ) -> None:
        """Whatever is None is taken off the page, so that nothing old looks current."""
        with self._server.atomic():
            forecast = snapshot.forecast if snapshot else None
            self._panel.content = panel_html(verdict, health, forecast)
            self._picture.visible = picture is not None
            if picture is not None:
                self._picture.image = picture
            if verdict and snapshot and verdict["has_sample"]:
                self._stage.show(snapshot, verdict["assessment"])
            else:
                self._stage.hide()

    def close(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            self._server.stop()
