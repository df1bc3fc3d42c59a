"""The search for seeds that pass a predicate."""

from __future__ import annotations

import sys
from array import array
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence, Sized
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from tqdm import tqdm

from .._arguments import Seed, integer, seed_of
from .._packs import Packs
from ._workers import Cluster, Outcome, Pending, Predicate, Threads, Workers

if TYPE_CHECKING:
    from distributed import Client

# Long enough to hide a scheduler's millisecond a task, and short enough for a search to stop promptly.
_BATCH_SECONDS = 0.25
_LARGEST_BATCH = 100_000
# A few quick seeds say little about the next thousands, so a batch is at most this many times the last.
_GROWTH = 4
# Outcomes are taken in order, so a worker needs others to go on with while an early batch is awaited.
_BATCHES_PER_WORKER = 4


class Progress(NamedTuple):
    """How far a search has come. `total` is `None` if the seeds have no length."""

    tried: int
    total: int | None
    found: list[int]


def search(
    packs: Packs,
    predicate: Predicate,
    seeds: Iterable[Seed],
    client: Client | None = None,
    *,
    first: int | None = None,
    progress: bool | Callable[[Progress], object] = True,
    dimension: str | None = None,
    preset: str | None = None,
    settings: str | None = None,
) -> list[int]:
    """The seeds whose world passes `predicate`, in the order of `seeds`: what a plain loop would find.

    It runs on the Dask cluster of `client`, or with none on a thread for each local core. `first` stops it
    at that many seeds, so `seeds` may be endless. `progress` is a bar on standard error, or a function to
    call after each batch. `dimension`, `preset` and `settings` are as for `Packs.world`.

    The predicate may be called twice for a seed, and for some beyond the last that is needed.
    """
    wanted = sys.maxsize if first is None else integer("first", first, range(sys.maxsize))
    if not callable(predicate):
        raise TypeError(f"`predicate` must be a function of a world, not {predicate!r}")
    world = packs.world(0, dimension, preset=preset, settings=settings)
    supply = _Supply(seeds)
    found: list[int] = []
    if wanted == 0:
        return found

    with ExitStack() as stack:
        workers = Threads(world, predicate) if client is None else Cluster(world, predicate, client)
        stack.enter_context(closing(workers))
        bar = stack.enter_context(tqdm(total=supply.total, unit=" seeds", disable=progress is not True))
        tried = 0
        for outcome in stack.enter_context(closing(_outcomes(workers, supply))):
            found += outcome.passed[: wanted - len(found)]
            tried += outcome.tried
            bar.set_postfix_str(f"{len(found)} found", refresh=False)
            bar.update(outcome.tried)
            if callable(progress):
                progress(Progress(tried, supply.total, found))
            if len(found) == wanted:
                break
    return found


class _Supply:
    """Cuts seeds into batches. A range stays one, however long it is."""

    def __init__(self, seeds: Iterable[Seed]) -> None:
        if isinstance(seeds, str):
            raise TypeError(f"`seeds` takes many seeds, such as a range, not {seeds!r}")
        self.total = _length(seeds)
        self._rest = seeds if isinstance(seeds, range) else map(seed_of, seeds)
        if isinstance(seeds, range) and seeds:
            for end in (seeds[0], seeds[-1]):
                seed_of(end)

    def take(self, count: int) -> Sequence[int]:
        if not isinstance(self._rest, range):
            return array("q", islice(self._rest, count))
        batch = self._rest[:count]
        self._rest = self._rest[count:]
        return batch


def _length(seeds: Iterable[Seed]) -> int | None:
    try:
        return len(seeds) if isinstance(seeds, Sized) else None
    except OverflowError:
        return None


def _outcomes(workers: Workers, supply: _Supply) -> Generator[Outcome, None, None]:
    """The outcomes of all the seeds, in order. Closing it cancels the batches that are still out."""
    out: deque[tuple[Sequence[int], Pending]] = deque()
    size = 1
    try:
        while True:
            while len(out) < _BATCHES_PER_WORKER * workers.count() and (batch := supply.take(size)):
                out.append((batch, workers.submit(batch)))
            if not out:
                return
            batch, pending = out[0]
            outcome = pending.result()
            out.popleft()
            yield outcome
            if rest := batch[outcome.tried :]:
                out.appendleft((rest, workers.submit(rest)))
            size = _next_size(outcome)
    finally:
        for _, pending in out:
            pending.cancel()


def _next_size(last: Outcome) -> int:
    growth = _GROWTH if last.seconds * _GROWTH < _BATCH_SECONDS else _BATCH_SECONDS / last.seconds
    return max(1, min(int(last.tried * growth), _LARGEST_BATCH))
