"""Reads explanations as a player would, and checks each claim by plain search on the real engine.

The tests run this on a few positions. To run it on more:

    python -m tests.advice.claims [POSITIONS_FOR_EACH_SET_OF_RULES [MOST_STATES]]
"""

import argparse
import re
import sys
from bisect import bisect
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, count, islice, pairwise
from random import Random

from attrs import evolve

from klondike import Card, Column, Game, Position, solve
from klondike.advice.why import explain
from klondike.solver import INTERACTIVE_TUNING, Budget, Reachability, Search, Tuning, finish
from klondike.values.cards import DECK, KING, SUITS, card_of
from klondike.values.state import COLUMNS, cards_at_home
from tests.exhaustive import SOME_RULES, TooManyStatesError, every_state, small_position

#: Small positions are decided before the first restart, so these force the relaxations on them.
TUNINGS = [
    INTERACTIVE_TUNING,
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=()),
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=(0, 5)),
]
CARD = "[A2-9TJQK][CDHS]"
#: The words in capitals that a phrase may use, and the patterns that they stand for.
PLACEHOLDERS = {
    "CARDS": f"({CARD}(?:(?:, | and | or ){CARD})*)",  # "KC, KS and 4D"
    "CARD": f"({CARD})",  # "KC"
    "WHERE": r"(in column \d|in the stock|in the waste)",
    "PAIR": r"(red|black) (\w+)",  # "black jack"
    "TWIN": f"(?:[Tt]he )?({CARD})( above it)?",  # "JH", or "the JH above it"
}
#: Cards with their piles, such as "2C in column 1, 2D in column 2 and AC in the stock".
CARDS_IN_PILES = rf"({CARD} in [\w ]+?(?:(?:, | and ){CARD} in (?:column \d|the \w+))+)"
#: What may follow a phrase: the end of a sentence, a colon, or a comma with "and" or "but".
PHRASE_END = r"(?:[.:] ?|,(?: and| but)? )"
RANKS = {"ace": 1, "jack": 11, "queen": 12, "king": 13}


def cards(text):
    """Return the cards that a text names."""
    return [Card(name) for name in re.findall(CARD, text)]


def pair(colour, rank_name):
    """Return the two cards that words such as "black" and "jack" describe."""
    rank = RANKS.get(rank_name) or int(rank_name)
    return [card for card in DECK if (card.rank, card.is_red) == (rank, colour == "red")]


def twin_of(card):
    (twin,) = (
        other
        for other in DECK
        if other != card and (other.rank, other.is_red) == (card.rank, card.is_red)
    )
    return twin


def places(card):
    return [place for place in DECK if card.fits_on(place)]


def long_stock_position(rng, rules):
    """Return a position with 11 to 20 stock cards, and columns too tight for play to go far."""
    heights = tuple(rng.randint(0, 4) for _ in SUITS)
    in_play = [card for card in DECK if card not in cards_at_home(heights)]
    # Low cards tend to come first, and so end up buried.
    in_play.sort(key=lambda card: card.rank + rng.uniform(0, 25))
    stock = [in_play.pop(rng.randrange(len(in_play))) for _ in range(rng.randint(11, 20))]
    piles = [in_play[column::COLUMNS] for column in range(COLUMNS)]
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    return Position(None, columns, tuple(stock), (), heights, rules=rules)


def first_lost(seed, rules):
    """Return the first lost position of a game of random play, or None if there is none to use."""
    rng = Random(seed)
    make_position = long_stock_position if seed % 2 else small_position
    game = Game.from_position(make_position(rng, rules))
    if is_lost(game.state):
        # Most of these are stuck at once, which tests little, so only a tenth are used.
        return game.state.position if rng.random() < 0.1 else None
    while game.state.moves < 80 and game.legal_moves():
        game.play(rng.choice(game.legal_moves()))
    if not is_lost(game.state):
        return None
    losing = bisect(range(game.state.moves), False, key=lambda n: is_lost(game.state_at(n)))
    return game.state_at(losing).position


def is_lost(state):
    return solve(state, max_nodes=5000).verdict == "unwinnable"


