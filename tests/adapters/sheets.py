from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from formgate.adapters.sheets import Heading, Sheet
from formgate.surveyjs.columns import CellType

TEXT, NUMBER, BOOLEAN, DATE, INSTANT, ANY = (
    CellType[name] for name in ("TEXT", "NUMBER", "BOOLEAN", "DATE", "INSTANT", "ANY")
)
BERLIN = ZoneInfo("Europe/Berlin")
# Already the next day in Berlin, at 00:30 and 01:30.
WINTER = datetime(2026, 3, 1, 23, 30, tzinfo=UTC).astimezone(BERLIN)
SUMMER = datetime(2026, 7, 1, 23, 30, tzinfo=UTC).astimezone(BERLIN)


def column(name, kind, cells, **details):
    return Heading(name, kind, **details), cells


def sheet_of(*columns, title="Survey", batch_rows=2):
    """The columns after an Id of r1, r2, …, in batches so small that types change between them."""
    count = len(columns[0][1])
    columns = [column("Id", TEXT, [f"r{row + 1}" for row in range(count)]), *columns]

    def batches():
        for start in range(0, count, batch_rows):
            yield [cells[start : start + batch_rows] for _, cells in columns]

    return Sheet(title, [heading for heading, _ in columns], count, batches, BERLIN)
