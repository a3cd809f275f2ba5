"""The methods. Each has its recipe, details, findings and section in one place, and a line here."""

from .ann import Ann
from .committee import Committee
from .esm import Esm
from .estimator import BoostedTrees, Estimator, Forest
from .imported import ImportedNetwork
from .imported_estimator import ImportedEstimator
from .method import FittingMethod, Method
from .svem import Svem

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Committee(),
        Ann(),
        Svem(),
        Esm(),
        Estimator(),
        Forest(),
        BoostedTrees(),
        ImportedNetwork(),
        ImportedEstimator(),
    )
}


def fitting_methods() -> dict[str, FittingMethod]:
    return {name: method for name, method in METHODS.items() if isinstance(method, FittingMethod)}


def offered_methods() -> dict[str, FittingMethod]:
    """Those that can be chosen by name, in the Lab and on the command line."""
    return {name: method for name, method in fitting_methods().items() if method.is_offered}
