"""The manual, taken apart into its examples."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import typer

from plyground_clients.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELLS = ("sh", "console", "bat")
PROGRAM = typer.main.get_command(app)
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    page: str
    language: str
    text: str


def blocks(*languages):
    """Return the fenced blocks in these languages, or with none all of them."""
    return [
        Block(page.name, language, textwrap.dedent(text))
        for page in PAGES
        for language, text in _FENCED.findall(page.read_text("utf-8"))
        if language in languages or not languages
    ]


def example(language, containing):
    (text,) = [block.text for block in blocks(language) if containing in block.text]
    return text


def command_lines():
    """Return each line of each block of commands, with its page."""
    return [
        (block.page, line)
        for block in blocks(*SHELLS)
        for line in block.text.replace("\\\n", " ").splitlines()
        if line.strip() and not line.startswith("#")
    ]


def inline_code():
    """Return all that stands between backticks in sentences and tables, with its page."""
    return [
        (page.name, " ".join(code.split()))
        for page in PAGES
        for code in re.findall(r"`([^`]+)`", _FENCED.sub("", page.read_text("utf-8")))
    ]


def command_named(words):
    """Return the command that some words begin with, and the words after its name."""
    command = PROGRAM
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def options_of(command):
    return {name: each for each in command.params for name in (*each.opts, *each.secondary_opts)}
