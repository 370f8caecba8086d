"""Boards as people type them, and word them in a forum post or a bug report."""

import json
import re

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, Rules
from klondike.engine.view import view_of
from klondike.errors import DealError
from klondike.formats.deals import parse_deal, parse_deals, write_deal
from klondike.formats.json_output import state_json, view_json
from klondike.values.checks import validated_position
from klondike.values.seeds import deal
from tests.formats.test_deals import ELSEWHERE, PEERS, refusal
from tests.saves.support import games
from tests.support import position, read_deal

DEAL = deal(42)
MARKED = write_deal(DEAL, "pysol")
PLAIN = re.sub("[<>]", "", MARKED)
TALON, *COLUMNS = PLAIN.split("\n")
HIDDEN = PEERS["unknown-cards"]
LATE = position("KS|KH QS", "", "JS|KD", "QH", stock="KC QC QD", waste="JC JD")


def labelled(label, columns=COLUMNS, start=1):
    return "\n".join([TALON, *(label.format(n) + text for n, text in enumerate(columns, start))])


def worded(form):
    lines = [
        form.format(n=n + 1, letter="ABCDEFG"[n], hidden=n, down=" ".join(c.down), up=c.up[0])
        for n, c in enumerate(DEAL.columns)
    ]
    return "\n".join(["", *lines, ""])


def board(text):
    (parsed,) = parse_deals(text, {}, allow_unknown=True)
    return parsed.partial


def known(partial, cards):
    return tuple(None if card in partial.unknown else card for card in cards)


STOCK = " ".join(DEAL.stock)
BARE = worded("{down} {up}")
ROWS = [" ".join(column.split()[row] for column in COLUMNS[row:]) for row in range(7)]
STAIRS = "\n".join("   " * row + cards for row, cards in enumerate(ROWS))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.lower(),
        PLAIN.replace(" ", ""),
        PLAIN.replace(" ", ", "),
        PLAIN.replace(" ", "-").replace(":-", " "),
        PLAIN.replace("Talon:", "Stock (next card first):\n"),
        PLAIN.replace("AD TD", "ace of diamonds, 10 ♦\ufe0f"),
        "\n".join([*COLUMNS, TALON]),
        "\n".join([TALON, "Tableau:", *(f"[{column}]" for column in COLUMNS)]),
        *map(labelled, ["{}: ", "{}. ", "{} ", "Column #{}: ", "pile {} - ", "T{}:", "- "]),
        labelled("{}) ", start=0),
        labelled("Col {} (top first): ", [" ".join(text.split()[::-1]) for text in COLUMNS]),
        MARKED.replace("<", "[").replace(">", "]"),
        MARKED.replace("> <", " "),
        MARKED.replace("<", "*").replace(">", ""),
        f"42\n{MARKED}\n-----",
        "\n".join(f"| {line} |" for line in ("Aces", *MARKED.split("\n"))),
        f"A hard one\n{PLAIN}\nShould I move the AC?",
        f"Talon \u2013 {STOCK}" + worded("Pile {n} \u2013 {down} {up}"),
        f"Stock (in draw order): {STOCK}" + worded("Column {letter}: {down} {up}"),
        f"Deck (24 cards, top first): {STOCK}" + worded("Row {n} ({n} cards): {down} {up}"),
        f"Hand (bottom to top): {' '.join(DEAL.stock[::-1])}\nTableau (bottom to top):{BARE}",
        f"Stock: {' '.join(DEAL.stock[::-1])} (next card last){BARE}",
        f"* **Talon:** {STOCK}" + worded("- {n}th column: {down} (face up: {up})"),
        f"Talon: {STOCK}{BARE}Foundations: all empty\nWaste: nothing yet",
        *(f"{BARE}{label} {STOCK}" for label in ("Stock:", "Draw pile:", "Remaining cards", "")),
        f"{STOCK}{worded('{n}: {down} {up}')}",
        f"{TALON}\n{STAIRS}",
        f"1  2  3  4  5  6  7\n{STAIRS}\n\n{STOCK}",
        f"{TALON}\n{STAIRS.replace('   ', '  ').replace('T', '10')}",
    ],
    ids=lambda text: text[-24:],
)
def test_a_board_is_read_however_it_is_typed(text, tmp_path):
    (tmp_path / "deal").write_text(text, "utf-8")
    assert read_deal(tmp_path / "deal") == DEAL


