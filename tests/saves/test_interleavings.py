"""Three programs on one folder, in any order, with kills and failed writes at any step.

The first test checks that no move is lost. The second checks the player's record against a model.
"""

import errno
import os
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random
from unittest.mock import Mock, patch

import pytest
from attrs import define
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, KlondikeError, Rules, load
from klondike.engine.following import FollowedGame
from klondike.engine.game import replayed
from klondike.saves import Library, open_saved
from klondike.saves.statistics import Record
from tests.cli.player import (  # noqa: F401
    BACKSPACE,
    CTRL_C,
    DOWN,
    END,
    ENTER,
    ESCAPE,
    F5,
    HOME,
    LEFT,
    RIGHT,
    UP,
    Killed,
    Player,
    no_player_left,
)
from tests.cli.table import QUIET, figure, has_help, on_file
from tests.support import position

VEGAS = Rules(scoring="vegas")


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def killed_before(*_):
    raise Killed


def killed_after(*paths, replace=os.replace):
    replace(*paths)
    raise Killed


def failing(fault):
    """Return a stand-in for `os.replace` that fails in the way of `fault`."""

    def replace(*paths):
        # A real kill would leave the program no time for a second try on its way out.
        if fault is killed_after and stand_in.call_count > 1:
            raise Killed
        fault(*paths)

    stand_in = Mock(side_effect=replace)
    return stand_in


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
    """A run of play or advise, beside the game that its keys should have made."""

    def __init__(self, folder, kind, choice):
        self.folder = folder
        files, named = folder.files(), folder.path / "named.klondike"
        if kind == "resume" and files:
            file = files[choice % len(files)]
            self.game, flags = open_saved(file, allow_followed=True).game, ["--resume", file]
        elif kind == "advise":
            self.game, flags = FollowedGame.of_a_deal(VEGAS), ["--scoring", "vegas"]
        else:
            self.game = Game(next(folder.seeds), rules=VEGAS)
            flags = ["--seed", self.game.state.seed, "--scoring", "vegas"]
        if kind == "save":
            flags += ["--save", named]
        self.advises = isinstance(self.game, FollowedGame)
        command = ["advise"] if self.advises else ["play", *QUIET, "--no-animation"]
        self.player = Player(*command, *flags, "--dir", folder.path, think=False)
        #: A file that is asked for by name is made on leaving, even for a game with no move.
        self.named_file = named if kind == "save" else None
        self.has_moved = self.is_behind = False
        self.was = log_of(self.game)

    def move(self, choice, fault):
        before = log_of(self.game)
        keys = self.choose_and_follow(choice)
        self.has_moved = True
        self.player.wait(1, think=False)
        self.act(keys, fault, tries_to_save=log_of(self.game) != before)

    def choose_and_follow(self, choice):
        """Return the keys of a card, a move or an undo, and do the same to `game`."""
        game = self.game
        if self.advises and game.asked:
            card = sorted(game.unknown)[choice % len(game.unknown)]
            game.name(card)
            return card
        options = [*game.legal_moves(), "u"]
        keys = options[choice % len(options)]
        if keys != "u":
            game.play(keys)
        elif self.advises and not game.state.moves:
            game.forget()
        else:
            with suppress(KlondikeError):
                game.undo()
        return keys

    def act(self, keys, fault, tries_to_save):
        folder, now = self.folder, log_of(self.game)
        before = dict(folder.owed)
        # To go on from a log, even by an undo, is to replace it on purpose.
        if now != self.was:
            folder.owed = {who: log for who, log in before.items() if log != self.was}
        with patch("os.replace", failing(fault)) if fault else nullcontext() as stand_in:
            self.player.burst(keys, think=False)
        has_failed = bool(fault and stand_in.called)
        if has_failed and fault is not disk_full:
            return
        if tries_to_save:
            self.is_behind = has_failed
        if self.is_behind:
            folder.owed = before
        elif now != self.was:
            folder.owed[self] = self.was = now

    def quit(self, fault):
        def files():
            return {file: file.read_bytes() for file in self.folder.files()}

        before = files()
        self.player.wait(5, think=False)
        is_asked_for_a_card = self.advises and self.game.asked
        self.act("qq" if is_asked_for_a_card else "q", fault, tries_to_save=self.is_behind)
        assert not self.player.is_running
        if not self.has_moved:
            after = files()
            if self.named_file not in before:
                after.pop(self.named_file, None)
            assert after == before


