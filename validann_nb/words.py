"""Numbers and lists as a person would write them."""

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import SupportsFloat


def count(amount: SupportsFloat, noun: str, plural: str | None = None) -> str:
    return f"{number(float(amount), 7)} {noun if amount == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 3) -> str:
    """That many significant digits, but never rounding away a whole number's digits."""
    if isinstance(value, Integral):
        return f"{value:,}"
    if math.isnan(value):
        return "undefined"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"


def round_step(rough: float) -> float:
    """The first of 1, 2 or 5 times a power of ten that is at least this large."""
    magnitude = 10.0 ** math.floor(math.log10(rough))
    return next(step * magnitude for step in (1, 2, 5, 10) if step * magnitude >= rough)


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def percent(share: float) -> str:
    """Whole percents, except where that would turn a few into none or most into all."""
    near_an_end = 0 < abs(share) < 0.095 or 0.985 < share < 1
    return f"{number(100 * share, 2 if share < 0.5 else 4)}%" if near_an_end else f"{share:,.0%}"


def listed(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most:,} more"
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    return listed((f"'{item}'" for item in items), most, last)


def suggestion(wrong: object, known: Iterable[object]) -> str:
    names = {str(name).casefold(): name for name in known}
    close = get_close_matches(str(wrong).casefold(), names, n=1)
    if close:
        return f"Did you mean '{names[close[0]]}'?"
    return f"Choose from {quoted(names.values(), 20, 'or')}."


def in_a_file_name(text: str) -> str:
    """Users' words, without anything that a file system would read as a folder or refuse."""
    return re.sub(r"\W+", "_", text.strip())
