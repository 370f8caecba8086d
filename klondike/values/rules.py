"""The rules that a game is played by: one value, with its scoring, validator and parser."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple, TypeAlias, TypedDict, cast

from attrs import evolve, field, fields_dict, frozen

from klondike.errors import DealError
from klondike.values.numbers import whole


class Points(NamedTuple):
    """What each thing that can happen is worth. They add up: waste to home earns two of them."""

    start: int = 0
    home: int = 0
    turn_up: int = 0
    off_waste: int = 0
    pull_back: int = 0
    recycle: int = 0


STANDARD: Final = "standard"
VEGAS: Final = "vegas"
SCORINGS: Final = {
    STANDARD: Points(home=10, turn_up=5, off_waste=5, pull_back=-15, recycle=-20),
    VEGAS: Points(start=-52, home=5, pull_back=-5),
}


MAX_DRAW: Final = 24
MAX_PASSES: Final = 10**9
UNLIMITED: Final = "unlimited"
# None is taken: it asks for no limit, even under Vegas.
_USUAL_PASSES: Final[Any] = object()

#: Some of the rules by name, to be laid over others.
Changes: TypeAlias = Mapping[str, Any]


class RuleKeywords(TypedDict, total=False):
    """How the public calls are given rules: whole, or one by one. A keyword overrides `rules`."""

    rules: Rules | None
    draw: int
    passes: int | str | None
    scoring: str
    pull_back: bool


def _draw(value: int) -> int:
    if (draw := whole(value)) is None or not 1 <= draw <= MAX_DRAW:
        raise DealError(f"draw must be a whole number from 1 to {MAX_DRAW}, not {value!r:.24}")
    return draw


def _passes(value: int | str | None) -> int | None:
    if value is _USUAL_PASSES:
        return cast(None, value)  # settled once the other rules are known
    if value is None or (isinstance(value, str) and value == UNLIMITED):
        return None
    if (passes := whole(value)) is None or not 1 <= passes <= MAX_PASSES:
        raise DealError(
            f"passes must be a whole number from 1 to 10^9, or {UNLIMITED}, not {value!r:.24}"
        )
    return passes


def _scoring(value: str) -> str:
    if not isinstance(value, str) or value not in SCORINGS:
        raise DealError(f"scoring must be {' or '.join(SCORINGS)}, not {value!r:.24}")
    return str(value)


def _pull_back(value: bool) -> bool:
    if value not in (True, False):
        raise DealError(f"pull_back must be true or false, not {value!r:.24}")
    return bool(value)


def _usual_passes(scoring: str, draw: int) -> int | None:
    """Return the limit on passes that a game has when none is given."""
    if scoring != VEGAS:
        return None
    return 1 if draw == 1 else 3


@frozen(cache_hash=True)
class Rules:
    """How a game is played. A bad value raises KlondikeError.

    `passes` is None for no limit, which is the default except under Vegas.
    """

    draw: int = field(default=1, converter=_draw)
    passes: int | None = field(default=_USUAL_PASSES, converter=_passes)
    scoring: str = field(default=STANDARD, converter=_scoring)
    pull_back: bool = field(default=True, converter=_pull_back)

    def __attrs_post_init__(self) -> None:
        if self.passes is _USUAL_PASSES:
            object.__setattr__(self, "passes", _usual_passes(self.scoring, self.draw))

    @property
    def points(self) -> Points:
        return SCORINGS[self.scoring]

    def __str__(self) -> str:
        """As in a heading: `draw 3 passes 3 scoring vegas no-pull-back`."""
        return " ".join(word for rule in rule_fields(self).items() for word in rule_words(*rule))


DEFAULT_RULES: Final = Rules()
RULE_NAMES: Final = tuple(fields_dict(Rules))

SWITCHES: Final = [name for name in RULE_NAMES if type(getattr(DEFAULT_RULES, name)) is bool]
_NAMES_RUN_TOGETHER: Final = {name.replace("_", ""): name for name in RULE_NAMES}
_NUMERALS: Final = "one two three four five six seven eight nine ten eleven twelve thirteen"
_SPELLED: Final[dict[str, object]] = {
    **{word: number for number, word in enumerate(_NUMERALS.split(), 1)},
    UNLIMITED: None,
    "true": True,
    "yes": True,
    "false": False,
    "no": False,
}
_NUMBER: Final = re.compile(r"(-?[0-9]{1,20})(?:\.0)?")


def changed(rules: Rules, changes: Changes) -> Rules:
    """Return `rules` with some of them replaced.

    If `rules` has the usual limit on passes and the result is Vegas, then the result has the usual
    limit for its own draw, unless passes are given too.
    """
    if not changes:
        return rules
    changes = dict(changes)
    if (given := changes.pop("rules", None)) is not None:
        if not isinstance(given, Rules):
            raise DealError(f"rules must be a Rules, such as Rules(draw=3), not {given!r:.24}")
        rules = given
    for name in changes.keys() - RULE_NAMES:
        raise DealError(f"{name!r:.24} is not a rule: the rules are {', '.join(RULE_NAMES)}")
    if not changes:
        return rules
    has_usual_limit = rules.passes == _usual_passes(rules.scoring, rules.draw)
    if has_usual_limit and changes.get("scoring", rules.scoring) == VEGAS:
        changes.setdefault("passes", _USUAL_PASSES)
    return evolve(rules, **changes)


def rules_from(changes: Changes) -> Rules:
    """The default rules, but for those given."""
    return changed(DEFAULT_RULES, changes)


def rule_fields(rules: Rules) -> dict[str, Any]:
    """The draw, and each rule that is not the default. `rules_from` reads them back."""
    fields = {name: getattr(rules, name) for name in RULE_NAMES}
    # Left out under Vegas, passes would mean its own limit.
    always = ("draw", "passes") if rules.scoring == VEGAS else ("draw",)
    return {
        name: value
        for name, value in fields.items()
        if name in always or value != getattr(DEFAULT_RULES, name)
    }


def rule_words(name: str, value: object) -> list[str]:
    """One rule as in a heading. With two dashes before them, the words are its flag."""
    name = name.replace("_", "-")
    if isinstance(value, bool):
        return [name if value else f"no-{name}"]
    return [name, UNLIMITED if value is None else str(value)]


def rule_named(word: str) -> str:
    """A rule's own name for a word such as "Pull-Back" or "pullback". Any other stays as it is."""
    return _NAMES_RUN_TOGETHER.get(re.sub("[-_ ]", "", word.lower()), word)


def parse_rule(name: str, value: object) -> Any:
    """One rule's value, as a person or another tool may write it: 3, "3", 3.0 or "three"."""
    if isinstance(value, str | float):
        text = str(value).strip().lower()
        number = _NUMBER.fullmatch(text)
        value = int(number[1]) if number else _SPELLED.get(text, text)
    return getattr(Rules(**{name: value}), name)  # type: ignore[arg-type]


def parse_rules(words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The rules that some words name, as `str(rules)` does, and the words that are left over."""
    found: dict[str, Any] = {}
    others = []
    remaining = iter(words)
    for word in remaining:
        name = word.lower().lstrip("-").replace("-", "_")
        if (switch := name.removeprefix("no_")) in SWITCHES:
            name, value = switch, switch == name
        elif name in RULE_NAMES:
            value = parse_rule(name, next(remaining, ""))
        else:
            others.append(word)
            continue
        if found.setdefault(name, value) != value:
            first, second = (" ".join(rule_words(name, each)) for each in (found[name], value))
            raise DealError(f"both {first} and {second} are given")
    return found, others
