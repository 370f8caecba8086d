"""Makes the README's picture, by playing on a pseudo-terminal and drawing its cells.

pip install -e ".[picture]" && python scripts/picture.py

It needs the DejaVu Sans Mono font.
"""

import os
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pexpect
import pyte
from PIL import Image, ImageDraw, ImageFont

from klondike import Game, solve
from klondike.advice.shortcuts import all_face_up

FILE = Path(__file__).parent.parent / "docs" / "table.gif"
#: The film shows so many moves of this deal's win, after skipping the first ones.
SEED, FIRST_MOVE, MOVES_SHOWN = 42, 26, 6
#: Of the first so many frames of the winning animation, one in every few is kept.
FRAMES_OF_THE_WIN, KEEP_ONE_FRAME_IN = 112, 7
#: The greedy policy loses this game by a mistake.
LOST_SEED, LOST_DRAW = 305, 3
PUZZLE_SEED, PUZZLE_SOLUTION = 5, "ddddw1"
WINDOW = {"columns": 120, "rows": 35}
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 9, 18, 15
PALETTE_SIZE = 64
#: The program ends each picture with this code, which closes a synchronized update.
END_OF_FRAME = b"\x1b[?2026l"
# Terminals draw blocks themselves, to fill the cell exactly: left, top, right, bottom in eighths.
BLOCKS = {
    "▀": (0, 0, 8, 4),
    **{bar: (0, 7 - index, 8, 8) for index, bar in enumerate("▁▂▃▄▅▆▇█")},
    "▔": (0, 0, 8, 1),
    "▏": (0, 0, 1, 8),
    "▕": (7, 0, 8, 8),
    "▖": (0, 4, 4, 8),
    "▗": (4, 4, 8, 8),
    "▘": (0, 0, 4, 4),
    "▝": (4, 0, 8, 4),
}


class Camera:
    """Runs the program in a terminal emulator, and takes pictures of its screen."""

    def __init__(self, *args, columns, rows):
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        env = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": ""}
        env.setdefault("KLONDIKE_CONFIG", os.devnull)
        command = ["-m", "klondike", *map(str, args)]
        self.child = pexpect.spawn(sys.executable, command, env=env, dimensions=(rows, columns))

    def frames(self, keys="", patience=0.3):
        """Press `keys`, and yield after each frame until none comes for `patience` seconds."""
        self.child.send(keys)
        ends = [END_OF_FRAME, pexpect.TIMEOUT]
        while self.child.expect_exact(ends, timeout=patience) == 0:
            self._stream.feed(self.child.before)
            yield

    def settle(self, keys="", patience=0.3):
        """Press `keys`, wait until the screen is still, and return a picture of it."""
        for _ in self.frames(keys, patience):
            pass
        return self.shoot()

    def shoot(self):
        """Return a picture of the screen as it is now."""
        screen = self.screen
        image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
        for y in range(screen.lines):
            for x in range(screen.columns):
                image.paste(tile(screen.buffer[y][x]), (x * CELL_WIDTH, y * CELL_HEIGHT))
        return image


@cache
def tile(cell):
    """Return the picture of one cell."""
    ink, paper = colour(cell.fg, "#d0d0d0"), colour(cell.bg, "black")
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), paper)
    pen = ImageDraw.Draw(image)
    if cell.data in BLOCKS:
        left, top, right, bottom = BLOCKS[cell.data]
        x, y = CELL_WIDTH / 8, CELL_HEIGHT / 8
        pen.rectangle(
            (round(left * x), round(top * y), round(right * x) - 1, round(bottom * y) - 1), ink
        )
    else:
        font_file = "DejaVuSansMono-Bold.ttf" if cell.bold else "DejaVuSansMono.ttf"
        pen.text((0, 0), cell.data, ink, ImageFont.truetype(font_file, FONT_SIZE))
    return image


def colour(name, default):
    """Return one of pyte's colours, which is a name or hexadecimal digits, as Pillow takes it."""
    if name == "default":
        return default
    return f"#{name}" if set(name) <= set("0123456789abcdef") else name


def film():
    """Yield each picture of the film, with the milliseconds for which it is shown."""
    yield from a_win()
    yield from a_review()
    yield from a_puzzle()


def a_win():
    """Film some moves of a real game, and then its end."""
    moves = solve(Game(SEED).state).moves
    camera = Camera("--seed", SEED, "--no-save", **WINDOW)
    next(camera.frames(patience=30))
    shown = moves[FIRST_MOVE : FIRST_MOVE + MOVES_SHOWN]
    yield camera.settle("".join(moves[:FIRST_MOVE]), patience=0.6), 1500
    for key in "".join(shown):
        yield camera.settle(key), 700
    last = next(count for count in range(len(moves)) if can_finish(moves[:count]))
    yield camera.settle("".join(moves[FIRST_MOVE + MOVES_SHOWN : last]), patience=0.6), 900
    for number, _ in enumerate(camera.frames("e", patience=0.6)):
        if number % KEEP_ONE_FRAME_IN == 0 and number < FRAMES_OF_THE_WIN:
            yield camera.shoot(), 140
    # Par is worked out once the cards have come to rest.
    yield camera.settle(patience=5), 2000
    camera.child.close(force=True)


def a_review():
    """Film a lost game's account, its losing move, the better line, and why it is lost."""
    with TemporaryDirectory() as folder:
        simulate = ["simulate", "--seed", LOST_SEED, "--draw", LOST_DRAW, "--save-games", "all"]
        command = [sys.executable, "-m", "klondike", *map(str, simulate), "--dir", folder]
        subprocess.run(command, check=True, capture_output=True)
        camera = Camera("replay", LOST_SEED, "--step", "--dir", folder, **WINDOW)
        next(camera.frames(patience=30))
    camera.settle(patience=10)
    for keys, milliseconds in (("", 3500), ("l", 4500), ("\r", 1200), ("y", 3000), ("y", 3000)):
        yield camera.settle(keys), milliseconds
    camera.child.close(force=True)


def a_puzzle():
    """Film a puzzle, and then its solution with the lesson."""
    camera = Camera("practice", "--seed", PUZZLE_SEED, "--no-save", **WINDOW)
    next(camera.frames(patience=30))
    yield camera.settle(), 3500
    yield camera.settle(PUZZLE_SOLUTION, patience=2), 5000
    camera.child.close(force=True)


def can_finish(moves):
    """Say whether every card is face up after these moves, so that E finishes the game."""
    game = Game(SEED)
    for move in moves:
        game.play(move)
    return all_face_up(game.state)


def shared_palette(pictures):
    """Return a palette of the commonest colours in all the pictures.

    One small palette for every frame keeps the file small, and the felt from shimmering.
    """
    counts = Counter()
    for picture in pictures:
        for count, rgb in picture.getcolors(maxcolors=2**24):
            counts[rgb] += count
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for rgb, _ in counts.most_common(PALETTE_SIZE) for channel in rgb])
    return palette


def main():
    pictures, durations = zip(*film(), strict=True)
    palette = shared_palette(pictures)
    frames = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]
    first, *rest = frames
    first.save(FILE, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    main()
