from itertools import islice
from typing import Any, NamedTuple

from formgate.domain.errors import InvalidError
from formgate.surveyjs.custom_types import expanded
from formgate.surveyjs.definitions import Element
from formgate.surveyjs.table.building import MAX_COLUMNS, TOO_WIDE, Builder
from formgate.surveyjs.table.masked import SavedMasks
from formgate.surveyjs.table.shapes import Cells, Description, Enclosure, Path

# Stored flat rows carry it. Raise it with any change to what `flatten` returns, and they are stale.
LAYOUT_NUMBER = 2


class Flat(NamedTuple):
    # One for each of the layout's `paths`.
    cells: list[Any]
    # The cells in columns that exist only because this response needs them.
    extras: list[tuple[Path, Any]]


class Layout:
    """The columns of one version of a form. It never changes, so threads may share it."""

    def __init__(self, definition: Element, *, usual_repeats: int = 10) -> None:
        """That many repeats have columns whatever the data. More appear as responses need them."""
        builder = Builder(expanded(definition), usual_repeats)
        self._response = builder.response()
        self.questions = builder.questions
        self.pages = builder.pages()
        self.locale = builder.locale
        self.masks = SavedMasks(self.questions.values())
        self.paths = list(islice(self._response.standing(), MAX_COLUMNS + 1))
        if len(self.paths) > MAX_COLUMNS:
            raise InvalidError(TOO_WIDE, ["definition"])

    def flatten(self, answers: Any) -> Flat:
        """Masked numbers and dates become their values."""
        return self.flatten_as_stored(self.masks.typed(answers))

    def flatten_as_stored(self, answers: Any) -> Flat:
        cells: Cells = {}
        if answers is not None:
            self._response.read((), answers, cells)
        standing = [cells.pop(path, None) for path in self.paths]
        return Flat(standing, [cell for cell in cells.items() if cell[1] is not None])

    def enclosures(self, path: Path, answers: Any) -> list[Enclosure]:
        """The panels, rows and other groups that a cell of these answers is in, outermost first."""
        return list(self._response.enclosures(path, answers, 0))

    def describe(self, path: Path) -> Description | None:
        return self._response.describe(path, Description())
