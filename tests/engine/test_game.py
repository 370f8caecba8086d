import copy
import pickle

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from klondike import Game, KlondikeError, MoveError, fold, solve
from klondike.values.checks import validated_position
from tests.support import position

EVERY_MOVE = [
    "d",
    *(source + target for source in "1234567w" for target in "1234567f" if source != target),
    *(f"b{suit}{target}" for suit in "cdhs" for target in "1234567"),
]


def accepts(state, move):
    try:
        Game.from_position(state).play(move)
    except MoveError:
        return False
    return True


class AnyGame(RuleBasedStateMachine):
    @initialize(
        seed=st.integers(0, 10**20),
        draw=st.sampled_from([1, 3]) | st.integers(1, 24),
        passes=st.none() | st.integers(1, 4),
        scoring=st.sampled_from(["standard", "vegas"]),
        pull_back=st.booleans(),
    )
    def deal(self, seed, **rules):
        self.game = Game(seed, undo_limit=None, **rules)
        self.history = [self.game.state]

    @rule(rng=st.randoms(use_true_random=True), count=st.integers(1, 12))
    def play(self, rng, count):
        for _ in range(count):
            if legal := self.game.legal_moves():
                self.game.play(rng.choice(legal))
                self.history.append(self.game.state)

    @precondition(lambda self: any(move.target == "home" for move in self.game.legal_moves()))
    @rule()
    def collect(self):
        self.game.play("a")
        self.history.append(self.game.state)
        assert not any(move.target == "home" for move in self.game.legal_moves())

    @precondition(lambda self: self.game.undoable)
    @rule(redo=st.booleans())
    def undo(self, redo):
        move = self.game.undo()
        assert self.game.state == self.history[-2]
        if redo:
            assert self.game.redo() == move
        else:
            self.history.pop()

    @rule()
    def legal_is_exactly_what_is_accepted(self):
        accepted = [move for move in EVERY_MOVE if accepts(self.game.state, move)]
        assert sorted(self.game.legal_moves()) == sorted(accepted)

    @invariant()
    def the_log_gives_the_state(self):
        assert fold(self.game.events) == self.game.state == self.history[-1]
        middle = len(self.history) // 2
        assert self.game.state_at(middle) == self.history[middle]

    @invariant()
    def there_are_52_distinct_cards_in_proper_runs(self):
        validated_position(self.game.state)

    @invariant()
    def the_rules_are_kept(self):
        state, rules = self.game.state, self.game.state.rules
        assert rules.passes is None or state.recycles < rules.passes
        assert rules.pull_back or not any(move.source == "home" for move in self.game.moves)
        assert rules.scoring != "vegas" or state.score == 5 * state.cards_home - 52

    @invariant()
    def no_cycle_gains_points(self):
        latest = {}
        for state in self.history:
            assert state.score <= latest.get(state.position, state.score)
            latest[state.position] = state.score


TestAnyGame = AnyGame.TestCase
TestAnyGame.settings = settings(max_examples=40, stateful_step_count=40)


def drawn(count, **options):
    game = Game(1, **options)
    for _ in range(count):
        game.play("d")
    return game


@pytest.mark.parametrize(
    ("options", "left"), [({}, 10), ({"undo_limit": 0}, 60), ({"undo_limit": None}, 0)]
)
def test_undo_goes_back_as_far_as_its_limit(options, left):
    game = drawn(60, **options)
    for _ in range(60 - left):
        game.undo()
    with pytest.raises(MoveError, match="undo"):
        game.undo()
    assert game.state == drawn(left).state


def test_the_undo_limit_does_not_shorten_the_log():
    assert drawn(60, undo_limit=1).moves == ("d",) * 60


def test_a_new_move_ends_redo_and_a_refused_one_does_not():
    game = drawn(2)
    game.undo()
    with pytest.raises(MoveError):
        game.play("1f")
    assert game.redo() == "d"
    game.undo()
    game.play("6f")
    with pytest.raises(MoveError, match="nothing to redo"):
        game.redo()


def test_a_log_has_one_deal_and_it_comes_first():
    events = drawn(1).events
    for broken in ([], events[1:], events * 2):
        with pytest.raises(KlondikeError):
            fold(broken)


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy])
def test_a_copy_goes_its_own_way(duplicate):
    game = drawn(20)
    game.undo()
    twin = duplicate(game)
    twin.redo()
    twin.play("6f")
    assert (game.moves, game.redo()) == (("d",) * 19, "d")
    for _ in range(10):
        twin.undo()
    assert game.state_at(18) == drawn(18).state


def test_the_last_pass_ends_the_drawing_but_not_the_waste():
    game = Game.from_position(position(stock="KS QS", passes=2))
    for move in "ddddd":
        game.play(move)
    with pytest.raises(MoveError, match="last pass"):
        game.play("d")
    assert "wf" in game.legal_moves()


@pytest.mark.parametrize("seed", [-1, 1.0, True, "1"])
def test_a_label_must_be_a_seed(seed):
    with pytest.raises(KlondikeError, match="a seed is"):
        Game.from_position(Game(1).state, seed=seed)


def test_a_position_can_be_played_under_other_rules():
    game = Game.from_position(Game(1).state, draw=3, scoring="vegas")
    assert game.state.position == Game(1, draw=3, scoring="vegas").state.position


@pytest.mark.parametrize("count", [0, 1, 15, 16, 17, 40])
def test_a_branch_has_the_first_moves_their_score_and_the_seed(count):
    game = Game(42, draw=3, undo_limit=None)
    for move in solve(game.state).moves[:40]:
        game.play(move)
    before, branch = game.events, game.branch(count)
    assert (branch.state, branch.moves) == (game.state_at(count), game.moves[:count])
    assert (branch.state.seed, branch.undoable) == (42, count)
    with pytest.raises(MoveError, match="nothing to redo"):
        branch.redo()
    for _ in range(20):
        branch.play("d")
    assert branch.state_at(count + 19) == fold(branch.events[:-1])
    assert game.events == before


@pytest.mark.parametrize("count", [-1, 2, 0.5, "1", None, True, 10**30])
def test_a_branch_outside_the_game_is_refused(count):
    game = Game(42)
    game.play("d")
    with pytest.raises(KlondikeError, match="moves"):
        game.branch(count)


def test_each_move_played_has_a_tuple_of_events_of_its_own():
    game = Game(1, draw=24)
    played = [game.play("d") for _ in range(4)]
    assert played[:2] == played[2:]
    assert len({id(events) for events in played}) == 4
    assert all(game.events_of(number) is events for number, events in enumerate(played, 1))


def test_a_pickled_game_plays_on_by_itself():
    game = Game(1)
    game.play("6f")
    twin = pickle.loads(pickle.dumps(game))
    assert (twin.state, twin.undo(), game.moves) == (game.state, "6f", ("6f",))
