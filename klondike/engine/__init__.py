"""The rules at work: which moves are legal, the events that they give, and a game in progress."""
