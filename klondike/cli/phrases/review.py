"""The findings of a review in words, for the screen and for print."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from klondike.advice.par import CostlyMove
from klondike.advice.review import Mistake, Moment, Review
from klondike.cli.phrases.chances import a_chance, percent
from klondike.cli.phrases.moves import describe_plans, describe_played_move, in_cards
from klondike.cli.phrases.rules import score_in_words
from klondike.cli.phrases.text import counted
from klondike.engine.game import Game
from klondike.values.rules import Rules

#: Two rows of 80 columns, less their margins and what a line break between words can waste.
_TWO_ROWS: Final = 144


def headline(game: Game, review: Review) -> str:
    """Return the main finding in a few words, with no full stop."""
    if review.losing_move == 0:
        return "Lost from the start"
    if review.losing_move is not None:
        return f"Move {review.losing_move} lost the game"
    if review.outlook == "winnable":
        return "The game was won" if game.state.won else "The game can still be won"
    if review.outlook == "unwinnable":
        return f"Lost by move {review.first_unwinnable}"
    return "Could not tell if it is lost"


def mistakes_counted(review: Review) -> str:
    return counted(len(review.mistakes), "mistake") if review.mistakes else "no clear mistake"


def moment_in_words(game: Game, review: Review, moment: Moment, *, score: bool = True) -> str:
    """Describe a mistake, an unlucky move or a costly move, in two screen rows if possible.

    The text starts with "Mistake:", "Bad luck:" or "Costly:".
    """
    played = describe_played_move(game, moment.move)
    if moment.kind == "costly":
        costly = next(entry for entry in review.costly_moves if entry.move == moment.move)
        cost = f" {_cost(costly, game.state.rules)}" if score else ""
        return f"Costly: {played}{cost}. In hindsight, {in_cards(moment.better_line)} was better."
    wordings = list(_wordings(played, review, moment))
    return next((words for words in wordings if len(words) <= _TWO_ROWS), wordings[-1])


def _wordings(played: str, review: Review, moment: Moment) -> Iterator[str]:
    """Yield ways to describe a mistake or a losing move, the fullest first.

    `played` names the move. A losing move that was not a mistake is called bad luck.
    """
    mistake = review.mistake_at(moment.move)
    for remark in [*_hindsight_remarks(review, moment), ""]:
        if mistake is None:
            luck = f"Bad luck: {played} lost the game, but nothing you had seen was clearly better."
            yield f"{luck} {remark}".rstrip()
        else:
            for better in _better_move_sentences(review, moment, mistake):
                yield f"{_blame(played, moment, mistake)} {better} {remark}".rstrip()


def _blame(played: str, moment: Moment, mistake: Mistake) -> str:
    """Return a sentence such as "Mistake: 9C onto TD left a 12% chance, and lost.".

    The words "and lost" are only for the losing move, and only if it left some chance.
    """
    words = f"Mistake: {played} left {a_chance(mistake.chance)}"
    return f"{words}, and lost." if moment.kind == "losing" and mistake.chance else f"{words}."


def _better_move_sentences(review: Review, moment: Moment, mistake: Mistake) -> Iterator[str]:
    """Yield sentences that say what to play in place of a mistake, the fullest first."""
    winning_line = review.analysis.better_line
    # The review shows the solver's winning line at this moment only if the better move also wins.
    keeps_the_win = moment.better_line == winning_line
    if mistake.best_chance == 1:
        ending = "(a sure win)."
    elif keeps_the_win:
        ending = f"({percent(mistake.best_chance)}). That keeps the win."
    else:
        ending = f"({percent(mistake.best_chance)})."
    # A line that runs all the way to the win is too long to name, so only its opening is named.
    is_whole_win = mistake.better_line == winning_line
    moves_to_name = review.analysis.plan if is_whole_win else mistake.better_line
    return (f"Better: {plan} {ending}" for plan in describe_plans(moves_to_name))


def _hindsight_remarks(review: Review, moment: Moment) -> list[str]:
    """Return wordings of a remark that relies on the hidden cards, the longest first.

    The remark names a winning move that the player could not have found, or says that the game was
    lost before this mistake. If neither is so, the list is empty.
    """
    analysis = review.analysis
    was_foreseeable = review.mistake_at(moment.move) and moment.better_line == analysis.better_line
    if moment.kind == "losing" and not was_foreseeable:
        return [f"Only hindsight finds the win: {plan}." for plan in describe_plans(analysis.plan)]
    if analysis.first_unwinnable is not None and analysis.first_unwinnable < moment.move:
        return ["As the cards lay, it was lost anyway."]
    return []


def _cost(move: CostlyMove, rules: Rules) -> str:
    """Return what a move did to the length and the score, such as "cost 20 points"."""
    harms, benefits = [], []
    if move.extra_length > 0:
        harms.append(f"added {move.extra_length} to the length")
    elif move.extra_length < 0:
        benefits.append(f"took {-move.extra_length} off the length")
    if move.points_lost > 0:
        harms.append(f"cost {score_in_words(move.points_lost, rules)}")
    elif move.points_lost < 0:
        benefits.append(f"saved {score_in_words(-move.points_lost, rules)}")
    # With both kinds this gives "cost 20 points, though it took 2 off the length".
    return ", though it ".join(" and ".join(effects) for effects in (harms, benefits) if effects)
