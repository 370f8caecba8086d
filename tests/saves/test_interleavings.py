"""Three programs on one folder, in any order, with kills and failed writes at any step.

The first test checks that no move is lost. The second checks the player's record against a model.
"""

import errno
import os
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
from attrs import define
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, Rules
from klondike.cli.commands.advise.session import AdviceSession
from klondike.cli.commands.play.ledger import Ledger
from klondike.cli.commands.play.session import Session
from klondike.cli.settings import Settings
from klondike.engine.following import FollowedGame
from klondike.saves import Library, loading, open_saved
from klondike.saves.autosave import Autosave
from klondike.saves.statistics import Record
from tests.support import position

SETTINGS = Settings(dead_ends="off", in_terminal=True, seeds_in_order=True)
VEGAS = Rules(scoring="vegas")


class Killed(BaseException):
    pass


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def killed_before(*_):
    raise Killed


def killed_after(*paths, replace=os.replace):
    replace(*paths)
    raise Killed


def log_of(game):
    return game.events, getattr(game, "unknown", None)


def statistics_of(folder):
    return Record(entry.overview for entry in Library(folder).entries()).statistics().values()


class Folder:
    """The real folder, beside a model of what its programs were told is saved."""

    def __init__(self, path):
        self.path = path
        #: The log that each program's game was last told is on file.
        self.owed = {}
        self.seeds = iter(range(1000, 10**6, 1000))

    def files(self):
        return sorted(self.path.rglob("*.klondike"))

    def check(self):
        games = [open_saved(file, allow_followed=True) for file in self.files()]
        logs = [log_of(saved.game) for saved in games]
        assert all(log in logs for log in self.owed.values())
        # Each game has a seed of its own, so its copies and branches share one.
        played = {saved.game.state.seed for saved in games if saved.seconds is not None}
        assert sum(each.games for each in statistics_of(self.path)) == len(played)


class Program:
    def __init__(self, folder, kind, choice):
        self.folder = folder
        files = folder.files()
        saved = recorder = file = None
        if kind == "resume" and files:
            saved, recorder = loading.resume(files[choice % len(files)], allow_followed=True)
        elif kind == "save":
            file = folder.path / "named.klondike"
        self.advises = isinstance(saved.game, FollowedGame) if saved else kind == "advise"
        self.autosave = Autosave(folder.path, followed=self.advises, file=file)
        if saved:
            self.autosave.resume(saved, recorder)
        if self.advises:
            self.session = AdviceSession(saved or FollowedGame.of_a_deal(VEGAS))
        else:
            self.session = Session(saved or Game(next(folder.seeds), rules=VEGAS), SETTINGS)
        self.has_moved = False
        self.was = log_of(self.session.game)

    def move(self, choice):
        game = self.session.game
        if self.advises and game.asked:
            keys = sorted(game.unknown)[choice % len(game.unknown)]
        else:
            options = [*game.legal_moves(), "u"]
            keys = options[choice % len(options)]
        for key in keys:
            self.session.press(key)
        if not self.advises and self.session.clock_runs:
            self.session.saved.seconds += 1
        self.has_moved = True
        self.save(self.autosave.keep)

    def save(self, how):
        folder, now = self.folder, log_of(self.session.game)
        before = dict(folder.owed)
        # To go on from a log, even by an undo, is to replace it on purpose.
        if now != self.was:
            folder.owed = {who: log for who, log in before.items() if log != self.was}
        how(self.session.saved)
        if self.autosave.failed:
            folder.owed = before
        elif now != self.was and self.autosave.last:
            folder.owed[self] = self.was = now

    def quit(self):
        files = {file: file.read_bytes() for file in self.folder.files()}
        if not self.advises and self.session.clock_runs:
            self.session.saved.seconds += 5
        self.save(self.autosave.leave)
        if not self.has_moved:
            assert files == {file: file.read_bytes() for file in self.folder.files()}


steps = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["play", "advise", "save", "resume", "resume", "resume"]),
    st.sampled_from(["move"] * 6 + ["quit", "kill"]),
    st.sampled_from([None] * 9 + [disk_full, killed_before, killed_after]),
    st.integers(0, 99),
)


