"""A lesson is about the point of a mistake, is true, and tells nothing of the unseen cards."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from klondike import Game, Move, Rules, legal_moves, step
from klondike.advice.knowledge import Knowledge
from klondike.advice.lessons import LESSONS, lesson_for
from klondike.engine.game import step_of, steps_of
from klondike.solver import finish
from klondike.values.state import PartialPosition
from tests.support import cards, position

#: Real mistakes. Each has a game's moves, of which the last is the mistake, and the better line.
MISTAKES = Path(__file__).with_name("mistakes.jsonl").read_text().splitlines()
CARD = "[A2-9TJQK][CDHS]"
GROUPS = "Taking 9H shifts the groups of three"


def table(*columns, home=(0, 0, 0, 0), **rest):
    """Return a state with only the cards that matter. Any other column holds one queen."""
    laid = position(*columns, *["QC"] * (7 - len(columns)), **rest)
    piles = {name: getattr(laid, name) for name in ("rules", "columns", "stock", "waste")}
    return replace(Game(1).state, **piles, foundations=home)


def lesson_of(state, move, line, unknown=()):
    board = PartialPosition(state, frozenset(unknown))
    better = list(steps_of(state, map(Move, line)))
    return finish(lesson_for(board, step_of(state, Move(move)), better))


@pytest.mark.parametrize(
    ("state", "move", "line", "unknown", "name", "text"),
    [
        (
            table("TS", "6C", "KD | 4S", waste="9H", stock="2C 5H", draw=3),
            *("d", "w1 d w2 32", "", "missed-move"),
            "9H could have gone on TS. After this draw 9H no longer comes up.",
        ),
        (
            table("TS", waste="9H", stock="2C", passes=2),
            *("d", "w1", "", "missed-move"),
            "9H could have gone on TS. Getting back to 9H costs one of your passes.",
        ),
        (
            table("TS", "6C", "KD | 4S", waste="9H", stock="2C 5H 3C 7C 8C", draw=3),
            *("w1", "d d d d w2 32", "", "stock-order"),
            f"{GROUPS}, so 5H no longer comes up. "
            "4S could have moved onto 5H and turned up a card.",
        ),
        (
            table("TS", "9D", waste="2C 3C 9H", stock="4C 5C 6C", draw=3, home=(0, 0, 8, 0)),
            *("wf", "d", "4C 5C 6C", "see-the-stock"),
            f"{GROUPS} before you have seen the whole stock. It would have come up again.",
        ),
        (
            table("8S", "2C | 7D", "3C 4C 5C | 7H"),
            *("21", "31", "2C 3C 4C 5C", "twins"),
            "7D takes the place on 8S that 7H needed. "
            "7H lies on 3 face-down cards, and 7D on only 1.",
        ),
        (
            table("8S", "2C | 7H", waste="7D"),
            *("w1", "21", "2C", "keep-the-place"),
            "7D takes the place on 8S that 7H needed. Moving 7H would have turned up a card.",
        ),
        (
            table("8S", "7H | 2C", waste="7D", stock="3C"),
            *("w1", "d", "7H 3C", "keep-the-place"),
            "7D takes the place on 8S, which an unseen red 7 may need. "
            "You could have seen more of the stock first.",
        ),
        (
            table("", "2C | QH", waste="KH", stock="KS"),
            *("w1", "d w1 21", "2C", "empty-column"),
            "KH takes an empty column that KS needed. "
            "QH could have moved onto KS and turned up a card.",
        ),
        (
            table("9C | 4D", "2C | 3S", home=(0, 3, 0, 0)),
            *("1f", "21", "2C 9C", "home-too-soon"),
            "Sending 4D home takes away the place that 3S needed. "
            "Moving 3S would have turned up a card.",
        ),
        (
            table("9C | 4D", "2C | 3S", "AH", home=(0, 3, 0, 0)),
            *("a", "21", "2C 9C", "home-too-soon"),
            "Sending 4D home takes away the place that 3S needed. "
            "Moving 3S would have turned up a card.",
        ),
        (
            table("9C | 4C", "3C", waste="3D", home=(2, 0, 0, 0)),
            *("w1", "2f 1f", "9C", "covered-card"),
            "3D covers 4C, which needed to go home. Moving 4C would have turned up a card.",
        ),
    ],
)
def test_each_pattern_has_its_lesson(state, move, line, unknown, name, text):
    lesson = lesson_of(state, move, line.split(), cards(unknown))
    assert (lesson.name, lesson.text) == (name, text)
    assert set(lesson.cards) == set(re.findall(CARD, text))


def test_a_move_that_gives_up_nothing_has_no_lesson():
    two_places = table("8S", "2C | 7H", "8C", waste="7D")
    assert lesson_of(two_places, "w1", ["21"], cards("2C")) is None
    card_comes_again = table("TS", waste="9H", stock="2C")
    assert lesson_of(card_comes_again, "d", ["w1"]) is None


def test_the_manual_gives_the_advice_of_every_lesson():
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    for name, advice in LESSONS.items():
        assert f"## {name} {advice}" in " ".join(page.split())


@pytest.fixture(params=range(len(MISTAKES)))
def mistake(request):
    """Return a real mistake's state, move, better line and unknown cards."""
    case = json.loads(MISTAKES[request.param])
    game = Game(case["seed"], rules=Rules(**case["rules"]))
    *earlier, move = case["moves"].split()
    for each in earlier:
        game.play(each)
    return game.state, move, case["line"].split(), Knowledge(game).unknown_at(len(earlier))


