"""What other programs print and save, and random positions in every layout."""

import re
from itertools import zip_longest
from random import Random

import pytest

from klondike import Game, Rules
from klondike.errors import DealError
from klondike.formats.deals import parse_deal, parse_deals, write_deal
from klondike.values.cards import SUIT_NAMES, SUIT_SYMBOLS
from klondike.values.seeds import deal
from klondike.values.state import cards_at_home, foundation_tops
from tests.formats.test_deals import ELSEWHERE, HABITS, PEERS, refusal
from tests.support import read_deal

SEEDS = {
    **dict.fromkeys(set(PEERS) - {"two-decks", "unknown-cards"}, 42),
    **dict.fromkeys(("klondike-solver-output", "ksolve-output", "minimal-output", "nolat"), 42),
    "zero-ten": 510001,
    "boxed": 510005,
    "upright": 510007,
}
KPAT = ELSEWHERE["kpat"]
RULE = "-" * 40


@pytest.mark.parametrize("name", sorted(SEEDS))
def test_each_programs_form_gives_the_deal(name, tmp_path):
    for habit in ("as it is", "crlf", "utf-16", "blank lines", "fenced", "a comment"):
        (tmp_path / "deal").write_bytes(HABITS[habit]((PEERS | ELSEWHERE)[name]))
        draw = 3 if name == "named-piles" else 1
        assert read_deal(tmp_path / "deal") == deal(SEEDS[name], Rules(draw))


def test_a_bare_pack_and_a_solvers_game_number_are_refused_with_both_readings():
    assert "by rows or by columns" in refusal(ELSEWHERE["bare-deck"])
    assert "may be seed 6330, or that game of KSolve" in refusal("Game: 6330")


def played_at_random(chance):
    game = Game(chance.randrange(10**6))
    for _ in range(chance.choice([0, 0, 10, 60, 250])):
        moves = [move for move in game.legal_moves() if move[0] != "b"]
        if moves:
            game.play(chance.choice([move for move in moves if move[-1] == "f"] or moves))
    return game.state.position


def home_by_suit(position, suits):
    return [[card for card in cards_at_home(position.foundations) if card.suit == s] for s in suits]


def diagram(position, labels, footer):
    """As KSolve and Klondike-Solver print a board: every pile from its top card."""

    def pile(up, down=()):
        return "".join([*(f"{card} " for card in up[::-1]), *(f"-{card}" for card in down[::-1])])

    columns = [pile(column.up, column.down) for column in position.columns]
    piles = [
        pile(position.waste),
        *columns,
        pile(position.stock[::-1]),
        *map(pile, home_by_suit(position, "CDSH")),
    ]
    return (
        "".join(f"{label}: {cards}\n" for label, cards in zip(labels, piles, strict=True)) + footer
    )


def ksolve(position):
    names = ["WASTE", *(f"TABLEAU {n}" for n in range(1, 8)), "STOCK"]
    names += [SUIT_NAMES[suit].upper() for suit in "CDSH"]
    return diagram(position, [name.ljust(9) for name in names], "Minimum Moves: 86\n\n")


def klondike_solver(position):
    return diagram(position, [f"{n:2}" for n in range(13)], "Minimum Moves Needed: 91\n\n")


def rows_of(piles, blank=""):
    return list(zip_longest(*piles, fillvalue=blank))


def minimal_klondike(position):
    def sevens(cards, sign):
        cells = [sign + card for card in cards]
        return "".join("".join(cells[n : n + 7]) + "\n" for n in range(0, len(cells), 7))

    waste, *home = [
        pile[-1] if pile else "  " for pile in (position.waste, *home_by_suit(position, "CDSH"))
    ]
    piles = [[*(" " + d for d in c.down), *("+" + u for u in c.up)] for c in position.columns]
    return (
        f"  A        B  C  D  E\n {waste}       {' '.join(home)}\n  F  G  H  I  J  K  L\n"
        + "".join("".join(row) + "\n" for row in rows_of(piles, "   "))
        + f"{' ' * 21}\n{sevens(position.stock, ' ')}{sevens(position.waste[-2::-1], '+')}\n"
    )


def solvitaire(position, hidden=str):
    def block(title, piles):
        rows = rows_of([[card.replace("T", "10") for card in pile] or ["[]"] for pile in piles])
        return f"--- {title} ".ljust(25, "-") + "".join("\n" + "\t".join(r).rstrip() for r in rows)

    blocks = [
        block("Foundations", [pile[-1:] for pile in home_by_suit(position, "CHSD")]),
        block("Tableau Piles", [[*map(hidden, c.down), *c.up] for c in position.columns]),
        block("Stock | Waste", [position.stock[::-1], position.waste]),
    ]
    return "\n".join([*blocks, "=" * 35, ""])


