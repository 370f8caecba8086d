"""The followed game on play's table, with a question or advice below it."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from itertools import takewhile
from typing import Final

from klondike.cli.commands.advise import words
from klondike.cli.commands.advise.form import BoardForm
from klondike.cli.commands.advise.session import AGREE, ERASE, KEY_MEANINGS, AdviceSession
from klondike.cli.commands.play.messages import picked_words
from klondike.cli.commands.play.screen import picked_marks
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    PLAIN,
    RED,
    Button,
    Display,
    Span,
    Spans,
    key_line,
    key_table,
    mixed,
)
from klondike.cli.render.stage import WAY_BACK, Stage, page
from klondike.cli.render.theme import Mark, Marking, Marks, keys_of, move_marks
from klondike.cli.render.words import pile_name, sentence
from klondike.engine.following import FollowedGame
from klondike.engine.game import step_of
from klondike.values.moves import WASTE
from klondike.values.state import Column, Position

ABOUT: Final = (
    "Make each move in your own game and here, and type each card",
    "that it shows. The advice uses only the cards that you type.",
)
_WAY_OUT: Final = "Z finds how far to go back."
_PAGE_WIDTH: Final = 66
_MOVE_KEYS: Final = (
    Button("Enter", "Play it", AGREE),
    Button("1-7 W D", "Other"),
    Button("U", "Undo", "u"),
    Button("Z", "Go back", "z"),
    Button("Bksp", "Erase", ERASE),
    Button("?", "Help", "?"),
    Button("Q", "Quit"),
)
_CARD_KEYS: Final = (
    Button("A 2-9 T J Q K", "Rank"),
    Button("C D H S", "Suit"),
    Button("Bksp", "Erase", ERASE),
    Button("Q Q", "Quit"),
)


def screen(
    session: AdviceSession, display: Display, size: tuple[int, int] | None, warning: str = ""
) -> list[Spans]:
    if session.helping:
        return page(display, size, _help())
    if session.form:
        return page(display, size, _form(session.form, session.error, display))
    game, columns = session.game, size[0] if size else 80
    said = sentence(session.error or warning or news(session))
    first, second = status(session, columns - 2)
    told = mixed(BOLD, RED) if session.error or warning else BOLD if session.to_undo else DIM
    styles = (told, *_styles(session))
    below = [
        [Span(" "), Span(display.spell(text)[: columns - 2], style)]
        for text, style in zip((said, first, second), styles, strict=True)
    ]
    advice = session.advice() if session.has_advice else None
    move_keys = _MOVE_KEYS[1:] if advice and not advice.moves else _MOVE_KEYS
    keys = key_line(_CARD_KEYS if game.asked else move_keys)
    state, above = as_seen(game), [_heading(game), []]
    stage = Stage(display, size, above, below, keys)
    if stage.lay(state) is None:
        # The tallest columns need the row.
        del below[2 if session.error else 0]
        stage = Stage(display, size, above, below, keys)
    return stage.show(state, _marks(session))


def status(session: AdviceSession, width: int) -> tuple[str, str]:
    """What to do next, and a second line about it."""
    game = session.game
    if game.asked:
        return f"{question(game)} {session.rank}_", how_to_answer(game)
    if game.state.won:
        return "You won! N follows another game, Q quits.", ""
    if session.picked:
        return picked_words(session.picked, game.state), ""
    if not session.has_advice or not (advice := session.advice()):
        return "Looking for the last good position..." if session.rewinding else "Thinking...", ""
    board = game.known
    verdict = words.prospects(advice)
    if not advice.moves:
        return verdict, _WAY_OUT
    now, *later = words.deeds_of(board, advice.moves)
    first = sentence(now.words)
    if later:
        sequel = f" Then {later[0].words}{'...' if later[1:] else '.'}"
        first += sequel * (len(first + sequel) + 2 <= width)
    if advice.verdict == "unwinnable":
        return first, f"No win is left, only some score. {_WAY_OUT}"
    for other in advice.others[:1]:
        choice = (
            f" Next best: {words.in_brief(board, other.moves, 2)} ({words.percent(other.chance)})."
        )
        verdict += choice * (len(verdict + choice) + 2 <= width)
    return first, verdict


def _styles(session: AdviceSession) -> tuple[str, str]:
    """Of the two lines of `status`."""
    advice = session.advice() if session.has_advice and not session.picked else None
    if advice is None or advice.chance != 0:
        return mixed(BOLD, GREEN), PLAIN
    return (BOLD, mixed(BOLD, RED)) if advice.moves else (mixed(BOLD, RED), PLAIN)


def question(game: FollowedGame) -> str:
    assert game.asked
    card, pile = game.asked
    if pile != WASTE:
        return f"Which card {'turned up' if game.state.moves else 'shows'} in {pile_name(pile)}?"
    drawn = [each.card for each in game.shown if each.pile == WASTE]
    if drawn[1:]:
        return f"Which is card {drawn.index(card) + 1} of the {len(drawn)} drawn?"
    return "Which card is on top of the waste?"


def as_seen(game: FollowedGame) -> Position:
    """The position with a gap for each card in view that is not known."""
    state, unseen = game.state, game.unknown
    columns = [Column(c.down, c.up if unseen.isdisjoint(c.up) else ()) for c in state.columns]
    waste = [*takewhile(lambda card: card not in unseen, reversed(state.waste))][::-1]
    if game.asked and game.asked.pile == WASTE:
        waste = [card for card, pile in game.shown if pile == WASTE and card not in unseen]
    return replace(state.position, columns=tuple(columns), waste=tuple(waste))


def _heading(game: FollowedGame) -> Spans:
    state = game.state
    figures = {"Draw": state.draw, "Stock": len(state.stock), "Turns left": state.recycles_left}
    spans = [Span(" "), Span("Your game", BOLD)]
    for name, value in {**figures, "Not seen": len(game.unknown)}.items():
        spans += [] if value is None else [Span(f"    {name} ", DIM), Span(str(value), BOLD)]
    return spans


def news(session: AdviceSession) -> str:
    if not session.game.is_begun and not session.news:
        return "for a game already under way, press B to type its board"
    # The question says what is missing from it.
    return "" if session.game.asked and "?" in session.news else session.news


def how_to_answer(game: FollowedGame) -> str:
    if game.can_skip:
        return "The last is the one on top. Type ? for one that you cannot see."
    return "Type its rank and suit: 7h is the seven of hearts, tc the ten of clubs."


def _marks(session: AdviceSession) -> Marks:
    game = session.game
    if game.asked:
        return [Marking(keys_of(game.asked.pile, game.asked.card), Mark.PICKED)]
    if session.picked:
        return picked_marks(game.state, session.picked)
    if session.has_advice and (advice := session.advice()) and advice.moves:
        return move_marks(step_of(game.state, advice.moves[0]).events[0], Mark.HINTED)
    return []


def _form(form: BoardForm, error: str, display: Display) -> list[Spans]:
    rows = [
        [
            Span(f"{name:12}", BOLD if name == form.asked else DIM),
            Span(display.spell(answer.upper()) + "_" * (name == form.asked)),
        ]
        for name, answer in form.answers.items()
    ]
    fault = textwrap.wrap(display.spell(sentence(error)), _PAGE_WIDTH, max_lines=3)
    return [
        [Span("Your game, pile by pile", BOLD)],
        [],
        *rows,
        [],
        [Span(form.advice)],
        *([Span(row, mixed(BOLD, RED))] for row in [*fault, "", "", ""][:3]),
        [Span(f"Enter {'done' if form.is_at_end else 'next'}   Up, Down move   Esc cancels", DIM)],
    ]


def _help() -> list[Spans]:
    return [
        [Span("Following your game", BOLD)],
        *([Span(row)] for row in ABOUT),
        [],
        *key_table(KEY_MEANINGS),
        [],
        WAY_BACK,
    ]
