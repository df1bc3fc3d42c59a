"""Tries batches of seeds, on local threads or on a cluster."""

from __future__ import annotations

import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from .._world import World

if TYPE_CHECKING:
    from distributed import Client

Predicate = Callable[[World], object]

# How often the size of a cluster is asked for, in seconds. Workers may come and go.
_CENSUS_INTERVAL = 2.0


class Outcome(NamedTuple):
    """What became of a batch: the seeds that passed among its first `tried`, and the time that took."""

    passed: list[int]
    tried: int
    seconds: float


class Pending(Protocol):
    """A batch that has been handed out."""

    def result(self) -> Outcome: ...
    def cancel(self) -> object: ...


class Workers(Protocol):
    def count(self) -> int:
        """How many batches can run at once."""

    def submit(self, seeds: Sequence[int]) -> Pending: ...
    def close(self) -> None: ...


def try_seeds(
    world: World, predicate: Predicate, seeds: Sequence[int], stop: threading.Event | None = None
) -> Outcome:
    """If the predicate fails after some seeds have passed, the batch ends before that seed.

    The search may need no more than those, and a plain loop would then never have met the error.
    """
    start = time.perf_counter()
    passed: list[int] = []
    tried = 0
    for seed in seeds:
        if stop is not None and stop.is_set():
            break
        try:
            if predicate(world.with_seed(seed)):
                passed.append(seed)
        except Exception as error:
            if passed:
                break
            error.add_note(f"while trying the seed {seed}")
            raise
        tried += 1
    return Outcome(passed, tried, time.perf_counter() - start)


class Threads:
    """One thread for each core. Queries release the interpreter's lock, so they run side by side."""

    def __init__(self, world: World, predicate: Predicate) -> None:
        self._world = world
        self._predicate = predicate
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._count = cores or 1
        self._executor = ThreadPoolExecutor(self._count, thread_name_prefix="orogen-search")
        self._stop = threading.Event()

    def count(self) -> int:
        return self._count

    def submit(self, seeds: Sequence[int]) -> Pending:
        return self._executor.submit(try_seeds, self._world, self._predicate, seeds, self._stop)

    def close(self) -> None:
        self._stop.set()
        self._executor.shutdown(wait=False, cancel_futures=True)


class Cluster:
    """The workers of a Dask client. The scheduler hands a lost worker's batches to the others."""

    def __init__(self, world: World, predicate: Predicate, client: Client) -> None:
        import cloudpickle

        self._client = client
        # A task can be run again. Scattered data would be lost with the workers that held it.
        self._job = client.submit(bytes, cloudpickle.dumps((world, predicate)), pure=False)
        self._count = 1
        self._next_census = time.monotonic()

    def count(self) -> int:
        if time.monotonic() >= self._next_census:
            self._count = max(1, sum(self._client.nthreads().values()))
            self._next_census = time.monotonic() + _CENSUS_INTERVAL
        return self._count

    def submit(self, seeds: Sequence[int]) -> Pending:
        pending: Pending = self._client.submit(search_seeds, self._job, seeds, pure=False)
        return pending

    def close(self) -> None:
        self._job.release()


def search_seeds(job: bytes, seeds: Sequence[int]) -> Outcome:
    """The task that a cluster runs. Its dashboard shows this name."""
    world, predicate = _unpickle(job)
    return try_seeds(world, predicate, seeds)


@lru_cache(maxsize=1)
def _unpickle(job: bytes) -> tuple[World, Predicate]:
    world, predicate = pickle.loads(job)
    return world, predicate
