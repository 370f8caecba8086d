from itertools import islice
from random import Random

import pytest
from attrs import astuple, evolve

from klondike import Game
from klondike.engine.view import view_of
from klondike.policies.policy import generator_for
from klondike.simulation import simulate
from klondike.simulation.players import players_for
from klondike.values.state import Column
from tests.simulation.support import EXAMPLE


def with_unseen_shuffled(state, rng):
    stock_is_unseen = not state.recycles
    unseen = [card for column in state.columns for card in column.down]
    unseen += state.stock if stock_is_unseen else ()
    rng.shuffle(unseen)
    columns = tuple(Column(tuple(unseen.pop() for _ in c.down), c.up) for c in state.columns)
    stock = tuple(unseen) if stock_is_unseen else state.stock
    return evolve(state, columns=columns, stock=stock, seed=rng.randrange(10**9))


def states(seed, draw):
    game = Game(seed, draw=draw)
    for move in next(simulate([seed], draw=draw, jobs=1)).played.split():
        yield game.state
        game.play(move)


def moves_under_a_shifting_deal(policy, seed, draw):
    """Each choice is made in a game whose unseen cards have just been shuffled afresh."""
    game, shuffler = Game(seed, draw=draw), Random(1)
    rng = generator_for(view_of(with_unseen_shuffled(game.state, shuffler)))
    while not game.state.won:
        if (move := policy(view_of(with_unseen_shuffled(game.state, shuffler)), rng)) is None:
            return
        game.play(move)
        yield move


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("name", ["random", "greedy", "expert:20", EXAMPLE])
def test_a_fair_policy_plays_whole_games_alike_however_the_unseen_cards_lie(name, draw):
    (player,) = players_for([name])
    for row in simulate([100001, 100002], name, draw=draw, jobs=1):
        shifting = moves_under_a_shifting_deal(player.start(), row.seed, draw)
        assert " ".join(islice(shifting, row.moves)) == row.played
        assert row.moves > 10


def test_the_view_holds_no_unseen_card_and_no_seed():
    def leaves(value):
        return [x for part in value for x in leaves(part)] if isinstance(value, tuple) else [value]

    for state in states(100002, 3):
        secrets = {state.seed, *(card for column in state.columns for card in column.down)}
        secrets.update(() if state.recycles else state.stock)
        assert not secrets & set(leaves(astuple(view_of(state))))


def test_the_view_knows_the_stock_once_it_has_all_been_seen():
    game = Game(7, draw=3)
    stock = game.state.stock
    for _ in range(8):
        assert view_of(game.state).known_stock == ()
        game.play("d")
    game.play("d")
    assert view_of(game.state).known_stock == stock


def test_the_generator_depends_on_the_visible_cards_alone():
    opening = Game(100001).state
    first, shuffled, other = (
        generator_for(view_of(state)).getstate()
        for state in (opening, with_unseen_shuffled(opening, Random(1)), Game(100002).state)
    )
    assert first == shuffled != other
