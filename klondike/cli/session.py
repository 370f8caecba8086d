"""A session: what one screen of the program remembers, and how it answers each key.

A session does no input or output. `loop.run` gives it keys from any front end, lets it think
between them, and has the front end show its scene. A new screen needs only a session and a scene.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence

from klondike.cli.keys import (
    CHOOSING,
    CLICK_ON_NOTHING,
    ESCAPE,
    TAB,
    Clicked,
    Comment,
    Pasted,
    lower,
)
from klondike.cli.render.display import BOLD, RED, Display, mixed
from klondike.cli.scene import Message, Scene, Sheet
from klondike.cli.settings import Settings
from klondike.formats.english import sentence


class Session(ABC):
    """The base of all sessions. A session must give `scene` and `press`, and may override more."""

    #: Whether its thinking is usually over within milliseconds, so that a screen may wait for it.
    thinks_quickly = False
    #: Whether [ is one of its keys, and so must not be held back as the start of an escape code.
    uses_bracket_key = False
    #: Whether the player types text into it, so that spaces and line ends count in a pipe.
    takes_text = False
    #: The keys that scroll text which does not fit the window, as the mouse's wheel does.
    scroll_keys: Sequence[str] = (TAB,)
    #: The keys of use here that are the same in every keyboard layout.
    keys_of_any_layout = "the arrows"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        #: Whether the session has ended.
        self.over = False
        #: Why the last key was refused, if it was.
        self.error = ""
        #: The move that `error` is about, if it is about one.
        self.refused_move = ""
        #: Trouble that is shown until the next key, such as a save that failed.
        self.warning = ""
        #: A session that this one has opened. It gets the keys until it is over.
        self.opened: Session | None = None
        self.keys_pressed = 0

    @abstractmethod
    def scene(self, display: Display) -> Scene:
        """Return all that there is to tell the player now."""

    def messages(self, scene: Scene) -> Iterator[Message]:
        """Yield any warning, and then the messages of this session's scene."""
        if self.warning:
            yield Message(sentence(self.warning), row=0, style=mixed(BOLD, RED))
        yield from scene.messages()

    # Keys.

    def receive(self, key: str) -> bool:
        """Take a key from a front end. Return whether it completed a move or a command."""
        if isinstance(key, Comment):
            return self.read_comment(key)
        if self.ignores(key):
            return False
        if page := self.page_for(key):
            self.opened = PageSession(self, page, lower(key))
            return True
        self.keys_pressed += 1
        self.warning = ""
        return self.press(key)

    @abstractmethod
    def press(self, key: str) -> bool:
        """Act on a key, and return whether it completed a move or a command.

        A key that only picks a card, or only cancels the pick, completes nothing.
        """

    def ignores(self, key: str) -> bool:
        """Return whether to drop a key entirely, so that the last message stays on the screen."""
        return False

    def is_from_other_layout(self, key: str) -> bool:
        """Return whether a person has typed a key that an English keyboard does not have."""
        return self.settings.in_terminal and not key.isascii() and not isinstance(key, Pasted)

    def not_a_key(self, key: str) -> str:
        """Return the refusal of a key that means nothing here."""
        if not self.is_from_other_layout(key):
            return f"{lower(key)!r} is not a key: ? lists them"
        mouse = "the mouse and " if self.settings.mouse else ""
        return (
            f"{key!r} is not a key: your keyboard's layout may be the cause. "
            f"You can still use {mouse}{self.keys_of_any_layout}"
        )

    def page_for(self, key: str) -> Page | None:
        """Return the page that a key opens, such as the help."""
        make_page = None if isinstance(key, Comment) else self.pages().get(lower(key))
        return make_page() if make_page else None

    def pages(self) -> Mapping[str, Callable[[], Page]]:
        """Return the keys that open a page now, each with a function that makes the page."""
        return {}

    def read_comment(self, comment: str) -> bool:
        """Take a comment from a pipe, and return whether it changed the game."""
        return False

    @property
    def half_typed(self) -> str:
        """The keys typed so far of an unfinished move or card, such as the "3" of move "35"."""
        return ""

    def come_back_from(self, session: Session) -> None:
        """Become the active session again, now that `session`, which this one opened, is over."""
        self.opened = None

    # Work between keys.

    @property
    def has_work(self) -> bool:
        """Whether any background work remains for `think`, such as finding the solver's verdict."""
        return False

    @property
    def owes_answer(self) -> bool:
        """Whether the answer to the last key, such as a hint, still needs work from `think`."""
        return False

    def think(self) -> None:  # noqa: B027
        """Do a few milliseconds of background work, so that a key never has long to wait."""

    @property
    def can_think_ahead(self) -> bool:
        """Whether `think_ahead` has anything to do."""
        return False

    def think_ahead(self) -> None:  # noqa: B027
        """Do a few milliseconds of work that may save time later. Nothing waits for it."""

    def conclude(self) -> None:
        """Finish all background work at once, so that a pipe can print the final result."""
        while self.has_work:
            self.think()

    # Time.

    def tick(self, seconds: float) -> None:  # noqa: B027
        """Let some seconds pass. No time passes for a session while it has another open."""

    def next_change(self) -> float | None:
        """Return the seconds until time alone changes the scene, or None if it never does."""
        return None

    # Saving and leaving.

    def save(self) -> None:  # noqa: B027
        """Put any change on file. This is called before the change is shown."""

    def close(self) -> None:  # noqa: B027
        """Save for the last time."""

    @property
    def has_unsaved_changes(self) -> bool:
        return False

    def last_warnings(self) -> list[str]:
        """Return the warnings to print on standard error after the screen has closed."""
        return []

    def farewell(self) -> str:
        """Return advice for a person who has left, such as how to come back."""
        return ""


