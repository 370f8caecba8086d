"""Players: each chooses a move from what a person at the table could know."""
