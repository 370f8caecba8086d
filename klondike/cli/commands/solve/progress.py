"""The line that shows how a search for the best line is going."""

from __future__ import annotations

from typing import Final

from klondike.cli.commands.solve.answer import line_figures
from klondike.cli.phrases.rules import amount
from klondike.solver import Best, BestLineSearch
from klondike.values.rules import Rules

_SECONDS_BETWEEN_REPORTS: Final = 0.25


def search_with_progress(search: BestLineSearch, best: Best, rules: Rules) -> None:
    """Run a search to its end, and meanwhile show its best line so far on standard error."""
    from tqdm import tqdm

    with tqdm(
        bar_format="{desc}",
        delay=_SECONDS_BETWEEN_REPORTS,
        mininterval=_SECONDS_BETWEEN_REPORTS,
        miniters=1,
        dynamic_ncols=True,
        leave=False,
    ) as status:
        for _ in search.find(best):
            # A report replays the line on the engine, so it is made only when one is due.
            is_due = status.update()
            if is_due:
                status.set_description_str(f"{_report(search, best, rules)}. Ctrl-C stops.")


def _report(search: BestLineSearch, best: Best, rules: Rules) -> str:
    """Return the figures of the best line so far, and any bound that has been proved."""
    solution = search.so_far()
    if not solution.moves:
        return "Looking for a first line"
    report = f"So far: {line_figures(solution, rules)}"
    if best == "moves" and search.lower_bound is not None:
        report += f"; none is under length {search.lower_bound}"
    elif search.upper_bound is not None:
        report += f"; none scores over {amount(search.upper_bound, rules)}"
    return report