class Page(ABC):
    """Something that is only read, such as the help.

    A screen shows it until a key that does not scroll it. A screen reader or a pipe gives its
    words at once.
    """

    #: Keys that do nothing while it is shown, unless they are clicked on.
    ignored_keys: Sequence[str] = ()

    @abstractmethod
    def sheet(self, display: Display, width: int) -> Sheet:
        """Return the page for a screen, in lines of at most `width` cells."""

    @abstractmethod
    def words(self, display: Display) -> list[str]:
        """Return the page as sentences for a screen reader."""

    def printed(self) -> str:
        """Return the page as plain text, for a run whose keys come from a pipe."""
        return ""

    @property
    def has_work(self) -> bool:
        """Whether the page has more to work out while it is shown."""
        return False

    def think(self) -> None:  # noqa: B027
        """Do a few milliseconds of that work."""


class PageSession(Session):
    """Shows a page. Any key but a scrolling one closes it, and then acts as it usually does."""

    scroll_keys = ("up", "down", "k", "j", "pageup", "pagedown", "home", "end", " ", TAB)

    def __init__(self, below: Session, page: Page, key: str) -> None:
        super().__init__(below.settings)
        self._page = page
        self._below = below
        #: The keys that close the page and do nothing else. `key` is the one that opened it.
        self._closing_keys = (key, ESCAPE, CLICK_ON_NOTHING, *CHOOSING)

    def scene(self, display: Display) -> Scene:
        return _PageScene(self._page, display)

    @property
    def has_work(self) -> bool:
        return self._page.has_work

    def think(self) -> None:
        self._page.think()

    def ignores(self, key: str) -> bool:
        return lower(key) in self._page.ignored_keys and not isinstance(key, Clicked)

    def press(self, key: str) -> bool:
        """Close the page, and pass the key on to the session that opened it.

        A key that only means "close", such as Esc, is not passed on.
        """
        below = self._below
        below.come_back_from(self)
        if lower(key) not in self._closing_keys:
            below.receive(key)
            # Any key may close a page, so the complaint about an unknown key is dropped.
            if below.error == below.not_a_key(key):
                below.error = ""
        return True


class _PageScene(Scene):
    """The scene that shows a page's lines in place of a table."""

    def __init__(self, page: Page, display: Display) -> None:
        self._page, self._display = page, display

    def sheet(self, width: int) -> Sheet:
        return self._page.sheet(self._display, width)
