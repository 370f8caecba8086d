"""The session of practice: one puzzle after another, each tried and then explained.

Puzzles are found, and tries are judged, by `think` between keys.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from klondike.advice.memo import Memo
from klondike.advice.mistakes import Mistake
from klondike.advice.puzzles.attempts import Ending, Result, ending_of, result_of
from klondike.advice.puzzles.puzzle import new_game, puzzle_from_mistake
from klondike.advice.puzzles.supply import Supply, Task
from klondike.advice.shortcuts import only_move_from
from klondike.cli import keys
from klondike.cli.phrases.moves import move_in_brief, move_in_words
from klondike.cli.render.display import Display
from klondike.cli.scene import Scene
from klondike.cli.session import Page
from klondike.cli.sessions.cursor import ARROWS, SHOW_CURSOR, Cursor
from klondike.cli.sessions.games import MoveSession
from klondike.cli.sessions.practice.help import help_page
from klondike.cli.sessions.practice.scene import PracticeScene, WaitingScene
from klondike.cli.settings import Settings
from klondike.engine.decide import decide
from klondike.errors import DealError, MoveError
from klondike.formats.english import counted
from klondike.saves.practice import PracticeRecord
from klondike.solver import Work, do_slice, finish
from klondike.values.moves import Move

#: Ctrl-D quits, as it does in the review.


class PracticeSession(MoveSession):
    """Sets puzzles, takes the player's moves, and records the first try at each.

    With no `supply` of further puzzles, it ends after the `first`. `records_new` says whether a try
    at a new puzzle is recorded, as any other is. `in_review` says that leaving goes back there.
    """

    def __init__(
        self,
        first: Task,
        settings: Settings,
        record: PracticeRecord,
        memo: Memo,
        supply: Supply | None = None,
        *,
        records_new: bool = True,
        in_review: bool = False,
    ) -> None:
        super().__init__(settings)
        self.in_review = in_review
        self.has_more_puzzles = supply is not None
        self.cursor = Cursor()
        #: Whether each first try of this session solved its puzzle.
        self.first_tries: list[bool] = []
        #: Whether the player has asked for the next puzzle, and it has yet to be found.
        self.awaits_puzzle = False
        self._record, self._memo, self._supply = record, memo, supply
        self._records_new = records_new
        self._judging: Work[None] | None = None
        #: The work of finding the next puzzle, and then that puzzle or why there is none.
        self._finding: Work[None] | None = None
        self._found: Task | str | None = None
        self._reviewing = supply.review_older_games() if supply else None
        self._start_task(first)
        self.warning = record.take_warning() or ("" if in_review else settings.preferences_fault)

    def scene(self, display: Display) -> Scene:
        return WaitingScene() if self.awaits_puzzle else PracticeScene(self, display)

    def _start_task(self, task: Task) -> None:
        """Start on a puzzle, and begin to look for the one after it."""
        self.task = task
        self.is_first_try = True
        #: In how many days the puzzle comes back, if the first try has made it do so.
        self.days_to_return: int | None = None
        self._start_try()
        self._finding = self._find_next(self._supply) if self._supply else None

    def _start_try(self) -> None:
        self.game = new_game(self.task.puzzle)
        self.result: Result | None = None
        self.picked = self.last_action = ""
        #: The state before the last key.
        self.before = self.game.state

    @property
    def is_judging(self) -> bool:
        return self._judging is not None

    # Keys.

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        return {keys.HELP: lambda: help_page(in_review=self.in_review)}

    def ignores(self, key: str) -> bool:
        """Return whether to drop a key: one that has no use here, or any but Q between puzzles."""
        if self.awaits_puzzle:
            return keys.lower(key) != keys.QUIT
        if self.result and key in (*ARROWS, SHOW_CURSOR):
            return True
        if self.result and key == keys.ENTER:
            # Enter goes on to the next puzzle, which the end of a pasted line must not do.
            return isinstance(key, keys.Pasted)
        return key != keys.CTRL_D and self.cursor.ignores(key)

    def press(self, key: str) -> bool:
        """Move the cursor, choose the pile under it, or take a key of a move or a command."""
        self._finish_judging()
        self.last_action = self.error = self.refused_move = ""
        self.before = self.game.state
        if key == keys.CTRL_D or (key == keys.ESCAPE and self.in_review and not self.picked):
            key = keys.QUIT
        elif key == keys.ENTER and self.result:
            key = "n"
        game_keys = self.cursor.keys_for(key, self.game.state, self.picked)
        completed = [self.type_key(game_key) for game_key in game_keys]
        return any(completed)

    def move_for_pick(self) -> Move | None:
        return only_move_from(self.game.state, self.picked) if self.settings.one_key else None

    def make_move(self, move: Move) -> None:
        """Play a move, and have the try judged if the move ends it."""
        self._refuse_if_ended()
        self.game.play(move)
        if ending := ending_of(self.task.puzzle, self.game):
            self._end_try(ending)
        else:
            self.last_action = move_in_words(self.game, self.game.state.moves, score=False)

    def obey(self, command: str) -> None:
        """Carry out a command key, as the help lists them, or raise MoveError."""
        match command:
            case "u":
                self._refuse_if_ended()
                move = self.game.undo()
                self.last_action = f"Took back: {move_in_brief(decide(self.game.state, move))}"
            case "s":
                self._refuse_if_ended()
                self._end_try("gave up")
            case "r":
                self.is_first_try = self.is_first_try and self.result is None
                self._start_try()
            case "n" if self.has_more_puzzles:
                self.awaits_puzzle = True
                self._set_next_if_found()
            case "n" | keys.QUIT:
                self.over = True
            case _:
                raise MoveError(self.not_a_key(command))

    def _refuse_if_ended(self) -> None:
        if self.result:
            further = "N goes on" if self.has_more_puzzles else "Q leaves"
            raise MoveError(f"this try is over: R tries again, and {further}")

    def _end_try(self, ending: Ending) -> None:
        self.cursor.showing = False
        self._judging = self._judge(ending)

    # Work between keys.

    @property
    def has_work(self) -> bool:
        return self.is_judging or self.awaits_puzzle

    @property
    def owes_answer(self) -> bool:
        return self.has_work

    def think(self) -> None:
        """Do a slice of the work that the player is waiting for."""
        if self._judging:
            if not do_slice(self._judging):
                self._judging = None
        else:
            self.think_ahead()
            self._set_next_if_found()

    @property
    def can_think_ahead(self) -> bool:
        return self.settings.in_terminal and bool(self._finding or self._reviewing)

    def think_ahead(self) -> None:
        """Look for the next puzzle or, once that is found, review the player's older games."""
        if self._finding:
            if not do_slice(self._finding):
                self._finding = None
        elif self._reviewing and not do_slice(self._reviewing):
            self._reviewing = None

    def _judge(self, ending: Ending) -> Work[None]:
        """Work out the result of the try, and record it if it is the first."""
        puzzle, origin = self.task
        self.result = yield from result_of(puzzle, self.game, ending, self._memo)
        if not self.is_first_try:
            return
        self.first_tries.append(self.result.is_solved)
        if self._record.saves and (self._records_new or origin != "new"):
            self.days_to_return = self._record.add(puzzle, is_solved=self.result.is_solved)
            # The record is saved here too, since the loop saves only the first session that it ran.
            self._record.save()

    def _finish_judging(self) -> None:
        if self._judging:
            finish(self._judging)
            self._judging = None

    def _find_next(self, supply: Supply) -> Work[None]:
        try:
            self._found = yield from supply.next_task()
        except DealError as refusal:
            self._found = str(refusal)

    def _set_next_if_found(self) -> None:
        """Go on to the next puzzle once the search for it is over, or say why there is none."""
        if isinstance(self._found, Task):
            self._start_task(self._found)
        elif self._found:
            self.error, self.has_more_puzzles = self._found, False
        else:
            return
        self._found, self.awaits_puzzle = None, False

    # Saving and leaving.

    def save(self) -> None:
        self._record.save()
        # On a screen a warning would cover the result, so it waits for the next try or the end.
        if self.result is None or not self.settings.in_terminal:
            self.warning = self._record.take_warning() or self.warning

    def close(self) -> None:
        """Record a try whose result the player did not wait for, and save for the last time."""
        self._finish_judging()
        self._record.save()

    @property
    def has_unsaved_changes(self) -> bool:
        return self._record.failed

    def last_warnings(self) -> list[str]:
        warning = self._record.take_warning()
        return [warning] if warning else []

    def farewell(self) -> str:
        if not (self.first_tries and self.settings.for_a_person):
            return ""
        tried = counted(len(self.first_tries), "puzzle")
        return f"You solved {sum(self.first_tries)} of {tried} at the first try."


def practice_on(
    mistake: Mistake, seed: int | None, settings: Settings, *, saves: bool
) -> PracticeSession:
    """Return the session that the review opens, on one mistake in the game of `seed`."""
    task = Task(puzzle_from_mistake(mistake, seed), "own mistake")
    record = PracticeRecord(settings.folder, saves=saves)
    return PracticeSession(task, settings, record, Memo(), in_review=True)
