"""What the player is told, in a terminal and from a pipe alike."""

from __future__ import annotations

import os
from typing import Final

from klondike.advice.hints import Hint, PassedUp
from klondike.advice.par import Par
from klondike.cli.commands.play.session import Session
from klondike.cli.render.findings import (
    against_par,
    how_par_counts,
    percent,
    played_in_cards,
    score_in_words,
)
from klondike.cli.render.statistics import DAY_IS, streak_words
from klondike.cli.render.words import counted, for_money, gist, sentence
from klondike.cli.settings import Settings
from klondike.cli.shell import as_argument, command_line, folder_flags
from klondike.engine.game import Game
from klondike.formats.files import printable
from klondike.saves.autosave import Autosave
from klondike.values.cards import DECK, SUIT_NAMES
from klondike.values.state import State, foundation_tops

CAN_FINISH: Final = "Every card is face up: E finishes the game."


def standing(session: Session) -> str:
    """Return how the game stands, and what to press if it has come to an end."""
    state = session.game.state
    if state.won:
        prize = ""
        if session.settings.score:
            prize = f" with {score_in_words(state.score, state.rules)}"
        return f"You won{prize} in {counted(state.moves, 'move')}! N deals again, Q quits."
    if session.assessment.dead_end:
        return _dead_end(session)
    if session.settings.dead_ends != "proof":
        return ""
    if session.assessment.verdict is None:
        return "Still thinking about whether this game can be won..."
    if session.assessment.verdict == "unknown":
        return "The solver could not tell whether this game can be won."
    return "This game can be won."


def win_beside_par(session: Session, width: int) -> tuple[str, str]:
    """Return the screen's two rows for a win. The second is blank until par is known."""
    yours, *par = beside_par(session.game, session.assessment.par, session.settings.score)
    if par and len(explained := f"{par[0]} {how_par_counts(session.game)}".rstrip()) <= width:
        par = [explained]
    return f"You won! {yours} N deals again, Q quits.", "".join(par)


def beside_par(game: Game, par: Par | None, score: bool) -> list[str]:
    """Return sentences on a won game and its par. Without `score` they give only lengths."""
    if score:
        return against_par(game, par)
    yours = f"It took {counted(game.state.moves, 'move')}."
    if par is None:
        return [yours]
    return [yours, f"The least length {'is' if par.length_proved else 'known is'} {par.length}."]


def daily_words(session: Session) -> str:
    """Return whose deal this is and, once the other games are read, how that day stands."""
    if (day := session.saved.daily) is None:
        return ""
    if not session.ledger.is_read:
        return f"The daily deal for {day}."
    daily = session.daily()
    result = session.daily(session.game.state.rules).results.get(day, "not-won")
    is_won_under_any_rules = daily.results.get(day, "not-won") != "not-won"
    if result == "not-won" and is_won_under_any_rules:
        return f"You won the daily deal for {day} under other rules. {streak_words(daily)}"
    return f"The daily deal for {day} {DAY_IS[result]}. {streak_words(daily)}"


def cause_of_loss(session: Session) -> str:
    """Return a row that names the losing move, and says whether it was a mistake once known.

    It is empty if no losing move is proved, or the player does not want to be told.
    """
    if not (lost := losing_move_words(session)):
        return ""
    if (judged := session.assessment.judged) is None:
        return sentence(lost)
    return f"Bad luck: {lost}." if judged == "bad luck" else f"A mistake: {lost}."


def losing_move_words(session: Session) -> str:
    """Return words for the losing move. They name no better move, and so no unseen card."""
    if number := session.assessment.losing_move:
        return f"{played_in_cards(session.game, number)} lost the game"
    return ""


def mistake_or_luck(session: Session) -> str:
    """Return the judgement on the losing move as a sentence of its own, for a pipe."""
    if (judged := session.assessment.judged) is None:
        return ""
    if judged == "bad luck":
        return "It was bad luck: nothing you had seen was clearly better."
    return f"It was a mistake, which gave up {percent(judged.chance_lost)} of the chance."


def farewell(session: Session, autosave: Autosave) -> str:
    """The last words, on quitting."""
    lines = _where_saved(autosave, session.settings)
    if session.assessment.only_needs_finish():
        lines.append("This game is as good as won: it only needs E to finish it.")
    return "\n".join(filter(None, lines))


