"""`plyground name`, `token` and `login`: one identity, on any device."""

import asyncio
import getpass
import sys
from typing import Annotated

from typer import Argument, Option

from plyground_clients.cli.support.options import Name, Server
from plyground_clients.library.address import DEFAULT_SERVER, parse_address
from plyground_clients.library.client import connect
from plyground_clients.library.tokens import TokenFile
from plyground_games import BadInput
from plyground_games.errors import sanitize

_MAX_LINK_CHARACTERS = 2000


def name(wanted: Annotated[str, Argument(metavar="NAME")], server: Server = DEFAULT_SERVER) -> None:
    """Take a name, and keep the matches that you played as a guest."""

    async def take() -> None:
        async with connect(server, remember=True, boards=True) as client:
            await client.take_name(wanted)
            print(f"You are now {sanitize(client.player.name)}.")

    asyncio.run(take())


def token(server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Print the secret link that signs another device in as you."""

    async def ask() -> str:
        async with connect(server, name=name, remember=True, boards=True) as client:
            return client.token

    address = parse_address(server).http
    try:
        secret = asyncio.run(ask())
    except ConnectionError:  # The server may have moved, so print the saved token for use at its new address.
        if not (known := TokenFile(address, name).known()):
            raise
        secret = known[0]
    print(sanitize(f"{address}/account#token={secret}"))


def login(
    server: Annotated[str | None, Option(metavar="URL", help="[default: the link's server]")] = None,
) -> None:
    """Sign in with a secret link or a token, read from standard input."""
    # Not an argument, which would stay in the shell's history.
    typed = (
        getpass.getpass("Link or token: ") if sys.stdin.isatty() else sys.stdin.readline(_MAX_LINK_CHARACTERS)
    )
    linked_server, _, secret = typed.strip().rpartition("/account#token=")
    if not secret:
        raise BadInput("Give the secret link, or the token, on standard input.")

    async def sign_in() -> None:
        async with connect(server or linked_server or DEFAULT_SERVER, token=secret, boards=True) as client:
            for slot in (None, client.player.name):
                TokenFile(client.server, slot).remember(client.token)
            print(f"On {client.server} you now play as {sanitize(client.player.name)}.")

    asyncio.run(sign_in())
