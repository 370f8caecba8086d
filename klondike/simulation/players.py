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
#: The solver needs to see every card, so it is the one player that is not a Policy.
SOLVER: Final = "solver"
_EXPERT: Final = "expert"
_EXEC: Final = "exec"
_SIMPLE: Final[dict[str, Policy]] = {"random": play_at_random, "greedy": greedy}
_BUILT_IN: Final = (*_SIMPLE, _EXPERT, SOLVER)
_LONGEST_LABEL: Final = 100
#: A row holds a policy's text, and must stay well within a results file's longest line.
_LONGEST_TEXT: Final = 4000
#: This splits ``mine.py:play(depth=3)`` into the policy and its arguments.
WITH_ARGUMENTS: Final = re.compile(
    r"""
    (?P<policy> .*? : [\w.]+ ) [ ]*
    (?P<arguments>
        \( [^/\\]*      # The bracket may be left open, unless it is in the name of a folder.
      | \( .* \)
    )
    """,
    re.VERBOSE,
)
#: This matches the ``(depth=3)`` that ends some text.
_FINAL_BRACKETS: Final = re.compile(r"\([^(]*\)$")
_MOST_EFFORT_DIGITS: Final = 9

#: Policies, or labels with their policies.
Policies: TypeAlias = Iterable[str | PolicyOrClass] | Mapping[str, str | PolicyOrClass]


@frozen
class Player:
    """A policy under the name that its rows carry."""

    name: str
    #: A function that returns the policy for one game. It is None for the solver.
    start: Callable[[], Policy] | None
    uses_solver: bool = False
    #: Whether the policy is the user's own, and not built in.
    is_users: bool = False
    #: Its words in a row's settings, such as its effort or the checksum of its code.
    setting: str = ""
    #: Whether it is shown the state in place of the view.
    peeking: bool = False
    bot: Bot | None = None
    source: PolicyFile | None = None
    #: The text that the user named it by, without any label.
    text: str = ""
    #: If the name is a label, the policy behind it, such as "play(depth=3)".
    policy_behind_label: str = ""


def players_for(policies: Policies) -> tuple[Player, ...]:
    """Return a player for each policy, or raise SimulationError if any could not play."""
    # The current folder is noted first, because a policy's file may call `os.chdir` as it loads.
    folder = Path.cwd()
    pairs = policies.items() if isinstance(policies, Mapping) else map(split_label, policies)
    players = tuple(_player_for(label, policy, folder) for label, policy in pairs)
    names = [player.name for player in players]
    if not names:
        raise SimulationError("name at least one policy")
    for name in names:
        if names.count(name) > 1:
            raise SimulationError(f"two policies are named {name}: give each its own label")
    return players


def policy(name: str) -> Policy:
    """Return a built-in policy by its name on the command line. Use it for one game only.

    Only the fair policies, which see no hidden cards, can be named. The solver is not one of them.
    """
    if str(name).partition(":")[0] == _EXPERT:
        return Expert(_effort_in(str(name)))
    if str(name) not in _SIMPLE:
        raise SimulationError(
            f"no fair policy is named {name!r:.40}: choose {', '.join(_SIMPLE)} or {_EXPERT}"
        )
    return _SIMPLE[name]


def split_label(policy: str | PolicyOrClass) -> tuple[str | None, str | PolicyOrClass]:
    """Split ``label=policy`` into its two parts. The label is None if there is none.

    The label ends at the last = before any colon, so ``lr=0.1=mine.py:play`` has the label
    ``lr=0.1``. An = in the path of an existing file, as in ``lr=0.1/mine.py:play``, ends no label.
    """
    if not isinstance(policy, str):
        return None, policy
    # An = after the colon or in final brackets belongs to an argument, so that part is left out.
    head = policy.partition(":")[0] if ":" in policy else _FINAL_BRACKETS.sub("", policy)
    label, *parts = head.split("=")
    if not parts or _is_file(head):
        return None, policy
    # The label takes more parts until just one is left, or those that are left name a file.
    while len(parts) > 1 and not _is_file("=".join(parts)):
        label += f"={parts.pop(0)}"
    return label.strip(), policy.removeprefix(f"{label}=").strip()


