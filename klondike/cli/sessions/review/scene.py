"""What a player is told in the review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final

from klondike.advice.mistakes import Mistake
from klondike.advice.moments import Moment, moments_of
from klondike.advice.puzzles.puzzle import mistake_to_practise
from klondike.cli.keys import ENTER, ESCAPE, QUIT
from klondike.cli.phrases.account import account_in_words, curve_of
from klondike.cli.phrases.moves import in_cards, move_in_brief, move_in_words
from klondike.cli.phrases.results import ending, par_in_words
from klondike.cli.phrases.review import headline, is_down_to_luck, mistakes_counted, moment_in_words
from klondike.cli.render import piles
from klondike.cli.render.board import figures
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    Button,
    Display,
    Span,
    mixed,
)
from klondike.cli.render.theme import Faces, Mark, Marking, keys_of, move_marks
from klondike.cli.scene import Message, Questions, Scene, Table, Timeline
from klondike.cli.sessions.parts import lesson_faces, table_in_words, usual_questions
from klondike.cli.sessions.review.help import KIND_NAMES, SIGNS
from klondike.engine.game import played_step
from klondike.events.types import Drew, Moved, Recycled
from klondike.formats.english import counted, sentence
from klondike.values.cards import DECK, KING
from klondike.values.state import State

if TYPE_CHECKING:
    from klondike.cli.sessions.review.session import ReviewSession

#: The rows below the table.
_COMMENT_ROW: Final = 0
_SUMMARY_ROW: Final = 2
_WELCOME: Final = (
    "The review. F and B go forward and back, and ] to the next key moment.\n"
    "G reads the game, ? the keys, and Q leaves."
)


class ReviewScene(Scene):
    """A position of the game, with its graph and what is to be said of the move there."""

    message_rows = 3

    def __init__(self, session: ReviewSession, display: Display) -> None:
        self._session, self._display = session, display
        self._review, self._position = session.review, session.position
        self._moment, self._walk = session.moment, session.walk
        self._moments = moments_of(session.review)
        self._curve = curve_of(session.review, score=display.score)
        self._state = self._state_shown()
        self._back_key, self._forward_key = "←→" if display.unicode else "BF"
        # A window that is too narrow for every button leaves these out, in this order.
        self.droppable_buttons = ["L", "C", "P", "+ -", self._back_key, self._forward_key, "R"]
        self.steady_buttons = [self._back_key, self._forward_key, "Y", "[ ]"]
        if not session.autoplay:
            self.droppable_buttons.insert(0, "A")

    @property
    def _coming_moment(self) -> Moment | None:
        """The next move's key moment, such as a mistake, or None if that move is ordinary."""
        return self._moment if self._moment and self._moment.position == self._position else None

    def _state_shown(self) -> State:
        """Return the state to draw, which may belong to a line that was taken back."""
        if self._walk and self._walk.step:
            return self._walk.lost_state
        if moment := self._coming_moment:
            return moment.game.state_at(moment.move - 1)
        return self._session.shown_game.state_at(self._position)

    @property
    def _is_line_taken_back(self) -> bool:
        """Whether the state that is drawn came only in a line that the player took back."""
        return self._state != self._session.shown_game.state_at(self._position)

    # The table and the time line.

    def table(self) -> Table:
        """Return the position shown, with a note if it is a better line or reveals hidden cards."""
        session, note = self._session, None
        if session.in_better_line:
            note = Span("Better line, not the game", BOLD)
        elif self._is_line_taken_back:
            note = Span("A line that you took back", BOLD)
        elif session.showing_cards:
            note = Span("Hidden cards shown", DIM)
        return Table(
            position=self._state,
            figures=figures(self._state, self._display, day=session.saved.daily),
            marks=self._marks(),
            faces=self._faces(),
            note=note,
            is_game=not (session.in_better_line or self._is_line_taken_back),
        )

    def _marks(self) -> list[Marking]:
        """Return the highlights for the position shown.

        Before a key moment, they show the move played and the better move. At the start of a better
        line, they show its first move. Elsewhere they show the cards that moved last. There are
        none while a loss is explained.
        """
        session, game, position = self._session, self._session.shown_game, self._position
        if self._walk:
            return []
        if session.in_better_line and position == session.first:
            return move_marks(game.events_of(position + 1)[0], Mark.HINTED)
        if moment := self._coming_moment:
            marks = move_marks(moment.game.events_of(moment.move)[0], Mark.LOSING)
            if moment.better_line:
                marks += move_marks(moment.better_line[0].events[0], Mark.HINTED)
            return marks
        match game.events_of(position)[0] if position else None:
            case Moved(_, target, cards):
                return [Marking(keys_of(target, cards[0]), Mark.PICKED, len(cards))]
            case Drew():
                return [Marking("w", Mark.PICKED)]
            case Recycled():
                return [Marking("d", Mark.PICKED)]
        return []

    def _faces(self) -> Faces | None:
        """Return the hidden cards to show by name, each with any highlight, or None for none.

        Every card is shown after the C key, and while a loss is explained. A lesson that is about
        the stock shows the stock's cards that the player had seen.
        """
        if self._walk and self._walk.step:
            return self._walk.faces()
        if self._session.showing_cards:
            return dict.fromkeys(DECK)
        mistake = self._coming_moment.finding if self._coming_moment else None
        return lesson_faces(mistake) if isinstance(mistake, Mistake) else None

    def timeline(self) -> Timeline:
        """Return the chances and key moments of the game, for the graph and the list of moves."""
        session = self._session
        # Sort the most serious moments last. Where several share a cell of the graph, the last
        # one's sign is shown.
        moments = sorted(self._moments, key=lambda moment: list(SIGNS).index(moment.kind))
        return Timeline(
            game_moves=session.saved.game.state.moves,
            curve=self._curve,
            signs={moment.position + 1: SIGNS[moment.kind] for moment in moments},
            shown=self._position,
            first=session.first,
            last=session.last,
            is_better_line=session.in_better_line,
            in_game=session.line_moment.position if session.line_moment else self._position,
            label=self._worth(brief=True),
            move_name=self._move_name,
            may_hide_graph=self._walk is not None,
        )

    def _worth(self, *, brief: bool) -> str:
        """Return the graph's figure here, such as "40%", or "40% to 10%" before a mistake."""
        curve = self._curve
        if self._walk and self._walk.step:
            # The chance is by the cards that had been seen, so it would seem to deny the reason.
            return "Really lost"
        if self._session.in_better_line or self._position >= len(curve.values):
            return ""
        values = [curve.values[self._position]]
        mistake = self._coming_moment.finding if self._coming_moment else None
        if isinstance(mistake, Mistake) and mistake.grade != "hindsight":
            if curve.money_rules:
                values.append(values[0] - (mistake.dollars_lost or 0))
            else:
                values = [mistake.best_chance, mistake.chance]
        return " to ".join(curve.figure(value, brief=brief) for value in values)

    def _move_name(self, number: int) -> str:
        """Return a short name for the list of moves, such as "draw 6C" or "9C onto TD"."""
        game = self._session.shown_game
        if number == 0:
            return "the deal"
        events = game.events_of(number)
        match events[0]:
            case Drew(cards):
                return f"draw {cards[-1]}"
            case Recycled():
                return "turn over"
            case Moved(cards=cards) if cards[0].rank != KING:
                # A king is left out, because "KS to an empty column" is too long for the list.
                return in_cards([played_step(game, number)])
        return move_in_brief(events)

    def buttons(self) -> Sequence[Button]:
        """Return the keys that are of use at this position."""
        session, review, green = self._session, self._review, mixed(BOLD, GREEN)
        walk, moment = self._walk, self._moment
        is_off_game = session.in_better_line or walk is not None
        has_better_line = moment and moment.better_line and not session.autoplay
        has_loss = review.outlook == "unwinnable" or (moment and moment.taken_back)
        offers = [
            (Button("Y", "next", "y", green), walk and not walk.is_at_end),
            (Button(self._back_key, "prev", "left"), True),
            (Button(self._forward_key, "step", "right"), True),
            (Button("[ ]", "moments", "]"), self._moments and not is_off_game),
            (Button("Enter", "better line", ENTER, green, short_name="better"), has_better_line),
            (Button("R", "retry", "r"), moment and mistake_to_practise(moment)),
            (Button("Esc", "back", ESCAPE, green), is_off_game),
            (Button("L", "loss", "l"), review.losing_move and not is_off_game),
            (Button("Y", "why", "y"), has_loss and not is_off_game),
            (Button("C", "cards", "c"), not walk),
            (Button("A", "stop" if session.autoplay else "autoplay", "a"), not walk),
            (Button("+ -", "speed"), session.autoplay),
            (
                Button("P", "play on", "p", closes_screen=True),
                not (session.autoplay or walk or self._state.won or self._is_line_taken_back),
            ),
            (Button("?", "help", "?"), True),
            (Button("Q", "close" if session.in_play else "quit", QUIT, closes_screen=True), True),
        ]
        return [button for button, is_offered in offers if is_offered]

    # The messages.

    def messages(self) -> Iterator[Message]:
        """Yield the comment on this position, and then the summary of the whole game.

        A screen reader also gets a welcome, and the whole table when hidden cards are revealed. It
        says a message that has a `topic` again only when the message's `version` changes.
        """
        session = self._session
        yield Message(_WELCOME, topic="page", version=session)
        yield from self._comment()
        if self._display.words:
            cards = "\n".join(self._board_in_words()) if session.showing_cards else ""
            yield Message(cards, topic="cards", version=session.showing_cards)
        row = None if self._walk else _SUMMARY_ROW
        text = self._summary()
        # A screen reader says the summary only once its main finding is known.
        if self._review.first_try or session.in_better_line:
            yield Message(text, row, DIM, topic="summary", version=(session, text))
        else:
            yield Message(text, row, DIM, spoken="")

    def _comment(self) -> Iterator[Message]:
        """Yield the comment on this position, which is the first of these that applies.

        It says why the last key was refused, the account if the review has just opened, why the
        game is lost if the player asked, what is wrong with the next move if that is a key moment,
        or what the last move was.
        """
        session = self._session
        if session.error:
            yield Message(sentence(session.error), _COMMENT_ROW, BOLD)
        elif self._shows_account and self._review.account:
            words = account_in_words(self._review, score=self._display.score)
            spoken = words if session.is_opening else f"Move 0 of {session.last}. {words}"
            yield Message(words, _COMMENT_ROW, spoken=spoken)
        elif session.is_opening:
            yield Message("Working out what luck and your choices did...", _COMMENT_ROW, spoken="")
        elif self._walk:
            yield Message(self._walk.words() or self._why_no_reason(), _COMMENT_ROW)
        elif moment := self._coming_moment:
            words = moment_in_words(self._review, moment, score=self._display.score)
            spoken = f"Before move {moment.move}. {words}\nEnter or I steps into the better line."
            yield Message(words, _COMMENT_ROW, spoken=spoken, label_style=SIGNS[moment.kind].style)
        else:
            words = self._last_move()
            place = "Better line, move" if session.in_better_line else "Move"
            yield Message(
                words, _COMMENT_ROW, spoken=f"{place} {self._position} of {session.last}. {words}"
            )
            if worth := self._worth(brief=False):
                yield Message(f"{self._curve.title} {worth}.")

    @property
    def _shows_account(self) -> bool:
        """Whether the account is due: on opening, and at the deal if nothing else is to be said."""
        session = self._session
        has_other_news = self._walk or self._moment or session.in_better_line
        return session.is_opening or (self._position == 0 and not has_other_news)

    def _why_no_reason(self) -> str:
        """Return a sentence for a player who asks why the game is lost, when no reason is known."""
        if self._session.has_work:
            return "Working out why the game is lost..."
        if self._walk and self._walk.subject.analysis.verdict == "unwinnable":
            return "The game is lost, but the solver found no short reason for it."
        return "Could not tell whether the game is lost."

    def _last_move(self) -> str:
        """Return a sentence on the move that led here, or on the end of the game."""
        session, score = self._session, self._display.score
        if session.line_moment and self._position == session.first:
            return f"The better line starts here, with {in_cards(session.line_moment.better_line)}."
        words = move_in_words(session.shown_game, self._position, score=score)
        if self._moment:
            return f"{words}: {KIND_NAMES[self._moment.kind]}."
        is_last_move = self._position > 0 and self._position == session.last
        if is_last_move and not session.in_better_line:
            return ending(session.saved, score=score)
        return sentence(words)

    def _summary(self) -> str:
        """Return the finding on the whole game, or on the better line, in one row."""
        session, review, game = self._session, self._review, self._session.saved.game
        if session.in_better_line and session.shown_game.state.won:
            moves = counted(session.last - session.first, "move")
            return f"This line wins in {moves}. Esc goes back."
        if session.in_better_line:
            return "This line stops where the next card was still hidden. Esc goes back."
        if session.has_work and review.outlook != "winnable" and review.losing_move is None:
            return "Looking for a losing move..."
        is_at_win = game.state.won and self._position == session.last
        if is_at_win and (par := par_in_words(game, review.best_score, score=self._display.score)):
            return par
        if review.first_try is None:
            return f"{headline(review)}. Still looking at each move..."
        cause = ", by a mistake" if review.loss == "mistake" else ""
        if is_down_to_luck(review):
            cause = ", by bad luck"
        return f"{headline(review)}{cause}. {self._count_of_moments()}".rstrip()

    def _count_of_moments(self) -> str:
        """Return a sentence that counts the key moments, briefly if they are of many kinds.

        If the deal was lost from the start and there are none, it offers the Y key instead.
        """
        review, moments = self._review, self._moments
        if review.loss == "deal" and not moments:
            return "Y says why."
        if any(moment.kind in ("costly", "taken back") for moment in moments):
            return f"] goes through {counted(len(moments), 'key moment')}."
        if not review.game.state.moves:
            return ""
        words = mistakes_counted(review)
        is_only_mistakes = review.mistakes and not review.inaccuracies
        return sentence(f"{words} in all" if is_only_mistakes else words)

    # For a screen reader.

    def questions(self) -> Questions:
        """Return a screen reader's keys: G for the game, M for the moves, and each pile's key."""
        return {
            **usual_questions(
                game=lambda: [*self._board_in_words(), self._summary()],
                moves=lambda: piles.move_lines(self._state),
            ),
            **{key: partial(self._pile_in_words, key) for key in "1234567wd"},
        }

    def _board_in_words(self) -> list[str]:
        return table_in_words(self.table())

    def _pile_in_words(self, key: str) -> list[str]:
        return [piles.pile_words(self._state, key, faces=self._faces())]