def test_a_lesson_is_the_same_wherever_the_unseen_cards_lie(mistake):
    check_shuffles(*mistake)


def test_the_engine_bears_out_a_lesson(mistake):
    check_claims(*mistake)


def check_shuffles(state, move, line, unknown):
    lesson = lesson_of(state, move, line, unknown)
    assert unknown.isdisjoint(lesson.cards)
    board = PartialPosition(state, unknown)
    for seed in range(10):
        shuffled = board.filled(Random(seed).sample(board.unseen, len(unknown)))
        assert lesson_of(shuffled, move, line, unknown) == lesson


def tops_by_drawing(state):
    """Return each card that comes to the top of the waste if the player only draws."""
    tops = set(state.waste[-1:])
    for _ in range(50):
        if "d" in legal_moves(state):
            state = step(state, "d")
            tops.update(state.waste[-1:])
    return tops


def card_moves(state, line):
    """Yield, for each card move, the card, where it went, and whether it turned a card up."""
    for played in steps_of(state, map(Move, line)):
        if played.move != "d":
            moved = played.events[0]
            place = "home"
            if moved.target != "home":
                place = (state.columns[moved.target].up or ["empty"])[-1]
            yield moved.cards[0], place, len(played.events) > 1
        state = played.after


def check_claims(state, move, line, unknown):
    """Check each kind of claim in a lesson by playing moves, without the lessons' own code."""
    text, after = lesson_of(state, move, line, unknown).text, step(state, move)
    better = list(card_moves(state, line))
    placed = {(card, place) for card, place, _ in better}
    turning_up = {card for card, _, turns_up in better if turns_up}
    depths = {column.up[0]: len(column.down) for column in state.columns if column.up}
    lying_on = {
        (upper, lower)
        for column in after.columns
        for lower, upper in zip(column.up, column.up[1:], strict=False)
    }
    claims = {
        r"(#) no longer comes up\.": lambda card: (
            card in tops_by_drawing(state) and card not in tops_by_drawing(after)
        ),
        "(#) (?:no longer comes up once|comes up after) you play (#)(?: and (#))?[.,]": (
            lambda card, *taken: (
                card in tops_by_drawing(after_taking(state, taken))
                and card not in tops_by_drawing(after_taking(after, taken))
            )
        ),
        "Getting back to (#) costs": lambda card: (
            card in tops_by_drawing(after) and state.rules.passes is not None
        ),
        "(#) (?:takes the place on|covers) (#)(?:,| that)": lambda *pair: pair in lying_on,
        "the place on (#) that (#) needed": lambda base, card: (card, base) in placed,
        "(#) home takes away the place that (#)": lambda base, card: (card, base) in placed,
        "an empty column that (#) needed": lambda card: (card, "empty") in placed,
        "(#), which needed to go home": lambda card: (card, "home") in placed,
        "(#) could have gone on (#)": lambda *pair: pair in placed,
        "Moving (#) would have turned up": lambda card: card in turning_up,
        "up the card under (#)": lambda card: card in turning_up,
        "(#) could have moved onto (#)": lambda card, base: (
            (card, base) in placed or (depths[card] and cards(card)[0].fits_on(cards(base)[0]))
        ),
        r"(#) lies on (\d)": lambda card, depth: depths[card] == int(depth),
        "(#) could have used to turn up": lambda card: depths[card] > 0,
        "(#) may need when it comes up": lambda card: card in state.waste + state.stock,
        "fills the last (empty) column": lambda _: all(column.up for column in after.columns),
        "(more of the|whole) stock": lambda _: not unknown.isdisjoint(state.stock),
    }
    checked = 0
    for pattern, holds in claims.items():
        for claim in re.finditer(pattern.replace("#", CARD), text):
            assert holds(*claim.groups()), (claim[0], text)
            checked += 1
    assert checked, text


def after_taking(state, taken):
    """Return the state after drawing to each card that is still in the stock, and removing it."""
    for card in taken:
        if card in state.waste + state.stock:
            assert card in tops_by_drawing(state)
            while state.waste[-1:] != (card,):
                state = step(state, "d")
            state = replace(state, waste=state.waste[:-1])
    return state
