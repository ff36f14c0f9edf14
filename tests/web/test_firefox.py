"""A whole match in Firefox, across an outage."""

from tests.relay import Relay
from tests.web.firefox import firefox
from tests.wire import eventually

COUNT_SOCKETS = """{
    window.sockets = 0;
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets++; } };
}"""


async def test_firefox_plays_a_match_and_opens_no_socket_that_would_fail(server, program, ann, tmp_path):
    executable = program("firefox-esr", "firefox-esr")
    state = await ann.ask("create", game="connect-four", seat=2, public=True, clock={"initial_s": 600})
    async with Relay(server.url) as relay, firefox(executable, tmp_path / "profile") as page:

        async def exchange(own, reply=None):
            await page.click(f".targets button:nth-child({own})[aria-disabled=false]")
            if reply:
                await ann.move(await ann.until(match=state["match"], turn=2), reply)

        await page.open(relay.url)
        await page.click(".invitation button", "Accept")
        await exchange(1, 2)
        await exchange(1, 2)

        # Each socket that fails makes Firefox hold the next one back for longer.
        await page.evaluate(COUNT_SOCKETS)
        relay.refusing = True
        relay.cut()
        await page.find("#connection", "Reconnecting")
        await eventually(lambda: relay.refused >= 4)
        relay.refusing = False
        await page.find("#me[data-connection=online]")
        assert await page.evaluate("sockets") == 1

        await exchange(1, 2)
        await exchange(1)
        await page.find("h1", "You win")
        await page.click("a", "Analyse")
        await page.find(".graph")
        await page.click("button", "»")
        await page.click(".top a", "History")
        await page.find(".match-card", "You win")
        await page.back()
        await page.find(".table .winning")
        assert [error for error in page.errors if "connection" not in error] == []
