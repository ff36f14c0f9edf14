"""`plyground history` and `replay`."""

import shutil
import sys
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from plyground_clients.cli.archives import find, newest_first, open_archive
from plyground_clients.cli.options import Db, Json, RemoteServer
from plyground_clients.cli.output import print_json
from plyground_games import BadInput
from plyground_server.protocol import MAX_PAGE_SIZE


def history(
    limit: Annotated[int, Option(min=1, max=100_000, help="How many matches to list.")] = 20,
    db: Db = None,
    server: RemoteServer = None,
    json: Json = False,
) -> None:
    """List stored matches, newest first."""
    from plyground_clients.terminal.history import history_lines

    with open_archive(db, server) as archive:
        states = islice(newest_first(archive, min(limit, MAX_PAGE_SIZE)), limit)
        if json:
            for state in states:
                print_json(state)
        else:
            listed = list(states)
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
            print("\n".join(history_lines(listed, width)) if listed else "No match has been played yet.")


def replay(
    match: Annotated[
        str | None, Argument(metavar="[MATCH]", help="The match's id. [default: the latest]")
    ] = None,
    ply: Annotated[int | None, Option(min=0, help="Start at this ply; in a pipe, print only it.")] = None,
    db: Db = None,
    server: RemoteServer = None,
    json: Json = False,
) -> None:
    """Step through a stored match, or in a pipe print all of it."""
    from plyground_clients.terminal.replay import print_plies, step_through

    with open_archive(db, server) as archive:
        state = find(archive, match)
        remarks = archive.remarks(state.match)
    if ply is not None and ply > len(state.moves):
        raise BadInput(f"This match ends at ply {len(state.moves)}, so there is no ply {ply}.")
    if json:
        print_json(state)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        step_through(state, remarks, ply or 0)
    else:
        print_plies(state, remarks, range(len(state.moves) + 1) if ply is None else range(ply, ply + 1))
