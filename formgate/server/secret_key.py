import os
from contextlib import suppress
from tempfile import NamedTemporaryFile

from formgate.auth.tokens import new_secret
from formgate.server.settings import Settings


def secret_key(settings: Settings) -> str:
    """The configured key, or else one that is generated once and kept in the data directory."""
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    path = settings.data_dir / "secret.key"
    if not path.exists():
        # Written aside and then linked, so processes that start together agree on one whole key.
        with NamedTemporaryFile("w", dir=settings.data_dir) as draft:
            draft.write(new_secret())
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
