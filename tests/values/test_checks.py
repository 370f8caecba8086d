from dataclasses import replace

import pytest

from klondike import Column, Game, KlondikeError, Position, load, save, solve

DEAL = Game(42).state.position


class Integer:
    """As NumPy's are: not an int, but fit to stand for one."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_a_position_may_be_made_of_lists_and_plain_strings(tmp_path):
    columns = [Column([*map(str, c.down)], [c.up[0].lower()]) for c in DEAL.columns]
    loose = Position(1, columns, [*map(str, DEAL.stock)], [], [0, 0, 0, 0])
    game = Game.from_position(loose)
    assert game.state.position == DEAL
    assert solve(loose).moves == solve(DEAL).moves
    game.play("5f")
    save(game, tmp_path / "game")
    assert load(tmp_path / "game").state == game.state


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stock": ("XX", *DEAL.stock[1:])}, "unknown card 'XX'"),
        ({"stock": (7, *DEAL.stock[1:])}, "unknown card 7"),
        ({"waste": None}, "the waste must be a tuple"),
        ({"columns": ["8D"] * 7}, "column 1 must be"),
        ({"foundations": {"C": 0}}, "foundations must be"),
        ({"recycles": -1}, "recycles must be"),
    ],
)
def test_anything_else_is_refused_by_name(changes, cause):
    for use in (Game.from_position, solve):
        with pytest.raises(KlondikeError, match=cause):
            use(replace(DEAL, **changes))


def test_a_limit_that_is_already_passed_is_refused():
    with pytest.raises(KlondikeError, match="on pass 3"):
        solve(replace(DEAL, recycles=2), passes=2)


def test_any_kind_of_integer_will_do():
    state = Game(Integer(4), draw=Integer(3), passes=Integer(2)).state
    assert state == Game(4, draw=3, passes=2).state
    assert solve(Integer(4), draw=Integer(3)).moves == solve(4, draw=3).moves
