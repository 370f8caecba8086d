"""Finding the one numeric argument in which a study's policies differ, for the x-axis of a plot."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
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
    recorded = {label: _recorded_call(label, text) for label, text in settings.items()}
    in_labels = {label: _call_in_label(label) for label in settings}
    return _only_difference(recorded) or _only_difference(in_labels)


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
    terms = {}
    for word in text.split():
        key, _, value = word.partition("=")
        terms[key] = value
    if "effort" in terms:
        return _Call(("expert",), {"effort": terms["effort"]})
    # Behind a label, a policy is recorded as "play(depth=3)", and a checksum stands for its file.
    # The pattern expects "FILE:" before that, so it is given an empty file name.
    call = WITH_ARGUMENTS.fullmatch(f":{behind_label}" if behind_label else label)
    if call is None:
        return _Call((label,), {})
    try:
        literals = parse_arguments(call["arguments"])
    except SimulationError:
        return _Call((label,), {})
    function = call["policy"].rpartition(":")[2]
    arguments = {keyword: ast.unparse(literal) for keyword, literal in literals.items()}
    return _Call((function, terms.get("code", "")), arguments)


def _call_in_label(label: str) -> _Call:
    """Return the one argument of a label such as "depth=3"."""
    keyword, _, value = label.partition("=")
    return _Call((keyword,), {keyword: value} if keyword.isidentifier() else {})
