"""A tap does one thing, and does what the page shows."""

import pytest
from playwright.async_api import expect

from tests.relay import Relay
from tests.web.pages import double_click, drop, match_of, move, pieces, press, shows, sign_in
from tests.web.walk import LAPTOP, PHONE
from tests.wire import get, pair, play

both_sizes = pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])


async def with_own_time(browse, url, **size):
    page = await browse("about:blank", **size)
    await page.clock.install()
    await page.goto(url)
    return page


@both_sizes
async def test_a_double_click_joins_offers_and_arms_once(server, browse, ann, size):
    state = await ann.ask("create", game="connect-four", seat=2)
    page = await with_own_time(browse, f"{server.url}/match/{state['match']}", **size)
    await double_click(page, "Join the match")
    await shows(page, "Your turn")
    assert (await ann.look(state)).items() >= {"status": "playing", "moves": []}.items()
    await move(page, 4)
    await ann.move(await ann.until(moves=[4]), 4)
    await double_click(page, "Offer a draw")
    await double_click(page, "Resign")
    await shows(page, "Really resign?")
    assert (await ann.look(state)).items() >= {"status": "playing", "offers": {"draw": 1}}.items()


@both_sizes
async def test_a_double_click_starts_a_bot_match_with_no_move_and_plays_one_move(server, browse, ann, size):
    page = await with_own_time(browse, server.url, **size)
    await page.get_by_label("You move").select_option("First")
    await double_click(page, "Easy")
    await shows(page, "Your turn")
    assert (await ann.look(match_of(page)))["moves"] == []
    await double_click(page, "Column 4")
    await pieces(page, 2)
    assert len((await ann.look(match_of(page)))["moves"]) == 2


@pytest.mark.parametrize("width", [320, 390, 430, 1366])
async def test_the_buttons_of_a_match_never_move(server, browse, ann, bob, width):
    state = await pair(ann, bob, clock={"initial_s": 600})
    page = await browse(server.url, viewport={"width": width, "height": 720})
    await sign_in(page, server, ann, f"match/{state['match']}")
    await shows(page, "to make the first move")

    async def places():
        return await page.evaluate(
            "[...document.querySelector('.controls').children]"
            ".map(each => [each.offsetLeft, each.offsetTop, each.offsetWidth, each.offsetHeight])"
        )

    before = await places()
    state = await play(state, ann, bob, "4433")
    await press(page, "Resign")
    await bob.ask("draw", match=state["match"])
    await shows(page, "offers a draw")
    assert (len(before), await places()) == (3, before)
    await press(page, "Really resign?")
    await shows(page, "You resigned.")


async def test_clicks_while_reconnecting_are_refused_and_start_nothing_later(server, browse):
    async with Relay(server.url) as relay:
        page = await browse(relay.url)
        await shows(page, "Nobody is playing")
        relay.refusing = True
        relay.cut()
        await expect(page.locator("#connection")).to_have_text("Reconnecting…")
        for level in ("Easy", "Medium", "Blitz"):
            await press(page, level)
        await expect(page.locator("#toasts")).to_have_text("You are not connected, so that was not sent.")
        relay.refusing = False
        await expect(page.locator("#connection")).to_be_empty()
        await press(page, "Hard")
        await shows(page, "Take back")
    assert len((await get(f"{server.url}/api/matches"))[1]["matches"]) == 1


async def test_clicks_on_a_socket_that_has_died_unnoticed_show_and_start_one_match(server, browse):
    async with Relay(server.url) as relay:
        page = await browse(relay.url)
        await shows(page, "Nobody is playing")
        relay.go_silent()
        for level in ("Easy", "Medium", "Hard"):
            await press(page, level)
        await expect(page.get_by_role("button", name="Easy")).to_have_attribute("aria-busy", "true")
        await expect(page.locator("#toasts")).to_contain_text("being started already")
        relay.cut()
        await shows(page, "Take back")
    assert len((await get(f"{server.url}/api/matches"))[1]["matches"]) == 1


async def test_each_tab_starts_the_game_and_the_clock_that_it_shows(server, browse):
    page = await browse(server.url)
    await shows(page, "Live matches")
    tab = await page.context.new_page()
    await tab.goto(server.url)
    await tab.locator(".segments").get_by_text("Tic-tac-toe").click()
    await tab.get_by_label("Clock").select_option("1+0")
    await page.reload()
    for each, terms in [(page, "Connect Four · no clock"), (tab, "Tic-tac-toe · 1+0")]:
        await press(each, "Invite a friend")
        await expect(each.locator(".detail").first).to_contain_text(terms)


async def test_a_dropped_file_does_not_take_a_player_off_their_match(server, browse):
    page = await browse(server.url)
    await press(page, "Easy")
    await shows(page, "Take back")
    await drop(page, "4453")
    await expect(page.locator("#toasts")).to_contain_text("was not opened")
    assert "/match/" in page.url


async def test_a_challenge_waits_until_the_match_on_screen_is_over(server, browse, ann, bob):
    state = await pair(ann, bob)
    await bob.ask("create", game="tic-tac-toe", challenge="ann")
    page = await browse(server.url)
    await sign_in(page, server, ann, f"match/{state['match']}")
    await shows(page, "Your turn")
    await expect(page.locator("#requests")).to_be_empty()
    await bob.ask("resign", match=state["match"])
    await expect(page.locator("#requests")).to_contain_text("challenges you")
