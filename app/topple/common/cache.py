"""A small cache that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from topple.common.progress import checkpoint

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_POLL_SECONDS = 0.05  # How often a waiting thread looks whether it has been cancelled.


class Cache(Generic[K, V]):
    """Keeps the `capacity` values that were used last. Two threads never work out the same value at once."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: dict[K, V] = {}
        self._under_way: set[K] = set()
        self._changed = threading.Condition()

    def get(self, key: K, make: Callable[[], V]) -> V:
        """Return the value for `key`, calling `make` for it unless it is kept or another thread is making it."""
        with self._changed:
            while key in self._under_way:
                self._changed.wait(_POLL_SECONDS)
                checkpoint()
            if key in self._values:
                return self.put(key, self._values[key])
            self._under_way.add(key)
        try:
            return self.put(key, make())
        finally:
            with self._changed:
                self._under_way.remove(key)
                self._changed.notify_all()

    def peek(self, key: K) -> V | None:
        """Return the value if it is kept, without waiting for it."""
        with self._changed:
            return self._values.get(key)

    def put(self, key: K, value: V) -> V:
        """Keep a value as the one used last, and return it."""
        with self._changed:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > self._capacity:
                del self._values[next(iter(self._values))]
        return value
