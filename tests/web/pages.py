"""What a visitor does and sees."""

from playwright.async_api import expect


async def press(page, name):
    await page.get_by_role("button", name=name).click()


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
