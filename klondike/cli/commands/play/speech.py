"""Play in the words theme: what the table and the options have to say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from klondike.cli.commands.play import messages, panels
from klondike.cli.commands.play.options_panel import OptionsPanel
from klondike.cli.commands.play.pointer import CHOOSING
from klondike.cli.commands.play.screen import HOW_TO_MOVE, WAITING, figures
from klondike.cli.commands.play.session import Session
from klondike.cli.keys import Command
from klondike.cli.render import piles
from klondike.cli.render.display import Display
from klondike.cli.render.speech import Remark, Speech, key_lines, to_press
from klondike.cli.render.statistics import statistics_words, streak_words
from klondike.cli.render.words import gist, rules_in_words, sentence
from klondike.errors import SaveError

_WELCOME: Final = f"{HOW_TO_MOVE}\nG reads the game, M the legal moves, and ? the keys."
_IN_OPTIONS: Final = (
    "Options. J and K, or Down and Up, go to the next option and the one before.\n"
    "+ and -, or Right and Left, change it. Esc goes back to the game."
)


def game_speech(
    session: Session, display: Display, warning: str, cursor: str, pointed: str | None
) -> Speech:
    """`pointed` is the pile that the last key only pointed at, or "" if it only put one down."""
    if session.over:
        return Speech()
    saved, state = session.saved, session.game.state
    named = figures(session, display, has_clock=session.settings.in_terminal)
    # It is known later than the board.
    bankroll = named.pop("Bankroll", "")
    bankroll = bankroll and f"Bankroll {bankroll}."
    board = piles.board_words(state, named)
    remarks: list[Remark | str] = [Remark(_WELCOME, "welcome"), warning]
    if pointed is None:
        remarks += _answer(session)
    else:
        remarks.append(piles.pile_words(state, pointed) if pointed else "Nothing is picked.")
    remarks.append(Remark("\n".join(board), "page", saved))
    if not session.awaits_ledger:
        remarks.append(Remark(f"{bankroll}\n{messages.daily_words(session)}", "ledger", saved))
    remarks += [*_findings(session), Remark(session.notice, "notice")]
    asides = piles.hearing(
        lambda: [*board, bankroll, messages.standing(session)], lambda: piles.move_lines(state)
    )
    asides[Command.HELP.value] = lambda: _help(session, display)
    asides[Command.STATISTICS.value] = lambda: _statistics(session, display)
    # A list of moves has spaces and line ends.
    return Speech(remarks, asides if cursor else asides | dict.fromkeys(CHOOSING, list))


def options_speech(session: Session, panel: OptionsPanel) -> Speech:
    note = Remark(panel.note, "saved", session.settings)
    remarks = Remark(_IN_OPTIONS, "page", panel), panel.chosen_words(), note
    return Speech(remarks, {Command.HELP.value: lambda: [_IN_OPTIONS]})


def _answer(session: Session) -> Iterator[Remark | str]:
    state = session.game.state
    if session.pending:
        yield WAITING[session.pending]
    elif session.error:
        yield sentence(session.error)
    elif hint := session.hint:
        yield f"Hint: {gist(hint.events)}, {hint.reason}. {sentence(to_press(hint.move))}"
        yield Remark(source := messages.hint_source(hint), "hint", source)
    elif session.picked:
        yield from piles.pick_lines(state, session.picked)
    else:
        yield sentence(session.news)
        if not session.narrating:
            yield from piles.changed_piles(session.before, state)
        elif not state.won:
            yield from piles.uncovered(session.before, state, session.news)


def _findings(session: Session) -> Iterator[Remark]:
    """Yield what is known of the game. A finding still being worked out is left unsaid."""
    saved, assessment = session.saved, session.assessment
    if session.settings.in_terminal:
        helped = session.helped
        yield Remark("Played with help." if helped else "", "help", (saved, helped))
    words, outlook = messages.standing(session), None
    if saved.game.state.won:
        outlook = "won"
    elif assessment.can_finish:
        words = outlook = messages.CAN_FINISH
    elif assessment.dead_end:
        pays = messages.still_pays(session)
        if not session.thinking or (assessment.losing_move is not None and not pays):
            outlook = "still pays" if pays else "dead end"
    elif assessment.verdict or not session.thinking:
        outlook = words
    if outlook is not None:
        yield Remark(words, "outlook", (saved, outlook))
    if assessment.judged and (cause := messages.cause_of_loss(session)):
        yield Remark(cause, "cause", assessment.check.loss)
    if saved.game.state.won and not session.thinking:
        _, *par = messages.beside_par(saved.game, assessment.par, session.settings.score)
        streak = [streak_words(session.daily())] if saved.daily else []
        yield Remark("\n".join([*par, *streak]), "par", saved)


def _help(session: Session, display: Display) -> list[str]:
    rules = session.game.state.rules
    meanings = dict(panels.key_meanings(rules))
    del meanings["Mouse"]
    meanings["Arrows"] = "read pile after pile, and Space or Enter picks and places"
    return [
        f"Klondike: {rules_in_words(rules)}. {' '.join(panels.AIM)}",
        *key_lines([*piles.HEARING_KEYS, *meanings.items()]),
        " ".join(panels.score_table(rules)) * display.score,
    ]


def _statistics(session: Session, display: Display) -> list[str]:
    try:
        return statistics_words(*panels.read_statistics(session), display)
    except SaveError as error:
        return [sentence(str(error))]
