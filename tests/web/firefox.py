"""Just enough WebDriver BiDi to click in Firefox. Playwright drives only a build of its own."""

import asyncio
import itertools
import json
import re
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

PATIENCE_S = 30
# So that it asks no other host for updates, lists or settings.
OFFLINE = {"network.proxy.type": 0, "network.dns.forceResolve": "127.0.0.1", "network.trr.mode": 5}
FIND = """(selector, text) => {
    const found = [...document.querySelectorAll(selector)].find(each => each.textContent.includes(text));
    if (!found) return null;
    const { x, y, width, height } = found.getBoundingClientRect();
    const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
    return JSON.stringify([middle, found.contains(document.elementFromPoint(...middle))]);
}"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self._tab = socket, itertools.count(), None
        self.errors = []

    async def call(self, method, **params):
        await self._socket.send(
            json.dumps({"id": (own := next(self._ids)), "method": method, "params": params})
        )
        while (reply := json.loads(await self._socket.recv())).get("id") != own:
            if reply["params"]["type"] == "javascript":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    async def open(self, url):
        await self.call("session.new", capabilities={})
        self._tab = (await self.call("browsingContext.create", type="tab"))["context"]
        await self.call("session.subscribe", events=["log.entryAdded"], contexts=[self._tab])
        await self.call(
            "browsingContext.setViewport", context=self._tab, viewport={"width": 1366, "height": 768}
        )
        await self.call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    async def evaluate(self, expression):
        target = {"context": self._tab}
        answer = await self.call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        return answer["result"].get("value")

    async def find(self, selector, text="", *, uncovered=False):
        """Wait for an element that holds this text, and return its middle."""
        async with asyncio.timeout(PATIENCE_S):
            while True:
                found = await self.evaluate(f"({FIND})(...{json.dumps([selector, text])})")
                middle, is_uncovered = json.loads(found) if found else (None, False)
                if middle and (is_uncovered or not uncovered):
                    return middle
                await asyncio.sleep(0.05)

    async def click(self, selector, text=""):
        x, y = await self.find(selector, text, uncovered=True)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self.call("input.performActions", context=self._tab, actions=[mouse])

    async def back(self):
        await self.call("browsingContext.traverseHistory", context=self._tab, delta=-1)


@asynccontextmanager
async def firefox(executable, profile):
    profile.mkdir()
    preferences = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in OFFLINE.items()
    )
    (profile / "user.js").write_text("".join(preferences))
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    process = await asyncio.create_subprocess_exec(
        executable, *options, stderr=asyncio.subprocess.PIPE, env={"HOME": str(profile)}
    )
    try:
        async with asyncio.timeout(2 * PATIENCE_S):
            while not (address := re.search(rb"listening on (ws://\S+)", await process.stderr.readuntil())):
                pass
        async with connect(f"{address[1].decode()}/session", proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        await process.communicate()
