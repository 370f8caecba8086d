"""klondike simulate --games 100 --policy 'exec:python3 examples/bot.py'"""

import json
import sys

RANKS = "A23456789TJQK"


def is_useful(move, columns):
    if not move.isdigit():
        return move[0] == "w" or move[-1] == "f"
    source, target = (columns[int(key) - 1] for key in move)
    # Move a whole run only: that turns up a card or empties a column.
    if not target["up"]:
        return source["down"] > 0
    return RANKS.index(source["up"][0][0]) + 1 == RANKS.index(target["up"][-1][0])


for line in sys.stdin:
    view = json.loads(line)
    moves = [move for move in view["legal"] if is_useful(move, view["columns"])]
    print(moves[0] if moves else "d" if "d" in view["legal"] else "resign", flush=True)