def _is_file(name: str) -> bool:
    # os.path is used because Path raises for a very long name, or for an unknown user's home.
    return os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113


def _player_for(label: object, policy: str | PolicyOrClass, folder: Path) -> Player:
    """Return the player for one policy, named by its label if it has one.

    With a label, the policy's own name is kept in `Player.policy_behind_label`.
    """
    if isinstance(policy, str) and len(policy) > _LONGEST_TEXT:
        raise SimulationError(f"a policy's text is at most {_LONGEST_TEXT:,} characters")
    if label is not None and not _is_good_label(label):
        raise SimulationError(
            f"a label is 1 to {_LONGEST_LABEL} printable characters with no space at either end, "
            f"not {label!r:.40}"
        )
    player = _named_player(policy, folder) if isinstance(policy, str) else _callable_player(policy)
    if label in (None, player.name):
        return evolve(player, text=player.name, policy_behind_label="")
    policy = player.policy_behind_label or player.name.strip()
    return evolve(player, name=str(label), text=player.name, policy_behind_label=policy)


def _is_good_label(label: object) -> bool:
    if not isinstance(label, str):
        return False
    return label.isprintable() and label == label.strip() and 1 <= len(label) <= _LONGEST_LABEL


def _named_player(name: str, folder: Path) -> Player:
    """Return the player that some text names: a built-in one, a bot, or one from a file."""
    if player := _built_in_player(name):
        return player
    prefix, colon, rest = name.partition(":")
    if not colon and not name.endswith(".py"):
        raise SimulationError(
            f"no policy is named {name!r:.40}: choose {', '.join(_SIMPLE)}, {_EXPERT} or "
            f"{SOLVER}, or your own as file.py:name, module:name or {_EXEC}:COMMAND"
        )
    if not name.isprintable():
        raise SimulationError(f"the policy name {name!r} has a character that cannot be printed")
    if prefix == _EXEC:
        # "exec:play" runs the program play. But if the user has a file exec.py, it names the
        # function play in that module.
        is_own_module = rest.isidentifier() and (folder / f"{_EXEC}.py").exists()
        if not is_own_module:
            return _bot_player(name, find_bot(rest, folder))
    if call := WITH_ARGUMENTS.fullmatch(name):
        literals = parse_arguments(call["arguments"])
        return _file_player(name, find_policy_file(call["policy"], folder), literals)
    return _file_player(name, find_policy_file(name, folder), {})


def _built_in_player(name: str) -> Player | None:
    """Return the built-in player of that name, or None if there is none."""
    if name.partition("(")[0] in _BUILT_IN and name.endswith(")"):
        raise SimulationError(
            f"only your own policy takes arguments, not {name!r:.40}: an effort is {_EXPERT}:EFFORT"
        )
    if name == SOLVER:
        return Player(name, None, uses_solver=True, peeking=True)
    if name in _SIMPLE:
        return Player(name, partial(_instance, _SIMPLE[name]))
    prefix, _, rest = name.partition(":")
    # "expert:play" is a function in the user's own module named expert.
    names_function = rest.partition("(")[0].isidentifier()
    if prefix != _EXPERT or names_function:
        return None
    # The default effort depends on whether the solver is compiled, which may differ on a worker.
    # So the effort is chosen here, and sent to every worker.
    effort = _effort_in(name)
    setting = f"effort={effort} endgames={MOST_UNKNOWN}"
    return Player(name, partial(Expert, effort), uses_solver=True, setting=setting)


