"""`klondike report`, which sums up the results files of simulations."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

import click

from klondike.cli.commands.simulate.printing import (
    baseline_option,
    print_summaries,
    require_baseline,
)
from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.simulation.results import rows_in
from klondike.simulation.summary import PICTURE_ENDINGS, labels_in, summarize


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@baseline_option
@click.option("--json", "as_json", is_flag=True, help="Print each summary as a line of JSON.")
@click.option(
    "--plot",
    "picture",
    metavar="PICTURE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the win rates, paired gains and kinds of loss in this .png, .svg or .pdf file.",
)
def report(
    files: tuple[str, ...], baseline: str | None, as_json: bool, picture: Path | None
) -> None:
    """Sum up the results files of simulations, paired across files."""
    if picture:
        if picture.suffix.lower() not in PICTURE_ENDINGS:
            raise click.BadParameter(
                "its name must end in .png, .svg or .pdf", param_hint="'--plot'"
            )
        # The plotting library is optional. If it is missing, this fails before any file is read.
        from klondike.simulation.pictures import plot
    summaries = summarize(chain.from_iterable(map(rows_in, files)))
    if not summaries:
        raise SimulationError(f"there are no rows in {' or '.join(map(printable, files))}")
    require_baseline(baseline, labels_in(summaries))
    if picture:
        plot(summaries, picture, baseline)
    print_summaries(summaries, baseline, as_json=as_json)
