"""The steps of reading, run in turn on a text, and the rules that each of its deals gets."""

from __future__ import annotations

from collections.abc import Iterator

from klondike.errors import DealError
from klondike.formats.deals import decks, json_forms, layouts
from klondike.formats.deals.grouping import (
    group_into_deals,
    has_cards,
    may_be_seed,
    may_be_title_of_file,
    not_a_deal,
)
from klondike.formats.deals.lines import read_lines
from klondike.formats.deals.piles import Board
from klondike.formats.deals.programs import without_reports
from klondike.formats.deals.types import Line, Role
from klondike.formats.heading import merge_stated
from klondike.formats.rule_phrases import StatedRules
from klondike.values.rules import DEFAULT_RULES, Changes, rule_words
from klondike.values.state import PartialPosition


def deals_in(
    text: str, changes: Changes, allow_unknown: bool
) -> Iterator[tuple[PartialPosition, int, int]]:
    """Yield each position in a text, with its number and the number of its first line of cards.

    A bad deal raises DealError, which says which deal it is if there are several. A deal with
    unknown cards is refused unless `allow_unknown` is set.
    """
    deals = group_into_deals(read_lines(without_reports(text)))
    file_titles: list[Line] = []
    number = 0
    for number, lines in enumerate(deals, 1):
        start = next(filter(has_cards, lines), lines[0]).number
        if number == 1:
            lines_above = [line for line in lines if line.number < start]
            file_titles = list(filter(may_be_title_of_file, lines_above))
        try:
            partial = _read_deal(lines, changes, file_titles)
            if not allow_unknown:
                _refuse_unknown_cards(partial)
        except DealError as error:
            reason = str(error)
            if all(map(may_be_seed, lines)):
                reason += "; a file of seeds goes in 'simulate --seeds @FILE'"
            if number > 1 or _has_another(deals):
                reason = f"deal {number}, on line {start}: {reason}"
            raise DealError(reason) from None
        yield partial, number, start
    if number == 0:
        raise DealError("the file is empty but for blank lines and comments")


def _read_deal(lines: list[Line], changes: Changes, file_titles: list[Line]) -> PartialPosition:
    """Return the position in one deal's lines, using the reader for the format that they are in.

    `changes` are rules that override the deal's own. `file_titles` are the titles above the file's
    first deal, which may state rules too.
    """
    card_lines = list(filter(has_cards, lines))
    if not card_lines:
        raise not_a_deal(lines[0])
    first = card_lines[0]
    own_rules: StatedRules = ()
    recycles = _stated_recycles(lines)
    board: Board
    match first.role:
        case Role.DIGITS:
            board = decks.read_digits("".join([line.digits for line in card_lines]))
        case Role.GAME_NUMBER:
            board = decks.read_game_number(first.text)
        case Role.JSON:
            assert first.fields is not None
            board, own_rules = json_forms.read(first.fields)
        case Role.XML:
            # Few files are XML, so its parser is imported only for them.
            from klondike.formats.deals import kpat

            board, own_rules = kpat.read(first.text)
        case _:
            rules = _rules_of_deal(lines, own_rules, changes, file_titles)
            return layouts.read(lines, rules, recycles or 0)
    if recycles is not None:
        if board.recycles not in (0, recycles):
            raise DealError(
                f"it has both pass {recycles + 1} and pass {board.recycles + 1}: keep one"
            )
        board = board._replace(recycles=recycles)
    return board.to_position(_rules_of_deal(lines, own_rules, changes, file_titles))


def _stated_recycles(lines: list[Line]) -> int | None:
    """Return how often a line such as "Pass: 2 of 3" says that the waste was turned over."""
    stated = [line for line in lines if line.recycles is not None]
    if len(stated) > 1:
        raise DealError(f"line {stated[1].number} gives the pass a second time: keep one")
    return stated[0].recycles if stated else None


def _rules_of_deal(
    lines: list[Line], own_rules: StatedRules, changes: Changes, file_titles: list[Line]
) -> Changes:
    """Return the rules to play a deal by.

    `own_rules` come from the deal's JSON or XML, and its `lines` may state more, such as "draw 3".
    The caller's `changes` override both. The deal is refused if its rules contradict each other, or
    if `file_titles` leave one in doubt.
    """
    stated = list(own_rules)
    for line in lines:
        stated += line.rules
    rules = merge_stated((name, value) for name, value in stated if name not in changes)
    rules.update(changes)
    _refuse_doubtful_titles(file_titles, rules)
    return rules


def _refuse_doubtful_titles(file_titles: list[Line], rules: Changes) -> None:
    """Refuse a rule in a title above the first deal, if it would change this deal's `rules`.

    The title may be meant for the first deal alone or for every deal, and we cannot tell which.
    """
    for title in file_titles:
        for name, value in title.rules:
            if name not in rules and value != getattr(DEFAULT_RULES, name):
                words = " ".join(rule_words(name, value))
                raise DealError(
                    f"'{words}' on line {title.number} may be for the first deal or for all: "
                    f"give --{words}, or give each deal its rules"
                )


def _refuse_unknown_cards(partial: PartialPosition) -> None:
    """Refuse a board that has unknown cards, and name the command that accepts such a board."""
    count = len(partial.unknown)
    if count:
        verb = "is" if count == 1 else "are"
        raise DealError(
            f"{count} of its cards {verb} unknown: "
            "for the best move on such a board, use 'klondike advise'"
        )


def _has_another(deals: Iterator[list[Line]]) -> bool:
    """Return whether the file goes on to another deal, valid or not."""
    try:
        return next(deals, None) is not None
    except DealError:
        return True
