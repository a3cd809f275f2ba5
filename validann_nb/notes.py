"""Warnings that point at the user's own line of code."""

import os
import warnings
from pathlib import Path

_NOT_THE_USERS = (f"{Path(__file__).parent}{os.sep}", "<frozen")


def warn(message: str) -> None:
    warnings.warn(message, skip_file_prefixes=_NOT_THE_USERS)
