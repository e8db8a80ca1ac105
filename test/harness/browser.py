"""Headless Chromium, driven over the DevTools protocol on a pair of pipes."""

import base64
import json
import subprocess
from pathlib import Path
from typing import Any

from harness.waiting import PATIENCE, wait_until

# Chromium reads the protocol from descriptor 3 and answers on 4.
LAUNCH = 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2'
DESKTOP, PHONE = (1280, 760), (390, 780)
FLAGS = [
    "--headless",
    "--no-sandbox",  # which containers and root can't have
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe",
]


class Browser:
    """One tab. `problems` has its exceptions and console errors, and `requests` what it loaded."""

    def __init__(self, profile: Path) -> None:
        self.problems: list[Any] = []
        self.requests: list[str] = []
        self._process = subprocess.Popen(
            ["sh", "-c", LAUNCH, "sh", *FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self._unread = b""
        self._calls = 0
        self._tab: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._tab = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def _receive(self) -> Any:
        assert self._process.stdout
        while b"\0" not in self._unread:
            more = self._process.stdout.read(1 << 16)
            assert more, "Chromium has exited; scripts/setup test installs it"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        assert self._process.stdin
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._tab}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._calls:
            if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
                self.problems.append(message["params"])
            elif message.get("method") == "Network.requestWillBeSent":
                url = message["params"]["request"]["url"]
                self.requests += [] if url.startswith("data:") else [url]
        assert "error" not in message, message
        return message["result"]

    def open(self, url: str, scheme: str = "light", size: tuple[int, int] = DESKTOP) -> None:
        self._load("about:blank")  # or else a change of only the fragment would load nothing
        self.problems.clear()
        self.requests.clear()
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=1,
            mobile=size == PHONE,
        )
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self._load(url)

    def _load(self, url: str) -> None:
        self.call("Page.navigate", url=url)
        wait_until(lambda: self.evaluate("document.readyState") == "complete", "the page to load")

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map((node) => node.textContent)"))

    def until(self, selector: str, texts: list[str]) -> None:
        wait_until(lambda: self.texts(selector) == texts, f"{selector} to read {texts}")

    def boxes(self, selector: str) -> list[dict[str, float]]:
        """Of the elements that take up room."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        boxes = self.evaluate(f"{found}.map((node) => node.getBoundingClientRect().toJSON())")
        return [box for box in boxes if box["width"]]

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def click(self, selector: str, across: float = 0.5) -> None:
        node = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{node}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{node}.getBoundingClientRect().toJSON()")
        assert box["width"], f"{selector} is hidden"
        self.click_at(box["x"] + box["width"] * across, box["y"] + box["height"] / 2)

    def click_at(self, x: float, y: float) -> None:
        where = {"x": x, "y": y}
        for step in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **where)

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self) -> None:
        """Chromium exits when its pipe closes."""
        self._process.communicate(timeout=PATIENCE)
