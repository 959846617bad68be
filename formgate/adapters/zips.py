"""Writes a ZIP file as a stream."""

import asyncio
import io
import re
import zipfile
from collections.abc import AsyncIterable, AsyncIterator
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# What Windows refuses in a name, or takes for a device.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[ .]|[ .]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
# File systems allow 255, and a repeated name gains a number.
_MAX_NAME_BYTES = 200


class Entry(NamedTuple):
    path: str
    modified_at: datetime
    content: AsyncIterable[bytes] | bytes


def safe_name(name: str) -> str:
    """One step of a path, which unpacks inside its folder on any system."""
    stem, dot, ending = name.rpartition(".")
    stem, ending = (stem, dot + ending) if stem and len(ending) <= 10 else (name, "")
    short = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore") + ending
    return _UNSAFE.sub("_", short) or "_"


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: "ReadableBuffer") -> int:
        self._pieces.append(bytes(data))
        return len(self._pieces[-1])

    def drain(self) -> bytes:
        written, self._pieces = self._pieces, []
        return b"".join(written)


async def zipped(entries: AsyncIterable[Entry]) -> AsyncIterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        async for path, modified_at, content in entries:
            info = zipfile.ZipInfo(path, modified_at.timetuple()[:6])
            # Some readers can't find the end of an entry that is streamed without compression.
            info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(info, "w") as file:
                if isinstance(content, bytes):
                    await asyncio.to_thread(file.write, content)
                else:
                    async for chunk in content:
                        await asyncio.to_thread(file.write, chunk)
                        yield outlet.drain()
            yield outlet.drain()
    yield outlet.drain()
