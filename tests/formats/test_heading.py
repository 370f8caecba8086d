"""Rules and seeds as people state them in titles, comments and headings."""

import pytest
from attrs import asdict

from klondike import Rules
from klondike.errors import DealError
from klondike.formats.heading import game_heading, rules_in

VERDICT = ": winnable in 90 moves (3 passes, 0.01 s); length 91, score 700"


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        *(
            (words, {"draw": 3})
            for words in (
                *("Draw 3 cards", "Rules: draw 3", "DrawCount: 3", "Turn three", "--draw 3"),
                *("3-card draw", "Cards per turn: 3", "Klondike (Draw-3)", "Deal 2, draw 3"),
                *("I can't win this draw 3 game", "Deal three cards", "draw3"),
                *("draw three", "Draw: 3", "**Draw:** 3", "The draw is 3", "Three-card Klondike"),
                *("Turn 3 cards at a time", "Next time I will try draw 3", "Las Vegas, draw 3"),
            )
        ),
        ("Vegas", {"scoring": "vegas"}),
        ("Vegas scoring, 3 passes", {"scoring": "vegas", "passes": 3}),
        ("Redeals: 2", {"passes": 3}),
        ("no redeals", {"passes": 1}),
        ("draw 1 unlimited redeals", {"draw": 1, "passes": None}),
        ("draw 3 passes 2 no-pull-back", {"draw": 3, "passes": 2, "pull_back": False}),
        ("pull_back: off, single pass", {"pull_back": False, "passes": 1}),
        ("pull-back", {"pull_back": True}),
        ("my phone has pull-back: no", {"pull_back": False}),
        ("my phone has Vegas rules and no redeal", {"scoring": "vegas", "passes": 1}),
        ("scoring standard, passes unlimited", {"scoring": "standard", "passes": None}),
        ("Game 12: Vegas, 2 redeals", {"scoring": "vegas", "passes": 3}),
        ("Twice through the deck", {"passes": 2}),
        ("Moves: 23 Passes: 3", {"passes": 3}),
    ],
)
def test_rules_are_read_as_people_word_them(words, rules):
    assert dict(rules_in(words)) == rules


@pytest.mark.parametrize(
    "words",
    [
        *("Deal 3", "Daily challenge, 3 March", "Score: 12", "Time: 3:20", "Is it lost?"),
        *("Exported 2026-01-02", "Only 3 cards left", "A high scoring game", "Round 2"),
        *("Difficulty: 3", "Solved: yes", "I turned up 2 aces", "Standard rules"),
        *("My trip to Las Vegas", "vegan", "stars: 4", "Luck of the draw", "draw 5H first"),
        *("Klondike Solitaire", "klondike is fun", "Klondike, a hard one", "Klondike #12"),
        *("Klondike game 12, 139 moves", "Klondike, 2 January 2027", "seed 42, won in 139 moves"),
    ],
)
def test_words_that_cannot_be_a_rule_give_none(words):
    assert rules_in(words) == ()


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("Draw: thre", "'Draw: thre'"),
        ("draw 1 or 3", "'1 or 3'"),
        ("draw one or three", "'one or three'"),
        ("draw 3.5", "'3.5'"),
        ("draw 99", "not 99"),
        ("draw 3 times", "'draw 3'"),
        ("Turn 5", "'Turn 5'"),
        ("turn 1 or 3", "'turn 1 or 3'"),
        ("won in 2 passes", "'2 passes'"),
        ("Recycles: 2", "'Recycles: 2'"),
        ("Redeals left: 1", "'Redeals left: 1'"),
        ("Pull back: never", "'Pull back: never'"),
        ("Rules: casino", "'Rules: casino'"),
        ("Deal 3 at a time", "'3 at a time'"),
        ("Vegas, draw 3, on my phone", "'Vegas, draw 3'"),
        ("Klondike (Deal Three)", "'Deal Three'"),
        ("Klondike, deal 3", "'deal 3'"),
        ("Klondike 3", "'3'"),
        ("klondike seed 42 thoughtful", "'thoughtful'"),
        ("seed 42 drow 3", "'drow 3'"),
    ],
)
def test_an_unclear_rule_is_refused_in_its_own_words(words, named):
    with pytest.raises(DealError, match=named):
        rules_in(words)


@pytest.mark.parametrize(
    ("comment", "origin", "rules"),
    [
        (" klondike seed 42 draw 3", 42, Rules(3)),
        ("klondike seed 42 vegas", 42, Rules(scoring="vegas")),
        ("klondike play --seed 42", 42, Rules()),
        (f"seed 42 draw 3 passes 2 no-pull-back{VERDICT}", 42, Rules(3, 2, pull_back=False)),
        (f"vegas draw 3 seed 5.txt deal 2 (line 9) draw 1{VERDICT}", None, Rules()),
        (f"klondike.txt draw 2{VERDICT}", None, Rules(2)),
        ("- draw 1 passes unlimited scoring vegas: unwinnable", None, Rules(1, None, "vegas")),
    ],
)
def test_a_heading_of_our_own_states_every_rule(comment, origin, rules):
    assert game_heading([comment]) == (origin, asdict(rules))


@pytest.mark.parametrize(
    ("comment", "heading"),
    [
        ("seed 42 draw 3", (42, {"draw": 3})),
        ("Seed #42, Draw-3, 139 moves", (42, {"draw": 3})),
        ("copied from seed 7", None),
        ("seed 42 3 passes", (42, {"passes": 3})),
        ("draw 3", None),
        ("draw 2 and then the ace", None),
        ('klondike position {"draw": 3}', ('{"draw": 3}', {})),
        ("draw twice, then both aces", None),
        ("both aces, then a draw", None),
        ("draw 3 times", None),
        ("klondike is fun", None),
        ("  d    unwinnable  draw", None),
        ("", None),
    ],
)
def test_a_typed_heading_gives_what_it_names_and_a_remark_nothing(comment, heading):
    assert game_heading([comment]) == heading


@pytest.mark.parametrize(
    "comment",
    [
        *("seed 42 drow 3", "seed 42 d3", "seed 42 draw", "klondike seed 42 thoughtful"),
        *("seed 42, played for Vegas stakes", "seed 1 seed 2"),
    ],
)
def test_a_doubtful_heading_is_refused(comment):
    with pytest.raises(DealError):
        game_heading([comment])


@pytest.mark.parametrize("draw", [1, 3, 24])
@pytest.mark.parametrize("passes", [None, 1, 3, 10**9])
@pytest.mark.parametrize("scoring", ["standard", "vegas"])
@pytest.mark.parametrize("pull_back", [True, False])
def test_any_rules_come_back_from_their_own_words(draw, passes, scoring, pull_back):
    rules = Rules(draw, passes, scoring, pull_back)
    assert game_heading([f"klondike seed 42 {rules}"]) == (42, asdict(rules))


def test_the_comments_around_a_heading_belong_to_it():
    assert game_heading(["Vegas", "seed 42", "draw 3"]) == (42, {"scoring": "vegas", "draw": 3})
