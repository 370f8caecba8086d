"""A review in print: what `replay --analyze`, `--share` and `--against` say."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Final, NamedTuple

from klondike.advice.dealing import daily_date
from klondike.advice.mistakes import Mistake
from klondike.advice.moments import moments_of
from klondike.advice.review import Review
from klondike.advice.reviewer import Reviewing
from klondike.advice.why import Why
from klondike.cli.options import rule_flags
from klondike.cli.phrases.account import Curve, account_in_brief, account_in_words, curve_of
from klondike.cli.phrases.moves import describe_played_move
from klondike.cli.phrases.results import own_result, par_in_words
from klondike.cli.phrases.review import headline, is_down_to_luck, mistakes_counted, moment_in_words
from klondike.cli.phrases.rules import rules_in_words, score_in_words
from klondike.cli.render.display import Display
from klondike.engine.game import Game, count_shared_moves
from klondike.errors import KlondikeError
from klondike.events.log import length_of
from klondike.formats.deals.decks import microsoft_number
from klondike.formats.english import counted
from klondike.solver import finish
from klondike.values.seeds import seed_that_deals
from klondike.values.state import State

_WIDTH: Final = 77
_GRAPH_WIDTH: Final = 56
#: A graph this wide fits a message on a phone.
_SHARED_GRAPH_WIDTH: Final = 20


class Played(NamedTuple):
    """A game, and whether it was won with help."""

    game: Game
    won_with_help: bool


# --analyze


def as_json(game: Game, max_nodes: int | None) -> dict[str, object]:
    """Return a game's whole review as JSON."""
    reviewing = Reviewing(game, max_nodes)
    findings = finish(reviewing.judge_play())
    # Par and the costly moves are slow, and are worked out only now. So the review is kept again.
    par, costly_moves = findings.par, findings.costly_moves
    reviewing.keep()
    costly_fields = "move", "better_move", "extra_length", "points_lost", "passes"
    return {
        **_fields(findings, "losing_move", "better_move", "outlook"),
        **_fields(findings, "last_winnable", "first_unwinnable", "winning_moves"),
        "par": _fields(par, "length", "score", "optimal") if par else None,
        "costly_moves": [_fields(move, *costly_fields) for move in costly_moves],
        **_chance_and_mistake_fields(findings),
        "why": findings.why.as_json() if findings.why else None,
    }


def _chance_and_mistake_fields(findings: Review) -> dict[str, object]:
    """Return the JSON fields that judge the play by what the player had seen."""
    account, dollar_account = findings.account, findings.dollar_account
    return {
        **_fields(findings, "chances", "costs", "dollars", "loss"),
        "account": account._asdict() if account else None,
        "dollar_account": dollar_account._asdict() if dollar_account else None,
        "mistakes": _mistake_fields(findings.mistakes),
        "inaccuracies": _mistake_fields(findings.inaccuracies),
        "taken_back": _mistake_fields(findings.taken_back),
    }


def _mistake_fields(mistakes: list[Mistake]) -> list[dict[str, object]]:
    names = "move", "better_move", "chance_lost", "dollars_lost", "lesson", "text"
    return [_fields(mistake, *names) for mistake in mistakes]


def _fields(value: object, *names: str) -> dict[str, object]:
    """Return some of an object's attributes by name, for JSON."""
    return {name: getattr(value, name) for name in names}


def as_text(game: Game, display: Display, max_nodes: int | None) -> str:
    """Return a game's whole review in words."""
    findings = finish(Reviewing(game, max_nodes).work_out())
    summary = " ".join([f"{headline(findings)}.", *_summary(findings)])
    sections = [
        [_paragraph(account_in_words(findings), display), _paragraph(summary, display)],
        [_graph(findings, _GRAPH_WIDTH, display)],
        _moments(findings, display),
        _why_lines(findings.why, display) if findings.why else [],
        _par_lines(findings, display),
    ]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in sections if lines)


def _summary(findings: Review) -> Iterator[str]:
    """Yield sentences on whose fault a loss was, and on how many mistakes were made."""
    if findings.loss == "mistake":
        yield "It was a mistake."
    elif findings.loss == "deal":
        yield "No moves win this deal."
    elif is_down_to_luck(findings):
        yield "It was bad luck."
    elif findings.loss:
        yield "That move was no clear mistake, but luck is not the whole story."
    elif findings.outlook != "winnable":
        yield "The solver ran out of budget, so no losing move is proved."
        if findings.last_winnable is not None:
            yield f"The game could still be won after move {findings.last_winnable}."
    if findings.game.state.moves:
        yield f"You made {mistakes_counted(findings)}."
    if findings.taken_back:
        yield f"You took back {counted(len(findings.taken_back), 'losing move')}."