@pytest.mark.parametrize(
    ("title", "rules"),
    [
        ("Draw 3 cards", Rules(3)),
        ("I'm stuck!\nTurn three", Rules(3)),
        ("Vegas\nRules: draw 3", Rules(3, 3, "vegas")),
        ("Deal 1\nRedeals: 2", Rules(passes=3)),
        ("# seed 42 draw 3", Rules(3)),
        ("# draw 3.txt draw 2: unwinnable (9 nodes, 0.01 s)", Rules(2)),
    ],
)
@pytest.mark.parametrize("form", ["pysol", "deck", "solvitaire"])
def test_a_rule_is_read_above_or_below_any_deal(title, rules, form):
    text = write_deal(DEAL, form)
    assert parse_deal(f"{title}\n{text}") == parse_deal(f"{text}\n{title}") == deal(42, rules)


def test_a_rule_is_read_within_a_line_of_cards():
    for text in (PLAIN.replace("Talon", "Stock (draw 3)"), PLAIN.replace("QC", "QC # draw 3")):
        assert parse_deal(text) == deal(42, Rules(3))


def test_a_flag_settles_two_values_of_a_rule():
    assert parse_deal(f"# easy at draw 1, lost at draw 3\n{PLAIN}", {"draw": 2}).draw == 2


@pytest.mark.parametrize(
    "home",
    [
        "Foundations: clubs 10, diamonds up to ten, hearts: J and spades 10",
        "Aces: A-10 of clubs, A-10 of diamonds, A-J of hearts, A-10 of spades",
        "Home: AC-TC, AD-10D, AH to JH, AS..TS",
        "♣: 10\n♦: 10\n♥: J\n♠: 10",
        "Home (41 cards): ♣ 10 ♦ 10 ♥ J ♠ 10",
        "Foundations:\nClubs: A 2 3 4 5 6 7 8 9 10\nDiamonds: A-10\nHearts: AH-JH\nSpades: 10S",
    ],
)
def test_foundations_may_be_given_by_suit_or_as_ranges(home):
    text = f"1: <KS> KH QS\n3: <JS> KD\n4: QH\nTalon: KC QC QD\nWaste: JC JD\n{home}"
    assert parse_deal(text) == LATE


@pytest.mark.parametrize(
    "text",
    [
        "Foundations: H-J C-10 D-T S-T\nTalon: KC QC QD\nWaste: JC JD\n"
        ": <KS> KH QS\n:\n: <JS> KD\n: QH\n:\n:\n:",
        "Stock: QD QC KC\nWaste: JC|JD\nFoundation1: JH\nFoundation2: TC\nFoundation3: TD\n"
        "Foundation4: TS\nTableau1: KS|KH QS\nTableau3: JS|KD\nTableau4: |QH",
        "0: JD JC\n1: QS KH -KS\n2:\n3: KD -JS\n4: QH\n8: KC QC QD\n9: TC\n10: TD\n11: TS\n12: JH",
        "Home: JH TC TD TS\nTalon: KC QC QD\nWaste (top card first): JD JC\n"
        "QS KH <KS>\nempty\nKD <JS>\nQH\n-\n-\n-",
    ],
    ids=["arrows", "named", "numbered", "typed"],
)
def test_a_game_in_progress_is_read(text):
    assert parse_deal(text) == LATE


@pytest.mark.parametrize("card", ["9♦", "♦9"])
def test_a_stock_of_one_card_is_not_a_count(card):
    text = f"Home: KC 8D KH KS\n1: <TD> <JD> <QD> KD\nStock: {card}"
    assert parse_deal(text).stock == ("9D",)


