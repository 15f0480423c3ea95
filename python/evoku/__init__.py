"""Evolves board-game evaluators by self-play.

Each function runs the command of its name, and returns the fields of its `--json` as a dict. Its
keyword arguments are the command's flags: `move_time="50ms"` is `--move-time 50ms`. `Arena` plays
games for genes of your own.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from evoku._arguments import Flag, Path, Setting, assignments, choice_text, flag_texts
from evoku._native import Arena, __version__, call

__all__ = ["Arena", "__version__", "compare", "pit", "resume", "sweep", "train"]


def train(
    config: Path = "default", *, set: Mapping[str, Setting] | None = None, **flags: Flag
) -> dict[str, Any]:
    """Starts a run from a TOML file or an embedded config, with `set` over its keys."""
    return _run("train", [config], {"set": assignments(set), **flags})


def resume(run: Path, *, set: Mapping[str, Setting] | None = None, **flags: Flag) -> dict[str, Any]:
    """Continues a run, a folder of seeds or a sweep, with the keys in `set` changed."""
    return _run("resume", [run], {"set": assignments(set), **flags})


def pit(a: Path, b: Path, **flags: Flag) -> dict[str, Any]:
    """Plays a match, and returns the result of `a`."""
    return _run("pit", [a, b], flags)


def sweep(
    config: Path = "default",
    *,
    vary: Mapping[str, Sequence[Setting]] | None = None,
    set: Mapping[str, Setting] | None = None,
    **flags: Flag,
) -> dict[str, Any]:
    """Trains every combination of the values in `vary` with several seeds, and compares them."""
    factors = [
        f"{key}={','.join(map(choice_text, values))}" for key, values in (vary or {}).items()
    ]
    return _run("sweep", [config], {"vary": factors, "set": assignments(set), **flags})


def compare(*runs: Path, **flags: Flag) -> dict[str, Any]:
    """Compares runs, folders of seeds or sweeps."""
    return _run("compare", runs, flags)


def _run(command: str, operands: Sequence[Path], flags: Mapping[str, Any]) -> dict[str, Any]:
    arguments = ["evoku", command, "--json"]
    for flag, value in flags.items():
        arguments += flag_texts(flag, value)
    arguments += ["--", *(os.fspath(operand) for operand in operands)]
    threads = flags.get("threads")
    return call(arguments, None if threads is None or threads is False else int(threads))
