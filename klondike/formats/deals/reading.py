"""The deals in a text: where each one ends, and which lines of rules go with it."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import decks, json_forms, layouts
from klondike.formats.deals.lines import read_line
from klondike.formats.deals.piles import heights
from klondike.formats.deals.tokens import THE_REST, Line, Role
from klondike.formats.heading import Facts, agreed
from klondike.values.cards import DECK
from klondike.values.rules import DEFAULT_RULES, Changes, rule_words
from klondike.values.state import COLUMNS, PartialPosition

_PILES: Final = (Role.COLUMN, Role.STOCK, Role.WASTE, Role.HOME, Role.HEADING)
# No deal takes more, though it has a line for each digit.
_MOST_LINES: Final = 200
_LONGEST_SEED: Final = 21
_KEYS: Final = r"(?:DR\d+|NEW|F[1-7]|[W1-7CDSH]{2}(?:-\d+)?)"
#: What solvers print around a board. It has no rule, and no board but a later one of the same game.
_REPORTS: Final = (
    # KSolve and Klondike-Solver: the verdict, the moves as keys, and a move with the board after it
    r"Minimum Moves(?: Needed)?: \d+|(?:Minimal solution|Solved) in \d+ moves \+ 21 flips.*",
    r"\w++\. Max cards in foundation .*",
    rf"(?=.*DR\d)(?:{_KEYS}[ \t]++){{5,999}}(?:{_KEYS}|$)",
    r"-{40}\s++(?:\d+: )?(?:Move|Draw|Recycle) .* from .*(?:\n(?![ \t]*+-{40}).*+)*",
    # MinimalKlondike: the deck above its board, which shows any moves already made, and the result
    r"Deal: \d{156}(?=\s++A +B +C +D +E)|Moves: [@A-L ]*+$|\(Deal Result: .*",
    # Solvitaire: the boards of a solution after the first, and the statistics
    r"(?P<kept>Solution:\s++--- Foundations.*(?:\n(?![ \t]*+(?:={35}|Solution)).*+)*)"
    r"(?:\n(?![ \t]*+Solution).*+)*",
    r"Solution Type: .*(?:\s++[A-Z][A-Za-z ()]++: \d++)*",
)
_REPORT: Final = re.compile(rf"^[ \t]*+(?:{'|'.join(_REPORTS)})", re.MULTILINE)
_DOCUMENT: Final = re.compile(r"[ \t\[\],]*+(?=\{)|[ \t]*+(?=<(?:\?xml|!DOCTYPE|kpat-game))")
_XML_END: Final = re.compile(r"</kpat-game\s*>|\Z")
_TITLE: Final = re.compile(r"\b(?:deal|game|board)\W*(\d+\b(?! card))?", re.IGNORECASE)


def deals_in(
    text: str, changes: Changes, allow_unknown: bool
) -> Iterator[tuple[PartialPosition, int, int]]:
    """Yield each position, with its number and its line."""
    groups = _grouped(_lines(text))
    number = 0
    for number, group in enumerate(groups, 1):
        line = next(filter(_has_cards, group), group[0]).number
        if number == 1:
            overall = [each for each in group if each.number < line and _may_head_all(each)]
        try:
            at = _position(group, changes, overall)
            if (unknown := len(at.unknown)) and not allow_unknown:
                raise DealError(
                    f"{unknown} of its cards {'is' if unknown == 1 else 'are'} "
                    "unknown: for the best move on such a board, use 'klondike advise'"
                )
        except DealError as fault:
            error = str(fault)
            if all(map(_is_number, group)):
                error += "; a file of seeds goes in 'simulate --seeds @FILE'"
            if number > 1 or _has_more(groups):
                error = f"deal {number}, on line {line}: {error}"
            raise DealError(error) from None
        yield at, number, line
    if not number:
        raise DealError("the file is empty but for blank lines and comments")


def _has_more(groups: Iterator[list[Line]]) -> bool:
    try:
        return any(groups)
    except DealError:
        return True


def _position(group: list[Line], changes: Changes, overall: list[Line]) -> PartialPosition:
    body = list(filter(_has_cards, group))
    if not body:
        raise _not_understood(group[0])
    own: Facts = ()
    match body[0].role:
        case Role.DIGITS:
            board = decks.read_digits("".join([line.value for line in body]))
        case Role.NUMBERED:
            board = decks.numbered(body[0].text)
        case Role.JSON:
            board, own = json_forms.read(body[0].value)
        case Role.XML:
            from klondike.formats.deals import kpat

            board, own = kpat.read(body[0].text)
        case _:
            return layouts.read(group, _rules(group, own, changes, overall))
    return board.checked(_rules(group, own, changes, overall))


def _rules(group: list[Line], own: Facts, changes: Changes, overall: list[Line]) -> Changes:
    said = [*own, *[rule for line in group for rule in line.rules]]
    rules = {**agreed(rule for rule in said if rule[0] not in changes), **changes}
    for line in overall:
        for name, value in line.rules:
            if name not in rules and value != getattr(DEFAULT_RULES, name):
                words = " ".join(rule_words(name, value))
                raise DealError(
                    f"'{words}' on line {line.number} may be for the first deal or for all: "
                    f"give --{words}, or give each deal its rules"
                )
    return rules


def _not_understood(line: Line) -> DealError:
    return DealError(
        f"line {line.number} is not a deal or a part of one: {line.text.strip()!r:.40} "
        f"({layouts.SIMPLEST})"
    )


def _lines(text: str) -> Iterator[Line]:
    """Yield what each line says. A JSON object or a KPat game counts as one line."""
    text = _REPORT.sub(_without_report, text)
    objects = json_forms.Objects(text)
    start, number, in_list = 0, 1, False
    while start < len(text):
        try:
            if not (lead := _DOCUMENT.match(text, start)):
                end = text.find("\n", start) + 1 or len(text)
                whole = text[start:end].rstrip("\n")
                lines, brackets = read_line(number, whole), whole.partition("#")[0].strip(", \t")
            elif text[lead.end()] == "{":
                fields, end, rules = objects.at(lead.end())
                lines = [Line(number, Role.JSON, text[start:end], rules=rules, value=fields)]
                brackets = lead[0]
            else:
                end = next(_XML_END.finditer(text, start)).end()
                lines, brackets = [Line(number, Role.XML, text[lead.end() : end])], ""
            if lead or all(line.label == "#" for line in lines):
                in_list = _is_open(brackets, in_list)
            elif in_list:
                raise DealError("a deal in a list must be a JSON object")
        except DealError as error:
            raise DealError(f"line {number}: {error}") from None
        yield from lines
        start, number = end, number + text.count("\n", start, end)
    if in_list:
        raise DealError("not valid JSON: it ends within a list")


def _without_report(match: re.Match[str]) -> str:
    kept = match["kept"] or ""
    return kept + "\n" * match[0].count("\n", len(kept))


def _is_open(brackets: str, was_open: bool) -> bool:
    """Return whether a JSON list is open after some punctuation."""
    return brackets.rfind("[") > brackets.rfind("]") if re.search(r"[][]", brackets) else was_open


def _grouped(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each deal in turn."""
    deal: list[Line] = []
    between: list[Line] = []
    names: set[Hashable] = set()
    size = 0
    for line in lines:
        if len(deal) + len(between) > _MOST_LINES:
            raise _not_understood((between or [line])[0])
        if line.text.strip() == "--" and deal and not _continues(deal, names, size, [line]):
            continue  # the start of a mail's signature, and no empty column
        if not _has_cards(line):
            between.append(line)
            continue
        if line.role is not Role.DIGITS and size <= _LONGEST_SEED and deal and _is_number(deal[-1]):
            # What began as a deck is only the number of the deal below it.
            deal, between, size = [], [*[n._replace(role=Role.TEXT) for n in deal], *between], 0
        if deal and not _continues(deal, names, size, [*between, line]):
            cut = _cut(deal, set(names), between, line)
            yield deal + between[:cut]
            deal, between, names, size = [], between[cut:], set(), 0
        deal += [*between, line]
        names.update(filter(None, map(_name, [*between, line])))
        between, size = [], size + _size(line)
    if deal or between:
        yield deal + between


