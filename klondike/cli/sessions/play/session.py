"""The session of a game in play: what each key does to it.

Whatever needs the solver is put off, and is done by `think` between keys.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Final
from weakref import WeakKeyDictionary

from attrs import evolve

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.dealing import daily_date
from klondike.advice.hints import Hint
from klondike.advice.shortcuts import moves_from, safe_move_home
from klondike.cli import keys
from klondike.cli.phrases.moves import gist, turn_in_words
from klondike.cli.phrases.rules import amount, for_money
from klondike.cli.phrases.text import counted
from klondike.cli.pointing import keys_for_pile
from klondike.cli.render.display import Display, Spot
from klondike.cli.scene import Playback, Scene, Table
from klondike.cli.session import Page, Session
from klondike.cli.sessions.games import GameSession
from klondike.cli.sessions.play.assessment import Assessment
from klondike.cli.sessions.play.commands import deal_game, finishing_line, last_winnable
from klondike.cli.sessions.play.cursor import ARROWS, SHOW_CURSOR, Cursor
from klondike.cli.sessions.play.farewell import farewell
from klondike.cli.sessions.play.ledger import Ledger
from klondike.cli.sessions.play.pages import StatisticsPage, help_page
from klondike.cli.sessions.play.scene import PlayScene
from klondike.cli.settings import Settings
from klondike.engine.decide import decide
from klondike.engine.game import Game, set_undo_limit
from klondike.errors import DealError, MoveError
from klondike.saves.autosave import Autosave
from klondike.saves.help import Act, note_act
from klondike.saves.saved_game import HelpMarks, SavedGame, timestamp
from klondike.solver import Work, do_slice, finish
from klondike.values.moves import HOME, Move
from klondike.values.rules import Rules
from klondike.values.seeds import next_seed, true_seed

if TYPE_CHECKING:
    from klondike.cli.sessions.review.session import ReviewSession

_STATISTICS: Final = "t"


class Awaited(Enum):
    """What a key has asked the solver for, with what the player is told meanwhile."""

    HINT = "Still thinking about a hint..."
    REWIND = "Looking for the last winnable position... Esc gives up."
    FINISH = "Looking for the best finish... Esc gives up."
    NEW_DEAL = "Looking for a deal that can be won... Esc gives up."


class PlaySession(GameSession):
    """Holds the game in hand, and answers each key.

    Whoever makes `autosave` has it add each save to the record of `ledger`.
    """

    thinks_quickly = True

    def __init__(
        self,
        saved: SavedGame,
        settings: Settings,
        autosave: Autosave,
        ledger: Ledger,
        verdicts: VerdictCache | None = None,
    ) -> None:
        super().__init__(saved, settings, autosave)
        self.ledger = ledger
        self.warning = settings.preferences_fault
        #: Shown with the first board, until a key is pressed.
        self.notice = ""
        #: The best winning score of this run, under each set of rules.
        self.bests: dict[Rules, int] = {}
        self.cursor = Cursor()
        #: Whether the last key only moved the cursor, and whether it only put a card down.
        self.has_pointed = self.has_put_down = False
        #: What the last key brought: a hint, if it asked for one and there was one, or moves.
        self.hint: Hint | None = None
        self.was_asked_for_hint = False
        self.playback: Playback | None = None
        self.awaited: Awaited | None = None
        #: Gives the game that a comment in a pipe names, or None if it names no other.
        self.game_for_heading: Callable[[PlaySession, str], Game | None] | None = None
        self._verdicts = verdicts or VerdictCache()
        self._awaited_work: Work[None] | None = None
        self._assessment_work: Work[None] | None = None
        #: Keys that were typed while a command that will change the position was awaited.
        self._held_keys: deque[str] = deque()
        self._is_pasted = False
        #: For each game, the numbers of the moves that auto-home made.
        self._automatic: WeakKeyDictionary[SavedGame, set[int]] = WeakKeyDictionary()
        self._review: ReviewSession | None = None
        self._begin()

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def next_rules(self) -> Rules:
        """The rules that N will deal under."""
        return self.settings.next_rules or self.game.state.rules

    @property
    def shows_bankroll(self) -> bool:
        # A pipe's output must not depend on other games.
        return self.settings.in_terminal and for_money(self.game.state.rules)

    def scene(self, display: Display) -> Scene:
        return PlayScene(self, display)

    # Keys.

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        pages: dict[str, Callable[[], Page]] = {}
        pages[keys.HELP] = lambda: help_page(self.game.state.rules, self.settings)
        if self.settings.attended:
            pages[_STATISTICS] = lambda: StatisticsPage(self.settings.folder)
        return pages

    def ignores(self, key: str) -> bool:
        # A list of moves has spaces and line ends, and not every terminal says that it is pasted.
        if key in keys.CHOOSING or key.isspace():
            chooses = self.cursor.showing and key in keys.CHOOSING
            return isinstance(key, keys.Pasted) or not chooses
        known = (*ARROWS, SHOW_CURSOR, keys.ESCAPE, keys.BACKSPACE, keys.CLICK_ON_NOTHING)
        return keys.is_named(key) and key not in known

    def press(self, key: str) -> bool:
        self.has_pointed = key in ARROWS or key == SHOW_CURSOR
        self.has_put_down = key == keys.ESCAPE
        if key in ARROWS:
            self.cursor.move(key)
        elif key == SHOW_CURSOR:
            self.cursor.showing = True
        elif key in keys.CHOOSING:
            table = Table(position=self.game.state, picked=self.picked)
            acted = [self._press(each) for each in keys_for_pile(table, Spot(self.cursor.pile))]
            return any(acted)
        else:
            keeps_cursor = key == keys.BACKSPACE or (key == keys.ESCAPE and bool(self.picked))
            self.cursor.showing &= keeps_cursor
            return self._press(
                {keys.BACKSPACE: "u", keys.CLICK_ON_NOTHING: keys.ESCAPE}.get(key, key)
            )
        return False

    def _press(self, key: str) -> bool:
        if self._holds_keys and key != keys.ESCAPE:
            self._held_keys.append(key)
            return False
        if self.awaited:
            self._held_keys.clear()
            self.awaited = self._awaited_work = None
        self._forget_last_key()
        self._is_pasted = isinstance(key, keys.Pasted)
        return self.type_key(key)

    @property
    def _holds_keys(self) -> bool:
        """Whether keys are meant for a position that an awaited command has yet to bring."""
        return self.awaited not in (None, Awaited.HINT)

    def _forget_last_key(self) -> None:
        self.news = self.notice = self.error = ""
        self.hint, self.was_asked_for_hint, self.playback = None, False, None
        #: The state before the last key, or at which this game was taken up.
        self.before = self.game.state

    def move_for_pick(self) -> Move | None:
        # A pasted list spells out every move, so one-key would put it out of step.
        if not self.settings.one_key or self._is_pasted or self.picked[:1] in ("", "b"):
            return None
        moves = moves_from(self.game.state, self.picked)
        return moves[0] if len(moves) == 1 else None

    def make_move(self, move: Move) -> None:
        self._play(move)
        # A card that has just been brought back from home is left in peace.
        if self.settings.auto_home and not self._is_pasted and move.source != HOME:
            while safe_move := safe_move_home(self.game.state):
                self.game.play(safe_move)
                self._automatic_moves.add(self.game.state.moves)
        self._after_moves()

    def obey(self, command: str) -> None:
        match command:
            case "u" if self.games.left and not self.game.state.moves:
                self.games.pop()
                self._begin("Back in the game that you left")
            case "u":
                self._undo()
            case "r":
                self._redo()
            case "s":
                self._start_over()
            case "n" if self.settings.winnable_only or self.settings.difficulty != "any":
                self._await(Awaited.NEW_DEAL, self._deal())
            case "n":
                finish(self._deal())
            case "h":
                self._await(Awaited.HINT, self._find_hint())
            case "z":
                self._await(Awaited.REWIND, self._rewind())
            case "e":
                self._await(Awaited.FINISH, self._finish())
            case "o" | "t" | "v" if not self.settings.attended:
                raise MoveError(f"{command!a} is a key in a terminal only")
            case "o":
                self._open_options()
            case "v":
                self._open_review()
            case keys.QUIT:
                self.over = True
            case _:
                raise MoveError(keys.not_a_key(command))

    def read_comment(self, comment: str) -> bool:
        game = self.game_for_heading(self, comment) if self.game_for_heading else None
        if game is None:
            return False
        self._forget_last_key()
        self.games.left.clear()
        self.games.replace(SavedGame(game))
        self._begin("The heading names another game")
        return True

    # Moves.

    @property
    def _automatic_moves(self) -> set[int]:
        return self._automatic.setdefault(self.saved, set())

    def _play(self, move: Move) -> None:
        self.game.play(move)
        # The moves that could have been redone are gone.
        number = self.game.state.moves
        self._automatic_moves.difference_update([n for n in self._automatic_moves if n >= number])

    def _undo(self) -> None:
        """Take back the player's last move, with the moves that auto-home made after it."""
        game = self.game
        move = game.undo()
        # The limit on undo never parts the two.
        set_undo_limit(game, None)
        while game.state.moves + 1 in self._automatic_moves:
            move = game.undo()
        set_undo_limit(game, self.settings.undo_limit)
        self.news = f"Took back: {gist(decide(game.state, move))}"
        self._position_changed()

    def _redo(self) -> None:
        self.game.redo()
        while self.game.state.moves + 1 in self._automatic_moves:
            self.game.redo()
        self._after_moves()

    def _after_moves(self) -> None:
        """Follow up the moves that the last key has made: tell of them, and keep the record."""
        game, since = self.game, self.before.moves
        numbers = range(since + 1, game.state.moves + 1)
        events = [event for number in numbers for event in game.events_of(number)]
        self.playback = Playback(self.before, events, len(numbers))
        if self.settings.attended:
            self.news = turn_in_words(game, since, score=self.settings.score)
        if self.settings.in_terminal and self.saved.seconds is None:
            self.saved.seconds = 0
        is_own = self.settings.in_terminal and not self._is_pasted
        note_act(self.saved, Act.OWN_MOVE if is_own else Act.SUPPLIED_MOVE)
        if (state := game.state).won:
            self.bests[state.rules] = max(self.bests.get(state.rules, state.score), state.score)
        self._position_changed()

    def _position_changed(self) -> None:
        saved = self.saved
        if saved.lost_after is not None and self.game.state.moves < saved.lost_after:
            saved.lost_after = None
        self.assessment.changed()
        self._assessment_work = self.assessment.work()

    # Other games.

    def _start_over(self) -> None:
        """Begin a new game of this deal. What the review has shown of the deal stays known."""
        marks = HelpMarks(reviewed=self.saved.marks.reviewed)
        self._push(
            SavedGame(self.game.branch(0), marks=marks, daily=self.saved.daily), "Started over"
        )

    def play_on(self, moves: Sequence[Move]) -> None:
        """Go on from the position of the review that `moves` lead to from the deal."""
        if tuple(moves) != self.game.moves:
            self._push(self.saved.branch(moves), f"Playing on from move {len(moves)}")
        note_act(self.saved, Act.PLAY_ON_FROM_REVIEW)

    def _push(self, saved: SavedGame, news: str) -> None:
        """Take up another game, from whose deal U comes back to this one."""
        is_under_way = self.game.state.moves and not self.game.state.won
        if is_under_way and not saved.game.state.moves:
            news += ". U goes back to the game that you left"
        self.games.push(saved)
        self._begin(news)

    def _begin(self, news: str = "") -> None:
        """Start to follow the game that has just been taken up."""
        saved, deal = self.saved, self.game.state_at(0)
        if saved.began is None:
            saved.began = timestamp()
        saved.daily = saved.daily or daily_date(true_seed(deal), deal.rules)
        may_have_other_files = self.settings.in_terminal and saved.seconds is not None
        if self.shows_bankroll or saved.daily or may_have_other_files:
            # Each game reads the folder anew, since other windows may have played meanwhile.
            self.ledger.start_reading()
        self.before, self.news = self.game.state, news
        self.assessment = Assessment(self.game, self.settings, self._verdicts)
        self._position_changed()

    # Other screens.

    def _open_options(self) -> None:
        # This is imported late because the first board should not wait for it.
        from klondike.cli.sessions.play.options import OptionsSession

        self.opened = OptionsSession(self)

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings."""
        self.settings = self.assessment.settings = settings
        for saved in (self.saved, *self.games.left):
            set_undo_limit(saved.game, settings.undo_limit)
        self._position_changed()

    def _open_review(self) -> None:
        # This is imported late because the first board should not wait for it.
        from klondike.cli.sessions.review.session import ReviewSession

        # The review shows the deal, so it marks every game of that deal that U can reach.
        for saved in (self.saved, *self.games.left):
            if saved.game.state_at(0) == self.game.state_at(0):
                note_act(saved, Act.OPEN_REVIEW)
        if self._review is None or self._review.saved.game.state is not self.game.state:
            copy = evolve(self.saved, game=self.game.copy())
            self._review = ReviewSession(copy, self.settings, in_play=True)
        self._review.settings = self.settings
        self._review.open_at(self.game.state.moves)
        self.opened = self._review

    def come_back_from(self, session: Session) -> None:
        super().come_back_from(session)
        self.picked = ""
        self._forget_last_key()
        if session is self._review and self._review.chosen is not None:
            self.play_on(self._review.chosen)

    # Work between keys.

    @property
    def thinking(self) -> bool:
        return self.waiting or self._assessment_work is not None

    @property
    def waiting(self) -> bool:
        return self.awaited is not None or self.ledger.is_reading

    def think(self) -> None:
        if self._awaited_work:
            self._think_about_command(self._awaited_work)
        elif self.ledger.is_reading:
            self.ledger.read_on()
        elif self._assessment_work and not do_slice(self._assessment_work):
            self._assessment_work = None
        self._note_loss()

    def conclude(self) -> None:
        super().conclude()
        finish(self.assessment.judge_result())

    def _await(self, awaited: Awaited, work: Work[None]) -> None:
        self.awaited, self._awaited_work = awaited, work
        # The cache runs one search at a time, so the assessment starts again after the command.
        self._assessment_work = self.assessment.work()

    def _think_about_command(self, work: Work[None]) -> None:
        """Go on with an awaited command. When it is done, play the keys that were held for it."""
        try:
            if do_slice(work):
                return
        except (MoveError, DealError) as refusal:
            self.error = str(refusal)
        self.awaited = self._awaited_work = None
        self._note_loss()
        while self._held_keys and not (self._holds_keys or self.over or self.opened):
            self._press(self._held_keys.popleft())

    def _note_loss(self) -> None:
        """Keep with the game what the player is told of its loss."""
        loss = self.assessment.check.loss
        if self.assessment.verdict == "unwinnable" and loss is not None:
            self.saved.lost_after = loss.first_unwinnable

    def _deal(self) -> Work[None]:
        seed = self.game.state.seed
        seed = next_seed(seed) if self.settings.seeds_in_order and seed is not None else None
        game = yield from deal_game(seed, self.next_rules, self.settings, self._verdicts)
        self._push(SavedGame(game), f"Dealt seed {game.state.seed}")

    def _find_hint(self) -> Work[None]:
        self.was_asked_for_hint = True
        hint = yield from self.assessment.hint()
        if isinstance(hint, Hint):
            self.hint = hint
            if hint.peeked:
                note_act(self.saved, Act.HINT_THAT_SAW_HIDDEN_CARDS)
        else:
            self.news = f"No hint: {hint}"

    def _rewind(self) -> Work[None]:
        kept, where = yield from last_winnable(self.game, self.assessment.check)
        self._note_loss()
        note_act(self.saved, Act.REWIND)
        count = self.game.state.moves - kept
        if count > self.game.undoable:
            # Saving comes first, since it may bring marks from another window for the branch.
            self.games.autosave.leave(self.saved)
            self.games.left.clear()
            self.games.replace(self.saved.branch(self.game.moves[:kept]))
            self._begin()
        else:
            for _ in range(count):
                self.game.undo()
            self._position_changed()
        self.news = f"Took back {counted(count, 'move')}, to {where}"

    def _finish(self) -> Work[None]:
        line = yield from finishing_line(self.game.state, self._verdicts)
        for move in line:
            self._play(move)
        self._after_moves()
        self.news = f"Played the last {counted(len(line), 'move')}"
        if self.settings.score:
            gain = self.game.state.score - self.before.score
            self.news += f" ({amount(gain, self.before.rules, signed=True)})"

    # The clock, and leaving.

    @property
    def _clock_runs(self) -> bool:
        """Whether the game is between its first move at a terminal and its win."""
        is_under_way = self.saved.seconds is not None and not self.game.state.won
        return is_under_way and self.settings.in_terminal

    def tick(self, seconds: float) -> None:
        if self._clock_runs:
            self.saved.seconds = (self.saved.seconds or 0) + seconds

    def next_change(self) -> float | None:
        if self._clock_runs and self.settings.clock and self.settings.theme != "words":
            return 1 - (self.saved.seconds or 0) % 1
        return None

    def farewell(self) -> str:
        return farewell(self.games.autosave, self.settings, self.assessment)
