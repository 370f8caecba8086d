"""One run of the program: the game, the selection, the best score, and the answer to each key.

There is no input or output here. Whatever needs the solver is put off, to be done by `think`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from datetime import date
from typing import Final

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.dealing import daily_date
from klondike.advice.hints import Hint
from klondike.advice.shortcuts import moves_from, safe_move_home
from klondike.cli.commands.play.assessment import (
    Assessment,
    deal_game,
    finishing_line,
    last_winnable,
)
from klondike.cli.commands.play.ledger import Ledger
from klondike.cli.keys import PUT_DOWN, Action, Command, Refusal, interpret
from klondike.cli.render.words import amount, counted, for_money, gist, turn_in_words
from klondike.cli.settings import Settings
from klondike.engine.decide import decide
from klondike.engine.game import Game, set_undo_limit
from klondike.errors import DealError, MoveError
from klondike.events.types import Event
from klondike.saves.contents import HelpMarks, SavedGame, timestamp
from klondike.saves.help import Act, note_act
from klondike.saves.statistics import Daily
from klondike.solver import Work, carry_on, finish
from klondike.values.moves import HOME, Move
from klondike.values.rules import Rules
from klondike.values.seeds import next_seed, true_seed
from klondike.values.state import State

#: Keys typed during these commands are meant for the position that the command will bring.
_HOLDING: Final = (Command.REWIND, Command.NEW, Command.FINISH)
_MOST_GAMES_LEFT: Final = 50


class Session:
    """Holds the game in hand, and answers each key.

    `on_leaving` is called with each game just before another takes its place. Whoever saves the
    games adds each save to the record of `ledger`.
    """

    def __init__(
        self,
        game: Game | SavedGame,
        settings: Settings,
        verdicts: VerdictCache | None = None,
        on_leaving: Callable[[SavedGame], None] = lambda saved: None,
        ledger: Ledger | None = None,
    ) -> None:
        self.settings = settings
        #: The best winning score of this run, under each set of rules.
        self.bests: dict[Rules, int] = {}
        self.picked = ""
        #: What the last key came to. At most one of the three is set.
        self.news = ""
        self.error: str | None = None
        self.hint: Hint | None = None
        #: Said with the first board, until a key is pressed.
        self.notice = ""
        #: How many moves had been made before the last key, if it made more.
        self.played_from: int | None = None
        #: The state before the last key, or at which this game was taken up.
        self.before: State
        #: Whether the news only tells of a move.
        self.narrating = False
        self.over = False
        #: The command that is waiting for the solver.
        self.pending: Command | None = None
        self._pending_work: Work[None] | None = None
        self._check_work: Work[None] | None = None
        self._held_keys: deque[tuple[str, bool]] = deque()
        #: The numbers of the moves that auto-home made.
        self._automatic: set[int] = set()
        #: The games that U goes back to, each with its automatic moves.
        self._left: deque[tuple[SavedGame, set[int]]] = deque(maxlen=_MOST_GAMES_LEFT)
        self._verdicts = verdicts or VerdictCache()
        self._on_leaving = on_leaving
        self.ledger = ledger or Ledger(settings.folder)
        self._begin(game if isinstance(game, SavedGame) else SavedGame(game))

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def clock_runs(self) -> bool:
        """Return whether the game is between its first move at a terminal and its win."""
        return self.saved.seconds is not None and not self.game.state.won

    @property
    def best(self) -> int | None:
        return self.bests.get(self.game.state.rules)

    @property
    def next_rules(self) -> Rules:
        return self.settings.next_rules or self.game.state.rules

    @property
    def thinking(self) -> bool:
        return self._pending_work is not None or self._check_work is not None or self.awaits_ledger

    @property
    def awaits_ledger(self) -> bool:
        return self.ledger.is_reading

    @property
    def bankroll(self) -> int | None:
        """Return the balance that the statistics show, once it is known and if it is wanted."""
        if self._shows_bankroll and self.ledger.is_read:
            return self.ledger.record.balance(self.game.state.rules)
        return None

    @property
    def helped(self) -> bool:
        """Return whether the game has had help, here or in another of its files."""
        return self.ledger.record.had_help(self.saved.overview())

    def daily(self, rules: Rules | None = None) -> Daily:
        """Return the results of the daily deals, under `rules` or else under any."""
        return self.ledger.record.daily(date.today(), rules)

    def press(self, key: str, *, pasted: bool = False) -> Action | None:
        """Act on a key or a whole Move, and return what it asked for.

        A pasted list spells out every move, so one-key and auto-home would put it out of step.
        """
        if self.over or key.isspace():
            return None
        if self.pending in _HOLDING and key != PUT_DOWN:
            self._held_keys.append((key, pasted))
            return None
        self.picked, action = ("", key) if isinstance(key, Move) else interpret(self.picked, key)
        if action is Command.QUIT:
            self.over = True
            return action
        one_key = self.settings.one_key and not pasted and self.picked[:1] not in ("", "b")
        if one_key and len(moves := moves_from(self.game.state, self.picked)) == 1:
            self.picked, action = "", moves[0]
        if self.pending:
            self._held_keys.clear()
            self.pending = self._pending_work = None
        self.news, self.error, self.hint, self.played_from = "", None, None, None
        self.narrating, self.notice, self.before = False, "", self.game.state
        try:
            self._act(action, pasted)
        except MoveError as refusal:
            self.error = str(refusal)
        return action

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings."""
        self.settings = self.assessment.settings = settings
        for saved, _ in (*self._left, (self.saved, None)):
            set_undo_limit(saved.game, settings.undo_limit)
        self._changed()

    def replace(self, game: Game) -> None:
        """Go on with another game, and with no way back to this one."""
        self._left.clear()
        self._leave_for(SavedGame(game), "The heading names another game")

    def note_review(self) -> None:
        """Note that the review will be shown, in every game of this deal that U can reach."""
        deal = self.game.state_at(0)
        for saved in (self.saved, *(left for left, _ in self._left)):
            if saved.game.state_at(0) == deal:
                note_act(saved, Act.OPEN_REVIEW)

    def play_on(self, moves: Sequence[Move]) -> None:
        """Go on from the position of the review that `moves` lead to from the deal."""
        self.picked = ""
        if tuple(moves) != self.game.moves:
            self._start_afresh(self.saved.branch(moves), f"Playing on from move {len(moves)}")
        note_act(self.saved, Act.PLAY_ON_FROM_REVIEW)

    def think(self) -> None:
        """Do a few milliseconds of the solver's work."""
        if self._pending_work is None and self.awaits_ledger:
            self.ledger.read_on()
            return
        if self._pending_work is None:
            if self._check_work is not None and not carry_on(self._check_work):
                self._check_work = None
            self._note_loss()
            return
        try:
            if carry_on(self._pending_work):
                return
        except (MoveError, DealError) as refusal:
            self.error = str(refusal)
        self.pending = self._pending_work = None
        self._note_loss()
        while self._held_keys and self.pending not in _HOLDING:
            key, pasted = self._held_keys.popleft()
            self.press(key, pasted=pasted)

    def settle(self) -> None:
        """Think until there is nothing left to think about."""
        while self.thinking:
            self.think()

    @property
    def _shows_bankroll(self) -> bool:
        # A pipe's output does not depend on other games.
        return self.settings.in_terminal and for_money(self.game.state.rules)

    def _act(self, action: Action | None, pasted: bool) -> None:
        settings, since = self.settings, self.game.state.moves
        match action:
            case Move():
                self._play(action, settings.auto_home and not pasted)
                self._played(since, turn_in_words(self.game, since, score=settings.score), pasted)
            case Refusal(reason):
                self.error = reason
            case Command.UNDO if not since and self._left:
                saved, automatic = self._left.pop()
                self._leave_for(saved, "Back in the game that you left")
                self._automatic = automatic
            case Command.UNDO:
                self.news = f"Took back: {gist(self._undo())}"
                self._changed()
            case Command.REDO:
                self.game.redo()
                while self.game.state.moves + 1 in self._automatic:
                    self.game.redo()
                self._played(since, turn_in_words(self.game, since, score=settings.score), pasted)
            case Command.RESTART:
                self._start_over()
            case Command.NEW if not settings.winnable_only and settings.difficulty == "any":
                finish(self._deal())
            case Command.NEW:
                self._start(action, self._deal())
            case Command.HINT:
                self._start(action, self._hint())
            case Command.REWIND:
                self._start(action, self._rewind())
            case Command.FINISH:
                self._start(action, self._finish(pasted))
            case Command.OPTIONS | Command.STATISTICS | Command.REVIEW if not settings.attended:
                self.error = f"{action.value!a} is a key in a terminal only"

    def _play(self, move: Move, auto_home: bool) -> None:
        game, before = self.game, self.game.state
        game.play(move)
        self._automatic = {number for number in self._automatic if number <= before.moves}
        # A card just brought back is left in peace.
        while auto_home and move.source != HOME and (safe := safe_move_home(game.state)):
            game.play(safe)
            self._automatic.add(game.state.moves)

    def _undo(self) -> tuple[Event, ...]:
        """Take back the player's last move and what followed by itself, and give its events."""
        game = self.game
        move = game.undo()
        # The limit never cuts the two apart.
        set_undo_limit(game, None)
        while game.state.moves + 1 in self._automatic:
            move = game.undo()
        set_undo_limit(game, self.settings.undo_limit)
        return decide(game.state, move)

    def _start(self, command: Command, work: Work[None]) -> None:
        self.pending, self._pending_work = command, work
        # The cache runs one search at a time, so the check asks again after the command.
        self._check_work = self.assessment.work()

    def _played(self, since: int, news: str, pasted: bool) -> None:
        """Follow up the moves that a key has made after move number `since`."""
        state, self.played_from, self.news = self.game.state, since, news
        self.narrating = True
        in_terminal = self.settings.in_terminal
        if in_terminal and self.saved.seconds is None:
            self.saved.seconds = 0
        note_act(self.saved, Act.OWN_MOVE if in_terminal and not pasted else Act.SUPPLIED_MOVE)
        if state.won:
            self.bests[state.rules] = max(self.bests.get(state.rules, state.score), state.score)
        self._changed()

    def _note_loss(self) -> None:
        """Keep with the game what the player is told of its loss."""
        loss = self.assessment.check.loss
        if self.assessment.verdict == "unwinnable" and loss is not None:
            self.saved.lost_after = loss.first_unwinnable

    def _deal(self) -> Work[None]:
        seed = self.game.state.seed
        seed = next_seed(seed) if self.settings.seeds_in_order and seed is not None else None
        game = yield from deal_game(seed, self.next_rules, self.settings, self._verdicts)
        self._start_afresh(SavedGame(game), f"Dealt seed {game.state.seed}")

    def _hint(self) -> Work[None]:
        if isinstance(hint := (yield from self.assessment.hint()), Hint):
            self.hint = hint
            if hint.peeked:
                note_act(self.saved, Act.HINT_THAT_SAW_HIDDEN_CARDS)
        else:
            self.news = f"No hint: {hint}"

    def _rewind(self) -> Work[None]:
        kept, where = yield from last_winnable(self.game, self.assessment.check)
        self._note_loss()
        note_act(self.saved, Act.REWIND)
        moves = self.game.state.moves - kept
        if moves > self.game.undoable:
            self._left.clear()
            # Saving comes first, since it may bring marks from another window for the branch.
            self._on_leaving(self.saved)
            self._begin(self.saved.branch(self.game.moves[:kept]))
        else:
            for _ in range(moves):
                self.game.undo()
            self._changed()
        self.news = f"Took back {counted(moves, 'move')}, to {where}"

    def _finish(self, pasted: bool) -> Work[None]:
        before = self.game.state
        line = yield from finishing_line(before, self._verdicts)
        for move in line:
            self._play(move, auto_home=False)
        news = f"Played the last {counted(len(line), 'move')}"
        if self.settings.score:
            news += f" ({amount(self.game.state.score - before.score, before.rules, signed=True)})"
        self._played(before.moves, news, pasted)

    def _start_over(self) -> None:
        """Begin a new game of this deal. What the review has shown of the deal stays known."""
        marks = HelpMarks(reviewed=self.saved.marks.reviewed)
        fresh = SavedGame(self.game.branch(0), marks=marks, daily=self.saved.daily)
        self._start_afresh(fresh, "Started over")

    def _start_afresh(self, saved: SavedGame, news: str) -> None:
        """Take up another game, from whose deal U comes back to this one."""
        self._left.append((self.saved, self._automatic))
        is_under_way = self.game.state.moves and not self.game.state.won
        if is_under_way and not saved.game.state.moves:
            news += ". U goes back to the game that you left"
        self._leave_for(saved, news)

    def _leave_for(self, saved: SavedGame, news: str) -> None:
        self._on_leaving(self.saved)
        self._begin(saved)
        self.news = news

    def _begin(self, saved: SavedGame) -> None:
        self.saved, start = saved, saved.game.state_at(0)
        if saved.began is None:
            saved.began = timestamp()
        saved.daily = saved.daily or daily_date(true_seed(start), start.rules)
        may_have_other_files = self.settings.in_terminal and saved.seconds is not None
        if self._shows_bankroll or saved.daily or may_have_other_files:
            # Each game reads the folder anew, since other windows may have played meanwhile.
            self.ledger.start_reading()
        self.before, self._automatic = saved.game.state, set()
        self.assessment = Assessment(saved.game, self.settings, self._verdicts)
        self._changed()

    def _changed(self) -> None:
        saved = self.saved
        if saved.lost_after is not None and self.game.state.moves < saved.lost_after:
            saved.lost_after = None
        self.assessment.changed()
        self._check_work = self.assessment.work()
