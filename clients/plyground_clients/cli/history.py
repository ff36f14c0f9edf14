"""`plyground history` and `replay`."""

import shutil
import sys
from typing import Annotated

from typer import Argument, Option

from plyground_clients.cli.support.archives import find, located, open_archive
from plyground_clients.cli.support.filters import Filters
from plyground_clients.cli.support.groups import with_groups
from plyground_clients.cli.support.options import Db, Json, RemoteServer
from plyground_clients.cli.support.output import print_json
from plyground_games import BadInput
from plyground_server.protocol import MAX_PAGE_SIZE, Filter, Paging, State


@with_groups
def history(
    filters: Filters,
    limit: Annotated[int, Option(min=1, max=100_000, help="How many matches to list.")] = 20,
    before: Annotated[
        int | None,
        Option(min=1, max=2**63 - 1, metavar="N", help="Next page: the N that the last page printed."),
    ] = None,
    db: Db = None,
    server: RemoteServer = None,
    json: Json = False,
) -> None:
    """List stored matches, newest first."""
    from plyground_clients.terminal.history import history_lines

    listed: list[State] = []
    with open_archive(db, server) as archive:
        wanted = filters.wanted(db, server)
        while True:
            page = archive.page(wanted, Paging(min(limit - len(listed), MAX_PAGE_SIZE), before))
            listed += page.matches
            if (before := page.next) is None or len(listed) == limit:
                break
    if json:
        for state in listed:
            print_json(state)
    elif listed:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        print("\n".join(history_lines(listed, width)))
    else:
        print("No match has been played yet." if wanted == Filter() else "No match fits the filters.")
    if before:
        print(f"There are older ones: add --before {before}", file=sys.stderr)


def replay(
    match: Annotated[
        str | None,
        Argument(metavar="[MATCH]", help="Its link, its id or a prefix of its id. [default: the latest]"),
    ] = None,
    ply: Annotated[int | None, Option(min=0, help="Start at this ply; in a pipe, print only it.")] = None,
    db: Db = None,
    server: RemoteServer = None,
    json: Json = False,
) -> None:
    """Step through a stored match, or in a pipe print all of it."""
    from plyground_clients.terminal.replay import print_plies, step_through

    match, server = located(match, db, server)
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
