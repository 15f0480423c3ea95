"""Python's values as the arguments of a command."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from numbers import Real

Path = str | os.PathLike[str]
# The value of a config key, or a table of them.
Setting = bool | float | Path | Sequence[Path] | Mapping[str, "Setting"]
Flag = bool | float | Path | Sequence[int] | Sequence[Path] | None

TOML_WORDS = ("true", "false", "inf", "nan")


def value_text(value: object) -> str:
    """A config key's value as TOML."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(value_text, value))}]"
    raise TypeError(f"a config takes numbers, texts and lists, not {value!r}")


def choice_text(value: object) -> str:
    """One of a sweep's values. A plain word goes without quotes, since it also names a folder."""
    is_word = isinstance(value, str) and re.fullmatch(r"[a-z][a-z-]*", value)
    return str(value) if is_word and value not in TOML_WORDS else value_text(value)


def assignments(settings: Mapping[str, Setting] | None, prefix: str = "") -> list[str]:
    """Each key as `KEY=VALUE`. A table's keys may be dotted or nested."""
    if settings is None:
        return []
    if not isinstance(settings, Mapping):
        raise TypeError(f"set must be a dict such as {{'seed': 3}}, not {settings!r}")
    texts = []
    for key, value in settings.items():
        if isinstance(value, Mapping):
            texts += assignments(value, f"{prefix}{key}.")
        else:
            texts.append(f"{prefix}{key}={value_text(value)}")
    return texts


def flag_texts(name: str, value: Flag) -> list[str]:
    """A keyword argument as flags. `from_` stands for `--from`, since `from` is Python's."""
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, os.PathLike):
        return [f"{flag}={os.fspath(value)}"]
    if isinstance(value, str) or not isinstance(value, Sequence):
        return [f"{flag}={value}"]
    if value and all(isinstance(item, Real) for item in value):
        return [f"{flag}={','.join(map(str, value))}"]
    return [text for item in value for text in flag_texts(name, item)]
