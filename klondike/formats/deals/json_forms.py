"""Reading a board from JSON, in our own form or in that of the solver Solvitaire.

Our form is used by a `position` file, by a line of `play --json` and by a line sent to a bot.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Final

from klondike.errors import DealError
from klondike.formats.deals.json_objects import Fields
from klondike.formats.deals.piles import (
    Board,
    BoardColumn,
    Cards,
    MarkedCard,
    MarkedPile,
    foundation_heights,
    split_columns,
)
from klondike.formats.deals.remarks import rules_in_remark
from klondike.formats.deals.spellings import card_named
from klondike.formats.heading import merge_stated, rules_in
from klondike.formats.rule_phrases import StatedRules
from klondike.values.cards import DECK, KING, SUIT_SYMBOLS, SUITS, Card
from klondike.values.rules import MAX_PASSES, RULE_NAMES, parse_rule, rule_named

_SOLVITAIRE_COLUMNS: Final = "tableau piles"
#: Refusals of JSON in another shape end with this advice.
_EXAMPLE: Final = (
    'write it as {"columns": [{"down": [], "up": ["8D"]}, {"down": ["AD"], "up": ["TD"]}, ...], '
    '"stock": ["KH", "QD", ...]}'
)
#: These keys hold no card or rule: they are what a state says of its game, and labels for a deal.
_SKIPPED_KEYS: Final = {
    *("seed", "moves", "score", "best", "status", "outlook", "legal", "error", "hint", "new_game"),
    *("id", "number", "date", "time"),
}
#: These keys hold a title or a comment, which may state rules.
_TITLE_KEYS: Final = {
    "name",
    "title",
    "comment",
    "note",
    "notes",
    "description",
    "source",
    "author",
}
#: The suit for each key that "foundations" may have: a letter in lower case, or a sign.
_SUIT_KEYS: Final = {
    **{suit.lower(): suit for suit in SUITS},
    **{symbol: suit for suit, symbol in SUIT_SYMBOLS.items()},
}

# Only the start of a long key or value is searched for rules, so that a huge one is not slow.
_LONGEST_KEY: Final = 40
_LONGEST_VALUE: Final = 200
_LONGEST_TITLE: Final = 1000


def read(fields: Fields) -> tuple[Board, StatedRules]:
    """Return the board in a JSON object, and its rules.

    The keys of the piles are taken out of `fields` as they are read. Any key that is left must
    state a rule, or be a known label such as "title" or "seed".
    """
    is_ours = "columns" in fields
    is_solvitaires = _SOLVITAIRE_COLUMNS in fields
    if is_ours == is_solvitaires:
        raise DealError(
            'not a deal: its JSON must have either "columns" or '
            f'"{_SOLVITAIRE_COLUMNS}": {_EXAMPLE}'
        )
    board = _take_our_board(fields) if is_ours else _take_solvitaire_board(fields)
    counts: Fields = {}
    for key in ("recycles", "recycles_left"):
        if key in fields:
            counts[key] = fields.pop(key)
    rules = merge_stated(_rules_in_fields(fields))
    recycles, passes = _recycles_and_passes(counts, rules.get("passes"))
    if "recycles_left" in counts:
        if "passes" in rules and rules["passes"] != passes:
            raise DealError('"recycles_left" does not agree with "passes"')
        rules["passes"] = passes
    return board._replace(recycles=recycles), tuple(rules.items())


def _recycles_and_passes(counts: Fields, stated_passes: int | None) -> tuple[int, int | None]:
    """Return the recycles used, and the limit on passes that "recycles_left" implies, if any.

    `counts` may have "recycles", the number used, as a `position` file does. It may also have
    "recycles_left", as a line of `play --json` does.
    """
    used = _whole_number(counts.get("recycles"), '"recycles"', MAX_PASSES)
    if counts.get("recycles_left") is None:
        return used, None
    left = _whole_number(counts["recycles_left"], '"recycles_left"', MAX_PASSES)
    if counts.get("recycles") is None and stated_passes:
        # The first pass needs no recycle, so there is one more pass than there are recycles.
        used = max(0, stated_passes - 1 - left)
    return used, used + left + 1


def _rules_in_fields(fields: Fields) -> list[tuple[str, Any]]:
    """Return the rules that some fields state. A key that is not understood is refused."""
    rules: list[tuple[str, Any]] = []
    for key, value in fields.items():
        name = rule_named(key)
        if name in RULE_NAMES:
            # "passes": null means that passes are unlimited. No other rule may be null.
            if value is None and name != "passes":
                raise DealError(f'"{key}" cannot be null: give it a value, or take it out')
            rules.append((name, parse_rule(name, value)))
        elif key == "rules" and isinstance(value, dict) and "rules" not in value:
            # The rules may have an object of their own, which is read to one level only.
            rules += _rules_in_fields(value)
        elif key in _TITLE_KEYS:
            rules += rules_in_remark(str(value)[:_LONGEST_TITLE])
        elif key not in _SKIPPED_KEYS:
            rules += _rules_in_other_key(key, value)
    return rules


def _rules_in_other_key(key: str, value: object) -> StatedRules:
    """Return the rule in a field such as `"drawCount": 3`. A field that has none is refused."""
    key_words = key[:_LONGEST_KEY]
    with suppress(DealError):
        is_single_value = isinstance(value, str | int | float)
        # The key and the value are read as one phrase, such as "drawCount 3". A key that states a
        # rule without its value is refused, since "vegas": false would otherwise turn Vegas on.
        if is_single_value and not rules_in(key_words):
            value_words = str(value).removesuffix(".0")[:_LONGEST_VALUE]
            if rules := rules_in(f"{key_words} {value_words}"):
                return rules
    raise DealError(
        f"the key {key!r:.40} is not understood: take it out, "
        f"or write a rule as one of {', '.join(RULE_NAMES)}"
    )


def _take_our_board(fields: Fields) -> Board:
    """Take the piles of a position, a state or a bot's view out of `fields`, and return them."""
    listed = _list(fields.pop("columns"), '"columns"')
    columns = [_our_column(value, f"column {number}") for number, value in enumerate(listed, 1)]
    stock = _take_cards(fields, "stock")
    waste = _take_cards(fields, "waste")
    known_stock = _take_cards(fields, "known_stock")
    foundations = _our_foundations(fields.pop("foundations", None))
    # A bot's view gives "stock" as a count, and lists it in "known_stock" once it has been seen.
    return Board(columns, known_stock or stock, waste, foundations)


