"""The daily deal's record, the Vegas bankroll, and play with no score."""

import re
from datetime import date, timedelta

import pytest

from klondike import Game, Rules, solver
from klondike.advice import dealing
from klondike.advice.dealing import daily_date, daily_seed
from klondike.advice.novice import novice_win
from klondike.cli.commands.play.ledger import Ledger
from klondike.cli.commands.play.panels import help_screen, statistics_lines
from klondike.cli.commands.play.screen import game_screen
from klondike.cli.commands.play.session import Session
from klondike.cli.commands.replay.screen import review_screen
from klondike.cli.commands.replay.session import ReviewSession
from klondike.cli.render.display import Display, width_of
from klondike.cli.render.statistics import statistics_blocks
from klondike.cli.settings import Settings
from klondike.cli.streams import slow_solver_notice
from klondike.saves import Library, Recorder, SavedGame
from klondike.saves.autosave import Autosave
from klondike.saves.contents import HelpMarks
from klondike.saves.statistics import Daily
from tests.cli.invoke import invoke
from tests.cli.play.test_session import press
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


def at_table(game, folder, *, saving=True, dead_ends="off", **settings):
    ledger = Ledger(folder)
    autosave = Autosave(folder, enabled=saving, on_saved=ledger.record.add)
    settings = Settings(in_terminal=True, folder=folder, dead_ends=dead_ends, **settings)
    return Session(game, settings, on_leaving=autosave.leave, ledger=ledger), autosave


def screen(session, display=None):
    display = display or Display()
    return display.text(game_screen(session, display, (80, 24)))


def test_only_a_days_own_seed_under_its_own_rules_is_daily():
    seed = daily_seed(DAY, DEFAULT)
    assert daily_date(seed, DEFAULT) == DAY
    assert daily_seed(DAY, Rules(3, 3)) != seed
    assert daily_date(seed, Rules(3, 3)) is None
    lookalikes = [*range(seed + 1, seed + 20), 2025_13_01_0000, 2025_06_01, 2025_06_01_00000, None]
    assert not any(daily_date(each, DEFAULT) for each in lookalikes)
    assert daily_date(daily_seed(ago(-2), DEFAULT), DEFAULT) is None


def test_a_deal_that_the_solver_chose_is_daily_too(monkeypatch):
    monkeypatch.setattr(dealing, "_PLAYED_A_DAY", 0)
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
    game = Game(daily_seed(TODAY, DEFAULT))
    session, autosave = at_table(game, games_dir)
    assert f"Daily {TODAY}" in screen(session)
    session.settle()
    assert f"{TODAY} is not won yet. Daily streak: 1 day." in screen(session)
    for move in novice_win(game.state):
        session.press(move)
    autosave.keep(session.saved)
    assert "Daily streak: 2 days" in screen(session)
    session.press("s")
    assert f"Daily {TODAY}" in screen(session)
    session.press("\x1b")
    assert f"{TODAY} is won. Daily streak: 2 days." in screen(session)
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


def test_the_statistics_fit_the_window_in_a_month_of_six_weeks(games_dir):
    keep_daily(games_dir, TODAY)
    keep_daily(games_dir, TODAY, Rules(3))
    session, _ = at_table(Game(1), games_dir)
    lines = statistics_lines(session, Display(), 24)
    assert f">{TODAY.day}W" in Display().text(lines)
    assert len(lines) <= 24
    assert max(map(width_of, lines)) <= 78
    (block,) = statistics_blocks({}, Daily(date(2025, 3, 31), {DAY: "won"}), Display())
    assert Display().text(block).splitlines()[-1] == ">31"


def test_the_bankroll_is_the_balance_of_the_statistics(games_dir):
    def both():
        session.settle()
        autosave.keep(session.saved)
        (rules,) = invoke("stats", "--json").objects[0]["by_rules"]
        return session.bankroll, rules["balance"]

    session, autosave = at_table(Game(1, scoring="vegas"), games_dir)
    assert "Bankroll" not in screen(session)
    for keys, figure in (("6f", -47), ("n", -47), ("d", -99), ("uu7f", -94), ("s6f", -141)):
        press(session, keys)
        assert both() == (figure, figure)
    session, autosave = at_table(Game(1, scoring="vegas"), games_dir)
    press(session, "6f")
    assert both() == (-188, -188)
    assert re.search(r"Balance -\$47 +Bankroll -\$188", screen(session))


def test_a_game_that_is_not_saved_has_one_stake_too(games_dir):
    game = Game(100006, scoring="vegas", undo_limit=3)
    session, autosave = at_table(game, games_dir, saving=False, dead_ends="proof", undo_limit=3)
    for keys, bankroll in (("", 0), ("d" * 24, -52), ("z", -52), ("d", -52), ("sd", -104)):
        press(session, keys).settle()
        autosave.keep(session.saved)
        assert (session.error, session.bankroll) == (None, bankroll)
    assert not games_dir.exists()


@pytest.mark.parametrize("scoring", ["standard", "vegas"])
def test_no_score_hides_it_on_every_screen(scoring, games_dir):
    rules = Rules(scoring=scoring)
    game = Game(daily_seed(DAY, rules), rules=rules)
    session, autosave = at_table(game, games_dir, score=False)
    display, shown = Display(score=False), []
    for move in novice_win(game.state):
        session.press(move)
        shown.append(session.news)
    autosave.keep(session.saved)
    review = ReviewSession(session.saved, game.state.moves)
    shown += [
        screen(session, display),
        display.text(help_screen(rules, display, None)),
        display.text(statistics_lines(session, display, 24)),
        display.text(review_screen(review, display, (80, 24))),
    ]
    assert "You won" in shown[-4]
    assert f"Fewest moves  {game.state.moves}" in shown[-2]
    assert not re.findall(r"(?i)score|point|balance|bankroll|\$|\(\+", "\n".join(shown))


def test_the_interpreted_solver_is_mentioned_until_the_first_key(games_dir, monkeypatch):
    monkeypatch.setattr(solver, "COMPILED", False)
    session, _ = at_table(Game(1), games_dir)
    session.notice = slow_solver_notice()
    assert re.search(r"To move.*\n.*and reinstall", screen(session))
    assert "compiler" not in screen(press(session, "d"))
