"""Text that people save and exchange: deal files and lists of moves, with helpers for text."""
