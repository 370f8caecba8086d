"""A review in print: what `replay --analyze`, `--share` and `--against` say."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Final, NamedTuple

from klondike.advice.analysis import Analysis
from klondike.advice.dealing import daily_date
from klondike.advice.review import Review, review
from klondike.cli.options import rule_flags
from klondike.cli.render.display import Display
from klondike.cli.render.findings import (
    against_par,
    how_par_counts,
    moment_in_words,
    percent,
    played_in_cards,
    score_in_words,
    sparkline,
)
from klondike.cli.render.words import counted, rules_in_words
from klondike.engine.game import Game
from klondike.errors import KlondikeError
from klondike.events.log import length_of
from klondike.formats.deals.decks import microsoft_number
from klondike.solver import finish
from klondike.values.seeds import true_seed

_WIDTH: Final = 77
_GRAPH_WIDTH: Final = 56
#: Fits a message on a phone.
_SHARED_GRAPH_WIDTH: Final = 20


class Played(NamedTuple):
    """A game, and whether it was won with help."""

    game: Game
    won_with_help: bool


def as_json(game: Game, max_nodes: int | None) -> dict[str, object]:
    found = review(game, max_nodes=max_nodes)
    par, why = found.par, found.why
    return {
        "losing_move": found.losing_move,
        "better_move": found.better_move,
        "outlook": found.outlook,
        "last_winnable": found.last_winnable,
        "first_unwinnable": found.first_unwinnable,
        "winning_moves": found.winning_moves,
        "par": par and _fields(par, "length score optimal"),
        "costly_moves": [
            _fields(each, "move better_move extra_length points_lost")
            for each in found.costly_moves
        ],
        **_judgement(found),
        "why": why and _fields(why, "cards text"),
    }


def _judgement(found: Review) -> dict[str, object]:
    mistakes = [_fields(each, "move better_move chance_lost") for each in found.mistakes]
    return {"chances": found.chances, "mistakes": mistakes, "loss": found.loss}


def _fields(finding: object, names: str) -> dict[str, object]:
    return {name: getattr(finding, name) for name in names.split()}


def as_text(game: Game, display: Display, max_nodes: int | None) -> str:
    found = review(game, max_nodes=max_nodes)
    par = against_par(game, found.par)
    if game.state.won and found.par:
        par.append(how_par_counts(game))
    elif par:
        par.insert(0, "The deal can be won.")
    sections = [
        [
            f"{headline(game, found.analysis)}.",
            _paragraph(" ".join(_summary(game, found)), display),
        ],
        [f"Chance {_chance_line(found, _GRAPH_WIDTH, display)}"],
        _moments(game, found, display),
        [_paragraph(found.why.text, display, "Why: ")] if found.why else [],
        [_paragraph(" ".join(par), display)] if par and not game.state.won else par,
    ]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in sections if lines)


def headline(game: Game, analysis: Analysis) -> str:
    """The finding, short enough to stand beside a time line."""
    if analysis.losing_move is not None:
        number = analysis.losing_move
        return f"Move {number} lost the game" if number else "Lost from the start"
    if analysis.verdict == "winnable":
        return "The game was won" if game.state.won else "The game can still be won"
    if analysis.verdict == "unwinnable":
        return f"Lost by move {analysis.first_unwinnable}"
    return "Could not tell if it is lost"


def _summary(game: Game, found: Review) -> Iterator[str]:
    if found.loss == "mistake":
        count = len(found.mistakes)
        yield (
            "It was your only clear mistake." if count == 1 else f"It was one of {count} mistakes."
        )
        return
    if found.loss:
        yield "No moves win this deal." if found.loss == "deal" else "It was bad luck."
    elif found.outlook != "winnable":
        yield "The solver ran out of budget, so no losing move is proved."
        if found.last_winnable is not None:
            yield f"The game could still be won after move {found.last_winnable}."
    if game.state.moves:
        yield f"You made {_mistakes(found)}."


def _mistakes(found: Review) -> str:
    return counted(len(found.mistakes), "mistake") if found.mistakes else "no clear mistake"


def _moments(game: Game, found: Review, display: Display) -> list[str]:
    return [
        _paragraph(moment_in_words(game, found, each), display, f"Move {each.move}. ")
        for each in found.moments
    ]


def _chance_line(found: Review, width: int, display: Display) -> str:
    first, last = (percent(found.chances[at] or 0) for at in (0, -1))
    graph = "to" if display.words else sparkline(found.chances, width, display)
    return f"{first} {graph} {last}"


def _paragraph(words: str, display: Display, label: str = "") -> str:
    indent = "  " if label else ""
    return textwrap.fill(label + display.spell(words), _WIDTH, subsequent_indent=indent)


def share_text(played: Played, display: Display, max_nodes: int | None) -> str:
    """Return a few lines for a message, which give away no move or card."""
    found, start = review(played.game, max_nodes=max_nodes), played.game.state_at(0)
    seed, par = true_seed(start), found.par
    day = daily_date(seed, start.rules)
    name = f"the daily deal for {day}" if day else "no seed" if seed is None else f"seed {seed}"
    lines = [f"Klondike, {name}, {rules_in_words(start.rules)}", _result(played, found)]
    if par:
        known = "" if par.optimal else " (best known)"
        lines.append(f"Par{known}: {score_in_words(par.score, start.rules)}, length {par.length}.")
    lines.append(f"Chance {_chance_line(found, _SHARED_GRAPH_WIDTH, display)}")
    flags = " ".join(rule_flags(start.rules))
    if day:
        lines.append(f"klondike play --daily --date {day} {flags}")
    elif seed is not None:
        lines.append(f"klondike play --seed {seed} {flags}")
    elif (number := microsoft_number(start)) is not None:
        lines.append(f"klondike play --deal microsoft:{number} {flags}")
    else:
        lines.append("It starts from a position. Send that too, as written by:")
        lines.append("  klondike replay GAME --at 0 --keys > deal.txt")
        lines.append("klondike play --deal deal.txt")
    return "\n".join(lines)


def _result(played: Played, found: Review) -> str:
    """Return a sentence on how the game ended."""
    state, mistakes = played.game.state, _mistakes(found)
    score = score_in_words(state.score, state.rules)
    if state.won:
        manner = mistakes
        if played.won_with_help:
            manner = f"help and {mistakes}" if found.mistakes else "help"
        return f"Won with {manner}: {score}, length {length_of(played.game.events)}."
    ending = {
        "deal": "Lost, as every game of this deal is",
        "mistake": "Lost by a mistake",
        "bad luck": "Lost by bad luck",
        None: "Lost" if found.outlook == "unwinnable" else "Unfinished",
    }[found.loss]
    return f"{ending}: {score}, {counted(state.cards_home, 'card')} home, {mistakes}."


def against_text(ours: Played, theirs: Played, display: Display, max_nodes: int | None) -> str:
    """Return a comparison of two games of one deal."""
    game, other = ours.game, theirs.game
    shared = _shared_moves(game, other)
    lengths = game.state.moves, other.state.moves
    if shared == max(lengths):
        result = _result(ours, _judged(game, max_nodes))
        return f"The two games are the same, move for move. {result}"
    if shared == min(lengths):
        shorter = "first" if shared == lengths[0] else "second"
        sections = [
            f"The games are the same until the {shorter} stops, after {counted(shared, 'move')}."
        ]
    else:
        first, second = (played_in_cards(each, shared + 1) for each in (game, other))
        parting = (
            f"The games part at move {shared + 1}: {first} in the first, {second} in the second."
        )
        sections = [_paragraph(parting, display)]
    for name, played in (("First", ours), ("Second", theirs)):
        each = played.game
        found = _judged(each, max_nodes)
        # Both graphs are to one scale, so that the same move is at the same place in each.
        width = _GRAPH_WIDTH * (each.state.moves + 1) // max(_GRAPH_WIDTH, max(lengths) + 1)
        lines = [
            _paragraph(_result(played, found), display, f"{name} game. "),
            f"  Chance {_chance_line(found, max(1, width), display)}",
            *(textwrap.indent(line, "  ") for line in _moments(each, found, display)),
        ]
        sections.append("\n".join(lines))
    return "\n\n".join(sections)


def against_json(game: Game, other: Game, max_nodes: int | None) -> dict[str, object]:
    shared = _shared_moves(game, other)

    def side(each: Game) -> dict[str, object]:
        found = _judged(each, max_nodes)
        return {
            "next_move": each.moves[shared] if shared < each.state.moves else None,
            **_fields(each.state, "won moves score cards_home"),
            "length": length_of(each.events),
            **_fields(found, "outlook losing_move"),
            **_judgement(found),
        }

    return {"shared_moves": shared, "games": [side(game), side(other)]}


def _judged(game: Game, max_nodes: int | None) -> Review:
    found = Review(game, max_nodes)
    finish(found.judge_play())
    return found


def _shared_moves(game: Game, other: Game) -> int:
    """How many moves two games start with alike. Games of different deals are refused."""
    first, second = game.state_at(0), other.state_at(0)
    if replace(first.position, rules=second.rules) != second.position:
        names = [
            "a deal with no seed" if (n := true_seed(s)) is None else f"seed {n}"
            for s in (first, second)
        ]
        cause = "their cards lie differently" if names[0] == names[1] else " against ".join(names)
        raise KlondikeError(f"--against needs two games of one deal, and these are not: {cause}")
    if first.rules != second.rules:
        raise KlondikeError(
            f"--against needs the same rules, not {first.rules} against {second.rules}"
        )
    pairs = zip(game.moves, other.moves, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
