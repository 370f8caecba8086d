import json
import subprocess

from klondike import Game
from klondike.events.types import Drew, TurnedUp
from tests.support import KLONDIKE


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
        command = [*KLONDIKE, "advise", "--json", *map(str, args)]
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
