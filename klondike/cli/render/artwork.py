"""The pictures on the felt theme's cards.

A sprite has a letter for each pixel, and two pixels to a cell. `#` is the suit's colour and a dot
is the card's; the rest are gold, hair, black, red, skin and white.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, TypeAlias

from klondike.values.cards import SUITS

Sprite: TypeAlias = Sequence[str]

_SMALL_SUITS: Final = """
    ..###..  ...#...  .##.##.  ...#...
    ..###..  ..###..  #######  ..###..
    ##.#.##  .#####.  #######  .#####.
    #######  #######  #######  #######
    ##.#.##  .#####.  .#####.  #######
    ...#...  ..###..  ..###..  .#.#.#.
    ..###..  ...#...  ...#...  ..###..
"""
_LARGE_SUITS: Final = """
    ....###....  .....#.....  .###...###.  .....#.....
    ...#####...  ....###....  #####.#####  ....###....
    ...#####...  ...#####...  ###########  ...#####...
    ...#####...  ..#######..  ###########  ..#######..
    .##.###.##.  .#########.  ###########  .#########.
    ###########  ###########  .#########.  ###########
    ###########  .#########.  ..#######..  ###########
    ####.#.####  ..#######..  ...#####...  ###########
    .##..#..##.  ...#####...  ....###....  .###.#.###.
    ....###....  ....###....  .....#.....  .....#.....
    ...#####...  .....#.....  ...........  ...#####...
"""
_SMALL_COURT: Final = """
    .......  .g.g.g.  g.g.g.g
    .#####.  .ggggg.  ggggggg
    #######  hhhhhhh  grgrgrg
    ggggggg  hsssssh  wsssssw
    hsksksh  hsksksh  wsksksw
    hsssssh  hsssssh  wsssssw
    .sssss.  hssrssh  wwwwwww
    ..sss..  hhssshh  #wwwww#
    ##gwg##  h##g##h  ##www##
    ##g#g##  #######  #g###g#
"""
_LARGE_COURT: Final = """
    ........gg.  ...g.g.g...  .g.g.g.g.g.
    ...#####g..  ...ggggg...  .g.g.g.g.g.
    ..#######..  ..hggrggh..  .ggggggggg.
    .#########.  .hhhhhhhhh.  .grggrggrg.
    .ggggggggg.  .hhssssshh.  .wsssssssw.
    .hsssssssh.  .hsksssksh.  .wsksssksw.
    .hsksssksh.  .hsssssssh.  .wsssssssw.
    .hsssssssh.  .hsssrsssh.  .wswwwwwsw.
    ..sssssss..  .hhssssshh.  .wwwwswwww.
    ...sssss...  hhh#sss#hhh  ##wwwwwww##
    .##wwsww##.  h###gsg###h  ###wwwww###
    ###g#w#g###  #####g#####  #g##www##g#
    ###g###g###  ###########  #g###w###g#
    ###g#g#g###  #g#g#g#g#g#  #g#######g#
"""
_LETTERS: Final = """
    #...#  .###.  #...#  #...#  #...#
    #...#  #...#  #...#  #...#  ##..#
    .#.#.  #...#  #...#  #.#.#  #.#.#
    ..#..  #...#  #...#  #.#.#  #.#.#
    ..#..  #...#  #...#  #.#.#  #..##
    ..#..  .###.  .###.  .#.#.  #...#
"""
#: The pips in each of a card's seven rows, by its rank. One is in the middle, two at the sides.
_PIPS_IN_SEVEN_ROWS: Final = {
    2: "1000001",
    3: "1001001",
    4: "2000002",
    5: "2001002",
    6: "2002002",
    7: "2012002",
    8: "2012102",
    9: "2021202",
    10: "2120212",
}
_PIPS_IN_FIVE_ROWS: Final = {
    2: "10001",
    3: "10101",
    4: "20002",
    5: "20102",
    6: "20202",
    7: "21202",
    8: "21212",
    9: "22122",
    10: "23032",
}


def _cut_sheet(names: str, sheet: str) -> dict[str, Sprite]:
    """Split a drawing of sprites side by side, and key each sprite by a letter of `names`."""
    rows = [line.split() for line in sheet.strip().splitlines()]
    sprites = zip(*rows, strict=True)
    return dict(zip(names, sprites, strict=True))


def _doubled(small: Sprite) -> Sprite:
    """Return a sprite at twice the width and twice the height."""
    rows = []
    for row in small:
        wide_row = "".join(pixel * 2 for pixel in row)
        rows += [wide_row, wide_row]
    return rows


#: Every sprite by its name, in sets from the largest to the smallest.
_SHEETS: Final = (
    {letter: _doubled(small) for letter, small in _cut_sheet("YOUWN", _LETTERS).items()},
    _cut_sheet(SUITS, _LARGE_SUITS) | _cut_sheet("JQK", _LARGE_COURT),
    _cut_sheet(SUITS, _SMALL_SUITS)
    | _cut_sheet("JQK", _SMALL_COURT)
    | _cut_sheet("YOUWN", _LETTERS),
)


def sprite(name: str, width: int, rows: int) -> Sprite | None:
    """Return the largest sprite of a suit, court card or letter that fits, or None if none does."""
    for sheet in _SHEETS:
        pixels = sheet.get(name)
        if pixels and len(pixels) <= 2 * rows and len(pixels[0]) <= width:
            return pixels
    return None


def pips(rank: int, symbol: str, width: int, rows: int) -> list[str]:
    """Return a number card's rows of pips, as on a real card. A small card has a single pip."""
    if rows >= 7:
        counts = _PIPS_IN_SEVEN_ROWS[rank]
    elif rows >= 5:
        counts = _PIPS_IN_FIVE_ROWS[rank]
    else:
        return [symbol]
    # The gap between pips grows with the card.
    gap = " " * (width // 5)
    row_by_count = {
        "0": "",
        "1": symbol,
        "2": gap.join([symbol, " ", symbol]),
        "3": gap.join([symbol, symbol, symbol]),
    }
    return [row_by_count[count] for count in counts]
