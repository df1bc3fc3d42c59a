"""One dimension under one seed."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, SupportsIndex

from . import _native
from ._arguments import COUNTS, Integers, Seed, choice, integer, integers, seed_of
from ._dimension import Dimension
from ._errors import RequestError
from ._function import FINAL_DENSITY, Function, FunctionName, text_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._packs import Packs

HeightKind = Literal["density", "ocean-floor", "world-surface"]
Stage = Literal["noise", "surface", "terrain"]
View = Literal["map", "surface", "biomes", "section", "iso", "field"]

_ISOMETRIC_RADII = range(16)


class Biomes(NamedTuple):
    """Biomes, as indices into `palette`. That is the same list of ids for every seed and place."""

    indices: NDArray[np.uint16]
    palette: list[str]


class Blocks(NamedTuple):
    """A chunk's blocks from `min_y` up, with the shape (z, x, y). The rest of the dimension is air.

    They are indices into `palette`, which has ids, and into `states`, which has their properties too.
    Each chunk has its own.
    """

    indices: NDArray[np.uint16]
    palette: list[str]
    states: list[str]
    min_y: int


class Spawn(NamedTuple):
    """Where the game's search ends, a block to stand on near it if there is dry ground, and its biome."""

    search: tuple[int, int]
    position: tuple[int, int, int] | None
    biome: str | None


