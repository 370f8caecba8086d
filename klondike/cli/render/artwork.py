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
#: The pips in each of seven rows, from the two to the ten. One is in the middle, two at the sides.
_PIPS: Final = "1000001 1001001 2000002 2001002 2002002 2012002 2012102 2021202 2120212"
#: The same in five rows.
_CROWDED_PIPS: Final = "10001 10101 20002 20102 20202 21202 21212 22122 23032"


def _cut(names: str, sheet: str) -> dict[str, Sprite]:
    sprites = zip(*map(str.split, sheet.strip().splitlines()), strict=True)
    return dict(zip(names, sprites, strict=True))


def _doubled(small: Sprite) -> Sprite:
    return ["".join(pixel * 2 for pixel in row) for row in small for _ in range(2)]


_SHEETS: Final = (
    {letter: _doubled(small) for letter, small in _cut("YOUWN", _LETTERS).items()},
    _cut(SUITS, _LARGE_SUITS) | _cut("JQK", _LARGE_COURT),
    _cut(SUITS, _SMALL_SUITS) | _cut("JQK", _SMALL_COURT) | _cut("YOUWN", _LETTERS),
)


def sprite(name: str, width: int, rows: int) -> Sprite | None:
    """The largest picture of a suit, a court card or a letter that fits so many cells."""
    found = (sheet[name] for sheet in _SHEETS if name in sheet)
    return next((each for each in found if len(each) <= 2 * rows and len(each[0]) <= width), None)


def pips(rank: int, symbol: str, width: int, rows: int) -> list[str]:
    """A number card's pips, as on a real card. With too few rows there is one, in the middle."""
    if rows < 5:
        return [symbol]
    counts = (_PIPS if rows >= 7 else _CROWDED_PIPS).split()[rank - 2]
    space = " " * (width // 5)
    forms = ("", symbol, f"{symbol}{space} {space}{symbol}", space.join(symbol * 3))
    return [forms[int(count)] for count in counts]