steps = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["play", "advise", "save", "resume", "resume", "resume"]),
    st.sampled_from(["move"] * 6 + ["quit", "kill"]),
    st.sampled_from([None] * 9 + [disk_full, killed_before, killed_after]),
    st.integers(0, 99),
)


@settings(max_examples=25)
@given(st.lists(steps, min_size=25, max_size=40))
def test_no_acknowledged_move_is_lost_and_no_game_counts_twice(steps):
    with tempfile.TemporaryDirectory() as name:
        folder, programs = Folder(Path(name)), {}
        for slot, kind, action, fault, choice in steps:
            if (program := programs.pop(slot, None)) is None:
                programs[slot] = Program(folder, kind, choice)
                continue
            if action == "move":
                program.move(choice, fault)
            elif action == "quit":
                program.quit(fault)
            else:
                program.player.kill()
            if program.player.is_running:
                programs[slot] = program
            folder.check()
        Player.kill_all()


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
    path: Path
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


def overviews_in(folder):
    return {Path(entry.file): entry.overview for entry in Library(folder).entries()}


def figures_on_file(folder):
    for found in statistics_of(folder):
        assert found.games == len(found.recent)
        results = [each.result for each in found.recent]
        return results, found.streak, found.best_streak, found.balance
    return [], 0, 0, 0


