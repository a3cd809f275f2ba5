"""Kinds of response. Each owns its link, its loss, its range and its leading scores."""

from dataclasses import replace
from typing import Any

from ..arrays import Array
from ..checks import one_of
from ..data.response import Response
from .amounts import Count, Positive
from .classes import Classes
from .family import Family
from .gaussian import Gaussian

FAMILIES: dict[str, type[Family]] = {"gaussian": Gaussian, "positive": Positive, "count": Count}


def family_of(response: Response) -> Family:
    return Classes(response) if response.is_classes else FAMILIES[response.family](response)


def of_family(response: Response, y: Array, family: Any) -> Response:
    if one_of("family", family, FAMILIES) == response.family:
        return response
    if response.is_classes:
        raise ValueError(
            f"family='{family}' is for numbers, but '{response.name}' is classes. Leave it out, or "
            "pass kind='continuous'."
        )
    response = replace(response, family=family)
    if objection := family_of(response).objection(y):
        raise ValueError(
            f"family='{family}' does not suit '{response.name}', which {objection}. Correct those, "
            "or use another family."
        )
    return response
