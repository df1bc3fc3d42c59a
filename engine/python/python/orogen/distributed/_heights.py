"""A height map as a lazy Dask array."""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

from .._arguments import COORDINATES, COUNTS, Integers, integer
from .._errors import RequestError
from .._function import FINAL_DENSITY, FunctionName, text_of
from .._world import HeightKind, World, grid

if TYPE_CHECKING:
    import dask.array
    import numpy as np
    from numpy.typing import NDArray


def heights(
    world: World,
    min: Integers,
    size: Integers,
    step: SupportsIndex = 1,
    *,
    kind: HeightKind = "density",
    function: FunctionName = FINAL_DENSITY,
    chunks: SupportsIndex = 1024,
) -> dask.array.Array:
    """As `World.heights`, but lazy: a square of `chunks` columns a side is computed when it is needed.

    The array may span the whole world. Making it costs in proportion to its side, not to its area.
    """
    import dask
    import dask.array
    from dask.base import tokenize

    first, counts, stride = grid(min, size, step)
    side = integer("chunks", chunks, COUNTS)
    name = text_of(function)
    if any(
        start + (count - 1) * stride not in COORDINATES for start, count in zip(first, counts, strict=True)
    ):
        raise RequestError("the area reaches past the 32-bit coordinates")
    # A mistake in the packs or the arguments shows now, and not in every task.
    probe = world.heights(first, (1, 1), kind=kind, function=name)

    x, z = (
        dask.array.arange(start, start + count * stride, stride, chunks=side, dtype="int64")
        for start, count in zip(first, counts, strict=True)
    )
    # As a task of its own, the world is in the graph once.
    shared = dask.delayed(world, name=f"world-{tokenize(world)}", traverse=False)
    options = {"step": stride, "kind": kind, "function": name}
    return dask.array.blockwise(
        _tile, "zx", z, "z", x, "x", world=shared, token="heights", meta=probe[:0, :0], **options
    )


def _tile(
    z: NDArray[np.int64], x: NDArray[np.int64], world: World, step: int, kind: HeightKind, function: str
) -> NDArray[np.int32]:
    return world.heights((x[0], z[0]), (len(x), len(z)), step, kind=kind, function=function)
