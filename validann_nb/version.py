"""The package's version, and those of what its numbers depend on."""

import platform

__version__ = "0.2.0"


def versions() -> dict[str, str]:
    import numpy
    import pandas
    import scipy

    libraries = {module.__name__: module.__version__ for module in (numpy, scipy, pandas)}
    return {"validann_nb": __version__, "Python": platform.python_version(), **libraries}
