"""Density functions."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _native
from ._arguments import COORDINATES, COUNTS, Integers, integers
from ._errors import RequestError, warn_of_pack
from ._memo import Memo

# NumPy is imported late, so that the `orogen` command starts without it.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# An id, an entry of the noise settings, a path that ends in `.json`, or the function's JSON.
FunctionName: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

FINAL_DENSITY = "noise_router.final_density"

# A loop that tries many functions must not keep the code of them all.
_FUNCTIONS_KEPT = 64


def text_of(name: FunctionName) -> str:
    """The name as `--function` takes it."""
    if isinstance(name, Mapping):
        return json.dumps(dict(name))
    return os.fspath(name)


class LoadedFunctions:
    """Loads and compiles each function once for all seeds."""

    def __init__(self, load: Callable[[str], _native.Function]) -> None:
        self._load = load
        self._known: Memo[tuple[str, bytes | None], _native.Function] = Memo(_FUNCTIONS_KEPT)

    def get(self, name: str) -> _native.Function:
        def load() -> _native.Function:
            function = self._load(name)
            warn_of_pack(function.warnings())
            return function

        return self._known.get((name, _loose_contents(name)), load)


def _loose_contents(name: str) -> bytes | None:
    """A digest of the file that `name` is the path of, since its author may be editing it."""
    if not name.endswith(".json") or not Path(name).is_file():
        return None
    try:
        with Path(name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        # Loading it will say why.
        return None


class Function:
    """A density function under one seed, from `World.function` or `Packs.function`.

    Its arrays are `float32` under 26.3 and `float64` before it, as the game computes.
    """

    def __init__(self, native: _native.Function, seed: int, recipe: Callable[[], Function]) -> None:
        self._native = native
        self._sampler = native.sampler(seed)
        self._recipe = recipe

    def __reduce__(self) -> tuple[Callable[[], Function], tuple[()]]:
        return self._recipe, ()

    def sample(self, blocks: ArrayLike) -> NDArray[np.floating]:
        """The values at single blocks. `blocks` has the shape (..., 3), and the result the shape (...).

        These are the game's point reads. They can differ from `fill`: in the last bits under 26.3, and by
        the whole effect of interpolation before it.
        """
        import numpy as np

        given = np.asarray(blocks)
        if given.shape[-1:] != (3,):
            raise RequestError(f"`blocks` must have x, y and z on its last axis, not the shape {given.shape}")
        if given.size > 0:
            if given.dtype.kind not in "iu":
                raise TypeError(f"`blocks` takes whole numbers, not {given.dtype}")
            if int(given.min()) not in COORDINATES or int(given.max()) not in COORDINATES:
                raise RequestError("`blocks` must lie within the 32-bit coordinates")
        coordinates = np.require(given, np.int32, ["C", "A"]).reshape(-1)
        return self._sampler.sample(coordinates).reshape(given.shape[:-1])

    def fill(self, min: Integers, size: Integers, step: Integers | SupportsIndex = 1) -> NDArray[np.floating]:
        """The values of `size` blocks from `min`, `step` blocks apart, with the shape (z, x, y).

        Each argument is (x, y, z). This is the game's volume read, by which it makes terrain.
        """
        x, y, z = counts = integers("size", size, "xyz", COUNTS)
        each = step if isinstance(step, Iterable) else [step] * 3
        values = self._sampler.fill(
            integers("min", min, "xyz"), counts, integers("step", each, "xyz", COUNTS)
        )
        return values.reshape(z, x, y)

    def fill_chunk(self, chunk: Integers) -> NDArray[np.floating]:
        """As `fill`, for every block of the chunk at (x, z) over the height of the noise settings."""
        x, z = integers("chunk", chunk, "xz", range(COORDINATES.start // 16, COORDINATES.stop // 16))
        min_y, height = self._native.extent()
        return self.fill((16 * x, min_y, 16 * z), (16, height, 16))
