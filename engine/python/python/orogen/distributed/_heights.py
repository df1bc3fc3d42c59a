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

    The array may span the whole world: making and slicing it cost in proportion to its side, not its area.
    """
    import dask
    import dask.array

    first, counts, stride = grid(min, size, step)
    side = integer("chunks", chunks, COUNTS)
    name = text_of(function)
    if any(
        start + (count - 1) * stride not in COORDINATES for start, count in zip(first, counts, strict=True)
    ):
        raise RequestError("the area reaches past the 32-bit coordinates")
    # A mistake in the packs or the arguments shows now, and not in every task.
    probe = world.heights(first, (1, 1), kind=kind, function=name)

    # Dask culls one layer over a blank array before it lists the tasks. It would list them all first for a
    # product of two arrays of coordinates.
    blank = dask.array.empty(counts[::-1], dtype=probe.dtype, chunks=side)
    # As a task of its own, the world is in the graph once. As a delayed value, it would defeat the culling.
    shared = dask.delayed(_world, pure=True)(world)
    options = {"first": tuple(first), "side": side, "step": stride, "kind": kind, "function": name}
    return dask.array.map_blocks(_heights, blank, world=shared, meta=probe[:0, :0], **options)


def _world(world: World) -> World:
    return world


def _heights(
    blank: NDArray[np.int32],
    *,
    block_id: tuple[int, int],
    world: World,
    first: tuple[int, int],
    side: int,
    step: int,
    kind: HeightKind,
    function: str,
) -> NDArray[np.int32]:
    row, column = block_id
    corner = first[0] + column * side * step, first[1] + row * side * step
    return world.heights(corner, blank.shape[::-1], step, kind=kind, function=function)
