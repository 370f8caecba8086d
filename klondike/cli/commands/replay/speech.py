"""The review in the words theme."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final

from klondike.cli.commands.replay import messages
from klondike.cli.commands.replay.session import ReviewSession
from klondike.cli.render import piles
from klondike.cli.render.board import figures
from klondike.cli.render.display import Display
from klondike.cli.render.speech import Remark, Speech, key_lines
from klondike.cli.render.words import sentence

_WELCOME: Final = (
    "The review. F and B go forward and back, and ] to the next key moment.\n"
    "G reads the game, ? the keys, and Q leaves."
)


def review_speech(session: ReviewSession, display: Display) -> Speech:
    state = session.shown.state_at(session.at)
    # Until its reason is found, Y has shown nothing.
    reveal = session.showing_cards or (session.showing_why and session.why is not None)
    board = piles.board_words(
        state, figures(state, display, day=session.saved.daily), reveal=reveal
    )
    summary = messages.summary(session, display.score)
    remarks: list[Remark | str] = [
        Remark(_WELCOME, "page", session),
        *_answer(session, display),
        Remark("\n".join(board) if session.showing_cards else "", "cards", session.showing_cards),
    ]
    if (
        session.branch
        or session.review.loss
        or session.review.outlook == "winnable"
        or not session.thinking
    ):
        remarks.append(Remark(summary, "summary", (session, summary)))

    def pile(key: str) -> list[str]:
        return [piles.pile_words(state, key, reveal=reveal)]

    asides = piles.hearing(lambda: [*board, summary], lambda: piles.move_lines(state))
    asides |= {key: partial(pile, key) for key in "1234567wd"}
    return Speech(remarks, asides | {"?": _help})


def _answer(session: ReviewSession, display: Display) -> Iterator[str]:
    at, moment = session.at, session.moment
    if session.error:
        yield sentence(session.error)
    elif session.showing_why:
        yield messages.why_words(session)
    elif moment and moment.move > at:
        yield f"Before move {moment.move}. {messages.position_words(session, display.score)}"
        yield "Enter or I steps into the better line."
    else:
        place = "Better line, move" if session.branch else "Move"
        yield f"{place} {at} of {session.last}. {messages.position_words(session, display.score)}"
        if chance := messages.chance_words(session):
            yield f"Chance {chance}."


def _help() -> Iterator[str]:
    meanings = {
        key.format(arrows="Left Right"): what for key, what in messages.KEY_MEANINGS.items()
    }
    del meanings["Mouse"]
    yield " ".join(messages.ABOUT_THE_CHANCE).replace("The graph is the", "Each move has its")
    yield from key_lines(
        [*piles.HEARING_KEYS, ("1-7, W or D", "read that pile"), *meanings.items()]
    )
