"""The deal that a number, a file's name or a text stands for, on the command line and in Python."""

from __future__ import annotations

import io
import os
import re
import sys
from typing import Final, Unpack

from attrs import asdict

from klondike.errors import DealError
from klondike.formats.deals import Deal, numbered_deal
from klondike.formats.deals.decks import DECK_LENGTH
from klondike.formats.files import AnyPath, OpenFile
from klondike.saves.sources import read_deal
from klondike.values import seeds
from klondike.values.rules import Changes, RuleKeywords, rules_from
from klondike.values.state import PartialPosition, Position

#: This matches a blank, or text that is meant as a number even if it is no seed: 42, -1, 1.5, 1e6.
_NUMBER: Final = re.compile(r"\s*([-+]?\d[\d.,_e^]*)?\s*")
#: This matches a game's number as PySolFC shows it: #1234, ms24 or 1234-5678.
_PYSOL_NUMBER: Final = re.compile(r"\s*(#\s*(ms)?\d[\d-]*|ms\d+|\d+(-\d+)+)\s*", re.IGNORECASE)
#: These find what a deal's text has and a file's name seldom does.
_SIGNS_OF_DEAL_TEXT: Final = (
    r"[\r\n]",  # a second line
    r"^\[?\s*[{<]",  # the start of JSON or XML
    r":\s",  # a label, such as "Stock: "
    rf"(?:\d[\s,;]*){{{DECK_LENGTH // 2}}}",  # at least half of a deck's digits
)


def deal(text_or_path: int | AnyPath, **rules: Unpack[RuleKeywords]) -> Position:
    """Return the position of a seed, a game number such as "kpat:7", a file, or a deal's text.

    The file may be a deal or a saved game, which gives its last position. Any rule that is given
    replaces the deal's own.
    """
    # This comes first, so that a bad rule is not blamed on the file.
    given_rules = rules_from(rules)
    # A whole set of rules overrides every rule that a file states.
    changes: Changes = asdict(given_rules) if rules.get("rules") else rules
    if isinstance(text_or_path, str):
        return _deal_of_string(text_or_path, changes).position
    if isinstance(text_or_path, bytes | os.PathLike):
        return read_deal(text_or_path, changes).position
    return seeds.deal(text_or_path, given_rules)


def _deal_of_string(text: str, changes: Changes) -> Deal:
    """Return the deal that a string holds, or that it names as a command's DEAL argument would."""
    if text == "-":
        return read_deal(standard_input(), changes)
    looks_like_a_deal = any(re.search(sign, text.strip()) for sign in _SIGNS_OF_DEAL_TEXT)
    if looks_like_a_deal and not os.path.lexists(text):
        return read_deal(OpenFile("the text", io.BytesIO(text.encode(errors="replace"))), changes)
    return deal_by_number(text, changes) or read_deal(text, changes)


def standard_input() -> OpenFile:
    """Return standard input as a file to read."""
    return OpenFile("standard input", sys.stdin.buffer)


def deal_by_number(text: str, changes: Changes) -> Deal | None:
    """Return the deal that a seed or a number such as kpat:7 names, or None for a file's name."""
    if not os.path.lexists(text) and (numbered := numbered_deal(text, changes)):
        return numbered
    seed = seed_named_by(text)
    return None if seed is None else deal_of_seed(seed, changes)


def deal_of_seed(seed: int, changes: Changes) -> Deal:
    """Return a seed's deal, with `changes` made to the default rules."""
    return Deal(PartialPosition(seeds.deal(seed, rules_from(changes))), seed=seed)


def seed_named_by(text: str) -> int | None:
    """Return the seed that a text gives, or None if it names a file.

    Plain digits are a seed even if a file has that name. A number as PySolFC shows it, such as
    #1234, counts only if no file has that name. A number that is no valid seed raises DealError,
    unless it names a file.
    """
    is_file = os.path.lexists(text)
    is_pysol_number = _PYSOL_NUMBER.fullmatch(text) is not None and not is_file
    if not _NUMBER.fullmatch(text) and not is_pysol_number:
        return None
    try:
        return seeds.parse_seed(text)
    except DealError:
        if is_file:
            return None
        raise
