"""A match as a pure value: its events, the referee who allows them, and what clients see of it."""