def _our_column(value: object, what: str) -> BoardColumn:
    """Return the column in an object such as {"down": ["AD"], "up": ["TD"]}."""
    if not isinstance(value, dict):
        raise DealError(f'{what} must be a JSON object, with "down" and "up": {_EXAMPLE}')
    if other_keys := value.keys() - {"down", "up"}:
        raise DealError(f"the key {min(other_keys)!r:.40} is not understood in {what}: {_EXAMPLE}")
    down = _cards(value.get("down"), f'"down" of {what}')
    up = _cards(value.get("up"), f'"up" of {what}')
    return BoardColumn(down, up)


def _our_foundations(value: object) -> tuple[int, ...]:
    """Return the heights in an object such as {"C": 2, "H": 1}, or in a list of all four."""
    if not value:
        value = {}
    elif isinstance(value, list) and len(value) == len(SUITS):
        value = dict(zip(SUITS.lower(), value, strict=True))
    if not isinstance(value, dict):
        raise DealError('"foundations" must be a JSON object, with a height for C, D, H and S')
    heights: dict[str, int] = {}
    for key, height in value.items():
        if key not in _SUIT_KEYS:
            raise DealError(f'unknown suit {key!r:.24} in "foundations": write C, D, H or S')
        suit = _SUIT_KEYS[key]
        if suit in heights:
            raise DealError(f'the suit {suit} is repeated in "foundations"')
        heights[suit] = _whole_number(height, f"the height of foundation {suit}", KING)
    return tuple(heights.get(suit, 0) for suit in SUITS)


def _take_solvitaire_board(fields: Fields) -> Board:
    """Take Solvitaire's piles out of `fields`, and return them as a board."""
    piles = _solvitaire_columns(fields.pop(_SOLVITAIRE_COLUMNS))
    stock = _take_cards(fields, "stock")
    waste = _take_cards(fields, "waste")
    home = _take_solvitaire_foundations(fields)
    columns = split_columns(piles, may_be_opening=not waste and not any(home))
    # Solvitaire lists the stock with the next card last, and a Board has the next card first.
    return Board(columns, stock[::-1], waste, home)


def _solvitaire_columns(value: object) -> list[MarkedPile]:
    """Return Solvitaire's columns, in which a card with its suit in lower case is face down."""
    piles = []
    for number, column in enumerate(_list(value, f'"{_SOLVITAIRE_COLUMNS}"'), 1):
        names = _card_names(column, f"column {number}")
        piles.append([MarkedCard(card_named(name), _has_lower_case_suit(name)) for name in names])
    # If every card is in lower case, the case is only a style, and marks no card as face down.
    if all(marked.is_face_down for pile in piles for marked in pile):
        return [[marked._replace(is_face_down=False) for marked in pile] for pile in piles]
    return piles


def _has_lower_case_suit(name: str) -> bool:
    return not set(name).isdisjoint("cdhs")


def _take_solvitaire_foundations(fields: Fields) -> tuple[int, ...]:
    """Take the cards at home out of `fields`, and return the heights of the foundations."""
    key = "foundations" if "foundations" in fields else "foundation"
    cards: list[Card | None] = []
    for item in _list(fields.pop(key, None), f'"{key}"'):
        # Solvitaire writes one flat list, but the solver lonelybot writes a list for each suit.
        cards += _cards(item if isinstance(item, list) else [item], f'"{key}"')
    return foundation_heights(cards)


def _take_cards(fields: Fields, key: str) -> Cards:
    """Take a pile out of `fields`, and return its cards. A pile that is left out is empty."""
    return _cards(fields.pop(key, None), f'"{key}"')


# In the functions below, `what` is the value's name in an error message, such as "column 3".


def _cards(value: object, what: str) -> Cards:
    """Return the cards that a list names. A number, such as 3, gives that many unknown cards."""
    if type(value) is int:
        return [None] * _whole_number(value, what, len(DECK))
    return [card_named(name) for name in _card_names(value, what)]


def _card_names(value: object, what: str) -> list[str]:
    """Return `value` if it is a list of strings, or [] for null. Anything else is refused."""
    names = _list(value, what)
    if not all(isinstance(name, str) for name in names):
        raise DealError(f'{what} must be a list of cards, such as "TD": {_EXAMPLE}')
    return names


def _list(value: object, what: str) -> list[Any]:
    """Return `value` if it is a list, or [] for null. Anything else is refused."""
    if value is None:
        return []
    if not isinstance(value, list):
        raise DealError(f"{what} must be a list: {_EXAMPLE}")
    return value


def _whole_number(value: object, what: str, largest: int) -> int:
    """Return a whole number, which other tools may have written as 3.0 or "3". Null is 0."""
    if value is None:
        return 0
    if isinstance(value, int | float | str):
        digits = str(value).strip().removesuffix(".0")
        # The length is checked first, because `int` raises an error for thousands of digits.
        if digits.isdecimal() and len(digits) <= len(str(largest)) and int(digits) <= largest:
            return int(digits)
    raise DealError(f"{what} must be a whole number from 0 to {largest}")
