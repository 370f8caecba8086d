"""A program written against release 1.0.0, with every public name. It must never need a change.

It imports nothing else of ours, so that any release can run it: python tests/promises/program.py
"""

import copy
import pickle
import tempfile
from pathlib import Path
from typing import get_args

from klondike import (
    Card,
    Column,
    Game,
    KlondikeError,
    Move,
    MoveError,
    Position,
    Row,
    SaveError,
    Solution,
    State,
    View,
    fold,
    load,
    save,
    simulate,
    solve,
)
from klondike.events import Collected, Dealt, Drew, Event, Moved, Recycled, Swept, TurnedUp

PILES = ("draw", "columns", "stock", "waste", "foundations")
COUNTS = ("seed", "score", "moves", "recycles")
SEEN = (
    "draw",
    "columns",
    "stock",
    "known_stock",
    "waste",
    "foundations",
    "score",
    "moves",
    "legal",
)
ROW = ("seed", "draw", "policy", "outcome", "reason", "score", "moves", "cards_home", "seconds")


def raises(error, call, *args):
    try:
        call(*args)
    except error as caught:
        return isinstance(caught, KlondikeError) and bool(str(caught))
    return False


def rebuilt(kind, value, names):
    """`value` made again from its fields, which must work by position and by keyword alike."""
    fields = {name: getattr(value, name) for name in names}
    made = kind(*fields.values())
    assert made == kind(**fields) == copy.deepcopy(made) == pickle.loads(pickle.dumps(made))
    assert hash(made) == hash(kind(**fields))
    assert kind.__match_args__[: len(names)] == names
    return made


def use_cards_and_moves():
    card = Card("10♦")
    assert (card, card.rank, card.suit, card.is_red) == ("TD", 10, "D", True)
    assert (card.fits_on(Card("JS")), card.fits_on(other=Card("JH"))) == (True, False)
    moves = map(Move, ("W3", "d", "a", "bh3"))
    assert [(move, move.source, move.target, move.suit) for move in moves] == [
        ("w3", "waste", 2, None),
        ("d", "stock", "waste", None),
        ("a", None, "home", None),
        ("bh3", "home", 2, "H"),
    ]
    assert raises(KlondikeError, Card, "XX")
    assert raises(MoveError, Move, "zz")


def use_games():
    game = Game(1, draw=3, undo_limit=1)
    assert game.state == Game(seed=1, draw=3, undo_limit=None).state
    assert Game().state.seed > 32000
    assert {"d", "6f"} <= set(game.legal_moves())
    assert game.play("6f") == (Moved(5, "home", ("AH",)), TurnedUp(5, "QD")) == game.events_of(1)
    game.play(move=Move("d"))
    assert (game.moves, game.undoable, game.is_stuck()) == (("6f", "d"), 1, False)
    assert (game.undo(), game.undoable, game.redo()) == ("d", 0, "d")
    assert [game.state_at(n).score for n in range(3)] == [0, 15, 15]
    assert fold(game.events) == fold(events=iter(game.events)) == game.state
    assert raises(MoveError, game.play, "1f")
    assert raises(KlondikeError, Game, -1)


def use_positions():
    game = Game(1, draw=3)
    for move in ["6f", *"d" * 10]:
        game.play(move)
    state = game.state
    assert [getattr(state, name) for name in COUNTS] == [1, -5, 11, 1]
    assert (state.draw, state.foundations, state.cards_home) == (3, (0, 0, 1, 0), 1)
    assert (isinstance(state, Position), state.won) == (True, False)
    assert rebuilt(State, state, PILES + COUNTS) == state
    assert rebuilt(Position, state, PILES) == state.position
    assert rebuilt(Column, state.columns[1], ("down", "up")) == state.columns[1]
    again = Game.from_position(state, seed=7, undo_limit=0).state
    assert [getattr(again, name) for name in COUNTS] == [7, 0, 0, 0]
    assert again.position == Game.from_position(position=state.position).state.position


def use_events():
    game = Game(1)
    for move in ["d", "6f", "a", *"d" * 24]:
        game.play(move)
    fields = {
        Dealt: ("seed", "position"),
        Drew: ("cards",),
        Recycled: (),
        Moved: ("source", "target", "cards"),
        Collected: (),
        Swept: ("source", "card"),
        TurnedUp: ("column", "card"),
    }
    assert set(map(type, game.events)) == set(fields) <= set(get_args(Event))
    for event in game.events:
        assert rebuilt(type(event), event, fields[type(event)]) == event


def use_files():
    game = Game(10**20, draw=3)
    game.play("d")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.klondike")
        assert raises(SaveError, load, path)
        save(game, path)
        save(game=game, path=str(path))
        assert load(path).events == game.events
        assert load(path=str(path), undo_limit=0).undoable == 0


def use_the_solver():
    game = Game(42, draw=3)
    solution = solve(game.state, max_nodes=10**7, timeout=100)
    assert rebuilt(Solution, solution, ("verdict", "moves", "nodes", "seconds")) == solution
    for move in solution.moves:
        game.play(move)
    assert (solution.verdict, game.state.won) == ("winnable", True)
    assert solve(deal=100002, draw=1).verdict == "unwinnable"
    assert solve(Game(100003).state.position, draw=3, max_nodes=1).verdict == "unknown"


def draw_once(view, rng):
    remade = rebuilt(View, view, SEEN)
    down, up = view.columns[6]
    assert (remade.draw, down, up) == (3, view.columns[6].down, view.columns[6].up)
    assert (view.stock + len(view.waste), view.known_stock) == (24, ())
    return None if view.moves else rng.choice(["d"])


class Resigner:
    def __call__(self, view, rng):
        return None


def use_simulation():
    limits = {"max_moves": 500, "max_nodes": 10**6, "move_timeout": 60}
    policies = [draw_once, Resigner, "greedy", "solver"]
    rows = list(simulate([110], policies, draw=3, jobs=1, scheduler=None, **limits))
    assert [(row.policy, row.reason, row.error) for row in rows] == [
        ("draw_once", "resigned", ""),
        ("Resigner", "resigned", ""),
        ("greedy", "won", ""),
        ("solver", "won", ""),
    ]
    assert rebuilt(Row, rows[0], (*ROW, "error", "settings", "played"))[:12] == rows[0][:12]
    seed, draw, _, outcome, _, score, moves, home, _, _, settings, played = rows[0]
    assert (seed, draw, outcome, score, moves, home, played) == (110, 3, "lost", 0, 1, 0, "d")
    assert settings == "max-moves=500"
    (row,) = simulate(seeds=range(1, 2), policies=["greedy"], jobs=1)
    assert (row.draw, row.score) == (1, 725)
    assert [row.score for row in simulate("1-2", "greedy", jobs=1)] == [725, 705]
    assert next(simulate([1], jobs=1)).policy == "greedy"


USES = [value for name, value in list(globals().items()) if name.startswith("use_")]

if __name__ == "__main__":
    for use in USES:
        use()
