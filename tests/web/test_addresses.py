"""Links lead where they say, and the address holds what is on screen."""

import pytest
from playwright.async_api import expect

from tests.web.pages import press, shows


@pytest.mark.parametrize(
    ("link", "heading"),
    [("History", "History"), ("Leaders", "Leaders"), ("Learn", "Learn"), ("Plyground", "Play")],
)
async def test_the_header_works_from_a_match_that_was_reached_by_a_click(server, browse, link, heading):
    page = await browse(server.url)
    await press(page, "Invite a friend")
    await shows(page, "Waiting for an opponent")
    await page.get_by_role("banner").get_by_role("link", name=link).click()
    await expect(page.locator("h1")).to_have_text(heading)
