"""Stopping a simulation at Ctrl-C, without cutting short the recording of a row."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Final

#: A batch system stops a job with SIGTERM, so that counts as Ctrl-C too.
_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM)
#: After Ctrl-C, further presses are ignored for this long, while the workers are stopped.
_GRACE_SECONDS: Final = 2


class Interruption:
    """Notes whether the user has asked the run to stop."""

    def __init__(self) -> None:
        #: While this is true, a signal is only noted, and raises no KeyboardInterrupt.
        self.is_deferred = False
        #: When the user asked the run to stop, or None if that has not happened.
        self._interrupted_at: float | None = None

    @property
    def has_come(self) -> bool:
        return self._interrupted_at is not None

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Let Ctrl-C end a `with` block, after which the program carries on."""
        earlier_handlers = {number: signal.signal(number, self._handle) for number in _SIGNALS}
        try:
            yield
        except KeyboardInterrupt:
            self._interrupted_at = perf_counter()
        finally:
            # After an interruption our handler stays in place. It ignores a second Ctrl-C that
            # follows quickly, which would otherwise stop the summary from being printed.
            if not self.has_come:
                for number, handler in earlier_handlers.items():
                    signal.signal(number, handler)

    def _handle(self, *_signal: object) -> None:
        """Record a signal, and raise KeyboardInterrupt unless `is_deferred` is set.

        A repeat within a few seconds of the first signal is ignored.
        """
        if self._interrupted_at is None:
            self._interrupted_at = perf_counter()
        elif perf_counter() < self._interrupted_at + _GRACE_SECONDS:
            return
        if not self.is_deferred:
            raise KeyboardInterrupt
