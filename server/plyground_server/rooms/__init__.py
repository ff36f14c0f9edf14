"""Live matches: rooms, subscriptions, presence, timers, the lobby, and the bots' turns."""
