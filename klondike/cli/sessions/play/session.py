"""The session of a game in play: what each key does to it.

Whatever needs the solver is put off, and is done by `think` between keys.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Final
from weakref import WeakKeyDictionary

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.dealing import daily_date
from klondike.advice.hints import Hint
from klondike.advice.shortcuts import only_move_from, safe_move_home
from klondike.cli import keys
from klondike.cli.phrases.moves import move_in_brief, turn_in_words
from klondike.cli.phrases.rules import amount, for_money
from klondike.cli.render.display import Display
from klondike.cli.scene import Playback, Scene
from klondike.cli.session import Page, Session
from klondike.cli.sessions.cursor import ARROWS, SHOW_CURSOR, Cursor
from klondike.cli.sessions.games import GameSession
from klondike.cli.sessions.play.assessment import Assessment
from klondike.cli.sessions.play.commands import deal_game, finishing_line, last_winnable
from klondike.cli.sessions.play.farewell import farewell
from klondike.cli.sessions.play.pages import StatisticsPage, help_page
from klondike.cli.sessions.play.record_reader import RecordReader
from klondike.cli.sessions.play.reviews import Reviews
from klondike.cli.sessions.play.scene import PlayScene
from klondike.cli.settings import Settings
from klondike.engine.decide import decide
from klondike.engine.game import Game, set_undo_limit
from klondike.errors import DealError, MoveError
from klondike.formats.english import counted
from klondike.saves.autosave import Autosave
from klondike.saves.help import Act, note_act
from klondike.saves.saved_game import HelpMarks, SavedGame, timestamp
from klondike.solver import Work, do_slice, finish
from klondike.values.moves import HOME, Move
from klondike.values.rules import Rules
from klondike.values.seeds import next_seed, seed_that_deals

_STATISTICS: Final = "t"


class Awaited(Enum):
    """What a key has asked the solver for, with what the player is told meanwhile."""

    HINT = "Still thinking about a hint..."
    REWIND = "Looking for the last winnable position... Esc gives up."
    FINISH = "Looking for the best finish... Esc gives up."
    NEW_DEAL = "Looking for a deal that can be won... Esc gives up."


class PlaySession(GameSession):
    """Holds the game that is being played, and answers each key.

    The caller must have `autosave` add each save to `record_reader.record`, so that the bankroll
    and the daily streak include this run's games.
    """

    thinks_quickly = True

    def __init__(
        self,
        saved: SavedGame,
        settings: Settings,
        autosave: Autosave,
        record_reader: RecordReader,
        verdicts: VerdictCache | None = None,
    ) -> None:
        super().__init__(saved, settings, autosave)
        self.record_reader = record_reader
        self.warning = settings.preferences_fault
        #: A remark that is shown with the first board, until a key is pressed.
        self.notice = ""
        #: The best winning score of this run, under each set of rules.
        self.bests: dict[Rules, int] = {}
        self.cursor = Cursor()
        #: Whether the last key only showed or moved the cursor.
        self.moved_cursor = False
        #: Whether the last key was Esc, which cancels a pick.
        self.cancelled_pick = False
        #: Whether the last key asked for a hint, and the hint if one was found.
        self.was_asked_for_hint = False
        self.hint: Hint | None = None
        #: The moves that the last key made, for the screen to animate.
        self.playback: Playback | None = None
        #: The command that is waiting for the solver, if there is one.
        self.awaited: Awaited | None = None
        #: Gives the game that a comment in a pipe names, or None if it names no other.
        self.game_for_heading: Callable[[PlaySession, str], Game | None] | None = None
        self._verdicts = verdicts or VerdictCache()
        self._awaited_work: Work[None] | None = None
        self._assessment_work: Work[None] | None = None
        #: Keys that were typed while a rewind, a finish or a new deal was waiting for the solver.
        self._queued_keys: deque[str] = deque()
        self._key_was_pasted = False
        #: For each game, the numbers of the moves that the auto-home setting made for the player.
        self._automatic_moves_by_game: WeakKeyDictionary[SavedGame, set[int]] = WeakKeyDictionary()
        self._reviews = Reviews(keeps=autosave.enabled)
        self._set_up_game()

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def next_rules(self) -> Rules:
        """The rules that N will deal under."""
        return self.settings.next_rules or self.game.state.rules

    @property
    def shows_bankroll(self) -> bool:
        """Whether to show the total won or lost over all Vegas games."""
        # A pipe never shows it, because a pipe's output must not depend on other games.
        return self.settings.in_terminal and for_money(self.game.state.rules)

    def scene(self, display: Display) -> Scene:
        return PlayScene(self, display)

    # Keys.

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        pages: dict[str, Callable[[], Page]] = {}
        pages[keys.HELP] = lambda: help_page(self.game.state.rules, self.settings)
        if self.settings.for_a_person:
            pages[_STATISTICS] = lambda: StatisticsPage(self.settings.folder)
        return pages

    def ignores(self, key: str) -> bool:
        return self.cursor.ignores(key)

    def press(self, key: str) -> bool:
        """Move the cursor, choose the pile under it, or pass any other key on to the game."""
        self.moved_cursor = key in ARROWS or key == SHOW_CURSOR
        self.cancelled_pick = key == keys.ESCAPE
        game_keys = self.cursor.keys_for(key, self.game.state, self.picked)
        completed = [self._press_game_key(game_key) for game_key in game_keys]
        return any(completed)

    def _press_game_key(self, key: str) -> bool:
        """Act on a key of a move or a command, and return whether it completed one.

        While a rewind, a finish or a new deal waits for the solver, keys are queued. Esc cancels
        that command and empties the queue. Any key cancels a hint that is still being sought.
        """
        if self._queues_keys and key != keys.ESCAPE:
            self._queued_keys.append(key)
            return False
        if self.awaited:
            self._queued_keys.clear()
            self.awaited = self._awaited_work = None
        self._forget_last_key()
        self._key_was_pasted = isinstance(key, keys.Pasted)
        return self.type_key(key)

    @property
    def _queues_keys(self) -> bool:
        """Whether keys must be queued, because a rewind, a finish or a new deal is pending."""
        return self.awaited not in (None, Awaited.HINT)

    def _forget_last_key(self) -> None:
        """Clear the last key's messages, hint and animation, and note the state before the next."""
        self.last_action = self.notice = self.error = ""
        self.hint = None
        self.was_asked_for_hint = False
        self.playback = None
        #: The state before the last key or, if that key switched games, the state switched to.
        self.before = self.game.state

    def move_for_pick(self) -> Move | None:
        """Return the picked pile's only move, if the player has chosen to move with one key."""
        # A pasted list has both keys of each move. If the first key made the move by itself, the
        # second would be taken as the start of another move.
        if not self.settings.one_key or self._key_was_pasted:
            return None
        return only_move_from(self.game.state, self.picked)

    def make_move(self, move: Move) -> None:
        """Play the player's move and then, with auto-home on, send every safe card home."""
        self._play_chosen_move(move)
        # Auto-home is skipped after a move from home, since it would send that card straight back.
        if self.settings.auto_home and not self._key_was_pasted and move.source != HOME:
            while safe_move := safe_move_home(self.game.state):
                self.game.play(safe_move)
                self._automatic_moves.add(self.game.state.moves)
        self._after_moves()

    def obey(self, command: str) -> None:
        """Carry out the command of a letter key, such as U for undo, or raise MoveError."""
        match command:
            case "u" if self.games.left and not self.game.state.moves:
                self.games.pop()
                self._set_up_game("Back in the game that you left")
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
            case "o" | "t" | "v" if not self.settings.for_a_person:
                raise MoveError(f"{command!a} is a key in a terminal only")
            case "o":
                self._open_options()
            case "v":
                self._open_review()
            case keys.QUIT:
                self.over = True
            case _:
                raise MoveError(self.not_a_key(command))

    def read_comment(self, comment: str) -> bool:
        """Switch to the game that a piped heading names. Return False if it names no other."""
        game = self.game_for_heading(self, comment) if self.game_for_heading else None
        if game is None:
            return False
        self._forget_last_key()
        self.games.left.clear()
        self.games.replace(SavedGame(game))
        self._set_up_game("The heading names another game")
        return True

    # Moves.

    @property
    def _automatic_moves(self) -> set[int]:
        """The numbers of the moves that auto-home has made in the current game."""
        return self._automatic_moves_by_game.setdefault(self.saved, set())

    def _play_chosen_move(self, move: Move) -> None:
        """Play a move that the player or E (finish) chose, as opposed to one made by auto-home."""
        self.game.play(move)
        # Undone moves can no longer be redone, so forget which of them were made by auto-home.
        newest = self.game.state.moves
        discarded = [number for number in self._automatic_moves if number >= newest]
        self._automatic_moves.difference_update(discarded)

    def _undo(self) -> None:
        """Take back the player's last move, with the moves that auto-home made after it."""
        game = self.game
        move = game.undo()
        # Keep undoing while the move just undone, number `moves + 1`, was made by auto-home. The
        # undo limit is lifted meanwhile, so that the player's own move is always reached.
        set_undo_limit(game, None)
        while game.state.moves + 1 in self._automatic_moves:
            move = game.undo()
        set_undo_limit(game, self.settings.undo_limit)
        self.last_action = f"Took back: {move_in_brief(decide(game.state, move))}"
        self._position_changed()

    def _redo(self) -> None:
        """Play an undone move again, with the moves that auto-home made after it."""
        self.game.redo()
        # Keep redoing while the next move, number `moves + 1`, was made by auto-home.
        while self.game.state.moves + 1 in self._automatic_moves:
            self.game.redo()
        self._after_moves()

    def _after_moves(self) -> None:
        """Update the session after a key has made moves.

        This sets up their animation and description, starts the clock, records whether the player
        typed them, keeps any best score, and restarts the solver.
        """
        game, since = self.game, self.before.moves
        numbers = range(since + 1, game.state.moves + 1)
        events = [event for number in numbers for event in game.events_of(number)]
        self.playback = Playback(self.before, events, len(numbers))
        if self.settings.for_a_person:
            self.last_action = turn_in_words(game, since, score=self.settings.score)
        if self.settings.in_terminal and self.saved.seconds is None:
            self.saved.seconds = 0
        was_typed = self.settings.in_terminal and not self._key_was_pasted
        note_act(self.saved, Act.OWN_MOVE if was_typed else Act.SUPPLIED_MOVE)
        if (state := game.state).won:
            self.bests[state.rules] = max(self.bests.get(state.rules, state.score), state.score)
        self._position_changed()

    def _position_changed(self) -> None:
        """Start the solver on the new position, and forget a loss that has been undone."""
        saved = self.saved
        if saved.lost_after is not None and self.game.state.moves < saved.lost_after:
            saved.lost_after = None
        self.assessment.changed()
        self._assessment_work = self.assessment.work()
        self._reviews.note(self.game, is_over=self.game.state.won)

    # Other games.

    def _start_over(self) -> None:
        """Begin this deal again as a new game, which still counts as reviewed if this one was."""
        marks = HelpMarks(reviewed=self.saved.marks.reviewed)
        self._switch_to_game(
            SavedGame(self.game.branch(0), marks=marks, daily=self.saved.daily), "Started over"
        )

    def play_on(self, moves: Sequence[Move]) -> None:
        """Go on playing from the position that `moves` lead to, which was chosen in the review.

        Any position other than the current one starts a new game. In both cases, playing on is
        recorded as help, since the review shows the hidden cards.
        """
        if tuple(moves) != self.game.moves:
            self._switch_to_game(self.saved.branch(moves), f"Playing on from move {len(moves)}")
        note_act(self.saved, Act.PLAY_ON_FROM_REVIEW)

    def _switch_to_game(self, saved: SavedGame, message: str) -> None:
        """Switch to another game and show `message`. Undo at its start returns to the old game."""
        is_under_way = self.game.state.moves and not self.game.state.won
        if is_under_way and not saved.game.state.moves:
            message += ". U goes back to the game that you left"
        self._reviews.note(self.game, is_over=True)
        self.games.push(saved)
        self._set_up_game(message)

    def _set_up_game(self, message: str = "") -> None:
        """Set up the game that has just become current, and show `message`.

        This dates the game, starts to read the player's record if that is needed, and starts the
        solver.
        """
        saved, deal = self.saved, self.game.state_at(0)
        if saved.began is None:
            saved.began = timestamp()
        saved.daily = saved.daily or daily_date(seed_that_deals(deal), deal.rules)
        # A game whose clock has run before may also be saved in other files. One of those may
        # record help, such as a rewind, that this copy does not.
        may_have_other_files = self.settings.in_terminal and saved.seconds is not None
        if self.shows_bankroll or saved.daily or may_have_other_files:
            # The saved games are read again for each game, since another run of the program may
            # have added to them.
            self.record_reader.start_reading()
        self.before = self.game.state
        self.last_action = message
        self.assessment = Assessment(self.game, self.settings, self._verdicts, self._reviews.memo)
        self._position_changed()

    # Other screens.

    def _open_options(self) -> None:
        # This is imported late because the first board should not wait for it.
        from klondike.cli.sessions.play.options import OptionsSession

        self.opened = OptionsSession(self)

    def adopt(self, settings: Settings) -> None:
        """Apply new settings to this session, and their undo limit to each of its games."""
        self.settings = self.assessment.settings = settings
        for saved in (self.saved, *self.games.left):
            set_undo_limit(saved.game, settings.undo_limit)
        self._position_changed()

    def _open_review(self) -> None:
        """Open the review at the current move."""
        # The review reveals the hidden cards, so every game of this deal that U can reach is marked
        # as reviewed.
        for saved in (self.saved, *self.games.left):
            if saved.game.state_at(0) == self.game.state_at(0):
                note_act(saved, Act.OPEN_REVIEW)
        self.opened = self._reviews.open(self.saved, self.settings)

    def come_back_from(self, session: Session) -> None:
        """Resume play after another screen. After P (play on) in the review, go to its position."""
        super().come_back_from(session)
        self.picked = ""
        self._forget_last_key()
        review = self._reviews.session
        if review and session is review and review.play_on_from is not None:
            self.play_on(review.play_on_from)

    # Work between keys.

    @property
    def has_work(self) -> bool:
        return self.owes_answer or self._assessment_work is not None

    @property
    def owes_answer(self) -> bool:
        return self.awaited is not None or self.record_reader.is_reading

    def think(self) -> None:
        """Do a slice of the most urgent work.

        A command that waits for the solver comes first, then reading the player's record, and then
        judging the position.
        """
        if self._awaited_work:
            self._think_about_command(self._awaited_work)
        elif self.record_reader.is_reading:
            self.record_reader.read_more()
        elif self._assessment_work and not do_slice(self._assessment_work):
            self._assessment_work = None
            if self.assessment.dead_end and not self.assessment.can_win_money:
                self._reviews.note(self.game, is_over=True)
        self._note_loss()

    @property
    def can_think_ahead(self) -> bool:
        return self.settings.in_terminal and self._reviews.has_work

    def think_ahead(self) -> None:
        self._reviews.think()

    def conclude(self) -> None:
        """Finish all work, including a win's par or the cause of a loss, for a pipe to print."""
        super().conclude()
        finish(self.assessment.judge_result())

    def _await(self, awaited: Awaited, work: Work[None]) -> None:
        """Start a command that needs the solver. `think` then does its `work` between keys."""
        self.awaited, self._awaited_work = awaited, work
        # The command and the assessment share a verdict cache, which runs one search at a time. So
        # the assessment's unfinished work is replaced, and starts afresh once the command is done.
        self._assessment_work = self.assessment.work()

    def _think_about_command(self, work: Work[None]) -> None:
        """Do a slice of a command's work. When it is done, play the keys that were queued."""
        try:
            if do_slice(work):
                return
        except (MoveError, DealError) as refusal:
            self.error = str(refusal)
        self.awaited = self._awaited_work = None
        self._note_loss()
        while self._queued_keys and not (self._queues_keys or self.over or self.opened):
            self._press_game_key(self._queued_keys.popleft())

    def _note_loss(self) -> None:
        """Record in the saved game where it was lost, once the solver has proved that."""
        loss = self.assessment.check.loss
        if self.assessment.verdict == "unwinnable" and loss is not None:
            self.saved.lost_after = loss.first_unwinnable
            if self.settings.in_terminal and not self.saved.helped:
                self.saved.lost_unaided = True

    def _deal(self) -> Work[None]:
        """Deal a new game for N: the next seed if seeds go in order, or a random one."""
        seed = self.game.state.seed
        seed = next_seed(seed) if self.settings.seeds_in_order and seed is not None else None
        game = yield from deal_game(seed, self.next_rules, self.settings, self._verdicts)
        self._switch_to_game(SavedGame(game), f"Dealt seed {game.state.seed}")

    def _find_hint(self) -> Work[None]:
        """Find a hint for H, or say why there is none.

        If the hint relied on hidden cards, the game is marked as played with help.
        """
        self.was_asked_for_hint = True
        hint = yield from self.assessment.hint()
        if isinstance(hint, Hint):
            self.hint = hint
            if hint.peeked:
                note_act(self.saved, Act.HINT_THAT_SAW_HIDDEN_CARDS)
        else:
            self.last_action = f"No hint: {hint}"

    def _rewind(self) -> Work[None]:
        """Go back to the last winnable position, for Z.

        If that is beyond the undo limit, play goes on in a new game that branches off there.
        """
        moves_kept, where = yield from last_winnable(self.game, self.assessment.check)
        self._note_loss()
        note_act(self.saved, Act.REWIND)
        count = self.game.state.moves - moves_kept
        if count > self.game.undoable:
            # Another run of the program may have recorded help in this game's file. Saving picks up
            # that mark, so the game is saved first and the new game inherits the mark.
            self.games.autosave.leave(self.saved)
            self.games.left.clear()
            self.games.replace(self.saved.branch(self.game.moves[:moves_kept]))
            self._set_up_game()
        else:
            for _ in range(count):
                self.game.undo()
            self._position_changed()
        self.last_action = f"Took back {counted(count, 'move')}, to {where}"

    def _finish(self) -> Work[None]:
        """Play the best winning line to the end, for E, and say how many moves it took."""
        line = yield from finishing_line(self.game.state, self._verdicts)
        for move in line:
            self._play_chosen_move(move)
        self._after_moves()
        self.last_action = f"Played the last {counted(len(line), 'move')}"
        if self.settings.score:
            gain = self.game.state.score - self.before.score
            self.last_action += f" ({amount(gain, self.before.rules, signed=True)})"

    # The clock, and leaving.

    @property
    def _clock_runs(self) -> bool:
        """Whether the clock is running: in a terminal, from the first move until the win."""
        is_under_way = self.saved.seconds is not None and not self.game.state.won
        return is_under_way and self.settings.in_terminal

    def tick(self, seconds: float) -> None:
        if self._clock_runs:
            self.saved.seconds = (self.saved.seconds or 0) + seconds

    def next_change(self) -> float | None:
        """Return the seconds until the clock on the screen next ticks, or None if it will not."""
        if self._clock_runs and self.settings.clock and self.settings.theme != "words":
            fraction_of_second = (self.saved.seconds or 0) % 1
            return 1 - fraction_of_second
        return None

    def farewell(self) -> str:
        return farewell(self.games.autosave, self.settings, self.assessment)
