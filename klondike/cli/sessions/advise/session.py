"""The session of `advise`: the player types the cards of a game played elsewhere, for advice."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from math import inf
from typing import Final

from attrs import evolve

from klondike.advice.adviser import Advice, advise
from klondike.advice.rewind import last_good_position
from klondike.cli import keys
from klondike.cli.phrases.moves import move_in_brief, narrate
from klondike.cli.render.display import Display
from klondike.cli.scene import Scene
from klondike.cli.session import Page, Session
from klondike.cli.sessions.advise.form import BoardForm
from klondike.cli.sessions.advise.scene import AGREE, ERASE, UNKNOWN, AdviceScene, help_page
from klondike.cli.sessions.games import GameSession
from klondike.cli.settings import Settings
from klondike.cli.shell import as_argument, command_line, folder_flags
from klondike.engine.decide import decide
from klondike.engine.following import FollowedGame
from klondike.errors import DealError, KlondikeError, MoveError
from klondike.formats.english import counted
from klondike.saves import SavedGame
from klondike.saves.autosave import Autosave
from klondike.values.cards import RANKS, Card
from klondike.values.moves import DRAW, Move
from klondike.values.state import PartialPosition, is_opening

#: The keys that stand for others here.
_SYNONYMS: Final = {
    keys.BACKSPACE: ERASE,
    "delete": ERASE,
    keys.CLICK_ON_NOTHING: keys.ESCAPE,
    **dict.fromkeys(keys.CHOOSING, AGREE),
}
#: Enter is ignored for this long after advice appears. People press it out of habit after typing a
#: card, and would otherwise play a move that they have not read.
_READING_SECONDS: Final = 0.4


class AdviceSession(GameSession):
    """Asks for each card that the game shows, and otherwise advises a move."""

    keys_of_any_layout = "Enter"

    def __init__(self, saved: SavedGame, settings: Settings, autosave: Autosave) -> None:
        super().__init__(saved, settings, autosave)
        #: The rank of a card whose suit is yet to be typed.
        self.rank = ""
        #: Whether Z (go back) has been pressed, and `think` has yet to carry it out.
        self.rewinding = False
        #: How many moves the last key asks the player to undo in their own game.
        self.moves_to_undo = 0
        #: The advice for each position that has had any, and the time when `think` last finished.
        self._advice: dict[PartialPosition, Advice] = {}
        self._advised_at = -inf

    @property
    def game(self) -> FollowedGame:
        assert isinstance(self.saved.game, FollowedGame)
        return self.saved.game

    @property
    def advice(self) -> Advice | None:
        """The advice on the board, or None while a card is asked for or `think` has work to do."""
        return None if self.game.asked or self.rewinding else self._advice.get(self.game.known)

    @property
    def half_typed(self) -> str:
        return self.picked or self.rank

    def scene(self, display: Display) -> Scene:
        return AdviceScene(self, display)

    def farewell(self) -> str:
        """Return the command that resumes an unfinished game, or a warning if it is not saved."""
        autosave, saved = self.games.autosave, self.games.autosave.last
        if autosave.failed:
            return "The last moves are not on file."
        if saved is None or saved.game.state.won:
            return ""
        progress = autosave.progress(saved)
        assert progress.recorder
        path = progress.recorder.path
        # --resume with no file name takes the game that was saved last in the folder. So the name
        # can be left out if this run has just written the game there.
        was_written_this_run = progress.moves is not None
        is_latest = was_written_this_run and autosave.is_in_library(path)
        name = folder_flags(self.settings.folder) if is_latest else [as_argument(path)]
        return f"To go on with this game: {command_line(['klondike', 'advise', '--resume', *name])}"

    # Work between keys.

    @property
    def has_work(self) -> bool:
        return self.advice is None and (self.rewinding or not self.game.asked)

    @property
    def owes_answer(self) -> bool:
        return self.has_work

    def think(self) -> None:
        """Carry out any pending Z (go back to a good position), and then work out the advice."""
        if self.rewinding:
            self.rewinding = False
            try:
                self._rewind()
            except KlondikeError as error:
                self.error = str(error)
        if self.has_work:
            # The player may skip the lower cards of a draw, which are then not asked for until they
            # are on top. So the adviser must count on seeing only the top card of each draw.
            self._advice[self.game.known] = advise(self.game.known, sees_covered=False)
        self._advised_at = time.monotonic()

    # Keys.

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        """Offer the help on ?, unless a card is half typed or ? now means "an unseen card"."""
        return {} if self.game.can_skip or self.rank else {keys.HELP: help_page}

    def ignores(self, key: str) -> bool:
        """Return whether to drop a key: one with no use here, or a premature Enter or Space.

        Enter and Space play the advised move, so they count only once the advice has been on the
        screen long enough to read, and never when pasted.
        """
        if key in keys.CHOOSING:
            had_time_to_read = time.monotonic() > self._advised_at + _READING_SECONDS
            return self.advice is None or not had_time_to_read or isinstance(key, keys.Pasted)
        if key == keys.CLICK_ON_NOTHING:
            return bool(self.game.asked)
        is_unused_special_key = keys.is_named(key) and key not in (*_SYNONYMS, keys.ESCAPE)
        return is_unused_special_key or key.isspace()

    def press(self, key: str) -> bool:
        """Act on a key, and keep any refusal in `error`. Return False if more keys must follow."""
        if self.rewinding:
            # The key is meant for the position that Z leads to, so Z is finished first.
            self.think()
        if not isinstance(key, Move):
            key = _SYNONYMS.get(key, keys.lower(key))
        self.error, self.moves_to_undo = "", 0
        try:
            self._act(key)
        except KlondikeError as error:
            self.error, self.rank = str(error), ""
        return not self.half_typed

    def _act(self, key: str) -> None:
        """Erase, type a card or type a move, depending on the key and on what is asked for.

        Before any card has been typed, B opens the form for typing in a whole board.
        """
        if key == ERASE:
            self._erase()
        elif key == "b" and self.settings.for_a_person and not (self.game.is_begun or self.rank):
            self.opened = BoardForm(self.game.state.rules, self.settings)
        elif self.game.asked:
            self._type_card(key)
        else:
            self.type_key(key)
            self.refused_move = ""

    def obey(self, command: str) -> None:
        """Carry out a command key, such as Y to play the advice, or raise MoveError."""
        match command:
            case "y":
                self._play_advised_move()
            case "u" if self.game.state.moves:
                self._undo()
            case "u":
                self._erase()
            case "r":
                self.game.redo()
                self._describe_last_move()
            case "z":
                self.rewinding = True
            case "s":
                self._go_back_to(0)
                self.last_action = "back at the start. The cards that you saw stay known"
            case "n":
                self._follow_another()
            case "h":
                pass  # The advice is always shown.
            case keys.QUIT:
                self.over = True
            case _:
                raise MoveError(self.not_a_key(command))

    def come_back_from(self, session: Session) -> None:
        """Resume after the help or the form. A board typed in the form replaces the game."""
        super().come_back_from(session)
        self.picked = self.error = ""
        if isinstance(session, BoardForm) and session.game:
            self.games.replace(SavedGame(session.game))
            self.last_action = ""

    # Cards.

    def _type_card(self, key: str) -> None:
        """Take one key of the card that is asked for: its rank, and then its suit.

        A ten may be typed as T, 10 or 0, and an ace as A or 1. Q is a queen, so Q twice quits.
        """
        rank, self.rank = self.rank, ""
        if key == keys.ESCAPE:
            return
        if rank == "Q" and key == keys.QUIT:
            self.over = True
        elif rank + key in ("10", "0"):
            self.rank = "T"
        elif rank:
            self._name_card(rank.replace("1", "A"), key)
        elif key.upper() in ("1", *RANKS):
            self.rank = key.upper()
        elif key == UNKNOWN:
            self.game.skip_card()
        elif key in ("u", "n"):
            self.obey(key)
        else:
            raise self._mistyped(key, "rank", "type A, 2 to 9, T, J, Q or K")

    def _name_card(self, rank: str, suit: str) -> None:
        """Tell the game which card it asked for, or raise DealError if `suit` is no suit."""
        try:
            card = Card(rank + suit)
        except DealError:
            raise self._mistyped(suit, "suit", "type the rank again, then C, D, H or S") from None
        self.game.name(card)
        self._describe_last_move()

    def _mistyped(self, key: str, wanted: str, advice: str) -> DealError:
        """Return the refusal of a key that is not the rank or the suit that is `wanted`."""
        if self.is_from_other_layout(key):
            advice += ". Your keyboard's layout may be the cause"
        return DealError(f"{key!r} is not a {wanted}: {advice}")

    def _erase(self) -> None:
        """Take back whatever was done last: a key, a card, a new game or a move."""
        if self.half_typed:
            self.picked = self.rank = ""
        elif self.game.forget():  # This takes back the last card typed, if it can.
            self.last_action = "took that card back"
        elif self.games.left and not self.game.state.moves:
            self.games.pop()
            self.last_action = "back in the game that you left"
        else:
            self._undo()

    def _follow_another(self) -> None:
        """Start to follow a new deal under the same rules.

        If the current game has begun, it is kept so that U can return to it.
        """
        fresh = SavedGame(FollowedGame.of_a_deal(self.game.state.rules))
        if self.game.is_begun:
            self.games.push(fresh)
        else:
            self.games.replace(fresh)
        self.last_action = (
            "a new game. U goes back to the one that you left" if self.games.left else ""
        )

    # Moves.

    def make_move(self, move: Move) -> None:
        """Play a move. If it was the advised move, the rest of its line becomes the next advice."""
        advice = self.advice
        self.last_action = narrate(self.game.play(move))
        # Fresh advice might reverse the move just made. So the advised line is followed until a new
        # card comes into view.
        if advice is None or self.game.asked:
            return
        if len(advice.moves) > 1 and advice.moves[0] == move:
            self._advice[self.game.known] = evolve(advice, moves=advice.moves[1:], others=())

    def _play_advised_move(self) -> None:
        """Play the advised move, or raise MoveError if there is none.

        If the advice starts with several draws, a person gets them all for one key, until a card
        must be typed or the stock runs out. A script gets one draw for each key.
        """
        if self.has_work:
            self.think()
        if not (self.advice and self.advice.moves):
            raise MoveError("no move is advised")
        first, *later = self.advice.moves
        draws_from_stock = first is DRAW and bool(self.game.state.stock)
        self.make_move(first)
        if not (draws_from_stock and self.settings.for_a_person):
            return
        draws = 1
        for move in later:
            if move is not DRAW or self.game.asked or not self.game.state.stock:
                break
            self.make_move(move)
            draws += 1
        if draws > 1:
            self.last_action = f"drew {draws} times, to {self.game.state.waste[-1]}"

    def _undo(self) -> None:
        move = self.game.undo()
        self.last_action = f"took back: {move_in_brief(decide(self.game.state, move))}"

    def _rewind(self) -> None:
        """Go back to the last position with a good chance, for Z.

        The player is told how to get there in their own game: by undoing, or by restarting it if
        that takes fewer steps.
        """
        self.moves_to_undo = self._go_back_to(last_good_position(self.game))
        undo = f"undo {counted(self.moves_to_undo, 'move')} in your game"
        # Restarting takes one step, and then the moves that are kept must be played again.
        steps_by_restart = 1 + self.game.state.moves
        followed_from_the_deal = is_opening(self.game.state_at(0))
        if followed_from_the_deal and steps_by_restart < self.moves_to_undo:
            self.last_action = f"{undo}. Quicker: restart it, and press S here"
        else:
            self.last_action = f"{undo}, until it looks like this"

    def _go_back_to(self, moves: int) -> int:
        """Undo until only the first `moves` moves remain, and return how many were undone."""
        count = self.game.state.moves - moves
        for _ in range(count):
            self.game.undo()
        return count

    def _describe_last_move(self) -> None:
        """Describe the game's last move in `last_action`, with its cards as they are now known."""
        game = self.game
        self.last_action = narrate(game.events_of(game.state.moves)) if game.state.moves else ""
