"""The recipes by name."""

from .ann import ann
from .esm import esm_net
from .recipe import Recipe
from .svem import svem

METHODS: dict[str, Recipe[...]] = {"ann": ann, "svem": svem, "esm": esm_net}
