from collections import Counter
from dataclasses import fields, replace
from itertools import islice
from random import Random

import pytest

from klondike import Game
from klondike.engine.view import view_of
from klondike.policies.policy import generator_for
from klondike.simulation import simulate
from klondike.simulation.players import players_for
from klondike.values.checks import validated_position
from klondike.values.state import Column
from tests.policies.support import RULES
from tests.simulation.support import EXAMPLE
from tests.support import position


def with_unseen_shuffled(state, rng):
    stock_is_unseen = not state.recycles
    unseen = [card for column in state.columns for card in column.down]
    unseen += state.stock if stock_is_unseen else ()
    rng.shuffle(unseen)
    columns = tuple(Column(tuple(unseen.pop() for _ in c.down), c.up) for c in state.columns)
    stock = tuple(unseen) if stock_is_unseen else state.stock
    return replace(state, columns=columns, stock=stock, seed=rng.randrange(10**9))


def states(seed, draw):
    game = Game(seed, draw=draw)
    for move in next(simulate([seed], draw=draw, jobs=1)).played.split():
        yield game.state
        game.play(move)


def moves_under_a_shifting_deal(policy, seed, rules):
    """Each choice is made in a game whose unseen cards have just been shuffled afresh."""
    game, shuffler = Game(seed, **rules), Random(1)
    rng = generator_for(view_of(with_unseen_shuffled(game.state, shuffler)))
    while not game.state.won:
        if (move := policy(view_of(with_unseen_shuffled(game.state, shuffler)), rng)) is None:
            return
        game.play(move)
        yield move


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("name", ["random", "greedy", "expert:8", EXAMPLE])
def test_a_fair_policy_plays_whole_games_alike_however_the_unseen_cards_lie(name, rules):
    (player,) = players_for([name])
    for row in simulate([100001, 100002], name, jobs=1, max_moves=300, **rules):
        shifting = moves_under_a_shifting_deal(player.start(), row.seed, rules)
        assert " ".join(islice(shifting, row.moves)) == row.played
        assert row.moves >= 5


def test_the_view_holds_no_unseen_card_and_no_seed():
    def leaves(value):
        return [x for part in value for x in leaves(part)] if isinstance(value, tuple) else [value]

    def contents(view):
        return tuple(getattr(view, field.name) for field in fields(view))

    for state in states(100002, 3):
        secrets = {state.seed, *(card for column in state.columns for card in column.down)}
        secrets.update(() if state.recycles else state.stock)
        assert not secrets & set(leaves(contents(view_of(state))))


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


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_a_sample_fits_its_view_and_has_no_seed(rules):
    game, rng = Game(100003, **rules), Random(0)
    for move in next(simulate([100003], jobs=1, **rules)).played.split():
        view = view_of(game.state)
        sample = view.sample(rng)
        assert validated_position(sample) == sample.position
        assert (view_of(sample), sample.seed) == (view, None)
        game.play(move)


def test_samples_put_each_unseen_card_in_each_place_alike():
    view = view_of(Game.from_position(position("KC KD | KH", stock="KS")).state)
    rng = Random(0)
    counts = Counter(view.sample(rng).position for _ in range(1200))
    assert len(counts) == 6
    assert all(160 < count < 240 for count in counts.values())
