"""A bot that reads each view as a line of JSON, and answers with a move.

klondike simulate --games 100 --policy 'exec:python3 examples/bot.py'
"""

import json
import sys

RANKS = "A23456789TJQK"


def rank(card):
    return RANKS.index(card[0])


def is_useful(move, columns):
    """Say whether a move plays from the waste, goes home, or moves a column's whole run."""
    if not move.isdigit():
        return move.startswith("w") or move.endswith("f")
    source, target = (columns[int(key) - 1] for key in move)
    if not target["up"]:
        return source["down"] > 0
    return rank(source["up"][0]) + 1 == rank(target["up"][-1])


def choose(view):
    for move in view["legal"]:
        if is_useful(move, view["columns"]):
            return move
    return "d" if "d" in view["legal"] else "resign"


for line in sys.stdin:
    print(choose(json.loads(line)), flush=True)
