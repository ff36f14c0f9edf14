"""`plyground name`, `token` and `login`: one identity, on any device."""

import asyncio
import getpass
import sys
from typing import Annotated

from typer import Argument

from plyground_clients.cli.options import Name, Server
from plyground_clients.library.address import DEFAULT_SERVER
from plyground_clients.library.client import connect
from plyground_clients.library.tokens import TokenFile
from plyground_games.errors import harmless

_MAX_LINK_CHARACTERS = 2000


def name(wanted: Annotated[str, Argument(metavar="NAME")], server: Server = DEFAULT_SERVER) -> None:
    """Take a name, and keep the matches that you played as a guest."""

    async def take() -> None:
        async with connect(server, remember=True) as client:
            await client.take_name(wanted)
            print(f"You are now {harmless(client.player.name)}.")

    asyncio.run(take())


def token(server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Print the secret link that signs another device in as you."""

    async def show() -> None:
        async with connect(server, name=name, remember=True) as client:
            print(harmless(f"{client.server}/account#token={client.token}"))

    asyncio.run(show())


def login(server: Server = DEFAULT_SERVER) -> None:
    """Sign in with a secret link or a token, read from standard input."""
    # Not an argument, which would stay in the shell's history.
    typed = (
        getpass.getpass("Link or token: ") if sys.stdin.isatty() else sys.stdin.readline(_MAX_LINK_CHARACTERS)
    )
    linked_server, _, secret = typed.strip().rpartition("/account#token=")

    async def sign_in() -> None:
        async with connect(linked_server or server, token=secret) as client:
            for slot in (None, client.player.name):
                TokenFile(client.server, slot).remember(client.token)
            print(f"On {client.server} you now play as {harmless(client.player.name)}.")

    asyncio.run(sign_in())
