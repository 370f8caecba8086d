"""Par, and the moves that fell short of it."""

from klondike import Game, solve
from klondike.advice.par import Par, costly_moves, find_par
from klondike.engine.game import replayed
from klondike.solver import finish
from tests.solver.support import SHORTEST, needs_speed

pytestmark = needs_speed
DEAL, FEWEST = SHORTEST[0]


def par_of(game):
    return finish(find_par(game))


def test_par_is_proved_when_the_budget_allows():
    par = par_of(Game.from_position(DEAL))
    assert par == Par(FEWEST, solve(DEAL, best="score").score, True, True)


def test_par_is_never_worse_than_the_players_own_win(monkeypatch):
    monkeypatch.setattr("klondike.advice.par._PAR_NODES", 100)
    game = replayed(DEAL, solve(DEAL, best="moves").moves)
    par = par_of(game)
    assert (par.length, par.optimal) == (FEWEST, False)
    assert par.score >= game.state.score


def test_a_lost_deal_has_no_par():
    assert par_of(Game(100002)) is None


def test_a_shortest_win_has_no_move_that_cost_length():
    game = replayed(DEAL, solve(DEAL, best="moves").moves)
    costly = finish(costly_moves(game, game.state.moves, ()))
    assert all(move.extra_length <= 0 for move in costly)


def test_a_card_taken_back_for_nothing_is_the_costliest_move():
    line = solve(DEAL, best="moves").moves
    game = Game.from_position(DEAL)
    while not any(move.source == "home" for move in game.legal_moves()):
        game.play(line[game.state.moves])
    made = game.state.moves
    pull_back = next(move for move in game.legal_moves() if move.source == "home")
    send_home_again = f"{pull_back[-1]}f"
    for move in (pull_back, send_home_again, *line[made:]):
        game.play(move)
    worst = finish(costly_moves(game, game.state.moves, ()))[0]
    assert (worst.move, worst.extra_length, worst.points_lost) == (made + 1, 2, 5)
