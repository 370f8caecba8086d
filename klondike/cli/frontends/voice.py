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
        return spoken_lines(self._new_texts(messages))

    def answer(self, key: str, session: Session, display: Display) -> list[str] | None:
        """Return the lines to speak if `key` asks for something to be read out, or else None."""
        if isinstance(key, Comment):
            return None
        if question := session.scene(display).questions().get(lower(key)):
            return spoken_lines(question())
        if page := session.page_for(key):
            return spoken_lines(page.words(display))
        return None

    def _new_texts(self, messages: Iterable[Message]) -> list[str]:
        """Return the text of each message that has not been spoken yet, and note it as spoken."""
        new_texts = []
        for message in messages:
            text = message.whole if message.spoken is None else message.spoken
            if not message.topic:
                is_new = text not in self._answers
                self._answers.add(text)
            else:
                is_first = message.topic not in self._versions
                is_new = is_first or self._versions[message.topic] != message.version
                self._versions[message.topic] = message.version
            if is_new:
                new_texts.append(text)
        return new_texts
