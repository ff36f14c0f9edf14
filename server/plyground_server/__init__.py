"""The game server. Only `plyground_server.protocol` is meant for other programs."""