def _has_cards(line: Line) -> bool:
    """Return whether a line is part of a deal's cards. Any other may go with either neighbour."""
    if line.role in _PILES:
        return bool(line.cards) or line.role is Role.COLUMN or line.label == THE_REST
    return line.role is not Role.TEXT


def _is_number(line: Line) -> bool:
    return line.role is Role.DIGITS and len(line.value) <= _LONGEST_SEED


def _size(line: Line) -> int:
    """Return how many cards a line accounts for, or how many digits it has."""
    if line.role is Role.HOME:
        return sum(heights(card for card, _, _ in line.cards if card))
    return len(line.value if line.role is Role.DIGITS else line.cards)


def _name(line: Line) -> Hashable:
    """Return what a line gives that a deal has only one of, if anything."""
    if line.role is Role.HEADING:
        return line.text.strip()
    if line.role in (Role.STOCK, Role.WASTE) or (line.role in _PILES and line.pile is not None):
        return line.role, line.pile
    return line.label == "foundations" and not line.cards


def _continues(deal: list[Line], names: set[Hashable], size: int, coming: list[Line]) -> bool:
    last, line = deal[-1], coming[-1]
    if line.role is last.role is Role.DIGITS:
        return not line.label and size + len(line.value) <= decks.LENGTH
    if line.role not in _PILES or last.role not in _PILES or names.intersection(map(_name, coming)):
        return False
    if size < len(DECK) or line.label == THE_REST:
        return True
    return not line.cards and sum(each.role is Role.COLUMN for each in deal) < COLUMNS


