"""Reads explanations as a player would, and checks each claim by plain search on the real engine.

The tests run a little of this; for more:

    python -m tests.advice.claims [POSITIONS_FOR_EACH_SET_OF_RULES [MOST_STATES]]
"""

import re
import sys
from bisect import bisect
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, count, islice
from random import Random

from attrs import evolve

from klondike import Card, Column, Game, Position, solve
from klondike.advice.why import explain
from klondike.solver import BETWEEN_KEYS, Budget, Reachability, Search, Tuning, finish
from klondike.values.cards import DECK, KING, SUITS, card_of
from klondike.values.state import COLUMNS, cards_at_home
from tests.exhaustive import SOME_RULES, TooManyStatesError, every_state, small_position

#: Small positions are decided before the first restart, so these force the relaxations on them.
TUNINGS = [
    BETWEEN_KEYS,
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=()),
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=(0, 5)),
]
CARD = "[A2-9TJQK][CDHS]"
PARTS = {
    "CARDS": f"({CARD}(?:(?:, | and | or ){CARD})*)",
    "CARD": f"({CARD})",
    "WHERE": r"(in column \d|in the stock|in the waste)",
    "PAIR": r"(red|black) (\w+)",
    "TWIN": f"(?:[Tt]he )?({CARD})( above it)?",
}
RANKS = {"ace": 1, "jack": 11, "queen": 12, "king": 13}


def cards(text):
    return [Card(name) for name in re.findall(CARD, text)]


def pair(colour, rank):
    rank = RANKS.get(rank) or int(rank)
    return [card for card in DECK if (card.rank, card.is_red) == (rank, colour == "red")]


def places(card):
    return [place for place in DECK if card.fits_on(place)]


def long_stock_position(rng, rules):
    """A stock of 11 to 20 cards, and columns too tight for play to go far."""
    heights = tuple(rng.randint(0, 4) for _ in SUITS)
    out = [card for card in DECK if card not in cards_at_home(heights)]
    out.sort(key=lambda card: card.rank + rng.uniform(0, 25))
    stock = [out.pop(rng.randrange(len(out))) for _ in range(rng.randint(11, 20))]
    piles = [out[column::COLUMNS] for column in range(COLUMNS)]
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    return Position(None, columns, tuple(stock), (), heights, rules=rules)


def first_lost(seed, rules):
    """The position just after random play has lost a game, or else one lost from its start."""
    rng = Random(seed)
    game = Game.from_position([small_position, long_stock_position][seed % 2](rng, rules))
    if is_lost(game.state):
        # Most of these are stuck at once, which tests little.
        return game.state.position if rng.random() < 0.1 else None
    while game.state.moves < 80 and (legal := game.legal_moves()):
        game.play(rng.choice(legal))
    if not is_lost(game.state):
        return None
    losing = bisect(range(game.state.moves), False, key=lambda n: is_lost(game.state_at(n)))
    return game.state_at(losing).position


def is_lost(state):
    return solve(state, max_nodes=5000).verdict == "unwinnable"


