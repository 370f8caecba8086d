"""One run of the program: the game, the selection, the best score, and the answer to each key.

There is no input or output here. Whatever needs the solver is put off, to be done by `think`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Final

from klondike.advice.fair import FairHints
from klondike.advice.hints import Hint, winning_hint
from klondike.advice.outlook import Oracle, Outlook
from klondike.advice.shortcuts import all_face_up, moves_from
from klondike.cli.play import errands
from klondike.cli.play.keys import PUT_DOWN, Action, Command, Refusal, interpret
from klondike.cli.play.settings import Settings
from klondike.cli.play.sitting import Sitting
from klondike.cli.render.words import amount, counted, for_money, gist, turn_in_words
from klondike.engine.game import Game, set_undo_limit
from klondike.errors import DealError, MoveError
from klondike.solver import Verdict
from klondike.solver.work import Work, carry_on, finish
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.seeds import next_seed

#: Keys typed during these errands are meant for the position that the errand will bring.
_HOLDING: Final = (Command.REWIND, Command.NEW, Command.FINISH)
_MOST_GAMES_LEFT: Final = 50


class Session:
    """`on_leaving` is called with each game just before another takes its place."""

    def __init__(
        self,
        game: Game | Sitting,
        settings: Settings,
        oracle: Oracle | None = None,
        on_leaving: Callable[[Sitting], None] = lambda sitting: None,
    ) -> None:
        self.settings = settings
        #: The best winning score of this run, under each set of rules.
        self.bests: dict[Rules, int] = {}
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
        self._held_keys: deque[tuple[str, bool]] = deque()
        #: The games that U goes back to.
        self._left: deque[Sitting] = deque(maxlen=_MOST_GAMES_LEFT)
        self._oracle = oracle or Oracle()
        self._on_leaving = on_leaving
        self._begin(game if isinstance(game, Sitting) else Sitting(game))

    @property
    def game(self) -> Game:
        return self.sitting.game

    @property
    def best(self) -> int | None:
        return self.bests.get(self.game.state.rules)

    @property
    def next_rules(self) -> Rules:
        return self.settings.next_rules or self.game.state.rules

    @property
    def can_finish(self) -> bool:
        """Whether E is known to win."""
        state = self.game.state
        return all_face_up(state) and not state.won and self._outlook.verdict == "winnable"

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

    def press(self, key: str, *, pasted: bool = False) -> Action | None:
        """Act on a key or a whole Move, and return what it asked for.

        A pasted list spells out every move, so one-key and auto-home would put it out of step.
        """
        if self.over or key.isspace():
            return None
        if self.errand in _HOLDING and key != PUT_DOWN:
            self._held_keys.append((key, pasted))
            return None
        self.picked, action = ("", key) if isinstance(key, Move) else interpret(self.picked, key)
        if action is Command.QUIT:
            self.over = True
            return action
        one_key = self.settings.one_key and not pasted and self.picked[:1] not in ("", "b")
        if one_key and len(moves := moves_from(self.game.state, self.picked)) == 1:
            self.picked, action = "", moves[0]
        if self.errand:
            self._held_keys.clear()
            self.errand = self._errand_work = None
        self.news, self.error, self.hint, self.played_from = "", None, None, None
        try:
            self._act(action, pasted)
        except MoveError as refusal:
            self.error = str(refusal)
        return action

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings."""
        self.settings = settings
        set_undo_limit(self.game, settings.undo_limit)
        self._changed()

    def think(self) -> None:
        """Do a few milliseconds of the solver's work."""
        if self._errand_work is None:
            if self._outlook_work is not None and not carry_on(self._outlook_work):
                self._outlook_work = None
            return
        try:
            if carry_on(self._errand_work):
                return
        except (MoveError, DealError) as refusal:
            self.error = str(refusal)
        self.errand = self._errand_work = None
        while self._held_keys and self.errand not in _HOLDING:
            key, pasted = self._held_keys.popleft()
            self.press(key, pasted=pasted)

    def settle(self) -> None:
        """Think until there is nothing left to think about."""
        while self.thinking:
            self.think()

    def _seen_to_be_stuck(self) -> bool:
        """The check reads the stock, so one who wants no spoilers must have been through it."""
        no_spoilers = self.settings.in_terminal and self.settings.dead_ends != "proof"
        return (self.sitting.seen_stock or not no_spoilers) and self.game.is_stuck()

    def _act(self, action: Action | None, pasted: bool) -> None:
        settings, sitting, since = self.settings, self.sitting, self.game.state.moves
        match action:
            case Move():
                sitting.play(action, settings.auto_home and not pasted)
                sitting.helped |= pasted
                self._played(since, turn_in_words(self.game, since))
            case Refusal(reason):
                self.error = reason
            case Command.UNDO if not since and self._left:
                self._leave_for(self._left.pop(), "Back in the game that you left")
            case Command.UNDO:
                events = sitting.undo(settings.auto_home, settings.undo_limit)
                self.news = f"Took back: {gist(events)}"
                self._changed()
            case Command.REDO:
                sitting.redo(settings.auto_home)
                self._played(since, turn_in_words(self.game, since))
            case Command.RESTART:
                self._start_afresh(sitting.branch(0, settings.undo_limit), "Started over")
            case Command.NEW if not settings.winnable_only and settings.difficulty == "any":
                finish(self._deal())
            case Command.NEW:
                self._start(action, self._deal())
            case Command.HINT:
                self._start(action, self._hint())
            case Command.REWIND:
                self._start(action, self._rewind())
            case Command.FINISH:
                self._start(action, self._finish())
            case Command.OPTIONS | Command.STATISTICS if not settings.in_terminal:
                self.error = f"{action.value!a} is a key in a terminal only"

    def _start(self, errand: Command, work: Work[None]) -> None:
        self.errand, self._errand_work = errand, work
        # The oracle does one thing at a time, so the outlook asks again after the errand.
        self._watch()

    def _played(self, since: int, news: str) -> None:
        state, self.played_from, self.news = self.game.state, since, news
        self.sitting.helped |= not self.settings.in_terminal
        if state.won:
            self.bests[state.rules] = max(self.bests.get(state.rules, state.score), state.score)
        self._changed()

    def _deal(self) -> Work[None]:
        seed = self.game.state.seed
        seed = next_seed(seed) if self.settings.seeds_in_order and seed is not None else None
        game = yield from errands.deal_game(seed, self.next_rules, self.settings, self._oracle)
        self._start_afresh(Sitting(game), f"Dealt seed {game.state.seed}")

    def _hint(self) -> Work[None]:
        state = self.game.state
        errands.refuse_if_won(state)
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
        self.sitting.helped |= bool(self.hint and self.hint.peeked)

    def _rewind(self) -> Work[None]:
        kept, where = yield from errands.last_winnable(self.game, self._outlook)
        moves = self.game.state.moves - kept
        if moves > self.game.undoable:
            branch = self.sitting.branch(kept, self.settings.undo_limit)
            branch.seconds = self.sitting.seconds
            self._left.clear()
            self._leave_for(branch, f"A new game, {counted(moves, 'move')} back, from {where}")
        else:
            for _ in range(moves):
                self.game.undo()
            self.news = f"Took back {counted(moves, 'move')}, to {where}"
            self._changed()
        self.sitting.helped = True

    def _finish(self) -> Work[None]:
        before = self.game.state
        line = yield from errands.finishing_line(before, self._oracle)
        for move in line:
            self.game.play(move)
        points = amount(self.game.state.score - before.score, before.rules, signed=True)
        self._played(before.moves, f"Played the last {counted(len(line), 'move')} ({points})")

    def _start_afresh(self, sitting: Sitting, news: str) -> None:
        self._left.append(self.sitting)
        if self.sitting.clock_runs:
            news += ". U goes back to the game that you left"
        self._leave_for(sitting, news)

    def _leave_for(self, sitting: Sitting, news: str) -> None:
        self._on_leaving(self.sitting)
        self._begin(sitting)
        self.news = news

    def _begin(self, sitting: Sitting) -> None:
        self.sitting = sitting
        sitting.at_terminal |= self.settings.in_terminal
        self._outlook = Outlook(sitting.game, self._oracle)
        self._fair_hints = None
        self._changed()

    def _changed(self) -> None:
        self._stuck = None
        self.sitting.seen_stock |= not self.game.state.stock
        self._outlook.forget()
        self._watch()

    def _watch(self) -> None:
        # With every card face up, the verdict says whether to offer E.
        wanted = self.settings.dead_ends == "proof" or all_face_up(self.game.state)
        self._outlook_work = self._outlook.work_out() if wanted else None