def _where_saved(autosave: Autosave, settings: Settings) -> list[str]:
    """Where the last game with a move in it went, and how to come back to it."""
    if (saved := autosave.last) is None:
        return []
    state, progress = saved.game.state, autosave.progress(saved)
    if progress.recorder is None or not os.path.lexists(path := progress.recorder.path):
        return ["This game is not on file."]
    name = [as_argument(path)]
    # A seed finds the game that was saved last.
    if state.seed is not None and progress.moves is not None and autosave.is_in_library(path):
        name = [str(saved.daily or state.seed), *folder_flags(settings.folder)]
    if autosave.is_behind(saved):
        lines = [f"The last moves are not on file: the game before them is in {printable(path)}"]
    else:
        lines = [f"Saved {counted(state.moves, 'move')} in {printable(path)}"]
    if not state.won:
        lines.append(
            f"  resume:  klondike play {command_line(['--resume', *name, *settings.flags()])}"
        )
    lines.append(f"  replay:  klondike replay {command_line(name)}")
    if autosave.displaced:
        lines.append(f"The game that it replaced is now in {printable(autosave.displaced)}")
    return lines


def still_pays(session: Session) -> bool:
    """Whether there is a point in playing on when no win remains."""
    assessment = session.assessment
    return for_money(session.game.state.rules) and not (assessment.stuck or assessment.played_out)


def _dead_end(session: Session) -> str:
    game, assessment = session.game, session.assessment
    losing_move = assessment.losing_move
    too_late = losing_move is not None and game.state.moves - losing_move >= game.undoable
    can_undo = game.undoable and losing_move != 0 and not too_late
    if still_pays(session):
        back = " Z goes back." if can_undo or losing_move else ""
        return f"Dead end: no win is left, but money can still be won.{back}"
    if assessment.stuck:
        cause = "stuck, and lost from the start" if losing_move == 0 else "stuck, with no way on"
    elif assessment.played_out:
        cause = "no win is left, nor any more money"
    elif losing_move == 0:
        cause = "this deal cannot be won from the start"
    else:
        cause = "it can no longer be won"
    if can_undo:
        back = "U or Z goes back, " if session.settings.dead_ends == "proof" else "U goes back, "
    else:
        back = "Z goes back, " if losing_move else ""
    return f"Dead end: {cause}. {back}N deals again."


def hint_words(hint: Hint) -> str:
    return f"Hint: {hint.move} ({gist(hint.events)}), {hint.reason}."


def hint_json(hint: Hint) -> dict[str, object]:
    reason = f"{hint.reason}; {_passed_up(hint.passed_up)}" if hint.passed_up else hint.reason
    return {"move": hint.move, "reason": reason, "peeked": hint.peeked}


def _passed_up(obvious: PassedUp) -> str:
    return f"{gist(obvious.events)} {obvious.outcome}"


def hint_source(hint: Hint) -> str:
    if not hint.peeked:
        return "This hint uses only the cards that you have seen."
    source, wins = "This hint has seen the hidden cards", hint.cards_home == len(DECK)
    if hint.passed_up:
        end = "" if wins else f"{hint.cards_home} reach home; "
        return f"{source}: {end}{_passed_up(hint.passed_up)}."
    end = "a win" if wins else f"{counted(hint.cards_home or 0, 'card')} home"
    return f"{source}, and leads to {end}."


def picked_words(picked: str, state: State) -> str:
    """What is in the player's hand, and what to press next."""
    if picked.startswith("b"):
        if not state.rules.pull_back:
            return "No card may come back from home under these rules. Esc clears."
        suit = picked[1:].upper()
        cards = tuple(top for top in foundation_tops(state.foundations) if suit in ("", top.suit))
        if not cards:
            return f"No {SUIT_NAMES[suit] if suit else 'cards'} are home yet. Esc clears."
        suits = "a suit (C D H S) or " if len(cards) > 1 else ""
        return f"Picked {' '.join(cards)}: press {suits}a column, or Esc."
    cards = state.waste[-1:] if picked == "w" else state.columns[int(picked) - 1].up
    if not cards:
        return f"{'The waste' if picked == 'w' else f'Column {picked}'} is empty. Esc clears."
    run = cards[0] if len(cards) == 1 else f"{cards[0]} to {cards[-1]}"
    return f"Picked {run}: press a column, F for home, or Esc."
