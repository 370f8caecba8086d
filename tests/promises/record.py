"""Makes the files in release/. Only release 1.0.0 may run it: python tests/promises/record.py"""

import json
import os
import subprocess
import sys
from pathlib import Path

from klondike import simulate

FOLDER = Path(__file__).parent / "release"
BATCH = "simulate --seeds 1-3,100000000000000000000 --policy greedy --policy random --jobs 1"
#: The arguments and keys that make each file.
FILES = {
    "games/seed.klondike": ("play --seed 1 --save", "d d 6f a"),
    "games/recycled.klondike": ("play --seed 100000000000000000000 --draw 3 --save", "d " * 10),
    "games/no-seed.klondike": ("play --deal games/recycled.klondike --save", "d d"),
    "games/won.klondike": ("solve 42 --save", ""),
    "games/lost.klondike": ("play --seed 100002 --save", "d"),
    "rows.csv": (f"{BATCH} --out", ""),
    "rows.jsonl": (f"{BATCH} --draw 3 --out", ""),
}
QUESTIONS = [
    ("play --seed 1 --no-save --json", "6f 1f u r z"),
    ("play --seed 100002 --no-save --json", ""),
    ("play --seed 1 --draw 3 --dead-end off --no-save --json", "d"),
    *((f"play --resume {name} --no-save --json", "d") for name in FILES if "games" in name),
    ("games --dir games --json", ""),
    ("replay games/no-seed.klondike --json", ""),
    ("replay games/seed.klondike --events", ""),
    ("replay games/no-seed.klondike --events", ""),
    ("replay games/seed.klondike --analyze --json", ""),
    ("replay games/lost.klondike --analyze --json", ""),
    ("deal games/recycled.klondike --format position", ""),
    ("deal games/seed.klondike --format solvitaire", ""),
    ("solve 42 100002 games/no-seed.klondike --json", ""),
    ("solve --seed 100003 --draw 3 --max-nodes 1 --json", ""),
    (f"{BATCH} --json", ""),
]


def run(arguments, keys, folder):
    command = [sys.executable, "-m", "klondike", *arguments.split()]
    done = subprocess.run(command, input=keys, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def answers(arguments, keys, folder):
    return [json.loads(line) for line in run(arguments, keys, folder).splitlines()]


def policy_games():
    for draw in (1, 3):
        for policy, count, limit in (("greedy", 12, 2000), ("random", 4, 150)):
            seeds = range(100001, 100001 + count)
            for row in simulate(seeds, [policy], draw=draw, jobs=1, max_moves=limit):
                yield [policy, draw, row.seed, row.reason, row.played]


def write_lines(name, values):
    lines = (json.dumps(value, separators=(",", ":")) + "\n" for value in values)
    (FOLDER / name).write_text("".join(lines))


if __name__ == "__main__":
    os.environ["KLONDIKE_DIR"] = os.devnull
    for name, (arguments, keys) in FILES.items():
        (FOLDER / name).unlink(missing_ok=True)
        run(f"{arguments} {name}", keys, FOLDER)
    write_lines("answers.jsonl", ([*asked, answers(*asked, FOLDER)] for asked in QUESTIONS))
    write_lines("policies.jsonl", policy_games())