def _why_lines(why: Why, display: Display) -> list[str]:
    """Return the reason for a loss, with each step on a line of its own."""
    first, *others = why.steps
    later = [_paragraph(step.text, display, "  ") for step in others]
    return [_paragraph(first.text, display, "Why: "), *later]


def _par_lines(findings: Review, display: Display) -> list[str]:
    """Return a line on the deal's best score. For a won game, the player's result comes first."""
    game = findings.game
    par = par_in_words(game, findings.best_score)
    if game.state.won:
        return [own_result(game), par]
    return [_paragraph(f"The deal can be won. {par}", display)] if par else []


def _moments(findings: Review, display: Display) -> list[str]:
    """Return a paragraph on each key moment, headed by the number of its move."""
    return [
        _paragraph(moment_in_words(findings, moment), display, f"Move {moment.move}. ")
        for moment in moments_of(findings)
    ]


def _graph(findings: Review, width: int, display: Display) -> str:
    """Return the game's first and last worth, with a graph of up to `width` bars between.

    A screen reader gets the word "to" in place of the graph.
    """
    curve = curve_of(findings)
    graph = "to" if display.words else _sparkline(curve, width, display.bars)
    return f"{curve.title} {curve.figure(curve.values[0])} {graph} {curve.figure(curve.values[-1])}"


