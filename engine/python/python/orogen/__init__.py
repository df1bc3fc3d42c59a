"""Minecraft's terrain from any data pack, exact to the bit, as NumPy arrays.

>>> import orogen
>>> world = orogen.Packs().world(seed=42)  # or orogen.Packs(["26.3.jar", "my-pack.zip"])
>>> world.heights(min=(-512, -512), size=(64, 32), step=4).shape
(32, 64)

Every query releases the interpreter's lock and stops at Ctrl-C. Any object may be shared between threads,
or pickled. `orogen.distributed` searches seeds and makes height maps that are too large for one machine.
"""

from . import _native
from ._arguments import integer as _integer
from ._errors import Diagnostic, Error, InternalError, LimitError, PackError, PackWarning, RequestError
from ._function import Function
from ._packs import Packs
from ._world import Biomes, Blocks, Spawn, World

__all__ = [
    "Biomes",
    "Blocks",
    "Diagnostic",
    "Error",
    "Function",
    "InternalError",
    "LimitError",
    "PackError",
    "PackWarning",
    "Packs",
    "RequestError",
    "Spawn",
    "World",
    "set_threads",
]

__version__ = _native.VERSION

_THREAD_COUNTS = range(1, 1025)


def set_threads(count: int | None) -> None:
    """Say how many threads the large queries of this process share. `None`, the default, is all cores."""
    _native.set_threads(0 if count is None else _integer("count", count, _THREAD_COUNTS))
