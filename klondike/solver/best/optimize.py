"""The best line from a position: the shortest win, the highest score, or the most cards home."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Final, Literal, TypeAlias

from attrs import evolve

from klondike.engine.game import Game, replayed
from klondike.events.log import move_of, transfer_of
from klondike.events.types import Collected, Recycled, TurnedUp
from klondike.solver.best.beam import BeamSearch
from klondike.solver.best.counting import MoveMaker, decode_move, encode_move
from klondike.solver.board.encoding import BIT_OF, CARD_OF, encode_for_counting
from klondike.solver.solution import Solution, Verdict, points_made, solution_of
from klondike.solver.verdict.search import (
    BETWEEN_KEYS,
    USUAL,
    Hierarchy,
    Search,
    Tuning,
    prefixes_for,
)
from klondike.solver.work import COMPILED, NODES_PER_SECOND, Budget, Work, finish
from klondike.values.cards import DECK
from klondike.values.moves import DRAW, HOME, Move, Pile, move_between, pile_of
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import Position

Best: TypeAlias = Literal["moves", "score", "home"]

#: A good line would take one move more to save this many points.
_POINTS_PER_MOVE: Final = 10
#: At this cost for a turn of the waste, a narrow beam mostly finds the fewest turns.
_HIGH_TURN_COST: Final = 12
_SHORT_SEARCH: Final = NODES_PER_SECOND // 500
_LONGER_SEARCH: Final = NODES_PER_SECOND // 20

#: The beam's widths, sweep by sweep, for a line that is near the best.
GOOD: Final = (40, 600) if COMPILED else (15,)
#: The same for a proof. A narrow sweep is soon done, and the line that it finds prunes the next.
_PROOF: Final = (100, 1000, 6000, 1 << 40)


def turn_cost(rules: Rules) -> int:
    """What a good line counts for a turn of the waste, in moves."""
    return -rules.points.recycle // _POINTS_PER_MOVE


def best_line(
    position: Position, best: Best | None, budget: Budget, tuning: Tuning = USUAL
) -> Work[Solution]:
    """With no `best`, a good win: one that is near the best in both length and score."""
    return BestLineSearch(position, budget, tuning).find(best)


class BestLineSearch:
    """An anytime search for the best line: `so_far` has an answer whenever it is stopped.

    `known` is a line to start from. `verdict` spares it proving a loss that is known already.
    """

    def __init__(
        self,
        position: Position,
        budget: Budget,
        tuning: Tuning = USUAL,
        known: Iterable[Move] = (),
        verdict: Verdict = "unknown",
    ) -> None:
        self._position = position.position
        # `_game` starts as a new game, so the figures given out add these.
        self._points = points_made(position)
        self._budget = budget
        self._tuning = tuning
        self._game = replayed(self._position, _spelled_out(self._position, known))
        self._verdict: Verdict = "winnable" if self._game.state.won else verdict
        self._shortening: Shortening | None = None
        self._optimal = False
        #: No win scores more than this, once the search for the best score has begun.
        self.upper_bound: int | None = None

    @property
    def lower_bound(self) -> int | None:
        """No line costs less than this, while one is being shortened."""
        return None if self._shortening is None else self._shortening.lower_bound

    def so_far(self) -> Solution:
        game = self._game if self._shortening is None else self._shortening.played()
        line = game.moves, self._position, game.state
        return solution_of(
            self._verdict, *line, self._budget, points=self._points, optimal=self._optimal
        )

    def find(self, best: Best | None) -> Work[Solution]:
        if best == "home" or (best == "score" and self._position.rules.scoring == VEGAS):
            yield from self._most_home()
        elif (yield from self._decide()) != "winnable":
            pass
        elif best == "moves":
            self._optimal = yield from self._shorten(_PROOF)
        elif best == "score":
            yield from self._highest_score()
        else:
            yield from self._make_good()
        return self.so_far()

    def _decide(self, most: int | None = None) -> Work[Verdict]:
        if self._verdict == "unknown":
            self._verdict = yield from self._try(Search(self._position, self._tuning), most)
        return self._verdict

    def _try(self, search: Search, most: int | None = None) -> Work[Verdict]:
        """Any line that `search` finds is better than the one in hand, and replaces it."""
        solution = yield from search.decide(self._budget, most)
        if solution.verdict == "winnable":
            self._game = replayed(self._position, solution.moves)
            if self._game.state.won:
                self._verdict = "winnable"
        return solution.verdict

    def _make_good(self) -> Work[None]:
        """Shorten the line, with no pull-back if it can do without."""
        if _pulls_in(self._game):
            search = Search(self._position, self._tuning, goal=self._game.state.cards_home, pulls=0)
            yield from self._try(search, _LONGER_SEARCH)
        cost = turn_cost(self._position.rules)
        yield from self._shorten(GOOD, turn_cost=cost, pulls=_pulls_in(self._game))

    def _shorten(self, widths: Iterable[int], **terms: int) -> Work[bool]:
        """Says whether the line is proved the cheapest."""
        shortening = self._shortening = Shortening(self._game, self._tuning, **terms)
        yield from shortening.sweep(widths, self._budget)
        self._game, self._shortening = shortening.played(), None
        return shortening.lower_bound == shortening.cost

    def _most_home(self) -> Work[None]:
        if (yield from self._decide(_SHORT_SEARCH)) == "unknown":
            # Have a line in hand, in case the verdict takes the whole budget.
            yield from self._raise_goal(_SHORT_SEARCH)
            yield from self._decide()
        self._optimal = yield from self._raise_goal()
        if self._optimal and not self._game.state.won:
            self._verdict = "unwinnable"
        yield from self._make_good()

    def _raise_goal(self, most: int | None = None) -> Work[bool]:
        """Search for one more card home until that fails. Says whether the last is optimal."""
        while (goal := self._game.state.cards_home + 1) <= len(DECK):
            verdict = yield from self._try(Search(self._position, self._tuning, goal=goal), most)
            if verdict != "winnable":
                return verdict == "unwinnable"
        return True

    def _highest_score(self) -> Work[None]:
        """Every win scores the same, but for its turns of the waste and its pull-backs."""
        before = self._game
        yield from self._shorten(GOOD[:1], turn_cost=_HIGH_TURN_COST)
        self._keep_higher(before)
        self._optimal = yield from self._least_penalty()
        yield from self._shorten(GOOD, turns=_turns_in(self._game), pulls=_pulls_in(self._game))

    def _least_penalty(self) -> Work[bool]:
        points = self._position.rules.points
        per_turn, per_pull = -points.recycle, -points.pull_back - points.home
        unpenalized = self._game.state.score
        unpenalized += per_turn * _turns_in(self._game) + per_pull * _pulls_in(self._game)
        self.upper_bound = self._points + unpenalized
        fewest = _turns_in(self._game)
        while fewest and (verdict := (yield from self._win_within(fewest - 1))) != "unwinnable":
            if verdict == "unknown":
                return False
            fewest -= 1
        self.upper_bound -= per_turn * fewest
        # With the fewest turns a win may need many pull-backs, and then another turn is cheaper.
        shortfall = unpenalized - per_turn * fewest - self._game.state.score
        left = self._position.recycles_left
        most = fewest + shortfall // per_turn
        turns = range(fewest, 1 + (most if left is None else min(most, left)))
        for turn, pulls in product(turns, range(shortfall // per_pull)):
            if pulls and not self._position.rules.pull_back:
                continue
            better = unpenalized - per_turn * turn - per_pull * pulls > self._game.state.score
            if better and (yield from self._win_within(turn, pulls)) == "unknown":
                return False
        return True

    def _win_within(self, turns: int, pulls: int | None = None) -> Work[Verdict]:
        before = self._game
        rules = evolve(self._position.rules, passes=turns + 1)
        limited = replace(self._position, rules=rules, recycles=0)
        verdict = yield from self._try(Search(limited, self._tuning, pulls=pulls))
        self._keep_higher(before)
        return verdict

    def _keep_higher(self, other: Game) -> None:
        self._game = max(self._game, other, key=lambda game: game.state.score)


def _spelled_out(position: Position, moves: Iterable[Move]) -> Iterator[Move]:
    """`moves`, with each collect as the moves of its cards."""
    for event in replayed(position, moves).events[1:]:
        if not isinstance(event, Collected | TurnedUp):
            yield move_of(transfer_of(event) or event)


def ending(position: Position, max_nodes: int) -> Solution:
    """A short win, or else the line that gets most cards home, cut where its score is highest."""
    budget = Budget(max_nodes)
    solution = finish(best_line(position, "home", budget, BETWEEN_KEYS))
    if solution.verdict == "winnable":
        return solution
    game = replayed(position, solution.moves)
    best = max(range(len(solution.moves) + 1), key=lambda moves: game.state_at(moves).score)
    line = solution.moves[:best], game.state_at(0), game.state_at(best)
    return solution_of(solution.verdict, *line, budget, points=points_made(position))


class Shortening:
    """Looks for a line that gets as many cards home as `game` did, at less cost.

    The cost is the length, plus `turn_cost` for each turn of the waste. `turns` and `pulls` limit
    the turns and the pull-backs, and must allow at least those of `game`.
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
        layout, root = encode_for_counting(start)
        layout.goal = game.state.cards_home
        if turns is not None:
            root.turns = min(turns, root.turns)
        if pulls is not None:
            root.pulls = min(pulls, root.pulls)
        hierarchy = Hierarchy(start, layout, tuning.max_bytes // 4)
        for length in prefixes_for(start)[:1]:
            hierarchy.add_prefix(length)
        self._beam = BeamSearch(
            MoveMaker(layout, turn_cost), root, _encode_line(game), tuning.beam_bytes
        )
        self._beam.relaxation = hierarchy.top

    @property
    def cost(self) -> int:
        return self._beam.cost + self._cards_sent

    @property
    def lower_bound(self) -> int:
        """No line costs less."""
        return min(self.cost, self._beam.lower_bound + self._cards_sent)

    def sweep(self, widths: Iterable[int], budget: Budget) -> Work[None]:
        for width in widths:
            if self.lower_bound < self.cost and not (budget.is_spent or self._beam.is_full):
                self._beam.start(width)
                yield from budget.spend_on(self._beam)

    def played(self) -> Game:
        """The best line so far, as the engine plays it."""
        game = Game.from_position(self._start)
        for move in self._beam.line:
            _play(game, *decode_move(move))
        assert game.state.cards_home >= self._start.cards_home + self._cards_sent
        return game


def _turns_in(game: Game) -> int:
    return sum(isinstance(event, Recycled) for event in game.events)


def _pulls_in(game: Game) -> int:
    return sum(move.source == HOME for move in game.moves)


def _encode_line(game: Game) -> list[int]:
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
