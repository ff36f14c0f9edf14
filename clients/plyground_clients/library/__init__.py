"""The client library: import it from `plyground_clients`."""
