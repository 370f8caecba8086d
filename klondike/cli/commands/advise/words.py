"""Advice in words and as JSON. Neither names a card that has not been seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final, NamedTuple

from klondike.advice.adviser import Advice
from klondike.cli.render.words import gist, pile_name, sentence
from klondike.engine.game import Game, steps_of
from klondike.events.types import Drew, Event, Moved
from klondike.values.moves import HOME, Move
from klondike.values.state import PartialPosition

_STEPS_IN_BRIEF: Final = 3


class Deed(NamedTuple):
    """A move, or some draws in a row."""

    keys: str
    words: str


def advice_json(advice: Advice) -> dict[str, object]:
    others = [{"moves": other.moves, "chance": other.chance} for other in advice.others]
    found = {"moves": advice.moves, "chance": advice.chance}
    return {**found, "others": others, "verdict": advice.verdict}


def advice_lines(board: PartialPosition, advice: Advice, *, with_keys: bool) -> Iterator[str]:
    yield prospects(advice)
    if advice.moves:
        yield ""
        deeds = deeds_of(board, advice.moves)
        width = max(len(deed.keys) for deed in deeds)
        for deed in deeds:
            yield f"  {deed.keys:{width}}  " * with_keys + sentence(deed.words)
    if advice.verdict is None:
        card = "Then add the new card" if advice.moves else "Add the waste's top card"
        yield from ("", f"{card} to the board and ask again, or use --follow.")
    if advice.others:
        yield from ("", "Next best:")
    for other in advice.others:
        yield f"  {percent(other.chance):>4}  {sentence(in_brief(board, other.moves))}"
    yield from ("", f"Rules: {board.position.rules}")


def prospects(advice: Advice) -> str:
    chance = advice.chance
    if advice.verdict == "winnable":
        return "This game can be won." if advice.moves else "This game is won."
    if chance == 1:
        return "A sure win, however the unknown cards lie."
    if chance == 0 or (advice.verdict and chance is None):
        lost = "No win is left" if chance == 0 else "No win was found in time"
        return f"{lost}, but there is still some score to take." if advice.moves else f"{lost}."
    if chance is None:
        return "The chance of winning could not be worked out."
    figure = f"Chance of winning: {'about ' * (0.01 <= chance <= 0.99)}{percent(chance)}"
    return (
        f"{figure}, but it pays more to take what is in sight." if advice.verdict else f"{figure}."
    )


def percent(chance: float) -> str:
    """Only a proof reads as a certainty."""
    if 0 < chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def in_brief(board: PartialPosition, moves: Sequence[Move], most: int = _STEPS_IN_BRIEF) -> str:
    """The start of a line, and the move that it leads up to."""
    deeds = [deed.words for deed in deeds_of(board, moves, brief=True)]
    return ", ".join(deeds if len(deeds) <= most else [*deeds[: most - 1], "...", deeds[-1]])


def deeds_of(board: PartialPosition, moves: Sequence[Move], *, brief: bool = False) -> list[Deed]:
    unseen = board.unseen
    state = Game.from_position(board.position).state
    deeds = []
    for is_draw, group in groupby(steps_of(state, moves), lambda s: isinstance(s.events[0], Drew)):
        run = list(group)
        if is_draw and isinstance(last := run[-1].events[0], Drew):
            times = f" {len(run)} times" if run[1:] else ""
            top = "see a new card" if last.cards[-1] in unseen else f"reach {last.cards[-1]}"
            goal = "" if brief else f", to {top}"
            deeds.append(Deed(f"d x{len(run)}" if times else "d", f"draw{times}{goal}"))
        else:
            deeds += [Deed(step.move, (gist if brief else _order)(step.events)) for step in run]
    return deeds


def _order(events: Sequence[Event]) -> str:
    if not isinstance(moved := events[0], Moved):
        return gist(events)
    card, source = moved.cards[0], pile_name(moved.source)
    if moved.target == HOME:
        return f"send {card} home from {source}"
    return f"move {card} from {source} to {pile_name(moved.target)}"
