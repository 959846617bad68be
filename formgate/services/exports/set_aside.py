"""An export's column for the answers that checking dropped or changed."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import msgspec

from formgate.domain.documents import Document
from formgate.domain.rows import Row
from formgate.persistence.database import Database
from formgate.services.batches import by_size
from formgate.services.exports.profile import Grid
from formgate.surveyjs.columns import CellType, Column, wording

_KEY = "SetAsideAnswers"


@dataclass(frozen=True, slots=True)
class SetAsideReader:
    db: Database
    tenant_id: int
    # Whether a key belongs to one of the export's questions.
    is_wanted: Callable[[str], bool]

    async def filled(self, rows: list[Row]) -> AsyncIterator[list[Row]]:
        """Yield the rows with their set-aside answers, in pieces, since those can hold photos."""
        async with self.db.read(self.tenant_id) as work:
            sizes = await work.submissions.set_aside_sizes([row.id for row in rows])
        sized = (row._replace(answers_size=sizes.get(row.id, 0)) for row in rows)
        for piece in by_size(sized, len(rows)):
            async with self.db.read(self.tenant_id) as work:
                found = await work.submissions.set_aside_answers(
                    [row.id for row in piece if row.id in sizes]
                )
            texts = {row_id: self._wanted(answers) for row_id, answers in found.items()}
            yield [row._replace(set_aside_answers=texts.get(row.id)) for row in piece]

    def _wanted(self, answers: Document) -> str | None:
        wanted = {key: value for key, value in answers.value.items() if self.is_wanted(key)}
        return Document.of(wanted).text if wanted else None


def set_aside_key(taken: Iterable[str]) -> str:
    """Return the column's key. A question keeps its own, so that the option moves no column."""
    folded = {key.casefold() for key in taken}
    keys = (_KEY if number == 1 else f"{_KEY}_{number}" for number in count(1))
    return next(key for key in keys if key.casefold() not in folded)


def with_set_aside(grid: Grid) -> Grid:
    key = set_aside_key(column.key for column in grid.columns)

    def spread(rows: Sequence[Row]) -> list[Sequence[Any]]:
        cells = [msgspec.json.decode(row.set_aside_answers or "null") for row in rows]
        return [*grid.spread(rows), cells]

    return Grid([*grid.columns, Column(key, CellType.ANY, (wording(None, key),))], spread)
