"""The game as a listener has it: nothing but the lines that are printed."""

import json
import re
import subprocess
from contextlib import contextmanager

import pytest

from klondike import Game
from klondike.saves import Recorder, SavedGame
from klondike.values.cards import DECK
from tests.cli.invoke import invoke
from tests.cli.player import (
    Player,
)
from tests.cli.table import (
    LOST_AT_4,
    QUIET,
    cards_in,
    lost_game,
    play,
    play_lost_game,
    preferences_file,
    review,
)
from tests.solver.support import needs_speed
from tests.support import KLONDIKE, klondike, position

WORDS = ("--theme", "words")
CARD = r"(?i:\w+ of (?:clubs|diamonds|hearts|spades))"
LOST = ("--seed", LOST_AT_4["seed"], "--draw", LOST_AT_4["draw"])
LOSING_MOVES = " ".join(LOST_AT_4["moves"].split()[:6])


def plain(text):
    """The text, if it is all short lines of words."""
    for line in text.splitlines():
        assert re.fullmatch(r"[A-Za-z0-9 .,:;!?'()%-]{1,78}", line), line
        assert not re.search(r"\b(10|[2-9TJQKA])[CDHS]\b", line), line
    return text


def heard(*args, keys=""):
    run = klondike(*args, *WORDS, keys=keys)
    assert run.returncode == 0, run.stderr
    return plain(run.stdout)


@contextmanager
def listener(*args):
    """A function that presses keys, and gives the lines that come of them."""
    command = [*KLONDIKE, *map(str, args), *WORDS]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, encoding="ascii", **pipes) as process:

        def press(keys):
            # The answer to a key that is none marks the end.
            process.stdin.write(f"{keys}~")
            process.stdin.flush()
            lines = iter(process.stdout.readline, "'~' is not a key: question mark lists them.\n")
            return plain("".join(line or pytest.fail("it ended") for line in lines))

        yield press


def best_move(game, moves):
    """Uncover a card, or else send one home, or else play the waste, or else draw."""
    runs = re.findall(rf"Column (\d): (?:(\d) face down, )?({CARD})", game)
    hidden = {card: int(down or 0) for _, down, card in runs if down or "king" not in card}
    ranked = [(0, "d")]
    for card, place, keys in re.findall(rf"({CARD}) (home|to).*press (.*)\.", moves):
        if place == "home" or keys[0] == "W" or (keys[0] != "B" and card.lower() in hidden):
            rank = 2 if place == "home" else 1 if keys[0] == "W" else 3 + hidden[card.lower()]
            ranked.append((rank, keys.replace(",", "")))
    return max(ranked)[1]


def test_a_game_is_won_from_its_words_alone():
    with listener("--seed", 100001, "--no-save", *QUIET) as press:
        press("")
        for _ in range(300):
            if "You won" in (answer := press(best_move(press("g"), press("m")))):
                break
            assert len(answer.splitlines()) <= 10
    assert "The best" in answer


def test_each_key_says_what_it_changed_and_no_more():
    lines = heard("--seed", 42, keys="5 f\n d d 4 \x1b 16 u").splitlines()
    assert lines[lines.index("This game can be won.") + 1 :] == [
        "Column 5: 4 face down, ace of clubs.",
        "Ace of clubs home: press F.",
        "Sent ace of clubs home from column 5, turning up jack of diamonds, plus 15.",
        "Drew king of hearts.",
        "Drew queen of diamonds.",
        "Column 4: 3 face down, jack of hearts.",
        "It has no move. Escape puts it down.",
        "Nothing is picked.",
        "Column 1: eight of diamonds.",
        "Eight of diamonds to column 3: press 3.",
        "Eight of diamonds to column 7: press 7.",
        "Eight of diamonds cannot go on five of clubs,",
        "which takes four of diamonds or four of hearts.",
        "Took back: draw.",
        "Waste: king of hearts.",
        "Stock: 23 cards.",
    ]


def test_hearing_the_game_leaves_the_picked_card_in_hand():
    text = heard("--seed", 42, *QUIET, keys="5gm?tf")
    assert text.count("Column 7: 6 face down, nine of clubs.") == 2
    for words in ("Nine of clubs to column 2: press 7, 2.", "U: undo", "No games yet", "Sent ace"):
        assert words in text


@needs_speed
def test_a_dead_end_is_said_once_and_can_be_reviewed_and_undone():
    text = " ".join(heard(*LOST, keys=f"{LOSING_MOVES} v]i\x1byq z").split())
    assert text.count("Dead end:") == 1
    story = (
        "Dead end:",
        "lost the game",
        "The review.",
        "Move 4 lost",
        "Before move 4.",
        "Better line",
    )
    assert re.search(".*".join([*story, "Took back 3 moves", "can be won"]), text)


def test_a_hint_gives_its_keys_one_by_one():
    assert re.search(rf"Hint: {CARD} .*\sPress \d, [\dF]\.", heard("--seed", 1, keys="h"))


def test_options_from_a_pipe_last_for_the_run():
    text = heard("--seed", 1, *QUIET, keys="o jj+ \x1b n")
    assert "Scoring: Vegas." in text
    assert "Seed 2. Draw 1. Balance minus 52 dollars." in text
    assert not preferences_file().exists()


