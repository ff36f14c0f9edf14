"""What each release promised: a database that it made, and a conversation that it had. Never edit those."""
