"""Following a game that is played elsewhere, with advice on each move."""
