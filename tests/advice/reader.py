"""Reads an explanation sentence by sentence, and checks each against every reachable state."""

import re
from itertools import combinations, pairwise

from klondike import Card, solve
from klondike.engine.decide import step
from klondike.engine.legal import can_recycle
from klondike.values.cards import DECK, KING, card_of
from klondike.values.moves import COLLECT, DRAW
from klondike.values.state import cards_at_home

CARD = "[A2-9TJQK][CDHS]"
#: The words in capitals that a phrase may use, and the patterns that they stand for.
PLACEHOLDERS = {
    "CARDS": f"({CARD}(?:(?:, | and | or ){CARD})*)",  # "KC, KS and 4D"
    "CARD": f"({CARD})",
    "OTHER": f"({CARD}|it)",
    "PAIR": r"((?:red|black) \w+)",  # "black jack"
}
#: What may follow a phrase: the end of a sentence, or what joins it to the next clause.
PHRASE_END = r"(?:[.:;] ?|,(?: and| but)? | )"
RANKS = {"jack": 11, "queen": 12, "king": 13}


def cards(text):
    """Return the cards that a text names."""
    return [Card(name) for name in re.findall(CARD, text or "")]


def places(card):
    return [place for place in DECK if Card(card).fits_on(place)]


def cards_over(position, card):
    piles = (column.down + column.up for column in position.columns)
    return next((pile[pile.index(card) + 1 :] for pile in piles if card in pile), ())


def fit_on_pair(names, words):
    """Return whether the named cards fit on those that words such as "black jack" describe."""
    colour, rank = words.split()
    wanted = (RANKS.get(rank) or int(rank), colour == "red")
    return all((places(card)[0].rank, not card.is_red) == wanted for card in cards(names))


def tops_by_drawing(state):
    """Return the cards that come to the top of the waste if the player only draws."""
    tops = set(state.waste[-1:])
    for _ in range(2 * len(state.waste + state.stock) + 2):
        if state.stock or (state.waste and can_recycle(state)):
            state = step(state, DRAW)
            tops.update(state.waste[-1:])
    return tops