def sigoden(position):
    lines = [f"Stock: {''.join(position.stock[::-1])}", f"Waste: {''.join(position.waste)}"]
    lines += [f"Foundation{n}: {c}" for n, c in enumerate(foundation_tops(position.foundations), 1)]
    for n, column in enumerate(position.columns, 1):
        lines.append(f"Tableau{n}: {''.join(column.down)}|{''.join(column.up)}")
    return "\n".join(lines)


def spelling(chance):
    """A way to write a card."""
    ten = chance.choice(["T", "10", "0"])
    suits = chance.choice([SUIT_SYMBOLS, {suit: suit for suit in SUIT_SYMBOLS}])
    form = chance.choice(["{0}{1}", "{0}{1}", "{1}{0}"] if ten != "0" else ["{0}{1}"])
    case = chance.choice([str.upper, str.lower])
    return lambda card: case(form.format(card[0].replace("T", ten), suits[card.suit]))


def typed(position, chance, *, upright):
    spell, gap = spelling(chance), chance.choice([" ", ", ", "  ", "\t", ";"])
    marks = [(mark, "{}") for mark in ("<{}>", "[{}]", "({})", "*{}", "-{}")]
    down, up = chance.choice([*marks, ("|•{}•|", "| {} |"), ("[*{}]", "[{}]")])
    piles = [
        [*(down.format(spell(card)) for card in c.down), *(up.format(spell(card)) for card in c.up)]
        for c in position.columns
    ]
    if upright:
        cell = chance.choice(["{:8}", "{:>8}", "{:^8}", "{}\t", "{},"])
        names = [chance.choice(["{}", "T{}"])] * 7
        rows = [[name.format(n) for n, name in enumerate(names, 1)], *rows_of(piles)]
        columns = ["".join(map(cell.format, row)) for row in rows]
    else:
        label = chance.choice(["", ": ", "{}: ", "Column {}: ", "{}) ", "* Pile #{}: "])
        step = chance.choice([1, 1, -1]) if any(c.down for c in position.columns) else 1
        columns = [label.format(n) + (gap.join(p[::step]) or "-") for n, p in enumerate(piles, 1)]
    stock, step = chance.choice([("Talon:", 1), ("Stock:", 1), ("Deck (next card last):", -1)])
    parts = [
        "\n".join(columns),
        f"{stock} {gap.join(map(spell, position.stock[::step]))}",
        f"Waste (top card last): {gap.join(map(spell, position.waste))}",
        f"Home: {gap.join(map(spell, foundation_tops(position.foundations)))}",
        *chance.sample(["My game", "=======", "# a note", "Can it be won?", "Score: 20"], 2),
    ]
    chance.shuffle(parts)
    return chance.choice(["\n", "\n\n"]).join(parts)


LAYOUTS = {
    "KSolve": lambda position, _: ksolve(position),
    "Klondike-Solver": lambda position, _: klondike_solver(position),
    "MinimalKlondike": lambda position, _: minimal_klondike(position),
    "sigoden": lambda position, _: sigoden(position),
    "typed": lambda position, chance: typed(position, chance, upright=False),
    "typed upright": lambda position, chance: typed(position, chance, upright=True),
}