def _sparkline(curve: Curve, width: int, bars: str) -> str:
    """Return a graph with at most `width` bars.

    `bars` holds the characters to draw with, from the lowest to the tallest.
    """
    cells, last = min(width, len(curve.values)), len(curve.values) - 1
    # The samples are evenly spaced, from the first value to the last.
    gaps = max(1, cells - 1)
    sampled = [curve.values[cell * last // gaps] for cell in range(cells)]
    tallest = len(bars) - 1
    return "".join(bars[round(curve.height_of(value) * tallest)] for value in sampled)


def _paragraph(text: str, display: Display, label: str = "") -> str:
    """Return `text` wrapped to the page's width. After a `label`, later lines are indented."""
    indent = "  " if label else ""
    lines = (label + display.spell(text)).replace("\n", f"\n{indent}").split("\n")
    return "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent=indent) for line in lines)


# --share


def share_text(played: Played, display: Display, max_nodes: int | None) -> str:
    """Return a game's result as a few lines to send to a friend, naming no move or card."""
    findings = finish(Reviewing(played.game, max_nodes).work_out())
    deal = played.game.state_at(0)
    name, how_to_play = _name_and_command(deal)
    lines = [f"Klondike, {name}, {rules_in_words(deal.rules)}", _result(played, findings)]
    if par := findings.best_score:
        label = "Par" if par.score_proved else "Par (best known)"
        lines.append(f"{label}: {score_in_words(par.score, deal.rules)}.")
    lines += [_graph(findings, _SHARED_GRAPH_WIDTH, display), account_in_brief(findings)]
    return "\n".join([*lines, how_to_play])


def _name_and_command(deal: State) -> tuple[str, str]:
    """Return a name for a deal, and what someone else must type to play it."""
    seed, flags = seed_that_deals(deal), " ".join(rule_flags(deal.rules))
    if day := daily_date(seed, deal.rules):
        return f"the daily deal for {day}", f"klondike play --daily --date {day} {flags}"
    if seed is not None:
        return f"seed {seed}", f"klondike play --seed {seed} {flags}"
    if (number := microsoft_number(deal)) is not None:
        return "no seed", f"klondike play --deal microsoft:{number} {flags}"
    return "no seed", (
        "It starts from a position. Send that too, as written by:\n"
        "  klondike replay GAME --at 0 --keys > deal.txt\n"
        "klondike play --deal deal.txt"
    )


def _result(played: Played, findings: Review) -> str:
    """Return a sentence on how the game ended."""
    state, mistakes = played.game.state, mistakes_counted(findings)
    if not state.moves:
        return "Not played, and no moves win this deal." if findings.loss else "Not played."
    score = score_in_words(state.score, state.rules)
    if state.won:
        won = "Won with help" if played.won_with_help else "Won"
        return f"{won}: {score} in {counted(state.moves, 'move')}, {mistakes}."
    home = counted(state.cards_home, "card")
    return f"{_ending_without_win(findings)}: {score}, {home} home, {mistakes}."


def _ending_without_win(findings: Review) -> str:
    """Return a few words on why a game was not won."""
    if findings.loss == "deal":
        return "Lost, as every game of this deal is"
    if findings.loss == "mistake":
        return "Lost by a mistake"
    if is_down_to_luck(findings):
        return "Lost by bad luck"
    return "Lost" if findings.outlook == "unwinnable" else "Unfinished"


# --against


def against_text(first: Played, second: Played, display: Display, max_nodes: int | None) -> str:
    """Return a comparison of two games of one deal."""
    moves_in_common = _count_moves_in_common(first.game, second.game)
    longest = max(first.game.state.moves, second.game.state.moves)
    if moves_in_common == longest:
        findings = _review_of_play(first.game, max_nodes)
        same = f"The two games are the same, move for move. {_result(first, findings)}"
        return f"{same}\n{_paragraph(account_in_words(findings), display)}"
    sections = [_paragraph(_where_they_part(first.game, second.game, moves_in_common), display)]
    for name, played in (("First", first), ("Second", second)):
        findings = _review_of_play(played.game, max_nodes)
        # Both graphs are to one scale, so that the same move is at the same place in each.
        width = _GRAPH_WIDTH * (played.game.state.moves + 1) // max(_GRAPH_WIDTH, longest + 1)
        lines = [
            _paragraph(_result(played, findings), display, f"{name} game. "),
            _paragraph(account_in_words(findings), display, "  "),
            f"  {_graph(findings, max(1, width), display)}",
            *(textwrap.indent(line, "  ") for line in _moments(findings, display)),
        ]
        sections.append("\n".join(lines))
    return "\n\n".join(sections)


def _where_they_part(first: Game, second: Game, moves_in_common: int) -> str:
    """Return a sentence on the first move at which two games differ, or one of them stops."""
    for name, game in (("first", first), ("second", second)):
        if game.state.moves == moves_in_common:
            moves = counted(moves_in_common, "move")
            return f"The games are the same until the {name} stops, after {moves}."
    number = moves_in_common + 1
    one, other = describe_played_move(first, number), describe_played_move(second, number)
    return f"The games part at move {number}: {one} in the first, {other} in the second."


def against_json(first: Game, second: Game, max_nodes: int | None) -> dict[str, object]:
    """Return a comparison of two games of one deal as JSON."""
    moves_in_common = _count_moves_in_common(first, second)

    def summary(game: Game) -> dict[str, object]:
        """Return one game's first differing move, its result and its mistakes."""
        findings = _review_of_play(game, max_nodes)
        goes_on = game.state.moves > moves_in_common
        return {
            "next_move": game.moves[moves_in_common] if goes_on else None,
            **_fields(game.state, "won", "moves", "score", "cards_home"),
            "length": length_of(game.events),
            **_fields(findings, "outlook", "losing_move"),
            **_chance_and_mistake_fields(findings),
        }

    return {"shared_moves": moves_in_common, "games": [summary(first), summary(second)]}


def _review_of_play(game: Game, max_nodes: int | None) -> Review:
    """Return a review without par and the costly moves, which a comparison does not show."""
    return finish(Reviewing(game, max_nodes).judge_play())


def _count_moves_in_common(first: Game, second: Game) -> int:
    """Return how many moves two games start with alike. Games of different deals are refused."""
    _check_same_deal(first.state_at(0), second.state_at(0))
    return count_shared_moves(first.moves, second.moves)


def _check_same_deal(first: State, second: State) -> None:
    """Raise KlondikeError unless two starting states have the same cards and rules."""

    def cards(state: State) -> object:
        return state.columns, state.stock, state.waste, state.foundations, state.position.recycles

    def name(state: State) -> str:
        seed = seed_that_deals(state)
        return "a deal with no seed" if seed is None else f"seed {seed}"

    if cards(first) != cards(second):
        cause = f"{name(first)} against {name(second)}"
        if name(first) == name(second):
            cause = "their cards lie differently"
        raise KlondikeError(f"--against needs two games of one deal, and these are not: {cause}")
    if first.rules != second.rules:
        raise KlondikeError(
            f"--against needs the same rules, not {first.rules} against {second.rules}"
        )