class Window:
    """A run of play that saves to the folder, and tells the model what its player does."""

    def __init__(self, folder, model, rng):
        self.folder, self.model, self.rng = folder, model, rng
        self.can_undo = rng.choice([False, True])
        self.dead_ends = rng.choice(["proof", "off"])
        unfinished = [path for path, file in model.files.items() if not file.won]
        if unfinished and rng.random() < 0.9:
            # The latest files are the likeliest to be open in another window.
            file = model.files[rng.choice(unfinished[-2:])]
            source, moves = ["--resume", file.path], file.moves
            self.take_up(file.game, file.marks, file)
        else:
            source, moves = ["--deal", on_file(SMALL_DEAL)], ()
            self.take_up(model.begin_game(), frozenset())
        #: The moves that should be on the table.
        self.moves = moves
        limit = "unlimited" if self.can_undo else 0
        flags = "--undo-limit", limit, "--dead-end", self.dead_ends, "--no-animation"
        self.player = Player("play", *source, *flags, columns=100)

    @property
    def table(self):
        return replayed(SMALL_DEAL, self.moves)

    def take_up(self, game, marks, file=None):
        self.game, self.marks, self.file = game, marks, file
        #: The moves that this window last saw in its file.
        self.known = file.moves if file else None
        self.has_saved = False
        #: The bankroll is known to be right for as long as no other window saves.
        self.saves_seen = self.model.saves

    def written_file(self):
        """Return the file that a save should go to: this window's own, or else the new one."""
        if self.file and self.file.moves == self.known:
            return self.file.path
        (path,) = set(self.folder.glob("*.klondike")) - set(self.model.files)
        return path

    def expect_save(self, has_moved=False):
        file = self.file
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
        if another_moved_on and self.moves == self.known:
            if not file.won:
                file.marks = self.marks
            return
        if file is None or another_moved_on:
            file = self.file = ModelFile(self.game, self.written_file())
            self.model.files[file.path] = file
        self.known = file.moves = self.moves
        state = self.table.state
        file.won, file.marks = state.won, self.marks
        if self.game.status != "won":
            # The model does not judge positions, so it takes a dead end from the file.
            self.game.score = state.score
            self.game.status = "won" if state.won else open_saved(file.path).status

    def expect_marks(self, *marks):
        is_new = not self.marks.issuperset(marks)
        self.marks |= set(marks)
        if is_new and self.file:
            self.expect_save()

    def expect_branch(self, kept, marks):
        self.take_up(self.game, self.marks | marks)
        self.moves = self.moves[:kept]
        self.expect_save()

    def expect_move(self, move):
        self.moves += (move,)
        self.expect_save(has_moved=True)

    def move(self):
        if moves := self.table.legal_moves():
            move = self.rng.choice(moves)
            self.player.burst(move)
            self.expect_move(move)

    def paste(self):
        if moves := self.table.legal_moves():
            move = self.rng.choice(moves)
            self.player.paste(move)
            self.marks |= {"helped"}
            self.expect_move(move)

    def draw_twice(self):
        for _ in range(2):
            self.player.press("d")
            if "d" in self.table.legal_moves():
                self.expect_move("d")

    def win(self):
        if self.player.press("e").shows("You won") and not self.table.state.won:
            # The solver chooses these moves.
            self.moves = load(self.written_file()).moves
            self.expect_save(has_moved=True)

    def undo_to_the_deal(self):
        if not self.can_undo or self.table.state.won:
            return
        if self.moves:
            self.player.burst("u" * len(self.moves))
            self.moves = ()
            self.expect_save()
        elif self.file is None:
            self.player.burst("du")
            self.expect_save(has_moved=True)

    def hint(self):
        if self.player.press("h").shows("Hint:") and self.dead_ends == "proof":
            self.expect_marks("helped")

    def rewind(self):
        kept = figure(self.player.press("z"), "Moves")
        if kept == len(self.moves):
            return
        if self.can_undo:
            self.marks |= {"helped"}
            self.moves = self.moves[:kept]
            self.expect_save()
        else:
            self.expect_marks("helped")
            self.expect_branch(kept, set())

    def open_review(self):
        self.player.press("v", think=False)
        if not self.table.state.won:
            self.expect_marks("reviewed")

    def review(self):
        self.open_review()
        self.player.press("q")

    def review_and_branch(self):
        if not self.moves:
            self.review()
            return
        self.open_review()
        kept = self.rng.randrange(len(self.moves))
        self.player.burst("s", "f" * kept, "p")
        self.expect_branch(kept, {"helped", "reviewed"})

    def start_over(self):
        self.player.press("s")
        self.take_up(self.model.begin_game(), self.marks & {"reviewed"})
        self.moves = ()

    def look(self):
        assert self.player.press("t").shows("Statistics")
        assert self.player.press("?").shows("Klondike")
        self.player.press(ESCAPE)

    def quit(self):
        assert self.player.wait(5).quit() == 0
        # The clock has moved on, unless the game is won.
        if self.has_saved and not self.table.state.won:
            self.expect_save()

    def check_screen(self):
        assert figure(self.player, "Moves") == len(self.moves)
        files = [file for file in self.model.files.values() if file.game is self.game]
        if "helped" in self.marks:
            assert has_help(self.player)
        elif not any("helped" in file.marks for file in files):
            assert not has_help(self.player)
        if self.saves_seen == self.model.saves:
            *_, balance = self.model.figures()
            assert figure(self.player, "Bankroll") == balance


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
    with patch("os.replace", fault):
        window.player.press("d").kill()


#: In these a win has help only from another of its files, or Z meets another window's review.
RARE_SEEDS = [72, 144, 571]


@pytest.mark.parametrize("seed", [*range(20), *RARE_SEEDS])
def test_streaks_stakes_and_help_are_those_of_the_model_after_every_step(seed, games_dir):
    def files():
        return {file: file.read_bytes() for file in games_dir.glob("*.klondike")}

    rng, model, windows = Random(seed), Model(), {}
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
        for path, overview in overviews_in(games_dir).items():
            assert (overview.marks.helped_at is not None) == ("helped" in model.files[path].marks)
        assert model.saves > saves_before or files() == files_before
        for window in windows.values():
            window.check_screen()
