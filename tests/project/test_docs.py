"""The manual's examples work as they are printed."""

import asyncio
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import plyground_ai
import plyground_clients
import plyground_games
from scripts import describe_protocol

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def python(source):
    return subprocess.check_output([sys.executable, "-c", source], text=True)


async def test_the_example_bot_is_short_and_plays_twice_under_its_name(start_server):
    server = await start_server(workers=1)
    source = blocks(ROOT / "docs/library.md", "python")[0]
    assert len([line for line in source.splitlines() if line]) < 15
    for _ in range(2):
        assert "Result(winner=" in await asyncio.to_thread(
            python, source.replace("http://127.0.0.1:8765", server.url)
        )


def test_the_engine_example_blocks():
    assert python(blocks(ROOT / "docs/library.md", "python")[1]) == "1\n"


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_commands_run(page, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        ran = cli(*arguments)
        assert (program, ran.code) == ("plyground", 0), ran.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("package", [plyground_clients, plyground_games, plyground_ai])
def test_every_public_name_is_listed(package):
    page = (ROOT / "docs/library.md").read_text("utf-8")
    assert [name for name in package.__all__ if f"`{name}" not in page] == []


def test_the_reference_and_the_schema_are_those_of_the_message_types():
    stale = [path.name for path, text in describe_protocol.files().items() if path.read_text("utf-8") != text]
    assert stale == [], "Run: python scripts/describe_protocol.py"
