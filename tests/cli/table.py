"""Ways to sit a Player down at a game, and to read its screen and its files."""

import os
import re
from itertools import count
from pathlib import Path

import pytest

from klondike import Game, Position, save
from klondike.saves import open_saved
from klondike.values.cards import DECK, SUIT_SYMBOLS
from tests.cli.invoke import invoke
from tests.cli.player import ESCAPE, Player
from tests.support import CASES, cases, played, position

#: These flags keep the solver from judging each position.
QUIET = ("--dead-end", "off")
#: A deal with every card of the columns face up, and cards left in the stock.
FINISH = CASES / "deal-files" / "finish-with-stock.json"
LOST_AT_4 = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
#: A or E wins this position.
NEARLY_WON = position("KS QH", "KH QS")
RUN = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H AS"
REST_OF_THE_SUITS = "3H 5H 7H 9H JH KH 2S 4S 6S 8S TS QS"
TALLEST = position(f"8C 9C TC JC QC KC | {RUN}", stock=REST_OF_THE_SUITS)
#: The felt theme's colours, as indexes among a terminal's 256.
WHITE, BLACK, RED, GREEN = 231, 16, 160, 29
#: A card as the screen names it, such as 10♦ or QH.
CARD_NAME = re.compile(r"(?<![A-Za-z0-9])(10|[A2-9TJQK])([CDHS♣♦♥♠])(?![A-Za-z0-9])")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_file_numbers = count()

both_themes = pytest.mark.parametrize("theme", ["ascii", "felt"])


def games_folder():
    return Path(os.environ["KLONDIKE_DIR"])


def preferences_file():
    return Path(os.environ["KLONDIKE_CONFIG"])


def on_file(game):
    """Save a game or a position beside the folder of saved games, and return the file."""
    file = games_folder().with_name(f"game{next(_file_numbers)}")
    save(game if isinstance(game, Game) else Game.from_position(game), file)
    return file


def play(start, *flags, **options):
    """Return a Player of `play`, with no animation, at a seed, a position or a game under way."""
    if isinstance(start, int):
        source = ["--seed", start]
    elif isinstance(start, Position):
        source = ["--deal", on_file(start)]
    else:
        source = ["--resume", on_file(start), "--save", games_folder() / "resumed.klondike"]
    player = Player("play", *source, "--no-animation", *flags, **options)
    if player.shows("solver is interpreted"):
        # That notice takes the place of a message until a key is pressed.
        player.press(ESCAPE, think=options.get("think", True))
    return player


def review(game, *flags, **options):
    """Return a Player of `replay --step` at the start of a game."""
    return Player("replay", on_file(game), "--step", *flags, **options)


def analysis(game):
    """Return what `replay --analyze` says of a game, with single spaces between the words."""
    return " ".join(invoke("replay", on_file(game), "--analyze").out.split())


def analysis_json(game, *flags):
    return invoke("replay", on_file(game), "--analyze", "--json", *flags).objects[0]


def lost_game(moves):
    """Return the first moves of a game that its fourth move loses."""
    return played(LOST_AT_4 | {"moves": " ".join(LOST_AT_4["moves"].split()[:moves])})


def play_lost_game(moves, *flags, think=True, **options):
    """Return a Player who has made the moves of `lost_game` by their keys."""
    player = play(LOST_AT_4["seed"], "--draw", LOST_AT_4["draw"], *flags, think=think, **options)
    return player.burst(*lost_game(moves).moves, think=think)


def saved_games():
    """Return the games in the folder, in the order in which they were last saved."""
    files = games_folder().rglob("*.klondike")
    games = [open_saved(file, allow_followed=True) for file in files]
    return sorted(games, key=lambda saved: saved.saved_at)


def saved_moves():
    """Return the moves of the game that was saved last, or none if there is no such game."""
    games = saved_games()
    return games[-1].game.moves if games else ()


def figure(player, name):
    """Return the number after a name in the heading, such as Moves, or None if it is absent."""
    match = re.search(rf"\b{name} (-?)\$?(\d+)", player.rows[0])
    return int(match[1] + match[2]) if match else None


def messages(player):
    """Return the two rows of words between the table and the keys."""
    return [row.strip() for row in player.rows[-3:-1]]


def table_rows(player):
    """Return the rows of play's screen between the heading and the words."""
    return player.rows[1:-3]


def picked(player):
    """Return the first card that the screen says is picked, or an empty string."""
    match = re.search(r"Picked (\w+[♣♦♥♠]?)", player.text)
    return match[1] if match else ""


def has_help(player):
    return "with help" in player.text


def options_shown(player):
    """Return the value of each option in the open panel, by its label."""
    return dict(re.findall(r"(\w[\w -]*?) +[◄<] +(\S.*?) +[►>]", player.text))


def spelled(card, theme="felt"):
    """Return a card's name as a theme shows it or says it."""
    if theme == "words":
        return f"{_RANK_WORDS.split()[card.rank - 1]} of {_SUIT_WORDS[card.suit]}"
    suit = card[1] if theme == "ascii" else SUIT_SYMBOLS[card[1]]
    return card[0].replace("T", "10") + suit


def cards_in(text):
    """Return the cards that a text names, in any theme."""
    letters = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}
    named = {
        rank.replace("10", "T") + letters.get(suit, suit) for rank, suit in CARD_NAME.findall(text)
    }
    prose = " ".join(text.lower().split())
    return {card for card in DECK if card in named or spelled(card, "words") in prose}


def hidden_cards(state):
    return {*state.stock, *(card for column in state.columns for card in column.down)}