def test_a_pipe_keeps_its_heading_its_strictness_and_its_json():
    run = klondike(*WORDS, *QUIET, "--strict", keys="# klondike seed 42 draw 3\nd 12 d")
    assert (run.returncode, run.stdout.count("Drew")) == (1, 1)
    assert "Seed 42. Draw 3." in run.stdout
    assert json.loads(klondike(*WORDS, *QUIET, "--json").stdout)["moves"] == 0


@needs_speed
def test_a_saved_game_is_reviewed_and_played_on():
    klondike("--seed", 1, *QUIET, keys="d")
    text = heard("replay", "--step", "--max-nodes", 1000, keys="fbpd")
    assert re.search(r"Move 1 of .*Move 0 of .*Column 1: .*\nDrew", text, re.S)


def test_advice_is_followed_card_by_card():
    text = heard("advise", keys="8d td 9s jh ac 5c 9h x 9c y jd 1\x1b g")
    story = [
        *("Which card shows in column 1", "Eight of diamonds.", "Took that card back."),
        *("Chance of winning", "turning up jack of diamonds", "Column 7: \\d face down"),
    ]
    assert re.search(".*".join(story), text, re.S)
    assert "unknown" not in text


def test_a_game_under_way_is_typed_pile_by_pile():
    board = "b\nkh\n? qs\n\n\n\n\n\nkc kd jh js\nks\n9\n\x7f0\n"
    text = heard("advise", keys=board)
    story = [
        *("King of hearts.", "Column 2.", "Face down.", "must be a number from 0 to 0"),
        *("Column 2: 1 face down, queen of spades.", "Stock: empty."),
    ]
    assert re.search(".*".join(story), text, re.S)


def test_printed_boards_and_statistics_are_words_too():
    assert "Home: king of clubs," in invoke("replay", "replays/vegas.klondike", *WORDS).out
    assert "No games yet." in plain(invoke("stats", *WORDS).out)


def test_a_terminal_gets_no_escape_code_until_the_theme_is_changed(start):
    preferences_file().write_text('theme = "words"')
    window = start("--seed", 42, ready="This game can be won.")
    window.send("5f\x1b[A\x1b[C").wait("Column 2: 1 face down, ten of diamonds.  ", "Sent ace")
    window.send("g").wait("Score 15. Moves 1. Time")
    window.send("okkkkk").wait("Theme: words.")
    plain(window.output.decode())
    window.send("-").wait("outlined cards")
    window.send("+").wait("Saved.").send("\x1b").wait("Home: ace of clubs.").send("q")
    assert window.finish() == 0
    assert b"\x1b" not in window.output.rpartition(b"Theme: words.")[2]


def test_each_card_has_a_name_of_its_own():
    player = review(Game(1), theme="words", think=False).press("c", think=False)
    deal = plain("\n".join(player.press("g", think=False).said))
    assert cards_in(deal) == set(DECK)
    assert len(re.findall(CARD, deal)) == len(DECK)


def test_cards_points_and_money_are_put_into_words():
    player = play(position(stock="KS KD", draw=2), *QUIET, theme="words")
    assert re.search("Drew king of spades, king of diamonds", player.press("d").heard)
    assert ", minus 20" in player.press("d").heard
    player = play(position("KS QH", "KH QS", scoring="vegas"), *QUIET, theme="words")
    assert "Balance minus 52 dollars" in player.heard
    assert "plus 5 dollars" in player.press("1f").heard


def test_times_and_dates_are_put_into_words(tmp_path):
    game = Game(1)
    game.play("d")
    Recorder(tmp_path / "game").write(SavedGame(game, seconds=3601))
    assert Player("--resume", tmp_path / "game", *QUIET, *WORDS).shows("Time 1 hour 1 second.")
    assert Player("--daily", "--date", "2026-12-30", *QUIET, *WORDS).shows("December 30, 2026")


def test_keys_are_put_into_words():
    keys = review(Game(1), theme="words", think=False).press("?", think=False).heard.lower()
    assert all(name in keys for name in ("right bracket", "left bracket", "escape", "plus"))
    assert not re.search(r"[][+]|\besc\b", keys)
    adviser = Player("advise", theme="words", think=False)
    assert adviser.shows("question mark", "7 H is the seven of hearts")
    assert "A, 2 to 9" in adviser.press("?").heard


def test_a_path_is_said_as_it_is(tmp_path):
    (tmp_path / "AS").touch()
    folder = tmp_path / "AS" / "2026-12-30" / "$5"
    assert str(folder) in play(1, *QUIET, "--dir", folder, theme="words").press("d").heard


def test_a_long_line_breaks_between_cards():
    lines = play(1, *QUIET, "--draw", 24, theme="words").press("d").said
    assert sum(len(re.findall(CARD, line)) for line in lines) >= 24
    assert all(len(line) <= 78 and line.endswith((",", ".")) for line in lines)


def test_an_answer_is_said_for_each_key_and_a_remark_only_when_it_changes():
    player = play_lost_game(2, theme="words")
    refusals = [player.press("~").said for _ in range(2)]
    assert refusals[0] == refusals[1]
    assert len(refusals[0]) == 1
    assert player.wait(5).resize(100, 30).said == []
    third, losing = lost_game(4).moves[2:]
    assert "be won" not in player.press(third).heard
    assert "Dead end" in player.press(losing).heard
    assert "Dead end" not in player.press("d").heard
    assert "can be won" in player.press("uu").heard
