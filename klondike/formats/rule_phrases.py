"""The phrases that state a rule of the game, such as "draw 3" or "no redeals".

The patterns are matched with case ignored. They are left for `re` to compile on first use, since
piped play imports this module whether or not its input has a comment.
"""

from __future__ import annotations

import re
from typing import Any, Final, NamedTuple, TypeAlias

from klondike.values.rules import parse_rule

#: Each rule that a text states, as its name and value. The text may state a rule twice.
StatedRules: TypeAlias = tuple[tuple[str, Any], ...]


class _Phrase(NamedTuple):
    """One way to state a rule."""

    rule: str
    #: The pattern has exactly one group, which matches the rule's value.
    pattern: str
    #: Whether the phrase counts only on a line of rules. "Won in 2 passes" states no rule.
    needs_line_of_rules: bool = False


#: A number in digits or in words: "3", "three".
NUMBER: Final = r"(?:\d++|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen)"
#: A second number that is joined to the first: the ".5" of "3.5", the " or 3" of "1 or 3".
_JOINED_NUMBER: Final = rf"(?:[-.,/]| (?:or|and|to|/) ){NUMBER}\b(?![- ](?:pass|re-?deal))"
#: A number with any that are joined to it, so that "1 or 3" is refused and never read as 1.
COUNT: Final = rf"{NUMBER}(?:{_JOINED_NUMBER}){{0,3}}+"
#: The end of a rule's value. There is none in "draw 3 times", "draw 3 of clubs" or "draw 3♣".
_END_OF_VALUE: Final = rf"(?!{_JOINED_NUMBER}| times| of | ?[♣♦♥♠])"
#: What stands between a rule's name and its value: ": ", " = ", " is ", "-", or nothing.
_IS: Final = r"""(?:[\s:="'*|(]*+(?:- |is )?|[-_])"""
#: The words that may follow the size of a draw: " cards", " cards at a time".
_CARDS: Final = r"(?:[- ]cards?)?(?: at a time)?"
#: The end of a word that has no value after it. "Moves: 9 Passes: 3" does not say "9 passes".
_NOT_A_LABEL: Final = rf"\b(?!(?: \w++)? ?[:=]| (?:{NUMBER}|unlimited)\b(?![- ](?:card|move)))"

_PHRASES: Final = (
    # "draw 3", "DrawCount: 3"
    _Phrase(
        "draw", rf"draw(?:[-_ ]?(?:count|mode|size)| of)?{_IS}({COUNT}){_END_OF_VALUE}{_CARDS}"
    ),
    # "turn three", "deal 3 cards"
    _Phrase(
        "draw", rf"(?:turn|flip|deal(?= \w+ cards?\b)){_IS}(1|3|one|three){_END_OF_VALUE}{_CARDS}"
    ),
    # "3-card draw"
    _Phrase("draw", rf"({COUNT})[- ]card[- ](?:draw|turn|flip){_NOT_A_LABEL}"),
    # "3 cards at a time"
    _Phrase("draw", rf"({COUNT}) cards? (?:at a time|per draw|per turn)", needs_line_of_rules=True),
    # "three-card Klondike"
    _Phrase("draw", r"(1|3|one|three)[- ]card (?:klondike|solitaire)", needs_line_of_rules=True),
    # "passes 2", "max_passes: unlimited"
    _Phrase("passes", rf"(?:max[-_ ]?)?passes{_IS}({COUNT}|unlimited|infinite){_END_OF_VALUE}"),
    # "unlimited passes"
    _Phrase("passes", rf"(unlimited|infinite) passes{_NOT_A_LABEL}"),
    # "3 passes", "single pass"
    _Phrase("passes", rf"({COUNT}|single)[- ]pass(?:es)?{_NOT_A_LABEL}", needs_line_of_rules=True),
    # "twice through the deck"
    _Phrase(
        "passes",
        rf"(once|twice|{COUNT}(?= times))(?: times)? through the deck",
        needs_line_of_rules=True,
    ),
    # "redeals: 2"
    _Phrase(
        "redeals", rf"(?:max[-_ ]?)?re-?deals{_IS}({COUNT}|unlimited|infinite|none){_END_OF_VALUE}"
    ),
    # "no redeal"
    _Phrase("redeals", rf"(no|unlimited|infinite)[- ]re-?(?:deal|cycle)s?{_NOT_A_LABEL}"),
    # "2 redeals"
    _Phrase("redeals", rf"({COUNT})[- ]re-?deals?{_NOT_A_LABEL}", needs_line_of_rules=True),
    # "scoring vegas", "Vegas scoring", "Vegas rules", "Vegas"
    _Phrase("scoring", rf"scoring{_IS}(vegas|standard)"),
    _Phrase("scoring", r"(vegas|standard)[- ]scoring"),
    _Phrase("scoring", r"(vegas)[- ](?:rules|style|mode)"),
    _Phrase("scoring", r"(vegas)", needs_line_of_rules=True),
    # "pull_back: off", "no-pull-back", "pull-back"
    _Phrase("pull_back", rf"pull[-_ ]?back{_IS}(true|false|yes|no(?![-_]| re)|on|off|0|1)"),
    _Phrase("pull_back", r"(no|without)[-_ ]?pull[-_ ]?backs?(?! ?[:=])"),
    _Phrase("pull_back", r"()pull[-_ ]?back(?! ?[:=])", needs_line_of_rules=True),
)
#: Any of the phrases. The number of the group that matches is the phrase's place in the table.
RULE_PHRASE: Final = rf"\b(?:{'|'.join(phrase.pattern for phrase in _PHRASES)})\b"

#: For each rule, the values that `parse_rule` knows by another word.
_SYNONYMS: Final = {
    "passes": {"single": "1", "once": "1", "twice": "2", "infinite": "unlimited"},
    "redeals": {"no": "0", "none": "0", "infinite": "unlimited"},
    "pull_back": {"": "yes", "on": "yes", "1": "yes", "without": "no", "off": "no", "0": "no"},
}


def rule_of(match: re.Match[str]) -> tuple[str, Any]:
    """Return the name and the value of the rule that a match of RULE_PHRASE states."""
    phrase, word = _phrase_and_value(match)
    word = _SYNONYMS.get(phrase.rule, {}).get(word, word)
    if phrase.rule == "redeals":
        return "passes", _passes_for_redeals(word)
    return phrase.rule, parse_rule(phrase.rule, word)


def counts_anywhere(match: re.Match[str]) -> bool:
    """Return whether a matched phrase states a rule even in the middle of a sentence.

    "draw 3" does. "2 passes" does not, since it may be part of "won in 2 passes".
    """
    phrase, _ = _phrase_and_value(match)
    return not phrase.needs_line_of_rules


def _phrase_and_value(match: re.Match[str]) -> tuple[_Phrase, str]:
    """Return the phrase that has matched, and the word that gives its value."""
    # RULE_PHRASE has one group for each of _PHRASES, in order, and groups are numbered from 1.
    group = match.lastindex
    assert group is not None
    return _PHRASES[group - 1], match[group].lower()


def _passes_for_redeals(word: str) -> int | None:
    """Return the limit on passes for a number of redeals. The first pass is not a redeal."""
    if word == "0":
        return 1
    redeals: int | None = parse_rule("passes", word)
    return None if redeals is None else redeals + 1
