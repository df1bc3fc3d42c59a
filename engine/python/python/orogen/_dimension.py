"""What all the seeds of a dimension share."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, NamedTuple

from . import _native
from ._function import LoadedFunctions

Backend = Literal["jit", "interpreter", "reference"]


class Choice(NamedTuple):
    """Which world of some packs is meant, and what evaluates it."""

    dimension: str | None
    preset: str | None
    settings: str | None
    backend: Backend


class Dimension:
    """A resolved dimension, with all that has been loaded and compiled for it."""

    def __init__(self, native: _native.Dimension, choice: Choice) -> None:
        self.native = native
        self.choice = choice
        self.functions = LoadedFunctions(native.function)

    @cached_property
    def biome_ids(self) -> list[str]:
        return self.native.biome_ids()
