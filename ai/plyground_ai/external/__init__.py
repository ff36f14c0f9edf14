"""Other people's bots, each in a process of its own, with limits on time, memory and output."""
