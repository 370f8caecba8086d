"""The screen of `klondike practice`."""
