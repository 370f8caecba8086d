# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The inner loops of fit_instincts.py: policy gradient (REINFORCE) on fair games, with Adam."""

from libc.math cimport exp, log, lround, sqrt
from libc.string cimport memcpy

from klondike.solver.kernel cimport bits, playout, steps
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.features cimport Features
from klondike.solver.kernel.instinct cimport Instinct
from klondike.solver.kernel.sampling cimport Sampler
from klondike.solver.kernel.steps cimport Steps

cdef enum:
    UNITS = 32
    SIZE = 32 * 635
    # A weight of 1 is stored as this, so a promise is the square of it times a logit.
    SCALE = 64
    # Each deal is played so often, and each game is judged against the others.
    TRIES = 4
    MOST_NOTES = 8000

cdef float DECAY = 0.03


# One step that was on offer, with how its promise bears on the choice and on the entropy.
cdef struct Note:
    int game, count
    float choice, entropy
    int active[56]
    short units[UNITS]


cdef class Learner:
    cdef readonly Instinct instinct
    cdef float exact[SIZE]
    cdef float gradient[SIZE]
    cdef float mean[SIZE]
    cdef float square[SIZE]
    cdef Note notes[MOST_NOTES]
    cdef int noted
    cdef u64 counter
    cdef public long games, wins, cards_home

    def __init__(self, weights):
        self.instinct = Instinct(weights)
        for at in range(SIZE):
            self.exact[at] = weights[at] / <float>SCALE

    def practise(self, Sampler sampler, Node choice, int deals, double curiosity):
        """Play on from `choice` in so many guesses, and add to the gradient."""
        cdef Features features = Features(sampler._layout)
        cdef Steps tree = Steps(sampler._layout, True)
        cdef double rewards[TRIES]
        cdef double total
        cdef int game, at, home
        cdef Note *note
        for _ in range(deals):
            sampler.shuffle()
            self.noted, total = 0, 0
            for game in range(TRIES):
                home = self.play(tree, features, sampler.start, sampler.begin(choice), game)
                rewards[game] = 1 if home == 52 else sampler.consolation * home
                total += rewards[game]
                self.games += 1
                self.wins += home == 52
                self.cards_home += home
            for at in range(self.noted if 0 < total < TRIES else 0):
                note = &self.notes[at]
                self.credit(
                    note,
                    note.choice * (rewards[note.game] - total / TRIES) + curiosity * note.entropy,
                )

    def learn(self, float rate):
        cdef int at
        cdef float slope, weight
        for at in range(SIZE):
            # The trifle keeps idle features clear of denormal numbers, which are slow.
            slope, self.gradient[at] = self.gradient[at] + 1e-12, 0
            self.mean[at] += 0.1 * (slope - self.mean[at])
            self.square[at] += 0.005 * (slope * slope - self.square[at])
            weight = self.exact[at] * (1 - rate * DECAY)
            weight += rate * self.mean[at] / (sqrt(self.square[at]) + 1e-3)
            self.exact[at] = max(-127.0 / SCALE, min(127.0 / SCALE, weight))
            self.instinct.weights[at] = lround(self.exact[at] * SCALE)

    cdef int play(self, Steps tree, Features features, Node node, u64 unseen, int game) except -1:
        """One game, with steps picked by chance and none taken back. Returns the cards home."""
        cdef Layout layout = tree.layout
        cdef int slots[200]
        cdef int first, slot, count, pick
        tree.top = 0
        while not playout.is_won(layout, node):
            first, count = tree.top, 0
            tree.expand(node)
            for slot in range(first, tree.top):
                if (<Node>tree.stack[slot]).promise != steps.VARIANT and count < 200:
                    slots[count] = slot
                    count += 1
            if not (count or unseen):
                return bits.count(node.home)
            pick = 0
            if count > (0 if unseen else 1):
                pick = self.pick(tree.stack, slots, count, features, node, unseen, game)
            if pick == count:
                unseen = playout.draw(layout, node, unseen)
            else:
                node = tree.stack[slots[pick]]
                playout.arrive(layout, node, unseen)
        return 52

    cdef int pick(
        self, list stack, int *slots, int count, Features features, Node node, u64 unseen, int game
    ):
        """The number of a step, or `count` for a draw."""
        cdef double odds[201]
        cdef double total = 0, entropy = 0, chance, best
        cdef int number, at, shared, pick = 0, options = count + (unseen != 0)
        cdef Note *notes = &self.notes[min(self.noted, MOST_NOTES - count)]
        cdef Note *note
        features.of_position(node, unseen)
        self.instinct.sum_up(features, False)
        shared = features.count
        for number in range(count):
            for at in range(shared):
                notes[number].active[at] = features.active[at]
        odds[count] = 0
        for number in range(count):
            features.of_step(node, stack[slots[number]])
            odds[number] = self.instinct.sum_up(features, True) / <double>SCALE**2
            note = &notes[number]
            note.game, note.count = game, shared + features.count
            memcpy(note.units, &features.units[UNITS], sizeof(note.units))
            for at in range(features.count):
                note.active[shared + at] = features.active[at]
        best = odds[0]
        for number in range(options):
            best = max(best, odds[number])
        for number in range(options):
            odds[number] = exp(max(odds[number] - best, -30))
            total += odds[number]
        self.counter += 1
        chance = (bits.scramble(bits.scramble(self.counter)) >> 11) / 2.0**53
        for number in range(options):
            odds[number] /= total
            entropy -= odds[number] * log(odds[number])
            pick = number if chance >= 0 else pick
            chance -= odds[number]
        for number in range(count):
            notes[number].choice = (number == pick) - odds[number]
            notes[number].entropy = -odds[number] * (log(odds[number]) + entropy)
        self.noted = min(self.noted + count, MOST_NOTES)
        return pick

    cdef void credit(self, Note *note, float slope) noexcept:
        cdef float back[UNITS]
        cdef float *row
        cdef Py_ssize_t unit, at
        if abs(slope) < 0.0005:
            return
        for unit in range(UNITS):
            back[unit] = slope * self.exact[unit] * (note.units[unit] > 0)
            self.gradient[unit] += slope * max(note.units[unit], 0) / SCALE
        for at in range(note.count):
            row = &self.gradient[UNITS * (note.active[at] + 1)]
            for unit in range(UNITS):
                row[unit] += back[unit]