def is_small(position, most_states):
    """Guess cheaply whether plain search will get through a lost position."""
    unpruned = Search(position, Tuning(prune=False))
    return unpruned.run(most_states // 30) and unpruned.win is None


def all_seen(position, most_states):
    """Return what is seen in every state that play can reach, starting with the position itself."""
    states = list(every_state(position, most_states))
    dealt = dealt_piles(position)
    return [Seen(dealt, state) for state in states]


def lost_positions(rules, most_states):
    """Yield lost positions for ever, each with all that play can make of it."""
    for seed in count():
        position = first_lost(seed, rules)
        if position and is_small(position, most_states):
            with suppress(TooManyStatesError):
                yield position, all_seen(position, most_states)


class Seen:
    """What one state shows, and which cards have left their places."""

    def __init__(self, dealt, state):
        self.state = state
        self.home = set(cards_at_home(state.foundations))
        self.up = {card for column in state.columns for card in column.up}
        #: The waste's top card, if it has one.
        self.top = set(state.waste[-1:])
        #: The cards in the columns that have nothing on them.
        self.bare = {card for column in state.columns for card in column.up[-1:]}
        #: The card that lies on each face-up card.
        self.on = {under: card for column in state.columns for under, card in pairwise(column.up)}
        self.has_space = not all(column.up for column in state.columns)
        unmoved = {pile[-1] for pile in bottom_piles(state) & dealt}
        self.moved = set(DECK) - unmoved - {*state.stock, *state.waste}


def bottom_piles(position):
    """Return a pile for each card that is face down or starts a run: it and the cards under it."""
    piles = [column.down + column.up[:1] for column in position.columns]
    return {pile[:height] for pile in piles for height in range(1, len(pile) + 1)}


def dealt_piles(position):
    """Return the bottom piles whose top card has to move. A king on the bare table does not."""
    return {pile for pile in bottom_piles(position) if len(pile) > 1 or pile[0].rank != KING}


def check_goals(position, every_seen, rng, tuning, how_many):
    """Check the solver's answers about random goals, and return a count of each kind of answer."""
    assert not any(seen.state.won for seen in every_seen)
    answers = Counter()
    for _ in range(how_many):
        moved, home = goal_near(rng.choice(every_seen), every_seen[0], rng)
        truth = any(moved <= seen.moved and home <= seen.home for seen in every_seen)
        reachability = Reachability(position, Budget(), tuning)
        assert finish(reachability.can(moved, home, 10**7)) == truth, (position, moved, home)
        answers[f"goal {truth}"] += 1
    stock = position.waste + position.stock
    for card in rng.sample(stock, min(len(stock), how_many // 4)):
        truth = any(card in seen.top for seen in every_seen)
        reachability = Reachability(position, Budget(), tuning)
        assert finish(reachability.can_draw(card, 10**7)) == truth, (position, card)
        answers[f"drawn {truth}"] += 1
    return answers


def goal_near(seen, start, rng):
    """Return cards to move and cards to get home, just within or just beyond what `seen` has."""
    moved = set()
    if moved_since_start := sorted(seen.moved - start.moved):
        moved.add(rng.choice(moved_since_start))
    moved.update(rng.sample(sorted(set(DECK) - seen.moved), rng.randint(0, 1)))
    heights = zip(seen.state.foundations, SUITS, strict=True)
    next_home = [card_of(min(height + 1, KING), suit) for height, suit in heights]
    return moved, set(rng.sample(next_home, rng.randint(0, 1)))


def never(names, attribute, states):
    """Return whether none of the named cards is in that attribute of `Seen`, in any state."""
    return not any(getattr(seen, attribute).intersection(cards(names)) for seen in states)


class Reader:
    """Checks an explanation. It fails on a false claim, and on any words that it does not know."""

    def __init__(self, position, every_seen, why):
        self.position = position
        self.why = why
        *self.others, self.stuck = why.cards
        self.twin = twin_of(self.stuck)
        self.start = every_seen[0]
        self.every = every_seen
        #: The states in which the other cards of the reason have moved.
        self.lines = [seen for seen in every_seen if set(self.others) <= seen.moved]
        #: Those of them in which the stuck card shows too.
        self.shown = [seen for seen in self.lines if self.stuck in seen.up | seen.top]
        #: The cards that the text has made a claim about.
        self.accounted = set()

    def check(self):
        """Check the whole explanation, and return the phrases that it is made of."""
        self.check_cards()
        phrases, offset = [], 0
        while offset < len(self.why.text):
            phrase, offset = self.check_phrase(offset)
            phrases.append(phrase)
        assert set(self.why.needs) <= self.accounted, self.why
        assert self.why.text.count(".") in (2, 3)
        return phrases

    def check_phrase(self, offset):
        """Check the phrase that starts at `offset`. Return it, and the offset of the next."""
        text = self.why.text
        for phrase, is_true in self.phrases().items():
            pattern = re.sub("|".join(PLACEHOLDERS), lambda word: PLACEHOLDERS[word[0]], phrase)
            if match := re.compile(f"(?:{pattern}){PHRASE_END}").match(text, offset):
                assert is_true(*match.groups()), (match[0], text, self.position)
                if "needs" not in phrase:
                    self.accounted.update(cards(match[0]))
                return phrase, match.end()
        raise AssertionError(f"unknown words: {text[offset:]!r} in {text!r}")

    def check_cards(self):
        """Check that no line moves all the reason's cards, and that no smaller set is stuck."""
        assert not any(self.stuck in seen.moved for seen in self.lines), self.position
        moved_sets = {frozenset(seen.moved) for seen in self.every}
        for fewer in combinations(set(DECK) - self.start.moved, len(self.others)):
            assert any(moved.issuperset(fewer) for moved in moved_sets), self.position
        if not self.others or self.pile(self.stuck):
            assert self.shown, self.position

    def phrases(self):
        """Return each known phrase, with the function that checks the groups of its pattern."""
        return {
            r"CARD can never leave (column \d)": self.is_stuck_in_column,
            "CARD can never be played from the waste": self.is_stuck_in_waste,
            "CARD cannot be played from the waste in this last pass": self.is_stuck_in_last_pass,
            CARDS_IN_PILES + " can each move, but never both": self.names_all,
            "No line of play moves all of " + CARDS_IN_PILES: self.names_all,
            "Once (CARD has|the others have) moved": lambda _, card: card in (None, self.others[0]),
            # The subject is "it", or the stuck card after "Once ... moved, ".
            r"(?:[Ii]t|(?<=ed, )\w\w) needs (an empty column|CARDS), or (a clear way|CARD) home": (
                self.needs
            ),
            "all three lie under it": lambda: self.lie_under(" ".join(self.why.needs), self.stuck),
            "CARDS lies? under it": lambda names: self.lie_under(names, self.stuck),
            r"(CARDS lies? under CARD .*?), (?:which is|both|all)(?: then)? stuck too": self.buried,
            "CARD is covered by CARD": self.is_covered_by_twin,
            "CARDS comes? later in the stock": self.come_later,
            "CARDS cannot come back from home( for CARD)?": self.stay_home,
            "CARDS never comes? to the top of the waste": self.never_drawn,
            "CARDS(?: WHERE)? never gets? (?:an empty column|a PAIR to go on)( in time)?": (
                self.no_place
            ),
            "CARDS(?: WHERE)? needs? CARDS, which are trapped under CARDS": self.trapped,
            "TWIN gets to CARDS first unless (?:they go|CARD goes) home": self.taken_or_home,
            "TWIN gets to CARD first": self.taken,
            "TWIN takes the only PAIR that can be out in time": self.only_place_taken,
            "CARDS cannot wait in a column for CARD": lambda names, _: never(
                names, "up", self.shown
            ),
            "[Nn]o line of play that turns up CARD also"
            "(?: frees CARDS)?(?:(?:, or)? gets CARD home)?": self.not_both,
            "CARD WHERE can never get home": self.never_home,
            "CARD cannot get home from under CARD WHERE": self.never_home_from_under,
            "CARD WHERE is never free once CARD is home": self.never_free_to_go_home,
            "[Aa] PAIR covers CARD whenever it could go home": self.covered,
            "CARDS (?:is|are) never free( once CARD is turned up| when CARD comes up)?": (
                lambda names, when, *_: never(names, "bare", self.shown if when else self.lines)
            ),
            "CARD is never (?:uncovered|on top of the waste) with CARD home": self.never_ready,
            "[Nn]o column can be cleared": lambda: not any(seen.has_space for seen in self.lines),
            "[Nn]o column is ever empty (?:once CARD is turned up|when CARD comes up)": (
                lambda *_: not any(seen.has_space for seen in self.shown)
            ),
            r"(?:[Aa]nother king gets|[Oo]ther kings get) to columns? ([\d, and]+) first": (
                self.taken_by_kings
            ),
            r"The game could be won ([^.]+)": self.easier_rules_win,
        }

    def pile(self, card):
        """Return the column that holds a card at the start, or () if none does."""
        piles = (column.down + column.up for column in self.position.columns)
        return next((pile for pile in piles if card in pile), ())

    def is_at(self, card, where):
        """Return whether a card starts where a phrase such as "in column 3" says."""
        if where.startswith("in column"):
            column = self.position.columns[int(where[-1]) - 1]
            return card in column.down + column.up
        return card in getattr(self.position, where.split()[-1])

    # Each of the remaining methods returns whether one of the phrases above is true.

    def is_stuck_in_column(self, card, column):
        return card == self.stuck and self.is_at(card, f"in {column}")

    def is_stuck_in_waste(self, card):
        return card == self.stuck and not self.pile(card)

    def is_stuck_in_last_pass(self, card):
        return self.is_stuck_in_waste(card) and self.position.recycles_left == 0

    def names_all(self, text, *_):
        named = re.findall("{CARD} {WHERE}".format(**PLACEHOLDERS), text)
        are_the_reasons_cards = tuple(card for card, _ in named) == self.why.cards
        return are_the_reasons_cards and all(self.is_at(card, where) for card, where in named)

    def needs(self, place_words, _places, _home_words, lower):
        named = cards(place_words)
        if named != places(self.stuck):
            return False
        if lower is not None:
            if lower not in [card_of(rank, self.stuck.suit) for rank in range(1, self.stuck.rank)]:
                return False
            named.append(lower)
        return tuple(named) == self.why.needs

    def lie_under(self, names, cover):
        pile = self.pile(cover)
        self.accounted.update(cards(names))
        return set(cards(names)) <= set(pile[: pile.index(cover)])

    def buried(self, text, *_):
        parts = re.findall("{CARDS}(?: lies?)? under {CARD} {WHERE}".format(**PLACEHOLDERS), text)
        return all(
            self.lie_under(names, cover)
            and self.is_at(cover, where)
            and never(cover, "moved", self.lines)
            for names, cover, where in parts
        )

    def is_covered_by_twin(self, card, cover):
        return cover == self.twin and self.start.on[card] == cover

    def come_later(self, names):
        order = self.position.waste + self.position.stock
        return all(
            card in self.position.stock and self.stuck in order[: order.index(card)]
            for card in cards(names)
        )

    def stay_home(self, names, for_stuck_card, _):
        if not set(cards(names)) <= self.start.home:
            return False
        if for_stuck_card:
            return never(names, "bare", self.shown)
        return never(names, "up", self.lines)

    def never_drawn(self, names):
        states = self.lines if names == self.stuck else self.every
        stock = self.position.waste + self.position.stock
        return never(names, "top", states) and all(card in stock for card in cards(names))

    def no_place(self, names, where, colour, rank, in_time):
        wanted = pair(colour, rank) if colour else []
        self.accounted.update(cards(names))
        return never(names, "up", self.shown if in_time else self.lines) and all(
            places(card) == wanted and (not where or self.is_at(card, where))
            for card in cards(names)
        )

    def trapped(self, names, where, needed, covers):
        self.accounted.update(cards(names))

        def is_under_a_cover(card):
            return any(self.lie_under(card, cover) for cover in cards(covers))

        return (
            all(places(card) == cards(needed) for card in cards(names))
            and all(not where or self.is_at(card, where) for card in cards(names))
            and all(is_under_a_cover(card) for card in cards(needed))
            and never(covers, "moved", self.lines)
        )

    def taken_or_home(self, twin, above, names, _=None):
        self.accounted.update(cards(names))
        if twin != self.twin or (above and not self.lie_under(self.stuck, twin)):
            return False
        for place in cards(names):
            is_ever_out = any(place in seen.up | seen.home for seen in self.shown)
            always_has_twin = all(seen.on[place] == twin for seen in self.shown if place in seen.up)
            if not (is_ever_out and always_has_twin):
                return False
        return True

    def taken(self, twin, above, names):
        return self.taken_or_home(twin, above, names) and never(names, "home", self.shown)

    def only_place_taken(self, twin, above, colour, rank):
        both = pair(colour, rank)
        are_ever_both_out = any(set(both) <= seen.up for seen in self.shown)
        return self.taken(twin, above, " ".join(both)) and not are_ever_both_out

    def not_both(self, _stuck, freed, sent_home):
        never_freed = never(freed or "", "up", self.shown)
        return never_freed and never(f"{freed} {sent_home}", "home", self.shown)

    def never_home(self, card, where):
        return self.is_at(card, where) and never(card, "home", self.lines)

    def never_home_from_under(self, card, cover, where):
        return self.start.on[card] == cover and self.never_home(card, where)

    def never_free_to_go_home(self, card, where, lower):
        ready = [seen for seen in self.lines if lower in seen.home]
        is_ever_free = any(card in seen.bare | seen.top | seen.home for seen in ready)
        return self.is_at(card, where) and not is_ever_free

    def covered(self, colour, rank, card):
        lower = card_of(self.stuck.rank - 1, self.stuck.suit)
        ready = [seen for seen in self.shown if lower in seen.home]
        return bool(ready) and all(seen.on[card] in pair(colour, rank) for seen in ready)

    def never_ready(self, _stuck, lower):
        ready = [seen for seen in self.lines if lower in seen.home]
        return not any(self.stuck in seen.bare | seen.top for seen in ready)

    def taken_by_kings(self, numbers):
        for number in re.findall(r"\d", numbers):
            column = self.position.columns[int(number) - 1]
            bottom = set((column.down + column.up)[:1])
            if not any(bottom <= seen.moved for seen in self.shown):
                return False
        return not any(seen.has_space for seen in self.shown)

    def easier_rules_win(self, text):
        rules = self.position.rules
        changes = {
            "at draw 1": {"draw": 1},
            "with one more pass": {"passes": (rules.passes or 0) + 1},
            "if cards could come back from home": {"pull_back": True},
        }
        # A win needs no other search to check it, since the engine has played it.
        easier_rules = [evolve(rules, **changes[words]) for words in text.split(", or ")]
        positions = [replace(self.position, rules=easier) for easier in easier_rules]
        return all(solve(position).verdict == "winnable" for position in positions)


def check(rules, how_many, most_states):
    """Check some lost positions, and return counts of them and of the phrases and answers met."""
    counts, rng = Counter(), Random(0)
    for position, every_seen in islice(lost_positions(rules, most_states), how_many):
        why = finish(explain(position))
        counts.update(Reader(position, every_seen, why).check())
        counts.update(["positions", f"reasons of {len(why.cards)}"])
        counts["long stocks"] += len(position.stock + position.waste) > 10
        for tuning in TUNINGS:
            counts += check_goals(position, every_seen, rng, tuning, 8)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("positions", type=int, nargs="?", default=100)
    parser.add_argument("most_states", type=int, nargs="?", default=3000)
    options = parser.parse_args()
    totals = Counter()
    for rules in SOME_RULES:
        totals += check(rules, options.positions, options.most_states)
    sys.stdout.writelines(f"{number:9,}  {name}\n" for name, number in totals.most_common())
