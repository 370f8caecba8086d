"""The daily deal's record, the Vegas bankroll, and play with no score."""

import calendar
import re
from datetime import date, timedelta

import pytest

from klondike import Game, Rules, solver
from klondike.advice import dealing
from klondike.advice.dealing import daily_date, daily_seed
from klondike.advice.novice import novice_win
from klondike.saves import Library, Recorder, SavedGame
from klondike.saves.saved_game import HelpMarks
from klondike.saves.statistics import Daily
from tests.cli.invoke import invoke
from tests.cli.player import (
    END,
    ESCAPE,
    Player,
)
from tests.cli.table import (
    QUIET,
    figure,
    play,
)
from tests.support import klondike

TODAY = date.today()
DAY = date(2025, 6, 1)
DEFAULT = Rules()


def ago(days):
    return TODAY - timedelta(days)


def keep_daily(folder, day, rules=DEFAULT, *, won=True, **notes):
    """As 1.1.0 saved it: nothing in the file says that it is a daily deal."""
    game = Game(daily_seed(day, rules), rules=rules)
    for move in novice_win(game.state) if won else "d":
        game.play(move)
    Recorder(Library(folder).new_path(game)).write(SavedGame(game, **{"seconds": 60, **notes}))


def test_only_a_days_own_seed_under_its_own_rules_is_daily():
    seed = daily_seed(DAY, DEFAULT)
    assert daily_date(seed, DEFAULT) == DAY
    assert daily_seed(DAY, Rules(3, 3)) != seed
    assert daily_date(seed, Rules(3, 3)) is None
    lookalikes = [*range(seed + 1, seed + 20), 2025_13_01_0000, 2025_06_01, 2025_06_01_00000, None]
    assert not any(daily_date(each, DEFAULT) for each in lookalikes)
    assert daily_date(daily_seed(ago(-2), DEFAULT), DEFAULT) is None


def test_a_deal_that_the_solver_chose_is_daily_too(monkeypatch):
    monkeypatch.setattr(dealing, "_DAILY_SEEDS_FOR_NOVICE", 0)
    day, rules = date(2024, 2, 29), Rules(2)
    seed = daily_seed(day, rules)
    assert [daily_date(each, rules) for each in (seed, seed + 1)] == [day, None]


@pytest.mark.parametrize(
    ("days", "streak"),
    [("WW.W", 2), (" WW W", 2), (".WW", 2), ("W W", 1), ("  W", 0), ("WhW", 2), ("", 0)],
)
def test_a_streak_counts_back_from_today_which_may_yet_be_won(days, streak):
    results = {"W": "won", "h": "helped", ".": "not-won"}
    played = {ago(back): results[day] for back, day in enumerate(days) if day in results}
    assert Daily(TODAY, played).streak == streak


def test_daily_games_count_in_stats_and_go_by_their_dates(games_dir):
    keep_daily(games_dir, ago(1))
    keep_daily(games_dir, ago(1), won=False)
    keep_daily(games_dir, ago(2), marks=HelpMarks(helped_at=1))
    keep_daily(games_dir, ago(3), Rules(3))
    keep_daily(games_dir, ago(4), seconds=None)
    daily = {"won": [str(ago(3)), str(ago(1))], "streak": 2, "helped": [str(ago(2))]}
    assert invoke("stats", "--json").objects[0]["daily"] == daily
    assert "Today's deal is not won yet." in invoke("stats").out
    listing = invoke("games").out
    assert listing.count(f"daily {ago(1)}") == 2
    assert not re.search(r"\d{12}", listing.partition("Saved in")[0])
    assert "draw 3" in invoke("replay", ago(3), "--keys").out
    assert invoke("replay", ago(9)).is_refusal(1, f"--daily --date {ago(9)}")


def test_the_deal_says_how_its_day_stands_and_its_file_keeps_the_day(games_dir):
    keep_daily(games_dir, ago(1))
    player = Player("play", "--daily", *QUIET, think=False)
    assert player.shows(f"Daily {TODAY}")
    assert player.think().shows(f"{TODAY} is not won yet", "streak: 1 day")
    player.burst(*novice_win(Game(daily_seed(TODAY, DEFAULT)).state), think=False)
    assert player.shows("streak: 2 days")
    assert player.press("s").shows(f"Daily {TODAY}")
    assert player.press(ESCAPE).shows(f"{TODAY} is won", "streak: 2 days")
    assert Library(games_dir).entries()[-1].overview.daily == TODAY


