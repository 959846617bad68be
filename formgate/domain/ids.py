"""Ids: 41 bits of milliseconds, 10 of node number and 12 of sequence, so they sort by age."""

import secrets
import time

NODE_COUNT = 1 << 10
_SEQUENCE_BITS = 12
_EPOCH_MS = 1_767_225_600_000  # 2026-01-01; 41 bits last until 2095.
MAX_ID = (1 << 63) - 1

# No row has this id, so a look-up with it finds nothing.
NO_ID = 0

# Without look-alikes (0/o, 1/l/i): codes get printed on posters and typed into phones.
_CODE_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


class IdGenerator:
    def __init__(self, node: int) -> None:
        self.node = node
        self._tick = 0

    def __call__(self) -> int:
        now = (time.time_ns() // 1_000_000 - _EPOCH_MS) << _SEQUENCE_BITS
        # A clock that steps back, or a full millisecond, borrows from the future.
        self._tick = max(now, self._tick + 1)
        milliseconds, sequence = divmod(self._tick, 1 << _SEQUENCE_BITS)
        return (milliseconds * NODE_COUNT + self.node) << _SEQUENCE_BITS | sequence


def parse_id(text: str) -> int:
    """A malformed id behaves like one that doesn't exist."""
    if text.isascii() and text.isdigit() and len(text) <= 19 and int(text) <= MAX_ID:
        return int(text)
    return NO_ID


def random_code(length: int) -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(length))
