"""What a player is told of a game in play."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Final

from klondike.cli.keys import QUIT
from klondike.cli.phrases.advice import hint_in_words, hint_json, hint_source
from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.moves import gist, played_in_cards
from klondike.cli.phrases.results import how_length_counts, own_result, par_in_words
from klondike.cli.phrases.text import sentence
from klondike.cli.render import board, piles
from klondike.cli.render.display import BOLD, DIM, GREEN, RED, YELLOW, Button, Display, Span, mixed
from klondike.cli.render.speech import to_press
from klondike.cli.render.statistics import DAY_IS, streak_words
from klondike.cli.render.theme import Mark, Marking, move_marks
from klondike.cli.scene import Message, Questions, Scene, Table
from klondike.cli.sessions.parts import (
    picked_marks,
    picked_message,
    table_in_words,
    usual_questions,
)
from klondike.cli.sessions.play.cursor import SHOW_CURSOR
from klondike.cli.sessions.play.standing import standing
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


class PlayScene(Scene):
    """The table, the answer to the last key, and how the game stands."""

    spare_buttons = ("F", "1-7 W", "S", "T", "Z", "O")

    def __init__(self, session: PlaySession, display: Display) -> None:
        self._session, self._display = session, display
        self._game, self._state = session.game, session.game.state
        self._assessment = session.assessment

    # The table.

    def table(self) -> Table:
        return self._table

    @cached_property
    def _table(self) -> Table:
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
        session, settings = self._session, self._session.settings
        seconds = session.saved.seconds or 0
        # On felt the clock has its place from the start. Elsewhere it comes with the first move.
        has_begun = self._display.felt or self._state.moves or seconds
        has_bankroll = session.shows_bankroll and session.ledger.is_read
        return board.figures(
            self._state,
            self._display,
            day=session.saved.daily,
            best=session.bests.get(self._state.rules),
            bankroll=session.ledger.record.balance(self._state.rules) if has_bankroll else None,
            seconds=seconds if settings.in_terminal and settings.clock and has_begun else None,
        )

    def _marks(self) -> list[Marking]:
        session, marks = self._session, []
        if session.picked:
            marks = picked_marks(self._state, session.picked)
            if session.picked == "w":
                marks.append(Marking("w", Mark.LIFTED))
        elif session.hint:
            marks = move_marks(session.hint.events[0], Mark.HINTED)
        if pile := session.cursor.pile:
            # The first mark gives a card its colour, and the picked card keeps its own.
            marks.insert(len(marks) if pile == session.picked else 0, Marking(pile, Mark.CURSOR))
        return marks

    def _note(self) -> Span | None:
        if self._is_helped:
            return Span("Played with help", DIM)
        if self._session.saved.daily and self._state.won and self._session.ledger.is_read:
            return Span(self._streak().rstrip("."), BOLD)
        return None

    @cached_property
    def _is_helped(self) -> bool:
        """Whether the game has had help, here or in another of its files."""
        return self._session.ledger.record.had_help(self._session.saved.overview())

    def _streak(self) -> str:
        return streak_words(self._session.ledger.record.daily(date.today()))

    def buttons(self) -> Sequence[Button]:
        assessment, won = self._assessment, self._state.won
        is_finished = won or (assessment.dead_end and not assessment.still_pays)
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
            (Button("Q", "Quit", QUIT, leaves=True), True),
        ]
        return [button for button, is_offered in offers if is_offered]

    # The messages, in the order in which a listener hears them.

    def messages(self) -> Iterator[Message]:
        session = self._session
        yield Message(_WELCOME, topic="welcome")
        if session.has_pointed or session.has_put_down:
            yield self._pointed_at()
            yield from (message._replace(spoken="") for message in self._answer())
        else:
            yield from self._answer()
        if self._display.words:
            yield from self._for_a_listener()
        if session.notice:
            yield Message(session.notice, _STANDING, YELLOW, topic="notice")
        yield from self._win() if self._state.won else self._game_in_progress()

    def _pointed_at(self) -> Message:
        if self._session.has_put_down:
            return Message("Nothing is picked.")
        return Message(piles.pile_words(self._state, self._session.cursor.pile))

    def _answer(self) -> Iterator[Message]:
        """Yield the answer to the last key."""
        session = self._session
        if session.awaited:
            yield Message(session.awaited.value, _ANSWER)
        elif session.error:
            yield Message(sentence(session.error), _ANSWER, BOLD)
        elif hint := session.hint:
            spoken = f"Hint: {gist(hint.events)}, {hint.reason}. {sentence(to_press(hint.move))}"
            yield Message(hint_in_words(hint), _ANSWER, _GOOD_NEWS, spoken)
            source = hint_source(hint)
            yield Message(source, _STANDING, self._standing_style(), topic="hint", gist=source)
        elif session.picked:
            yield picked_message(self._table, _ANSWER)
        elif session.news:
            yield from self._news()

    def _news(self) -> Iterator[Message]:
        """Yield what the last key did. A win or a loss is greater news, and takes its row."""
        session, state = self._session, self._state
        has_greater_news = (
            state.won
            or (session.playback and self._shows_losing_move)
            or (session.notice and self._assessment.dead_end)
        )
        yield Message(sentence(session.news), None if has_greater_news else _ANSWER)
        if not session.playback:
            yield from map(Message, piles.changed_piles(session.before, state))
        elif not state.won:
            yield from map(Message, piles.uncovered(session.before, state, session.news))

    def _for_a_listener(self) -> Iterator[Message]:
        """Yield what a screen shows on the table and above it."""
        session, saved = self._session, self._session.saved
        yield Message("\n".join(self._board_in_words()), topic="page", gist=saved)
        # What the other games add is known later than the board.
        if not session.ledger.is_reading:
            words = f"{self._bankroll_in_words()}\n{self._daily_deal()}"
            yield Message(words, topic="ledger", gist=saved)
        if session.settings.in_terminal:
            words = "Played with help." if self._is_helped else ""
            yield Message(words, topic="help", gist=(saved, self._is_helped))

    def _win(self) -> Iterator[Message]:
        session, game, score = self._session, self._game, self._session.settings.score
        words = f"You won! {own_result(game, score=score)} N deals again, Q quits."
        spoken, gist = self._standing(), (session.saved, "won")
        if session.awaited or session.error or session.picked:
            yield Message(spoken, _STANDING, _GOOD_NEWS, topic="outlook", gist=gist)
            return
        yield Message(words, _ANSWER, _GOOD_NEWS, spoken, topic="outlook", gist=gist)
        if not session.thinking:
            par = par_in_words(game, self._assessment.par, score=score)
            spoken = f"{par}\n{self._streak()}" if session.saved.daily else par
            more = how_length_counts(game) if par else ""
            yield Message(par, _STANDING, spoken=spoken, topic="par", gist=session.saved, more=more)

    def _game_in_progress(self) -> Iterator[Message]:
        session, assessment = self._session, self._assessment
        words = _CAN_FINISH if assessment.can_finish else self._standing()
        row = _ANSWER if session.notice and assessment.dead_end else _STANDING
        message = Message(words, row, self._standing_style(), spoken="")
        if (outlook := self._settled_outlook(words)) is not None:
            message = message._replace(spoken=None, topic="outlook", gist=(session.saved, outlook))
        yield message
        if assessment.losing_move:
            yield self._losing_move()
        if session.cursor.showing:
            yield Message("Space or Enter picks a card, and then its place.", _ANSWER, spoken="")
        elif not self._state.moves:
            yield Message(self._daily_deal() or _HOW_TO_MOVE, _ANSWER, spoken="")

    def _settled_outlook(self, words: str) -> str | None:
        """Return the gist of how the game stands, or None while that is still being worked out."""
        assessment, is_thinking = self._assessment, self._session.thinking
        if assessment.can_finish:
            return words
        if not assessment.dead_end:
            return words if assessment.verdict or not is_thinking else None
        if assessment.still_pays:
            return None if is_thinking else "still pays"
        return "dead end" if assessment.losing_move is not None or not is_thinking else None

    def _standing(self) -> str:
        return standing(self._game, self._assessment, self._session.settings)

    def _standing_style(self) -> str:
        if self._assessment.can_finish:
            return _GOOD_NEWS
        if self._assessment.dead_end:
            return BOLD if self._assessment.still_pays else mixed(BOLD, RED)
        return DIM

    @property
    def _shows_losing_move(self) -> bool:
        """Whether the screen names it. One who plays on for money has heard of it once."""
        number = self._assessment.losing_move
        return bool(number) and (number == self._state.moves or not self._assessment.still_pays)

    def _losing_move(self) -> Message:
        """Return the message that names the losing move. It gives away no unseen card."""
        row, judged = _ANSWER if self._shows_losing_move else None, self._assessment.judged
        if judged is None:
            return Message(sentence(self._what_lost()), row, spoken="")
        words = f"{'Bad luck' if judged == 'bad luck' else 'A mistake'}: {self._what_lost()}."
        return Message(words, row, topic="cause", gist=self._assessment.check.loss)

    def _what_lost(self) -> str:
        assert self._assessment.losing_move
        return f"{played_in_cards(self._game, self._assessment.losing_move)} lost the game"

    def _daily_deal(self) -> str:
        """Return whose deal this is and, once the other games are read, how that day stands."""
        day, ledger = self._session.saved.daily, self._session.ledger
        if day is None:
            return ""
        if not ledger.is_read:
            return f"The daily deal for {day}."
        under_any_rules = ledger.record.daily(date.today()).results.get(day, "not-won")
        result = ledger.record.daily(date.today(), self._state.rules).results.get(day, "not-won")
        if result == "not-won" and under_any_rules != "not-won":
            return f"You won the daily deal for {day} under other rules. {self._streak()}"
        return f"The daily deal for {day} {DAY_IS[result]}. {self._streak()}"

    # For a screen reader.

    def questions(self) -> Questions:
        return usual_questions(
            game=lambda: [*self._board_in_words(), self._bankroll_in_words(), self._standing()],
            moves=lambda: piles.move_lines(self._state),
        )

    def _board_in_words(self) -> list[str]:
        figures = {name: value for name, value in self._figures().items() if name != "Bankroll"}
        return table_in_words(Table(position=self._state, figures=figures))

    def _bankroll_in_words(self) -> str:
        bankroll = self._table.figures.get("Bankroll")
        return f"Bankroll {bankroll}." if bankroll else ""

    # For a pipe.

    def greeting(self) -> str:
        return self._session.news or self._daily_deal()

    def reply(self) -> str:
        session = self._session
        if session.hint:
            return f"{hint_in_words(session.hint)} {hint_source(session.hint)}"
        return sentence(session.news) if session.was_asked_for_hint else ""

    def ending(self) -> str:
        session, assessment, game = self._session, self._assessment, self._game
        best, score = session.bests.get(self._state.rules), session.settings.score
        rows = [self._standing()]
        if assessment.losing_move:
            rows.append(f"No win remains after move {assessment.losing_move}.")
            rows += [sentence(self._what_lost()), self._mistake_or_luck()]
        if self._state.won:
            rows += [own_result(game, score=score), par_in_words(game, assessment.par, score=score)]
            rows.append(how_length_counts(game))
        text = board.board_text(self._state, self._display, best=best, day=session.saved.daily)
        words = "\n".join(f" {self._display.spell(row)}" for row in rows if row)
        return f"{text}\n\n{words}" if words else text

    def _mistake_or_luck(self) -> str:
        judged = self._assessment.judged
        if judged is None or judged == "bad luck":
            return "It was bad luck: nothing you had seen was clearly better."
        return f"It was a mistake, which gave up {percent(judged.chance_lost)} of the chance."

    def as_json(self) -> Mapping[str, object]:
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
