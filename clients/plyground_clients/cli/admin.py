"""`plyground admin`: managing players. A running server applies a change within a second."""

from typing import Annotated

import typer

from plyground_clients.cli.support.options import Db, database_location

app = typer.Typer(help="Reissue a token, or rename or ban a player.", rich_markup_mode=None)
Player = Annotated[str, typer.Argument(metavar="NAME")]


@app.command()
def reissue(name: Player, db: Db = None) -> None:
    """Print a new token for a player who lost theirs. The old one stops working."""
    from plyground_server.store import admin

    print(admin.reissue(database_location(db), name))


@app.command()
def rename(name: Player, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")], db: Db = None) -> None:
    """Rename a player, in past matches too."""
    from plyground_server.store import admin

    admin.rename(database_location(db), name, new_name)
    print("Renamed.")


@app.command()
def ban(name: Player, db: Db = None) -> None:
    """Ban a player, end their matches, and take them off the leaderboards."""
    from plyground_server.store import admin

    admin.set_banned(database_location(db), name, True)
    print("Banned.")


@app.command()
def unban(name: Player, db: Db = None) -> None:
    """Lift a ban."""
    from plyground_server.store import admin

    admin.set_banned(database_location(db), name, False)
    print("The ban is lifted.")
