"""klondike simulate --games 100 --policy 'exec:python3 examples/bot.py'"""

import json
import sys

for line in sys.stdin:
    view = json.loads(line)
    useful = [move for move in view["legal"] if move[0] == "w" or move[-1] == "f"]
    for move in view["legal"]:
        if move.isdigit():
            source, target = (view["columns"][int(key) - 1] for key in move)
            # Move a run only to turn up the card under it.
            base = "A23456789TJQK-".index(target["up"][-1][0] if target["up"] else "-")
            if source["down"] and "A23456789TJQK".index(source["up"][0][0]) == base - 1:
                useful.insert(0, move)
    print(useful[0] if useful else "d" if "d" in view["legal"] else "resign", flush=True)
