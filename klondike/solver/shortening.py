"""Making a line cheaper, and proving that none is cheaper still."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from klondike.engine.game import Game
from klondike.events.log import transfer_of
from klondike.events.types import Recycled
from klondike.solver.encoding import BIT_OF, CARD_OF, encode_literally
from klondike.solver.kernel.beam import Beam
from klondike.solver.kernel.literal import Mover, decode_move, encode_move
from klondike.solver.ladder import Ladder, rungs_for
from klondike.solver.search import Tuning
from klondike.solver.work import COMPILED, Budget, Work
from klondike.values.moves import DRAW, HOME, Pile, move_between, pile_of

#: The widths of the sweeps for a line that is near the best, ...
GOOD: Final = (40, 600) if COMPILED else (15,)
#: ... and for a proof. A narrow sweep is soon done, and the line that it finds prunes the next.
PROOF: Final = (100, 1000, 6000, 1 << 40)


class Shortening:
    """Looks for a line that gets as many cards home as `game` did, at less cost.

    The cost is the length, and `turn_cost` for each turn of the waste. `turns` and `pulls`, if they
    are given, limit the turns and the cards back from home to what `game` has, or more.
    """

    def __init__(
        self,
        game: Game,
        tuning: Tuning,
        *,
        turn_cost: int = 0,
        turns: int | None = None,
        pulls: int | None = None,
    ) -> None:
        self._start = start = game.state_at(0).position
        self._cards_sent = game.state.cards_home - start.cards_home
        layout, root = encode_literally(start)
        layout.goal = game.state.cards_home
        if turns is not None:
            root.turns = min(turns, root.turns)
        if pulls is not None:
            root.pulls = min(pulls, root.pulls)
        ladder = Ladder(start, layout, tuning.max_bytes // 4)
        for ordered in rungs_for(start)[:1]:
            ladder.add_rung(ordered)
        self._beam = Beam(Mover(layout, turn_cost), root, _literally(game), tuning.beam_bytes)
        self._beam.judge = ladder.top

    @property
    def cost(self) -> int:
        return self._beam.cost + self._cards_sent

    @property
    def least(self) -> int:
        """No line costs less."""
        return min(self.cost, self._beam.least + self._cards_sent)

    def sweep(self, widths: Iterable[int], budget: Budget) -> Work[None]:
        for width in widths:
            if self.least < self.cost and not (budget.is_spent or self._beam.is_full):
                self._beam.start(width)
                yield from budget.spend_on(self._beam)

    def played(self) -> Game:
        """The best line so far, as the engine plays it."""
        game = Game.from_position(self._start)
        for move in self._beam.line:
            _play(game, *decode_move(move))
        assert game.state.cards_home >= self._start.cards_home + self._cards_sent
        return game


def turns_in(game: Game) -> int:
    return sum(isinstance(event, Recycled) for event in game.events)


def pulls_in(game: Game) -> int:
    return sum(move.source == HOME for move in game.moves)


def _literally(game: Game) -> list[int]:
    line = []
    columns = game.state_at(0).columns
    piles = [[0, *(BIT_OF[card] for card in column.down + column.up)] for column in columns]
    for event in game.events:
        if transfer := transfer_of(event):
            source, target = transfer.source, transfer.target
            moved = [BIT_OF[card] for card in transfer.cards]
            place = piles[target][-1] if isinstance(target, int) else 0
            line.append(encode_move(moved[0], place, target == HOME))
            if isinstance(source, int):
                del piles[source][-len(moved) :]
            if isinstance(target, int):
                piles[target] += moved
    return line


def _play(game: Game, bit: int, place: int, home: bool) -> None:
    card = CARD_OF[bit]
    while card in game.state.stock or card in game.state.waste[:-1]:
        game.play(DRAW)
    source = pile_of(card, game.state)
    assert source is not None
    tops = [BIT_OF[column.up[-1]] if column.up else 0 for column in game.state.columns]
    target: Pile = HOME if home else tops.index(place)
    game.play(move_between(source, target, card.suit if source == HOME else None))
