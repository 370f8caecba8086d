"""What the review tells the player, as plain words. Cards keep their plain names."""

from __future__ import annotations

from typing import Final

from klondike.cli.commands.play.messages import beside_par
from klondike.cli.commands.replay.analysis import headline
from klondike.cli.commands.replay.session import ReviewSession
from klondike.cli.commands.replay.transcript import ending
from klondike.cli.render.findings import in_cards, moment_in_words, percent, played_in_cards
from klondike.cli.render.words import counted, gist, move_in_words, sentence
from klondike.engine.game import Game, step_of
from klondike.events.log import move_of
from klondike.events.types import Drew, Moved, Recycled
from klondike.values.cards import KING

KEY_MEANINGS: Final = {
    "{arrows}": "a move back or forward (so do B and F, or Space)",
    "Up Down": "ten moves back or forward",
    "S  E": "the start; the end",
    "[  ]": "the key moment before; the next one",
    "L": "just before the losing move",
    "Enter": "step into the better line (so does I); Esc comes back",
    "Y": "why the game is lost, with every card face up",
    "C": "show the hidden cards, or hide them again",
    "A": "autoplay; + is faster and - slower",
    "P": "play on from here, which counts as help",
    "Mouse": "click or drag on the graph, or click a move in the list",
    "Q": "leave the review",
}
ABOUT_THE_CHANCE: Final = (
    "The graph is the chance of winning from the cards seen so far. A",
    "mistake gave up a clear share of it. A move that lost is bad luck",
    "if nothing in view was clearly better.",
)


def position_words(session: ReviewSession, score: bool = True) -> str:
    """What happened here: the key moment, or else the move that was just played."""
    game, at, moment = session.shown, session.at, session.moment
    if moment and moment.move == at + 1:
        if moment.kind == "costly" and not score:
            better = f"In hindsight, {in_cards(moment.better_line)} was better."
            return f"Costly: {played_in_cards(game, moment.move)}. {better}"
        return moment_in_words(game, session.review, moment)
    if session.branch and at == session.first:
        return f"The better line starts here, with {in_cards(session.branch.better_line)}."
    words = move_in_words(game, at, score=score)
    if moment:
        kinds = {"losing": "the losing move", "mistake": "a mistake", "costly": "a costly move"}
        return f"{words}: {kinds[moment.kind]}."
    if at and at == session.last and not session.branch:
        return ending(session.saved, score)
    return sentence(words)


def summary(session: ReviewSession, score: bool = True) -> str:
    """The finding on the whole game, or on the better line, in one row."""
    game, review = session.saved.game, session.review
    if session.branch:
        end = "This line stops where the next card was still hidden."
        if session.shown.state.won:
            end = f"This line wins in {counted(session.last - session.first, 'move')}."
        return f"{end} Esc goes back."
    if session.thinking and review.outlook != "winnable" and review.losing_move is None:
        return "Looking for a losing move..."
    if game.state.won and review.par and session.at == session.last:
        return beside_par(game, review.par, score)[-1]
    words = headline(game, review.analysis)
    if review.loss in ("mistake", "bad luck"):
        words += ", by a mistake" if review.loss == "mistake" else ", by bad luck"
    if session.thinking:
        return f"{words}. Still looking at each move..."
    found = counted(len(review.mistakes), "mistake") if review.mistakes else "No clear mistake"
    if costly := sum(moment.kind == "costly" for moment in review.moments):
        return f"{words}. {found}, and {counted(costly, 'costly move')}."
    why = " Y says why." * (review.loss == "deal")
    return f"{words}. {found}{' in all' * bool(review.mistakes)}.{why}"


def why_words(session: ReviewSession) -> str:
    if why := session.why:
        return why.text
    if session.thinking:
        return "Working out why the game is lost..."
    if session.review.outlook == "unwinnable":
        return "The game is lost, but the solver found no short reason for it."
    return "Could not tell whether the game is lost."


def chance_words(session: ReviewSession) -> str:
    """The chance here, and before a mistake the one that it left."""
    if session.branch:
        return ""
    if mistake := session.review.mistake_at(session.at + 1):
        return f"{percent(mistake.best_chance)} to {percent(mistake.chance)}"
    chance = session.review.chances[session.at]
    return "" if chance is None else percent(chance)


def move_in_brief(game: Game, number: int) -> str:
    """For a list of moves: no more than fourteen letters."""
    if not number:
        return "the deal"
    match events := game.events_of(number):
        case (Drew(cards), *_):
            return f"draw {cards[-1]}"
        case (Recycled(), *_):
            return "turn over"
        case (Moved(cards=cards) as moved, *_) if cards[0].rank != KING:
            return in_cards([step_of(game.state_at(number - 1), move_of(moved))])
    return gist(events)
