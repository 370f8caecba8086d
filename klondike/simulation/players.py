"""From a policy's name to something that can be sent to a worker and play there.

A name is built in, or is a user's ``file.py:name``, ``package.module:name`` or ``exec:COMMAND``.
Any may have a label, and a function or class arguments: ``deep=mine.py:play(depth=3)``.
"""

from __future__ import annotations

import ast
import inspect
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeAlias, cast

from attrs import evolve, frozen

from klondike.errors import SimulationError
from klondike.policies.expert import DEFAULT_EFFORT, Expert
from klondike.policies.greedy import greedy
from klondike.policies.policy import Policy, PolicyOrClass, play_at_random
from klondike.simulation.bots import Bot, find_bot
from klondike.simulation.checksums import callable_checksum, checksum_words
from klondike.simulation.policy_files import PolicyFile, find_policy_file
from klondike.solver import MOST_UNKNOWN

DEFAULT_POLICY: Final = "greedy"
#: The one name that is not a Policy: it sees every card, so no view would serve it.
SOLVER: Final = "solver"
_EXPERT: Final = "expert"
_EXEC: Final = "exec"
_SIMPLE: Final[dict[str, Policy]] = {"random": play_at_random, "greedy": greedy}
_BUILT_IN: Final = (*_SIMPLE, _EXPERT, SOLVER)
_LONGEST_LABEL: Final = 100
#: A row holds a policy's text, and must stay well within a results file's longest line.
_LONGEST_TEXT: Final = 4000
_WITH_ARGUMENTS: Final = re.compile(r"(.*?:[\w.]+) *(\([^/\\]*|\(.*\))")

#: Policies, or labels with their policies.
Policies: TypeAlias = Iterable[str | PolicyOrClass] | Mapping[str, str | PolicyOrClass]


@frozen
class Player:
    """A policy under the name that its rows carry."""

    name: str
    #: Gives the policy for one game. The solver has none.
    start: Callable[[], Policy] | None
    uses_solver: bool = False
    is_users: bool = False
    #: What decides its play besides its name, for the rows' settings.
    setting: str = ""
    #: Whether it is shown the state in place of the view.
    peeking: bool = False
    bot: Bot | None = None
    source: PolicyFile | None = None
    #: How it was asked for, less any label.
    text: str = ""
    #: If the name is a label, what that stands for.
    labelled: str = ""


def players_for(policies: Policies) -> tuple[Player, ...]:
    # A policy may change the current folder as it loads.
    here = Path.cwd()
    pairs = policies.items() if isinstance(policies, Mapping) else map(_split, policies)
    players = tuple(_player(label, policy, here) for label, policy in pairs)
    names = [player.name for player in players]
    if not names:
        raise SimulationError("name at least one policy")
    for name in names:
        if names.count(name) > 1:
            raise SimulationError(f"two policies are named {name}: give each its own label")
    return players


def policy(name: str) -> Policy:
    """A built-in fair policy, by its name on the command line. It is new, for one game."""
    if str(name).partition(":")[0] == _EXPERT:
        return Expert(_effort_in(str(name)))
    if str(name) not in _SIMPLE:
        raise SimulationError(
            f"no fair policy is named {name!r:.40}: choose {', '.join(_SIMPLE)} or {_EXPERT}"
        )
    return _SIMPLE[name]


def _split(policy: str | PolicyOrClass) -> tuple[str | None, str | PolicyOrClass]:
    """Any label, and the policy. The label ends at the last = before any colon."""
    if not isinstance(policy, str):
        return None, policy
    head = policy.partition(":")[0] if ":" in policy else re.sub(r"\([^(]*\)$", "", policy)
    label, *parts = head.split("=")
    # An = may also be in a file's name, as in lr=0.1/mine.py.
    if not parts or _is_file(head):
        return None, policy
    while len(parts) > 1 and not _is_file("=".join(parts)):
        label += f"={parts.pop(0)}"
    return label.strip(), policy[len(label) + 1 :].strip()


def _is_file(name: str) -> bool:
    return os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113 - any name is safe


def _player(label: object, policy: str | PolicyOrClass, here: Path) -> Player:
    if isinstance(policy, str) and len(policy) > _LONGEST_TEXT:
        raise SimulationError(f"a policy's text is at most {_LONGEST_TEXT:,} characters")
    if label is not None and not (
        isinstance(label, str)
        and label.isprintable()
        and 0 < len(label) == len(label.strip()) <= _LONGEST_LABEL
    ):
        raise SimulationError(
            f"a label is 1 to {_LONGEST_LABEL} printable characters with no space at either end, "
            f"not {label!r:.40}"
        )
    player = _named(policy, here) if isinstance(policy, str) else _given(policy)
    if label in (None, player.name):
        return evolve(player, text=player.name, labelled="")
    labelled = player.labelled or player.name.strip()
    return evolve(player, name=str(label), text=player.name, labelled=labelled)


