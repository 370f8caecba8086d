"""The rules, seed and position that a title, a comment or a heading names in words.

Text is read by four rules:

1. The phrases in `_PHRASES` are rules. A few count only on a line that has nothing but rules.
2. A rule's word beside a number, a colon or a rule is otherwise refused. So is any word that is
   not understood in a heading.
3. A line that names a pile is read or refused. `deals.lines` sees to that.
4. Anything else is a title.

The patterns are left for `re` to compile on first use, since piped play imports this module
whether or not its input has a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple, TypeAlias

from attrs import asdict

from klondike.errors import DealError
from klondike.values.rules import parse_rule, rule_words, rules_from
from klondike.values.seeds import parse_seed

#: Names, each with its value. A name may come twice, for `agreed` to check.
Facts: TypeAlias = tuple[tuple[str, Any], ...]


class Heading(NamedTuple):
    #: A seed, the JSON of a position, or None if neither is named.
    origin: int | str | None
    rules: dict[str, Any]


class _Phrase(NamedTuple):
    rule: str
    #: Its one group is the value.
    pattern: str
    #: False if it counts only on a line of rules, since "won in 2 passes" gives no rule.
    counts_anywhere: bool = True


# Rule 1: the phrases that are rules.

_NUMBER: Final = r"(?:\d++|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen)"
#: The rest of a value such as "3.5" or "1 or 3". It is taken in, so that the whole is refused.
_MORE: Final = rf"(?:[-.,/]| (?:or|and|to|/) ){_NUMBER}\b(?![- ](?:pass|re-?deal))"
_END: Final = rf"(?!{_MORE}| times| of | ?[♣♦♥♠])"
_COUNT: Final = rf"{_NUMBER}(?:{_MORE}){{0,3}}+"
_IS: Final = r"""(?:[\s:="'*|(]*+(?:- |is )?|[-_])"""
_CARDS: Final = r"(?:[- ]cards?)?(?: at a time)?"
#: In "Moves: 9 Passes: 3", the word after the 9 starts a new label.
_NOT_A_LABEL: Final = rf"\b(?!(?: \w++)? ?[:=]| (?:{_NUMBER}|unlimited)\b(?![- ](?:card|move)))"
_PHRASES: Final = (
    _Phrase("draw", rf"draw(?:[-_ ]?(?:count|mode|size)| of)?{_IS}({_COUNT}){_END}{_CARDS}"),
    _Phrase("draw", rf"(?:turn|flip|deal(?= \w+ cards?\b)){_IS}(1|3|one|three){_END}{_CARDS}"),
    _Phrase("draw", rf"({_COUNT})[- ]card[- ](?:draw|turn|flip){_NOT_A_LABEL}"),
    _Phrase("draw", rf"({_COUNT}) cards? (?:at a time|per draw|per turn)", False),
    _Phrase("draw", r"(1|3|one|three)[- ]card (?:klondike|solitaire)", False),
    _Phrase("passes", rf"(?:max[-_ ]?)?passes{_IS}({_COUNT}|unlimited|infinite){_END}"),
    _Phrase("passes", rf"(unlimited|infinite) passes{_NOT_A_LABEL}"),
    _Phrase("passes", rf"({_COUNT}|single)[- ]pass(?:es)?{_NOT_A_LABEL}", False),
    _Phrase("passes", rf"(once|twice|{_COUNT}(?= times))(?: times)? through the deck", False),
    _Phrase("redeals", rf"(?:max[-_ ]?)?re-?deals{_IS}({_COUNT}|unlimited|infinite|none){_END}"),
    _Phrase("redeals", rf"(no|unlimited|infinite)[- ]re-?(?:deal|cycle)s?{_NOT_A_LABEL}"),
    _Phrase("redeals", rf"({_COUNT})[- ]re-?deals?{_NOT_A_LABEL}", False),
    _Phrase("scoring", rf"scoring{_IS}(vegas|standard)"),
    _Phrase("scoring", r"(vegas|standard)[- ]scoring"),
    _Phrase("scoring", r"(vegas)[- ](?:rules|style|mode)"),
    _Phrase("scoring", r"(vegas)", False),
    _Phrase("pull_back", rf"pull[-_ ]?back{_IS}(true|false|yes|no(?![-_]| re)|on|off|0|1)"),
    _Phrase("pull_back", r"(no|without)[-_ ]?pull[-_ ]?backs?(?! ?[:=])"),
    _Phrase("pull_back", r"()pull[-_ ]?back(?! ?[:=])", False),
)
#: Any phrase. The number of the group that matches is the phrase's place in the table.
RULE: Final = rf"\b(?:{'|'.join(phrase.pattern for phrase in _PHRASES)})\b"
_SYNONYMS: Final = {
    "passes": {"single": "1", "once": "1", "twice": "2", "infinite": "unlimited"},
    "redeals": {"no": "0", "none": "0", "infinite": "unlimited"},
    "pull_back": {"": "yes", "on": "yes", "1": "yes", "without": "no", "off": "no", "0": "no"},
}

# Rule 2: what is refused.

#: Stands in for each character of a rule that has been read.
_READ: Final = "\0"
_RULE_WORD: Final = (
    r"\b(?:draw(?:s|n|ing)?|turns?|flips?|pass(?:es)?|re-?deals?|(?:re-?)?cycles?|scoring"
    r"|pull[- ]?backs?|(?<!las )vegas|at a time)"
    r"(?:[-_ ]?(?:count|mode|size|type|limit|allowed|left|remaining|used))?\b"
)
#: Spaces and signs, but not the end of a clause.
_BESIDE: Final = r"(?:(?![,;.] )\W){1,4}"
_UNCLEAR: Final = "|".join(
    (
        rf"{_RULE_WORD}{_BESIDE}{_COUNT}\b",
        rf"\b{_COUNT}(?:[- ]cards?)?{_BESIDE}{_RULE_WORD}",
        rf"{_RULE_WORD} ?[:=] ?\w*|\brules ?[:=] ?\w+|[:=] ?{_RULE_WORD}",
        rf"{_RULE_WORD}\W{{1,3}}{_READ}++|(?<!{_READ}){_READ}++\W{{1,3}}{_RULE_WORD}",
    )
)
#: A number with its name, such as "Score: 30", "game #12" or "139 moves".
FIGURE: Final = (
    r"\b(?:deal|game|board|number|no|id|seed|score|points|balance|best|moves?|time|level|puzzle"
    r"|day|version|difficulty)[\s:=#.]*+[-+$]{0,2}\d++(?:[-:.,/]\d++)*+(?!\w)"
    r"|\b(?:(?:won|lost|solved) in )?\d++ (?:moves|points|deals|games)\b(?!(?: \w++)? ?[:=]| \d)"
)
_MONTH: Final = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE: Final = rf"\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}|\d\d? {_MONTH}|{_MONTH} \d\d?"
#: What may stand in a heading or on a line of rules. A long number cannot be a rule.
_HARMLESS: Final = (
    rf"{FIGURE}|#\d++\b|\b(?:{_DATE}|\d{{3,}}+"
    r"|klondike|solitaire|patience|play|rules?|mode|style|variant|type|deals?|games?|cards?"
    r"|standard|classic|daily|easy|medium|hard|a|an|and|at|is|my|of|per|the|this|with"
    r"|through the deck)\b"
)
_STARTS_HEADING: Final = r"\W*+(?:klondike|seed)(?![a-z])"
#: "One" is left out, for the sake of "Klondike, a hard one".
_HEADING_GOES_ON: Final = rf"\d|\b(?!one){_NUMBER}\b|\bposition\W*\{{|{RULE}"
#: In a heading this may name the draw, as it does in the names of some programs' games.
_DEAL_THREE: Final = r"\bdeal (?:3|three)\b"

# How a heading names its deal.

_POSITION: Final = r"\bposition[ :=]*+(\{(?:.*\}|.*))"
# Digits that follow are taken in, so that "100 001" is refused whole and never read as 100.
_SEED: Final = (
    r"\bseed[ :=]*+(#? ?(?:ms|-)?\d\w*(?:[-.,'\u2019]\d+|, 0\d+"
    r"| \d+\b(?![-/:.]\d|[- ]?(?:moves|points|card|pass|re-?deal)))*)"
)
_STARTS_WITH_DEAL: Final = r"\W*+(?:seed[ :=#]*+(?:ms)?\d|position[ :=]*+\{)"
#: The heading that `solve` writes. Its name may be a file's, with any words in it.
_SOLVED: Final = (
    r"(?P<name>.*) (?P<rules>draw \d+(?: [-\w]+){0,9}): (?:winnable|unwinnable|unknown)\b.*"
)


@lru_cache(maxsize=64)
def rules_in(text: str) -> Facts:
    """Return the rules that a title, a comment or a heading names, or refuse it as unclear."""
    text = _without_verdict(" ".join(text.split()))
    words = _blanked(f"{_POSITION}|{_SEED}", text)
    phrases = list(re.finditer(RULE, words, re.I))
    others = _blanked(RULE, words) if phrases else words
    unknown = _first_unknown(others)
    if _is_heading(text) and (unclear := re.search(_DEAL_THREE, others, re.I) or unknown):
        raise _refusal(unclear[0], "every word of a heading counts, so take it out")
    if unknown:
        phrases = [match for match in phrases if _phrase_of(match).counts_anywhere]
        _refuse_rule_words(text, words, phrases)
    return tuple(map(_fact, phrases))


def _is_heading(text: str) -> bool:
    return bool(re.match(_STARTS_HEADING, text, re.I) and re.search(_HEADING_GOES_ON, text, re.I))


def _first_unknown(text: str) -> re.Match[str] | None:
    """Return the first run of words that are not harmless."""
    return re.search(r"\w++(?:[-'. ]\w++)*+", _blanked(_HARMLESS, text))


def _blanked(pattern: str, text: str) -> str:
    """Return the text with each match struck out. All else keeps its place."""
    return re.sub(pattern, lambda match: ";".ljust(len(match[0])), text, flags=re.I)


def _refuse_rule_words(text: str, words: str, phrases: list[re.Match[str]]) -> None:
    """Refuse a rule's word that no phrase has read, if it seems to have a value."""
    characters = list(words)
    for match in phrases:
        characters[match.start() : match.end()] = _READ * len(match[0])
    if unclear := re.search(_UNCLEAR, "".join(characters), re.I):
        raise _refusal(text[unclear.start() : unclear.end()], "take it out")


def _refusal(words: str, advice: str) -> DealError:
    return DealError(
        f"{words.strip()!r:.50} may be a rule, but is not clear: {advice}, or write the rules "
        "by themselves, as in 'draw 3 passes 3 scoring vegas no-pull-back'"
    )


def _phrase_of(match: re.Match[str]) -> _Phrase:
    assert match.lastindex
    return _PHRASES[match.lastindex - 1]


def _fact(match: re.Match[str]) -> tuple[str, Any]:
    """Return the name and the value of the rule that a phrase gives."""
    name, word = _phrase_of(match).rule, match[match.lastindex or 0].lower()
    word = _SYNONYMS.get(name, {}).get(word, word)
    if name != "redeals":
        return name, parse_rule(name, word)
    # The first pass is no redeal.
    redeals = 0 if word == "0" else parse_rule("passes", word)
    return "passes", None if redeals is None else redeals + 1


def _without_verdict(text: str) -> str:
    """Return only the seed and the rules of a heading from `solve`, or any other text whole."""
    if not (solved := re.fullmatch(_SOLVED, text)):
        return text
    if re.fullmatch(r"seed \d+", solved["name"]):
        return f"{solved['name']} {solved['rules']}"
    return solved["rules"]


def read(comments: Iterable[str]) -> Heading:
    """Return the deal and the rules that the comments above a list of moves name."""
    facts: list[tuple[str, Any]] = []
    is_below_verdict = False
    for comment in comments:
        # Below its verdict, `solve` gives reasons such as "could be won at draw 1".
        if is_below_verdict and not starts_game(comment):
            continue
        is_below_verdict = bool(re.fullmatch(_SOLVED, comment))
        facts += [("origin", origin) for origin in _origins(_without_verdict(comment))]
        facts += rules_in(comment)
    found = agreed(facts)
    return Heading(found.pop("origin", None), found)


def _origins(comment: str) -> Sequence[int | str]:
    """Return the positions that a comment names, or else its seeds."""
    # A position's own comment may say which seed it came from.
    if positions := re.findall(_POSITION, comment, re.I):
        return positions
    return [parse_seed(seed) for seed in re.findall(_SEED, comment, re.I)]


def game_heading(comments: Sequence[str]) -> Heading | None:
    """Return the game that the comments above piped keys name, or None if none is a heading.

    Scripts have remarks such as "# draw 3" on their keys, so only a heading makes them rules. A
    heading that this program wrote gives every rule, unless a position's JSON holds them.
    """
    comments = [" ".join(comment.split()) for comment in comments]
    is_ours = any(map(starts_game, comments))
    if not is_ours and not any(re.match(_STARTS_WITH_DEAL, each, re.I) for each in comments):
        return None
    origin, rules = read(comments)
    if is_ours and not isinstance(origin, str):
        return Heading(origin, asdict(rules_from(rules)))
    return Heading(origin, rules)


def names_deal(comment: str) -> bool:
    """Return whether a comment names a seed or a position."""
    return bool(re.search(f"{_POSITION}|{_SEED}", comment, re.I))


def starts_game(comment: str) -> bool:
    """Return whether a comment is a heading of the kind that `replay --keys` or `solve` writes."""
    if re.match(r"\W*+klondike\b", comment, re.I) and names_deal(comment):
        return True
    return bool(re.fullmatch(_SOLVED, comment))


def agreed(facts: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return each name's value. A name that has two values is refused."""
    found: dict[str, Any] = {}
    for name, value in facts:
        if found.setdefault(name, value) != value:
            first, second = _in_words(name, found[name]), _in_words(name, value)
            raise DealError(f"it has both {first} and {second}: keep one")
    return found


def _in_words(name: str, value: object) -> str:
    if name == "origin":
        return f"seed {value}" if isinstance(value, int) else "a position"
    return " ".join(rule_words(name, value))
