import pytest
from hypothesis import given
from hypothesis import strategies as st

from klondike import Game, KlondikeError, Position, Rules, simulate, solve
from klondike.values.rules import changed, parse_rules, rule_fields, rules_from

VEGAS = Rules(scoring="vegas")
ANY_RULES = st.builds(
    Rules,
    st.integers(1, 24),
    st.none() | st.integers(1, 5),
    st.sampled_from(["standard", "vegas"]),
    st.booleans(),
)


@given(ANY_RULES)
def test_rules_come_back_from_their_fields_and_their_words(rules):
    assert rules_from(rule_fields(rules)) == rules
    changes, others = parse_rules(str(rules).split())
    assert (rules_from(changes), others) == (rules, [])


@pytest.mark.parametrize(
    ("given_too", "passes"),
    [({}, 1), ({"draw": 2}, 3), ({"draw": 3, "passes": 1}, 1), ({"passes": None}, None)],
)
def test_vegas_brings_its_limit_unless_passes_are_given(given_too, passes):
    state = Game(1, scoring="vegas", **given_too).state
    assert (state.rules.passes, state.score) == (passes, -52)


def test_a_change_keeps_the_other_rules():
    assert changed(Rules(1, 2), {"scoring": "vegas"}) == Rules(1, 2, "vegas")
    assert changed(Rules(1, None, "vegas"), {"draw": 3}) == Rules(3, None, "vegas")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("draw", 0),
        ("draw", 25),
        ("draw", True),
        ("passes", 0),
        ("scoring", []),
        ("pull_back", "no"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(KlondikeError, match=f"{name} must be"):
        Game(1, **{name: value})


def test_a_rule_given_two_ways_is_refused():
    with pytest.raises(KlondikeError, match="both draw 1 and draw 3"):
        parse_rules(["draw", "1", "draw", "three"])


def test_vegas_has_its_limit_however_it_is_asked_for():
    for draw, passes in ((1, 1), (3, 3)):
        rules = Rules(draw, scoring="vegas")
        assert rules == Game(1, draw=draw, scoring="vegas").state.rules
        assert rules.passes == passes
    assert Rules(scoring="vegas", passes=None).passes is None


def test_rules_are_taken_whole_and_a_keyword_overrides_them():
    assert Game(1, rules=Rules(3, 2), passes="unlimited").state.rules == Rules(3)
    assert Game.from_position(Game(1).state, rules=Rules(3), passes=2).state.rules == Rules(3, 2)
    assert solve(42, rules=Rules(24)).verdict != solve(42).verdict


@pytest.mark.parametrize(("keywords", "cause"), [({"drow": 3}, "drow"), ({"rules": 3}, "a Rules")])
def test_a_keyword_that_is_no_rule_is_refused_by_name(keywords, cause):
    with pytest.raises(KlondikeError, match=cause):
        Game(1, **keywords)


@pytest.mark.parametrize(
    ("rules", "changes", "passes"),
    [
        (VEGAS, {"draw": 3}, 3),
        (VEGAS, {"draw": 3, "scoring": "vegas"}, 3),
        (Rules(3, scoring="vegas"), {"draw": 1}, 1),
        (VEGAS, {"draw": 3, "passes": 1}, 1),
        (Rules(1, 2, "vegas"), {"draw": 3}, 2),
        (Rules(3, 1, "vegas"), {"draw": 2}, 1),
        (Rules(1, 1), {"draw": 3}, 1),
    ],
)
def test_only_the_usual_vegas_limit_follows_a_new_draw(rules, changes, passes):
    start = Game(1, rules=rules).state
    assert Game(1, rules=rules, **changes).state.rules.passes == passes
    assert Game.from_position(start, **changes).state.rules.passes == passes


def test_every_call_gives_a_new_draw_its_vegas_limit():
    start = Game(1, rules=VEGAS).state
    assert Position(3, rules=VEGAS).rules.passes == 3
    assert solve(start, draw=3, best="home").moves == (
        solve(1, scoring="vegas", draw=3, best="home").moves
    )
    by_keywords = [row.settings for row in simulate([1], scoring="vegas", draw=[1, 3], jobs=1)]
    assert [row.settings for row in simulate([1], rules=VEGAS, draw=[1, 3], jobs=1)] == by_keywords


@given(ANY_RULES)
def test_giving_a_rule_the_value_that_it_has_changes_nothing(rules):
    for name in ("draw", "passes", "scoring", "pull_back"):
        assert changed(rules, {name: getattr(rules, name)}) == rules


def test_a_position_past_the_limit_of_its_new_draw_is_on_its_last_pass():
    game = Game(1, draw=3, scoring="vegas")
    while not game.state.recycles:
        game.play("d")
    state = Game.from_position(game.state, draw=1).state
    assert (state.rules.passes, state.recycles_left) == (2, 0)
    for limit in ({"draw": 1, "passes": 1}, {"rules": VEGAS}):
        with pytest.raises(KlondikeError, match="passes 1 is too few"):
            Game.from_position(game.state, **limit)
