"""Fit small neural networks and learn, in plain words, whether to trust them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from .data.datasets import dataset
    from .data.partitions import part_random
    from .models.ann import ann
    from .models.comparison import Comparison, compare
    from .models.esm import esm_net
    from .models.foreign import from_sklearn, from_weights
    from .models.model import Model
    from .models.svem import svem
    from .models.sweep import sweep
    from .reading.read import read_table
    from .stats.thresholds import sdm_eval
    from .store.fits import Fits
    from .store.model_file import load
    from .validation.assessment import Assessment, assess
    from .validation.validann import Validation, validann
    from .views.report import report
    from .widget.lab import Lab
    from .widget.viewer import show

# Each name is imported on first use, so a script pays for Altair or widgets only if it needs them.
_HOMES = {
    "data.datasets": ["dataset"],
    "data.partitions": ["part_random"],
    "reading.read": ["read_table"],
    "models.ann": ["ann"],
    "models.comparison": ["Comparison", "compare"],
    "models.esm": ["esm_net"],
    "models.foreign": ["from_sklearn", "from_weights"],
    "models.model": ["Model"],
    "models.svem": ["svem"],
    "models.sweep": ["sweep"],
    "stats.thresholds": ["sdm_eval"],
    "store.fits": ["Fits"],
    "store.model_file": ["load"],
    "validation.assessment": ["Assessment", "assess"],
    "validation.validann": ["Validation", "validann"],
    "views.report": ["report"],
    "widget.lab": ["Lab"],
    "widget.viewer": ["show"],
}
__all__ = [
    "Assessment",
    "Comparison",
    "Fits",
    "Lab",
    "Model",
    "Validation",
    "__version__",
    "ann",
    "assess",
    "compare",
    "dataset",
    "esm_net",
    "from_sklearn",
    "from_weights",
    "load",
    "part_random",
    "read_table",
    "report",
    "sdm_eval",
    "show",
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