@pytest.fixture(scope="module")
def positions():
    chance = Random(1)
    return [played_at_random(chance) for _ in range(100)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_position_comes_back_from_every_layout(layout, positions):
    chance = Random(layout)
    for position in positions:
        text = LAYOUTS[layout](position, chance)
        quote = chance.choice(["", "", "> ", "    "])
        assert parse_deal(re.sub("(?m)^", quote, text)) == position, text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_board_that_has_lost_a_line_is_never_another_position(layout, positions):
    chance = Random(layout)
    for position in positions:
        lines = LAYOUTS[layout](position, chance).split("\n")
        del lines[chance.randrange(len(lines))]
        try:
            assert parse_deal("\n".join(lines)) == position, lines
        except DealError:
            continue


@pytest.mark.parametrize("tabs", [str, str.expandtabs])
def test_solvitaires_board_gives_what_it_shows(tabs, positions):
    for position in positions:
        hidden = [card for column in position.columns for card in column.down]
        (parsed,) = parse_deals(tabs(solvitaire(position, lambda _: "##")), {}, allow_unknown=True)
        assert (parsed.partial.unknown, parsed.partial.filled(hidden)) == (set(hidden), position)


def whole_outputs(position, later):
    """What each solver prints for a win with all its options, and then for a loss."""
    keys = "DR1 W5 F5 5C 76-2 NEW DR3 WH 4S \n\n"
    took = "\nTook 2.2 sec., 0.02 million moves in the move tree.\n"
    result = "(Deal Result: Minimal Foundation: 52 Moves: 98 Rounds: 2 States: 9 Took: 00:00:01.2)"
    statistics = (
        "Solution Type: {}\nStates Searched: 9\nBacktracks: 0\nTime Taken (milliseconds): 3\n"
    )
    minimal = f"Deal: {write_deal(position, 'deck')}\n\n{minimal_klondike(position)}"
    return [
        f"{ksolve(position)}Minimal solution in 98 moves + 21 flips in 2 passes.{took}{RULE}\n"
        "  1: Draw 3 cards from the stock pile.\n  2: Move 5H from waste to tableau 2.\n\n"
        f"{ksolve(later)}{RULE}\n  3: Move AC from tableau 5 to clubs.\n\n"
        f"{ksolve(later)}{RULE}\n{keys}",
        f"{ksolve(position)}Unsolvable.{took}",
        f"{klondike_solver(position)}Minimal solution in 98 moves. Took 5 ms.\n{RULE}\n"
        f"Draw 3 times and move 5H from waste on to tableau 2\n\n"
        f"{klondike_solver(later)}{RULE}\n{keys}",
        f"{klondike_solver(position)}Impossible. "
        "Max cards in foundation 12 at 50 moves. Took 5 ms.\n",
        f"{minimal}Moves: IC @@AL KL @@AD \n\n{result}\nDone 00:00:01.3\n",
        f"{minimal}Moves: \n\n{result.replace('Minimal', 'Impossible')}\nDone 00:00:01.3\n",
        f"[info] Attempting to solve with seed: 3...\nSolution:\n"
        f"{solvitaire(position)}{solvitaire(later)}\n{statistics.format('solved')}",
        f"Deal:\n{solvitaire(position)}{statistics.format('unsolvable')}",
    ]


def test_a_solvers_whole_output_gives_each_games_deal_and_no_rule(positions):
    later = max(positions, key=lambda position: position.cards_home)
    for first, second in zip(*(whole_outputs(deal(n), later) for n in (1, 2)), strict=True):
        assert [parsed.position for parsed in parse_deals(first + second, {})] == [deal(1), deal(2)]


def test_minimal_klondike_gives_the_board_after_its_opening_moves(positions):
    later = max(positions, key=lambda position: position.cards_home)
    assert parse_deal(f"Deal: {write_deal(deal(1), 'deck')}\n\n{minimal_klondike(later)}") == later


def kpat_state(pile, place, card, current=""):
    return f'<state {current}><move pile="{pile}" position="{place}"><card {card}/></move></state>'


def test_a_kpat_game_gives_the_state_where_its_player_stands():
    game = Game.from_position(parse_deal(ELSEWHERE["kpat.right"]))
    assert parse_deal(KPAT) == game.state.position
    assert parse_deal(KPAT.replace('options="1"', 'options="3"')).draw == 3
    states = [
        kpat_state("pile", 0, 'suit="diamonds" rank="seven" turn="face-up"'),
        kpat_state("play1", 2, 'suit="diamonds" rank="seven"', 'current="true"'),
        kpat_state("pile", 0, 'suit="diamonds" rank="jack" turn="face-up"'),
    ]
    text = KPAT.replace(' current="true"', "").replace("</kpat", "".join(states) + "</kpat")
    game.play("d")
    game.play("w2")
    assert parse_deal(text) == game.state.position


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"klondike"', '"spider"', "not a game of Klondike"),
        ("<kpat-game ", '<!DOCTYPE a [<!ENTITY b "c">]><kpat-game ', "declares entities"),
        ("</kpat-game>", "", "not valid XML"),
        ('"play6"', '"play7"', "no place '0' in a pile 'play7'"),
        ('rank="ten"', 'rank="joker"', "unknown card 'joker of hearts'"),
        ('rank="ten"', 'rank="six"', "missing: TC TD TH TS"),
    ],
)
def test_a_bad_kpat_game_is_refused_with_the_cause(old, new, reason):
    assert reason in refusal(KPAT.replace(old, new))
