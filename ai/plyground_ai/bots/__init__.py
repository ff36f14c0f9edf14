"""The built-in bots: their specs and levels, and the search or model that each uses."""
