"""How many keys a good win takes: spelled out, and with one-key, auto-home and E.

python benchmarks/keys.py
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from klondike import Game, Move, load, solve
from klondike.advice.lines import LineCache
from klondike.advice.shortcuts import all_face_up

SEEDS = range(100001, 100031)
#: This key is refused, so its answer marks the end of the answers to the keys before it.
NO_KEY = "~"


def good_line(game: Game) -> tuple[Move, ...]:
    return solve(game.state, best="moves", max_nodes=300_000).moves


def is_obeyed(play: subprocess.Popen[str], keys: str) -> bool:
    """Send keys to a run of `play --json`, and return whether they made a move."""
    assert play.stdin
    assert play.stdout
    print(keys + NO_KEY, file=play.stdin, flush=True)
    errors = []
    while NO_KEY not in (error := json.loads(play.stdout.readline())["error"] or ""):
        errors.append(error)
    return errors == [""]


def keys_for_move(play: subprocess.Popen[str], move: Move) -> int:
    """Make a move, by its first key alone if that is enough, and return how many keys it took."""
    if is_obeyed(play, move[0]):
        return 1
    if not is_obeyed(play, move):
        raise RuntimeError(f"play refused {move}")
    return len(move)


def fewest_keys(seed: int, draw: int) -> int:
    """Follow a good line in a real run of `play`, and return how many keys were pressed."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "game"
        flags = f"--seed {seed} --draw {draw} --one-key --auto-home --dead-end off --json"
        command = [sys.executable, "-m", "klondike", *flags.split(), "--save", str(file)]
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as play:
            assert play.stdout
            # The first line is the deal.
            play.stdout.readline()
            return keys_to_win(play, Game(seed, draw=draw), file)


def keys_to_win(play: subprocess.Popen[str], game: Game, file: Path) -> int:
    """Return how many keys win `game`. Each move is read back from the file that play saves."""
    lines, guide, keys = LineCache(), game.state, 0
    while not game.state.won:
        if all_face_up(game.state) and is_obeyed(play, "e"):
            return keys + 1
        # Auto-home leaves the line, which is then followed card by card.
        if not (lines.wins(game.state) or lines.adapt(game.state, guide)):
            lines.add(game.state, good_line(game))
        guide = game.state
        keys += keys_for_move(play, next(lines.steps_from(guide)).move)
        game = load(file)
    return keys


def main() -> None:
    for draw in (1, 3):
        won = {seed: line for seed in SEEDS if (line := good_line(Game(seed, draw=draw)))}
        spelled = statistics.mean(len("".join(line)) for line in won.values())
        fewest = statistics.mean(fewest_keys(seed, draw) for seed in won)
        print(f"draw {draw}: {len(won)} wins, {spelled:.0f} keys in full, {fewest:.0f} at fewest")


if __name__ == "__main__":
    main()
