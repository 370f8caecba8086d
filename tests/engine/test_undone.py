"""The lines of play that were undone, which a game keeps beside its log."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, MoveError
from klondike.engine.undone import MAX_LINES, MAX_MOVES_IN_LINE


def whole_lines(game):
    """Return each undone line as its moves from the deal on."""
    return [game.moves[: line.start] + line.moves for line in game.undone_lines]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["undo", "undo", "redo", 0, 1, 2]), min_size=10, max_size=40))
def test_every_line_that_was_left_is_kept_and_no_other(actions):
    game = Game(42, undo_limit=None)
    # The model is a list of the game's moves as they stood before each undo.
    left = []
    for action in actions:
        before, legal = game.moves, game.legal_moves()
        with suppress(MoveError):
            if action == "undo":
                game.undo()
                left.append(before)
            elif action == "redo":
                game.redo()
            else:
                game.play(legal[action % len(legal)])
        kept = whole_lines(game)
        assert set(kept) <= set(left)
        assert all(any(line[: len(moves)] == moves for line in kept) for moves in left)
        assert kept[:1] == left[:1]
        assert len(set(game.undone_lines)) == len(kept)


def test_undoing_and_redoing_the_same_moves_keeps_one_line():
    game = Game(42)
    game.play("5f")
    game.play("72")
    for action in [game.undo, game.undo, game.redo, game.redo] * 3 + [game.undo] * 2:
        action()
    assert game.undone_lines == ((0, ("5f", "72")),)


def test_too_many_lines_leave_the_first_half_and_the_latest_half():
    game, count, half = Game(1), MAX_LINES + 20, MAX_LINES // 2
    for _ in range(count):
        game.play("d")
        game.undo()
        game.play("d")
    assert [line.start for line in game.undone_lines] == [*range(half), *range(count - half, count)]


def test_a_line_that_is_too_long_loses_its_end():
    game = Game(42, undo_limit=None)
    moves = ("5f", *["d"] * MAX_MOVES_IN_LINE)
    for move in moves:
        game.play(move)
    while game.undoable:
        game.undo()
    assert game.undone_lines == ((0, moves[:-1]),)


def test_a_copy_has_the_lines_so_far_and_a_branch_has_none():
    game = Game(42)
    game.play("5f")
    game.undo()
    copy = game.copy()
    game.play("d")
    game.undo()
    assert (copy.undone_lines, game.branch(0).undone_lines) == (((0, ("5f",)),), ())
