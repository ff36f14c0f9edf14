"""The server's edge: its address, the WebSocket, and HTTP."""
