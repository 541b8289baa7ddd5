"""Another page in the operator's browser, served by this test, tries to watch the view."""

import shutil
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import viser
from playwright.sync_api import sync_playwright

from bridge.address import Address
from tripcore_cli.view.page import Page

CONNECT = """([url, protocol]) => new Promise(done => {
    const socket = new WebSocket(url, protocol);
    socket.onmessage = () => done("data");
    socket.onclose = () => done("refused");
})"""
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


@pytest.fixture(scope="module")
def port():
    with closing(Page(Address("127.0.0.1", 0))) as page:
        yield urlsplit(page.url).port


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_only_its_own_page_gets_data_in_a_browser(port):
    with ExitStack() as closer:
        other = closer.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), BlankPage))
        threading.Thread(target=other.serve_forever).start()
        closer.callback(other.shutdown)
        browser = closer.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP rebound.test 127.0.0.1"],
        )
        tab = browser.new_page(viewport={"width": 100, "height": 100})
        tab.set_default_timeout(60_000)

        def connect(page, host):
            status = tab.goto(f"http://{page}", wait_until="commit").status
            return status, tab.evaluate(CONNECT, [f"ws://{host}", f"viser-v{viser.__version__}"])

        view, rebound = f"127.0.0.1:{port}", f"rebound.test:{port}"
        elsewhere = f"127.0.0.1:{other.server_port}"
        assert connect(elsewhere, view) == (200, "refused")
        assert connect(rebound, rebound) == (403, "refused")
        # With this query, viser's page would run whatever script the other server sent it.
        assert tab.goto(f"http://{view}/?websocket=ws://{elsewhere}").status == 403
        assert connect(view, view) == (200, "data")


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:9000", "http://localhost:9000", 101),  # through a tunnel
        ("[::1]:9000", "http://[::1]:9000", 101),
        ("localhost:9000", "http://localhost:9001", 403),
        ("localhost:9000", "null", 403),  # a file, or a sandboxed frame
        ("localhost:9000", None, 403),
        ("127.0.0.1.rebound.test", "http://127.0.0.1.rebound.test", 403),
        ("[", "http://[", 403),
    ],
)
def test_which_headers_open_a_websocket(port, host, origin, status):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        headers = UPGRADE | {"Host": host} | ({"Origin": origin} if origin else {})
        connection.request("GET", "/", headers=headers)
        assert connection.getresponse().status == status
