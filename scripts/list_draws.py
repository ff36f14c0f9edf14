"""Solve every opening of six plies in Connect Four, and list the drawn ones for ladders."""

import msgspec

from plyground_games import GAMES, format_moves
from plyground_ladders.openings import LISTED_DRAWS, LISTED_PLIES, ListedDraws, is_drawn, positions_of_length

if __name__ == "__main__":
    game = GAMES["connect-four"]
    positions = positions_of_length(game, LISTED_PLIES)
    drawn = {
        number: format_moves(each.moves, game) for number, each in enumerate(positions) if is_drawn(each)
    }
    LISTED_DRAWS.write_bytes(msgspec.json.encode(ListedDraws(len(positions), drawn)) + b"\n")