def parse_arguments(text: str) -> dict[str, ast.expr]:
    """Return the literal for each keyword in text such as ``(depth=3)``. Nothing in it is run."""
    with (
        suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        match ast.parse(f"function{text}", mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                for keyword in keywords:
                    ast.literal_eval(keyword.value)  # This raises unless the value is a literal.
                literals = {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
                # A repeated keyword or a ** argument makes `literals` shorter, and is refused.
                if len(literals) == len(keywords):
                    return literals
    raise SimulationError(
        f"arguments are keywords, each with a literal, as in (depth=3, mode='a'), not {text:.60}"
    )


def _bot_player(name: str, bot: Bot) -> Player:
    return Player(name, partial(_instance, bot), is_users=True, setting=bot.checksums(), bot=bot)


def _file_player(name: str, source: PolicyFile, literals: dict[str, ast.expr]) -> Player:
    """Return the player for a policy in a user's file, with the arguments in `literals`."""
    arguments = {keyword: ast.literal_eval(value) for keyword, value in literals.items()}
    peeking = _peeks(_check_policy(source.load(), source.name, arguments))
    # If the player has a label, its rows record the policy as "play(depth=3)". The file's path is
    # left out, since it may differ next time and the checksum identifies the file.
    call = ", ".join(f"{keyword}={ast.unparse(literals[keyword])}" for keyword in sorted(literals))
    return Player(
        name,
        partial(_instance_from, source, arguments),
        is_users=True,
        setting=source.checksums(),
        peeking=peeking,
        source=source,
        policy_behind_label=f"{source.name}({call})",
    )


def _callable_player(policy: PolicyOrClass) -> Player:
    """Return the player for a function, class or object that a program has passed."""
    name = getattr(policy, "__name__", type(policy).__name__)
    start = partial(_instance, _check_policy(policy, name, {}))
    setting = checksum_words(callable_checksum(policy), {})
    return Player(name, start, is_users=True, setting=setting, peeking=_peeks(policy))


def _peeks(policy: PolicyOrClass) -> bool:
    """Say whether a policy asks to see every card, which it does with ``peeking = True``."""
    if isinstance(policy, partial) and _peeks(policy.func):
        return True
    return getattr(policy, "peeking", False) is True


def _effort_in(name: str) -> int:
    """Return the effort in ``expert:EFFORT``, or the default for a bare ``expert``."""
    _, colon, effort = name.partition(":")
    if not colon:
        return DEFAULT_EFFORT
    if not effort.isdecimal() or len(effort) > _MOST_EFFORT_DIGITS or int(effort) == 0:
        raise SimulationError(f"the expert's effort is a whole number from 1, not {effort!r:.40}")
    return int(effort)


def _instance(policy: Any) -> Policy:
    """Return the policy for one game: a new instance of a class, or else `policy` itself."""
    return cast(Policy, policy() if _class_of(policy) else policy)


def _class_of(policy: object) -> type | None:
    """Return the class if `policy` is a class or a `partial` of one, and otherwise None."""
    inner = policy.func if isinstance(policy, partial) else policy
    return inner if isinstance(inner, type) else None


def _instance_from(source: PolicyFile, arguments: dict[str, Any]) -> Policy:
    """Return the policy for one game, from a user's file and with its arguments."""
    policy: Any = source.load()
    # The arguments are copied, so that a game that changes a list in them cannot affect the next.
    return _instance(partial(policy, **deepcopy(arguments)) if arguments else policy)


def _check_policy(policy: object, name: str, arguments: dict[str, Any]) -> PolicyOrClass:
    """Return `policy`, or raise SimulationError if it could not play a single game."""
    if policy_class := _class_of(policy):
        is_callable = any("__call__" in vars(base) for base in policy_class.__mro__)
        if not is_callable:
            raise SimulationError(f"the class {name} must have __call__(self, view, rng)")
        if cause := _why_call_fails(policy, (), arguments):
            raise SimulationError(f"the class {name} cannot be made: {cause}")
    elif cause := _why_call_fails(policy, ("view", "rng"), arguments):
        wanted = ", ".join(["view", "rng", *arguments])
        raise SimulationError(f"{name} must be a function of ({wanted}), or a class: {cause}")
    return cast(PolicyOrClass, policy)


def _why_call_fails(
    function: object, positional: tuple[str, ...], keywords: dict[str, Any]
) -> str | None:
    """Return why a call with these arguments would fail, or None if they fit the signature."""
    if not callable(function):
        return "it cannot be called"
    try:
        inspect.signature(function).bind(*positional, **keywords)
    except TypeError as error:
        return str(error)
    except ValueError:
        # A compiled function may have no signature to check, so it is accepted.
        pass
    return None
