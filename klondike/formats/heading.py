"""The comments above a list of moves, which name its deal and rules among any other words."""

from __future__ import annotations

import re
from typing import Any, Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.files import Warn, passed_over
from klondike.values.rules import RULE_NAMES, SWITCHES, parse_rule, rule_named, rule_words
from klondike.values.seeds import parse_seed

_POSITION: Final = re.compile(r"\bposition[\s:=]*(\{(?:.*\}|.*))", re.IGNORECASE)
# Digits that follow are taken in, so that "100 001" is refused whole and never read as 100.
_SEED: Final = re.compile(
    r"\bseed[\s:=]*(#?\s*(?:ms|-)?\d\w*(?:[-.,'\u2019]\d+|, 0\d+"
    r"|\s+\d+\b(?![-/:.]\d|\s*(?:moves|points)))*)",
    re.IGNORECASE,
)
_GAP: Final = "[-_ ]?"
_RULE: Final = re.compile(
    rf"\b(?:(?P<no>no{_GAP})?(?P<switch>(?a:{'|'.join(SWITCHES).replace('_', _GAP)}))\b"
    r"(?:[\s:=]+(?P<on>true|false|yes|no|on|off|0|1)\b)?"
    rf"|(?P<name>(?a:{'|'.join(RULE_NAMES)}))(?![a-z])(?:[\s:=]*+-?|_)(?P<value>\w+(?:[.,/]\d+)*)?)",
    re.IGNORECASE,
)
# What `solve` writes after the rules.
_VERDICT: Final = re.compile(r": (?:winnable|unwinnable|unknown)\b.*")
_OURS: Final = re.compile(r"\W*klondike\b(?: play\b)?", re.IGNORECASE)
_WORD: Final = re.compile(r"\w+(?:[-'.]\w+)*")
# Words that may be meant as a rule, wherever they stand.
_RULE_LIKE: Final = re.compile(
    r"(?:no-?)?(?:re-?(?:deal|cycle)s?|pass(?:es)?|draws?|turns?|flip|scoring|vegas)(?:-?\d+)?",
    re.IGNORECASE,
)


class Heading(NamedTuple):
    #: A seed, the JSON of a position, or None if neither is named.
    origin: int | str | None
    rules: dict[str, Any]


class _Comment(NamedTuple):
    facts: list[tuple[str, Any]]
    unknown: list[str]
    #: Whether it is written as a heading, and is not prose that mentions a seed or a rule.
    formal: bool


def names_deal(comment: str) -> bool:
    return bool(_SEED.search(comment) or _POSITION.search(comment))


def starts_game(comment: str) -> bool:
    """Whether a comment is a heading just as `replay --keys` or `solve` writes one."""
    return names_deal(comment) and bool(_OURS.match(comment) or _VERDICT.search(comment))


def read(comments: list[str], warn: Warn) -> Heading:
    """What the comments say. Prose fills in what the formal lines leave out."""
    found: dict[str, Any] = {}
    said_formally: dict[str, bool] = {}
    unknown: list[str] = []
    for comment in sorted(map(_comment, comments), key=lambda comment: not comment.formal):
        unknown += comment.unknown
        for name, value in comment.facts:
            if found.setdefault(name, value) == value:
                said_formally.setdefault(name, comment.formal)
            elif said_formally[name] == comment.formal:
                first, second = _said(name, found[name]), _said(name, value)
                raise DealError(f"its heading has both {first} and {second}: keep one")
            else:
                unknown.append(_said(name, value))
    if unknown:
        warn(f"{passed_over('word', unknown)} in its heading")
    return Heading(found.pop("origin", None), found)


def _said(name: str, value: object) -> str:
    if name == "origin":
        return f"seed {value}" if isinstance(value, int) else "a position"
    return " ".join(rule_words(name, value))


def _comment(text: str) -> _Comment:
    facts: list[tuple[str, Any]] = [("origin", found) for found in _POSITION.findall(text)]
    ours = _OURS.match(text)
    rest = _VERDICT.sub("", _POSITION.sub(" ", text))[ours.end() if ours else 0 :]
    seeds = _SEED.findall(rest)
    # A position's own comment may say which seed it came from.
    facts = facts or [("origin", parse_seed(seed)) for seed in seeds]
    rest = _SEED.sub(" ", rest)
    has_deal = bool(facts)
    prose = _WORD.search(_RULE.sub(lambda match: " " * len(match[0]), rest))

    def take_rule(match: re.Match[str]) -> str:
        try:
            facts.append(_rule(match))
        except DealError:
            # Straight after the deal, or with a number, it is a rule gone wrong. Else it is prose.
            follows_deal = has_deal and (prose is None or match.start() < prose.start())
            numbered = match["name"].lower() == "draw" and (match["value"] or "")[:1].isdigit()
            if follows_deal or numbered:
                raise
            return match[0]
        return " "

    words = _WORD.findall(_RULE.sub(take_rule, rest))
    unknown = words if ours else [word for word in words if _RULE_LIKE.fullmatch(word)]
    return _Comment(facts, unknown, formal=not words or bool(ours and has_deal))


def _rule(match: re.Match[str]) -> tuple[str, Any]:
    if name := match["name"]:
        return name.lower(), parse_rule(name.lower(), match["value"] or "")
    denied = (match["on"] or "").lower() in ("false", "no", "off", "0")
    return rule_named(match["switch"]), not (match["no"] or denied)
