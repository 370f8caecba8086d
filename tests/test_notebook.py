"""Boards as text and as HTML, and `klondike.deal`, which reads them back."""

import io
import re
from dataclasses import replace
from html import unescape
from random import Random
from xml.etree import ElementTree

import pytest

import klondike
from klondike import Game, KlondikeError, Position, Rules, deal, solve, view_of
from klondike.cli.notebook import review_html
from klondike.formats.deals import FORMATS, parse_deals, write_deal
from klondike.values.state import PartialPosition

RULES = [
    Rules(),
    Rules(draw=3),
    Rules(draw=2, passes=4, pull_back=False),
    Rules(scoring="vegas"),
    Rules(draw=3, scoring="vegas"),
    Rules(draw=24, scoring="vegas", passes=None),
]


def states_of_play(seed, rules, every=12):
    """Return some states of a game of greedy's, with its first and its last."""
    game, greedy, rng = Game(seed, rules=rules), klondike.policy("greedy"), Random(seed)
    while game.state.moves < 200 and not game.state.won:
        move = greedy(view_of(game.state), rng)
        if move is None:
            break
        game.play(move)
    last = game.state.moves
    return [game.state_at(moves) for moves in (*range(0, last, every), last)]


@pytest.fixture(scope="module")
def states():
    found = [state for rules in RULES for seed in (1, 42) for state in states_of_play(seed, rules)]
    assert any(state.won for state in found)
    assert any(state.position.recycles for state in found)
    return found


def shown_text(html):
    """Return the text that some HTML shows. The HTML must be well formed."""
    return "".join(ElementTree.fromstring(html.replace("<br>", "\n")).itertext())


def cards_in(text):
    suits = str.maketrans("♣♦♥♠", "CDHS")
    return set(re.findall(r"[A2-9TJQK][CDHS]\b", text.replace("10", "T").translate(suits)))


def test_a_position_prints_as_it_is_typed():
    text = (
        "Draw: 3\nPass: 2 of 3\nScoring: vegas\nPull-back: no\nFoundations: TC TD JH TS\n"
        "Stock: KC QC QD\nWaste: JC JD\n1: <KS> KH QS\n2:\n3: <JS> KD\n4: QH\n5:\n6:\n7:"
    )
    position = deal(text)
    assert (position.recycles, position.rules) == (1, Rules(3, 3, "vegas", False))
    assert str(position) == f"{position}" == text


def test_a_printed_position_reads_back(states):
    for state in states:
        assert deal(str(state)) == state.position


def test_printed_positions_read_back_from_one_file(states):
    some = Random(1).sample(states, 30)
    read = parse_deals("\n\n".join(map(str, some)), {})
    assert [each.position for each in read] == [state.position for state in some]


def test_a_printed_view_reads_back_as_what_was_seen(states):
    for state in states:
        view = view_of(state)
        (read,) = parse_deals(str(view), {}, allow_unknown=True)
        assert PartialPosition.of(read.position, read.partial.unknown) == PartialPosition.of(
            state, view.unseen
        )


def test_a_view_and_a_game_show_no_hidden_card(states):
    for state in states[::5]:
        view = view_of(state)
        shuffled = view.sample(Random(7))
        game, twin = Game.from_position(state), Game.from_position(shuffled)
        assert game._repr_html_() == twin._repr_html_()
        for text in (str(view), shown_text(view._repr_html_()), shown_text(game._repr_html_())):
            assert not cards_in(text) & set(view.unseen)
            assert cards_in(text) >= {card for _, up in view.columns for card in up}
        assert "Seed" not in view._repr_html_()


def test_a_position_draws_every_card_whatever_the_terminal(monkeypatch):
    html = deal(42)._repr_html_()
    assert len(cards_in(shown_text(html))) == 52
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    assert deal(42)._repr_html_() == html
    assert "Seed 42" in shown_text(Game(42)._repr_html_())


def test_a_review_draws_its_findings_as_text():
    # The draw buries the jack of clubs under its queen, which has no red king to go on.
    board = "Foundations: TC KD KH KS\nStock: QC\nWaste: JC\n1: KC"
    game = Game.from_position(deal(board, passes=1, pull_back=False))
    game.play("d")
    review = klondike.review(game)
    html = review._repr_html_()
    assert "<svg" in html
    assert "Move 1 lost the game." in shown_text(html)
    assert "Move 1. Mistake:" in shown_text(html)
    assert "Why: " in shown_text(html)
    assert "This deal gave you" in shown_text(html)
    assert "has not been reviewed" in unescape(review_html(klondike.Review(game)))


@pytest.mark.parametrize("name", [42, "42", " 42\n", "#42", "ms42"])
def test_deal_takes_a_seed(name):
    assert deal(name, draw=3) == Game(42, draw=3).state.position


@pytest.mark.parametrize("format_name", FORMATS)
def test_deal_takes_a_file_or_its_text(format_name, tmp_path, monkeypatch):
    position = deal("kpat:7")
    text, path = write_deal(position, format_name), tmp_path / "a deal"
    path.write_text(text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert deal(text) == deal(path) == deal(str(path)) == deal("-") == position
    assert deal(text, rules=Rules(draw=3)) == replace(position, rules=Rules(draw=3))


def test_deal_takes_a_saved_game_and_a_long_game_number(tmp_path):
    game = Game(42, scoring="vegas")
    game.play("5f")
    klondike.save(game, tmp_path / "game")
    assert deal(tmp_path / "game") == game.state.position
    assert isinstance(deal(f"microsoft:{'7' * 67}"), Position)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("no such deal.txt", "no such deal.txt: cannot be read"),
        ("Stock: AD\n1: KD", "the text: not a whole deck"),
        (str(view_of(Game(1).state)), "45 of its cards are unknown"),
        (f"Pass: 4 of 3\n{deal(1)}", "no pass 4 of 3"),
        (f"Pass: 1 of 3\nPass: 2 of 3\n{deal(1)}", "a second time"),
        (f"Passes: 2\nPass: 2 of 3\n{deal(1)}", "both passes 2 and passes 3"),
        (-1, "negative"),
        (None, "a seed is a whole number"),
    ],
    ids=range(8),
)
def test_deal_says_what_is_wrong(given, message):
    with pytest.raises(KlondikeError, match=message):
        deal(given)


def test_a_column_unpacks():
    state = Game(42).state
    down, up = state.columns[1]
    assert (down, up) == (("AD",), ("TD",))
    assert tuple(view_of(state).columns[1]) == (1, ("TD",))


def test_solve_goes_on_from_a_game():
    game = Game(42)
    game.play("5f")
    solution, expected = solve(game), solve(game.state)
    assert (solution.moves, solution.score) == (expected.moves, expected.score)
    assert game.moves == ("5f",)
