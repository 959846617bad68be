"""Keeps what is compiled from definitions, and compiles each only once at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from formgate.domain.documents import Document

T = TypeVar("T")

# Characters of definitions: several hundred ordinary forms.
_SIZE = 16_000_000


class Compiled(Generic[T]):
    def __init__(self, compile: Callable[[Any], T]) -> None:
        self._compile = compile
        self._cache: LRUCache[Hashable, tuple[T, int]] = LRUCache(_SIZE, lambda entry: entry[1])
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def get(self, key: Hashable, load: Callable[[], Awaitable[Document]]) -> T:
        if key not in self._cache:
            # A crowd that arrives at a new version waits for one compilation. Other forms don't.
            async with self._locks.setdefault(key, asyncio.Lock()):
                if key not in self._cache:
                    definition = await load()
                    compiled = await asyncio.to_thread(lambda: self._compile(definition.value))
                    self._cache[key] = compiled, min(len(definition.text), _SIZE)
        return self._cache[key][0]
