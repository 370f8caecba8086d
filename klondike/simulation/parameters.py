"""Finding the one numeric argument in which a study's policies differ, for the x-axis of a plot."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from klondike.errors import SimulationError
from klondike.simulation.players import WITH_ARGUMENTS, parse_arguments
from klondike.simulation.rows import POLICY_MARKER

#: This matches a number as Python writes it. Its digits are limited so that it fits a float.
_NUMBER: Final = re.compile(r"[-+]?\d{1,20}(\.\d+)?(e[-+]?\d{1,2})?")


class Parameter(NamedTuple):
    """An argument's name, and its value for each policy."""

    name: str
    values: dict[str, float]


class _Call(NamedTuple):
    """A policy, as the words that identify its code and the text of each of its arguments."""

    code: tuple[str, ...]
    arguments: dict[str, str]


def varied_parameter(settings: Mapping[str, str]) -> Parameter | None:
    """Return the one numeric argument in which the policies differ, or None if there is none.

    `settings` holds what each policy's rows record. Rows do not record the arguments of a function
    that was passed in Python, so labels such as "depth=3" are also taken for arguments.
    """
    readers: list[Callable[[str, str], _Call]] = [_recorded_call, _call_in_label]
    for read in readers:
        if parameter := _only_difference(
            {name: read(name, text) for name, text in settings.items()}
        ):
            return parameter
    return None


def _only_difference(calls: dict[str, _Call]) -> Parameter | None:
    """Return the argument in which some calls differ, if it is a different number in each."""
    if len({call.code for call in calls.values()}) != 1:
        return None
    keywords = {keyword for call in calls.values() for keyword in call.arguments}
    varied = [
        keyword
        for keyword in keywords
        if len({call.arguments.get(keyword) for call in calls.values()}) > 1
    ]
    if len(varied) != 1:
        return None
    (keyword,) = varied
    texts = {name: call.arguments.get(keyword, "") for name, call in calls.items()}
    if not all(map(_NUMBER.fullmatch, texts.values())):
        return None
    values = {name: float(text) for name, text in texts.items()}
    return Parameter(keyword, values) if len(set(values.values())) == len(values) else None


def _recorded_call(label: str, settings: str) -> _Call:
    """Return the call that a policy's label and settings record."""
    text, _, behind_label = settings.partition(POLICY_MARKER)
    words = dict(word.partition("=")[::2] for word in text.split())
    if "effort" in words:
        return _Call(("expert",), {"effort": words["effort"]})
    # Behind a label, a policy is recorded without its file, for which the checksum stands.
    call = WITH_ARGUMENTS.fullmatch(f":{behind_label}" if behind_label else label)
    if call is None:
        return _Call((label,), {})
    try:
        literals = parse_arguments(call["arguments"])
    except SimulationError:
        return _Call((label,), {})
    function = call["policy"].rpartition(":")[2]
    arguments = {keyword: ast.unparse(literal) for keyword, literal in literals.items()}
    return _Call((function, words.get("code", "")), arguments)


def _call_in_label(label: str, _settings: str) -> _Call:
    """Return the one argument of a label such as "depth=3"."""
    keyword, _, value = label.partition("=")
    return _Call((keyword,), {keyword: value} if keyword.isidentifier() else {})
