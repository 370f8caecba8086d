"""Speaking a scene: the voice remembers what the listener has heard, and says only the rest."""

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
        #: For each topic, the gist of the message that was last said.
        self._gists: dict[str, object] = {}
        #: The answers that have been given to the last key, and which key that was.
        self._answers: set[str] = set()
        self._key: tuple[Session, int] | None = None

    def unsaid(self, session: Session, display: Display) -> list[str]:
        """Return the lines of a session's scene that are new. From now on they count as heard."""
        if session.over:
            return []
        if self._key != (session, session.keys_pressed):
            self._key, self._answers = (session, session.keys_pressed), set()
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
        new_words = []
        for message in messages:
            words = message.whole if message.spoken is None else message.spoken
            if not message.topic:
                is_new = words not in self._answers
                self._answers.add(words)
            else:
                is_new = self._gists.get(message.topic, self) != message.gist
                self._gists[message.topic] = message.gist
            if is_new:
                new_words.append(words)
        return new_words
