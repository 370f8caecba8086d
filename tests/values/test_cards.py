import pickle

import pytest

from klondike import Card, KlondikeError
from klondike.values.cards import DECK


@pytest.mark.parametrize("name", ["TD", "td", "10D", "10♦", "T♢", " 10♦\ufe0f "])
def test_a_card_has_many_spellings_and_one_name(name):
    card = Card(name)
    assert (card, card.rank, card.suit, card.is_red) == ("TD", 10, "D", True)


@pytest.mark.parametrize("name", ["", "1D", "11S", "AX", "ASS", 7, None])
def test_an_unknown_card_is_refused(name):
    with pytest.raises(KlondikeError, match="unknown card"):
        Card(name)


def test_a_card_fits_on_the_next_rank_of_the_other_colour():
    assert [card for card in DECK if Card("5H").fits_on(card)] == ["6C", "6S"]


def test_a_card_cannot_be_changed_and_survives_pickling():
    with pytest.raises(AttributeError):
        Card("AS").rank = 2
    assert pickle.loads(pickle.dumps(Card("AS"))) is Card("AS")
