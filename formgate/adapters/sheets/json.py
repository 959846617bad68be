from pathlib import Path

import msgspec

from formgate.adapters.sheets import Sheet


def write(sheet: Sheet, path: Path) -> list[str]:
    """A list of objects, one on each line, each with every key."""
    names = [heading.name for heading in sheet.headings]
    with path.open("wb") as file:
        file.write(b"[")
        separator = b"\n"
        for batch in sheet.batches():
            for row in zip(*batch, strict=True):
                file.write(separator + msgspec.json.encode(dict(zip(names, row, strict=True))))
                separator = b",\n"
        file.write(b"\n]\n")
    return []
