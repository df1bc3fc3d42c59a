"""A small cache that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(Generic[K, V]):
    """Makes each value once, however many threads ask for it, and keeps the last `capacity` that it made."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: dict[K, V] = {}
        self._lock = threading.RLock()

    def get(self, key: K, make: Callable[[], V]) -> V:
        value = self._values.get(key)
        if value is not None:
            return value
        with self._lock:
            if key not in self._values:
                self._values[key] = make()
            value = self._values[key]
            if len(self._values) > self._capacity:
                del self._values[next(iter(self._values))]
            return value
