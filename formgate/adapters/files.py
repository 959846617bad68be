import asyncio
import shutil
from collections.abc import AsyncIterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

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

    async def write(self, key: str, source: Path) -> None:
        """The file appears whole, or not at all."""
        await obstore.put_async(self._store, key, source, max_concurrency=1)

    async def remove(self, folder: str) -> None:
        """With whatever a killed process left there."""
        await asyncio.to_thread(shutil.rmtree, self._directory / folder, ignore_errors=True)

    async def read(self, key: str) -> StoredFile | None:
        try:
            found = await obstore.get_async(self._store, key)
        except FileNotFoundError:
            return None
        size = found.meta["size"]
        return StoredFile(size, (bytes(chunk) async for chunk in found.stream(_CHUNK_BYTES)))

    @contextmanager
    def scratch(self, folder: str) -> Iterator[Path]:
        """An empty folder for the block's own use. Not in /tmp, which is often memory."""
        (self._directory / folder).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._directory / folder, ignore_cleanup_errors=True) as name:
            yield Path(name)