@settings(max_examples=40)
@given(st.lists(steps, min_size=25, max_size=40))
def test_no_acknowledged_move_is_lost_and_no_game_counts_twice(steps):
    with tempfile.TemporaryDirectory() as name, patch("os.fsync"):
        folder, programs = Folder(Path(name)), {}
        for slot, kind, action, fault, choice in steps:
            if (program := programs.pop(slot, None)) is None:
                programs[slot] = Program(folder, kind, choice)
                continue
            try:
                with patch("os.replace", fault) if fault else nullcontext():
                    if action == "move":
                        program.move(choice)
                        programs[slot] = program
                    elif action == "quit":
                        program.quit()
            except Killed:
                pass
            folder.check()


#: A few moves win this deal, and two draws in a row lose it.
SMALL_DEAL = position("KS", stock="9H TH JH QH KH", scoring="vegas", pull_back=False)


@define(eq=False)
class ModelGame:
    """One deal begun once, as the statistics should see it."""

    #: That of the position saved last, until the game is won. None until it has had a move.
    score: int | None = None
    status: str = "playing"
    #: Whether it has taken help. This too stands still once the game is won.
    helped: bool = False


@define(eq=False)
class ModelFile:
    game: ModelGame
    moves: tuple = ()
    won: bool = False
    #: It may hold "helped" and "reviewed".
    marks: frozenset = frozenset()


class Model:
    """The record that the player's acts should leave. It reads no file."""

    def __init__(self):
        #: In the order in which they began.
        self.games = []
        self.files = {}
        self.saves = 0

    def begin_game(self):
        self.games.append(ModelGame())
        return self.games[-1]

    def figures(self):
        """Return the games' results, the streak, the best streak and the balance."""
        games = [game for game in self.games if game.score is not None]
        results, streaks = [], [0]
        for game in games:
            if game.status != "won":
                results.append("not-won")
                if game is not games[-1] or game.status == "dead-end":
                    streaks.append(0)
            elif game.helped:
                results.append("helped")
            else:
                results.append("won")
                streaks[-1] += 1
        return results, streaks[-1], max(streaks), sum(game.score for game in games)


def figures_on_file(folder):
    for found in statistics_of(folder):
        assert found.games == len(found.recent)
        results = [each.result for each in found.recent]
        return results, found.streak, found.best_streak, found.balance
    return [], 0, 0, 0


