"""What a player is told in practice, on the screen, by a screen reader or in a pipe."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Final

from klondike.advice.knowledge import Knowledge, face_down_cards
from klondike.advice.puzzles.attempts import Result
from klondike.cli.keys import QUIT
from klondike.cli.render import board, piles
from klondike.cli.render.display import BOLD, DIM, GREEN, RED, Button, Display, Span, mixed
from klondike.cli.render.text import button_lines
from klondike.cli.render.theme import Faces, Mark, Marking, move_marks
from klondike.cli.scene import Message, Questions, Scene, Sheet, Table
from klondike.cli.sessions.cursor import SHOW_CURSOR
from klondike.cli.sessions.parts import (
    QUIT_BUTTON,
    lesson_faces,
    picked_marks,
    picked_message,
    usual_questions,
)
from klondike.cli.sessions.practice import words
from klondike.engine.view import view_of
from klondike.formats.english import counted, sentence
from klondike.formats.json_output import view_json
from klondike.values.state import PartialPosition

if TYPE_CHECKING:
    from klondike.cli.sessions.practice.session import PracticeSession

#: The rows below the table. During a try the first answers the last key, and the task follows.
_ANSWER_ROW: Final = 0
_COMPARISON_ROW: Final = 1
_LESSON_ROW: Final = 2
_TASK_ROW: Final = 2
_ADVICE_ROW: Final = 5
_GOOD_NEWS: Final = mixed(BOLD, GREEN)
_WELCOME: Final = "Practice. G reads the puzzle, M the legal moves, and ? the keys."
_LOOKING: Final = "Looking for the next puzzle..."


class WaitingScene(Scene):
    """What is shown if the next puzzle is asked for before it has been found."""

    def sheet(self, width: int) -> Sheet:
        return Sheet([], [[Span(_LOOKING)]], button_lines([QUIT_BUTTON], width))

    def messages(self) -> Iterator[Message]:
        yield Message(_LOOKING)


class PracticeScene(Scene):
    """A puzzle with every card that the player could know, and after a try its result."""

    message_rows = 6
    droppable_buttons = ("F", "1-7 W")
    steady_buttons = ("U", "D")

    def __init__(self, session: PracticeSession, display: Display) -> None:
        self._session, self._display = session, display
        self._result, self._puzzle = session.result, session.task.puzzle
        self._knowledge = Knowledge(session.game, self._puzzle.board.unknown)

    @cached_property
    def _board(self) -> PartialPosition:
        """The board to show. Once a try has ended, it is the one on which the choice was made."""
        if self._result:
            return self._result.board
        moves = self._session.game.state.moves
        return self._knowledge.board_at(max(0, moves - 1) if self._session.is_judging else moves)

    # The table.

    def table(self) -> Table:
        session = self._session
        return Table(
            position=self._board.position,
            title=self._puzzle.title,
            figures=self._figures(),
            marks=self._marks_of(self._result) if self._result else self._marks_of_try(),
            faces=self._faces(),
            takes_moves=not (self._result or session.is_judging),
            picked=session.picked,
        )

    def _figures(self) -> dict[str, str]:
        """Return the figures above the table, which include any rule that bears on the choice."""
        position = self._board.position
        figures = {"Draw": str(position.draw), "Stock": str(len(position.stock))}
        if position.recycles_left is not None:
            figures["Turns left"] = str(position.recycles_left)
        if not position.rules.pull_back:
            figures["Pull back"] = "off"
        return figures

    def _faces(self) -> Faces:
        """Return the seen cards of the stock and the waste, and highlights for a lesson's cards."""
        position, unknown = self._board.position, self._board.unknown
        hidden = (*position.waste, *position.stock, *face_down_cards(position))
        faces: Faces = {card: None for card in hidden if card not in unknown}
        if self._result and not self._result.is_solved and (mistake := self._result.mistake):
            lit = lesson_faces(mistake).items()
            return {**faces, **{card: mark for card, mark in lit if mark and card not in unknown}}
        return faces

    def _marks_of_try(self) -> list[Marking]:
        """Return the highlights for the picked card and the cursor."""
        picked, pile = self._session.picked, self._session.cursor.pile
        marks = picked_marks(self._board.position, picked) if picked else []
        if not pile:
            return marks
        # A card takes the colour of its first mark, and the picked pile must still look picked.
        cursor = Marking(pile, Mark.CURSOR)
        return [*marks, cursor] if pile == picked else [cursor, *marks]

    def _marks_of(self, result: Result) -> list[Marking]:
        """Return the highlights for the move that was played, and for any better one."""
        if result.played and result.is_solved:
            return move_marks(result.played.events[0], Mark.HINTED)
        marks = move_marks(result.played.events[0], Mark.LOSING) if result.played else []
        if result.best_line:
            marks += move_marks(result.best_line[0].events[0], Mark.HINTED)
        return marks

    def buttons(self) -> Sequence[Button]:
        """Return the keys for making moves or, after a try, for going on."""
        session, is_over = self._session, self._result is not None
        offers = [
            (Button("1-7 W", "Pick", SHOW_CURSOR), not is_over),
            (Button("F", "Home", "f"), not is_over),
            (Button("D", "Draw", "d"), not is_over),
            (Button("U", "Undo", "u"), not is_over),
            (Button("S", "Show answer", "s"), not is_over),
            (Button("N", "Next", "n", _GOOD_NEWS), is_over and session.has_more_puzzles),
            (Button("R", "Try again", "r"), is_over),
            (Button("?", "Help", "?"), True),
            (Button("Q", "Back" if session.in_review else "Quit", QUIT, closes_screen=True), True),
        ]
        return [button for button, is_offered in offers if is_offered]

    # The messages.

    def messages(self) -> Iterator[Message]:
        """Yield the answer to the last key, and then the task or the result."""
        session = self._session
        if self._display.words:
            yield Message(_WELCOME, topic="practice")
            yield Message("\n".join(self._board_in_words()), topic="page", version=session.game)
        if session.error:
            # After a try, a refusal takes the place of the advice, so that the verdict stays.
            yield Message(
                sentence(session.error), _ADVICE_ROW if self._result else _ANSWER_ROW, BOLD
            )
        if self._result:
            yield from self._result_messages(self._result)
            return
        yield from self._answer_to_last_key()
        for row, text in enumerate(self._task(), _TASK_ROW):
            style = BOLD if row == _TASK_ROW else DIM
            yield Message(text, row, style, topic=f"task {row}", version=session.game)

    def _answer_to_last_key(self) -> Iterator[Message]:
        """Yield what the last key did, and for a screen reader what it uncovered or points at."""
        session, state = self._session, self._session.game.state
        if session.is_judging:
            yield Message("Judging your answer...", _ANSWER_ROW, spoken="")
        elif session.picked:
            yield picked_message(self.table(), _ANSWER_ROW)
        elif session.last_action:
            yield Message(sentence(session.last_action), _ANSWER_ROW)
            yield from map(Message, piles.uncovered(session.before, state, session.last_action))
        if session.cursor.showing and not session.last_action:
            yield Message(piles.pile_words(state, session.cursor.pile))

    def _task(self) -> list[str]:
        return [
            words.task_in_words(self._session.task.origin, self._puzzle.rules),
            words.HOW_IT_ENDS,
        ]

    def _result_messages(self, result: Result) -> Iterator[Message]:
        """Yield the verdict, the best line or the trap, the lesson and its general advice."""
        style = _GOOD_NEWS if result.is_solved else mixed(BOLD, RED)
        messages = [
            Message(words.verdict(result), _ANSWER_ROW, label_style=style, more=self._return()),
            Message(words.comparison(result), _COMPARISON_ROW),
            Message(words.lesson(result), _LESSON_ROW),
            Message(words.advice(result), _ADVICE_ROW, DIM),
        ]
        # A screen reader says each of them once for each try.
        for message in messages:
            yield message._replace(topic=f"result {message.row}", version=self._session.game)

    def _return(self) -> str:
        """Return a sentence on when the puzzle comes back, or that the try could not be saved."""
        session, days = self._session, self._session.days_to_return
        if session.has_unsaved_changes:
            return "This try is not saved."
        return f"Due again in {counted(days, 'day')}." if days and session.is_first_try else ""

    def _result_lines(self) -> list[str]:
        messages = self._result_messages(self._result) if self._result else ()
        return [message.whole for message in messages if message.text]

    # For a screen reader.

    def questions(self) -> Questions:
        """Return a screen reader's keys: G reads the whole puzzle, and M the legal moves."""
        return usual_questions(
            game=lambda: [*self._board_in_words(), *(self._result_lines() or self._task())],
            moves=lambda: piles.move_lines(self._board.position),
        )

    def _board_in_words(self) -> list[str]:
        lines = piles.board_words(self._board.position, self._figures(), faces=self._faces())
        return [f"{self._puzzle.title}.", *lines]

    # For a pipe.

    def reply(self) -> str:
        """Return the board and the task at the start of a try, what a move did, or the result."""
        session = self._session
        if session.error or session.last_action:
            return sentence(session.last_action)
        if self._result:
            return "\n".join([*self._result_lines(), ""])
        heading = self._display.text([board.figure_line(self._figures(), title=self._puzzle.title)])
        cards = board.board_text(self._board.position.position, self._display, faces=self._faces())
        return "\n\n".join([heading, cards, "\n".join(self._task())])

    def as_json(self) -> Mapping[str, object]:
        """Return the line that a bot reads, with the result, and after a try what it teaches."""
        session, result, state = self._session, self._result, self._session.game.state
        unknown = self._knowledge.unknown_at(state.moves)
        known_stock = state.stock if unknown.isdisjoint(state.stock) else ()
        fields = view_json(replace(view_of(state), known_stock=known_stock))
        # Only a game that began from a position can have waste cards that were never seen.
        fields["waste"] = [None if card in unknown else card for card in state.waste]
        fields |= {"puzzle": self._puzzle.title, "error": session.error or None, "result": None}
        if result:
            fields["result"] = "solved" if result.is_solved else "missed"
            fields["lesson"] = result.mistake.lesson if result.mistake else None
            fields["text"] = " ".join(self._result_lines())
        return fields
