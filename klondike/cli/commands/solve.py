"""`klondike solve`: its options, its progress line, and its answer as text and as JSON."""

from __future__ import annotations

import json
import math
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeAlias, get_args

import click

from klondike.advice.why import Why, explain
from klondike.cli.arguments import resolve_deals
from klondike.cli.options import SeedType, allow_one, dir_option, rule_options
from klondike.cli.render.words import amount, counted, gist, score_name
from klondike.cli.streams import (
    INTERRUPTED,
    is_terminal,
    mention_slow_solver,
    reader_has_left,
    tell,
)
from klondike.engine.decide import decide
from klondike.engine.game import Game, replayed
from klondike.errors import DealError
from klondike.formats import movelist
from klondike.formats.deals import Deal
from klondike.formats.files import printable
from klondike.formats.json_output import seed_json
from klondike.saves import Library, Recorder, check_replaceable
from klondike.saves.sources import DealFile
from klondike.solver import (
    Best,
    BestLineSearch,
    Budget,
    Search,
    Solution,
    finish,
    with_each_move,
)
from klondike.values.cards import Card
from klondike.values.rules import Changes, Rules, rule_fields
from klondike.values.state import State

#: The argument that a deal came from and, in a file of several, its number and line.
Label: TypeAlias = dict[str, Any]
#: How many deals an argument has, and the deals.
_Deals: TypeAlias = tuple[int, Iterable[Deal]]

_RANGE: Final = re.compile(r"\s*[0-9]+-[0-9]+\s*")
_SUPERLATIVES: Final = {"moves": "shortest", "score": "highest", "home": "most cards"}
_SECONDS_BETWEEN_REPORTS: Final = 0.25
_WIDTH: Final = 80


@click.command()
@click.argument("sources", metavar="DEAL...", nargs=-1)
@click.option("--seed", "seeds", type=SeedType(), multiple=True, help="A seed, as one more DEAL.")
@rule_options
@click.option(
    "--best",
    type=click.Choice(get_args(Best)),
    help="Search until the line is proved to have the shortest length (moves), the highest score "
    "or the most cards home. A budget or Ctrl-C gives the best so far.",
)
@click.option("--quick", is_flag=True, help="Give the first win found, however long.")
@click.option("--each-move", is_flag=True, help="Give a verdict for each legal move too.")
@click.option(
    "--why",
    is_flag=True,
    help="Say why a lost deal is lost: which card can never move. This shows hidden cards.",
)
@click.option(
    "--max-nodes", type=click.IntRange(min=1), metavar="N", help="Give up after N positions."
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="S",
    help="Give up on a deal after S seconds.",
)
@click.option(
    "--save",
    "save_to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the line as a game, for replay. A game that it replaces is kept with your others.",
)
@dir_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each deal.")
def solve(
    sources: tuple[str, ...],
    seeds: tuple[int, ...],
    changes: Changes,
    best: Best | None,
    quick: bool,
    each_move: bool,
    why: bool,
    max_nodes: int | None,
    timeout: float | None,
    save_to: Path | None,
    folder: Path | None,
    as_json: bool,
) -> int:
    """Find out whether deals can be won, and give a short win.

    DEAL is a seed, a range such as 1-100, greenfelt:N, a saved game (from its current position and
    score), a file of one deal or several, or - for standard input. The solver sees every card. A
    line's length is its moves less its turns of the waste. The moves can be piped into play:

    \b
      klondike solve 42 | klondike play
    """
    sources += tuple(map(str, seeds))
    if not sources:
        raise click.UsageError("give a DEAL (a seed or a file) or --seed")
    if timeout is not None and not math.isfinite(timeout):
        raise click.UsageError(f"--timeout takes a number of seconds, not {timeout}")
    allow_one(best=best is not None, quick=quick)
    # Every argument is read first, so that a bad one is not found after a long search.
    arguments = [(source, _read(source, changes)) for source in sources]
    if save_to:
        _check_save(save_to, sources[0], sum(count for _, (count, _) in arguments))
    mention_slow_solver()
    for label, state, next_card in _starts(arguments):
        budget = Budget(max_nodes, timeout)
        if quick:
            solution, interrupted = finish(Search(state).decide(budget)), False
        else:
            solution, interrupted = _run(BestLineSearch(state, budget), best, state.rules)
        if each_move and not interrupted:
            solution = with_each_move(state, solution, max_nodes, timeout)
        reason = None
        if why and solution.verdict == "unwinnable" and not interrupted:
            reason = finish(explain(state, budget.max_nodes, timeout))
        answer = Answer(label, state, next_card, solution, best, why, reason)
        click.echo(json.dumps(answer.as_json()) if as_json else answer.as_text())
        if save_to:
            _save(state, solution, save_to, folder)
        if interrupted:
            return INTERRUPTED
        if reader_has_left():
            break
    return 0


def _read(text: str, changes: Changes) -> _Deals:
    if not _RANGE.fullmatch(text) or os.path.lexists(text):
        deals = resolve_deals(text, changes)
        return len(deals), deals
    from klondike.simulation.seeds import parse_seeds

    try:
        seeds = parse_seeds(text)
    except DealError as error:
        raise click.UsageError(str(error)) from None
    return seeds.count, (deal for seed in seeds for deal in resolve_deals(str(seed), changes))


def _starts(arguments: list[tuple[str, _Deals]]) -> Iterator[tuple[Label, State, Card | None]]:
    for text, (count, deals) in arguments:
        is_file = isinstance(deals, DealFile)
        for deal in deals:
            place = {"number": deal.number, "line": deal.line} if is_file and count > 1 else {}
            state = Game.from_position(deal.position, seed=deal.seed).state
            if deal.score is not None:
                state = replace(state, score=deal.score)
            is_typed = is_file and deal.score is None
            yield (
                {"deal": text, **place},
                state,
                state.stock[0] if is_typed and state.stock else None,
            )


