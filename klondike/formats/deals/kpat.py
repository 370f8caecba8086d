"""KPat's saved games: XML with the cards that moved in each state, from the deal on."""

from __future__ import annotations

from typing import Final
from xml.parsers import expat

from klondike.errors import DealError
from klondike.formats.deals.piles import (
    Board,
    MarkedCard,
    MarkedPile,
    foundation_heights,
    split_columns,
)
from klondike.formats.deals.spellings import card_named
from klondike.formats.rule_phrases import StatedRules
from klondike.values.cards import DECK, SUITS, Card
from klondike.values.rules import parse_rule
from klondike.values.state import COLUMNS

# These are KPat's names for its piles.
_STOCK: Final = "talon"
_WASTE: Final = "pile"
_COLUMNS: Final = [f"play{number}" for number in range(COLUMNS)]
_FOUNDATIONS: Final = [f"target{number}" for number in range(len(SUITS))]
#: Each place that a card can have in a pile, as the file writes it.
_PLACES: Final = {str(place) for place in range(len(DECK))}


def read(text: str) -> tuple[Board, StatedRules]:
    """Return the current board of a saved game, and its rule for how many cards are drawn."""
    table = _Table()
    parser = expat.ParserCreate()
    parser.StartElementHandler = table.read_element
    parser.EntityDeclHandler = _refuse_declaration
    parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise DealError(f"not valid XML: {error}") from None
    return table.board(), table.rules


def _refuse_declaration(*_: object) -> None:
    """Refuse a declaration. KPat writes none, and they let a small file expand to gigabytes."""
    raise DealError("not a KPat saved game: its XML declares entities or attributes")


class _Table:
    """KPat's piles, on which the file's moves are played as the parser meets them."""

    def __init__(self) -> None:
        #: The rules, which are empty until the first element has been read.
        self.rules: StatedRules = ()
        names = (_STOCK, _WASTE, *_COLUMNS, *_FOUNDATIONS)
        self._piles: dict[str, list[Card]] = {name: [] for name in names}
        self._face_up: set[Card] = set()
        self._pile_of: dict[Card, list[Card]] = {}
        # The next <card> element puts its card into the pile `_target`, at the index `_place`.
        self._target: list[Card] = []
        self._place = 0
        self._has_reached_current_state = False
        self._is_state_undone = False

    def board(self) -> Board:
        """Return the piles as they stand."""
        home = foundation_heights(card for name in _FOUNDATIONS for card in self._piles[name])
        columns = split_columns([self._marked(name) for name in _COLUMNS], may_be_opening=False)
        return Board(columns, self._piles[_STOCK][::-1], self._piles[_WASTE], home)

    def _marked(self, name: str) -> MarkedPile:
        """Return a pile's cards, each with whether it is face down."""
        return [MarkedCard(card, card not in self._face_up) for card in self._piles[name]]

    def read_element(self, tag: str, attributes: dict[str, str]) -> None:
        """Act on an opening XML tag. The elements nest as <kpat-game>, <state>, <move>, <card>."""
        if not self.rules:
            self._start_game(tag, attributes)
        elif tag == "state":
            # The states after the current one have been undone, and are there to be redone.
            self._is_state_undone = self._has_reached_current_state
            if attributes.get("current") == "true":
                self._has_reached_current_state = True
        elif tag == "move":
            self._start_move(attributes)
        elif tag == "card" and not self._is_state_undone:
            self._move_card(attributes)

    def _start_game(self, tag: str, attributes: dict[str, str]) -> None:
        """Check that the outermost element is a game of Klondike, and read its draw rule."""
        if tag != "kpat-game" or attributes.get("game-type") != "klondike":
            raise DealError("this XML is not a game of Klondike in KPat's current format")
        draw = parse_rule("draw", attributes.get("game-type-options", ""))
        self.rules = (("draw", draw),)

    def _start_move(self, attributes: dict[str, str]) -> None:
        """Read a <move> element, which gives the pile and the index that its cards go to."""
        pile, place = attributes.get("pile", ""), attributes.get("position", "")
        if pile not in self._piles or place not in _PLACES:
            raise DealError(f"KPat has no place {place!r:.24} in a pile {pile!r:.24}")
        self._target, self._place = self._piles[pile], int(place)

    def _move_card(self, attributes: dict[str, str]) -> None:
        """Move a <card> element's card to the current move's pile, and turn it as the file says."""
        card = card_named(f"{attributes.get('rank')} of {attributes.get('suit')}")
        assert card
        if card in self._pile_of:
            self._pile_of[card].remove(card)
        self._pile_of[card] = self._target
        self._target.insert(self._place, card)
        self._place += 1
        if attributes.get("turn") == "face-up":
            self._face_up.add(card)
        elif attributes.get("turn") == "face-down":
            self._face_up.discard(card)
