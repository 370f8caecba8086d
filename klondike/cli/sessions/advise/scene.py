"""The `advise` screen, which mirrors a game played elsewhere. It names no card not yet seen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Final

from klondike.advice.adviser import Advice
from klondike.cli.phrases.advice import advice_json, instructions_for, line_in_brief, prospects
from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.moves import pile_name
from klondike.cli.render import piles
from klondike.cli.render.display import BOLD, CARD_NAME, DIM, GREEN, RED, Button, Display, mixed
from klondike.cli.render.speech import RANK_NAMES
from klondike.cli.render.theme import Mark, Marking, keys_of, move_marks
from klondike.cli.scene import Message, Questions, Scene, Table
from klondike.cli.sessions.help import MOVE_KEYS, Help
from klondike.cli.sessions.parts import (
    QUIT_BUTTON,
    picked_marks,
    picked_message,
    table_in_words,
    usual_questions,
)
from klondike.engine.decide import decide
from klondike.formats.english import sentence
from klondike.values.moves import WASTE
from klondike.values.state import Column, Position

if TYPE_CHECKING:
    from klondike.cli.sessions.advise.session import AdviceSession

#: The key that plays the advised move. In a terminal, Enter and Space do so too.
AGREE: Final = "y"
#: The key that takes back what was typed last. In a terminal, Backspace does so too.
ERASE: Final = "x"
#: What is typed, and shown, for a card that has not been seen.
UNKNOWN: Final = "?"

#: The rows below the table: what the last key did, what to do next, and more about that.
_ACTION_ROW: Final = 0
_NEXT_ROW: Final = 1
_DETAIL_ROW: Final = 2
_GO_AHEAD: Final = mixed(BOLD, GREEN)
_ALARM: Final = mixed(BOLD, RED)
_WON: Final = "You won! N follows another game, Q quits."
_WAY_OUT: Final = "Z finds how far to go back."
_WELCOME: Final = (
    "Following your game. Enter or Y plays the advised move.\n"
    "G reads the game, M the legal moves, and ? the keys."
)
_PLAY_IT: Final = Button("Enter", "Play it", AGREE)
_MOVE_BUTTONS: Final = (
    Button("1-7 W D", "Other"),
    Button("U", "Undo", "u"),
    Button("Z", "Go back", "z"),
    Button("Bksp", "Erase", ERASE),
    Button("?", "Help", "?"),
    QUIT_BUTTON,
)
_CARD_BUTTONS: Final = (
    Button("A 2-9 T J Q K", "Rank"),
    Button("C D H S", "Suit"),
    Button("Bksp", "Erase", ERASE),
    Button("Q Q", "Quit"),
)


class AdviceScene(Scene):
    """The player's game as typed so far, with a request for a card or with advice below it."""

    message_rows = 3

    def __init__(self, session: AdviceSession, display: Display) -> None:
        self._session, self._display = session, display
        self._game, self._state = session.game, session.game.state
        self._advice = session.advice

    # The table.

    def table(self) -> Table:
        """Return the cards and figures to draw. No card can be moved while one is asked for."""
        game, state = self._game, self._state
        figures = {
            "Draw": state.draw,
            "Stock": len(state.stock),
            "Turns left": state.recycles_left,
            "Not seen": len(game.unknown),
        }
        return Table(
            position=state,
            title="Your game",
            figures={name: str(value) for name, value in figures.items() if value is not None},
            marks=self._marks(),
            takes_moves=not game.asked,
            picked=self._session.picked,
            unknown=game.unknown,
            with_gaps=self._with_gaps(),
        )

    def _with_gaps(self) -> Position:
        """Return the position to draw, which leaves out face-up cards that are yet to be typed."""
        game, state, unknown = self._game, self._state, self._game.unknown
        columns = [
            column if unknown.isdisjoint(column.up) else Column(column.down, ())
            for column in state.columns
        ]
        if game.asked and game.asked.pile == WASTE:
            # While a draw is being typed in, only the cards named so far from that draw are shown.
            waste = [card for card, pile in game.shown if pile == WASTE and card not in unknown]
        else:
            # Otherwise the waste is shown from its top card down to the first unknown one.
            known_from_top = takewhile(lambda card: card not in unknown, reversed(state.waste))
            waste = list(known_from_top)[::-1]
        piles = tuple(columns), state.stock, tuple(waste), state.foundations
        return Position(None, *piles, rules=state.rules, recycles=state.recycles)

    def _marks(self) -> list[Marking]:
        """Return highlights for the card that is asked for, the picked card or the advised move."""
        if asked := self._game.asked:
            return [Marking(keys_of(asked.pile, asked.card), Mark.PICKED)]
        if self._session.picked:
            return picked_marks(self._state, self._session.picked)
        if self._advice and self._advice.moves:
            first_event = decide(self._state, self._advice.moves[0])[0]
            return move_marks(first_event, Mark.HINTED)
        return []

    def buttons(self) -> Sequence[Button]:
        """Return the keys for typing a card while one is asked for, and otherwise for moves."""
        if self._game.asked:
            return _CARD_BUTTONS
        has_no_move = self._advice and not self._advice.moves
        return _MOVE_BUTTONS if has_no_move else (_PLAY_IT, *_MOVE_BUTTONS)

    # The messages.

    def messages(self) -> Iterator[Message]:
        """Yield any error, what the last key did, and what the player should do next."""
        session = self._session
        yield Message(_WELCOME, topic="welcome")
        if session.error:
            yield Message(sentence(session.error), _ACTION_ROW, _ALARM)
        yield Message(
            sentence(self._last_action()),
            _ACTION_ROW,
            BOLD if session.moves_to_undo else DIM,
            spoken=self._spoken_last_action(),
            topic="action",
            version=self._progress(),
        )
        if self._display.words:
            # A screen reader says the board once in each game, and again after Z has gone back.
            board = "\n".join(table_in_words(self.table()))
            yield Message(board if self._game.is_begun else "", topic="page", version=session.saved)
            yield Message(board if session.moves_to_undo else "")
        if self._game.asked or session.picked:
            # A screen reader skips advice that repeats the last message on this topic. An empty
            # message in between makes it say the advice again once the card or the pick is done.
            yield Message("", topic="advice")
        yield from self._what_next()

    def _progress(self) -> object:
        """Return a value that changes with each new card or move, so a message is said anew."""
        return self._session.saved, self._state.moves, self._game.unknown, self._session.last_action

    def _last_action(self) -> str:
        """Describe what the last key did, with ? in place of each card not yet typed.

        Before anything has been typed, return a tip on how to start.
        """
        game, action = self._game, self._session.last_action
        if not game.is_begun and not action:
            return "for a game already under way, press B to type its board"

        def hide_if_unknown(match: re.Match[str]) -> str:
            card = match.group()
            return UNKNOWN if card in game.unknown else card

        action = CARD_NAME.sub(hide_if_unknown, action)
        if game.asked and UNKNOWN in action:
            # The next row asks which card it was, so "Drew ?" would add nothing and is left out.
            return ""
        return action

    def _spoken_last_action(self) -> str:
        """Return what the last key did, for a screen reader.

        Before the first move, while the deal is being typed in, return the card that was typed
        last.
        """
        if action := self._last_action():
            # A comma after each ? that more words follow makes a pause: "Drew ?, ?, 7H".
            with_pauses = re.sub(r"\?(?= [?\w])", "?,", action)
            return sentence(with_pauses.replace(UNKNOWN, piles.UNKNOWN_CARD))
        if self._game.named and not self._state.moves:
            last_card_typed = list(self._game.named)[-1]
            return sentence(last_card_typed)
        return ""

    def _what_next(self) -> list[Message]:
        """Return the messages on what to do next: name a card, finish a move or follow advice.

        After a win, or while the advice is being worked out, the message says that instead.
        """
        session = self._session
        if self._game.asked:
            return self._card_request_messages()
        if self._state.won:
            return [Message(_WON, _NEXT_ROW, _GO_AHEAD, topic="advice", version=self._progress())]
        if session.picked:
            return [picked_message(self.table(), _NEXT_ROW, _GO_AHEAD)]
        if self._advice is None:
            words = "Looking for the last good position..." if session.rewinding else "Thinking..."
            return [Message(words, _NEXT_ROW, _GO_AHEAD, spoken="")]
        move, outlook = self._advice_messages(self._advice)
        return [
            move._replace(row=_NEXT_ROW, topic="advice", version=self._progress()),
            outlook._replace(row=_DETAIL_ROW, topic="prospects", version=outlook.whole),
        ]

    def _card_request_messages(self) -> list[Message]:
        """Return the request for a card, with the rank typed so far, and how to type a card."""
        rank, question = self._session.rank, self._question()
        if self._game.can_skip:
            how = "The last is the one on top. Type ? for one that you cannot see."
        else:
            how = "Type its rank and suit: 7h is the seven of hearts, tc the ten of clubs."
        spoken = question
        if rank:
            # A screen reader says the rank back. "1" is not in `RANK_NAMES`, since it may be an ace
            # or the start of "10".
            spoken = f"{RANK_NAMES.get(rank, 'ace, or ten with 0')}."
        if rank == "Q":
            spoken += " Q again quits."
        return [
            Message(f"{question} {rank}_", _NEXT_ROW, _GO_AHEAD, spoken),
            Message(how, _DETAIL_ROW, topic=how),
        ]

    def _question(self) -> str:
        """Return the question that asks the player for a card that has come into view."""
        assert self._game.asked
        card, pile = self._game.asked
        if pile != WASTE:
            verb = "turned up" if self._state.moves else "shows"
            return f"Which card {verb} in {pile_name(pile)}?"
        drawn = [shown.card for shown in self._game.shown if shown.pile == WASTE]
        if len(drawn) > 1:
            return f"Which is card {drawn.index(card) + 1} of the {len(drawn)} drawn?"
        return "Which card is on top of the waste?"

    def _advice_messages(self, advice: Advice) -> tuple[Message, Message]:
        """Return two messages: the advised move, and the chance of winning after it.

        If no move is advised, they give the outlook and how to go back.
        """
        is_lost = advice.chance == 0
        if not advice.moves:
            outlook = Message(prospects(advice), style=_ALARM if is_lost else _GO_AHEAD)
            return outlook, Message(_WAY_OUT)
        now, *later = instructions_for(self._game.known, advice.moves)
        move = Message(sentence(now.words), style=BOLD if is_lost else _GO_AHEAD)
        if later:
            move = move._replace(more=f"Then {later[0].words}{'...' if len(later) > 1 else '.'}")
        outlook = Message(prospects(advice), style=_ALARM if is_lost else "")
        if advice.verdict == "unwinnable":
            outlook = outlook._replace(text=f"No win is left, only some score. {_WAY_OUT}")
        elif advice.others:
            other = advice.others[0]
            line = line_in_brief(self._game.known, other.moves, most=2)
            outlook = outlook._replace(more=f"Next best: {line} ({percent(other.chance)}).")
        return move, outlook

    # For a screen reader.

    def questions(self) -> Questions:
        """Return a screen reader's keys: G for the game, M for the moves and H for the advice."""
        is_asking = bool(self._game.asked)
        questions = usual_questions(
            game=lambda: [*table_in_words(self.table()), *self._what_next_in_words()],
            moves=self._what_next_in_words if is_asking else lambda: piles.move_lines(self._state),
        )
        # H is left to the session while a card is typed or picked, since it may mean hearts.
        if is_asking or self._session.picked:
            return questions
        return {**questions, "h": self._what_next_in_words}

    def _what_next_in_words(self) -> list[str]:
        """Return the request for a card, or the advice, as plain sentences."""
        if self._game.asked:
            return [self._question()]
        return [message.whole for message in self._what_next() if message.text]

    # For a pipe.

    def reply(self) -> str:
        """Return the line that a pipe prints: the advice, or the request for a card.

        The advised move's keys go first, as in "35:". After Z, the moves to undo go before those.
        """
        words = self._what_next_in_words()
        if self._advice and self._advice.moves:
            words.insert(0, f"{self._advice.moves[0]}:")
        if self._session.moves_to_undo:
            words.insert(0, sentence(self._session.last_action))
        return " ".join(words)

    def as_json(self) -> Mapping[str, object]:
        """Return the JSON fields: the pile whose card is asked for, the advice and any error."""
        asked = self._game.asked
        return {
            "ask": pile_name(asked.pile).removeprefix("the ") if asked else None,
            **advice_json(self._advice),
            "won": self._state.won,
            "error": self._session.error or None,
            "undo": self._session.moves_to_undo,
        }


def help_page() -> Help:
    """Return the help for the `advise` screen: what it is for, and its keys."""
    return Help(
        title="Following your game",
        about=(
            "Make each move in your own game and here, and type each card that it shows. The "
            "advice uses only the cards that you type."
        ),
        keys=[
            ("A card", "type its rank, A 2-9 T J Q K, and then its suit, C D H S"),
            ("Enter", "play the advised move"),
            *MOVE_KEYS.items(),
            ("D", "draw"),
            ("Bksp", "take back a mistyped card, or else a move"),
            ("U", "undo a move (the cards that you have seen stay known)"),
            ("Q", "quit and keep the game (twice, while a card is asked for)"),
            ("R", "redo a move"),
            ("Z", "go back to where the chance was good"),
            ("S", "go back to the start"),
            ("N", "follow another game, under the same rules"),
            ("A", "collect every card that can go home"),
            ("B", "take a card back from home"),
            ("Y", "the same as Enter"),
            ("X", "the same as Bksp"),
        ],
        screen_reader_keys=[("H", "say the advice again")],
    )
