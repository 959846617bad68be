"""Pictures that authors put into forms and themes. Anyone who has the address can see one."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from formgate.domain.errors import InvalidError

MAX_IMAGE_BYTES = 5 << 20
MAX_TENANT_IMAGE_BYTES = 2 << 30
# From an upload, or from the last time that something was found to show it.
UNUSED_IMAGE_RETENTION = timedelta(days=30)

# By extension: the media type, and how such a file begins.
_FORMATS = {
    "png": ("image/png", rb"\x89PNG\r\n\x1a\n"),
    "jpg": ("image/jpeg", rb"\xff\xd8\xff"),
    "gif": ("image/gif", rb"GIF8[79]a"),
    "webp": ("image/webp", rb"RIFF.{4}WEBP"),
    "avif": ("image/avif", rb".{4}ftypavi[fs]"),
    "svg": ("image/svg+xml", rb"(\xef\xbb\xbf)?\s*(<[?!].{0,4000}?)?<svg[\s>]"),
}
_PATH = re.compile(rf"images/([0-9a-f]{{64}}\.(?:{'|'.join(_FORMATS)}))")


@dataclass(frozen=True, slots=True)
class Image:
    id: int
    tenant_id: int
    # Made from its bytes, so it is the same in every copy of a form and on every server.
    name: str
    size: int
    # When to see whether anything still shows it.
    sweep_at: datetime

    @property
    def path(self) -> str:
        """What definitions hold. It is relative to the server's URL, which can change."""
        return f"images/{self.name}"

    @property
    def media_type(self) -> str:
        return _FORMATS[self.name.rpartition(".")[2]][0]


def image_name(content: bytes) -> str:
    """The digest of a picture, with the extension of its format. Refuses any other file."""
    for extension, (_, signature) in _FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            return f"{hashlib.sha256(content).hexdigest()}.{extension}"
    raise InvalidError("This isn't a PNG, JPEG, GIF, WebP, AVIF or SVG picture.")


def image_names_in(text: str) -> list[str]:
    return list(dict.fromkeys(_PATH.findall(text)))


def image_folder(tenant_id: int, image_id: int) -> str:
    return f"images/{tenant_id}/{image_id}"


def image_key(tenant_id: int, image_id: int) -> str:
    return f"{image_folder(tenant_id, image_id)}/file"
