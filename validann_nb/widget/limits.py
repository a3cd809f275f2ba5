"""What each visitor of a served Lab may use."""

from dataclasses import dataclass, field, fields
from typing import Any

from ..checks import whole_number


def _limit(default: int, about: str) -> Any:
    return field(default=default, metadata={"help": about})


@dataclass(frozen=True)
class Limits:
    visitors: int = _limit(70, "pages open at once")
    upload_mb: int = _limit(20, "megabytes in an uploaded file")
    memory_mb: int = _limit(2000, "megabytes of memory for each visitor, on Linux")
    fit_seconds: int = _limit(300, "after which a fit is stopped")
    kept_runs: int = _limit(20, "runs in a visitor's history")
    idle_minutes: int = _limit(45, "after which an unused page is closed")

    def __post_init__(self) -> None:
        for limit in fields(self):
            whole_number(f"--{limit.name.replace('_', '-')}", getattr(self, limit.name), 1)
