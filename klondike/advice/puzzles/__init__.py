"""Puzzles for practice: positions in which one choice is clearly better than another.

`puzzle` says what a puzzle is, and `attempts` judges a try at one. `finder` looks for new puzzles
in fresh deals, among the `choices` of each position. `supply` decides which puzzle comes next.
"""
