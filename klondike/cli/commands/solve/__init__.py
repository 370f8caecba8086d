"""`klondike solve`: its options, the deals that it reads, its progress line and its answer."""

from klondike.cli.commands.solve.command import solve

__all__ = ["solve"]
