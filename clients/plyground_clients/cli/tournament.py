"""`plyground tournament`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Literal
from urllib.parse import parse_qs

import typer
from typer import Argument, Option

from plyground_clients.cli.support.options import GameName, Json, Name, Server, time_control
from plyground_clients.cli.support.output import print_json
from plyground_clients.library.address import DEFAULT_SERVER
from plyground_clients.library.archive import RemoteArchive
from plyground_clients.library.client import connect
from plyground_clients.library.tournament import Tournament

app = typer.Typer(help="Hold a tournament, or play in one.", rich_markup_mode=None)
Id = Annotated[str, Argument(metavar="TOURNAMENT", help="Its id, or its link.")]


@app.command()
def create(
    game: GameName,
    title: Annotated[str, Argument(metavar="[TITLE]")] = "",
    format: Literal["swiss", "arena", "round-robin", "knockout"] = "swiss",
    rounds: Annotated[int | None, Option(help="For a Swiss. [default: by the number of players]")] = None,
    minutes: Annotated[float, Option(help="An arena's length.")] = 20,
    matches: Annotated[int, Option(help="For each pairing, with the seats alternating.")] = 2,
    clock: Annotated[str | None, Option(metavar="MIN+SEC", help="Such as 3+2.")] = None,
    pause: Annotated[float, Option(metavar="SECONDS", help="Between rounds.")] = 20,
    public: Annotated[bool, Option("--public", help="List it on the server.")] = False,
    rated: Annotated[bool, Option("--rated", help="Rate its matches.")] = False,
    server: Server = DEFAULT_SERVER,
    name: Name = None,
) -> None:
    """Open a tournament, and print its link."""
    timing = {"rounds": rounds, "minutes": minutes, "clock": time_control(clock), "pause_s": pause}

    async def work() -> None:
        async with connect(server, name=name, remember=True, boards=True) as client:
            opened = await client.create_tournament(
                game, format, name=title, matches=matches, public=public, rated=rated, **timing
            )
            print(f"{client.server}/tournament?id={opened.id}")

    asyncio.run(work())


@app.command()
def join(tournament: Id, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Enter a tournament or come back to it, and play your matches."""
    from plyground_clients.terminal.tournament import play_through

    tournament, server = located(tournament, server)

    async def work() -> None:
        async with connect(server, name=name, remember=True, boards=True) as client:
            await play_through(await client.join_tournament(tournament))

    asyncio.run(work())


@app.command()
def show(tournament: Id, server: Server = DEFAULT_SERVER, json: Json = False) -> None:
    """Print the standings and the results."""
    from plyground_clients.terminal.tournament import tournament_lines

    tournament, server = located(tournament, server)
    state = RemoteArchive(server).tournament(tournament)
    if json:
        print_json(state)
    else:
        print(*tournament_lines(state, with_results=True), sep="\n")


@app.command()
def leave(tournament: Id, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Withdraw."""
    _act(tournament, server, name, Tournament.leave)


@app.command()
def start(tournament: Id, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Start it, go on after a pause, or begin the next round now."""
    _act(tournament, server, name, Tournament.start)


@app.command()
def pause(tournament: Id, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Let no new match begin."""
    _act(tournament, server, name, Tournament.pause)


@app.command()
def end(tournament: Id, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """End it now, and call off the matches in play."""
    _act(tournament, server, name, Tournament.end)


@app.command()
def add(
    tournament: Id,
    bot: Annotated[str, Argument(metavar="BOT")],
    connected: Annotated[bool, Option("--connected", help="BOT is the name of a connected bot.")] = False,
    server: Server = DEFAULT_SERVER,
    name: Name = None,
) -> None:
    """Enter a bot."""
    _act(tournament, server, name, lambda each: each.add_bot(bot, connected=connected))


@app.command()
def remove(
    tournament: Id,
    player: Annotated[str, Argument(metavar="PLAYER")],
    server: Server = DEFAULT_SERVER,
    name: Name = None,
) -> None:
    """Withdraw a player for good."""
    _act(tournament, server, name, lambda each: each.remove(player))


@app.command()
def correct(
    tournament: Id,
    pairing: Annotated[int, Argument(metavar="PAIRING", help="Its number, as `show` lists it.")],
    match: Annotated[int, Argument(metavar="MATCH", help="Which of its matches, from 1.")],
    winner: Annotated[str | None, Argument(metavar="[WINNER]", help="[default: a draw]")] = None,
    server: Server = DEFAULT_SERVER,
    name: Name = None,
) -> None:
    """Change a result. Everyone sees that you did."""
    _act(tournament, server, name, lambda each: each.correct(pairing, match, winner))


def located(text: str, server: str) -> tuple[str, str]:
    """Return the id and the server that a link names."""
    site, found, query = text.partition("/tournament?")
    return (parse_qs(query).get("id", [""])[0], site) if found else (text, server)


def _act(
    tournament: str, server: str, name: str | None, action: Callable[[Tournament], Awaitable[None]]
) -> None:
    from plyground_clients.terminal.tournament import tournament_lines

    tournament, server = located(tournament, server)

    async def work() -> None:
        async with connect(server, name=name, remember=True, boards=True) as client:
            await action(watched := await client.watch_tournament(tournament))
            print(*tournament_lines(watched.state), sep="\n")

    asyncio.run(work())
