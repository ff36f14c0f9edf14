"""Keeping a ladder off a server's pages, or showing it there under pseudonyms."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from itertools import product

import sqlalchemy as sa
from msgspec.structs import replace

from plyground_games import BadInput
from plyground_server.match.model import Bot, Match, Occupant
from plyground_server.store import admin, deletion, explorer, labels, ladder_setups, ladders, matches
from plyground_server.store.access.database import Database
from plyground_server.store.ladder_setups import Setup, Visibility

_COLOURS = (
    "amber azure coral copper golden indigo ivory jade lilac olive ruby sable scarlet silver teal violet"
)
_ANIMALS = (
    "badger bison crane falcon ferret gecko heron ibex koala lemur lynx marten otter panda raven walrus"
)


def pseudonyms_for(names: Collection[str], known: Mapping[str, str]) -> dict[str, str]:
    """Keep those that are known, and draw the others at random."""
    taken, numbers = set(known.values()), range(1, 3 + (len(names) + len(known)) // 100)
    free = [" ".join(map(str, each)) for each in product(_COLOURS.split(), _ANIMALS.split(), numbers)]
    new = [name for name in names if name not in known]
    drawn = secrets.SystemRandom().sample([each for each in free if each not in taken], len(new))
    return {**known, **dict(zip(new, drawn, strict=True))}


def as_shown(match: Match, visibility: Visibility, setup: Setup) -> Match:
    """Return a match, which has its bots' real names, as it is stored for others to see."""

    def shown(player: Occupant | None) -> Occupant | None:
        if visibility == "pseudonyms" and isinstance(player, Bot) and player.name in setup.pseudonyms:
            return replace(player, name=setup.pseudonyms[player.name], spec=player.spec.partition(":")[0])
        return player

    if visibility == "public" and match.listed:
        return match
    first, second = match.players
    return replace(match, players=(shown(first), shown(second)), listed=visibility != "private")


def change_visibility(database: Database, name: str, visibility: Visibility) -> None:
    """Rewrite the ladder's matches. If that is cut short, asking again finishes it."""
    with database.writing() as connection:
        setup, specs = ladder_setups.stored(connection, name).setup, ladders.specs(connection, name)
        if setup.standing and visibility != "public":
            raise BadInput("A standing ladder is played in public.")
        disguised = {*specs, *setup.left_out}.difference(setup.baselines)
        setup = replace(setup, pseudonyms=pseudonyms_for(sorted(disguised), setup.pseudonyms))
        ladder_setups.set_setup(connection, name, setup)
        ladder_setups.set_visibility(connection, name, visibility)
        serials = deletion.of_ladder(connection, name)
    real = {shown: bot for bot, shown in setup.pseudonyms.items()}

    def unmasked(player: Occupant | None) -> Occupant | None:
        if isinstance(player, Bot) and player.name in real:
            return replace(player, name=real[player.name], spec=specs.get(real[player.name], player.spec))
        return player

    def rewrite(connection: sa.Connection, batch: Sequence[int]) -> None:
        old = [match for match in matches.with_serials(connection, batch) if match.source == "ladder"]
        plain = (
            replace(each, players=(unmasked(each.players[0]), unmasked(each.players[1]))) for each in old
        )
        new = [as_shown(match, visibility, setup) for match in plain]
        labels.remove(connection, old)
        explorer.discount(connection, old)
        matches.update(connection, new)
        labels.renew(connection, new)
        explorer.count(connection, new)

    admin.in_batches(database, serials, rewrite)
