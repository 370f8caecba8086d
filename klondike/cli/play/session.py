"""One run of the program: the game, the selection, the best score, and the answer to each key.

There is no input or output here. Whatever needs the solver is put off, to be done by `think`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from klondike.advice.fair import FairHints
from klondike.advice.hints import Hint, winning_hint
from klondike.advice.outlook import Oracle, Outlook
from klondike.cli.play.keys import PUT_DOWN, Action, Command, Refusal, interpret
from klondike.cli.play.settings import Settings
from klondike.cli.render.words import counted, for_money, gist, narrate
from klondike.engine.game import Game, new_game
from klondike.errors import IllegalMoveError, MoveError
from klondike.solver import Verdict
from klondike.solver.work import Work, carry_on, finish
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.seeds import next_seed


def deal_game(seed: int | None, rules: Rules, settings: Settings, oracle: Oracle) -> Work[Game]:
    """The game of `seed` or of a random one, or else the next that `settings` allow."""
    while True:
        game = new_game(seed, rules, settings.undo_limit)
        if not settings.winnable_only or (yield from oracle.judge(game.state)) == "winnable":
            return game
        seed = None if seed is None else next_seed(seed)


class Session:
    """`on_leaving` is called with each game just before another is dealt."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        oracle: Oracle | None = None,
        on_leaving: Callable[[Game], None] = lambda game: None,
    ) -> None:
        self.settings = settings
        self.best: int | None = None
        self.picked = ""
        #: What the last key came to. At most one of the three is set.
        self.news = ""
        self.error: str | None = None
        self.hint: Hint | None = None
        #: How many moves had been made before the last key, if it made more.
        self.played_from: int | None = None
        self.over = False
        #: The command that is waiting for the solver.
        self.errand: Command | None = None
        self._errand_work: Work[None] | None = None
        self._outlook_work: Work[None] | None = None
        self._fair_hints: FairHints | None = None
        self._stuck: bool | None = None
        self._seen_stock = False
        self._held_keys: deque[str] = deque()
        self._oracle = oracle or Oracle()
        self._on_leaving = on_leaving
        self._begin(game)

    @property
    def verdict(self) -> Verdict | None:
        """None while the solver is thinking, and when the player wants no spoilers."""
        return self._outlook.verdict if self.settings.dead_ends == "proof" else None

    @property
    def losing_move(self) -> int | None:
        return self._outlook.losing_move if self.verdict else None

    @property
    def stuck(self) -> bool:
        if self._stuck is None:
            self._stuck = self.settings.dead_ends != "off" and self._seen_to_be_stuck()
        return self._stuck

    @property
    def dead_end(self) -> bool:
        return self.verdict == "unwinnable" or (self.verdict != "winnable" and self.stuck)

    @property
    def thinking(self) -> bool:
        return self._errand_work is not None or self._outlook_work is not None

    def press(self, key: str) -> Action | None:
        """Act on a key, and return what it asked for."""
        if self.over or key.isspace():
            return None
        if self.errand in (Command.REWIND, Command.NEW) and key != PUT_DOWN:
            # These keys are meant for the position that the errand will bring.
            self._held_keys.append(key)
            return None
        self.picked, action = interpret(self.picked, key)
        if action is Command.QUIT:
            self.over = True
            return action
        if self.errand:
            self._held_keys.clear()
            self.errand = self._errand_work = None
        self.news, self.error, self.hint, self.played_from = "", None, None, None
        try:
            self._act(action)
        except MoveError as refusal:
            self.error = str(refusal)
        return action

    def think(self) -> None:
        """Do a few milliseconds of the solver's work."""
        if self._errand_work is None:
            if self._outlook_work is not None and not carry_on(self._outlook_work):
                self._outlook_work = None
            return
        try:
            if carry_on(self._errand_work):
                return
        except MoveError as refusal:
            self.error = str(refusal)
        self.errand = self._errand_work = None
        while self._held_keys and self.errand not in (Command.REWIND, Command.NEW):
            self.press(self._held_keys.popleft())

    def settle(self) -> None:
        """Think until there is nothing left to think about."""
        while self.thinking:
            self.think()

    def _seen_to_be_stuck(self) -> bool:
        """The check reads the stock, so one who wants no spoilers must have been through it."""
        no_spoilers = self.settings.in_terminal and self.settings.dead_ends != "proof"
        return (self._seen_stock or not no_spoilers) and self.game.is_stuck()

    def _act(self, action: Action | None) -> None:
        match action:
            case Move():
                self._play(lambda: self.game.play(action))
            case Refusal(reason):
                self.error = reason
            case Command.UNDO:
                self._undo()
            case Command.REDO:
                self._play(self.game.redo)
            case Command.NEW if not self.settings.winnable_only:
                finish(self._deal())
            case Command.NEW:
                self._start(action, self._deal())
            case Command.HINT:
                self._start(action, self._hint())
            case Command.REWIND:
                self._start(action, self._rewind())

    def _start(self, errand: Command, work: Work[None]) -> None:
        self.errand, self._errand_work = errand, work
        # The oracle does one thing at a time, so the outlook asks again after the errand.
        self._watch()

    def _play(self, play: Callable[[], object]) -> None:
        before = self.game.state
        play()
        state, self.played_from = self.game.state, before.moves
        self.news = narrate(
            self.game.events_of(state.moves), state.score - before.score, state.rules
        )
        if state.won:
            self.best = state.score if self.best is None else max(self.best, state.score)
        self._changed()

    def _undo(self) -> None:
        last = self.game.state.moves
        events = self.game.events_of(last) if last else ()
        self.game.undo()
        self.news = f"Took back: {gist(events)}"
        self._changed()

    def _deal(self) -> Work[None]:
        state = self.game.state
        seed = None
        if self.settings.seeds_in_order and state.seed is not None:
            seed = next_seed(state.seed)
        game = yield from deal_game(seed, state.rules, self.settings, self._oracle)
        self._on_leaving(self.game)
        self._begin(game)
        self.news = f"Dealt seed {game.state.seed}"

    def _hint(self) -> Work[None]:
        state = self.game.state
        if state.won:
            raise IllegalMoveError("the game is won, and over")
        if self.settings.dead_ends == "proof":
            yield from self._outlook.work_out()
        if self.verdict == "winnable":
            self.hint = winning_hint(self._oracle.lines.steps_from(state))
        elif self.verdict == "unwinnable" and not for_money(state.rules):
            self.news = "No hint: no move wins from here"
        else:
            self._fair_hints = self._fair_hints or FairHints()
            self.hint = None if self._seen_to_be_stuck() else self._fair_hints.hint(state)
            self.news = "" if self.hint else "No hint: the cards in view offer nothing useful"

    def _rewind(self) -> Work[None]:
        if self.game.state.won:
            raise IllegalMoveError("the game is won, and over")
        yield from self._outlook.work_out()
        if self._outlook.verdict == "winnable":
            raise IllegalMoveError("nothing to go back for: the game can still be won")
        if (loss := self._outlook.loss) is None:
            raise IllegalMoveError("could not tell whether the game is lost: U takes back a move")
        if loss.losing_move == 0:
            raise IllegalMoveError("no position to go back to: this deal was lost from the start")
        if loss.last_winnable is None:
            raise IllegalMoveError("could not tell where the game was lost: U takes back a move")
        moves = self.game.state.moves - loss.last_winnable
        if moves > self.game.undoable:
            raise IllegalMoveError(
                f"the game was lost {counted(moves, 'move')} back, beyond the undo limit"
            )
        where = "the last position known to be winnable"
        if loss.losing_move:
            where = f"before the losing one: {gist(self.game.events_of(loss.losing_move))}"
        for _ in range(moves):
            self.game.undo()
        self.news = f"Took back {counted(moves, 'move')}, to {where}"
        self._changed()

    def _begin(self, game: Game) -> None:
        self.game = game
        self._outlook = Outlook(game, self._oracle)
        self._fair_hints = None
        self._seen_stock = game.state.recycles > game.state_at(0).recycles
        self._changed()

    def _changed(self) -> None:
        self._stuck = None
        self._seen_stock |= not self.game.state.stock
        self._outlook.forget()
        self._watch()

    def _watch(self) -> None:
        proving = self.settings.dead_ends == "proof"
        self._outlook_work = self._outlook.work_out() if proving else None
