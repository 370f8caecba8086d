"""Remarks on standard error, where they stay out of a command's results."""

import click


def tell(message: str) -> None:
    click.echo(f"klondike: {message}", err=True)


def mention_slow_solver() -> None:
    from klondike.solver import COMPILED

    if not COMPILED:
        tell("the solver is interpreted, and so slow: install again with a C compiler at hand")
