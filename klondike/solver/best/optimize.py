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
from klondike.solver.solution import Solution, Verdict, points_scored_before, solution_of
from klondike.solver.verdict.search import (
    INTERACTIVE_TUNING,
    USUAL_TUNING,
    Hierarchy,
    Search,
    Tuning,
    prefixes_for,
)
from klondike.solver.work import COMPILED, NODES_PER_SECOND, Budget, Work, finish
from klondike.values.moves import DRAW, HOME, Move, Pile, move_between, pile_of
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import Position

Best: TypeAlias = Literal["moves", "score", "home"]

#: A beam move names the card to land on. It has this value for home or an empty column.
_NO_CARD: Final = 0
#: A good line would take one move more to save this many points.
_POINTS_PER_MOVE: Final = 10
#: At this cost for a turn of the waste, a narrow beam mostly finds the fewest turns.
_HIGH_TURN_COST: Final = 12
#: The budget for each quick try for more cards home, before the verdict is known.
_QUICK_TRY_NODES: Final = NODES_PER_SECOND // 500
#: The budget for finding a line that does without pull-backs.
_NO_PULL_BACK_NODES: Final = NODES_PER_SECOND // 20

#: The beam's widths, one for each sweep, for a line that is near the best.
GOOD_BEAMS: Final = (40, 600) if COMPILED else (15,)
#: The first of those sweeps alone, for when time matters more than the last move or two.
NARROW_BEAM: Final = GOOD_BEAMS[:1]
#: The widths for a proof, of which the last is in effect unlimited. A narrow sweep is soon done,
#: and the line that it finds prunes the next.
_PROOF_BEAM_WIDTHS: Final = (100, 1000, 6000, 1 << 40)


def turn_cost(rules: Rules) -> int:
    """Return how many moves a good line would make to avoid one turn of the waste."""
    return -rules.points.recycle // _POINTS_PER_MOVE


def best_line(
    position: Position, best: Best | None, budget: Budget, tuning: Tuning = USUAL_TUNING
) -> Work[Solution]:
    """Return the best line that the budget finds. `BestLineSearch.find` explains `best`."""
    return BestLineSearch(position, budget, tuning).find(best)


