"""Real Chromium against a real server."""

from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
expect.set_options(timeout=20_000)


@pytest.fixture
async def server(start_server):
    return await start_server(workers=1)


@pytest.fixture
async def browse(program, start_server):
    """Opens a page in a browser of its own. Any script error or blocked resource fails the test."""
    faults = []

    async def browse(url, **options):
        page = await (await browser.new_context(**options)).new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        await page.goto(url)
        return page

    async with async_playwright() as playwright:
        # So that a test can be on a LAN, where a page is no secure context, without leaving loopback.
        lan = "--host-resolver-rules=MAP games.test 127.0.0.1"
        browser = await playwright.chromium.launch(
            executable_path=program("chromium", "chromium"), args=[lan, "--no-proxy-server", "--disable-quic"]
        )
        yield browse
        await browser.close()
    assert faults == []


@pytest.fixture
def axe(needed):
    needed(AXE.exists(), "This needs axe-core. Get it with: npm ci")
    return AXE.read_text("utf-8")
