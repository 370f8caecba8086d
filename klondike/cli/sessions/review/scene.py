"""What a player is told in the review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final

from klondike.advice.review import Moment
from klondike.cli.keys import ENTER, ESCAPE, QUIT
from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.moves import in_cards, move_in_brief, move_in_words
from klondike.cli.phrases.results import ending, par_in_words
from klondike.cli.phrases.review import headline, mistakes_counted, moment_in_words
from klondike.cli.phrases.text import counted, sentence
from klondike.cli.render import piles
from klondike.cli.render.board import figures
from klondike.cli.render.display import (
    BOLD,
    CARD_NAME,
    DIM,
    GREEN,
    RED,
    YELLOW,
    Button,
    Display,
    Span,
    Spans,
    mixed,
)
from klondike.cli.render.theme import Faces, Mark, Marking, keys_of, move_marks
from klondike.cli.scene import Message, Questions, Scene, Table, Timeline
from klondike.cli.sessions.parts import Help, table_in_words, usual_questions, way_back
from klondike.engine.game import step_of
from klondike.events.log import move_of
from klondike.events.types import Drew, Moved, Recycled
from klondike.values.cards import DECK, KING

if TYPE_CHECKING:
    from klondike.cli.sessions.review.session import ReviewSession

#: The sign of each kind of key moment, with the gravest last.
_SIGNS: Final = {
    "costly": Span("~", BOLD),
    "mistake": Span("?", mixed(BOLD, YELLOW)),
    "losing": Span("X", mixed(BOLD, RED)),
}
_KIND_NAMES: Final = {
    "costly": "a costly move",
    "mistake": "a mistake",
    "losing": "the losing move",
}
#: The rows below the table.
_COMMENT_ROW: Final = 0
_SUMMARY_ROW: Final = 1
#: What the summary adds for each cause of a loss.
_CAUSES: Final = {"mistake": ", by a mistake", "bad luck": ", by bad luck"}
_WELCOME: Final = (
    "The review. F and B go forward and back, and ] to the next key moment.\n"
    "G reads the game, ? the keys, and Q leaves."
)


class ReviewScene(Scene):
    """A position of the game, with its graph and what is to be said of the move there."""

    def __init__(self, session: ReviewSession, display: Display) -> None:
        self._session, self._display = session, display
        self._review, self._position = session.review, session.position
        self._state = session.shown_game.state_at(session.position)
        self._moment = session.moment
        self._step_keys = "← →" if display.unicode else "B F"
        # A window that is too narrow for every button leaves these out, in this order.
        self.droppable_buttons = ["L", self._step_keys, "C", "P"]
        if not session.autoplay:
            self.droppable_buttons.insert(0, "A")

    @property
    def _coming_moment(self) -> Moment | None:
        """The next move's key moment, such as a mistake, or None if that move is ordinary."""
        return self._moment if self._moment and self._moment.move > self._position else None

    # The table and the time line.

    def table(self) -> Table:
        """Return the position shown, with a note if it is a better line or reveals hidden cards."""
        session, note = self._session, None
        if session.in_better_line:
            note = Span("Better line, not the game", BOLD)
        elif session.showing_cards:
            note = Span("Hidden cards shown", DIM)
        return Table(
            position=self._state,
            figures=figures(self._state, self._display, day=session.saved.daily),
            marks=self._marks(),
            faces=self._faces(),
            note=note,
            is_game=not session.in_better_line,
            may_crowd=True,
        )

    def _marks(self) -> list[Marking]:
        """Return the highlights for the position shown.

        Before a key moment, they show the move played and the better move. At the start of a better
        line, they show its first move. Elsewhere they show the cards that moved last. There are
        none while a loss is explained.
        """
        session, game, position = self._session, self._session.shown_game, self._position
        if session.showing_why:
            return []
        if session.in_better_line and position == session.first:
            return move_marks(game.events_of(position + 1)[0], Mark.HINTED)
        if moment := self._coming_moment:
            played, better = game.events_of(moment.move)[0], moment.better_line[0].events[0]
            return [*move_marks(played, Mark.LOSING), *move_marks(better, Mark.HINTED)]
        match game.events_of(position)[0] if position else None:
            case Moved(_, target, cards):
                return [Marking(keys_of(target, cards[0]), Mark.PICKED, len(cards))]
            case Drew():
                return [Marking("w", Mark.PICKED)]
            case Recycled():
                return [Marking("d", Mark.PICKED)]
        return []

    def _faces(self) -> Faces | None:
        """Return every card with its highlight if hidden cards are revealed, or else None.

        Every card is revealed after the C key, and while a loss is explained. The explanation
        highlights the cards that are stuck or needed, and dims those that it does not mention.
        """
        session, why = self._session, self._session.why
        if session.showing_why and why:
            faces: dict[str, Mark | None] = dict.fromkeys(DECK, Mark.DIMMED)
            for mention in CARD_NAME.finditer(why.text):
                faces[mention.group()] = None
            faces.update(dict.fromkeys(why.needs, Mark.NEEDED))
            faces.update(dict.fromkeys(why.cards, Mark.STUCK))
            return {card: faces[card] for card in DECK}
        return dict.fromkeys(DECK) if session.showing_cards else None

    def timeline(self) -> Timeline:
        """Return the chances and key moments of the game, for the graph and the list of moves."""
        session = self._session
        # Sort the most serious moments last. Where several share a cell of the graph, the last
        # one's sign is shown.
        moments = sorted(self._review.moments, key=lambda moment: list(_SIGNS).index(moment.kind))
        return Timeline(
            chances=self._review.chances,
            signs={moment.move: _SIGNS[moment.kind] for moment in moments},
            shown=self._position,
            first=session.first,
            last=session.last,
            is_better_line=session.in_better_line,
            label=self._chance(brief=True),
            move_name=self._move_name,
            may_hide_graph=session.showing_why,
        )

    def _chance(self, *, brief: bool) -> str:
        """Return the chance of winning here, such as "40%", or "40% to 10%" before a mistake."""
        if self._session.in_better_line:
            return ""
        if mistake := self._review.mistake_at(self._position + 1):
            before, after = mistake.best_chance, mistake.chance
            return f"{percent(before, brief=brief)} to {percent(after, brief=brief)}"
        chance = self._review.chances[self._position]
        return "" if chance is None else percent(chance, brief=brief)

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
                return in_cards([step_of(game.state_at(number - 1), move_of(events[0]))])
        return move_in_brief(events)

    def buttons(self) -> Sequence[Button]:
        """Return the keys that are of use at this position."""
        session, review, green = self._session, self._review, mixed(BOLD, GREEN)
        is_off_game = session.in_better_line or session.showing_why
        offers = [
            (Button(self._step_keys, "step", "right"), not session.showing_why),
            (Button("[ ]", "moments", "]"), review.moments and not is_off_game),
            (Button("Enter", "better line", ENTER, green), self._moment and not session.autoplay),
            (Button("Esc", "back", ESCAPE, green), is_off_game),
            (Button("L", "loss", "l"), review.losing_move and not is_off_game),
            (Button("Y", "why", "y"), review.outlook == "unwinnable" and not is_off_game),
            (Button("C", "cards", "c"), not session.showing_why),
            (Button("A", "stop" if session.autoplay else "autoplay", "a"), not session.showing_why),
            (Button("+ -", "speed"), session.autoplay),
            (
                Button("P", "play on", "p", closes_screen=True),
                not (session.autoplay or self._state.won),
            ),
            (Button("?", "help", "?"), True),
            (Button("Q", "close" if session.in_play else "quit", QUIT, closes_screen=True), True),
        ]
        return [button for button, is_offered in offers if is_offered]

    def legend(self) -> Spans:
        """Return a legend for the stuck and needed cards' highlights, while a loss is explained."""
        why = self._session.why
        if not (self._session.showing_why and why):
            return ()
        legend = [Span("!stuck!", mixed(BOLD, RED)), Span("  ")]
        if why.needs:
            legend += [Span(">needed<", mixed(BOLD, YELLOW)), Span("  ")]
        return [*legend, Span("  ")]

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
        row = None if session.showing_why else _SUMMARY_ROW
        text = self._summary()
        # A screen reader says the summary only once its main finding is known.
        is_known = self._review.loss or self._review.outlook == "winnable" or not session.has_work
        if is_known or session.in_better_line:
            yield Message(text, row, DIM, topic="summary", version=(session, text))
        else:
            yield Message(text, row, DIM, spoken="")

    def _comment(self) -> Iterator[Message]:
        """Yield the comment on this position, which is the first of these that applies.

        It says why the last key was refused, why the game is lost if the player asked, what is
        wrong with the next move if that is a key moment, or what the last move was.
        """
        session = self._session
        if session.error:
            yield Message(sentence(session.error), _COMMENT_ROW, BOLD)
        elif session.showing_why:
            yield Message(self._why(), _COMMENT_ROW)
        elif moment := self._coming_moment:
            words = moment_in_words(
                session.shown_game, self._review, moment, score=self._display.score
            )
            spoken = f"Before move {moment.move}. {words}\nEnter or I steps into the better line."
            yield Message(words, _COMMENT_ROW, spoken=spoken, label_style=_SIGNS[moment.kind].style)
        else:
            words = self._last_move()
            place = "Better line, move" if session.in_better_line else "Move"
            yield Message(
                words, _COMMENT_ROW, spoken=f"{place} {self._position} of {session.last}. {words}"
            )
            if chance := self._chance(brief=False):
                yield Message(f"Chance {chance}.")

    def _why(self) -> str:
        """Return the reason why the game is lost, or a sentence on why there is none to give."""
        if why := self._session.why:
            return why.text
        if self._session.has_work:
            return "Working out why the game is lost..."
        if self._review.outlook == "unwinnable":
            return "The game is lost, but the solver found no short reason for it."
        return "Could not tell whether the game is lost."

    def _last_move(self) -> str:
        """Return a sentence on the move that led here, or on the end of the game."""
        session, score = self._session, self._display.score
        if session.line_moment and self._position == session.first:
            return f"The better line starts here, with {in_cards(session.line_moment.better_line)}."
        words = move_in_words(session.shown_game, self._position, score=score)
        if self._moment:
            return f"{words}: {_KIND_NAMES[self._moment.kind]}."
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
        if game.state.won and review.par and self._position == session.last:
            return par_in_words(game, review.par, score=self._display.score)
        cause = _CAUSES.get(review.loss or "", "")
        rest = "Still looking at each move..." if session.has_work else self._count_of_moments()
        return f"{headline(game, review)}{cause}. {rest}"

    def _count_of_moments(self) -> str:
        """Return a sentence that counts the mistakes and the costly moves.

        If the deal was lost from the start and no move was costly, it also offers the Y key.
        """
        review, mistakes = self._review, mistakes_counted(self._review)
        if costly := sum(moment.kind == "costly" for moment in review.moments):
            return sentence(f"{mistakes}, and {counted(costly, 'costly move')}")
        words = sentence(f"{mistakes} in all" if review.mistakes else mistakes)
        return f"{words} Y says why." if review.loss == "deal" else words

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
        return table_in_words(self.table(), reveal=self._faces() is not None)

    def _pile_in_words(self, key: str) -> list[str]:
        return [piles.pile_words(self._state, key, reveal=self._faces() is not None)]


