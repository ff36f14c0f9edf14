"""`plyground fit`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plyground_clients.cli.support.inputs import open_text
from plyground_clients.cli.support.options import Db, Encoding, GameName, database_location
from plyground_clients.cli.support.output import print_error, write_file
from plyground_games import BadInput, Game, game_named
from plyground_games.formats.encoding import checked_encoding, notes_on
from plyground_games.formats.fitting_csv import read_movers

if TYPE_CHECKING:
    from plyground_ai.human.fitting import Decision

MAX_CSV_BYTES = 64 * 1024 * 1024


def fit(
    game: GameName,
    csv: Annotated[
        Path | None, Argument(metavar="[CSV]", help="Columns moves and movers. [default: the stored matches]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write. [default: GAME-model.json]")
    ] = None,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Fit the human model to people's moves."""
    rules, out = game_named(game), out or Path(f"{game}-model.json")
    if not rules.is_usual:
        raise BadInput("A model is fitted on a game's usual board. Other boards borrow its weights.")
    if csv is not None and db is not None:
        raise BadInput("Give a CSV file or --db, not both.")
    if out.resolve() == Path(csv or database_location(db)).resolve():
        raise BadInput(f"The model would overwrite {out}, which holds the matches. Choose another --out.")
    from plyground_ai.human import fitting

    decisions = _from_csv(rules, csv, encoding) if csv else _from_database(rules, database_location(db))
    model = fitting.fit_model(rules, fitting.Choices.of(rules, decisions), fitting.accounts_of(decisions))
    write_file(out, model.as_json())
    for level in ("all", "casual", "regular"):
        if level in model.levels:
            print(f"{level}: fitted to {model.levels[level].fitted_moves:,} moves")
        else:
            print(f"{level}: too few moves to fit separately, so it uses the weights of 'all'")
    if len(model.mixture) > 1:
        shares = " and ".join(f"{share:.0%} {level}" for level, share in model.mixture.items())
        print(f"A person of unknown level is taken to be {shares}.")
    if len(decisions) >= fitting.MAX_MOVES:
        print(f"Reading stopped at {fitting.MAX_MOVES:,} moves, the most that are used.")
    print(f"Written to {out}. Use it with `serve --model FILE`, or a bot's model=FILE.")


def _from_csv(game: Game, path: Path, encoding: str | None) -> list["Decision"]:
    from plyground_ai.human.fitting import decisions_in

    try:
        if path.is_file() and path.stat().st_size > MAX_CSV_BYTES:
            raise BadInput(f"A CSV file has at most {MAX_CSV_BYTES >> 20} MiB.")
        with open_text(str(path), encoding and checked_encoding(encoding)) as file:
            for note in () if encoding else notes_on(file):
                print_error(f"{path}: {note}")
            return decisions_in(read_movers(game, file))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _from_database(game: Game, location: str) -> list["Decision"]:
    from plyground_ai.human.fitting import decisions_in
    from plyground_server.store import admin
    from plyground_server.store.archive import LocalArchive

    if admin.imports(location):
        print_error("Imported matches are left out. If people played them, export them as CSV and give that.")
    with closing(LocalArchive(location)) as archive, closing(archive.with_movers(game)) as records:
        return decisions_in(records)
