"""Lessons in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from klondike.advice.mistakes import Mistake


def lesson_title(name: str) -> str:
    """Return a lesson's name as a title, such as "Stock order" for "stock-order"."""
    return name.replace("-", " ").capitalize()


def lesson_in_words(mistake: Mistake) -> str:
    """Return a mistake's lesson after its title, or "" if it has none."""
    return f"{lesson_title(mistake.lesson)}: {mistake.text}" if mistake.lesson else ""