def _cut(above: list[Line], names: set[Hashable], between: list[Line], below: Line) -> int:
    """Return how many of the lines between two deals go with the first."""
    lines = [above[-1], *between, below]
    # A blank line or a comment parts them, if anything does.
    gaps = [n for n, line in enumerate(lines[1:]) if line.number > _last_line(lines[n]) + 1]
    names.update(name for line in above for name, _ in line.rules)
    most = 0
    for line in between:
        own: set[Hashable] = {name for name, _ in line.rules} or {_name(line)}
        if line.role is Role.TEXT:
            is_last = most not in gaps and most + 1 in gaps
            goes_below = not line.rules or (_is_title(line) and not is_last)
        else:
            goes_below = line.role is Role.HEADING or above[-1].role not in _PILES
        if goes_below or own & names:
            break
        names.update(filter(None, own))
        most += 1
    if not any(line.rules for line in between[:most]):
        return most
    cuts = [gap for gap in gaps if gap <= most] or ([most] if between[most:] else [0, most])
    for line in between[cuts[0] : cuts[-1]]:
        # The program that writes DrawCount puts it under its board.
        trails = above[-1].role in _PILES and re.match(r"(?i)\s*draw.?count", line.text)
        if line.rules and not trails:
            raise DealError(
                f"line {line.number} may go with the deal above it or the one below: "
                "put a blank line between deals, and none within one"
            )
    return cuts[-1]


def _last_line(line: Line) -> int:
    return line.number + line.text.count("\n")


def _is_title(line: Line) -> bool:
    """Return whether a line is a comment or a title, which heads what follows it."""
    return line.label == "#" or bool(_TITLE.search(line.text))


def _may_head_all(line: Line) -> bool:
    title = _TITLE.search(line.text)
    return line.role is Role.TEXT and _is_title(line) and not (title and title[1])
