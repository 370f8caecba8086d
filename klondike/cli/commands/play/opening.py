"""Which game `play` opens with: the one that its flags, or a pipe's heading, ask for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, Final

import click
from attrs import Factory, asdict, define, evolve

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.dealing import daily_seed
from klondike.cli.commands.play.assessment import deal_game
from klondike.cli.commands.play.session import Session
from klondike.cli.options import refuse_other_rules
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.errors import DealError
from klondike.saves import SavedGame, loading
from klondike.saves.autosave import Autosave
from klondike.solver import finish
from klondike.values.rules import DEFAULT_RULES, Changes, changed, rules_from
from klondike.values.state import Position

#: What --resume holds when it is given no GAME. No argument can have a NUL in it.
LATEST: Final = "\0"
#: Each comment reads the heading again, so a long preamble must end somewhere.
_MOST_COMMENTS: Final = 100


@define
class Opening:
    seed: int | None
    deal: str | None
    resume: str | None
    #: The day whose daily deal is asked for.
    day: date | None
    #: The rules from flags, and those from the preferences.
    changes: Changes
    preferred: Changes
    settings: Settings
    #: The settings that came from flags.
    flagged: Mapping[str, Any]
    verdicts: VerdictCache = Factory(VerdictCache)
    #: The comments above the first key.
    _comments: list[str] = Factory(list)

    def first_game(self, autosave: Autosave) -> tuple[SavedGame, str]:
        """The game, and a remark on it."""
        if self.resume is None:
            game, news = self._dealt(self.seed, self.changes)
            return SavedGame(game, daily=self.day), news
        saved, recorder = loading.resume(self._path(self.resume), self.settings.undo_limit)
        refuse_other_rules(self.changes, saved.game.state.rules, "a saved game")
        autosave.resume(saved, recorder)
        return saved, ""

    def game_for(self, session: Session, comment: str, after_keys: bool) -> Game | None:
        """The game that a pipe's heading names, or None if that is the one in hand.

        The moves below a heading are for its deal and rules, so a flag that differs is refused.
        """
        from klondike.formats.heading import game_heading, starts_game

        if starts_game(comment := " ".join(comment.split())):
            is_second = after_keys or any(map(starts_game, self._comments))
            self._comments = [] if is_second else self._comments
        elif after_keys or len(self._comments) >= _MOST_COMMENTS:
            return None
        self._comments.append(comment)
        try:
            heading = game_heading(self._comments)
        except DealError as error:
            raise DealError(f"the heading of the moves: {error}") from None
        if heading is None:
            return None
        origin, rules = heading
        if isinstance(origin, str):
            rules = asdict(_position(origin, rules).rules)
        asked = {name: value for name, value in self.changes.items() if name in rules}
        refuse_other_rules(asked, rules_from(rules), "the game in the pipe")
        in_hand = session.game
        game = self._headed_game(in_hand, origin, {**self.changes, **rules})
        if game is in_hand or (game.state == in_hand.state and not in_hand.state.moves):
            return None
        if isinstance(origin, int):
            session.adopt(evolve(session.settings, seeds_in_order=True))
        return game

    def _headed_game(self, in_hand: Game, origin: int | str | None, changes: Changes) -> Game:
        named, undo_limit = None, self.settings.undo_limit
        if isinstance(origin, str):
            named = Game.from_position(_position(origin, changes), undo_limit=undo_limit)
        elif origin is not None:
            named = Game(origin, undo_limit=undo_limit, **changes)
        if self.resume is not None:
            game = in_hand
            if changed(game.state.rules, changes) != game.state.rules:
                raise click.UsageError(
                    f"the moves in the pipe are for {rules_from(changes)}, "
                    f"and the saved game has {game.state.rules}"
                )
        elif self.seed is not None or self.deal is not None or self.day:
            game, _ = self._dealt(self.seed, changes)
        elif named is None:
            raise click.UsageError("the moves in the pipe are for a deal with no seed: give --deal")
        elif named.state.seed is not None:
            game, _ = self._dealt(named.state.seed, changes)
        else:
            game = named
        if named and _cards(named.state) != _cards(game.state_at(0)):
            which = "another deal" if named.state.seed is None else f"seed {named.state.seed}"
            raise click.UsageError(f"the moves in the pipe are for {which}, not the deal asked for")
        return game

    def _dealt(self, seed: int | None, changes: Changes) -> tuple[Game, str]:
        undo_limit = self.settings.undo_limit
        if self.deal is not None:
            # Imported late, like all the readers of files, since a new deal waits for none of them.
            from klondike.cli.arguments import resolve_deal

            return resolve_deal(self.deal, changes, undo_limit=undo_limit), ""
        rules = rules_from({**self.preferred, **changes})
        if self.day:
            return Game(daily_seed(self.day, rules), rules=rules, undo_limit=undo_limit), ""
        # A preference neither passes over a seed that is asked for, nor keeps anyone from playing.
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

    def _path(self, text: str) -> Path:
        from klondike.cli.arguments import open_library, resolve_game

        if text == LATEST:
            return open_library(self.settings.folder).latest_unfinished()
        return resolve_game(text, self.settings.folder, to_resume=True)


def _position(text: str, changes: Changes) -> Position:
    from klondike.formats.deals import parse_deal

    return parse_deal(text, changes)


def _cards(position: Position) -> Position:
    return replace(position.position, rules=DEFAULT_RULES, recycles=0)
