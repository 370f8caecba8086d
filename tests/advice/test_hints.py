import random

import pytest
from attrs import evolve

from klondike import Game, Move
from klondike.advice import lines
from klondike.advice.hints import FairHints, winning_hint
from klondike.advice.outlook import Oracle, finish
from tests.support import cases, played, position

WINNABLE = [case for case in cases("positions") if case["verdict"] == "winnable"]


def follow_hints(game, oracle):
    seen = set()
    while not game.state.won:
        assert game.state.position not in seen
        seen.add(game.state.position)
        assert finish(oracle.judge(game.state)) == "winnable"
        hint = winning_hint(oracle.lines.steps_from(game.state))
        assert game.play(hint.move) == hint.events


@pytest.mark.parametrize("case", WINNABLE[::2], ids=lambda case: case["seed"])
def test_following_hints_wins_without_a_circle(case):
    follow_hints(played(case), Oracle())


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("memory", [50, 20_000])
def test_hints_still_win_after_the_player_has_wandered(draw, memory, monkeypatch):
    monkeypatch.setattr(lines, "_MOST_POSITIONS", memory)
    game, oracle, rng = Game(100003, draw=draw), Oracle(), random.Random(draw)
    for _ in range(60):
        game.play(rng.choice(game.legal_moves()))
        if finish(oracle.judge(game.state)) != "winnable":
            game.undo()
    follow_hints(game, oracle)


def test_a_hint_to_draw_names_the_card_to_reach():
    state, oracle = Game.from_position(position(stock="KS QS")).state, Oracle()
    oracle.lines.learn(state, map(Move, ["d", "d", "wf", "wf"]))
    hint = winning_hint(oracle.lines.steps_from(state))
    assert (hint.move, hint.reason) == ("d", "to reach QS")


def test_a_fair_hint_ignores_hidden_cards_and_is_the_same_when_asked_again():
    start = Game(100003).state.position
    columns = tuple(evolve(column, down=column.down[::-1]) for column in start.columns)
    shuffled = evolve(start, columns=columns, stock=start.stock[::-1])
    hints = FairHints()
    first = hints.hint(Game.from_position(start).state)
    assert hints.hint(Game.from_position(start).state) == first
    other = FairHints().hint(Game.from_position(shuffled).state)
    assert (other.move, other.reason, other.peeked) == (first.move, first.reason, False)


def test_fair_hints_stop_short_of_a_circle_whatever_the_player_behind_them(monkeypatch):
    monkeypatch.setattr("klondike.advice.hints.Expert", lambda _: lambda view, rng: view.legal[0])
    game, hints = Game(1), FairHints()
    while (hint := hints.hint(game.state)) and game.state.moves < 100:
        game.play(hint.move)
    # Once through the stock to learn it, and no further than the end of a second pass.
    assert game.moves == ("d",) * 49
