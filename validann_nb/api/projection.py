"""Predictions for every cell of a map."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from ..checks import executor_or_none
from ..engine.trainer import Steps
from ..fitting.model import FittedModel
from ..rasters.projection import Projected, project
from .display import HasCharts


class Projection(HasCharts, Projected):
    """The result of `predict_raster`. It also serves as the path of its file.

    Attributes
    ----------
    path : Path or None
    bands : list of str
        The names of the file's bands, in order.
    areas : DataFrame
        For each response, the area that is `mapped` and `novel`, and that of its `range`; with a
        scenario also what is `kept`, `lost` and `gained`. In km², or in cells without a CRS.
    """

    def __fspath__(self) -> str:
        if self.path is None:
            raise ValueError("This map was written to no file. Give predict_raster a path.")
        return str(self.path)


def projecting(
    models: Mapping[str, FittedModel],
    rasters: Any,
    path: Any = None,
    thr: str | float | None = None,
    scenario: Any = None,
    crs: Any = None,
    executor: Executor | None = None,
) -> Steps[Projection]:
    species = {
        k: m for k, m in models.items() if m.response.is_binary and m.predictor.gives_chances
    }
    thresholds = {
        name: model.range_threshold if thr is None else model.threshold_of(thr)
        for name, model in (models if thr is not None and not species else species).items()
    }
    given = thresholds, thr is not None, scenario, crs, executor_or_none(executor)
    return Projection(**vars((yield from project(dict(models), rasters, path, *given))))
