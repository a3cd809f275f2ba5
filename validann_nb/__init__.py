"""Fit small neural networks and learn, in plain words, whether to trust them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from .api.assessment import Assessment, assess
    from .api.comparison import Comparison, compare
    from .api.fits import Fits
    from .api.model import Model, load
    from .api.optimum import Optimum, optimise
    from .api.progress import show_progress
    from .api.projection import Projection
    from .api.recipes import ann, committee, esm_net, estimator, from_sklearn, from_weights, svem
    from .api.report import report
    from .api.sweep import sweep
    from .api.validation import Validation, validann
    from .data.datasets import dataset
    from .data.lags import lagged, split_at
    from .data.partitions import part_blocks, part_random
    from .rasters.sites import extract
    from .reading.read import read_table
    from .stats.thresholds import sdm_eval
    from .widget.lab import Lab
    from .widget.viewer import show

# Each name is imported on first use, so a script pays for Altair or widgets only if it needs them.
_HOMES = {
    "api.assessment": ["Assessment", "assess"],
    "api.comparison": ["Comparison", "compare"],
    "api.fits": ["Fits"],
    "api.model": ["Model", "load"],
    "api.optimum": ["Optimum", "optimise"],
    "api.progress": ["show_progress"],
    "api.projection": ["Projection"],
    "api.recipes": [
        "ann",
        "committee",
        "esm_net",
        "estimator",
        "from_sklearn",
        "from_weights",
        "svem",
    ],
    "api.report": ["report"],
    "api.sweep": ["sweep"],
    "api.validation": ["Validation", "validann"],
    "data.datasets": ["dataset"],
    "data.lags": ["lagged", "split_at"],
    "data.partitions": ["part_blocks", "part_random"],
    "rasters.sites": ["extract"],
    "reading.read": ["read_table"],
    "stats.thresholds": ["sdm_eval"],
    "widget.lab": ["Lab"],
    "widget.viewer": ["show"],
}
__all__ = [
    "Assessment",
    "Comparison",
    "Fits",
    "Lab",
    "Model",
    "Optimum",
    "Projection",
    "Validation",
    "__version__",
    "ann",
    "assess",
    "committee",
    "compare",
    "dataset",
    "esm_net",
    "estimator",
    "extract",
    "from_sklearn",
    "from_weights",
    "lagged",
    "load",
    "optimise",
    "part_blocks",
    "part_random",
    "read_table",
    "report",
    "sdm_eval",
    "show",
    "show_progress",
    "split_at",
    "svem",
    "sweep",
    "validann",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
