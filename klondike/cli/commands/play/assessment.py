"""What the solver works out for a game in play: how it stands, and what H, Z, E and N need.

Nothing here changes a game.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final, Literal

from klondike.advice.dead_ends import DeadEndCheck, VerdictCache
from klondike.advice.dealing import MAX_GRADED, MAX_JUDGED, first_seed, has_grade
from klondike.advice.hints import Hint, solver_hint
from klondike.advice.par import Par, find_par
from klondike.advice.shortcuts import all_face_up
from klondike.cli.render.findings import played_in_cards
from klondike.cli.render.words import for_money
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.errors import IllegalMoveError
from klondike.solver import (
    BETWEEN_KEYS,
    NODES_PER_SECOND,
    BestLineSearch,
    Budget,
    Search,
    Verdict,
    Work,
    carry_on,
    finish,
)
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.state import State

if TYPE_CHECKING:
    from klondike.advice.fair_hints import FairHints
    from klondike.advice.review import Mistake

_ONE_MORE_CARD_NODES: Final = NODES_PER_SECOND // 20


class Assessment:
    """Call `changed` after each change to the game, and do what `work` gives between keys."""

    def __init__(self, game: Game, settings: Settings, verdicts: VerdictCache) -> None:
        self.settings = settings
        self.check = DeadEndCheck(game, verdicts)
        #: Whether a game for money is proved to have no more cards to send home.
        self.played_out = False
        #: What the losing move is found to have been.
        self.judged: Mistake | Literal["bad luck"] | None = None
        #: The deal's par, which is known some time after a win.
        self.par: Par | None = None
        self._judging: Work[None] | None = None
        self._par_work: Work[None] | None = None
        self._game = game
        self._verdicts = verdicts
        self._fair_hints: FairHints | None = None
        self._stuck: bool | None = None
        self._seen_stock = game.state.recycles > game.state_at(0).recycles

    @property
    def verdict(self) -> Verdict | None:
        """None while the solver is thinking, and when the player wants no spoilers."""
        return self.check.verdict if self._proving else None

    @property
    def losing_move(self) -> int | None:
        return self.check.losing_move if self.verdict else None

    @property
    def stuck(self) -> bool:
        if self._stuck is None:
            self._stuck = self.settings.dead_ends != "off" and self._seen_to_be_stuck()
        return self._stuck

    @property
    def dead_end(self) -> bool:
        return self.verdict == "unwinnable" or (self.verdict != "winnable" and self.stuck)

    @property
    def is_over(self) -> bool:
        """Whether the player has been told that the game is won or lost."""
        return self._game.state.won or self.dead_end

    @property
    def can_finish(self) -> bool:
        """Whether E is known to win."""
        return self._lies_open and self.check.verdict == "winnable"

    def only_needs_finish(self) -> bool:
        """As `can_finish`, but waits for the verdict."""
        return self._lies_open and finish(self._verdicts.verdict_of(self._game.state)) == "winnable"

    def changed(self) -> None:
        self._stuck, self.played_out = None, False
        self._seen_stock |= not self._game.state.stock
        self.check.forget()
        if self.check.loss is None:
            self.judged = self._judging = None

    def work(self) -> Work[None] | None:
        if self._game.state.won and self.settings.attended:
            # A won game never changes, so the work need never start again.
            self._par_work = self._par_work or self.work_out_par()
            return self._par_work
        return self._judge() if self._proving or self._lies_open else None

    def work_out_par(self) -> Work[None]:
        yield from self.check.work_out()
        self.par = yield from find_par(self._game)

    def judge_loss(self) -> Work[None]:
        """Tell a mistake from bad luck. Work that is dropped goes on from where it was."""
        if self.losing_move:
            self._judging = self._judging or self._mistake_or_luck(self.losing_move)
            while carry_on(self._judging):
                yield

    def _mistake_or_luck(self, number: int) -> Work[None]:
        # The dead end is shown first, since the review is slow to load.
        yield
        from klondike.advice.review import judge_move

        mistake = yield from judge_move(self._game.copy(), number)
        self.judged = mistake or "bad luck"

    def hint(self) -> Work[Hint | str]:
        """A hint, or the reason why there is none."""
        state = self._game.state
        refuse_if_won(state)
        if self._proving:
            yield from self.check.work_out()
        if self.verdict in ("winnable", "unwinnable"):
            line = yield from solver_hint(self._verdicts, state, lost=self.verdict == "unwinnable")
            return line or "no move wins from here, nor was a way found to send a card home"
        # Imported late, since the expert is slow to load and the default game does without it.
        from klondike.advice.fair_hints import FairHints

        self._fair_hints = self._fair_hints or FairHints()
        hint = None if self._seen_to_be_stuck() else self._fair_hints.hint(state)
        return hint or "the cards in view offer nothing useful"

    def _judge(self) -> Work[None]:
        yield from self.check.work_out()
        state = self._game.state
        if self.verdict == "unwinnable" and for_money(state.rules):
            one_more = Search(state.position, BETWEEN_KEYS, goal=state.cards_home + 1)
            solution = yield from one_more.decide(Budget(_ONE_MORE_CARD_NODES))
            self.played_out = solution.verdict == "unwinnable"
        if self.settings.attended:
            yield from self.judge_loss()

    @property
    def _proving(self) -> bool:
        return self.settings.dead_ends == "proof"

    @property
    def _lies_open(self) -> bool:
        return all_face_up(self._game.state) and not self._game.state.won

    def _seen_to_be_stuck(self) -> bool:
        """The check reads the stock, so one who wants no spoilers must have been through it."""
        no_spoilers = self.settings.attended and not self._proving
        return (self._seen_stock or not no_spoilers) and self._game.is_stuck()


#: The score is settled long before this, and the rest goes on saving moves.
_FINISH_NODES: Final = NODES_PER_SECOND // 4


def deal_game(
    seed: int | None, rules: Rules, settings: Settings, verdicts: VerdictCache
) -> Work[Game]:
    """The game of `seed` or of a random one, or else the next that `settings` allow."""

    def is_winnable(seed: int) -> Work[bool]:
        return (yield from verdicts.verdict_of(Game(seed, rules=rules).state)) == "winnable"

    if (grade := settings.difficulty) != "any":
        suits = partial(has_grade, rules=rules, grade=grade)
        seed = yield from first_seed(seed, suits, MAX_GRADED, grade)
    elif settings.winnable_only:
        seed = yield from first_seed(seed, is_winnable, MAX_JUDGED, "winnable")
    return Game(seed, rules=rules, undo_limit=settings.undo_limit)


def last_winnable(game: Game, check: DeadEndCheck) -> Work[tuple[int, str]]:
    """How many of the moves Z keeps, and where that is in words."""
    refuse_if_won(game.state)
    yield from check.work_out()
    if check.verdict == "winnable":
        raise IllegalMoveError("nothing to go back for: the game can still be won")
    if (loss := check.loss) is None:
        raise IllegalMoveError("could not tell whether the game is lost: U takes back a move")
    if loss.losing_move == 0:
        raise IllegalMoveError("no position to go back to: this deal was lost from the start")
    if loss.last_winnable is None:
        raise IllegalMoveError("could not tell where the game was lost: U takes back a move")
    if not loss.losing_move:
        return loss.last_winnable, "the last position known to be winnable"
    return loss.last_winnable, f"before the losing one: {played_in_cards(game, loss.losing_move)}"


def finishing_line(state: State, verdicts: VerdictCache) -> Work[tuple[Move, ...]]:
    """The moves that E plays: the shortest of the wins that score most."""
    refuse_if_won(state)
    if not all_face_up(state):
        raise IllegalMoveError("cannot finish yet: a card in the columns is still face down")
    verdict, moves = yield from verdicts.decide(state)
    if verdict == "unknown":
        raise IllegalMoveError("cannot finish: could not tell whether the game can be won")
    if verdict == "unwinnable":
        raise IllegalMoveError("cannot finish: no win is left from here")
    quest = BestLineSearch(state, Budget(_FINISH_NODES), BETWEEN_KEYS, known=moves)
    return (yield from quest.find("score")).moves


def refuse_if_won(state: State) -> None:
    if state.won:
        raise IllegalMoveError("the game is won, and over")
