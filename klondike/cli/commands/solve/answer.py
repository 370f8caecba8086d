"""What `solve` prints for a deal, as text or as JSON."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator
from typing import Final, NamedTuple

from klondike.advice.why import Why
from klondike.cli.commands.solve.problems import Problem
from klondike.cli.phrases.moves import move_in_brief
from klondike.cli.phrases.rules import amount, score_name
from klondike.cli.streams import is_terminal
from klondike.engine.decide import decide
from klondike.formats import movelist
from klondike.formats.english import counted
from klondike.formats.files import printable
from klondike.formats.json_output import seed_json
from klondike.solver import Best, Solution
from klondike.values.rules import Rules, rule_fields

_SUPERLATIVES: Final = {"moves": "shortest", "score": "highest", "home": "most cards"}
_WIDTH: Final = 80


class Answer(NamedTuple):
    """The solver's findings on one problem."""

    problem: Problem
    solution: Solution
    best: Best | None
    asked_why: bool
    #: The reason that the deal is lost, if one was asked for and proved.
    why: Why | None

    def as_json(self) -> dict[str, object]:
        """Return the object that --json prints."""
        problem, solution = self.problem, self.solution
        fields: dict[str, object] = {
            "deal": problem.source,
            **problem.place,
            "seed": seed_json(problem.state.seed),
            **rule_fields(problem.state.rules),
            "verdict": solution.verdict,
            "moves": solution.moves,
            "nodes": solution.nodes,
            "seconds": round(solution.seconds, 6),
            "length": solution.length,
            "score": solution.score,
            "cards_home": solution.cards_home,
            "optimal": solution.optimal,
        }
        if solution.each_move is not None:
            fields["each_move"] = solution.each_move
        if self.asked_why:
            fields["why"] = self.why.as_json() if self.why else None
        return fields

    def as_text(self) -> str:
        """Return the answer as text for `play` to read: the moves, with all else in comments."""
        heading = "; ".join(self._heading_parts())
        reason = self._reason()
        if reason and is_terminal(sys.stdout):
            comment = textwrap.fill(reason, _WIDTH, initial_indent="# ", subsequent_indent="# ")
            heading += f"\n{comment}"
        elif reason:
            # The output may be piped into `play`, which reads the deal's rules from a comment, as
            # far as the verdict. The reason may name other rules, so it follows on the same line.
            heading += f"; {reason}"
        lines = [heading, movelist.wrapped(self.solution.moves), *self._each_move_lines()]
        return "\n".join(filter(None, lines))

    def _heading_parts(self) -> Iterator[str]:
        """Yield the parts of the first line.

        The deal and its rules come before the verdict, since that is where `play` stops reading.
        """
        rules, solution = self.problem.state.rules, self.solution
        verdict = {
            "winnable": f"winnable in {counted(len(solution.moves), 'move')}",
            "unwinnable": "unwinnable",
            "unknown": "unknown, out of budget",
        }[solution.verdict]
        yield f"# {self._deal_name()} {rules}: {verdict} ({solution.seconds:.2f} s)"
        if solution.moves or solution.optimal:
            yield line_figures(solution, rules)
            if self.best is not None:
                yield f"{_SUPERLATIVES[self.best]} {'possible' if solution.optimal else 'found'}"
        if self.problem.next_card is not None:
            yield f"next stock card {self.problem.next_card}"

    def _deal_name(self) -> str:
        """Return the deal's seed or file, with its place in a file of several."""
        source, state, place, _ = self.problem
        name = printable(source) if state.seed is None else f"seed {state.seed}"
        if place:
            name += f" deal {place['number']} (line {place['line']})"
        return name

    def _reason(self) -> str:
        """Return why the deal is lost, or "" if it is not lost or no reason was asked for."""
        if not self.asked_why or self.solution.verdict != "unwinnable":
            return ""
        return self.why.text if self.why else "The budget ran out before a reason was proved."

    def _each_move_lines(self) -> Iterator[str]:
        """Yield a comment with the verdict after each legal move, if those were asked for."""
        for move, verdict in (self.solution.each_move or {}).items():
            yield f"#   {move:3}  {verdict:10}  {move_in_brief(decide(self.problem.state, move))}"


def line_figures(solution: Solution, rules: Rules) -> str:
    """Return words such as "length 96, score 725". A line that does not win adds its cards home."""
    figures = f"length {solution.length}, {score_name(rules)} {amount(solution.score, rules)}"
    if solution.verdict == "winnable":
        return figures
    return f"{counted(solution.cards_home, 'card')} home, {figures}"