def help_page(display: Display) -> Help:
    """Return the review's help: what the graph and the signs mean, and the keys."""
    arrows = "←  →" if display.unicode else "Arrows"
    if display.words:
        arrows = "Left Right"
    about = [
        "The graph is the chance of winning from the cards seen so far. A",
        "mistake gave up a clear share of it. A move that lost is bad luck",
        "if nothing in view was clearly better.",
    ]
    signs = [
        *(_SIGNS["mistake"], Span(" a mistake   ")),
        *(_SIGNS["losing"], Span(" the losing move   ")),
        *(_SIGNS["costly"], Span(" a costly move")),
    ]
    marks = Span("On the cards, x is the move that was played and * the better one.")
    return Help(
        title=["The review"],
        about=about,
        keys=[
            (arrows, "a move back or forward (so do B and F, or Space)"),
            ("Up Down", "ten moves back or forward"),
            ("S  E", "the start; the end"),
            ("[  ]", "the key moment before; the next one"),
            ("L", "just before the losing move"),
            ("Enter", "step into the better line (so does I); Esc comes back"),
            ("Y", "why the game is lost, with every card face up"),
            ("C", "show the hidden cards, or hide them again"),
            ("A", "autoplay; + is faster and - slower"),
            ("P", "play on from here, which counts as help"),
            ("Mouse", "click or drag on the graph, or click a move in the list"),
            ("Q", "leave the review"),
        ],
        footer=[[], signs, [marks], [], way_back("the review")],
        spoken_about=" ".join(about).replace("The graph is the", "Each move has its"),
        screen_reader_keys=[("1-7, W or D", "read that pile")],
    )
