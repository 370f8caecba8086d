"""The rules that a game is played by: one value, with its scoring, validator and parser."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple, TypeAlias, TypedDict, cast

from attrs import evolve, field, fields_dict, frozen

from klondike.errors import DealError
from klondike.values.numbers import whole


class Points(NamedTuple):
    """The points for each thing that can happen.

    They add up: a card that goes from the waste to home earns both `off_waste` and `home`.
    """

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
# This stands for passes that were not given. None cannot, since it asks for no limit.
_USUAL_PASSES: Final[Any] = object()

#: New values for some rules, by name, such as {"draw": 3}.
Changes: TypeAlias = Mapping[str, Any]


class RuleKeywords(TypedDict, total=False):
    """The keyword arguments that set the rules in a public call such as `Game` or `solve`.

    `rules` gives a whole set, and a keyword such as `draw` overrides that one rule in it.
    """

    rules: Rules | None
    draw: int
    passes: int | str | None
    scoring: str
    pull_back: bool


def _checked_draw(value: int) -> int:
    draw = whole(value)
    if draw is None or not 1 <= draw <= MAX_DRAW:
        raise DealError(f"draw must be a whole number from 1 to {MAX_DRAW}, not {value!r:.24}")
    return draw


def _checked_passes(value: int | str | None) -> int | None:
    """Return a limit on passes as an int, or None for "unlimited". A bad one raises DealError.

    The placeholder `_USUAL_PASSES`, which means that no limit was given, is returned unchanged.
    """
    if value is _USUAL_PASSES:
        # `__attrs_post_init__` replaces it, once the other rules are known.
        return cast(None, value)
    if value is None or (isinstance(value, str) and value == UNLIMITED):
        return None
    passes = whole(value)
    if passes is None or not 1 <= passes <= MAX_PASSES:
        raise DealError(
            f"passes must be a whole number from 1 to 10^9, or {UNLIMITED}, not {value!r:.24}"
        )
    return passes


def _checked_scoring(value: str) -> str:
    if not isinstance(value, str) or value not in SCORINGS:
        raise DealError(f"scoring must be {' or '.join(SCORINGS)}, not {value!r:.24}")
    return str(value)


def _checked_pull_back(value: bool) -> bool:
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

    draw: int = field(default=1, converter=_checked_draw)
    passes: int | None = field(default=_USUAL_PASSES, converter=_checked_passes)
    scoring: str = field(default=STANDARD, converter=_checked_scoring)
    pull_back: bool = field(default=True, converter=_checked_pull_back)

    def __attrs_post_init__(self) -> None:
        if self.passes is _USUAL_PASSES:
            object.__setattr__(self, "passes", _usual_passes(self.scoring, self.draw))

    @property
    def points(self) -> Points:
        """Return the points that the scoring gives."""
        return SCORINGS[self.scoring]

    def __str__(self) -> str:
        """Return the rules as text, such as `draw 3 passes 3 scoring vegas no-pull-back`."""
        words = []
        for name, value in rule_fields(self).items():
            words += rule_words(name, value)
        return " ".join(words)


DEFAULT_RULES: Final = Rules()
RULE_NAMES: Final = tuple(fields_dict(Rules))

#: The rules that are either on or off.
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
# This matches a whole number such as "3" or "-1", or "3.0" as a spreadsheet writes it.
_NUMBER: Final = re.compile(r"(-?[0-9]{1,20})(?:\.0)?")


def changed(rules: Rules, changes: Changes) -> Rules:
    """Return `rules` with `changes` such as {"draw": 3} applied. A bad one raises DealError.

    The key "rules" replaces the whole set, before the other changes are applied.

    If the result has Vegas scoring, it gets Vegas's usual limit: one pass at draw 1, and three at a
    larger draw. That does not happen if `changes` gives the passes, or if the old limit was not the
    default for the old rules.
    """
    if not changes:
        return rules
    changes = dict(changes)
    given = changes.pop("rules", None)
    if given is not None:
        if not isinstance(given, Rules):
            raise DealError(f"rules must be a Rules, such as Rules(draw=3), not {given!r:.24}")
        rules = given
    unknown = [name for name in changes if name not in RULE_NAMES]
    if unknown:
        raise DealError(f"{unknown[0]!r:.24} is not a rule: the rules are {', '.join(RULE_NAMES)}")
    if not changes:
        return rules
    has_usual_limit = rules.passes == _usual_passes(rules.scoring, rules.draw)
    if has_usual_limit and changes.get("scoring", rules.scoring) == VEGAS:
        changes.setdefault("passes", _USUAL_PASSES)
    return evolve(rules, **changes)


def rules_from(changes: Changes) -> Rules:
    """Return the default rules with some of them replaced."""
    return changed(DEFAULT_RULES, changes)


def rule_fields(rules: Rules) -> dict[str, Any]:
    """Return, by name, the draw and each rule that differs from the default.

    Under Vegas scoring the passes are always included. `rules_from` reads the result back.
    """
    fields = {name: getattr(rules, name) for name in RULE_NAMES}
    # Under Vegas, leaving out the passes would ask for Vegas's usual limit.
    always = ("draw", "passes") if rules.scoring == VEGAS else ("draw",)
    return {
        name: value
        for name, value in fields.items()
        if name in always or value != getattr(DEFAULT_RULES, name)
    }


def rule_words(name: str, value: object) -> list[str]:
    """Return one rule as a list of words, such as ["draw", "3"] or ["no-pull-back"].

    With "--" before the first word, they are the command-line option for that rule.
    """
    name = name.replace("_", "-")
    if isinstance(value, bool):
        return [name if value else f"no-{name}"]
    return [name, UNLIMITED if value is None else str(value)]


def rule_named(word: str) -> str:
    """Return the field of Rules that `word` spells: "Pull-Back" or "pullback" gives "pull_back".

    A word that names no rule is returned unchanged.
    """
    return _NAMES_RUN_TOGETHER.get(re.sub("[-_ ]", "", word.lower()), word)


def parse_rule(name: str, value: object) -> Any:
    """Return the value of the rule `name`, which may be written as 3, "3", 3.0 or "three".

    Raise DealError if the rule does not allow that value.
    """
    if isinstance(value, str | float):
        text = str(value).strip().lower()
        number = _NUMBER.fullmatch(text)
        value = int(number[1]) if number else _SPELLED.get(text, text)
    return getattr(Rules(**{name: value}), name)  # type: ignore[arg-type]


def parse_rules(words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Pick out the rules from a list of words, and return them and the words left over.

    For example, ["seed", "7", "draw", "3"] gives ({"draw": 3}, ["seed", "7"]). A bad value, or two
    different values for one rule, raises DealError.
    """
    rules: dict[str, Any] = {}
    other_words = []
    remaining = iter(words)
    for word in remaining:
        name = word.lower().lstrip("-").replace("-", "_")
        if name.removeprefix("no_") in SWITCHES:
            value = not name.startswith("no_")
            name = name.removeprefix("no_")
        elif name in RULE_NAMES:
            value = parse_rule(name, next(remaining, ""))
        else:
            other_words.append(word)
            continue
        if name in rules and rules[name] != value:
            first = " ".join(rule_words(name, rules[name]))
            second = " ".join(rule_words(name, value))
            raise DealError(f"both {first} and {second} are given")
        rules[name] = value
    return rules, other_words