class Window:
    """A real session that saves to the folder, and tells the model what its player does."""

    def __init__(self, folder, model, rng):
        self.model, self.rng = model, rng
        undo_limit = rng.choice([0, None])
        settings = Settings(
            in_terminal=True,
            folder=folder,
            undo_limit=undo_limit,
            dead_ends=rng.choice(["proof", "off"]),
        )
        ledger = Ledger(folder)
        self.autosave = Autosave(folder, on_saved=ledger.record.add)
        unfinished = [path for path, file in model.files.items() if not file.won]
        if unfinished and rng.random() < 0.9:
            # The latest files are the likeliest to be open in another window.
            path = rng.choice(unfinished[-2:])
            game, recorder = loading.resume(path, undo_limit)
            self.autosave.resume(game, recorder)
            file = model.files[path]
            self.take_up(file.game, file.marks, file)
        else:
            game = Game.from_position(SMALL_DEAL, undo_limit=undo_limit)
            self.take_up(model.begin_game(), frozenset())
        self.session = Session(game, settings, on_leaving=self.autosave.leave, ledger=ledger)
        self.press("")

    def take_up(self, game, marks, file=None):
        self.game, self.marks, self.file = game, marks, file
        #: The moves that this window last saw in its file.
        self.known = file.moves if file else None
        self.has_saved = False
        #: The bankroll is known to be right for as long as no other window saves.
        self.saves_seen = self.model.saves

    def press(self, keys, pasted=False):
        """Send keys in one burst, and return whether the last was accepted."""
        for key in keys:
            self.session.press(key, pasted=pasted)
        self.session.settle()
        self.autosave.keep(self.session.saved)
        return not self.session.error

    def expect_save(self, saved=None, has_moved=False):
        saved, file = saved or self.session.saved, self.file
        self.has_saved = True
        if self.saves_seen == self.model.saves:
            self.saves_seen += 1
        self.model.saves += 1
        if file:
            self.marks |= file.marks
        if has_moved and "reviewed" in self.marks:
            self.marks |= {"helped"}
        if "helped" in self.marks and self.game.status != "won":
            self.game.helped = True
        another_moved_on = file is not None and file.moves != self.known
        if another_moved_on and saved.game.moves == self.known:
            if not file.won:
                file.marks = self.marks
            return
        if file is None or another_moved_on:
            file = self.file = ModelFile(self.game)
            self.model.files[self.autosave.progress(saved).recorder.path] = file
        self.known = file.moves = saved.game.moves
        file.won, file.marks = saved.game.state.won, self.marks
        if self.game.status != "won":
            self.game.score, self.game.status = saved.game.state.score, saved.status

    def expect_marks(self, *marks, saved=None):
        is_new = not self.marks.issuperset(marks)
        self.marks |= set(marks)
        if is_new and self.file:
            self.expect_save(saved)

    def expect_branch(self, marks):
        self.take_up(self.game, self.marks | marks)
        self.expect_save()

    def move(self, pasted=False):
        moves = self.session.game.legal_moves()
        if moves and self.press(self.rng.choice(moves), pasted):
            if pasted:
                self.marks |= {"helped"}
            self.expect_save(has_moved=True)

    def paste(self):
        self.move(pasted=True)

    def draw_twice(self):
        for _ in range(2):
            if self.press("d"):
                self.expect_save(has_moved=True)

    def win(self):
        if self.press("e"):
            self.expect_save(has_moved=True)

    def undo_to_the_deal(self):
        game = self.session.game
        if self.file is None and game.undoable == 0 and self.session.settings.undo_limit is None:
            self.press("du")
            self.expect_save(has_moved=True)
        elif game.undoable:
            self.press("u" * game.undoable)
            self.expect_save()

    def hint(self):
        if self.press("h") and self.session.hint and self.session.settings.dead_ends == "proof":
            self.expect_marks("helped")

    def rewind(self):
        before = self.session.saved
        if not self.press("z"):
            return
        if self.session.settings.undo_limit == 0:
            self.expect_marks("helped", saved=before)
            self.expect_branch(set())
        else:
            self.marks |= {"helped"}
            self.expect_save()

    def review(self):
        self.session.note_review()
        self.press("")
        if not self.session.game.state.won:
            self.expect_marks("reviewed")

    def review_and_branch(self):
        self.review()
        if moves := self.session.game.moves:
            self.session.play_on(moves[: self.rng.randrange(len(moves))])
            self.press("")
            self.expect_branch({"helped", "reviewed"})

    def start_over(self):
        self.press("s")
        self.take_up(self.model.begin_game(), self.marks & {"reviewed"})

    def look(self):
        assert self.press("t?")

    def quit(self):
        clock_runs = self.session.clock_runs
        if clock_runs:
            self.session.saved.seconds += 5
        self.autosave.close(self.session.saved)
        if clock_runs and self.has_saved:
            self.expect_save()

    def check_screen(self):
        assert self.session.saved.helped == ("helped" in self.marks)
        if self.saves_seen == self.model.saves:
            *_, balance = self.model.figures()
            assert self.session.bankroll == balance


#: How often each act is chosen.
ACTS = {
    Window.move: 12,
    Window.draw_twice: 3,
    Window.win: 10,
    Window.quit: 14,
    Window.rewind: 6,
    Window.undo_to_the_deal: 4,
    Window.start_over: 4,
    Window.hint: 8,
    Window.review: 3,
    Window.review_and_branch: 3,
    Window.paste: 1,
    Window.look: 1,
}


def lose_a_move_to(fault, window):
    """Make a move that cannot be saved, in a window that is then killed."""
    with patch("os.replace", fault), suppress(Killed):
        window.press("d")


#: In these a win has help only from another of its files, or Z meets another window's review.
RARE_SEEDS = [72, 144, 571]


@pytest.mark.parametrize("seed", [*range(60), *RARE_SEEDS])
def test_streaks_stakes_and_help_are_those_of_the_model_after_every_step(seed, games_dir):
    def files():
        return {file: file.read_bytes() for file in games_dir.glob("*.klondike")}

    rng, model, windows = Random(seed), Model(), {}
    with patch("os.fsync"):
        for _ in range(50):
            slot, files_before, saves_before = rng.randrange(3), files(), model.saves
            if slot not in windows:
                windows[slot] = Window(games_dir, model, rng)
            elif rng.random() < 0.05:
                lose_a_move_to(rng.choice([disk_full, killed_before]), windows.pop(slot))
            else:
                (act,) = rng.choices(list(ACTS), list(ACTS.values()))
                act(windows[slot])
                if act is Window.quit:
                    del windows[slot]
            assert figures_on_file(games_dir) == model.figures()
            assert model.saves > saves_before or files() == files_before
            for window in windows.values():
                window.check_screen()