class World:
    """One dimension under one seed, from `Packs.world`.

    Each query loads and compiles what it needs the first time, for every seed. Positions are in blocks, and
    a pair is (x, z).
    """

    def __init__(self, packs: Packs, dimension: Dimension, seed: int) -> None:
        self._packs = packs
        self._dimension = dimension
        self._seed = seed
        self._native = dimension.native.world(seed)

    def __repr__(self) -> str:
        return f"<World {self.dimension or self.settings}, seed {self._seed}>"

    def __reduce__(self) -> tuple[Callable[[], World], tuple[()]]:
        return partial(self._packs.world, self._seed, **self._dimension.choice._asdict()), ()

    def __dask_tokenize__(self) -> tuple[object, ...]:
        return self._packs.__dask_tokenize__(), *self._dimension.choice, self._seed

    @property
    def packs(self) -> Packs:
        """The packs that it comes from."""
        return self._packs

    @property
    def seed(self) -> int:
        """Its seed, as a number."""
        return self._seed

    @property
    def dimension(self) -> str | None:
        """The dimension's id. Noise settings that no dimension uses have none."""
        return self._dimension.native.id()

    @property
    def settings(self) -> str:
        """The id of its noise settings."""
        return self._dimension.native.settings()

    @property
    def min_y(self) -> int:
        """The y of the lowest block."""
        return self._dimension.native.min_y()

    @property
    def height(self) -> int:
        """The number of blocks from there up."""
        return self._dimension.native.height()

    @property
    def sea_level(self) -> int:
        """The sea fills open blocks below this y."""
        return self._dimension.native.sea_level()

    @property
    def biome_ids(self) -> list[str]:
        """Every biome that the dimension can have: the palette of `biomes` and `chunk_biomes`."""
        return self._dimension.biome_ids.copy()

    def with_seed(self, seed: Seed) -> World:
        """The same dimension under another seed. This compiles nothing."""
        return World(self._packs, self._dimension, seed_of(seed))

    def function(self, name: FunctionName = FINAL_DENSITY) -> Function:
        """A density function: an id, an entry of the noise settings, a `.json` file, or its JSON."""
        text = text_of(name)
        return Function(self._dimension.functions.get(text), self._seed, partial(self.function, text))

    def heights(
        self,
        min: Integers,
        size: Integers,
        step: SupportsIndex = 1,
        *,
        kind: HeightKind = "density",
        function: FunctionName = FINAL_DENSITY,
    ) -> NDArray[np.int32]:
        """The heights of `size` columns from `min`, `step` blocks apart, with the shape (z, x).

        A height is one above the highest block that counts, or the bottom of the terrain if none does.
        With the kind "density" those count where `function` is above zero, with "ocean-floor" solid ones,
        and with "world-surface" all but air.
        """
        choice("kind", kind, HeightKind)
        first, counts, stride = grid(min, size, step)
        name = text_of(function)
        if kind == "density":
            found = self._native.density_heights(self._dimension.functions.get(name), first, counts, stride)
        elif name == FINAL_DENSITY:
            found = self._native.block_heights(kind == "world-surface", first, counts, stride)
        else:
            raise RequestError('blocks come from the noise settings, so `function` needs kind="density"')
        return found.reshape(counts[::-1])

    def biomes(
        self, min: Integers, size: Integers, step: SupportsIndex = 4, y: SupportsIndex | None = None
    ) -> Biomes:
        """A map of `size` biomes from `min`, `step` blocks apart, with the shape (z, x).

        Each is looked up at its quart, a cube of 4 blocks, at the height `y` or else at the sea level.
        """
        first, counts, stride = grid(min, size, step)
        level = self.sea_level if y is None else integer("y", y)
        indices = self._native.biome_grid(first, counts, stride, level)
        return Biomes(indices.reshape(counts[::-1]), self.biome_ids)

    def biome(self, block: Integers) -> str:
        """The biome that the game shows at the block (x, y, z)."""
        index = self._native.biome(integers("block", block, "xyz"))
        return self._dimension.biome_ids[index]

    def chunk_biomes(self, chunk: Integers) -> Biomes:
        """The quarts that a chunk stores, from `min_y` up, with the shape (4, 4, height / 4): (z, x, y)."""
        indices = self._native.chunk_biomes(integers("chunk", chunk, "xz"))
        return Biomes(indices.reshape(4, 4, -1), self.biome_ids)

    def spawn_search(self) -> tuple[int, int]:
        """Where the game's search for a spawn ends. It reads only the climate, so it suits a seed search."""
        x, z = self._native.spawn_search()
        return x, z

    def spawn(self) -> Spawn:
        """Where the game starts a player. Trees and structures can move the game's by some blocks."""
        search = self.spawn_search()
        footing = self._native.footing(search)
        if footing is None:
            return Spawn(search, None, None)
        (x, y, z), biome = footing
        return Spawn(search, (x, y, z), self._dimension.biome_ids[biome])

    def blocks(self, chunk: Integers, stage: Stage = "noise", *, ore_veins: bool | None = None) -> Blocks:
        """The chunk at (x, z) after the noise step, the surface rules, or the carvers too ("terrain").

        `ore_veins` says whether the noise step places them, which the game's does only before 26.3.
        """
        choice("stage", stage, Stage)
        indices, palette, states, min_y = self._native.blocks(
            integers("chunk", chunk, "xz"), stage, ore_veins
        )
        return Blocks(indices.reshape(16, 16, indices.size // 256), palette, states, min_y)

    def render(
        self,
        view: View = "map",
        *,
        center: Integers = (0, 0),
        size: Integers | None = None,
        scale: SupportsIndex | None = None,
        y: SupportsIndex | None = None,
        radius: SupportsIndex | None = None,
        legend: bool = False,
        function: FunctionName = FINAL_DENSITY,
        out: str | os.PathLike[str] | None = None,
    ) -> NDArray[np.uint8]:
        """A picture with the shape (height, width, 4): red, green, blue and alpha.

        The arguments are the options of `orogen render`. With `out`, it is also written there as a PNG file.
        """
        choice("view", view, View)
        name = text_of(function)
        options: _native._PictureOptions = {
            "view": view,
            "center": integers("center", center, "xz"),
            "size": None if size is None else integers("size", size, "wh", COUNTS),
            "scale": None if scale is None else integer("scale", scale, COUNTS),
            "y": None if y is None else integer("y", y),
            "radius": None if radius is None else integer("radius", radius, _ISOMETRIC_RADII),
            "legend": legend,
            "is_terrain": name == FINAL_DENSITY,
        }
        density = self._dimension.functions.get(name)
        pixels, width, png = _native.render(self._native, density, options, out is not None)
        if out is not None and png is not None:
            Path(out).write_bytes(png)
        return pixels.reshape(-1, width, 4)


def grid(min: Integers, size: Integers, step: SupportsIndex) -> tuple[list[int], list[int], int]:
    """The checked arguments of a level grid."""
    return integers("min", min, "xz"), integers("size", size, "xz", COUNTS), integer("step", step, COUNTS)
