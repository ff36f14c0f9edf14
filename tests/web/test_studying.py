import json
import re

from playwright.async_api import expect

from tests.games.episodes import episode
from tests.processes import plyground_async
from tests.web.pages import move, pieces, press, shows, sign_in
from tests.wire import pair, play


async def test_a_replay_explains_branches_and_plays_on(server, browse, ann, bob):
    state = await play(await pair(ann, bob), ann, bob, "4455667")
    page = await browse(server.url + "/history")
    await sign_in(page, server, bob, "history")
    await page.locator(".match-card").click()
    await expect(page.locator(".value")).to_have_text(["L20", "L21", "=", "W21", "=", "L21", "L20"])
    await expect(page.locator(".graph .mistake").first).to_have_text("??")
    await page.keyboard.press("End")
    await pieces(page, 7)
    await page.get_by_label("Ply", exact=True).fill("4")
    await shows(page, "Yellow plays column 5, which loses in 2 moves.")
    await press(page, "Show the refutation")
    await expect(page.locator(".winning:not(.edge)")).to_have_count(1)
    await press(page, "Back to the match")
    await press(page, "Back")
    await move(page, 3)
    await shows(page, "Yellow plays column 3, which")
    await press(page, "Play on")
    await shows(page, "unrated")
    await pieces(page, 4)

    await page.go_back()
    assert state["match"] in page.url
    await page.get_by_role("button", name="Play", exact=True).click()
    await pieces(page, 2)
    await press(page, "Retry my mistakes")
    await shows(page, "Find a better move")
    await expect(page.locator(".value, .graph, .moves")).to_have_count(0)
    await move(page, 1)
    await shows(page, "Not that one")
    await expect(page.locator(".value")).to_have_count(1)
    await press(page, "Try again")
    await move(page, 3)
    await shows(page, "Well found")
    await expect(page.locator(".value")).to_have_count(7)


async def test_history_filters_and_pages_are_links(server, browse, ann, bob):
    for game in ["tic-tac-toe"] + ["connect-four"] * 12:
        await ann.ask("resign", match=(await pair(ann, bob, game))["match"])
    page = await browse(server.url + "/history")
    await expect(page.locator(".match-card")).to_have_count(12)
    await page.get_by_role("link", name="Older").click()
    await expect(page.locator(".match-card")).to_contain_text(["Tic-tac-toe"])
    await page.get_by_label("Player", exact=True).fill("ann")
    await page.get_by_label("Result").select_option("win")
    await press(page, "Filter")
    await shows(page, "No finished match fits")
    await page.go_back()
    await expect(page.locator(".match-card")).to_have_count(1)
    await page.get_by_role("link", name="Leaders").click()
    await page.get_by_role("link", name="bob").click()
    await shows(page, "12 won, 0 drawn, 0 lost")
    await page.goto(server.url + "/match/nothing")
    await shows(page, "There is no match")


async def test_learn_steps_minimax_beside_alpha_beta(server, browse):
    page = await browse(server.url + "/learn")
    await expect(page.locator(".figure")).to_have_text(["13 nodes", "11 nodes"])
    await press(page, "To the start")
    await expect(page.locator(".tree .seen")).to_have_count(2)
    await page.get_by_label("Step").fill("6")
    await shows(page, "The rest is pruned: 2 ≤ α=3")
    await page.get_by_label("Nested lists").fill("[[1,")
    await press(page, "Search")
    await shows(page, "Cannot read the tree")
    await page.goto(server.url + "/learn?game=tic-tac-toe&moves=5&ply=9")
    await expect(page.locator(".figure")).to_have_text(["5,185 nodes", "378 nodes"])


async def test_a_ladders_page_is_live_and_its_cells_lead_to_replays(server, browse):
    ladder = ("ladder", "tic-tac-toe", "random:name=<i>one", "random", "--name", "club", "--workers", 1)
    await plyground_async(*ladder, "--pairs", 1)
    page = await browse(server.url + "/leaderboard")
    await page.get_by_role("link", name="club").click()
    await shows(page, "2 matches")
    await plyground_async(*ladder, "--pairs", 3)
    await shows(page, "6 matches")
    await shows(page, "<i>one")
    await page.locator(".crosstable a").first.click()
    await expect(page.locator(".match-card")).to_have_count(6)
    await page.locator(".match-card").first.click()
    await expect(page.locator(".graph")).to_be_visible()


async def test_pasted_moves_and_a_dropped_file_go_straight_to_the_replay(server, browse):
    page = await browse(f"{server.url}/open")
    await page.get_by_label("Moves or a record").fill("d1 d3")
    await press(page, "Open")
    await shows(page, "defies gravity")
    await page.get_by_label("Moves or a record").fill("d d a")
    await press(page, "Open")
    await expect(page).to_have_url(re.compile("/replay.*moves=441"))
    await expect(page.locator(".graph")).to_be_attached()

    text = json.dumps(episode([0, 1] * 3 + [0], info={"TeamNames": ["<b>ann</b>", "bob"]}), indent=12)
    assert len(text) > 16 * 1024
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "episode.json"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    await page.evaluate(drop, text)
    await expect(page.locator("h1")).to_contain_text("<b>ann</b>")
    await page.reload()
    await expect(page.locator("h1")).to_contain_text("wins")


async def test_the_explorer_follows_the_board_and_my_losses_is_one_click(server, browse, ann, bob):
    await play(await pair(ann, bob), ann, bob, "1212121")
    await play(await pair(bob, ann), bob, ann, "7676767")
    page = await browse(f"{server.url}/replay?game=connect-four")
    top = page.locator(".explorer tbody tr").first
    await expect(top).to_contain_text("1=7L")
    await expect(top.get_by_role("img")).to_have_accessible_name("2 won, 0 drawn, 0 lost")
    await top.get_by_role("button").click()
    await expect(top.get_by_role("img")).to_have_accessible_name("0 won, 0 drawn, 2 lost")
    await sign_in(page, server, ann)
    await page.goto(f"{server.url}/history")
    await page.get_by_role("link", name="My losses").click()
    await expect(page.locator(".match-card")).to_have_count(1)
