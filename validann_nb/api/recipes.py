"""The functions that fit a model, or take in one that was fitted elsewhere."""

import inspect
from collections.abc import Iterable
from typing import Any

from ..checks import check_keywords, spell_checked
from ..engine.trainer import Steps
from ..fitting.problem import OPTIONS_DOC
from ..methods import fitting_methods
from ..methods.imported import imported_network
from ..methods.imported_estimator import imported_estimator
from ..methods.method import FittingMethod
from .job import Job
from .model import Model, as_model


class Recipe:
    """Call it to wait for the model, or call `.start(...)` with the same arguments for a Job."""

    def __init__(self, method: FittingMethod) -> None:
        self.method, self.__name__ = method, method.function
        self.__signature__ = method.signature
        own, shared = inspect.getdoc(type(method).steps), inspect.cleandoc(f"\n{OPTIONS_DOC}")
        self.__doc__ = f"{own}\n{shared}\n\nReturns\n-------\nModel"

    def __call__(self, *args: Any, **kwargs: Any) -> Model:
        return self.start(*args, **kwargs).result()

    def start(self, *args: Any, **kwargs: Any) -> Job[Model]:
        """Begin the fit, and return a job with `step()`, `stop()`, `progress` and `result()`."""
        return Job(self.steps(*args, **kwargs))

    def check_keywords(self, keywords: Iterable[str]) -> None:
        check_keywords(self.__name__, keywords, self.method.defaults)

    def steps(self, *args: Any, **kwargs: Any) -> Steps[Model]:
        self.check_keywords(kwargs)
        return self._steps(self.__signature__.bind(*args, **kwargs).arguments)

    def _steps(self, given: dict[str, Any]) -> Steps[Model]:
        return as_model((yield from self.method.fit(given)))

    def __repr__(self) -> str:
        return f"<validann_nb.{self.__name__}>"


RECIPES = {name: Recipe(method) for name, method in fitting_methods().items()}


def __getattr__(name: str) -> Recipe:
    """A method's function, such as `ann`, exists by its being registered."""
    for recipe in RECIPES.values():
        if recipe.__name__ == name:
            return recipe
    raise AttributeError(name)


@spell_checked
def from_weights(
    wts: Any,
    nodes: Any,
    *,
    order: str = "validann",
    act_hid: str = "tanh",
    act_out: str = "linear",
    skip: bool = False,
    predictors: Any = None,
    levels: Any = None,
    response: str | None = None,
) -> Model:
    """Make a model from the weights of a network that was trained elsewhere.

    Parameters
    ----------
    wts : array-like
    nodes : three int
        The numbers of inputs, hidden units and outputs.
    order : {"validann", "nnet"}
        The order of `wts`.
    act_hid : {"tanh", "sigmoid", "linear", "exp", "relu"}
        R's nnet needs "sigmoid".
    act_out : {"linear", "sigmoid", "tanh", "exp", "softmax"}
        For several classes "softmax" by default, or "sigmoid" if each output is a logistic unit
        of its own, as in ``nnet(x, class.ind(y))``.
    skip : bool
        Whether the inputs also feed the outputs directly.
    predictors : list of str, optional
        The inputs' names; without them, columns are matched by position.
    levels : list, optional
        The classes of a classifier. With one output it gives the second one's probability.
    response : str, optional
        The column that holds the observed values in new data.

    Returns
    -------
    Model
    """
    return as_model(
        imported_network(wts, nodes, order, act_hid, act_out, skip, predictors, levels, response)
    )


@spell_checked
def from_sklearn(fitted: Any, *, response: str | None = None) -> Model:
    """Make a model from any fitted scikit-learn estimator, pipeline or search.

    An MLP with one hidden layer, alone or behind linear scalers, becomes a network with weights.

    Parameters
    ----------
    fitted : estimator
    response : str, optional
        The column that holds the observed values in new data.

    Returns
    -------
    Model
    """
    return as_model(imported_estimator(fitted, response))
