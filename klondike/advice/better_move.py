"""What to play in place of a losing move.

Many moves keep a win, but most are waiting moves: after one, the same mistake is still there to
make. The key move is one after which the mistake is impossible or harmless. The better move is the
key move itself if that can be made at once, and otherwise the first move that prepares it.

Every search here starts afresh and counts nodes, so the answer depends on nothing but the position
and the mistake.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from klondike.advice.lines import adapted, draws_to, play_card, shortened
from klondike.engine.game import Step, step_of, steps_of
from klondike.engine.legal import legal_moves
from klondike.errors import MoveError
from klondike.events.types import Moved, TurnedUp
from klondike.solver import (
    INTERACTIVE_TUNING,
    NARROW_BEAM,
    NODES_PER_SECOND,
    Budget,
    Search,
    Solution,
    Work,
)
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile
from klondike.values.state import State

#: The budget for each of the many small searches. One that runs out only rules out a plan.
_QUICK_SEARCH_NODES: Final = NODES_PER_SECOND // 100


def better_line(
    before: State, mistake: Step, known_win: Iterable[Move]
) -> Work[tuple[list[Step], list[Step]]]:
    """Return a win to play from `before` in place of `mistake`, as a plan and the remaining steps.

    The plan ends with the move that makes the mistake impossible or harmless.
    `known_win` is a fallback, in case the solver cannot find a win of its own within its budget.
    """
    solution = yield from Search(before.position, INTERACTIVE_TUNING).decide(Budget())
    line = yield from _shortened_win(before, solution.moves or known_win)
    search = _PlanSearch(before, mistake, line)
    plan = yield from search.immediate_plan()
    if not plan:
        plan = yield from search.prepared_plan()
    if plan == line[: len(plan)]:
        return plan, line[len(plan) :]
    # The plan has left the winning line, so a win is found again from its end, and shortened.
    after_plan = plan[-1].after
    win = yield from search.win_from(after_plan)
    rest = yield from _shortened_win(after_plan, win)
    return plan, rest


def win_after(state: State) -> Work[list[Step] | None]:
    """Return a short win, or None if none is found in about a second."""
    search = Search(state.position, INTERACTIVE_TUNING)
    solution = yield from search.decide(Budget(NODES_PER_SECOND))
    if solution.verdict != "winnable":
        return None
    return (yield from _shortened_win(state, solution.moves))


class _PlanSearch:
    """Looks for a plan: steps that keep the win, and make a mistake impossible or harmless.

    It tries the moves of `line` first. That line is a short win, so none of its moves is idle.
    """

    def __init__(self, before: State, mistake: Step, line: list[Step]) -> None:
        self._state_before_mistake = before
        self._mistake = mistake
        self._winning_line = line

    def immediate_plan(self) -> Work[list[Step]]:
        """Return one card move that keeps the win and averts the mistake, or [] if none does.

        The result includes any draws that bring up the card. A move that needs none is preferred.
        """
        legal_steps = [
            step_of(self._state_before_mistake, move)
            for move in legal_moves(self._state_before_mistake)
        ]
        useful_steps = [step for step in legal_steps if _is_progress(step)]
        plans: list[list[Step]] = []
        for moved in _card_moves(self._winning_line + useful_steps):
            plan = _replay_card_moves(self._state_before_mistake, [moved])
            if plan and plan != [self._mistake] and plan not in plans:
                plans.append(plan)
        without_draws = [plan for plan in plans if len(plan) == 1]
        with_draws = [plan for plan in plans if len(plan) > 1]
        for plan in without_draws + with_draws:
            if (yield from self._averts_mistake_and_wins(plan)):
                return plan
        return []

    def prepared_plan(self) -> Work[list[Step]]:
        """Return the winning line as far as the move that makes the mistake impossible or harmless.

        Any earlier move is dropped if the plan still works without it.
        """
        plan = yield from self._line_until_averted()
        needed = list(_card_moves(plan))
        # This goes backwards, since dropping a move may make the moves that prepared it needless.
        for index in reversed(range(len(needed) - 1)):
            fewer = needed[:index] + needed[index + 1 :]
            shorter = _replay_card_moves(self._state_before_mistake, fewer)
            if shorter and (yield from self._averts_mistake_and_wins(shorter)):
                plan, needed = shorter, fewer
            yield
        return plan

    def win_from(self, state: State) -> Work[tuple[Move, ...]]:
        """Return moves that win from `state`, or () if they are not soon found.

        It first tries to move the same cards as the known winning line, and then a small search.
        """
        steps = list(adapted(state, self._winning_line))
        if steps and steps[-1].after.won:
            return tuple(step.move for step in steps)
        return (yield from _quick_search(state)).moves

    def _line_until_averted(self) -> Work[list[Step]]:
        """Return the winning line, up to the move that makes the mistake impossible or harmless."""
        line = self._winning_line
        # This is a bisection. The mistake still loses after `low` steps, but not after `high`.
        low, high = 0, len(line)
        while high - low > 1:
            middle = (low + high) // 2
            if (yield from self._is_mistake_averted(line[middle - 1].after)):
                high = middle
            else:
                low = middle
        # If a draw averts the mistake, the plan goes on to the card move that the draws lead to.
        while not isinstance(line[high - 1].events[0], Moved):
            high += 1
        return line[:high]

    def _averts_mistake_and_wins(self, plan: Sequence[Step]) -> Work[bool]:
        """Return whether a plan both averts the mistake and keeps the win."""
        after = plan[-1].after
        if not (yield from self._is_mistake_averted(after)):
            return False
        return bool((yield from self.win_from(after)))

    def _is_mistake_averted(self, state: State) -> Work[bool]:
        """Return whether the mistake is impossible in `state`, or no longer loses."""
        repeat = self._steps_repeating_mistake(state)
        if not repeat:
            return True
        solution = yield from _quick_search(repeat[-1].after)
        return solution.verdict == "winnable"

    def _steps_repeating_mistake(self, state: State) -> list[Step]:
        """Return the steps that make the same mistake in `state`, or [] if it cannot be made."""
        before, mistake = self._state_before_mistake, self._mistake
        event = mistake.events[0]
        if isinstance(event, Moved):
            steps = _replay_card_moves(state, [event])
            # Under a limit on passes, draws use up the stock. So the same card move is not the same
            # mistake if it now needs draws.
            needs_draws = len(steps) > 1
            return [] if needs_draws and state.recycles_left is not None else steps
        # A draw is the same mistake only if the stock and the waste are as they were.
        if mistake.move is DRAW and (state.stock, state.waste) != (before.stock, before.waste):
            return []
        try:
            return [step_of(state, mistake.move)]
        except MoveError:
            return []


def _card_moves(line: Iterable[Step]) -> Iterator[Moved]:
    """Return the events of the steps that move cards, which leaves out the draws."""
    return (step.events[0] for step in line if isinstance(step.events[0], Moved))


def _replay_card_moves(state: State, card_moves: Iterable[Moved]) -> list[Step]:
    """Return steps that make the same moves from `state`, drawing as needed, or [] if illegal."""
    steps: list[Step] = []
    for moved in card_moves:
        card = moved.cards[0]
        draws = draws_to(state, card)
        if draws is None:
            return []
        step = play_card(draws[-1].after if draws else state, card, moved.target)
        # It is not the same move if, say, the card now comes from a column instead of the waste.
        if step is None or _kind_of_pile(step.move.source) != _kind_of_pile(moved.source):
            return []
        steps += [*draws, step]
        state = step.after
    return steps


def _kind_of_pile(pile: Pile | None) -> str | None:
    """Return "column" for a column's index, and any other pile's name unchanged."""
    return "column" if isinstance(pile, int) else pile


def _is_progress(step: Step) -> bool:
    """Return whether a step plays from the waste, sends a card home or turns one up.

    Only these moves are worth suggesting in place of a mistake. Any other move just rearranges
    cards, and so only puts off the choice.
    """
    move = step.move
    return move.source == WASTE or move.target == HOME or isinstance(step.events[-1], TurnedUp)


def _shortened_win(state: State, win: Iterable[Move]) -> Work[list[Step]]:
    """Return a win as steps, once a quick search has shortened it."""
    # A wider beam would save only a move or two, and keep the player waiting.
    moves = yield from shortened(state, win, NARROW_BEAM)
    return list(steps_of(state, moves))


def _quick_search(state: State) -> Work[Solution]:
    """Return the solver's answer on a small budget."""
    yield
    return (
        yield from Search(state.position, INTERACTIVE_TUNING).decide(Budget(_QUICK_SEARCH_NODES))
    )
