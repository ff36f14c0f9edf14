"""What helps a player to improve: puzzles, and reviews of their matches."""
