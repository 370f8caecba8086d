"""The rules, seed and position that a title, a comment or a heading names in words.

A heading is a line such as "klondike seed 42 draw 3". Text is read by four rules:

1. The phrases in `rule_phrases` are rules. A few count only on a line that has nothing but rules.
2. A rule's word beside a number, a colon or a rule is otherwise refused. So is any word that is
   not understood in a heading.
3. A line that names a pile is read or refused, which is the job of `deals.lines`.
4. Anything else is a title.

The patterns are left for `re` to compile on first use, since piped play imports this module
whether or not its input has a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple

from attrs import asdict

from klondike.errors import DealError
from klondike.formats.rule_phrases import (
    COUNT,
    NUMBER,
    RULE_PHRASE,
    StatedRules,
    counts_anywhere,
    rule_of,
)
from klondike.values.rules import rule_words, rules_from
from klondike.values.seeds import parse_seed


class Heading(NamedTuple):
    """The deal and the rules that the comments above a game name."""

    #: A seed, the JSON of a position, or None if neither is named.
    origin: int | str | None
    rules: dict[str, Any]


# These patterns find the deal that a heading names.

#: A position, with its JSON as the group: 'position {"draw": 3, ...}'.
_POSITION: Final = r"\bposition[ :=]*+(\{(?:.*\}|.*))"
#: A seed, with its number as the group: "seed 42", "Seed: #ms42".
_SEED: Final = (
    r"\bseed[ :=]*+(#? ?(?:ms|-)?\d\w*"
    # More digits are taken in, so that "1,000" or "100 001" is refused and never read in part.
    r"(?:[-.,'\u2019]\d+|, 0\d+"
    # A date, a time or a count such as "139 moves" is no part of the seed.
    r"| \d+\b(?![-/:.]\d|[- ]?(?:moves|points|card|pass|re-?deal)))*)"
)
_POSITION_OR_SEED: Final = f"{_POSITION}|{_SEED}"
#: A comment whose first words name a deal: "seed 42", but not "copied from seed 7".
_STARTS_WITH_DEAL: Final = r"\W*+(?:seed[ :=#]*+(?:ms)?\d|position[ :=]*+\{)"
_STARTS_WITH_KLONDIKE: Final = r"\W*+klondike\b"
#: The heading that `solve` writes: "seed 42 draw 3: winnable in 90 moves". Its name may be a
#: file's, with any words in it.
_VERDICT: Final = (
    r"(?P<name>.*) (?P<rules>draw \d+(?: [-\w]+){0,9}): (?:winnable|unwinnable|unknown)\b.*"
)

# These patterns tell a heading from a title.

_FIRST_WORD_OF_HEADING: Final = r"\W*+(?:klondike|seed)(?![a-z])"
#: A number, a position or a rule. "One" is left out, for the sake of "Klondike, a hard one".
_DETAIL_OF_HEADING: Final = rf"\d|\b(?!one){NUMBER}\b|\bposition\W*\{{|{RULE_PHRASE}"

# These patterns find the words that cannot be a rule.

#: A number with its name.
FIGURE: Final = (
    # The name comes first: "Score: 30", "game #12", "Time 3:20".
    r"\b(?:deal|game|board|number|no|id|seed|score|points|balance|best|moves?|time|level|puzzle"
    r"|day|version|difficulty)[\s:=#.]*+[-+$]{0,2}\d++(?:[-:.,/]\d++)*+(?!\w)"
    # The number comes first: "won in 139 moves".
    r"|\b(?:(?:won|lost|solved) in )?\d++ (?:moves|points|deals|games)\b(?!(?: \w++)? ?[:=]| \d)"
)
_MONTH: Final = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
#: A date: "2026-01-02", "3 March", "March 3".
_DATE: Final = rf"\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}|\d\d? {_MONTH}|{_MONTH} \d\d?"
#: What may stand in a heading or on a line of rules: a figure, a date, a number too long to be a
#: rule's, or a common word.
_HARMLESS: Final = (
    rf"{FIGURE}|#\d++\b|\b(?:{_DATE}|\d{{3,}}+"
    r"|klondike|solitaire|patience|play|rules?|mode|style|variant|type|deals?|games?|cards?"
    r"|standard|classic|daily|easy|medium|hard|a|an|and|at|is|my|of|per|the|this|with"
    r"|through the deck)\b"
)
#: Words that follow one another: "drow 3".
_RUN_OF_WORDS: Final = r"\w++(?:[-'. ]\w++)*+"

# These patterns find what may be a rule, but is not one of the phrases.

#: This character stands in for each one of a phrase that has been read.
_READ: Final = "\0"
#: A word that rules are stated with: "turn", "recycles", "redeals left".
_RULE_WORD: Final = (
    r"\b(?:draw(?:s|n|ing)?|turns?|flips?|pass(?:es)?|re-?deals?|(?:re-?)?cycles?|scoring"
    r"|pull[- ]?backs?|(?<!las )vegas|at a time)"
    r"(?:[-_ ]?(?:count|mode|size|type|limit|allowed|left|remaining|used))?\b"
)
#: The spaces and signs between two words of one clause.
_GAP: Final = r"(?:(?![,;.] )\W){1,4}"
_UNCLEAR_RULE: Final = "|".join(
    (
        # A rule's word is beside a number: "Turn 5", "won in 2 passes".
        rf"{_RULE_WORD}{_GAP}{COUNT}\b",
        rf"\b{COUNT}(?:[- ]cards?)?{_GAP}{_RULE_WORD}",
        # It is beside a colon: "Draw: thre", "Rules: casino", "Mode: Vegas".
        rf"{_RULE_WORD} ?[:=] ?\w*|\brules ?[:=] ?\w+|[:=] ?{_RULE_WORD}",
        # It is beside a rule that has been read: "Vegas, draw 3, on my phone".
        rf"{_RULE_WORD}\W{{1,3}}{_READ}++|(?<!{_READ}){_READ}++\W{{1,3}}{_RULE_WORD}",
    )
)
#: "Klondike (Deal Three)" may mean draw 3, as it does in some programs, or a third deal.
_DEAL_THREE: Final = r"\bdeal (?:3|three)\b"


@lru_cache(maxsize=64)
def rules_in(text: str) -> StatedRules:
    """Return the rules that a title, a comment or a heading states, such as "draw 3".

    A heading such as "klondike seed 42 draw 3" is refused if any word in it is not understood.
    Other text is refused only for words that look like a rule but are not one, such as "Turn 5".
    """
    text = _without_verdict(" ".join(text.split()))
    without_deal = _struck_out(_POSITION_OR_SEED, text)
    phrases = list(re.finditer(RULE_PHRASE, without_deal, re.IGNORECASE))
    other_words = _struck_out(RULE_PHRASE, without_deal) if phrases else without_deal
    unknown_words = re.search(_RUN_OF_WORDS, _struck_out(_HARMLESS, other_words))
    if _is_heading(text):
        unclear = re.search(_DEAL_THREE, other_words, re.IGNORECASE) or unknown_words
        if unclear:
            raise _unclear_rule(unclear.group(), "every word of a heading counts, so take it out")
    if unknown_words:
        # The text has other words besides rules, so only the unmistakable phrases count.
        phrases = [phrase for phrase in phrases if counts_anywhere(phrase)]
        unclear = re.search(_UNCLEAR_RULE, _marked_as_read(without_deal, phrases), re.IGNORECASE)
        if unclear:
            raise _unclear_rule(text[unclear.start() : unclear.end()], "take it out")
    return tuple(map(rule_of, phrases))


def _is_heading(text: str) -> bool:
    """Return whether a text starts with "klondike" or "seed", and goes on to a number or a rule."""
    if not re.match(_FIRST_WORD_OF_HEADING, text, re.IGNORECASE):
        return False
    return bool(re.search(_DETAIL_OF_HEADING, text, re.IGNORECASE))


def _struck_out(pattern: str, text: str) -> str:
    """Return the text with each match overwritten by a semicolon and spaces.

    The spaces keep every index the same, and the semicolon keeps the words on either side apart.
    """
    return re.sub(pattern, lambda match: ";".ljust(len(match.group())), text, flags=re.IGNORECASE)


def _marked_as_read(text: str, phrases: list[re.Match[str]]) -> str:
    """Return the text with the rule phrases that were understood overwritten by _READ.

    This lets _UNCLEAR_RULE skip those phrases, and still see which words stand next to them.
    """
    characters = list(text)
    for phrase in phrases:
        characters[phrase.start() : phrase.end()] = _READ * len(phrase.group())
    return "".join(characters)


def _unclear_rule(words: str, advice: str) -> DealError:
    """Return the error for words that may be a rule."""
    return DealError(
        f"{words.strip()!r:.50} may be a rule, but is not clear: {advice}, or write the rules "
        "by themselves, as in 'draw 3 passes 3 scoring vegas no-pull-back'"
    )


def _without_verdict(text: str) -> str:
    """Return a heading from `solve` cut down to its seed and rules. Other text is unchanged.

    For example, "seed 42 draw 3: winnable in 90 moves" becomes "seed 42 draw 3".
    """
    verdict = re.fullmatch(_VERDICT, text)
    if not verdict:
        return text
    if re.fullmatch(r"seed \d+", verdict["name"]):
        return f"{verdict['name']} {verdict['rules']}"
    return verdict["rules"]


def read(comments: Iterable[str]) -> Heading:
    """Return the deal and the rules that the comments above a list of moves name."""
    stated: list[tuple[str, Any]] = []
    is_below_verdict = False
    for comment in comments:
        # Below its verdict, `solve` gives reasons such as "could be won at draw 1". Those are
        # skipped, so that they are not read as rules.
        if is_below_verdict and not starts_game(comment):
            continue
        is_below_verdict = bool(re.fullmatch(_VERDICT, comment))
        stated += [("origin", origin) for origin in _origins(_without_verdict(comment))]
        stated += rules_in(comment)
    rules = merge_stated(stated)
    origin = rules.pop("origin", None)
    return Heading(origin, rules)


def _origins(comment: str) -> Sequence[int | str]:
    """Return the positions that a comment names, or else its seeds."""
    # A position outranks a seed, since its comment may only say which seed it came from.
    if positions := re.findall(_POSITION, comment, re.IGNORECASE):
        return positions
    return [parse_seed(seed) for seed in re.findall(_SEED, comment, re.IGNORECASE)]


def game_heading(comments: Sequence[str]) -> Heading | None:
    """Return the deal and the rules named in the comments above keys that are piped to `play`.

    The result is None unless a comment is a heading, such as "seed 42 draw 3". That is because "#
    draw 3" alone may only describe the keys below it.
    """
    comments = [" ".join(comment.split()) for comment in comments]
    is_ours = any(map(starts_game, comments))
    if not is_ours and not any(map(_starts_with_deal, comments)):
        return None
    origin, rules = read(comments)
    # This program's headings leave out the rules that are at their defaults, so those are filled
    # in. A position needs no such filling, since its JSON has its own rules.
    names_position = isinstance(origin, str)
    if is_ours and not names_position:
        return Heading(origin, asdict(rules_from(rules)))
    return Heading(origin, rules)


def _starts_with_deal(comment: str) -> bool:
    """Return whether a comment's first words name a seed or a position."""
    return bool(re.match(_STARTS_WITH_DEAL, comment, re.IGNORECASE))


def names_deal(comment: str) -> bool:
    """Return whether a comment names a seed or a position."""
    return bool(re.search(_POSITION_OR_SEED, comment, re.IGNORECASE))


def starts_game(comment: str) -> bool:
    """Return whether a comment is a heading of the kind that this program writes above a game.

    `replay --keys` writes "klondike seed 42 draw 3", and `solve` writes a verdict such as "seed 42
    draw 3: winnable in 90 moves".
    """
    if re.match(_STARTS_WITH_KLONDIKE, comment, re.IGNORECASE) and names_deal(comment):
        return True
    return bool(re.fullmatch(_VERDICT, comment))


def merge_stated(stated: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return pairs of names and values as a dict. A name with two different values is refused."""
    values: dict[str, Any] = {}
    for name, value in stated:
        earlier = values.setdefault(name, value)
        if earlier != value:
            raise DealError(
                f"it has both {_in_words(name, earlier)} and {_in_words(name, value)}: keep one"
            )
    return values


def _in_words(name: str, value: object) -> str:
    """Return a rule or a deal in the words of a message: "draw 3", "seed 42" or "a position"."""
    if name == "origin":
        return f"seed {value}" if isinstance(value, int) else "a position"
    return " ".join(rule_words(name, value))
