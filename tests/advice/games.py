"""Short games for the tests of the review, with so few cards left that they are judged quickly."""

from klondike.engine.game import replayed
from tests.support import position

#: The five of clubs can go home, and many cards after it, or take the four of hearts.
GAMBLE = (
    "8H 7H 6H 5H 3H | 4H",
    "KH QS JH TS 9H",
    "KS QH JS TH",
    "KC QD JC TD 9C 8D 7C 6D",
    "KD QC JD TC 9D 8C 7D 6C",
)
_STRICT_RULES = {"passes": 1, "pull_back": False}


def gamble(*moves, **rules):
    """Return the game that plays `moves` from the GAMBLE position. "wf" loses, and "w4" may win."""
    return replayed(position(*GAMBLE, waste="5C", **_STRICT_RULES, **rules), moves)


def gamble_taken_back():
    """Return a game whose losing first move was undone, and replaced by the better one."""
    game = gamble("wf")
    game.undo()
    game.play("w4")
    return game


def unlucky():
    """Return a game that is lost by its only move, which was as good as any."""
    columns = "TH JD KC | JH", "QS QC | QD", "KD", "TS", "9D", "QH", "KS"
    return replayed(position(*columns, stock="TD KH JS JC", **_STRICT_RULES), ["67"])


def careless_then_unlucky():
    """Return a game that gives up much of its chance, and is then lost by a reasonable move."""
    columns = "9C JC | QC", "KS | QH", "KD | TC", "TS", "9S", "QD", "JD"
    start = position(*columns, stock="JH QS KH JS KC", **_STRICT_RULES)
    return replayed(start, ["7f", "d", "6f", "5f", "wf", "4f", "2f"])


def drawn_past_the_win(**rules):
    """Return a game that is lost by its second draw, when every card is known."""
    return replayed(position(stock="JH QH", waste="KH", **_STRICT_RULES, **rules), ["d", "d"])


def won_after_passes(passes, **rules):
    """Return a game that is won after a first look at the stock and `passes` more with no play."""
    draws = ["d", "d"] + ["d", "d", "d"] * passes
    return replayed(position("KH QS", stock="KS QH", **rules), [*draws, "wf", "1f", "wf", "1f"])
