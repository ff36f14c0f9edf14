from playwright.async_api import expect

from tests.web.pages import follow, move, pieces, press, shows

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}


async def test_fifteen_by_fifteen_is_played_by_finger_and_by_keys(server, browse):
    page = await browse(server.url, **PHONE)
    await page.get_by_text("Other boards", exact=True).click()
    await page.get_by_label("Board", exact=False).first.select_option(label="Tic-tac-toe 15x15, 5 in a line")
    await page.get_by_label("You move").select_option("first")
    await expect(page.get_by_label("Rated")).to_be_disabled()
    await press(page, "Beginner")
    square = page.locator(".targets button").nth(112)
    await square.tap()
    await pieces(page, 0)
    await square.tap()
    await pieces(page, 2)
    free = await page.locator(".targets [aria-disabled=false]").last.get_attribute("aria-label")
    await page.keyboard.type(free.split()[1].rstrip(":"))
    await page.keyboard.press("Enter")
    await pieces(page, 4)
    await page.reload()
    await pieces(page, 4)


async def test_a_custom_size_is_checked_and_its_replay_keeps_long_moves_apart(server, browse):
    page = await browse(server.url)
    await page.get_by_text("Other boards", exact=True).click()
    await page.get_by_label("Columns").fill("13")
    await shows(page, "3 to 12")
    await page.get_by_label("Columns").fill("11")
    await shows(page, "Connect Four 11x6")
    await page.goto(page.url.replace("/?", "/replay?"))
    for column in (1, 11):
        await move(page, column)
    await shows(page, "not solved in time")
    await page.reload()
    await shows(page, "Yellow plays column 11")


async def test_open_takes_a_diagram(server, browse):
    page = await browse(server.url)
    await follow(page, "History")
    await follow(page, "Open or explore")
    await page.locator("textarea").fill("X X .\n. O .\n. . .")
    await press(page, "Open")
    await pieces(page, 3)
    await shows(page, "set on the board")
