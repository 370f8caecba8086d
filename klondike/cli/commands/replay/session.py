"""A review in progress: the position shown, what is asked of it, and the answer to each key.

There is no input or output here. The findings are worked out by `think`, between keys.
"""

from __future__ import annotations

from typing import Final

from klondike.advice.review import Moment, Review
from klondike.advice.why import Why, explain
from klondike.saves import SavedGame
from klondike.solver import NODES_PER_SECOND, Work, carry_on
from klondike.values.moves import Move

_MAX_NODES: Final = NODES_PER_SECOND * 20
_STEPS: Final = {
    **dict.fromkeys(("right", "f", " "), 1),
    **dict.fromkeys(("left", "b", "c-h"), -1),
    **dict.fromkeys(("down", "pagedown"), 10),
    **dict.fromkeys(("up", "pageup"), -10),
}
ENTER: Final = "c-m"
ESCAPE: Final = "escape"
#: Seconds for each move of autoplay.
_PACES: Final = (2.0, 1.0, 0.5, 0.25, 0.1, 0.03)
_FIRST_PACE: Final = 2


class ReviewSession:
    """Position N is the one after N moves. A key moment is shown just before its move."""

    def __init__(
        self, saved: SavedGame, at: int = 0, max_nodes: int | None = None, *, in_play: bool = False
    ) -> None:
        self.saved = saved
        #: Whether leaving goes back to a game in play.
        self.in_play = in_play
        self.review = Review(saved.game, max_nodes)
        self.thinking = True
        self._work = self.review.work_out()
        self._why_work = self._explain(max_nodes or _MAX_NODES)
        self._why: Why | None = None
        self._pace = _FIRST_PACE
        self.open_at(at)

    def open_at(self, at: int) -> None:
        """Start a visit. The findings so far are kept."""
        #: The game, or the same game gone on by a better line.
        self.shown = self.saved.game
        self.at = at
        #: The moment whose better line is shown.
        self.branch: Moment | None = None
        self.showing_cards = self.helping = self.autoplay = self.over = False
        #: Where Y was pressed, for as long as its answer is shown.
        self._why_asked_at: int | None = None
        #: Why the last key did nothing.
        self.error = ""
        #: The moves from the deal to the position where P was pressed, if it was.
        self.chosen: tuple[Move, ...] | None = None

    @property
    def first(self) -> int:
        """The earliest position that stepping reaches."""
        return self.branch.move - 1 if self.branch else 0

    @property
    def last(self) -> int:
        return self.shown.state.moves

    @property
    def showing_why(self) -> bool:
        return self._why_asked_at is not None

    @property
    def why(self) -> Why | None:
        return self.review.why or self._why

    @property
    def moment(self) -> Moment | None:
        """The key moment whose move comes next or, failing that, was just played."""
        if self.branch or self.showing_why:
            return None
        moments = {moment.move: moment for moment in self.review.moments}
        return moments.get(self.at + 1) or moments.get(self.at)

    @property
    def pace(self) -> float:
        return _PACES[self._pace]

    def think(self) -> None:
        """Do a few milliseconds of the review's work."""
        # The reason for a loss comes late in a review, so it goes first once it is asked for.
        is_awaited = self.showing_why and self.review.loss and not self.why
        if not (is_awaited and carry_on(self._why_work)):
            self.thinking = carry_on(self._work)
        self._follow_why()

    def press(self, key: str) -> None:
        """`key` is a character, or a key's name as the terminal gives it."""
        key, self.error = key.lower(), ""
        was_helping, self.helping = self.helping, False
        if was_helping and key in ("?", ESCAPE, ENTER, " "):
            return
        match key:
            case _ if key in _STEPS:
                self.go_to(self.at + _STEPS[key])
            case "home" | "s":
                self.go_to(self.first)
            case "end" | "e":
                self.go_to(self.last)
            case "]" | "[":
                self._go_to_moment(forward=key == "]")
            case "l":
                self._go_to_loss()
            case "c-m" | "c-j" | "i":
                self._enter_line()
            case "escape":
                self._go_back()
            case "y":
                self._ask_why()
            case "c":
                self.showing_cards = not (self.showing_cards or self.showing_why)
                self._why_asked_at = None
            case "a" if not self.autoplay:
                self.go_to(self.first if self.at == self.last else self.at + 1)
                self.autoplay = self.at < self.last
            case "a":
                self.autoplay = False
            case "+" | "=" | "-":
                self._pace = max(0, min(len(_PACES) - 1, self._pace + (-1 if key == "-" else 1)))
            case "?":
                self.helping, self.autoplay = True, False
            case "p" if self.shown.state_at(self.at).won:
                self.error = "the game is won here: go back to play on"
            case "p":
                self.chosen = self.shown.moves[: self.at]
                self.over = True
            case "q" | "c-d":
                self.over = True
            case "v" if self.in_play:
                self.over = True
            case _ if len(key) == 1 and not was_helping:
                self.error = f"{key!a} is not a key in the review: ? lists them"
        self._follow_why()

    def go_to(self, at: int) -> None:
        self.at = max(self.first, min(self.last, at))
        self.autoplay, self._why_asked_at, self.error = False, None, ""

    def go_to_in_game(self, at: int) -> None:
        self._leave_line()
        self.go_to(at)

    def advance(self) -> None:
        """Make autoplay's next move."""
        self.go_to(self.at + 1)
        self.autoplay = self.at < self.last

    def _explain(self, max_nodes: int) -> Work[None]:
        lost = self.saved.game.state_at(self.review.losing_move or 0)
        self._why = yield from explain(lost.position, max_nodes)

    def _go_to_moment(self, forward: bool) -> None:
        self._leave_line()
        stops = [moment.move - 1 for moment in self.review.moments]
        if ahead := [at for at in stops if (at > self.at if forward else at < self.at)]:
            self.go_to(ahead[0] if forward else ahead[-1])
        elif stops and stops != [self.at]:
            # Round the end, since a review that is opened from a game starts at its last move.
            self.go_to(stops[0] if forward else stops[-1])
        elif self.thinking:
            self.error = "still looking for key moments"
        else:
            self.error = "this is the only key moment" if stops else "this game has no key moments"

    def _go_to_loss(self) -> None:
        if (losing := self.review.losing_move) is None:
            self.error = self._why_no_loss()
        else:
            self.go_to_in_game(losing - 1)

    def _enter_line(self) -> None:
        if self.branch:
            self.go_to(self.at + 1)
        elif (moment := self.moment) is None:
            self.error = "only a key moment has a better line: ] goes to the next"
        else:
            self.shown, self.branch = self.saved.game.branch(moment.move - 1), moment
            for step in moment.better_line:
                self.shown.play(step.move)
            self.go_to(moment.move)

    def _leave_line(self) -> None:
        if self.branch:
            at, self.shown, self.branch = self.first, self.saved.game, None
            self.go_to(at)

    def _go_back(self) -> None:
        """Esc undoes one thing at a time."""
        if self.autoplay:
            self.autoplay = False
        elif self._why_asked_at is not None:
            self.go_to(self._why_asked_at)
        elif self.branch:
            self._leave_line()
        elif self.in_play:
            self.over = True
        else:
            self.showing_cards = False

    def _ask_why(self) -> None:
        if self.showing_why:
            self._go_back()
        elif self.review.outlook == "unwinnable" or (
            self.thinking and self.review.outlook == "unknown"
        ):
            self._leave_line()
            self.autoplay, self._why_asked_at = False, self.at
        else:
            self.error = self._why_no_loss()

    def _why_no_loss(self) -> str:
        if self.review.outlook == "winnable":
            won = "was won" if self.saved.game.state.won else "can still be won"
            return f"nothing lost this game: it {won}"
        return "still looking for a losing move" if self.thinking else "no losing move is proved"

    def _follow_why(self) -> None:
        """Go to the first lost position once Y has its answer, or say that there is none."""
        if not self.showing_why:
            return
        if self.why and self.review.first_unwinnable is not None:
            self.at = self.review.first_unwinnable
        elif self.review.outlook == "winnable":
            self._why_asked_at, self.error = None, self._why_no_loss()
