# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The inner loops of train_network.py: policy gradient (REINFORCE) on fair games, with Adam."""

from libc.math cimport exp, log, lround, sqrt
from libc.string cimport memcpy

from klondike.solver.board cimport bits, movegen
from klondike.solver.board.bits cimport u64
from klondike.solver.board.movegen cimport MoveGenerator
from klondike.solver.board.position cimport Layout, Node
from klondike.solver.fair cimport rollout
from klondike.solver.fair.network cimport Features, PolicyNetwork
from klondike.solver.fair.rollout cimport Determinizer

cdef enum:
    UNITS = 32
    SIZE = 32 * 635
    # A weight of 1 is stored as this, so a priority is its square times a logit.
    SCALE = 64
    # Each sample is played so often, and the mean reward is the baseline.
    TRIES = 4
    MOST_RECORDS = 8000

cdef float DECAY = 0.03


# One step that was on offer, with the gradients of the log policy and of the entropy by its logit.
cdef struct Record:
    int game, count
    float policy, entropy
    int active[56]
    short units[UNITS]


cdef class Trainer:
    """Holds the weights as floats, and keeps the network's integer weights in step with them."""

    cdef readonly PolicyNetwork network
    cdef float exact[SIZE]
    cdef float gradient[SIZE]
    cdef float mean[SIZE]
    cdef float square[SIZE]
    cdef Record records[MOST_RECORDS]
    cdef int recorded
    cdef u64 counter
    cdef public long games, wins, cards_home

    def __init__(self, weights):
        self.network = PolicyNetwork(weights)
        for at in range(SIZE):
            self.exact[at] = weights[at] / <float>SCALE

    def play_batch(self, Determinizer determinizer, Node candidate, int samples, double bonus):
        """Play so many guesses at the cards, and add to the gradient. `bonus` weighs entropy."""
        cdef Features features = Features(determinizer._layout)
        cdef MoveGenerator generator = MoveGenerator(determinizer._layout, True)
        cdef double rewards[TRIES]
        cdef double total, advantage
        cdef u64 unseen
        cdef int game, at, home
        cdef Record *record
        for _ in range(samples):
            determinizer.shuffle()
            self.recorded, total = 0, 0
            for game in range(TRIES):
                unseen = determinizer.begin(candidate)
                home = self.play(generator, features, determinizer.start, unseen, game)
                rewards[game] = 1 if home == 52 else determinizer.card_reward * home
                total += rewards[game]
                self.games += 1
                if home == 52:
                    self.wins += 1
                self.cards_home += home
            if total == 0 or total == TRIES:
                continue  # All the tries ended alike, so there is nothing to learn from them.
            for at in range(self.recorded):
                record = &self.records[at]
                advantage = rewards[record.game] - total / TRIES
                self.backpropagate(record, record.policy * advantage + bonus * record.entropy)

    def update(self, float rate):
        """Take one step of Adam along the gradient so far, and clear that gradient."""
        cdef int at
        cdef float slope, weight
        for at in range(SIZE):
            # The epsilon keeps idle features clear of denormal numbers, which are slow.
            slope = self.gradient[at] + 1e-12
            self.gradient[at] = 0
            self.mean[at] += 0.1 * (slope - self.mean[at])
            self.square[at] += 0.005 * (slope * slope - self.square[at])
            weight = self.exact[at] * (1 - rate * DECAY)
            weight += rate * self.mean[at] / (sqrt(self.square[at]) + 1e-3)
            self.exact[at] = max(-127.0 / SCALE, min(127.0 / SCALE, weight))
            self.network.weights[at] = lround(self.exact[at] * SCALE)

    cdef int play(
        self, MoveGenerator generator, Features features, Node node, u64 unseen, int game
    ) except -1:
        """Play one game with steps sampled from the policy, and return the cards home."""
        cdef Layout layout = generator.layout
        cdef int slots[200]
        cdef int first, slot, count, choices, pick
        generator.top = 0
        while not rollout.is_won(layout, node):
            first, count = generator.top, 0
            generator.expand(node)
            for slot in range(first, generator.top):
                if (<Node>generator.stack[slot]).priority != movegen.VARIANT and count < 200:
                    slots[count] = slot
                    count += 1
            if not (count or unseen):
                return bits.count(node.home)
            pick = 0
            choices = count + 1 if unseen else count
            if choices > 1:
                pick = self.pick(generator.stack, slots, count, features, node, unseen, game)
            if pick == count:
                unseen = rollout.draw(layout, node, unseen)
            else:
                node = generator.stack[slots[pick]]
                rollout.complete(layout, node, unseen)
        return 52

    cdef int pick(
        self, list stack, int *slots, int count, Features features, Node node, u64 unseen, int game
    ):
        """Sample a step from the policy and record it. Return its number, or `count` to draw."""
        cdef double odds[201]
        cdef double total = 0, entropy = 0, chance, best
        cdef int number, at, shared, pick = 0, options = count + (unseen != 0)
        cdef Record *records = &self.records[min(self.recorded, MOST_RECORDS - count)]
        cdef Record *record
        features.of_position(node, unseen)
        self.network.forward(features, False)
        shared = features.count
        for number in range(count):
            for at in range(shared):
                records[number].active[at] = features.active[at]
        odds[count] = 0
        for number in range(count):
            features.of_step(node, stack[slots[number]])
            odds[number] = self.network.forward(features, True) / <double>SCALE**2
            record = &records[number]
            record.game, record.count = game, shared + features.count
            memcpy(record.units, &features.units[UNITS], sizeof(record.units))
            for at in range(features.count):
                record.active[shared + at] = features.active[at]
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
            if chance >= 0:
                pick = number
            chance -= odds[number]
        for number in range(count):
            records[number].policy = (number == pick) - odds[number]
            records[number].entropy = -odds[number] * (log(odds[number]) + entropy)
        self.recorded = min(self.recorded + count, MOST_RECORDS)
        return pick

    cdef void backpropagate(self, Record *record, float slope) noexcept:
        """Add to the gradient of each weight, given the slope at one step's output."""
        cdef float back[UNITS]
        cdef float *row
        cdef Py_ssize_t unit, at
        if abs(slope) < 0.0005:
            return
        for unit in range(UNITS):
            back[unit] = slope * self.exact[unit] * (record.units[unit] > 0)
            self.gradient[unit] += slope * max(record.units[unit], 0) / SCALE
        for at in range(record.count):
            row = &self.gradient[UNITS * (record.active[at] + 1)]
            for unit in range(UNITS):
                row[unit] += back[unit]