def test_a_first_column_that_looks_like_moves_is_still_a_column(tmp_path):
    text = "\n".join(["AD", "8D TD", *COLUMNS[2:], TALON])
    (tmp_path / "deal").write_text(text)
    assert read_deal(tmp_path / "deal").columns[0].up == ("AD",)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            labelled("Tableau{}: ").replace("Talon", "Stock"),
            "may run either way: label it 'Stock (next card first):'",
        ),
        (labelled("{}: ").replace("Talon", "8"), "may run either way"),
        (MARKED.replace("KH", "KH QD ==>").replace("> QD", ">"), "before ==> may run either way"),
        ("\n".join([TALON, *COLUMNS[::-1]]), "may be rows, or columns from the right"),
        (PLAIN.replace("Talon: KH", "Waste: KH\nTalon:"), "mark the face-down cards"),
        (PLAIN.replace("7S", "7X"), "line 4: unknown card '7X'"),
        (f"Stock: {list(DEAL.stock)}{BARE}", "may run either way"),
        (f"{TALON}\nColumns (top to bottom):{BARE}", "write 'face-up card last'"),
        (f"{PLAIN}\nThe last card is drawn first", "line 9: 'last card is' may give the order"),
        ("\n".join([TALON, *ROWS]), "may be rows, or columns from the right"),
        (f"{TALON}\n1 2 3 4 5 6 7\n" + "\n".join(ROWS), "line 3 does not line up"),
        (" ".join(PLAIN.split()[1:]), "by rows or by columns: the simplest form is"),
        ("Deck: " + " ".join(PLAIN.split()[1:]), "by rows or by columns"),
        (f"{PLAIN}\nCycles: 2", "line 9: 'Cycles: 2' may be a rule"),
        (f"# seed 42 drow 3\n{PLAIN}", "line 1: 'drow 3' may be a rule"),
        (f"{PLAIN}\nHome: d\u0131amonds 10", "line 9: unknown card"),
        (f"Draw: 3\n{PLAIN}\nDraw: 1", "both draw 3 and draw 1"),
        (labelled("Column {}: ", start=2), "line 8 needs the number of a column"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_doubtful_board_is_refused_with_what_to_do(text, reason):
    assert reason in refusal(text)


MARKS = (
    "? ",
    "?? ",
    "<?> ",
    "?,",
    "?",
    "??",
    "X",
    "xx",
    "🂠",
    "## ",
    "[???] ",
    "░░ ",
    "[ ] ",
    "-- ",
)


@pytest.mark.parametrize("mark", MARKS)
def test_a_card_not_seen_is_unknown(mark):
    partial = board(HIDDEN.replace("? ", mark))
    hidden = [card for column in DEAL.columns for card in column.down]
    assert (partial.unknown, partial.filled(hidden)) == (set(hidden), DEAL)


@pytest.mark.parametrize(
    "text",
    [
        worded("Column {n}: {hidden} face down, {up}") + "Stock: unknown",
        worded("Pile {n} - {up} ({hidden} hidden)") + "Deck: 24 cards left",
        worded("{hidden} unknown + {up}") + "Stock: " + "XX " * 24,
    ],
    ids=range(3),
)
def test_unseen_cards_may_be_counted(text):
    assert board(text) == board(HIDDEN.replace(TALON, ""))


def test_card_backs_and_bare_suits_are_read():
    assert board(ELSEWHERE["card-backs"]) == board(ELSEWHERE["card-backs.right"])


def test_a_card_in_a_sentence_is_refused_where_it_would_not_be_missed():
    with pytest.raises(DealError, match="line 9 names a card"):
        board(HIDDEN.replace(TALON, "Stock: unknown") + "I have just drawn the 5H")


def test_known_and_unknown_cards_mix_in_any_pile():
    text = HIDDEN.replace("? ? 9S", "AS ? 9S").replace("Talon: KH QD TC", "Waste: ? QD\nTalon: ?")
    partial = board(text.replace("? ? ? JH", "? <2H> <5H> JH"))
    whole = partial.position
    piles = whole.columns[2].down, whole.columns[3].down, whole.waste, whole.stock[:2]
    expected = [("AS", None), (None, "2H", "5H"), (None, "QD"), (None, "9H")]
    assert [known(partial, pile) for pile in piles] == expected


@pytest.mark.parametrize("stock", ["", "Stock: 24", "Stock: ???", "Stock:" + " ?" * 24])
def test_a_stock_not_seen_may_be_counted_or_at_the_deal_left_out(stock):
    assert board(HIDDEN.replace(TALON, stock)).unknown == set(DEAL.stock) | board(HIDDEN).unknown


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("? TD", "? 8D", "repeated: 8D"),
        ("? TD", "TD", "31 known and 20 unknown cards make 51"),
        ("? TD", "? ?", "its top card is face down"),
        ("? ? 9S", "? TH 9S", "may have one card face up or more"),
        ("? ? ? JH", "???? JH", "22 unknown cards make 53"),
    ],
)
def test_a_board_with_unknown_cards_is_checked(old, new, reason):
    with pytest.raises(DealError, match=reason):
        board(HIDDEN.replace(old, new, 1))