class Reader:
    """Checks an explanation. It fails on a false claim, and on any words that it does not know."""

    def __init__(self, position, every_seen, why, before=None, losing=None):
        self.position, self.why, self.before, self.losing = position, why, before, losing
        self.every, self.start = every_seen, every_seen[0]
        self.stock = position.waste + position.stock
        #: The card that "it" stands for, and the card that the losing move moved.
        self.it = self.moved = None
        #: The cards that words such as "they", "none" and "neither" stand for.
        self.named = []
        #: The cards that the text has called stuck, and those that it has relied on to be.
        self.shown_stuck, self.relied_on = set(), set()

    def check(self):
        """Check the whole explanation, and return the phrases that it is made of."""
        self.check_cards()
        phrases = []
        for number, (named, text) in enumerate(self.why.steps):
            assert len(text) <= 140, text
            assert list(named) == list(dict.fromkeys(cards(text))) or not cards(text), text
            is_on_move = self.losing and number == 0
            known = self.phrases_on_the_move() if is_on_move else self.phrases()
            self.it, rest = next(iter(named), None), text
            # "Before 2S, which lies under it" is read as two clauses, each with its own subject.
            rest = re.sub(f"before ({CARD}), which", r"before \1 does, and \1", rest)
            while rest:
                phrase, rest = self.check_phrase(known, rest)
                phrases.append(phrase)
        assert self.relied_on <= self.shown_stuck, self.why
        return phrases

    def check_phrase(self, known, text):
        """Check the phrase that a text starts with. Return it, and the rest of the text."""
        for phrase, is_true in known.items():
            pattern = re.sub("|".join(PLACEHOLDERS), lambda word: PLACEHOLDERS[word[0]], phrase)
            if match := re.match(f"(?:{pattern}){PHRASE_END}", text):
                groups = [self.it if group in ("it", "It") else group for group in match.groups()]
                assert is_true(*groups), (match[0], self.why.text, self.position)
                return phrase, text[match.end() :]
        raise AssertionError(f"unknown words: {text!r} in {self.why.text!r}")

    def check_cards(self):
        """Check that no line moves all the reason's cards, and that no smaller set is stuck."""
        moved_sets = {frozenset(seen.moved) for seen in self.every}
        assert not any(moved.issuperset(self.why.cards) for moved in moved_sets), self.position
        for fewer in combinations(set(DECK) - self.start.moved, len(self.why.cards) - 1):
            assert any(moved.issuperset(fewer) for moved in moved_sets), self.position

    def phrases(self):
        """Return each phrase of a proof, with the function that checks its pattern's groups."""
        never, stays = self.never, self.stays
        return {
            r"CARD can never leave column (\d)": lambda card, number: (
                card in self.column(number) and stays(card)
            ),
            "CARD, in the (stock|waste), can never be played": lambda card, pile: (
                card in getattr(self.position, pile) and stays(card)
            ),
            "CARD can never leave CARD": lambda c, under: self.start.on[under] == c and stays(c),
            "CARD (?:is stuck|cannot be played), with no PAIR to go on": lambda card, pair: (
                fit_on_pair(card, pair) and stays(card) and self.never_has_a_place(card)
            ),
            "(it) needs a PAIR": fit_on_pair,
            "its other place(?=, CARD)": lambda place: place in places(self.it),
            "CARDS needs? a PAIR to go on": lambda names, pair: (
                fit_on_pair(names, pair) and never(" ".join(places(names[:2])), "bare")
            ),
            "CARDS needs? a PAIR to come back from home": lambda names, pair: (
                fit_on_pair(names, pair) and self.stay_home(names)
            ),
            "No column empties for CARDS to come back from home": lambda names: (
                self.stay_home(names) and self.no_column_is_empty(names)
            ),
            "CARD has only CARD to go on": self.has_one_place,
            "(it) needs an empty column": lambda card: card.rank == KING,
            "never gets one|CARDS never gets? an empty column": self.no_column_is_empty,
            "the CARD above it takes the last one": lambda king: self.lie_under(self.it, king),
            "CARD leaves no column empty once it has moved": lambda king: (
                not any(seen.has_space for seen in self.every if king in seen.moved)
            ),
            "CARDS (?:keeps|each keep) a column": lambda names: all(
                seen.bottoms.issuperset(cards(names)) for seen in self.every
            ),
            "CARDS (?:is|are) stuck in (?:its|their) columns?": self.rely_on,
            "CARDS,? lies? under OTHER( in this last pass)?": lambda names, cover, last: (
                self.lie_under(names, cover) and self.rely_on(cover) and self.is_last(last)
            ),
            "CARD,? is covered by OTHER": lambda card, cover: (
                self.start.on[card] == cover and self.rely_on(cover)
            ),
            "CARD is taken first by the CARD above it": self.is_taken_first,
            "CARDS,? never comes? up": lambda names: never(names, "top"),
            "CARDS,? never gets? to a column": lambda names: never(names, "up"),
            "CARDS,? cannot come back from home": self.stay_home,
            "CARD,? is home under CARD": lambda card, top: self.stay_home(f"{card} {top}"),
            "CARDS comes? after CARD covers it in this last pass": self.come_late,
            "(It|CARD) cannot go home before CARD does": lambda card, _, lower: (
                Card(lower).suit == Card(card).suit
                and Card(lower).rank < Card(card).rank
                and never(card, "home")
            ),
            "(It|CARD) cannot go home while CARD lies on it": lambda card, _, cover: (
                self.start.on[card] == cover and self.rely_on(cover)
            ),
            "CARDS (?:is|are) not on top of a group(?:, even after playing CARDS)?": (
                lambda names, _: self.are_hidden(names)
            ),
            "(?:It comes|They come) up only if CARDS is played first": self.come_up_only_after,
            "CARD can never be played(?=[.])": lambda card: card in self.stock and stays(card),
            "In every line, when it comes up, (?:neither CARD nor CARD is free|no column is empty)"
            " and CARD is not home": self.has_nowhere_to_go,
            "Every line was tried, and none brings (it) up": lambda card: never(card, "top"),
            "Every line was tried, and none gets CARD home": lambda card: never(card, "home"),
            "CARDS block each other(?: for good|, as the next steps show)?": self.block_each_other,
            "none can get off the card that it lies on": self.none_gets_off,
            "CARD is stuck for good": self.rely_on,
            "so the game cannot be won": lambda: not any(seen.state.won for seen in self.every),
            "CARD fits on CARDS": self.fits_on,
            "CARD lies above it and has to move away first": lambda place: (
                place in cards_over(self.position, self.it)
            ),
            "(?:that is not|neither is) free yet": lambda: self.start.bare.isdisjoint(self.named),
            "CARD needs an empty column": lambda card: Card(card).rank == KING,
            "there is none yet": lambda: not self.start.has_space,
            "CARDS (?:is|are) free now, but never (?:once CARD is turned up|when CARD comes up)": (
                lambda names, *card: self.is_lost_in_time(set(cards(names)), card)
            ),
            "One is empty now, but none is (?:once CARD is turned up|when CARD comes up)": (
                lambda *_: self.start.has_space and self.no_column_is_empty(None)
            ),
            "CARD is in the (stock|waste)": lambda card, pile: card in getattr(self.position, pile),
            "CARD would have to come back from home": lambda card: card in self.start.home,
            "CARD is beneath CARD itself": self.lie_under,
            r"CARD is beneath CARD(?: and (\d+) more)?(?:, among them CARD)?": self.is_beneath,
            "CARD goes home only after CARD": lambda card, lower: (
                Card(lower).suit == Card(card).suit and Card(lower).rank < Card(card).rank
            ),
            "CARD lies on CARD, and has to move before CARD can go home": lambda top, card, same: (
                self.start.on[card] == top and card == same
            ),
            "CARDS must move, but one of them always stays where it is": lambda names: (
                tuple(cards(names)) == self.why.cards
            ),
            "There is no short reason|[Ee]very line was tried": lambda: True,
        }

    def phrases_on_the_move(self):
        """Return the phrases of the step that says what the losing move changed."""
        before, after = self.before, self.losing.after
        order = before.waste + before.stock
        return {
            "(?:Playing|Moving) CARD onto CARD": lambda card, place: (
                self.names_moved(card) and self.start.on[place] == card and self.was_free(place)
            ),
            r"(?:Playing|Moving) CARD to column (\d)": lambda card, number: (
                self.names_moved(card) and self.column(number)[0] == card
            ),
            "Sending CARD home|Collecting CARD": lambda sent, collected: (
                self.names_moved(sent or collected)
                and self.moved in self.start.home - set(cards_at_home(before.foundations))
                and bool(collected) == (self.losing.move is COLLECT)
            ),
            "Drawing CARD": lambda card: card in before.stock and after.waste[-1] == card,
            "Turning the waste over": lambda: not before.stock and not after.waste,
            "lost the game|It|and": lambda: True,
            "took a place that CARD could have used": lambda card: (
                places(card) == places(self.moved)
                and not any(self.start.on.get(c) == self.moved for c in cards_over(before, card))
            ),
            "took away a card that CARDS could have gone on": lambda names: all(
                card.fits_on(self.moved) and self.moved not in cards_over(before, card)
                for card in cards(names)
            ),
            "took CARD from (the waste|its column)": lambda card, pile: (
                (card in before.waste) == (pile == "the waste")
            ),
            "covered CARD there": lambda card: (
                card in cards_at_home(after.foundations)
                and card in [card_of(rank, self.moved.suit) for rank in range(1, self.moved.rank)]
            ),
            "covered CARD(?:, which has to be free to go home)?": lambda card: (
                self.start.on[card] == self.moved
            ),
            "filled an empty column(?: that CARD could have used)?": lambda king: (
                not all(column.up for column in before.columns) and not places(king or self.moved)
            ),
            "shifted the groups of the stock": lambda: (
                before.draw > 1 and self.moved in before.waste and self.moved != order[-1]
            ),
            "so changed the place of CARD in its group": lambda card: (
                (order.index(card) - self.stock.index(card)) % before.draw != 0
            ),
            "Until then, CARD came up by drawing": lambda card: (
                card in tops_by_drawing(before) - tops_by_drawing(after)
            ),
            "went past CARD(?:, which was on top of the waste)?": lambda card: (
                before.waste[-1] == card
            ),
            "Until then, there was a way to play CARDS": lambda names: (
                tuple(cards(names)) == self.why.cards and solve(before).verdict == "winnable"
            ),
            "used a pass": lambda: after.recycles_left == before.recycles_left - 1,
        }

    def column(self, number):
        column = self.position.columns[int(number) - 1]
        return column.down + column.up

    def never(self, names, attribute):
        """Return whether none of the named cards is in that attribute of any `Seen`."""
        return not any(getattr(seen, attribute).intersection(cards(names)) for seen in self.every)

    def shown(self, card):
        """Return the states in which a card is face up in a column, or on top of the waste."""
        return [seen for seen in self.every if card in seen.up | seen.top]

    # Each of the remaining methods returns whether a phrase is true.

    def stays(self, card):
        self.shown_stuck.add(card)
        for under, cover in self.start.on.items():
            if cover == card:
                return all(seen.on.get(under) == card for seen in self.every)
        return self.never(card, "moved")

    def rely_on(self, names):
        self.relied_on.update(cards(names))
        return True

    def is_last(self, is_claimed):
        return not is_claimed or self.position.recycles_left == 0

    def lie_under(self, names, cover):
        piles = [self.stock, *(column.down + column.up for column in self.position.columns)]
        (pile,) = (pile for pile in piles if cover in pile)
        return set(cards(names)) <= set(pile[: pile.index(cover)])

    def never_has_a_place(self, card):
        return not any(seen.bare.intersection(places(card)) for seen in self.shown(card))

    def has_nowhere_to_go(self, place, other_place, lower):
        shown = self.shown(self.it)
        if cards(f"{place} {other_place}") != places(self.it) or not shown:
            return False
        no_place = self.never_has_a_place(self.it) if place else self.no_column_is_empty(None)
        return no_place and not any(lower in seen.home for seen in shown)

    def has_one_place(self, card, place):
        return all(seen.on.get(place) == card for seen in self.every if card in seen.moved)

    def is_taken_first(self, place, twin):
        return self.lie_under(self.it, twin) and self.has_one_place(twin, place)

    def no_column_is_empty(self, names):
        states = self.every if names else self.shown(self.it or self.why.cards[0])
        return not any(seen.has_space for seen in states)

    def stay_home(self, names):
        return all(seen.home.issuperset(cards(names)) for seen in self.every)

    def come_late(self, names, cover):
        return (
            self.is_last(True)
            and self.lie_under(self.it, cover)
            and all(self.lie_under(cover, card) for card in cards(names))
            and self.rely_on(cover)
        )

    def are_hidden(self, names):
        self.named = cards(names)
        return set(self.named) <= set(self.stock) and self.never(names, "top")

    def come_up_only_after(self, names):
        return self.rely_on(names) and self.never(" ".join(self.named), "top")

    def block_each_other(self, names):
        self.named = cards(names)
        return self.rely_on(names)

    def none_gets_off(self):
        def lying_on(state):
            piles = (column.down + column.up for column in state.columns)
            return {card: under for pile in piles for under, card in pairwise(pile)}

        start = lying_on(self.position)
        later = [lying_on(seen.state) for seen in self.every]
        return all(each.get(card) == start[card] for each in later for card in self.named)

    def fits_on(self, card, names):
        self.named = cards(names)
        return set(self.named) <= set(places(card))

    def is_beneath(self, card, cover, more, among):
        over = cards_over(self.position, card)
        return over[0] == cover and len(over) == 1 + int(more or 0) and among in (None, *over)

    def is_lost_in_time(self, free, names):
        (card,) = filter(None, names)
        return free <= self.start.bare and not any(free & seen.bare for seen in self.shown(card))

    def names_moved(self, card):
        self.moved = Card(card)
        return True

    def was_free(self, place):
        return any(place in column.up[-1:] for column in self.before.columns)
