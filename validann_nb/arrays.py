"""The type that annotations give to NumPy arrays."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
