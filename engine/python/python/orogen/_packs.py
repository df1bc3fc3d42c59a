"""Stacks of data packs."""

from __future__ import annotations

import hashlib
import os
import pickle
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Literal, TypeAlias, get_args

from . import _native
from ._arguments import Seed, choice, integer, seed_of
from ._dimension import Backend, Choice, Dimension
from ._errors import Diagnostic, diagnostics, warn_of_pack
from ._function import Function, FunctionName, LoadedFunctions, text_of
from ._memo import Memo
from ._world import World

Pack: TypeAlias = str | os.PathLike[str] | bytes | Mapping[str, bytes | str]
IdKind = Literal["dimensions", "presets", "settings", "functions", "noises", "biomes"]

_LIMIT_VALUES = range(2**64)
_DIMENSIONS_KEPT = 32

# A worker is sent the same packs with task after task, and should load and compile them once.
_unpickled: Memo[bytes, Packs] = Memo(4)


class Packs:
    """An open stack of data packs, of which a later one wins. With none, it is Orogen's own pack.

    A pack is the path of a folder, a zip or the game's jar; the bytes of a zip or jar; or a mapping from
    paths in the pack to their contents. `game` is a release such as "1.21.5", and by default the packs tell.
    `overlays` names overlay folders to switch on, and `limits` changes limits by their names.

    A pickle holds the packs' world-generation files, so it opens where they are not.
    """

    def __init__(
        self,
        packs: Iterable[Pack] | Pack = (),
        *,
        game: str | None = None,
        overlays: Iterable[str] = (),
        limits: Mapping[str, int] | None = None,
    ) -> None:
        stack = [packs] if isinstance(packs, str | os.PathLike | bytes | Mapping) else packs
        sources = [_source(pack, number) for number, pack in enumerate(stack, 1)]
        folders = [overlays] if isinstance(overlays, str) else list(overlays)
        changed = {name: integer(name, value, _LIMIT_VALUES) for name, value in (limits or {}).items()}
        self._open(sources, game, folders, changed)
        warn_of_pack(self._native.warnings())

    def _open(
        self, sources: list[_Source], game: str | None, overlays: list[str], limits: dict[str, int]
    ) -> None:
        self._native = _native.Packs(sources, game, overlays, limits)
        self._names = [source if isinstance(source, str) else source[0] for source in sources]
        self._limits = limits
        self._dimensions: Memo[Choice, Dimension] = Memo(_DIMENSIONS_KEPT)
        self._functions = {
            backend: LoadedFunctions(partial(self._native.function, backend=backend))
            for backend in get_args(Backend)
        }

    def __repr__(self) -> str:
        return f"Packs({self._names!r}, game={self.game!r})"

    def __reduce__(self) -> tuple[Callable[[bytes], Packs], tuple[bytes]]:
        return _from_snapshot, (self._snapshot,)

    def __dask_tokenize__(self) -> str:
        return hashlib.sha256(self._snapshot).hexdigest()

    @cached_property
    def _snapshot(self) -> bytes:
        return zlib.compress(pickle.dumps((self._native.snapshot(), self.game, self._limits)))

    @property
    def game(self) -> str:
        """The version whose rules apply."""
        return self._native.game()

    def ids(self, kind: IdKind) -> list[str]:
        """The full ids of one kind of thing in the packs, as `orogen list` gives them."""
        choice("kind", kind, IdKind)
        return self._native.ids(kind)

    def check(self) -> list[Diagnostic]:
        """Read every world-generation file, and return every error and warning."""
        return diagnostics(self._native.check())

    def world(
        self,
        seed: Seed = 0,
        dimension: str | None = None,
        *,
        preset: str | None = None,
        settings: str | None = None,
        backend: Backend = "jit",
    ) -> World:
        """A dimension under a seed, chosen as on the command line. Text is read as the game reads a seed.

        The worlds of one dimension share their compiled code, so another seed costs only the noises that
        its queries read.
        """
        chosen = Choice(dimension, preset, settings, backend)
        return World(self, self._dimensions.get(chosen, partial(self._resolve, chosen)), seed_of(seed))

    def _resolve(self, chosen: Choice) -> Dimension:
        choice("backend", chosen.backend, Backend)
        native = self._native.dimension(*chosen)
        warn_of_pack(native.warnings())
        return Dimension(native, chosen)

    def function(self, name: FunctionName, seed: Seed = 0, *, backend: Backend = "jit") -> Function:
        """As `World.function`, but with no dimension, so it works in packs that make no world."""
        choice("backend", backend, Backend)
        text = text_of(name)
        number = seed_of(seed)
        recipe = partial(self.function, text, number, backend=backend)
        return Function(self._functions[backend].get(text), number, recipe)


_Source: TypeAlias = str | tuple[str, bytes] | tuple[str, dict[str, bytes]]


def _source(pack: Pack, number: int) -> _Source:
    """The pack as the native module takes it. Messages call one in memory by its number in the stack."""
    name = f"pack {number}"
    if isinstance(pack, bytes):
        return name, pack
    if isinstance(pack, Mapping):
        return name, {path: text.encode() if isinstance(text, str) else text for path, text in pack.items()}
    return os.fspath(pack)


def _from_snapshot(snapshot: bytes) -> Packs:
    def reopen() -> Packs:
        sources, game, limits = pickle.loads(zlib.decompress(snapshot))
        packs = Packs.__new__(Packs)
        packs._open(sources, game, [], limits)
        packs._snapshot = snapshot
        return packs

    return _unpickled.get(snapshot, reopen)