def is_small(position, most_states):
    """A cheap guess, to spare the plain search."""
    unpruned = Search(position, Tuning(prune=False))
    return unpruned.run(most_states // 30) and unpruned.win is None


def all_seen(position, most_states):
    states = list(every_state(position, most_states))
    dealt = dealt_piles(position)
    return [Seen(dealt, state) for state in states]


def lost_positions(rules, most_states):
    """Endless lost positions, each with all that play can make of it."""
    for seed in count():
        if (position := first_lost(seed, rules)) and is_small(position, most_states):
            with suppress(TooManyStatesError):
                yield position, all_seen(position, most_states)


class Seen:
    """What one state shows, and which cards have left their places."""

    def __init__(self, dealt, state):
        self.state = state
        self.home = set(cards_at_home(state.foundations))
        self.up = {card for column in state.columns for card in column.up}
        self.top = set(state.waste[-1:])
        self.bare = {card for column in state.columns for card in column.up[-1:]}
        self.on = {a: b for c in state.columns for a, b in zip(c.up, c.up[1:], strict=False)}
        self.has_space = not all(column.up for column in state.columns)
        lying = {(*c.down, *c.up[:1])[: n + 1] for c in state.columns for n in range(COLUMNS)}
        still = {pile[-1] for pile in lying & dealt} | {*state.stock, *state.waste}
        self.moved = set(DECK) - still


def dealt_piles(position):
    """Each card that must leave its place in a column, with those under it."""
    piles = [column.down + column.up[:1] for column in position.columns]
    dealt = {pile[: n + 1] for pile in piles for n in range(len(pile))}
    return {pile for pile in dealt if pile[1:] or pile[0].rank != KING}


def check_goals(position, seen, rng, tuning, how_many):
    """Ask the solver about random goals, mostly just within or just beyond what a line can do."""
    assert not any(each.state.won for each in seen)
    answers, stock = Counter(), position.waste + position.stock
    for _ in range(how_many):
        near = rng.choice(seen)
        lines = Reachability(position, Budget(), tuning)
        moved = {*rng.sample(sorted(near.moved - seen[0].moved) or [None], 1)} - {None}
        moved |= {*rng.sample(sorted(set(DECK) - near.moved), rng.randint(0, 1))}
        due = [card_of(min(h + 1, KING), s) for h, s in zip(near.state.foundations, SUITS)]  # noqa: B905
        home = set(rng.sample(due, rng.randint(0, 1)))
        truth = any(moved <= each.moved and home <= each.home for each in seen)
        assert finish(lines.can(moved, home, 10**7)) == truth, (position, moved, home)
        answers[f"goal {truth}"] += 1
    for card in rng.sample(stock, min(len(stock), how_many // 4)):
        truth = any(card in each.top for each in seen)
        lines = Reachability(position, Budget(), tuning)
        assert finish(lines.can_draw(card, 10**7)) == truth, (position, card)
        answers[f"drawn {truth}"] += 1
    return answers


class Reader:
    """Fails on a false claim, and on any words that it does not know. `said` lists the phrases."""

    def __init__(self, position, seen, why):
        self.position, self.start, self.why = position, seen[0], why
        *self.others, self.card = why.cards
        self.twin = next(c for c in pair_of(self.card) if c != self.card)
        self.said, self.accounted = [], set()
        self.every = seen
        #: The states once the other cards have moved, and those that show the stuck card too.
        self.lines = [each for each in seen if set(self.others) <= each.moved]
        self.shown = [each for each in self.lines if self.card in each.up | each.top]

    def check(self):
        self.check_cards()
        text, at = self.why.text, 0
        while at < len(text):
            for phrase, check in self.phrases().items():
                pattern = re.sub("|".join(PARTS), lambda part: PARTS[part[0]], phrase)
                whole = re.compile(rf"(?:{pattern})(?:[.:] ?|,(?: and| but)? )")
                if found := whole.match(text, at):
                    assert check(*found.groups()), (found[0], self.why.text, self.position)
                    self.said.append(phrase)
                    self.accounted.update(cards(found[0]) if "needs" not in phrase else ())
                    at = found.end()
                    break
            else:
                raise AssertionError(f"unknown words: {text[at:]!r} in {text!r}")
        assert set(self.why.needs) <= self.accounted, self.why
        assert self.why.text.count(".") in (2, 3)
        return self.said

    def check_cards(self):
        assert not any(self.card in each.moved for each in self.lines), self.position
        moved = {frozenset(each.moved) for each in self.every}
        for fewer in combinations(set(DECK) - self.start.moved, len(self.others)):
            assert any(each.issuperset(fewer) for each in moved), self.position
        if not self.others or self.pile(self.card):
            assert self.shown, self.position

    def phrases(self):
        position, card, shown, lines = self.position, self.card, self.shown, self.lines
        listed = rf"({CARD} in [\w ]+?(?:(?:, | and ){CARD} in (?:column \d|the \w+))+)"
        return {
            r"CARD can never leave (column \d)": lambda c, at: (
                c == card and self.is_at(c, f"in {at}")
            ),
            "CARD can never be played from the waste": lambda c: c == card and not self.pile(c),
            "CARD cannot be played from the waste in this last pass": lambda c: (
                c == card and not self.pile(c) and position.recycles_left == 0
            ),
            listed + " can each move, but never both": self.names_all,
            "No line moves all of " + listed: self.names_all,
            "Once (CARD has|the others have) moved": lambda _, c: c in (None, self.others[0]),
            r"(?:[Ii]t|(?<=ed, )\w\w) needs (an empty column|CARDS), or (a clear way|CARD) home": (
                self.needs
            ),
            "all three lie under it": lambda: self.lie_under(" ".join(self.why.needs), card),
            "CARDS lies? under it": lambda cs: self.lie_under(cs, card),
            r"(CARDS lies? under CARD .*?), (?:which is|both|all)(?: then)? stuck too": self.buried,
            "CARD carries CARD": lambda c, twin: self.start.on[c] == twin == self.twin,
            "CARDS comes? later in the stock": lambda cs: all(
                c in position.stock and card in self.drawn_before(c) for c in cards(cs)
            ),
            "CARDS cannot come back from home( for CARD)?": lambda cs, for_it, _: (
                set(cards(cs)) <= self.start.home
                and self.never(cs, "bare" if for_it else "up", shown if for_it else lines)
            ),
            "CARDS never comes? to the top of the waste": lambda cs: (
                self.never(cs, "top", lines if cs == card else self.every)
                and all(c in position.waste + position.stock for c in cards(cs))
            ),
            "CARDS(?: WHERE)? never gets? (?:an empty column|a PAIR to go on)( in time)?": (
                self.no_place
            ),
            "CARDS(?: WHERE)? needs? CARDS, trapped under CARDS": self.trapped,
            "TWIN gets to CARDS first unless (?:they go|CARD goes) home": self.taken_or_home,
            "TWIN gets to CARD first": self.taken,
            "TWIN takes the only PAIR that can be out in time": lambda twin, above, *both: (
                self.taken(twin, above, " ".join(pair(*both)))
                and not any(set(pair(*both)) <= each.up for each in shown)
            ),
            "CARDS cannot wait in a column for CARD": lambda cs, _: self.never(cs, "up", shown),
            "[Nn]o line that turns up CARD also(?: frees CARDS)?(?:(?:, or)? gets CARD home)?": (
                lambda _, freed, home: (
                    self.never(freed or "", "up", shown)
                    and self.never(f"{freed} {home}", "home", shown)
                )
            ),
            "CARD WHERE can never get home": self.never_home,
            "CARD cannot get home from under CARD WHERE": lambda c, on, at: (
                self.start.on[c] == on and self.never_home(c, at)
            ),
            "CARD WHERE is never free once CARD is home": lambda c, at, lower: (
                self.is_at(c, at)
                and not any(lower in e.home and c in e.bare | e.top | e.home for e in lines)
            ),
            "[Aa] PAIR covers CARD whenever it could go home": self.covered,
            "CARDS (?:is|are) never free( once CARD is turned up| when CARD comes up)?": (
                lambda cs, when, *_: self.never(cs, "bare", shown if when else lines)
            ),
            "CARD is never (?:uncovered|on top of the waste) with CARD home": lambda _, lower: (
                not any(card in each.bare | each.top and lower in each.home for each in lines)
            ),
            "[Nn]o column can be cleared": lambda: not any(each.has_space for each in lines),
            "[Nn]o column is ever empty (?:once CARD is turned up|when CARD comes up)": (
                lambda *_: not any(each.has_space for each in shown)
            ),
            r"(?:[Aa]nother king gets|[Oo]ther kings get) to columns? ([\d, and]+) first": (
                self.kings
            ),
            r"The game could be won ([^.]+)": self.easier,
        }

    def pile(self, card):
        piles = (column.down + column.up for column in self.position.columns)
        return next((pile for pile in piles if card in pile), ())

    def drawn_before(self, card):
        stock = self.position.waste + self.position.stock
        return stock[: stock.index(card)]

    def is_at(self, card, where):
        if where.startswith("in column"):
            column = self.position.columns[int(where[-1]) - 1]
            return card in column.down + column.up
        return card in getattr(self.position, where.split()[-1])

    def never(self, names, what, states):
        return not any(getattr(each, what).intersection(cards(names)) for each in states)

    def never_home(self, card, where):
        return self.is_at(card, where) and self.never(card, "home", self.lines)

    def names_all(self, text):
        named = re.findall(f"{PARTS['CARD']} {PARTS['WHERE']}", text)
        return tuple(c for c, _ in named) == self.why.cards and all(self.is_at(*n) for n in named)

    def needs(self, place, _, __, lower):
        below = [card_of(rank, self.card.suit) for rank in range(1, self.card.rank)]
        named = (*cards(place), *filter(None, [lower]))
        return (
            cards(place) == places(self.card)
            and lower in (None, *below)
            and named == self.why.needs
        )

    def lie_under(self, names, cover):
        pile = self.pile(cover)
        self.accounted.update(cards(names))
        return set(cards(names)) <= set(pile[: pile.index(cover)])

    def buried(self, text, *_):
        parts = re.findall("{CARDS}(?: lies?)? under {CARD} {WHERE}".format(**PARTS), text)
        return all(
            self.lie_under(names, cover)
            and self.is_at(cover, where)
            and self.never(cover, "moved", self.lines)
            for names, cover, where in parts
        )

    def no_place(self, names, where, colour, rank, in_time):
        wanted = pair(colour, rank) if colour else []
        self.accounted.update(cards(names))
        return self.never(names, "up", self.shown if in_time else self.lines) and all(
            places(card) == wanted and (not where or self.is_at(card, where))
            for card in cards(names)
        )

    def trapped(self, names, where, needed, covers):
        self.accounted.update(cards(names))
        return (
            all(places(c) == cards(needed) for c in cards(names))
            and all(not where or self.is_at(c, where) for c in cards(names))
            and all(any(self.lie_under(c, on) for on in cards(covers)) for c in cards(needed))
            and self.never(covers, "moved", self.lines)
        )

    def taken_or_home(self, twin, above, names, _=None):
        self.accounted.update(cards(names))
        return (
            twin == self.twin
            and (not above or self.lie_under(self.card, twin))
            and all(any(c in each.up | each.home for each in self.shown) for c in cards(names))
            and all(e.on[c] == twin for e in self.shown for c in cards(names) if c in e.up)
        )

    def taken(self, twin, above, names):
        return self.taken_or_home(twin, above, names) and self.never(names, "home", self.shown)

    def covered(self, colour, rank, card):
        lower = card_of(self.card.rank - 1, self.card.suit)
        ready = [each for each in self.shown if lower in each.home]
        return ready and all(each.on[card] in pair(colour, rank) for each in ready)

    def kings(self, numbers):
        columns = [self.position.columns[int(n) - 1] for n in re.findall(r"\d", numbers)]
        feet = [{*(column.down + column.up)[:1]} for column in columns]
        cleared = all(any(foot <= each.moved for each in self.shown) for foot in feet)
        return cleared and not any(each.has_space for each in self.shown)

    def easier(self, text):
        rules = self.position.rules
        changes = {
            "at draw 1": {"draw": 1},
            "with one more pass": {"passes": (rules.passes or 0) + 1},
            "if cards could come back from home": {"pull_back": True},
        }
        # A win needs no other search to check it, since the engine has played it.
        easier = [evolve(rules, **changes[words]) for words in text.split(", or ")]
        return all(solve(replace(self.position, rules=r)).verdict == "winnable" for r in easier)


def pair_of(card):
    return [c for c in DECK if (c.rank, c.is_red) == (card.rank, card.is_red)]


def check(rules, how_many, most_states):
    """Counts the positions checked, and the phrases and answers met."""
    counts, rng = Counter(), Random(0)
    for position, seen in islice(lost_positions(rules, most_states), how_many):
        why = finish(explain(position))
        counts.update(Reader(position, seen, why).check())
        counts.update(["positions", f"reasons of {len(why.cards)}"])
        counts["long stocks"] += len(position.stock + position.waste) > 10
        for tuning in TUNINGS:
            counts += check_goals(position, seen, rng, tuning, 8)
    return counts


if __name__ == "__main__":
    how_many, most_states = (*map(int, sys.argv[1:]), *(100, 3000)[len(sys.argv) - 1 :])
    totals = sum((check(rules, how_many, most_states) for rules in SOME_RULES), Counter())
    sys.stdout.writelines(f"{number:9,}  {name}\n" for name, number in totals.most_common())
