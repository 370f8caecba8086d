"""Puzzles for practice: positions in which one choice is clearly better than another.

`puzzle` makes one from a board or a mistake, and `attempts` judges a try at one. `finder` looks for
new puzzles in fresh deals, among the `choices` of each position, and `by_lesson` narrows that
search. `supply` decides which puzzle comes next.
"""
