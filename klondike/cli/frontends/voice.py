"""Speaking a scene for a screen reader: only what the listener has not yet heard is said."""

from __future__ import annotations

from collections.abc import Iterable

from klondike.cli.keys import Comment, lower
from klondike.cli.render.display import Display
from klondike.cli.render.speech import spoken_lines
from klondike.cli.scene import Message
from klondike.cli.session import Session


class Voice:
    """Turns each scene into the lines that a screen reader has not yet been given."""

    def __init__(self) -> None:
        #: For each topic, the version of its last message.
        self._versions: dict[str, object] = {}
        #: The messages with no topic that have been said since the last key.
        self._answers: set[str] = set()
        #: Identifies that key, by its session and the count of keys pressed there.
        self._key: tuple[Session, int] | None = None

    def unsaid(self, session: Session, display: Display) -> list[str]:
        """Return the lines of a session's scene that are new. From now on they count as heard."""
        if session.over:
            return []
        if self._key != (session, session.keys_pressed):
            self._key = session, session.keys_pressed
            self._answers = set()
        messages = session.messages(session.scene(display))
        return spoken_lines(self._new_words(messages))

    def answer(self, key: str, session: Session, display: Display) -> list[str] | None:
        """Return the lines that a key asks to hear, or None if the key is for the session."""
        if isinstance(key, Comment):
            return None
        if question := session.scene(display).questions().get(lower(key)):
            return spoken_lines(question())
        if page := session.page_for(key):
            return spoken_lines(page.words(display))
        return None

    def _new_words(self, messages: Iterable[Message]) -> list[str]:
        """Return the words of the messages that have not been heard, and note them as heard."""
        new_words = []
        for message in messages:
            words = message.whole if message.spoken is None else message.spoken
            if not message.topic:
                is_new = words not in self._answers
                self._answers.add(words)
            else:
                is_first = message.topic not in self._versions
                is_new = is_first or self._versions[message.topic] != message.version
                self._versions[message.topic] = message.version
            if is_new:
                new_words.append(words)
        return new_words
