"""Fit small neural networks and learn, in plain words, whether to trust them."""

from .version import __version__

# Lazy, so that a script pays for Altair or widgets only if it needs them.
lazy from .api.assessment import Assessment, assess
lazy from .api.comparison import Comparison, compare
lazy from .api.fits import Fits
lazy from .api.model import Model, load
lazy from .api.optimum import Optimum, optimise
lazy from .api.progress import show_progress
lazy from .api.projection import Projection
lazy from .api.recipes import ann, committee, esm_net, estimator, from_sklearn, from_weights, svem
lazy from .api.report import report
lazy from .api.sweep import sweep
lazy from .api.validation import Validation, validann
lazy from .data.datasets import dataset
lazy from .data.lags import lagged, split_at
lazy from .data.partitions import part_blocks, part_random
lazy from .rasters.sites import extract
lazy from .reading.read import read_table
lazy from .stats.thresholds import sdm_eval
lazy from .widget.lab import Lab
lazy from .widget.viewer import show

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


def __dir__() -> list[str]:
    return __all__
