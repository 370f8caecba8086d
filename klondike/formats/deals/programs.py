"""The habits of other programs: what they print around a board, and which way their piles run."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from klondike.formats.deals.labels import STOCK_NUMBER
from klondike.formats.deals.types import NUMBER_ONLY, Line, Order, Role

#: A move as KSolve and Klondike-Solver abbreviate it: "DR3", "NEW", "F5", "W5", "76-2".
_SOLVER_MOVE: Final = r"(?:DR\d+|NEW|F[1-7]|[W1-7CDSH]{2}(?:-\d+)?)"
#: What solvers print around a board. It is safe to drop, because it states no rule, and any board
#: in it is a later position of the same game.
_REPORTS: Final = (
    # KSolve and Klondike-Solver print their verdict,
    r"Minimum Moves(?: Needed)?: \d+|(?:Minimal solution|Solved) in \d+ moves \+ 21 flips.*",
    r"\w++\. Max cards in foundation .*",
    # a line of abbreviated moves,
    rf"(?=.*DR\d)(?:{_SOLVER_MOVE}[ \t]++){{5,999}}(?:{_SOLVER_MOVE}|$)",
    # and under each row of dashes a move in words, with the board after it.
    r"-{40}\s++(?:\d+: )?(?:Move|Draw|Recycle) .* from .*(?:\n(?![ \t]*+-{40}).*+)*",
    # MinimalKlondike prints its moves and its result. The deck above its board is dropped too,
    # because only the board shows any moves that have been made already.
    r"Deal: \d{156}(?=\s++A +B +C +D +E)|Moves: [@A-L ]*+$|\(Deal Result: .*",
    # Solvitaire prints a solution as a series of boards, of which the first is kept,
    r"(?P<first_board>Solution:\s++--- Foundations.*(?:\n(?![ \t]*+(?:={35}|Solution)).*+)*)"
    r"(?:\n(?![ \t]*+Solution).*+)*",
    # and then lines of statistics such as "States Searched: 9".
    r"Solution Type: .*(?:\s++[A-Z][A-Za-z ()]++: \d++)*",
)
_REPORT: Final = re.compile(rf"^[ \t]*+(?:{'|'.join(_REPORTS)})", re.MULTILINE)

#: KSolve reads a board whose piles all start with their top cards if "Talon" is spelled backwards.
REVERSED_TALONS: Final = ("nalot", "nolat")

# These are the signs that `_telltale_sign` finds.
_BRACKET: Final = "["
_BAR: Final = "|"
_DASH: Final = "-"


def without_reports(text: str) -> str:
    """Return the text without the verdicts, moves and statistics that other solvers print.

    Blank lines take their place, so that line numbers stay right. If a solution is printed as a
    series of boards, only the first board is kept.
    """

    def blank_lines(report: re.Match[str]) -> str:
        kept = report["first_board"] or ""
        return kept + "\n" * report.group().count("\n", len(kept))

    return _REPORT.sub(blank_lines, text)


class PileOrders(NamedTuple):
    """Which way each kind of pile runs on a board."""

    columns: Order
    stock: Order
    waste: Order


def pile_orders(lines: list[Line], columns: Order) -> PileOrders:
    """Return which way a board's piles run, judging by the program that seems to have printed it.

    `columns` is the order that the columns' own marks and notes show, which no program overrules.
    """
    if columns is not Order.TOP_LAST:
        if _is_from_klondike_solver(lines) or _is_from_ksolve(lines):
            return PileOrders(columns=Order.TOP_FIRST, stock=Order.TOP_FIRST, waste=Order.TOP_FIRST)
        if _is_reversed_input_for_ksolve(lines):
            return PileOrders(columns=Order.TOP_FIRST, stock=Order.TOP_FIRST, waste=Order.UNKNOWN)
    if columns is not Order.TOP_FIRST and _is_from_sigoden(lines):
        return PileOrders(columns=Order.TOP_LAST, stock=Order.TOP_LAST, waste=Order.TOP_LAST)
    # People start the stock with its next card, as PySol does, but programs disagree.
    stock = Order.UNKNOWN if _is_from_some_program(lines) else Order.TOP_FIRST
    if columns is Order.TOP_FIRST:
        return PileOrders(columns=Order.TOP_FIRST, stock=stock, waste=Order.UNKNOWN)
    return PileOrders(columns=Order.TOP_LAST, stock=stock, waste=Order.TOP_LAST)


def _is_from_klondike_solver(lines: list[Line]) -> bool:
    """Return whether a board looks as if the program Klondike-Solver printed it.

    That program labels its stock "8:". There must also be a numbered waste ("0:"), a numbered
    foundation ("9:"), or a column with dashes for face-down cards, such as "2: TD -AD".
    """
    if not _has_numbered_stock(lines):
        return False
    numbered = _numbered_piles(lines, NUMBER_ONLY)
    if any(line.role in (Role.WASTE, Role.HOME) for line in numbered):
        return True
    return any(_telltale_sign(line) == _DASH for line in numbered)


def _is_from_ksolve(lines: list[Line]) -> bool:
    """Return whether a board has a sign that KSolve printed it.

    The signs are a column such as "TABLEAU 2: TD -AD", and labels for the stock and the four suits
    in KSolve's order.
    """
    if any(_telltale_sign(line) == _DASH for line in _numbered_piles(lines, "tableau")):
        return True
    # Adding each line's sign stops "Stock: [...]", which KSolve does not print, from matching.
    labels = " ".join(line.label + _telltale_sign(line) for line in lines)
    return "stock clubs diamonds spades hearts" in labels


def _is_reversed_input_for_ksolve(lines: list[Line]) -> bool:
    """Return whether the stock is labelled "nolaT:"."""
    return any(line.label in REVERSED_TALONS for line in lines)


def _is_from_sigoden(lines: list[Line]) -> bool:
    """Return whether a board looks as if the solver sigoden/klondike printed it.

    That program writes "Stock:", and columns with a bar, such as "Tableau2: A♦|T♦".
    """
    if not any(line.label.startswith("stock") for line in lines):
        return False
    return any(_telltale_sign(line) == _BAR for line in _numbered_piles(lines, "tableau"))


def _is_from_some_program(lines: list[Line]) -> bool:
    """Return whether a board seems to have been printed by a program, rather than typed.

    People seldom type "Tableau1:", "8:" for the stock, or "Stock: [...]".
    """
    if _numbered_piles(lines, "tableau") or _has_numbered_stock(lines):
        return True
    return any(_telltale_sign(line) == _BRACKET for line in lines)


def _has_numbered_stock(lines: list[Line]) -> bool:
    """Return whether the stock is labelled "8:"."""
    return any(line.label == NUMBER_ONLY and line.pile == STOCK_NUMBER for line in lines)


def _numbered_piles(lines: list[Line], label: str) -> list[Line]:
    """Return the piles that have this label and a number."""
    return [line for line in lines if line.label == label and line.pile is not None]


def _telltale_sign(line: Line) -> str:
    """Return the punctuation in a pile that hints at which program printed it, or "" if none.

    The result is "[" for "Stock: [KH QD]", "|" for "AD | TD", and "-" for "TD -AD".
    """
    if line.role is Role.STOCK:
        return _BRACKET if line.text.count(_BRACKET) == 1 else ""
    if line.text.count(_BAR) == 1:
        return _BAR
    if _DASH in line.text and any(written.down_signs for written in line.cards):
        return _DASH
    return ""
