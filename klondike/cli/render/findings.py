"""What the solver has found about a game, in words that name the cards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Final

from klondike.advice.analysis import Analysis
from klondike.advice.par import CostlyMove, Par
from klondike.cli.render.display import Display
from klondike.cli.render.words import amount, counted, for_money, gist, sentence
from klondike.engine.game import Game, Step, step_of
from klondike.events.log import length_of, move_of
from klondike.events.types import Collected, Drew, Moved, Recycled, Swept
from klondike.values.moves import DRAW
from klondike.values.rules import Rules

if TYPE_CHECKING:
    from klondike.advice.review import Mistake, Moment, Review

#: Two rows of 80 columns, less their margins and what a line break between words can waste.
_TWO_ROWS: Final = 146
_ONE_PERCENT: Final = 0.01


def in_cards(line: Sequence[Step]) -> str:
    """A line's first move by its cards: `4H onto 5C`, or for a draw, the card that it is after."""
    first = line[0]
    match first.events[0]:
        case Moved(target=int(column), cards=cards):
            under = first.after.columns[column].up[: -len(cards)]
            return f"{cards[0]} onto {under[-1]}" if under else f"{cards[0]} to an empty column"
        case Drew() | Recycled():
            events = (step.events[0] for step in line)
            aim = next((event.cards[0] for event in events if isinstance(event, Moved)), None)
            if aim:
                return f"drawing to {aim}"
            return "drawing" if isinstance(first.events[0], Drew) else "turning the waste over"
        case Collected():
            swept = [event.card for event in first.events if isinstance(event, Swept)]
            return f"collecting {swept[0]}{f' and {len(swept) - 1} more' if swept[1:] else ''}"
    return gist(first.events)


def played_in_cards(game: Game, number: int) -> str:
    before, opening = game.state_at(number - 1), game.events_of(number)[0]
    if isinstance(opening, Drew) and before.waste:
        return f"drawing past {before.waste[-1]}"
    return in_cards([step_of(before, move_of(opening))])


def _plans(line: Sequence[Step]) -> list[str]:
    """A line's first move, with the last that it prepares: the fullest wording first."""
    first, last = in_cards(line), line[-1]
    if not isinstance(moved := last.events[0], Moved) or all(s.move is DRAW for s in line[:-1]):
        return [first]
    return [f"{first}, for {in_cards([last])},", f"{first}, for {moved.cards[0]},", first]


def _better_plans(mistake: Mistake, analysis: Analysis) -> list[str]:
    # With every card known, the line goes on past its point to the win.
    is_whole = mistake.better_line == analysis.better_line
    return _plans(analysis.plan if is_whole else mistake.better_line)


def _fitted(forms: Sequence[str]) -> str:
    """Return the first wording that fits two rows, or else the last."""
    return next((form for form in forms if len(Display().spell(form)) <= _TWO_ROWS), forms[-1])


def moment_in_words(game: Game, review: Review, moment: Moment) -> str:
    """For two rows. It starts with what kind of moment it is."""
    played = played_in_cards(game, moment.move)
    if moment.kind == "costly":
        costly = next(each for each in review.costly_moves if each.move == moment.move)
        better = f"In hindsight, {in_cards(costly.better_line)} was better."
        return f"Costly: {played} {_cost(costly, game.state.rules)}. {better}"
    return _fitted(list(_wordings(played, review, moment)))


def _wordings(played: str, review: Review, moment: Moment) -> Iterator[str]:
    """Of a mistake or a losing move, the fullest first."""
    analysis, mistake = review.analysis, review.mistake_at(moment.move)
    hindsight = [""]
    if moment.kind == "losing" and not (mistake and moment.better_line == analysis.better_line):
        hindsight[:0] = (
            f" Only hindsight finds that {plan} wins." for plan in _plans(analysis.plan)
        )
    elif (lost := analysis.first_unwinnable) is not None and lost < moment.move:
        hindsight.insert(0, " As the cards lay, it was lost anyway.")
    if mistake is None:
        words = f"Bad luck: {played} lost the game, but nothing you had seen was clearly better."
        yield from (words + more for more in hindsight)
        return
    words = f"Mistake: {played} left {_a_chance(mistake.chance)}"
    words += ", and lost." if moment.kind == "losing" and mistake.chance else "."
    if mistake.best_chance == 1:
        best = "was a sure win"
    else:
        best = f"would have left {percent(mistake.best_chance)}"
        best += ", and kept the win" if moment.better_line == analysis.better_line else ""
    for more, plan in product(hindsight, _better_plans(mistake, analysis)):
        yield f"{words} {sentence(f'{plan} {best}')}{more}"


def _a_chance(chance: float) -> str:
    if chance < _ONE_PERCENT:
        return "almost no chance" if chance else "no way to win"
    figure = percent(chance)
    article = "an" if figure.startswith(("8", "11", "18")) else "a"
    return f"{article} {figure} chance"


def _cost(move: CostlyMove, rules: Rules) -> str:
    length, points = move.extra_length, move.points_lost
    longer = f"added {length} to the length" if length > 0 else f"took {-length} off the length"
    dearer = f"{'cost' if points > 0 else 'saved'} {score_in_words(abs(points), rules)}"
    if not (length and points):
        return longer if length else dearer
    if length > 0 and points > 0:
        return f"{longer} and {dearer}"
    return f"{longer}, though it {dearer}" if length > 0 else f"{dearer}, though it {longer}"


def score_in_words(points: int, rules: Rules) -> str:
    return amount(points, rules) if for_money(rules) else counted(points, "point")


def percent(chance: float) -> str:
    """0% and 100% are kept for what is proved."""
    return (
        f"{chance:.0%}"
        if chance in (0, 1)
        else f"{min(max(chance, _ONE_PERCENT), 1 - _ONE_PERCENT):.0%}"
    )


def sparkline(chances: Sequence[float | None], width: int, display: Display) -> str:
    """The chances in at most `width` cells, from the first position to the last."""
    levels = display.bars
    cells = min(width, len(chances))
    shown = (chances[cell * (len(chances) - 1) // max(1, cells - 1)] for cell in range(cells))
    top = len(levels) - 1
    return "".join(" " if each is None else levels[round(each * top)] for each in shown)


def against_par(game: Game, par: Par | None) -> list[str]:
    """A won game beside the best that its deal allows, a sentence at a time.

    "Moves" is always the board's count. The solver's count is the length.
    """
    state, rules, length = game.state, game.state.rules, length_of(game.events)
    count = counted(state.moves, "move") + ("" if length == state.moves else f" (length {length})")
    yours = [f"You scored {amount(state.score, rules)} in {count}."] if state.won else []
    if par is None:
        return yours
    best = f"The best {'possible' if par.score_proved else 'known'} is {amount(par.score, rules)}"
    least = f"the least length {par.length}{'' if par.length_proved else ' (best known)'}"
    return [*yours, f"{best}, and {least}."]


def how_par_counts(game: Game) -> str:
    """Why a game's length is not its number of moves, or nothing if it is."""
    excess = length_of(game.events) - game.state.moves
    if not excess:
        return ""
    return "Each card collected counts." if excess > 0 else "Waste turns do not count."
