"""Kinds of response. Each owns its link, its loss, its range and its leading scores."""

from ..data.response import Response
from .classes import Classes
from .family import Family
from .gaussian import Gaussian

_BY_KIND: dict[str, type[Family]] = {"continuous": Gaussian, "nominal": Classes, "ordinal": Classes}


def family_of(response: Response) -> Family:
    return _BY_KIND[response.kind](response)
