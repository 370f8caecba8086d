"""The session of a review: which position is shown, and what is asked about it.

The review's findings are worked out by `think`, between keys.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Final

from klondike.advice.moments import Moment, moments_of
from klondike.advice.puzzles.puzzle import mistake_to_practise
from klondike.advice.reviewer import Reviewing
from klondike.cli import keys
from klondike.cli.render.display import Display
from klondike.cli.scene import Scene
from klondike.cli.session import Page, Session
from klondike.cli.sessions.review.help import help_page
from klondike.cli.sessions.review.scene import ReviewScene
from klondike.cli.sessions.review.walk import WhyWalk
from klondike.cli.settings import Settings
from klondike.saves import SavedGame
from klondike.values.moves import Move

#: How many moves each key steps by.
_STEPS: Final = {
    **dict.fromkeys(("right", "f", " "), 1),
    **dict.fromkeys(("left", "b", keys.BACKSPACE), -1),
    **dict.fromkeys(("down", "pagedown"), 10),
    **dict.fromkeys(("up", "pageup"), -10),
}
#: The seconds for each move of autoplay, from the slowest pace to the fastest.
_PACES: Final = (2.0, 1.0, 0.5, 0.25, 0.1, 0.03)
_FIRST_PACE: Final = _PACES.index(0.5)


class ReviewSession(Session):
    """Lets the player step through a game, in which position N is the state after N moves.

    A key moment, such as a mistake, is shown at the position before its move, with a better line:
    the moves that could have been played in its place.

    `reviewing` is the work on the game's review. `in_play` says that leaving the review goes back
    to a game in play.
    """

    uses_bracket_key = True

    def __init__(
        self,
        saved: SavedGame,
        reviewing: Reviewing,
        settings: Settings,
        *,
        in_play: bool = False,
        saves_practice: bool = True,
    ) -> None:
        super().__init__(settings)
        self.saved = saved
        self.in_play = in_play
        self.review = reviewing.review
        self._reviewing = reviewing
        self._pace = _FIRST_PACE
        self._saves_practice = saves_practice
        self.open_at(0)

    def open_at(self, position: int) -> None:
        """Open or reopen the review after `position` moves, and reset what is shown.

        Any analysis that has already been done is kept.
        """
        #: The game that is stepped through: the real one, or a copy that ends in a better line.
        self.shown_game = self.saved.game
        self.position = position
        #: The key moment whose better line is being shown, or None in the real game.
        self.line_moment: Moment | None = None
        self.showing_cards = self.autoplay = self.over = False
        self.error = ""
        #: The moves from the deal to where the player pressed P to play on, or None.
        self.play_on_from: tuple[Move, ...] | None = None
        #: The steps of the reason for a loss, from when the player presses Y until they leave it.
        self.walk: WhyWalk | None = None
        #: Whether the player has yet to press a key, so that the account is shown.
        self.is_opening = True
        #: The key moment that [ or ] went to. Several may share a position.
        self._chosen_moment: Moment | None = None
        self._seconds_to_next_move = 0.0

    @property
    def in_better_line(self) -> bool:
        """Whether a better line is shown in place of the moves that were played."""
        return self.line_moment is not None

    @property
    def first(self) -> int:
        """The earliest position that can be stepped to: the deal, or where a better line starts."""
        return self.line_moment.move - 1 if self.line_moment else 0

    @property
    def last(self) -> int:
        return self.shown_game.state.moves

    @property
    def moment(self) -> Moment | None:
        """The key moment whose move comes next or, failing that, was just played."""
        if self.in_better_line or self.walk:
            return None
        if self._chosen_moment:
            return self._chosen_moment
        moments = moments_of(self.review)
        # A move that was taken back has a place in the game only if it was undone at once.
        for moment in reversed(moments):
            if moment.position == self.position and moment.move == self.position + 1:
                return moment
        for moment in moments:
            if moment.move == self.position and moment.kind != "taken back":
                return moment
        return None

    def scene(self, display: Display) -> Scene:
        return ReviewScene(self, display)

    def last_warnings(self) -> list[str]:
        """Return any fault in the preferences file."""
        # If the player has chosen to play on, the play session reports the fault instead.
        fault = self.settings.preferences_fault
        return [fault] if fault and self.play_on_from is None else []

    # Keys.

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        return {keys.HELP: help_page}

    def come_back_from(self, session: Session) -> None:
        super().come_back_from(session)
        self.autoplay, self.error = False, ""

    def ignores(self, key: str) -> bool:
        return key == keys.CLICK_ON_NOTHING

    def press(self, key: str) -> bool:
        """Step through the game, jump to a position that was clicked, or obey a command."""
        key = keys.lower(key)
        self.error = ""
        if key in _STEPS and self.walk:
            self.walk.go_on(_STEPS[key])
        elif key in _STEPS:
            self._go_to(self.position + _STEPS[key])
        elif keys.is_named(key) and key.startswith((keys.GO_TO, keys.GO_TO_IN_GAME)):
            # A click on the graph or the list comes as a sign and a position, such as "@12".
            sign, position = key[0], int(key[1:])
            if sign == keys.GO_TO_IN_GAME:
                self._leave_better_line()
            self._go_to(position)
        else:
            self._obey(key)
        self.is_opening = False
        self._show_why_when_known()
        return True

    def _obey(self, key: str) -> None:
        """Carry out a command key, as the help lists them. A refusal is kept in `error`."""
        match key:
            case "home" | "s":
                self._go_to(self.first)
            case "end" | "e":
                self._go_to(self.last)
            case "]" | "[":
                self._go_to_moment(forward=key == "]")
            case "l":
                self._go_to_loss()
            case keys.ENTER | "i":
                self._enter_better_line()
            case keys.ESCAPE:
                self._go_back()
            case "y":
                self._ask_why()
            case "r":
                self._practise()
            case "c":
                self.showing_cards = not (self.showing_cards or self.walk)
                self.walk = None
            case "a" if self.autoplay:
                self.autoplay = False
            case "a":
                self._autoplay_to(self.first if self.position == self.last else self.position + 1)
            case "+" | "=":
                self._set_pace(self._pace + 1)
            case "-":
                self._set_pace(self._pace - 1)
            case "p" if self.shown_game.state_at(self.position).won:
                self.error = "the game is won here: go back to play on"
            case "p":
                self.play_on_from = self.shown_game.moves[: self.position]
                self.over = True
            case keys.QUIT | keys.CTRL_D:
                self.over = True
            case "v" if self.in_play:
                # V opens the review from a game, so it closes the review too.
                self.over = True
            case _ if not keys.is_named(key):
                self.error = self.not_a_key(key)

    def _go_to(self, position: int) -> None:
        """Go to `position`, kept within range. Stop autoplay and any explanation of the loss."""
        self.position = max(self.first, min(self.last, position))
        self.autoplay = False
        self.walk = self._chosen_moment = None

    def _go_to_moment(self, *, forward: bool) -> None:
        """Go to the next or previous key moment, wrapping around at the ends of the game."""
        self._leave_better_line()
        moments, chosen = moments_of(self.review), self._chosen_moment
        if chosen in moments:
            index = moments.index(chosen)
            earlier, later = moments[:index], moments[index + 1 :]
        else:
            # The account hides any key moment at which the review opens, so that one comes first.
            shown = None if self.is_opening else self.moment
            earlier = [moment for moment in moments if moment.position < self.position]
            later = [moment for moment in moments[len(earlier) :] if moment != shown]
        if in_order := later + earlier:
            self._go_to_chosen(in_order[0] if forward else in_order[-1])
        elif self.has_work:
            self.error = "still looking for key moments"
        else:
            self.error = (
                "this is the only key moment" if moments else "this game has no key moments"
            )

    def _go_to_chosen(self, moment: Moment) -> None:
        self._go_to(moment.position)
        self._chosen_moment = moment

    def _go_to_loss(self) -> None:
        """Go to just before the losing move, or say why there is none."""
        if (losing_move := self.review.losing_move) is None:
            self.error = self._why_no_loss()
        else:
            self._leave_better_line()
            self._go_to(losing_move - 1)

    def _enter_better_line(self) -> None:
        """Show the first move of this key moment's better line, or step on if already in it."""
        if self.in_better_line:
            self._go_to(self.position + 1)
        elif (moment := self.moment) is None or not moment.better_line:
            self.error = "only a key moment has a better line: ] goes to the next"
        else:
            self.line_moment = moment
            self.shown_game = moment.game.branch(moment.move - 1)
            for step in moment.better_line:
                self.shown_game.play(step.move)
            self._go_to(moment.move)

    def _practise(self) -> None:
        """Open practice on the mistake or inaccuracy that is shown, or else on the next one."""
        # This is imported late because most reviews do without it.
        from klondike.cli.sessions.practice.session import practice_on

        shown = self.line_moment or self.moment
        moments = moments_of(self.review)
        later = [moment for moment in moments if moment.position >= self.position]
        for moment in [shown, *later, *moments]:
            if moment and (mistake := mistake_to_practise(moment)):
                self._leave_better_line()
                self._go_to_chosen(moment)
                seed = self.saved.game.state.seed
                self.opened = practice_on(mistake, seed, self.settings, saves=self._saves_practice)
                return
        self.error = (
            "still looking for mistakes" if self.has_work else "this game has no mistake to retry"
        )

    def _leave_better_line(self) -> None:
        """If a better line is shown, go back to the real game where that line left it."""
        if moment := self.line_moment:
            self.shown_game = self.saved.game
            self.line_moment = None
            self._go_to_chosen(moment)

    def _go_back(self) -> None:
        """Handle Esc: stop autoplay, or close the reason for the loss or the better line.

        With none of those open, return to the game in play if there is one, or else hide revealed
        cards.
        """
        if self.autoplay:
            self.autoplay = False
        elif self.walk:
            self.position = self.walk.asked_at
            self.walk = None
        elif self.in_better_line:
            self._leave_better_line()
        elif self.in_play:
            self.over = True
        else:
            self.showing_cards = False

    # Why the game is lost.

    def _ask_why(self) -> None:
        """Handle the Y key: show the first or the next step of why the game is lost.

        After the last step it goes back. At a move that was taken back, it explains that move.
        """
        if self.walk:
            if self.walk.is_at_end:
                self._go_back()
            else:
                self.walk.go_on(1)
            return
        self._leave_better_line()
        self.autoplay = False
        moment = self.moment
        may_prove_lost = self.has_work and self.review.outlook == "unknown"
        if moment and moment.taken_back:
            self.walk = WhyWalk(moment.taken_back, self.position)
        elif self.review.outlook == "unwinnable" or may_prove_lost:
            self.walk = WhyWalk(self.review, self.position)
        else:
            self.error = self._why_no_loss()

    def _why_no_loss(self) -> str:
        """Return the reason why there is no losing move to show."""
        if self.review.outlook == "winnable":
            won = "was won" if self.saved.game.state.won else "can still be won"
            return f"nothing lost this game: it {won}"
        return "still looking for a losing move" if self.has_work else "no losing move is proved"

    def _show_why_when_known(self) -> None:
        """If the player asked why the game is lost, go to the first lost position once we know.

        If the game turns out to be winnable, say so instead.
        """
        if self.walk is None or self.walk.subject is not self.review:
            return
        if self.review.why and self.review.first_unwinnable is not None:
            self.position = self.review.first_unwinnable
        elif self.review.outlook == "winnable":
            self.walk = None
            self.error = self._why_no_loss()

    # Work between keys.

    @property
    def has_work(self) -> bool:
        return self._reviewing.has_work

    @property
    def owes_answer(self) -> bool:
        return self.has_work and self.walk is not None and self.walk.step is None

    def think(self) -> None:
        self._reviewing.think()
        self._show_why_when_known()

    # Autoplay.

    def tick(self, seconds: float) -> None:
        self._seconds_to_next_move -= seconds
        if self.autoplay and self._seconds_to_next_move <= 0:
            self._autoplay_to(self.position + 1)

    def next_change(self) -> float | None:
        return self._seconds_to_next_move if self.autoplay else None

    def _autoplay_to(self, position: int) -> None:
        """Show a position, and start the wait for the next one unless it is the last."""
        self._go_to(position)
        self.autoplay = self.position < self.last
        self._seconds_to_next_move = _PACES[self._pace]

    def _set_pace(self, pace: int) -> None:
        """Set autoplay's speed, as an index into `_PACES`."""
        self._pace = max(0, min(len(_PACES) - 1, pace))
        # The pause that has already begun is cut short if the new pace is faster.
        self._seconds_to_next_move = min(self._seconds_to_next_move, _PACES[self._pace])
