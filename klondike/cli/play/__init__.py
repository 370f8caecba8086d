"""A game being played: keys, the session that they drive, and its two front ends."""
