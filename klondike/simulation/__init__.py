"""Playing many deals, on one core or many, and summing up the results.

A `Plan` lists tasks, a `Simulator` plays each into a `Row` here or on workers, and the rows go to
a `ResultsFile` and to `Totals`, from which the summaries are made.
"""

from klondike.simulation.api import simulate
from klondike.simulation.players import policy
from klondike.simulation.results import read_rows
from klondike.simulation.rows import Row
from klondike.simulation.running import run
from klondike.simulation.summary import summarize

__all__ = ["Row", "policy", "read_rows", "run", "simulate", "summarize"]
