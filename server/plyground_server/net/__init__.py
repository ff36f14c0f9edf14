"""The server's edge: sockets, HTTP, and the commands that arrive through them."""
