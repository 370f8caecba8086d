"""An analysis in words and as JSON."""

from __future__ import annotations

from klondike.advice.analysis import Analysis
from klondike.cli.render.words import narrate
from klondike.engine.decide import decide
from klondike.engine.game import Game
from klondike.formats.movelist import wrapped


def as_json(analysis: Analysis) -> dict[str, object]:
    return {
        "losing_move": analysis.losing_move,
        "better_move": analysis.better_move,
        "outlook": analysis.outlook,
        "last_winnable": analysis.last_winnable,
        "first_unwinnable": analysis.first_unwinnable,
        "winning_moves": analysis.winning_moves,
    }


def headline(game: Game, analysis: Analysis) -> str:
    """The finding, short enough to stand beside the playback's time line."""
    if analysis.losing_move is not None:
        number = analysis.losing_move
        return f"Move {number} lost the game" if number else "Lost from the start"
    if analysis.outlook == "winnable":
        return "The game was won" if game.state.won else "The game can still be won"
    if analysis.outlook == "unwinnable":
        return f"Lost by move {analysis.first_unwinnable}"
    return "Could not tell if it is lost"


def as_text(game: Game, analysis: Analysis) -> str:
    return "\n".join([f"{headline(game, analysis)}.", *_details(game, analysis)])


def _details(game: Game, analysis: Analysis) -> list[str]:
    number, better = analysis.losing_move, analysis.better_move
    if number and better:
        instead = narrate(decide(game.state_at(number - 1), better))
        return [
            f"  Played:  {game.moves[number - 1]:3}  {narrate(game.events_of(number))}",
            f"  Better:  {better:3}  {instead}",
            "That would have kept the win, as the solver shows with every card in view:",
            wrapped(analysis.winning_moves),
        ]
    if number == 0:
        return ["No moves win this deal."]
    if analysis.outlook == "winnable":
        return ["No move lost it."]
    lines = ["The solver ran out of budget, so no losing move is proved."]
    if analysis.last_winnable is not None:
        lines.append(f"The game could still be won after move {analysis.last_winnable}.")
    return lines