def test_an_earlier_day_is_dealt():
    run = klondike("--daily", "--date", DAY, "--dead-end", "off", "--no-save")
    assert run.stdout.startswith(f" Daily {DAY} ")
    assert f"{DAY} is not won yet" in run.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--daily", "--date", ago(-2)), "still to come"),
        (("--daily", "--date", "2025-02-30"), "give a day as in"),
        (("--daily", "--date", "01/06/2025"), "give a day as in"),
        (("--daily", "--date", "0025-06-01"), "give a day as in"),
        (("--date", DAY), "give --daily"),
    ],
)
def test_a_doubtful_date_is_refused(args, cause):
    assert invoke("play", *args).is_refusal(2, cause)


def test_the_statistics_fit_the_window_and_show_the_whole_month(games_dir):
    keep_daily(games_dir, TODAY)
    keep_daily(games_dir, TODAY, Rules(3))
    player = play(1, *QUIET, columns=78).press("t" + END)
    assert player.shows("Statistics", f">{TODAY.day}W", "Esc goes back")
    assert player.fits
    _, days_in_month = calendar.monthrange(TODAY.year, TODAY.month)
    days = re.findall(r"(?<![\d,])(\d\d?)\b(?! day)|(\d+)W", player.text.partition("daily deal")[2])
    assert [int(plain or won) for plain, won in days] == list(range(1, days_in_month + 1))


def test_the_bankroll_is_the_balance_of_the_statistics():
    def bankroll_and_balance():
        (rules,) = invoke("stats", "--json").objects[0]["by_rules"]
        return figure(player, "Bankroll"), rules["balance"]

    player = play(1, *QUIET, "--scoring", "vegas", think=False)
    assert not player.shows("Bankroll")
    for keys, balance in (("6f", -47), ("n", -47), ("d", -99), ("uu7f", -94), ("s6f", -141)):
        player.press(keys)
        assert bankroll_and_balance() == (balance, balance)
    player = play(1, *QUIET, "--scoring", "vegas").press("6f")
    assert bankroll_and_balance() == (-188, -188)
    assert player.shows("Balance -$47 Bankroll -$188")


def test_a_game_that_is_not_saved_has_one_stake_too(games_dir):
    player = play(100006, "--scoring", "vegas", "--undo-limit", 3, "--no-save")
    assert figure(player, "Bankroll") == 0
    assert player.press("d" * 24).shows("Moves 24 ", "Bankroll -$52")
    assert player.press("z").shows("Took back", "Bankroll -$52")
    assert player.press("d").shows("Bankroll -$52")
    assert player.press("sd").shows("Moves 1 ", "Bankroll -$104")
    assert not games_dir.exists()


@pytest.mark.parametrize("scoring", ["standard", "vegas"])
def test_no_score_hides_it_on_every_screen(scoring):
    rules = Rules(scoring=scoring)
    seed = daily_seed(DAY, rules)
    moves = novice_win(Game(seed, rules=rules).state)
    player = play(seed, *QUIET, "--scoring", scoring, "--no-score")
    assert player.press("".join(moves), think=False).shows("You won")
    assert player.press("?", think=False).shows("Klondike", "Esc goes back")
    assert player.press(ESCAPE + "t", think=False).shows(f"Fewest moves {len(moves)}")
    assert player.press(ESCAPE + "v", think=False).shows(f"Move {len(moves)} of")
    assert not re.findall(r"(?i)score|point|balance|bankroll|\$|\(\+", player.output)


def test_the_interpreted_solver_is_mentioned_until_the_first_key(monkeypatch):
    # A first run loads the modules that size their work by the solver's real speed.
    Player("--seed", 1, *QUIET).press("d")
    monkeypatch.setattr(solver, "COMPILED", False)
    player = Player("--seed", 1, *QUIET)
    assert re.search(r"To move.*\n.*interpreted.*reinstall", player.text)
    assert not player.press("d").shows("interpreted")
