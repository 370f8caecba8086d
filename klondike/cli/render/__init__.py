"""A game as a board, as words and as JSON. Nothing here prints."""