class BestLineSearch:
    """An anytime search for the best line: `so_far` has an answer whenever it is stopped.

    `position` may be the State of a game in progress, whose score then carries on.
    """

    def __init__(
        self,
        position: Position,
        budget: Budget,
        tuning: Tuning = USUAL_TUNING,
        known_line: Iterable[Move] = (),
        verdict: Verdict = "unknown",
    ) -> None:
        """Prepare to search from `position`, starting with whatever the caller has found already.

        The search improves on `known_line`. A `verdict` is trusted and not proved again.
        """
        #: The cards and the rules alone, without the score and the move count that a State has.
        self._position = position.position
        self._budget = budget
        self._tuning = tuning
        #: The best line so far, played as a new game from the position.
        self._best_game = replayed(self._position, _without_collects(self._position, known_line))
        #: The points that the game had scored already, which are added to every reported score.
        self._earlier_points = points_scored_before(position)
        self._verdict: Verdict = "winnable" if self._best_game.state.won else verdict
        self._shortening: Shortening | None = None
        self._is_proved_best = False
        #: No win scores more than this. It is None until the search for the best score has begun.
        self.upper_bound: int | None = None

    @property
    def lower_bound(self) -> int | None:
        """The least that any line can cost, or None if no line is being shortened."""
        return None if self._shortening is None else self._shortening.lower_bound

    def so_far(self) -> Solution:
        """Return the best line that has been found up to now."""
        game = self._best_game if self._shortening is None else self._shortening.played()
        return solution_of(
            self._verdict,
            game.moves,
            self._position,
            game.state,
            self._budget,
            points=self._earlier_points,
            optimal=self._is_proved_best,
        )

    def find(self, best: Best | None) -> Work[Solution]:
        """Return the line with the fewest "moves", the highest "score" or the most cards "home".

        With None, return a good win, which is near the best in both length and score.
        """
        # Under Vegas scoring, only the cards that get home score.
        if best == "home" or (best == "score" and self._position.rules.scoring == VEGAS):
            yield from self._find_most_home()
        elif (yield from self._find_verdict()) == "winnable":
            if best == "moves":
                self._is_proved_best = yield from self._shorten_best_line(_PROOF_BEAM_WIDTHS)
            elif best == "score":
                yield from self._find_highest_score()
            else:
                yield from self._shorten_and_avoid_pull_backs()
        return self.so_far()

    def _find_verdict(self, max_nodes: int | None = None) -> Work[Verdict]:
        """Return the position's verdict, and search for it if it is not known yet."""
        if self._verdict == "unknown":
            search = Search(self._position, self._tuning)
            self._verdict = yield from self._search_and_keep_line(search, max_nodes)
        return self._verdict

    def _search_and_keep_line(self, search: Search, max_nodes: int | None = None) -> Work[Verdict]:
        """Run a search and return its verdict. A line that it finds becomes the best so far."""
        solution = yield from search.decide(self._budget, max_nodes)
        if solution.verdict == "winnable":
            self._best_game = replayed(self._position, solution.moves)
            if self._best_game.state.won:
                self._verdict = "winnable"
        return solution.verdict

    def _shorten_and_avoid_pull_backs(self) -> Work[None]:
        """Shorten the best line so far, first trying for one that takes no card back from home."""
        if _pull_backs_in(self._best_game):
            search = Search(
                self._position, self._tuning, goal=self._best_game.state.cards_home, pulls=0
            )
            yield from self._search_and_keep_line(search, _NO_PULL_BACK_NODES)
        cost = turn_cost(self._position.rules)
        yield from self._shorten_best_line(
            GOOD_BEAMS, turn_cost=cost, pulls=_pull_backs_in(self._best_game)
        )

    def _shorten_best_line(
        self,
        widths: Iterable[int],
        *,
        turn_cost: int = 0,
        turns: int | None = None,
        pulls: int | None = None,
    ) -> Work[bool]:
        """Shorten the best line so far by beam searches, and return whether it is proved best.

        `Shortening` explains the arguments.
        """
        shortening = Shortening(
            self._best_game, self._tuning, turn_cost=turn_cost, turns=turns, pulls=pulls
        )
        self._shortening = shortening
        yield from shortening.sweep(widths, self._budget)
        self._best_game = shortening.played()
        self._shortening = None
        return shortening.lower_bound == shortening.cost

    def _find_most_home(self) -> Work[None]:
        """Find the line that gets the most cards home, and shorten it."""
        if (yield from self._find_verdict(_QUICK_TRY_NODES)) == "unknown":
            # The verdict may take the whole budget, so a quick search first finds a line to report.
            yield from self._search_until_most_home_is_proved(_QUICK_TRY_NODES)
            yield from self._find_verdict()
        # The full search goes on from the best line so far, and does nothing if that is a win.
        is_proved_most = yield from self._search_until_most_home_is_proved()
        self._is_proved_best = is_proved_most
        if is_proved_most and not self._best_game.state.won:
            # No line gets more cards home than this one, so no line wins.
            self._verdict = "unwinnable"
        yield from self._shorten_and_avoid_pull_backs()

    def _search_until_most_home_is_proved(self, max_nodes: int | None = None) -> Work[bool]:
        """Search again and again for a line that gets one more card home than the best so far.

        Return True once no line can get more, or False if a search runs out of nodes first.
        """
        while not self._best_game.state.won:
            search = Search(self._position, self._tuning, goal=self._best_game.state.cards_home + 1)
            verdict = yield from self._search_and_keep_line(search, max_nodes)
            if verdict != "winnable":
                return verdict == "unwinnable"
        return True

    def _find_highest_score(self) -> Work[None]:
        """Find the win that scores most, and shorten it.

        Every win scores the same, except for the penalties for turns of the waste and pull-backs.
        """
        before = self._best_game
        # A quick beam search first cuts the turns of the waste, which leaves the exact search below
        # fewer limits on turns to try.
        yield from self._shorten_best_line(NARROW_BEAM, turn_cost=_HIGH_TURN_COST)
        self._restore_if_higher_scoring(before)
        self._is_proved_best = yield from self._find_least_penalty()
        # The shorter line may not add a turn or a pull-back, since that would lower its score.
        turns, pulls = _waste_turns_in(self._best_game), _pull_backs_in(self._best_game)
        yield from self._shorten_best_line(GOOD_BEAMS, turns=turns, pulls=pulls)

    def _find_least_penalty(self) -> Work[bool]:
        """Find the win that loses fewest points to turns of the waste and to pull-backs.

        Return whether it is proved that no win loses fewer.
        """
        rules = self._position.rules
        per_turn = -rules.points.recycle
        # A card that is pulled back earns its points again when it returns home.
        per_pull = -rules.points.pull_back - rules.points.home
        penalty = per_turn * _waste_turns_in(self._best_game)
        penalty += per_pull * _pull_backs_in(self._best_game)
        perfect_score = self._best_game.state.score + penalty
        self.upper_bound = self._earlier_points + perfect_score

        # 1. Find the fewest turns of the waste that any win needs.
        fewest_turns = yield from self._find_fewest_waste_turns()
        if fewest_turns is None:
            return False
        self.upper_bound -= per_turn * fewest_turns

        # 2. A win with the fewest turns may need so many pull-backs that another turn is cheaper.
        # So search under each pair of limits, on turns and on pull-backs, that would beat the best
        # score so far. `shortfall` is the most that the score could still rise.
        shortfall = perfect_score - per_turn * fewest_turns - self._best_game.state.score
        most_turns = fewest_turns + shortfall // per_turn
        if self._position.recycles_left is not None:
            most_turns = min(most_turns, self._position.recycles_left)
        turn_limits, pull_limits = range(fewest_turns, most_turns + 1), range(shortfall // per_pull)
        for turns, pulls in product(turn_limits, pull_limits):
            if pulls > 0 and not rules.pull_back:
                continue
            score = perfect_score - per_turn * turns - per_pull * pulls
            if score <= self._best_game.state.score:
                continue
            if (yield from self._search_within_limits(turns, pulls)) == "unknown":
                return False
        return True

    def _find_fewest_waste_turns(self) -> Work[int | None]:
        """Return the fewest turns of the waste in any win, or None if the budget runs out."""
        turns = _waste_turns_in(self._best_game)
        while turns > 0:
            verdict = yield from self._search_within_limits(turns - 1)
            if verdict == "unknown":
                return None
            if verdict == "unwinnable":
                break
            turns -= 1
        return turns

    def _search_within_limits(self, turns: int, pulls: int | None = None) -> Work[Verdict]:
        """Return the verdict with at most `turns` turns of the waste and `pulls` pull-backs.

        A win that is found becomes the best line so far, unless it scores less.
        """
        before = self._best_game
        rules = evolve(self._position.rules, passes=turns + 1)
        limited = replace(self._position, rules=rules, recycles=0)
        verdict = yield from self._search_and_keep_line(Search(limited, self._tuning, pulls=pulls))
        self._restore_if_higher_scoring(before)
        return verdict

    def _restore_if_higher_scoring(self, other: Game) -> None:
        """Make `other` the best line so far, if it scores more than the present one."""
        if other.state.score > self._best_game.state.score:
            self._best_game = other


def _without_collects(position: Position, moves: Iterable[Move]) -> Iterator[Move]:
    """Yield `moves`, with each collect replaced by one move for each card that it sends home.

    A collect is the move "a", which can send many cards home at once.
    """
    _dealt, *events = replayed(position, moves).events
    for event in events:
        if not isinstance(event, Collected | TurnedUp):
            # A draw or a turn of the waste is no transfer, so its own event gives the move.
            yield move_of(transfer_of(event) or event)


def ending(position: Position, max_nodes: int) -> Solution:
    """Return the best way to finish a game, which is a short win if one is found.

    Otherwise it is the line that gets most cards home, stopped where its score is highest.
    """
    budget = Budget(max_nodes)
    solution = finish(best_line(position, "home", budget, INTERACTIVE_TUNING))
    if solution.verdict == "winnable":
        return solution
    game = replayed(position, solution.moves)
    peak = max(range(len(solution.moves) + 1), key=lambda moves: game.state_at(moves).score)
    return solution_of(
        solution.verdict,
        solution.moves[:peak],
        game.state_at(0),
        game.state_at(peak),
        budget,
        points=points_scored_before(position),
    )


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
        #: Every line sends this many cards home, so the beam leaves those moves out of its costs.
        self._cards_sent_home = game.state.cards_home - start.cards_home
        layout, root = encode_for_counting(start)
        layout.goal = game.state.cards_home
        if turns is not None:
            root.turns = min(turns, root.turns)
        if pulls is not None:
            root.pulls = min(pulls, root.pulls)
        # The beam drops any position that is lost even in an easier game, called a relaxation.
        hierarchy = Hierarchy(start, layout, tuning.max_bytes // 4)
        for length in prefixes_for(start):
            hierarchy.add_prefix(length)
        self._beam = BeamSearch(
            MoveMaker(layout, turn_cost), root, _beam_moves_of(game), tuning.beam_bytes
        )
        self._beam.relaxation = hierarchy.top

    @property
    def cost(self) -> int:
        """The cost of the best line so far."""
        return self._beam.cost + self._cards_sent_home

    @property
    def lower_bound(self) -> int:
        """The least that any line can cost, as far as that is proved."""
        return min(self.cost, self._beam.lower_bound + self._cards_sent_home)

    def sweep(self, widths: Iterable[int], budget: Budget) -> Work[None]:
        """Run the beam search once at each width.

        It stops early if the line is proved best, or if the budget or the memory runs out.
        """
        for width in widths:
            if self.lower_bound == self.cost or budget.is_spent or self._beam.is_full:
                return
            self._beam.start(width)
            yield from budget.spend_on(self._beam)

    def played(self) -> Game:
        """Return a game that has played the best line so far."""
        game = Game.from_position(self._start)
        for move in self._beam.line:
            _play_beam_move(game, move)
        assert game.state.cards_home >= self._start.cards_home + self._cards_sent_home
        return game


def _waste_turns_in(game: Game) -> int:
    """Return how many times a game turned the waste over."""
    return sum(isinstance(event, Recycled) for event in game.events)


def _pull_backs_in(game: Game) -> int:
    """Return how many times a game pulled a card back from home."""
    return sum(move.source == HOME for move in game.moves)


def _beam_moves_of(game: Game) -> list[int]:
    """Return a game's moves as the beam search encodes them: a card, and the card it lands on.

    Draws are left out.
    """
    # These piles follow the columns through the game, to tell which card each move lands on.
    piles = []
    for column in game.state_at(0).columns:
        piles.append([_NO_CARD, *(BIT_OF[card] for card in column.down + column.up)])
    line = []
    for event in game.events:
        if transfer := transfer_of(event):
            source, target = transfer.source, transfer.target
            moved = [BIT_OF[card] for card in transfer.cards]
            place = piles[target][-1] if isinstance(target, int) else _NO_CARD
            line.append(encode_move(moved[0], place, target == HOME))
            if isinstance(source, int):
                del piles[source][-len(moved) :]
            if isinstance(target, int):
                piles[target] += moved
    return line


def _play_beam_move(game: Game, move: int) -> None:
    """Play a move that the beam search encoded, after any draws that bring up its card."""
    bit, place, goes_home = decode_move(move)
    card = CARD_OF[bit]
    while card in game.state.stock or card in game.state.waste[:-1]:
        game.play(DRAW)
    source = pile_of(card, game.state)
    assert source is not None
    tops = [BIT_OF[column.up[-1]] if column.up else _NO_CARD for column in game.state.columns]
    target: Pile = HOME if goes_home else tops.index(place)
    game.play(move_between(source, target, card.suit if source == HOME else None))
