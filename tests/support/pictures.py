"""Small pictures, and uploading one as an author."""

import struct
import zlib


def png(width=8, height=8, color=(200, 60, 40)):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes(color) * width) * height)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


async def upload_picture(api, content):
    """Returns the path that a definition holds."""
    reply = await api.http.post("/images", content=content, headers=api.headers)
    assert reply.status_code == 201, reply.text
    return reply.json()["path"]