def test_marks_run_together_are_refused_where_either_count_makes_a_deck():
    text = "Home: TC TD TH 7S\n1: ????KS\n2: KH\n3: KD\nStock: unknown"
    with pytest.raises(DealError, match=r"with '\?' as one card, or with '\?\?'"):
        board(text)
    assert len(board(text.replace("KH", "?KH")).position.columns[0].down) == 4


@given(games())
@settings(max_examples=40)
def test_a_line_of_play_or_for_a_bot_gives_what_its_player_sees(game):
    state = game.state
    covered = [card for column in state.columns for card in column.down]
    view = view_of(state)
    hidden = covered if view.known_stock else [*covered, *state.stock]
    for fields in (state_json(state) | {"seed": str(2**53), "hint": None}, view_json(view)):
        partial = board(json.dumps(fields))
        filled = partial.filled(hidden)
        assert partial.unknown == set(hidden)
        for name in ("columns", "stock", "waste", "foundations", "draw", "recycles_left"):
            assert getattr(filled, name) == getattr(state, name)
        assert evolve(filled.rules, passes=state.rules.passes) == state.rules


PIECES = [
    *"<>[](){}|-*?:,#\n\n  ",
    *("Talon", "naloT", "Stock", "Waste", "Home", "Tableau", "Draw", "Deal", "==>", "H-", "of"),
    *("0", "1", "8", "9", "10", "13", "KH", "ad", "♦", "\u017f", "İ", "²", "ms", "##", "🂠", "[]"),
    *("(top first)", '"', "\t", "1 2 3 4 5 6 7\n"),
]


@given(st.sampled_from(sorted((PEERS | ELSEWHERE).values())), st.data())
@settings(max_examples=200)
def test_any_slips_give_a_whole_board_or_one_of_our_errors(text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.sampled_from([gap.end() for gap in re.finditer(r"^|\s|$", text)]))
        slip = "".join(data.draw(st.lists(st.sampled_from(PIECES), max_size=4)))
        text = text[:place] + slip + text[place + data.draw(st.integers(0, 4)) :]
    try:
        positions = [parsed.position for parsed in parse_deals(text, {}, allow_unknown=True)]
    except DealError as error:
        reason = str(error)
        assert reason.isprintable()
    else:
        assert positions == list(map(validated_position, positions))


@pytest.mark.parametrize("note", ["# face-up card first", "# stock: next card last"])
def test_a_comment_on_the_order_of_a_pile_is_refused_unless_it_is_the_usual_one(note):
    board = write_deal(Game(42).state, "pysol")
    with pytest.raises(DealError, match="may give the order"):
        parse_deal(f"{note}\n{board}")
    assert parse_deal(f"# next card first, face-up card last\n{board}") == Game(42).state.position


def test_the_signature_of_a_mail_is_no_column():
    board = write_deal(Game(42).state, "pysol")
    assert parse_deal(f"{board}\n\nThanks\n-- \nAnn\n") == Game(42).state.position
