"""The package's version, and those of what its numbers depend on."""

import platform

lazy import numpy
lazy import pandas
lazy import scipy

__version__ = "0.2.0"


def versions() -> dict[str, str]:
    libraries = {module.__name__: module.__version__ for module in (numpy, scipy, pandas)}
    return {"validann_nb": __version__, "Python": platform.python_version(), **libraries}
