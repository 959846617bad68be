"""Turns cells into the text and days that files hold, and fits text into a format's limits."""

from datetime import date
from typing import Any

import msgspec


def as_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else msgspec.json.encode(cell).decode()


def as_day(cell: Any, earliest: date = date.min) -> date | None:
    """None unless the cell is a real day, written like 2026-01-31, and not before `earliest`."""
    try:
        day = date.fromisoformat(cell)
    except (TypeError, ValueError):
        return None
    # fromisoformat also reads 20260131 and 2026-W05-6, whose spelling would be lost.
    return day if day >= earliest and day.isoformat() == cell else None


def cut(text: str, size: int, encoding: str = "utf-8") -> str:
    """As many whole characters from the start as fit into `size` bytes."""
    return text[:size].encode(encoding)[:size].decode(encoding, "ignore")


def some_of(names: list[str]) -> str:
    """Names a few columns, for a note."""
    listed = ", ".join(f'"{name[:60]}"' for name in names[:3])
    return listed if len(names) <= 3 else f"{listed} and {len(names) - 3:,} more"