def _named(name: str, here: Path) -> Player:
    if name.partition("(")[0] in _BUILT_IN and name.endswith(")"):
        raise SimulationError(
            f"only your own policy takes arguments, not {name!r:.40}: an effort is {_EXPERT}:EFFORT"
        )
    if name == SOLVER:
        return Player(name, None, uses_solver=True, peeking=True)
    if name in _SIMPLE:
        return Player(name, partial(_instance, _SIMPLE[name]))
    first, colon, rest = name.partition(":")
    # "expert:play" is a function in the user's own module named expert.
    if first == _EXPERT and not rest.partition("(")[0].isidentifier():
        # The default depends on whether the solver is compiled, so no worker may use its own.
        effort = _effort_in(name)
        setting = f"effort={effort} endgames={MOST_UNKNOWN}"
        return Player(name, partial(Expert, effort), uses_solver=True, setting=setting)
    if not colon and not name.endswith(".py"):
        raise SimulationError(
            f"no policy is named {name!r:.40}: choose {', '.join(_SIMPLE)}, {_EXPERT} or "
            f"{SOLVER}, or your own as file.py:name, module:name or {_EXEC}:COMMAND"
        )
    if not name.isprintable():
        raise SimulationError(f"the policy name {name!r} has a character that cannot be printed")
    if first == _EXEC and not (rest.isidentifier() and (here / f"{_EXEC}.py").exists()):
        return _bot_player(name, find_bot(rest, here))
    call = _WITH_ARGUMENTS.fullmatch(name)
    place, arguments = (call[1], _arguments(call[2])) if call else (name, {})
    return _file_player(name, find_policy_file(place, here), arguments)


def _arguments(text: str) -> dict[str, ast.expr]:
    """The keywords and literals of text such as ``(depth=3)``. Nothing in it is ever run."""
    with (
        suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        match ast.parse(f"f{text}", mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                for keyword in keywords:
                    ast.literal_eval(keyword.value)
                arguments = {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
                if len(arguments) == len(keywords):
                    return arguments
    raise SimulationError(
        f"arguments are keywords, each with a literal, as in (depth=3, mode='a'), not {text:.60}"
    )


def _bot_player(name: str, bot: Bot) -> Player:
    return Player(name, partial(_instance, bot), is_users=True, setting=bot.checksums(), bot=bot)


def _file_player(name: str, source: PolicyFile, literals: dict[str, ast.expr]) -> Player:
    arguments = {keyword: ast.literal_eval(value) for keyword, value in literals.items()}
    peeking = _peeks(_check_policy(source.load(), source.name, arguments))
    # The checksum stands for the file, which may be reached by another path next time.
    call = ", ".join(f"{keyword}={ast.unparse(literals[keyword])}" for keyword in sorted(literals))
    return Player(
        name,
        partial(_instance_from, source, arguments),
        is_users=True,
        setting=source.checksums(),
        peeking=peeking,
        source=source,
        labelled=f"{source.name}({call})",
    )


def _given(policy: PolicyOrClass) -> Player:
    name = getattr(policy, "__name__", type(policy).__name__)
    start = partial(_instance, _check_policy(policy, name, {}))
    setting = checksum_words(callable_checksum(policy), {})
    return Player(name, start, is_users=True, setting=setting, peeking=_peeks(policy))


def _peeks(policy: PolicyOrClass) -> bool:
    is_wrapped = isinstance(policy, partial) and _peeks(policy.func)
    return is_wrapped or getattr(policy, "peeking", False) is True


def _effort_in(name: str) -> int:
    _, colon, effort = name.partition(":")
    if not colon:
        return DEFAULT_EFFORT
    if not (effort.isdecimal() and len(effort) < 10 and int(effort)):
        raise SimulationError(f"the expert's effort is a whole number from 1, not {effort!r:.40}")
    return int(effort)


def _instance(policy: Any) -> Policy:
    return cast(Policy, policy() if _class_of(policy) else policy)


def _class_of(policy: object) -> type | None:
    """The class, with or without arguments, that makes a new policy for each game."""
    inner = policy.func if isinstance(policy, partial) else policy
    return inner if isinstance(inner, type) else None


def _instance_from(source: PolicyFile, arguments: dict[str, Any]) -> Policy:
    policy: Any = source.load()
    # Each game has its own copy, so that a list that one game changes is new in the next.
    return _instance(partial(policy, **deepcopy(arguments)) if arguments else policy)


def _check_policy(policy: object, name: str, arguments: dict[str, Any]) -> PolicyOrClass:
    """Refuse what could not play a single game."""
    if kind := _class_of(policy):
        is_callable = any("__call__" in vars(base) for base in kind.__mro__)
        if not is_callable:
            raise SimulationError(f"the class {name} must have __call__(self, view, rng)")
        if misfit := _misfit(policy, (), arguments):
            raise SimulationError(f"the class {name} cannot be made: {misfit}")
    elif misfit := _misfit(policy, ("view", "rng"), arguments):
        wanted = ", ".join(["view", "rng", *arguments])
        raise SimulationError(f"{name} must be a function of ({wanted}), or a class: {misfit}")
    return cast(PolicyOrClass, policy)


def _misfit(function: object, given: tuple[str, ...], keywords: dict[str, Any]) -> str | None:
    """Why a call would fail, if it would."""
    if not callable(function):
        return "it cannot be called"
    try:
        inspect.signature(function).bind(*given, **keywords)
    except TypeError as error:
        return str(error)
    except ValueError:
        # Compiled functions may have no signature, so only a game can tell.
        pass
    return None