def _run(search: BestLineSearch, best: Best | None, rules: Rules) -> tuple[Solution, bool]:
    """The best line found, and whether Ctrl-C cut a search for the `best` short."""
    try:
        if best is not None and is_terminal(sys.stderr):
            _run_with_progress(search, best, rules)
            return search.so_far(), False
        return finish(search.find(best)), False
    except KeyboardInterrupt:
        if best is None:
            raise
        return search.so_far(), True


def _run_with_progress(search: BestLineSearch, best: Best, rules: Rules) -> None:
    from tqdm import tqdm

    with tqdm(
        bar_format="{desc}",
        delay=_SECONDS_BETWEEN_REPORTS,
        mininterval=_SECONDS_BETWEEN_REPORTS,
        miniters=1,
        dynamic_ncols=True,
        leave=False,
    ) as line:
        for _ in search.find(best):
            # A report replays the line on the engine, so it is made only when one is due.
            if line.update():
                line.set_description_str(f"{_progress(search, best, rules)}. Ctrl-C stops.")


def _progress(search: BestLineSearch, best: Best, rules: Rules) -> str:
    solution = search.so_far()
    if not solution.moves:
        return "Looking for a first line"
    bound = ""
    if best == "moves" and search.lower_bound is not None:
        bound = f"; none is under length {search.lower_bound}"
    elif search.upper_bound is not None:
        bound = f"; none scores over {amount(search.upper_bound, rules)}"
    return f"So far: {_figures(solution, rules)}{bound}"


class Answer(NamedTuple):
    label: Label
    state: State
    #: Of a typed deal, whose author can then see from which end its stock was read.
    next_card: Card | None
    solution: Solution
    best: Best | None
    asked_why: bool
    why: Why | None

    def as_json(self) -> dict[str, object]:
        solution = self.solution
        return {
            **self.label,
            "seed": seed_json(self.state.seed),
            **rule_fields(self.state.rules),
            "verdict": solution.verdict,
            "moves": solution.moves,
            "nodes": solution.nodes,
            "seconds": round(solution.seconds, 6),
            "length": solution.length,
            "score": solution.score,
            "cards_home": solution.cards_home,
            "optimal": solution.optimal,
            **({} if self.solution.each_move is None else {"each_move": self.solution.each_move}),
            **({"why": self.why and self.why.as_json()} if self.asked_why else {}),
        }

    def as_text(self) -> str:
        """All but the moves is in comments, so that `play` can read the whole of it."""
        heading, why = "; ".join(self._heading()), self._why()
        if why and is_terminal(sys.stdout):
            heading += "\n" + textwrap.fill(
                why, _WIDTH, initial_indent="# ", subsequent_indent="# "
            )
        elif why:
            # It may name other rules, which in a comment of their own would be read as the deal's.
            heading += f"; {why}"
        lines = [heading, movelist.wrapped(self.solution.moves), *self._each_move()]
        return "\n".join(filter(None, lines))

    def _heading(self) -> Iterator[str]:
        """A reader takes the deal and the rules from before the verdict, and skips the rest."""
        label, state, solution = self.label, self.state, self.solution
        name = printable(label["deal"]) if state.seed is None else f"seed {state.seed}"
        if "number" in label:
            name += f" deal {label['number']} (line {label['line']})"
        verdict = {
            "winnable": f"winnable in {counted(len(solution.moves), 'move')}",
            "unwinnable": "unwinnable",
            "unknown": "unknown, out of budget",
        }[solution.verdict]
        yield f"# {name} {state.rules}: {verdict} ({solution.seconds:.2f} s)"
        if solution.moves or solution.optimal:
            yield _figures(solution, state.rules)
            if self.best is not None:
                yield f"{_SUPERLATIVES[self.best]} {'possible' if solution.optimal else 'found'}"
        if self.next_card is not None:
            yield f"next stock card {self.next_card}"

    def _why(self) -> str:
        if not self.asked_why or self.solution.verdict != "unwinnable":
            return ""
        return self.why.text if self.why else "The budget ran out before a reason was proved."

    def _each_move(self) -> Iterator[str]:
        for move, verdict in (self.solution.each_move or {}).items():
            yield f"#   {move:3}  {verdict:10}  {gist(decide(self.state, move))}"


def _figures(solution: Solution, rules: Rules) -> str:
    figures = f"length {solution.length}, {score_name(rules)} {amount(solution.score, rules)}"
    if solution.verdict == "winnable":
        return figures
    return f"{counted(solution.cards_home, 'card')} home, {figures}"


def _check_save(path: Path, text: str, count: int) -> None:
    if count > 1:
        raise click.UsageError(f"--save takes one deal, not {count:,}")
    check_replaceable(path)
    source = Path(text)
    if path.exists() and source.exists() and path.samefile(source):
        raise click.UsageError("--save would replace the game being solved: name another file")


def _save(start: State, solution: Solution, path: Path, folder: Path | None) -> None:
    if solution.verdict != "winnable" and not solution.moves:
        tell("no win was found, so nothing was saved")
        return
    game = replayed(start, solution.moves, start.seed)
    recorder = Recorder(path, policy="solver")
    # The games folder is needed only to keep a game that is replaced, and there may be none.
    kept = Library(folder).keep_displaced(path, game) if path.exists() else None
    recorder.write(game)
    if kept:
        tell(f"the game that was in {printable(path)} is now in {printable(kept)}")
