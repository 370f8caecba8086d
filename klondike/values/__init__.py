"""The frozen values of a game: cards, moves, positions and the deal that a seed means."""
