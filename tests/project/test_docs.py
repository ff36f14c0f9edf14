"""The manual's links lead somewhere, and its lists are complete."""

import re

import pytest

import plyground_ai
import plyground_clients
import plyground_games
from scripts import describe_protocol
from tests.project.manual import PAGES, ROOT


def links_on(page):
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if links_on(page)], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links_on(page):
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
