"""A scene: all that a session has to tell the player at one moment.

A scene says what there is, and leaves it to the front end to draw it, speak it or print it. Its
parts are methods, so that a front end pays only for those that it uses.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from attrs import frozen

from klondike.cli.phrases.account import Curve
from klondike.cli.render.display import PLAIN, Button, Span, Spans
from klondike.cli.render.theme import Faces, Marks
from klondike.events.types import Event
from klondike.values.cards import Card
from klondike.values.state import Position, State

#: Keys that only ask a screen reader to say something, each with a function that gives the lines.
Questions: TypeAlias = Mapping[str, Callable[[], Iterable[str]]]


class Message(NamedTuple):
    """Something to tell the player.

    A screen shows, on each row below the table, the first message that asks for that row. A
    listener, who plays with a screen reader, hears every message but no repeats. A message with no
    `topic` is said once after each key. One with a topic is said only when its `version` differs
    from that of the last message on the topic.
    """

    text: str
    #: Its row below the table, from 0. A message with no row is only spoken.
    row: int | None = None
    style: str = PLAIN
    #: What a listener hears, if that is not `text`.
    spoken: str | None = None
    topic: str = ""
    #: Any value that changes when the topic is worth saying again.
    version: object = None
    #: A further sentence, which a screen shows only if the row has room for it.
    more: str = ""
    #: The style of its words up to the first colon, if they stand out.
    label_style: str = ""

    @property
    def whole(self) -> str:
        """The text, followed by the further sentence if there is one."""
        return f"{self.text} {self.more}" if self.more else self.text


@frozen(eq=False)
class Playback:
    """Moves that have just been made, for a screen to show in motion."""

    before: State
    events: Sequence[Event]
    moves: int


@frozen(kw_only=True)
class Table:
    """The cards to draw, with their highlights and the text around them."""

    position: Position
    #: The figures above the table by their names, and any words before them.
    figures: Mapping[str, str] = {}
    title: str = ""
    marks: Marks = ()
    #: Cards to show by name even where they are hidden.
    faces: Faces | None = None
    #: A few words written on the felt.
    note: Span | None = None
    #: Whether the player can move cards now, and the keys of the move so far.
    takes_moves: bool = False
    picked: str = ""
    playback: Playback | None = None
    #: In `advise`: the cards that are placeholders for unseen ones, and the position to draw, which
    #: leaves out any placeholder that is face up.
    unknown: Collection[Card] = ()
    with_gaps: Position | None = None
    #: False for a line of play that was not the player's, which gets felt of another colour.
    is_game: bool = True


class Sheet(NamedTuple):
    """Lines of text in place of the table. If the window is short, the body scrolls."""

    title: Sequence[Spans]
    body: Sequence[Spans]
    foot: Sequence[Spans]
    #: The line of the body that is brought into view after each key.
    focus: int = 0


class Timeline(NamedTuple):
    """A game from start to end, for a graph and a list of moves. Position N follows N moves."""

    #: The game's number of moves, and what its positions were worth.
    game_moves: int
    curve: Curve
    #: The sign of each key moment, by the number of its move, with the gravest last.
    signs: Mapping[int, Span]
    #: The position that is shown, and the first and last that can be stepped to.
    shown: int
    first: int
    last: int
    #: Whether those three are positions of a better line, which leaves the game at `first`.
    is_better_line: bool
    #: The game's own position that the graph points at, which is where any better line leaves it.
    in_game: int
    #: The words beside the graph.
    label: str
    #: Gives a few words for the move of each number.
    move_name: Callable[[int], str]
    #: Whether a short window should hide the graph, to give the messages more rows.
    may_hide_graph: bool = False

    def value_at(self, position: int) -> float | None:
        """Return what one of the game's positions was worth, or None if that is not yet known."""
        values = self.curve.values
        return values[position] if position < len(values) else None


class Scene:
    """The base of all scenes. A scene has a table or a sheet, and overrides what it needs."""

    #: How many rows below the table are kept for messages. Long messages take more.
    message_rows = 2
    #: The keys of the buttons that a narrow window may drop, in the order of dropping.
    droppable_buttons: Sequence[str] = ()
    #: The keys of the buttons that are tapped again and again, which a narrow window puts first.
    steady_buttons: Sequence[str] = ()

    def table(self) -> Table | None:
        return None

    def sheet(self, width: int) -> Sheet:
        """Return the text to draw in place of a table, in lines of at most `width` cells."""
        return Sheet([], [], [])

    def timeline(self) -> Timeline | None:
        return None

    def messages(self) -> Iterable[Message]:
        return ()

    def buttons(self) -> Sequence[Button]:
        """Return the keys to offer on the last line."""
        return ()

    # For a screen reader.

    def questions(self) -> Questions:
        """Return the keys with which a screen reader's user asks to hear something.

        The front end answers these keys itself, so they never reach the session.
        """
        return {}

    # For a pipe, which prints less than a screen shows.

    def greeting(self) -> str:
        """Return a remark for standard error, before the first key."""
        return ""

    def reply(self) -> str:
        """Return what to print at the start, and after each move or command."""
        return " ".join(message.whole for message in self.messages() if message.row is not None)

    def ending(self) -> str:
        """Return what to print when the input ends."""
        return ""

    def as_json(self) -> Mapping[str, object]:
        """Return what `--json` prints in place of each reply."""
        return {}
