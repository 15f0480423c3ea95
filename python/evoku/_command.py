"""Runs a command in a process of its own.

A command takes over its process's signals and threads. In a child it can do so freely, and any
number of commands can run at once.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from evoku._arguments import Flag, Path, flag_texts

BAD_INPUT = 2
INTERRUPTED = 130
CHILD = "from evoku.__main__ import run_for_parent; run_for_parent()"


def run_command(name: str, operands: Sequence[Path], flags: Mapping[str, Flag]) -> dict[str, Any]:
    """The command's JSON object. Its progress goes to `sys.stderr`, and its error is raised."""
    arguments = [name, "--json"]
    for flag, value in flags.items():
        arguments += flag_texts(flag, value)
    arguments += ["--", *(os.fspath(operand) for operand in operands)]

    # Leaving the block for any reason, Ctrl-C included, closes the child's input. That asks it to
    # save and stop.
    with subprocess.Popen(
        [sys.executable, "-c", CHILD, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as child:
        try:
            result, error = read_output(child)
        except BaseException:
            child.communicate()
            raise
        code = child.wait()

    if code == INTERRUPTED:
        raise KeyboardInterrupt
    if code == BAD_INPUT:
        raise ValueError(error)
    if code != 0:
        raise RuntimeError(error or f"evoku {name} ended with exit code {code}")
    fields: dict[str, Any] = json.loads(result)
    return fields


def read_output(child: "subprocess.Popen[str]") -> tuple[str, str]:
    """Passes the child's notes on as they come, and returns its JSON and its error message."""
    result = ""
    error = ""
    for line in child.stdout or []:
        if error or line.startswith("error: "):
            error += line
        elif line.startswith('{"'):
            result = line
        else:
            sys.stderr.write(line)
    return result, error.removeprefix("error: ").strip()
