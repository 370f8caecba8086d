"""Seeds and their deals. A seed is PySolFC's game number for Klondike."""

from __future__ import annotations

import random
import re
from typing import Final

from pysol_cards.cards import ms_rearrange
from pysol_cards.random import LCRandom31

from klondike.errors import DealError
from klondike.values.cards import ACE, KING, Card, card_of
from klondike.values.numbers import whole
from klondike.values.rules import DEFAULT_RULES, Rules
from klondike.values.state import COLUMNS, Column, Position, State

MAX_SEED: Final = 10**20
#: Seeds from here up are all shuffled by the Mersenne Twister.
FIRST_STRONG_SEED: Final = 32_001
_LAST_RANDOM_SEED: Final = 999_999_999
# PySolFC and pysol-cards disagree about seed 32000. This follows PySolFC.
SMALL_GENERATOR_SEEDS: Final = range(1, 32_000)
_NEW_PACK: Final = [card_of(rank, suit) for suit in "CSHD" for rank in range(ACE, KING + 1)]
# PySolFC shows a game's number as "#42" or "#1234-5678".
_SHOWN: Final = re.compile(r"#\s*([0-9]+(?:-[0-9]{3,})*)")
# It shows "#ms42" for a game that is shuffled by the small generator, whatever its number.
_MS: Final = re.compile(r"#?\s*ms([0-9]{1,40})", re.IGNORECASE)
_SEED_RULE: Final = "a seed is a whole number from 0 to 10^20"


def check_seed(value: object) -> int:
    """Return a seed as a plain int, or raise DealError."""
    seed = whole(value)
    if seed is None:
        raise DealError(f"{_SEED_RULE}, not {value!r:.40}")
    if seed < 0:
        raise DealError(f"{_SEED_RULE}, and this one is negative")
    if seed > MAX_SEED:
        raise DealError(f"{_SEED_RULE}, and this one is larger")
    return seed


def parse_seed(text: str) -> int:
    """Read a seed that is written in digits, or as PySolFC shows it: `#1234-5678` or `#ms42`."""
    digits = text.strip()
    number = ms_number(digits)
    if number is not None:
        if number not in SMALL_GENERATOR_SEEDS:
            raise DealError(
                f"ms{number} is not a seed, as only ms1 to ms31999 are: "
                f"give it as a deal, as in --deal ms{number}"
            )
        return number
    shown = _SHOWN.fullmatch(digits)
    if shown:
        digits = shown[1].replace("-", "")
    if not (digits.isascii() and digits.isdigit()):
        raise DealError(f"{_SEED_RULE}, not {text!r:.40}")
    # Very long text is cut before `int` reads it. It keeps one digit more than the largest seed
    # has, so `check_seed` still refuses it.
    significant = digits.lstrip("0")[: len(str(MAX_SEED)) + 1]
    return check_seed(int(significant) if significant else 0)


def ms_number(text: str) -> int | None:
    """Return 42 for a PySolFC game number such as "#ms42", or None for text of another form.

    Raise DealError if the number is outside PySolFC's range.
    """
    match = _MS.fullmatch(text.strip())
    if not match:
        return None
    number = int(match[1])
    if not 1 <= number <= LCRandom31.MAX_SEED:
        raise DealError(f"PySolFC has no ms{number}: they run from ms1 to ms{LCRandom31.MAX_SEED}")
    return number


def random_seed() -> int:
    """Return an unpredictable seed that is short enough to type."""
    return random.SystemRandom().randint(FIRST_STRONG_SEED, _LAST_RANDOM_SEED)


def next_seed(seed: int) -> int:
    """Return the seed after this one. After the last comes 0."""
    return (seed + 1) % (MAX_SEED + 1)


def deal(seed: int, rules: Rules = DEFAULT_RULES) -> Position:
    """Return the opening position for a seed."""
    seed = check_seed(seed)
    if seed in SMALL_GENERATOR_SEEDS:
        return _laid_out(_shuffled_by_small_generator(seed), rules)
    return _laid_out(_shuffled_by_twister(seed), rules)


def ms_deal(number: int) -> Position:
    """Return the opening position of the game that PySolFC calls "#ms42" when `number` is 42."""
    return _laid_out(_shuffled_by_small_generator(number), DEFAULT_RULES)


def _laid_out(pack: list[Card], rules: Rules) -> Position:
    """Deal a shuffled pack from its end, as PySolFC does."""
    down: list[list[Card]] = [[] for _ in range(COLUMNS)]
    # Each row is dealt from the right, and the face-up cards come last.
    for row in range(1, COLUMNS):
        for column in reversed(range(row, COLUMNS)):
            pile = down[column]
            pile.append(pack.pop())
    # The face-up cards are dealt from the right too, so this list is built backwards.
    columns = [Column(tuple(pile), (pack.pop(),)) for pile in reversed(down)]
    columns.reverse()
    pack.reverse()
    return Position(columns=tuple(columns), stock=tuple(pack), rules=rules)


def _shuffled_by_small_generator(number: int) -> list[Card]:
    """Return the pack as PySolFC shuffles it with Microsoft's 31-bit random number generator."""
    pack: list[Card] = LCRandom31(number).shuffle(ms_rearrange(_NEW_PACK))
    return pack


def _shuffled_by_twister(seed: int) -> list[Card]:
    """Return the pack as PySolFC shuffles it with the Mersenne Twister.

    The shuffle is written out here because calling pysol-cards for it would be much slower.
    """
    pack = _NEW_PACK.copy()
    next_fraction = random.Random(seed).random
    for last in reversed(range(1, len(pack))):
        fraction = next_fraction()
        other = int(fraction * (last + 1))
        pack[last], pack[other] = pack[other], pack[last]
    return pack


def seed_that_deals(state: State) -> int | None:
    """Return `state.seed` if dealing that seed gives exactly this position, or else None.

    A state still carries its seed after moves are played, and `Game.from_position` accepts any seed
    as a label. So `state.seed` alone does not show that the seed reproduces the position.
    """
    is_dealt = state.seed is not None and deal(state.seed, state.rules) == state.position
    return state.seed if is_dealt else None
