"""Stepping through the review of a game."""
