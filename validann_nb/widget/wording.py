"""Python's messages and advice, in the names of the Lab's controls."""

import re
from ast import literal_eval
from collections.abc import Mapping
from typing import Any

from ..methods import offered_methods
from ..settings import PREPARING, READING, SETTINGS
from ..words import listed

_BY_NAME = {setting.name: setting for setting in (*SETTINGS, *PREPARING, *READING)}
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = rf"{_TEXT}|True|False|None|\d+(?:\.\d+)?|[(\[](?:{_TEXT}|, )+[)\]]"
_ARGUMENT = re.compile(rf"(?<![\w'])({'|'.join(_BY_NAME)})=({_VALUE})?")


def _control(name: str, value: Any) -> str:
    typed = _BY_NAME[name].typed_for(value)
    shown = ", ".join(typed) if isinstance(typed, tuple) else typed or "default"
    return f"“{_BY_NAME[name].label}: {shown}”"


def in_controls(message: str) -> str:
    def named(match: re.Match[str]) -> str:
        name, value = match.groups()
        return _control(name, literal_eval(value)) if value else f"“{_BY_NAME[name].label}”"

    message = _ARGUMENT.sub(named, message)
    return re.sub(
        r"\b([Pp])ass(?: its| one, as)? “", lambda m: f"{'S' if m[1] == 'P' else 's'}et “", message
    )


def label_of_fix(fix: Mapping[str, Any]) -> str:
    if "without" in fix:
        return f"Fit again without {fix['without']}"
    method = [f"“{offered_methods()[fix['method']].label}”"] if "method" in fix else []
    named = [_control(name, value) for name, value in fix.items() if name in _BY_NAME]
    return f"Fit again with {listed(method + named)}"
