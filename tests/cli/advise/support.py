import json
import subprocess
import sys

from klondike import Game
from klondike.events.types import Drew, TurnedUp

# A whole game asks for advice dozens of times, and its tests hold however good that is.
HASTY = """
from functools import partial
from klondike.advice import adviser
adviser.advise = partial(adviser.advise, effort=25)
from klondike.cli import main
main()
"""


def showing(game):
    """The cards that the deal or the last move showed, in the order that they are asked for."""
    if not game.state.moves:
        return [column.up[-1] for column in game.state.columns]
    match game.events_of(game.state.moves):
        case (Drew(cards),):
            return list(cards)
        case events:
            return [event.card for event in events if isinstance(event, TurnedUp)]


OPENING = "".join(showing(Game(42)))


class Adviser:
    """`klondike advise --json` at the other end of a pipe."""

    def __init__(self, *args):
        command = [sys.executable, "-c", HASTY, "advise", "--json", *map(str, args)]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self._process = subprocess.Popen(command, text=True, **pipes)
        self.answer = json.loads(self._process.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def send(self, keys):
        print(keys, file=self._process.stdin, flush=True)
        self.answer = json.loads(self._process.stdout.readline())
        return self.answer
