from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import obstore
from obstore.store import LocalStore

_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class StoredFile:
    size: int
    chunks: AsyncIterable[bytes]


class FileStore:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._store = LocalStore(directory, mkdir=True)

    async def write(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        """The file appears whole, or not at all."""
        await obstore.put_async(self._store, key, chunks, max_concurrency=2)

    async def read(self, key: str) -> StoredFile | None:
        try:
            found = await obstore.get_async(self._store, key)
        except FileNotFoundError:
            return None
        size = found.meta["size"]
        return StoredFile(size, (bytes(chunk) async for chunk in found.stream(_CHUNK_BYTES)))

    def scratch(self) -> IO[bytes]:
        """A file that vanishes when closed. Not in /tmp, which is often memory."""
        return TemporaryFile(dir=self._directory)
