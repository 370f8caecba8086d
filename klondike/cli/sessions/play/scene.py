"""What a player is told of a game in play, on the screen, by a screen reader or in a pipe."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Final

from klondike.advice.hints import Hint
from klondike.cli.phrases.advice import hint_in_words, hint_json, hint_source
from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.moves import describe_played_move, move_in_brief
from klondike.cli.phrases.results import own_result, par_in_words
from klondike.cli.render import board, piles
from klondike.cli.render.display import BOLD, DIM, GREEN, RED, YELLOW, Button, Display, Span, mixed
from klondike.cli.render.speech import to_press
from klondike.cli.render.statistics import DAY_IS, streak_words
from klondike.cli.render.theme import Mark, Marking, move_marks
from klondike.cli.scene import Message, Questions, Scene, Table
from klondike.cli.sessions.cursor import SHOW_CURSOR
from klondike.cli.sessions.parts import (
    QUIT_BUTTON,
    picked_marks,
    picked_message,
    table_in_words,
    usual_questions,
)
from klondike.cli.sessions.play.standing import lost_deal_advice, standing
from klondike.formats.english import sentence
from klondike.formats.json_output import state_json

if TYPE_CHECKING:
    from klondike.cli.sessions.play.session import PlaySession

#: The first row below the table answers the last key, and the second says how the game stands.
_ANSWER: Final = 0
_STANDING: Final = 1
_GOOD_NEWS: Final = mixed(BOLD, GREEN)
_HOW_TO_MOVE: Final = "To move, press a pile's key and then the key of where it goes."
_WELCOME: Final = f"{_HOW_TO_MOVE}\nG reads the game, M the legal moves, and ? the keys."
_CAN_FINISH: Final = "Every card is face up: E finishes the game."
#: The words that name each cause of a loss.
_CAUSES: Final = {
    "mistake": "A mistake",
    "inaccuracy": "An inaccuracy",
    "earlier choices": "Not only luck",
    "bad luck": "Bad luck",
}


def _source_of(hint: Hint) -> str:
    """Return a sentence on what a hint has seen, and on where it leads if the hint tells that."""
    if hint.peeked and hint.cards_home is None:
        return "This hint has seen the hidden cards."
    return hint_source(hint)


class PlayScene(Scene):
    """The table, the answer to the last key, and how the game stands."""

    droppable_buttons = ("F", "1-7 W", "S", "T", "O", "Z")
    steady_buttons = ("U", "D")

    def __init__(self, session: PlaySession, display: Display) -> None:
        self._session, self._display = session, display
        self._game, self._state = session.game, session.game.state
        self._assessment = session.assessment

    # The table.

    def table(self) -> Table:
        return self._table

    @cached_property
    def _table(self) -> Table:
        """The cards with their figures and highlights, cached because messages use it too."""
        return Table(
            position=self._state,
            figures=self._figures(),
            marks=self._marks(),
            note=self._note(),
            takes_moves=True,
            picked=self._session.picked,
            playback=self._session.playback,
        )

    def _figures(self) -> dict[str, str]:
        """Return the figures above the table by name, such as the score and the time."""
        session, settings = self._session, self._session.settings
        seconds = session.saved.seconds or 0
        # The felt theme shows the clock from the start. Others show it once play has begun.
        has_clock = self._display.felt or self._state.moves or seconds
        bankroll = None
        if session.shows_bankroll and session.record_reader.is_read:
            bankroll = session.record_reader.record.balance(self._state.rules)
        return board.figures(
            self._state,
            self._display,
            day=session.saved.daily,
            best=session.bests.get(self._state.rules),
            bankroll=bankroll,
            seconds=seconds if settings.in_terminal and settings.clock and has_clock else None,
        )

    def _marks(self) -> list[Marking]:
        """Return the highlights for the picked card or the hint, and for the cursor."""
        session = self._session
        marks = []
        if session.picked:
            marks = picked_marks(self._state, session.picked)
            if session.picked == "w":
                # The waste's top card is moved aside, to show the one under it.
                marks.append(Marking("w", Mark.LIFTED))
        elif session.hint:
            marks = move_marks(session.hint.events[0], Mark.HINTED)
        if pile := session.cursor.pile:
            # A card takes the colour of its first mark. So the cursor's mark goes first, except on
            # the picked pile, which must still look picked.
            if pile == session.picked:
                marks.append(Marking(pile, Mark.CURSOR))
            else:
                marks.insert(0, Marking(pile, Mark.CURSOR))
        return marks

    def _note(self) -> Span | None:
        """Return the table's corner note: "Played with help", or the streak after a daily win."""
        if self._is_helped:
            return Span("Played with help", DIM)
        if self._session.saved.daily and self._state.won and self._session.record_reader.is_read:
            return Span(self._streak().rstrip("."), BOLD)
        return None

    @cached_property
    def _is_helped(self) -> bool:
        """Whether the game has had help, here or in another of its files."""
        return self._session.record_reader.record.had_help(self._session.saved.overview())

    def _streak(self) -> str:
        """Return a sentence on the player's run of daily deals won."""
        return streak_words(self._session.record_reader.record.daily(date.today()))

    def buttons(self) -> Sequence[Button]:
        """Return the buttons to offer now. Those for making moves are dropped once play is over."""
        assessment, won = self._assessment, self._state.won
        is_finished = won or (assessment.dead_end and not assessment.can_win_money)
        # Without the felt theme, the less used buttons are offered only once play is over.
        has_room = self._display.felt or is_finished
        offers = [
            (Button("1-7 W", "Pick", SHOW_CURSOR), not is_finished),
            (Button("F", "Home", "f"), not is_finished),
            (Button("D", "Draw", "d"), not is_finished),
            (Button("A", "Collect", "a"), not is_finished),
            (Button("E", "Finish", "e", _GOOD_NEWS), assessment.can_finish),
            (Button("V", "Review", "v", _GOOD_NEWS), assessment.is_over),
            (Button("U", "Undo", "u"), not won),
            (Button("Z", "Go back", "z"), assessment.losing_move),
            (Button("H", "Hint", "h"), not is_finished),
            (Button("N", "New", "n"), True),
            (Button("S", "Restart", "s"), has_room),
            (Button("O", "Options", "o"), has_room),
            (Button("T", "Stats", "t"), has_room),
            (Button("?", "Help", "?"), True),
            (QUIT_BUTTON, True),
        ]
        return [button for button, is_offered in offers if is_offered]

    # The messages, in the order in which a screen reader says them.

    def messages(self) -> Iterator[Message]:
        """Yield the answer to the last key, and then how the game stands."""
        session = self._session
        yield Message(_WELCOME, topic="welcome")
        if session.moved_cursor or session.cancelled_pick:
            yield self._cursor_announcement()
            # The screen keeps showing the answer, but a screen reader does not repeat it.
            yield from (message._replace(spoken="") for message in self._answer_to_last_key())
        else:
            yield from self._answer_to_last_key()
        if self._display.words:
            yield from self._screen_reader_extras()
        if session.notice:
            yield Message(session.notice, _STANDING, YELLOW, topic="notice")
        yield from self._win_messages() if self._state.won else self._outlook_messages()

    def _cursor_announcement(self) -> Message:
        """Return what a screen reader says after Esc, or after the cursor has moved to a pile."""
        if self._session.cancelled_pick:
            return Message("Nothing is picked.")
        return Message(piles.pile_words(self._state, self._session.cursor.pile))

    def _answer_to_last_key(self) -> Iterator[Message]:
        """Yield the answer to the last key: a wait, a refusal, a hint, a pick or what it did."""
        session = self._session
        if session.awaited:
            yield Message(session.awaited.value, _ANSWER)
        elif session.error:
            yield Message(sentence(session.error), _ANSWER, BOLD)
        elif hint := session.hint:
            keys = sentence(to_press(hint.move))
            spoken = f"Hint: {move_in_brief(hint.events)}, {hint.reason}. {keys}"
            yield Message(hint_in_words(hint), _ANSWER, _GOOD_NEWS, spoken)
            source = _source_of(hint)
            yield Message(source, _STANDING, self._standing_style(), topic="hint", version=source)
        elif session.picked:
            yield picked_message(self._table, _ANSWER)
        elif session.last_action:
            yield from self._last_action()

    def _last_action(self) -> Iterator[Message]:
        """Yield what the last key did and, for a screen reader, how the piles have changed."""
        session, state = self._session, self._state
        # A win, a losing move or a dead end may need the row on which the action would be shown.
        # The action is then given no row, so it is only spoken.
        is_row_taken = (
            state.won
            or (session.playback and self._shows_losing_move)
            or (session.notice and self._assessment.dead_end)
        )
        yield Message(sentence(session.last_action), None if is_row_taken else _ANSWER)
        # After a key that made no move, such as undo, each changed pile is read out in full. After
        # a move, only what it uncovered is added.
        if not session.playback:
            yield from map(Message, piles.changed_piles(session.before, state))
        elif not state.won:
            yield from map(Message, piles.uncovered(session.before, state, session.last_action))

    def _screen_reader_extras(self) -> Iterator[Message]:
        """Yield what a screen reader says once in each game, since its user cannot see the table.

        That is the board, the bankroll, the daily streak, and whether the game has had help.
        """
        session, saved = self._session, self._session.saved
        yield Message("\n".join(self._board_in_words()), topic="page", version=saved)
        # The bankroll and the streak are not known until the other saved games have been read.
        if not session.record_reader.is_reading:
            words = f"{self._bankroll_in_words()}\n{self._daily_deal()}"
            yield Message(words, topic="record", version=saved)
        if session.settings.in_terminal:
            words = "Played with help." if self._is_helped else ""
            yield Message(words, topic="help", version=(saved, self._is_helped))

    def _win_messages(self) -> Iterator[Message]:
        """Yield the announcement of a win and, once it is worked out, the deal's par."""
        session, game, score = self._session, self._game, self._session.settings.score
        words = f"You won! {own_result(game, score=score)} N deals again, Q quits."
        spoken = self._standing()
        version = (session.saved, "won")
        if session.awaited or session.error or session.picked:
            # The first row holds the answer to a key pressed after the win, so use the second.
            yield Message(spoken, _STANDING, _GOOD_NEWS, topic="outlook", version=version)
            return
        yield Message(words, _ANSWER, _GOOD_NEWS, spoken, topic="outlook", version=version)
        if not session.has_work:
            par = par_in_words(game, self._assessment.par, score=score)
            spoken = f"{par}\n{self._streak()}" if session.saved.daily else par
            yield Message(par, _STANDING, spoken=spoken, topic="par", version=session.saved)

    def _outlook_messages(self) -> Iterator[Message]:
        """Yield whether the game can be won, any losing move, and a tip on how to play.

        The tip comes last, so the screen shows it only if no other message has taken its row.
        """
        session, assessment = self._session, self._assessment
        words = _CAN_FINISH if assessment.can_finish else self._standing()
        advice = self._lost_deal_advice()
        # A notice covers the second row, so news of a lost game is then shown on the first. The
        # news also moves up to an empty first row if advice is to follow it.
        is_first_row_empty = not (session.last_action or session.awaited)
        moves_up = (session.notice and assessment.dead_end) or (advice and is_first_row_empty)
        row = _ANSWER if moves_up else _STANDING
        style = self._standing_style()
        # A screen reader says the outlook only when it is settled, and again only if it changes.
        outlook = self._settled_outlook(words)
        if outlook is None:
            yield Message(words, row, style, spoken="")
        else:
            yield Message(words, row, style, topic="outlook", version=(session.saved, outlook))
        if advice:
            yield Message(advice, row + 1, topic="lost deal", version=session.saved)
        if assessment.losing_move:
            yield self._losing_move_message()
        if session.cursor.showing:
            yield Message("Space or Enter picks a card, and then its place.", _ANSWER, spoken="")
        elif not self._state.moves:
            how = f"{_HOW_TO_MOVE} Or click." if session.settings.mouse else _HOW_TO_MOVE
            yield Message(self._daily_deal() or how, _ANSWER, spoken="")

    def _lost_deal_advice(self) -> str:
        """Return any advice on a lost deal, unless the player has begun to play it anyway."""
        session = self._session
        if session.picked or session.hint or session.error or session.cursor.showing:
            return ""
        return lost_deal_advice(self._game, self._assessment)

    def _settled_outlook(self, words: str) -> str | None:
        """Return a label for how the game stands, or None while the solver may yet change it.

        A screen reader repeats the outlook when this label changes. The label is normally `words`,
        the sentence on the screen. A dead end has a fixed label, so that it is announced only once.
        """
        assessment = self._assessment
        is_solver_done = not self._session.has_work
        if assessment.can_finish:
            return words
        if not assessment.dead_end:
            return words if assessment.verdict or is_solver_done else None
        if assessment.can_win_money:
            return "lost, but can win money" if is_solver_done else None
        is_loss_traced = assessment.losing_move is not None
        return "dead end" if is_loss_traced or is_solver_done else None

    def _standing(self) -> str:
        """Return the sentence that says whether the game is won, can be won or is lost."""
        return standing(self._game, self._assessment, self._session.settings)

    def _standing_style(self) -> str:
        """Return the style of the sentence on how the game stands: green, red, bold or dim."""
        if self._assessment.can_finish:
            return _GOOD_NEWS
        if self._assessment.dead_end:
            # A deal that was lost from the start is not the player's doing, so it is no alarm.
            is_alarming = self._assessment.losing_move != 0 and not self._assessment.can_win_money
            return mixed(BOLD, RED) if is_alarming else BOLD
        return DIM

    @property
    def _shows_losing_move(self) -> bool:
        """Whether the screen names the move that lost the game.

        While a lost Vegas game can still win money, the move is named only just after it is made.
        """
        number = self._assessment.losing_move
        return bool(number) and (number == self._state.moves or not self._assessment.can_win_money)

    def _losing_move_message(self) -> Message:
        """Return the message that names the losing move. It gives away no unseen card."""
        row = _ANSWER if self._shows_losing_move else None
        cause = self._assessment.loss_cause
        if cause is None:
            # A screen reader waits until it can also say whether this was a mistake or bad luck.
            return Message(sentence(self._what_lost()), row, spoken="")
        words = f"{_CAUSES[cause if isinstance(cause, str) else cause.grade]}: {self._what_lost()}."
        return Message(words, row, topic="cause", version=self._assessment.check.loss)

    def _what_lost(self) -> str:
        """Return words such as "9C onto TD lost the game"."""
        assert self._assessment.losing_move
        return f"{describe_played_move(self._game, self._assessment.losing_move)} lost the game"

    def _daily_deal(self) -> str:
        """Return a sentence on the daily deal that is being played, or nothing for another deal.

        Once the saved games are read, it also says whether that day is won, and gives the streak.
        """
        day, record_reader = self._session.saved.daily, self._session.record_reader
        if day is None:
            return ""
        if not record_reader.is_read:
            return f"The daily deal for {day}."
        record, today = record_reader.record, date.today()
        under_any_rules = record.daily(today).results.get(day, "not-won")
        result = record.daily(today, self._state.rules).results.get(day, "not-won")
        if result == "not-won" and under_any_rules != "not-won":
            return f"You won the daily deal for {day} under other rules. {self._streak()}"
        return f"The daily deal for {day} {DAY_IS[result]}. {self._streak()}"

    # For a screen reader.

    def questions(self) -> Questions:
        """Return a screen reader's keys: G reads the whole game, and M the legal moves."""
        return usual_questions(
            game=lambda: [*self._board_in_words(), self._bankroll_in_words(), self._standing()],
            moves=lambda: piles.move_lines(self._state),
        )

    def _board_in_words(self) -> list[str]:
        """Return the figures and the piles for a screen reader. The bankroll is said separately."""
        figures = {name: value for name, value in self._figures().items() if name != "Bankroll"}
        return table_in_words(Table(position=self._state, figures=figures))

    def _bankroll_in_words(self) -> str:
        bankroll = self._table.figures.get("Bankroll")
        return f"Bankroll {bankroll}." if bankroll else ""

    # For a pipe.

    def greeting(self) -> str:
        return self._session.last_action or self._daily_deal()

    def reply(self) -> str:
        """Return the answer to the hint key, for a pipe to print. Other keys print nothing."""
        session = self._session
        if session.hint:
            return f"{hint_in_words(session.hint)} {_source_of(session.hint)}"
        return sentence(session.last_action) if session.was_asked_for_hint else ""

    def ending(self) -> str:
        """Return the last board for a pipe to print, with how the game was won or lost."""
        session, assessment, game = self._session, self._assessment, self._game
        best, score = session.bests.get(self._state.rules), session.settings.score
        rows = [self._standing()]
        if assessment.losing_move:
            rows.append(f"No win remains after move {assessment.losing_move}.")
            rows += [sentence(self._what_lost()), self._mistake_or_luck()]
        if self._state.won:
            rows.append(par_in_words(game, assessment.par, score=score))
        text = board.board_text(self._state, self._display, best=best, day=session.saved.daily)
        words = "\n".join(f" {self._display.spell(row)}" for row in rows if row)
        return f"{text}\n\n{words}" if words else text

    def _mistake_or_luck(self) -> str:
        """Return a sentence on whether the losing move was a mistake or bad luck."""
        cause = self._assessment.loss_cause
        if cause is None or cause == "bad luck":
            return "It was bad luck: nothing you had seen was clearly better."
        if cause == "earlier choices":
            return "It was no clear mistake, but earlier choices had cost much of the chance."
        kind = _CAUSES[cause.grade].lower()
        return f"It was {kind}, which gave up {percent(cause.chance_lost)} of the chance."

    def as_json(self) -> Mapping[str, object]:
        """Return the state as JSON fields, with the hint if the last key asked for one."""
        session = self._session
        fields = state_json(
            self._state,
            best=session.bests.get(self._state.rules),
            dead_end=self._assessment.dead_end,
            outlook=self._assessment.verdict,
            error=session.error or None,
        )
        if session.was_asked_for_hint and not session.error:
            fields["hint"] = hint_json(session.hint) if session.hint else None
        return fields
