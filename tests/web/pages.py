"""What a visitor does and sees."""

import asyncio

from playwright.async_api import expect

from tests.wire import PATIENCE_S

# Keeps a promise for each command and request of the page's that has no answer yet.
TRACK_REQUESTS = """() => {
    if (window.unanswered) return;
    window.unanswered = new Set();
    const track = (promise) => {
        const settled = promise.catch(() => {}).then(() => unanswered.delete(settled));
        unanswered.add(settled);
        return promise;
    };
    for (const [owner, name] of [[window, "fetch"], [Response.prototype, "text"]]) {
        const original = owner[name];
        owner[name] = function (...given) { return track(original.apply(this, given)); };
    }
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        const { id } = JSON.parse(text);
        if (id) track(new Promise((answered) => {
            this.addEventListener("message", ({ data }) => JSON.parse(data).id === id && answered());
        }));
        send.call(this, text);
    };
}"""
# An answer can lead to another request. A message to ourselves lets that happen, and needs no running clock.
AWAIT_ANSWERS = """async () => {
    do {
        await Promise.all(unanswered);
        const { port1, port2 } = new MessageChannel();
        await new Promise((heard) => { port1.onmessage = heard; port2.postMessage(0); });
    } while (unanswered.size);
}"""


async def press(page, name):
    await page.get_by_role("button", name=name).click()


async def follow(page, name):
    await page.get_by_role("link", name=name).first.click()


async def double_click(page, name):
    """Two clicks on one spot, wherever the first has led."""
    control = page.get_by_role("button", name=name)
    await control.hover()
    box = await control.bounding_box()
    await page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # The page's time stands still, so that a slow machine does not turn this into two separate clicks.
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 1"))
    await page.evaluate(TRACK_REQUESTS)
    for count in (1, 2):
        await page.mouse.down(click_count=count)
        await page.mouse.up(click_count=count)
        await asyncio.wait_for(page.evaluate(AWAIT_ANSWERS), PATIENCE_S)
        await expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    await page.clock.resume()


async def drop(page, text):
    script = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "match.txt"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    await page.evaluate(script, text)


async def set_hidden(page, hidden):
    script = """value => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    await page.evaluate(script, hidden)


async def move(page, number):
    """Click a column or a square, once it can be played."""
    await (
        page.locator(".targets button")
        .nth(int(number) - 1)
        .and_(page.locator("[aria-disabled=false]"))
        .click()
    )


async def shows(page, text):
    await expect(page.locator("main")).to_contain_text(text)


async def pieces(page, count):
    await expect(page.locator(".table .piece:not(.ghost *)")).to_have_count(count)


async def sign_in(page, server, wire, path=""):
    await expect(page.locator("#me")).to_have_attribute("data-connection", "online")
    await page.evaluate("token => localStorage.setItem('plyground:/:token', token)", wire.token)
    await page.goto(f"{server.url}/{path}")


def match_of(page):
    return {"match": page.url.rpartition("/")[2]}
