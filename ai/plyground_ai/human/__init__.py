"""The model of how people play, fitting it, and the bots that use it."""
