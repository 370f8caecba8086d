"""Which game `play` opens with: the one that its flags, or a pipe's heading, ask for."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click
from attrs import Factory, asdict, define, evolve

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.dealing import MAX_DEALS_GRADED, daily_seed, first_seed, is_soon_won
from klondike.cli.options import refuse_other_rules
from klondike.cli.sessions.play.commands import deal_game
from klondike.cli.sessions.play.session import PlaySession
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.errors import DealError, SaveError
from klondike.saves import Library, SavedGame, loading
from klondike.saves.autosave import Autosave
from klondike.solver import finish
from klondike.values.rules import Changes, Rules, changed, rules_from
from klondike.values.state import Position

if TYPE_CHECKING:
    from klondike.formats.heading import Heading

#: What --resume holds when it is given no GAME. No argument can have a NUL in it.
LATEST: Final = "\0"
#: The heading is parsed again after each comment, so this limit keeps a long one from being slow.
_MOST_COMMENTS: Final = 100


@define
class Opening:
    """The flags that choose the first game of a run."""

    seed: int | None
    deal: str | None
    resume: str | None
    #: The day whose daily deal is asked for.
    day: date | None
    #: The rules that came from flags.
    changes: Changes
    settings: Settings
    #: The settings that came from flags, and not from the preferences.
    flagged: Mapping[str, Any]
    verdicts: VerdictCache = Factory(VerdictCache)
    #: The comments of the heading that is being read from a pipe.
    _comments: list[str] = Factory(list)

    def first_game(self, autosave: Autosave) -> tuple[SavedGame, str]:
        """Return the first game, and any remark on how it was chosen."""
        if self.resume is None:
            game, remark = self._new_game(self.seed, self.changes)
            return SavedGame(game, daily=self.day), remark
        saved, recorder = loading.resume(
            self._file_to_resume(self.resume), self.settings.undo_limit
        )
        refuse_other_rules(self.changes, saved.game.state.rules, "a saved game")
        autosave.resume(saved, recorder)
        return saved, ""

    def game_for_heading(self, session: PlaySession, comment: str) -> Game | None:
        """Take a comment from a pipe, and return the game that it names, or None for no change.

        A piped list of moves may start with a heading: comments that give its deal and rules. The
        moves only make sense for those, so a flag that disagrees is refused.
        """
        heading = self._add_to_heading(comment, is_after_keys=session.keys_pressed > 0)
        if heading is None:
            return None
        origin, rules = heading
        # `origin` is a seed, a position as text, or None. A position may bring rules of its own.
        if isinstance(origin, str):
            rules = asdict(_parse_position(origin, rules).rules)
        flags = {name: value for name, value in self.changes.items() if name in rules}
        refuse_other_rules(flags, rules_from(rules), "the game in the pipe")
        current = session.game
        game = self._game_under_heading(current, origin, {**self.changes, **rules})
        is_already_dealt = game.state == current.state and not current.state.moves
        if game is current or is_already_dealt:
            return None
        if isinstance(origin, int):
            # After a heading with a seed, N deals the next seed and not a random one.
            session.adopt(evolve(session.settings, seeds_in_order=True))
        return game

    def _add_to_heading(self, comment: str, *, is_after_keys: bool) -> Heading | None:
        """Add a comment to the heading so far, and return the deal and rules that it now gives.

        A comment that names a deal starts a new heading. Any other comment is ignored once keys
        have been played.
        """
        from klondike.formats.heading import game_heading, starts_game

        comment = " ".join(comment.split())
        if starts_game(comment):
            if is_after_keys or any(map(starts_game, self._comments)):
                self._comments = []
        elif is_after_keys or len(self._comments) >= _MOST_COMMENTS:
            return None
        self._comments.append(comment)
        try:
            return game_heading(self._comments)
        except DealError as error:
            raise DealError(f"the heading of the moves: {error}") from None

    def _game_under_heading(
        self, current: Game, origin: int | str | None, changes: Changes
    ) -> Game:
        """Return the game for a piped list of moves whose heading gives `origin` as its deal.

        `origin` is a seed, a position as text, or None. Flags such as --seed and --resume take
        priority, and a heading that disagrees with them is a usage error.
        """
        from_heading, undo_limit = None, self.settings.undo_limit
        if isinstance(origin, str):
            from_heading = Game.from_position(
                _parse_position(origin, changes), undo_limit=undo_limit
            )
        elif origin is not None:
            from_heading = Game(origin, undo_limit=undo_limit, **changes)
        if self.resume is not None:
            game = current
            if changed(game.state.rules, changes) != game.state.rules:
                raise click.UsageError(
                    f"the moves in the pipe are for {rules_from(changes)}, "
                    f"and the saved game has {game.state.rules}"
                )
        elif self.seed is not None or self.deal is not None or self.day:
            game, _ = self._new_game(self.seed, changes)
        elif from_heading is None:
            raise click.UsageError("the moves in the pipe are for a deal with no seed: give --deal")
        elif from_heading.state.seed is not None:
            game, _ = self._new_game(from_heading.state.seed, changes)
        else:
            game = from_heading
        if from_heading and _cards(from_heading.state) != _cards(game.state_at(0)):
            seed = from_heading.state.seed
            which = "another deal" if seed is None else f"seed {seed}"
            raise click.UsageError(f"the moves in the pipe are for {which}, not the deal asked for")
        return game

    def _new_game(self, seed: int | None, changes: Changes) -> tuple[Game, str]:
        """Return a new game as the flags ask for it, and any remark on how it was chosen.

        The search for a winnable or graded deal may fail. If a flag asked for it, that raises
        DealError. If only the preferences did, an ordinary game is dealt and the remark says why.
        """
        undo_limit = self.settings.undo_limit
        if self.deal is not None:
            # This is imported late because a new deal should not wait for the readers of files.
            from klondike.cli.arguments import resolve_deal

            return resolve_deal(self.deal, changes, undo_limit=undo_limit), ""
        rules = self.settings.rules_for(changes)
        if self.day:
            return Game(daily_seed(self.day, rules), rules=rules, undo_limit=undo_limit), ""
        if seed is None and self._is_for_newcomer():
            return Game(_welcoming_seed(rules), rules=rules, undo_limit=undo_limit), ""
        # The search for a winnable or graded deal may move on to a later seed. So if the player
        # named a seed, the preferences are ignored, and only a flag can ask for that search.
        flagged = evolve(Settings(**self.flagged), undo_limit=undo_limit)
        settings = self.settings if seed is None else flagged
        try:
            game = finish(deal_game(seed, rules, settings, self.verdicts))
        except DealError as error:
            if flagged.winnable_only or flagged.difficulty != "any":
                raise
            return Game(seed, rules=rules, undo_limit=undo_limit), str(error)
        if seed in (None, game.state.seed):
            return game, ""
        kind = "winnable" if settings.difficulty == "any" else f"winnable and {settings.difficulty}"
        return game, f"seed {game.state.seed} is the first from {seed} that is known to be {kind}"

    def _is_for_newcomer(self) -> bool:
        """Return whether the player has no saved games, and has made no choice about their deals.

        A pipe never counts, so that a script's random deals are a fair sample.
        """
        chosen = {**self.settings.preferred, **self.flagged}
        if not self.settings.in_terminal or "winnable_only" in chosen or "difficulty" in chosen:
            return False
        try:
            return not Library(self.settings.folder).has_games()
        except SaveError:
            # The first save will report what is wrong with the folder.
            return False

    def _file_to_resume(self, text: str) -> Path:
        """Return the file of the game that --resume names."""
        from klondike.cli.arguments import open_library, resolve_game

        if text == LATEST:
            return open_library(self.settings.folder).latest_unfinished()
        return resolve_game(text, self.settings.folder, resume_with=self.changes)


def _welcoming_seed(rules: Rules) -> int | None:
    """Return a random seed that can be won, or None if these rules allow too few."""
    can_be_won = partial(is_soon_won, rules=rules)
    with suppress(DealError):
        return finish(first_seed(None, can_be_won, MAX_DEALS_GRADED, "winnable"))
    return None


def _parse_position(text: str, changes: Changes) -> Position:
    """Return the position that a heading gives as text. The slow parser is imported late."""
    from klondike.formats.deals import parse_deal

    return parse_deal(text, changes)


def _cards(position: Position) -> object:
    """Return a value that is equal for two positions exactly if their cards lie alike."""
    return position.columns, position.stock, position.waste, position.foundations
