"""A real Chromium, without a window, driven over its DevTools protocol on loopback."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --remote-debugging-port=0"
)
PATIENCE = 120  # seconds


class Tab:
    """One page. `events` has what the browser has reported since the page was opened."""

    def __init__(self, socket):
        self.socket, self.ids, self.events, self.session = socket, itertools.count(1), [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Log":
            self.call(f"{domain}.enable")

    def _receive(self):
        self.events.append(json.loads(self.socket.recv(PATIENCE)))
        return self.events[-1]

    def call(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params, **self.session}))
        while (message := self._receive()).get("id") != id:
            pass
        assert "error" not in message, message
        return message["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width):
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=844, deviceScaleFactor=1, mobile=False
        )
        self.call("Emulation.setScrollbarsHidden", hidden=True)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.reported("Page.loadEventFired") or self.value("location.href") != path.as_uri():
            self._receive()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])


@contextmanager
def chromium(profile):
    """A tab in a browser of its own, which keeps its files in the folder `profile`."""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *FLAGS.split(), *as_root, f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
        try:
            address, give_up = profile / "DevToolsActivePort", time.monotonic() + PATIENCE
            while not address.exists() or len(address.read_text().split()) < 2:
                assert browser.poll() is None and time.monotonic() < give_up, "Chromium did not start."
                time.sleep(0.05)
            port, path = address.read_text().split()
            with connect(f"ws://127.0.0.1:{port}{path}", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            browser.terminate()
