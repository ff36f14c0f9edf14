"""The searches, from the classroom algorithm to the solver."""
