"""Hints that look at no hidden card."""

from dataclasses import replace
from itertools import islice
from statistics import median

import pytest

from klondike import Game
from klondike.advice.fair_hints import FairHints
from klondike.engine.view import view_of
from klondike.solver import COMPILED
from tests.policies.support import RULES
from tests.support import position


def test_a_fair_hint_ignores_hidden_cards_and_is_the_same_when_asked_again():
    start = Game(100003).state.position
    columns = tuple(replace(column, down=column.down[::-1]) for column in start.columns)
    shuffled = replace(start, columns=columns, stock=start.stock[::-1])
    hints = FairHints()
    first = hints.hint(Game.from_position(start).state)
    assert hints.hint(Game.from_position(start).state) == first
    other = FairHints().hint(Game.from_position(shuffled).state)
    assert (other.move, other.reason, other.peeked) == (first.move, first.reason, False)


def fair_hints_followed(game):
    """Yield each fair hint and then play it, until there is none or the game is won."""
    hints = FairHints()
    while not game.state.won and (hint := hints.hint(game.state)):
        yield hint
        game.play(hint.move)


def test_fair_hints_turn_up_a_card_before_they_go_through_the_stock():
    first, second = islice(fair_hints_followed(Game(42)), 2)
    assert (first.move, second.move, second.reason) == ("5f", "72", "to turn up a card")


def test_a_fair_hint_to_draw_names_only_a_card_that_was_seen_and_then_plays_it():
    game, named, aim = Game(100003), 0, None
    for hint in fair_hints_followed(game):
        if hint.reason.startswith("to reach"):
            assert game.state.recycles or not game.state.stock
            named, aim = named + 1, hint.reason[-2:]
        elif aim:
            assert hint.events[0].cards[0] == aim
            aim = None
    assert named


def test_fair_hints_take_the_points_that_are_left_when_the_expert_resigns(monkeypatch):
    monkeypatch.setattr(
        "klondike.advice.fair_hints.Expert", lambda *_, **__: lambda view, rng: None
    )
    game = Game.from_position(position("JS KS | QS", "KC"))
    assert [hint.move for hint in fair_hints_followed(game)] == ["2f"]


def test_fair_hints_stop_short_of_a_cycle_whatever_the_player_behind_them(monkeypatch):
    monkeypatch.setattr(
        "klondike.advice.fair_hints.Expert", lambda *_, **__: lambda view, rng: view.legal[0]
    )
    monkeypatch.setattr("klondike.advice.fair_hints.greedy", lambda view, rng: None)
    game, hints = Game(1), FairHints()
    while (hint := hints.hint(game.state)) and game.state.moves < 100:
        game.play(hint.move)
    # The hints go through the stock once to learn it, and stop at the end of the second pass.
    assert game.moves == ("d",) * 48


@pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
def test_fair_hints_win_with_few_draws():
    games = [Game(seed) for seed in range(100001, 100011)]
    draws = [sum(hint.move == "d" for hint in fair_hints_followed(game)) for game in games]
    in_wins = [count for count, game in zip(draws, games, strict=True) if game.state.won]
    assert len(in_wins) >= 3
    assert median(in_wins) <= 80


@pytest.mark.parametrize("rules", RULES[2:], ids=str)
def test_fair_hints_play_a_game_out_under_any_rules(rules):
    game = Game(100003, **rules)
    assert len(list(fair_hints_followed(game))) > 10
    view = view_of(game.state)
    assert not [move for move in view.legal if move.target == "home"]
