"""The findings of a review in words, for the screen and for print."""

from __future__ import annotations

from klondike.advice.mistakes import Mistake
from klondike.advice.moments import Moment
from klondike.advice.par import CostlyMove
from klondike.advice.review import Review
from klondike.cli.phrases.chances import a_chance, percent
from klondike.cli.phrases.lessons import lesson_in_words
from klondike.cli.phrases.moves import describe_plans, describe_played_move, in_cards
from klondike.cli.phrases.rules import for_money, score_in_words
from klondike.formats.english import counted


def headline(review: Review) -> str:
    """Return the main finding in a few words, with no full stop."""
    if review.losing_move == 0:
        return "Lost from the start"
    if review.losing_move is not None:
        return f"Move {review.losing_move} lost the game"
    if review.outlook == "winnable":
        return "The game was won" if review.game.state.won else "The game can still be won"
    if review.outlook == "unwinnable":
        return f"Lost by move {review.first_unwinnable}"
    return "Could not tell if it is lost"


def is_down_to_luck(review: Review) -> bool:
    """Return whether a finished review may tell the player that the game was lost by bad luck."""
    losing = review.judged_losing_move
    return losing is not None and losing.grade == "hindsight" and not review.choices_cost_much


def mistakes_counted(review: Review) -> str:
    """Return words such as "1 mistake and 2 inaccuracies", or "no clear mistake"."""
    words = counted(len(review.mistakes), "mistake") if review.mistakes else "no clear mistake"
    if not (count := len(review.inaccuracies)):
        return words
    link = " and" if review.mistakes else ", but"
    return f"{words}{link} {count} {'inaccuracy' if count == 1 else 'inaccuracies'}"


def moment_in_words(review: Review, moment: Moment, *, score: bool = True) -> str:
    """Describe a key moment: its kind and a colon, what the move did, and what was better.

    Any lesson follows on a line of its own.
    """
    finding = moment.finding
    if isinstance(finding, CostlyMove):
        return _costly_move(moment, finding, score)
    sentences = [_verdict(review, moment, finding, score)]
    if finding.grade != "hindsight":
        sentences.append(_better_move(moment, finding, score))
    sentences.append(_hindsight(moment, finding))
    return f"{' '.join(filter(None, sentences))}\n{lesson_in_words(finding)}".strip()


def _costly_move(moment: Moment, costly: CostlyMove, score: bool) -> str:
    """Describe a move that cost points, or the passes that were wasted."""
    cost = score_in_words(costly.points_lost, moment.game.state.rules) if score else "points"
    if score and not for_money(moment.game.state.rules):
        # The account counts in points too, but those are points of the chance of winning.
        cost += " of score"
    if costly.passes:
        passes = "a pass" if costly.passes == 1 else f"{costly.passes} passes"
        return (
            f"Costly: {passes} through the stock with no play cost {cost}.\n"
            "Wasted pass: the same cards come up until you play one."
        )
    played = describe_played_move(moment.game, moment.move)
    return f"Costly: {played} cost {cost}. In hindsight, {in_cards(moment.better_line)} was better."


def _verdict(review: Review, moment: Moment, mistake: Mistake, score: bool) -> str:
    """Return a sentence such as "Mistake: 9C onto TD left a 12% chance, and lost."."""
    played = describe_played_move(moment.game, moment.move)
    label = _label(review, moment, mistake)
    if mistake.grade == "hindsight":
        return f"{label}: {played} lost the game, but nothing you had seen was clearly better."
    if mistake.dollars_lost and score:
        words = f"{label}: {played} cost about ${mistake.dollars_lost:.0f}"
    else:
        words = f"{label}: {played} left {a_chance(mistake.chance)}"
        if mistake.chance == 0:
            return f"{words}."
    return f"{words}, and lost." if _lost_the_game(moment) else f"{words}."


def _label(review: Review, moment: Moment, mistake: Mistake) -> str:
    """Return the words that head a verdict, such as "Inaccuracy" or "Bad luck"."""
    if moment.kind == "taken back":
        return "Taken back"
    if mistake.grade != "hindsight":
        return mistake.grade.capitalize()
    # Luck is not blamed until all the moves are known to have cost little.
    return "Bad luck" if review.account and is_down_to_luck(review) else "No mistake"


def _better_move(moment: Moment, mistake: Mistake, score: bool) -> str:
    """Return a sentence that says what to play in place of a mistake or an inaccuracy."""
    analysis = moment.analysis
    # A line that runs all the way to the win is too long to name, so only its opening is named.
    is_whole_win = mistake.better_line == analysis.better_line
    words = f"Better: {describe_plans(analysis.plan if is_whole_win else mistake.better_line)[0]}"
    if mistake.best_chance == 1:
        return f"{words} (a sure win)."
    if not (mistake.dollars_lost and score):
        words += f" ({percent(mistake.best_chance)})"
    return f"{words}. That keeps the win." if _keeps_the_win(moment) else f"{words}."


def _hindsight(moment: Moment, mistake: Mistake) -> str:
    """Return a remark that relies on the hidden cards, or "" if there is none to make.

    It names a winning move that the player could not have found, or says that the game was lost
    before this mistake.
    """
    analysis = moment.analysis
    if _lost_the_game(moment) and (mistake.grade == "hindsight" or not _keeps_the_win(moment)):
        return f"Only hindsight finds the win: {describe_plans(analysis.plan)[0]}."
    if analysis.first_unwinnable is not None and analysis.first_unwinnable < moment.move:
        return "As the cards lay, it was lost anyway."
    return ""


def _lost_the_game(moment: Moment) -> bool:
    return moment.kind in ("losing", "taken back")


def _keeps_the_win(moment: Moment) -> bool:
    """Return whether the line that is shown at a moment is the solver's win."""
    return moment.better_line == moment.analysis.better_line
